package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// placed is a hunk and the index of the line where it starts.
type placed struct {
	*hunk
	at int
}

func (h *hunk) old() (lines []string) {
	for _, line := range h.lines {
		if line.mark != '+' {
			lines = append(lines, line.text)
		}
	}
	return lines
}

// applyHunks changes only the lines that the hunks add or remove. New lines get the file's line end.
func applyHunks(ctx context.Context, content string, hunks []*hunk) (string, error) {
	end := cmp.Or(lineEnd(content), "\n")
	unended := content != "" && !endsLine(content)
	if unended {
		content += end
	}
	lines := strings.SplitAfter(content, end[len(end)-1:])
	lines = lines[:len(lines)-1]
	places, shift, index := make([]placed, len(hunks)), 0, indexLines(lines, hunks)
	for i, h := range hunks {
		at, err := locate(lines, index, h, shift)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return "", fmt.Errorf("hunk %d: %w", i+1, err)
		}
		if places[i] = (placed{h, at}); h.line > 0 && len(h.old()) > 0 {
			shift = at + 1 - h.line
		}
	}
	slices.SortStableFunc(places, func(a, b placed) int { return a.at - b.at })
	var patched []string
	done := 0 // old lines that have been copied or dropped
	for _, p := range places {
		at := p.at
		for _, line := range p.lines {
			if line.mark == ' ' {
				at++
				continue
			}
			if at < done {
				return "", fmt.Errorf("two hunks change line %d", at+1)
			}
			if patched = append(patched, lines[done:at]...); line.mark == '+' {
				patched = append(patched, line.text+end)
			} else {
				at++
			}
			done = at
		}
		if p.marksEnd && at == len(lines) {
			unended = p.endsUnended
		}
	}
	result := strings.Join(append(patched, lines[done:]...), "")
	if unended {
		result = strings.TrimSuffix(strings.TrimSuffix(result, "\n"), "\r")
	}
	return result, nil
}

const anyPadding = " \t\r\n"

// indexLines finds, in one pass, where each old line of the hunks is in the file.
func indexLines(lines []string, hunks []*hunk) map[string][]int {
	index := map[string][]int{}
	for _, h := range hunks {
		for _, line := range h.old() {
			index[strings.TrimRight(line, anyPadding)] = nil
		}
	}
	for at, line := range lines {
		line = strings.TrimRight(line, anyPadding)
		if places, wanted := index[line]; wanted {
			index[line] = append(places, at)
		}
	}
	return index
}

// locate finds a hunk by its text. Its line number only chooses among equal places.
func locate(lines []string, index map[string][]int, h *hunk, shift int) (int, error) {
	old := h.old()
	switch {
	case len(old) > 0:
	case len(lines) == 0:
		return 0, nil
	case h.line >= 0 && h.line+shift >= 0 && h.line+shift <= len(lines) && h.oldLines == 0:
		return h.line + shift, nil
	default:
		return 0, fmt.Errorf("it has only + lines: add a line of the file before or after them")
	}
	var rarest int // of the old lines
	var places []int
	for i, line := range old {
		if its := index[strings.TrimRight(line, anyPadding)]; i == 0 || len(its) < len(places) {
			rarest, places = i, its
		}
	}
	for _, padding := range []string{"\r\n", anyPadding} {
		var found []int
		for _, place := range places {
			if at := place - rarest; at >= 0 && at+len(old) <= len(lines) && slices.EqualFunc(lines[at:at+len(old)], old, func(a, b string) bool {
				return strings.TrimRight(a, padding) == strings.TrimRight(b, padding)
			}) {
				found = append(found, at+1)
			}
		}
		switch {
		case len(found) == 1:
			return found[0] - 1, nil
		case h.line > 0 && slices.Contains(found, h.line+shift):
			return h.line + shift - 1, nil
		case len(found) > 1:
			return 0, fmt.Errorf("it fits %d places, at lines %v: add more lines around the change", len(found), found[:min(len(found), mostLinesListed)])
		}
	}
	return 0, fmt.Errorf("its lines are not in the file%s", whereInstead(withoutBareCR(strings.Join(lines, "")), strings.Join(old, "\n")+"\n"))
}
