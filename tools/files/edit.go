package files

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/tools"
)

const (
	mostEdited      = 64 << 20
	mostLinesListed = 20
)

type editArgs struct {
	Path      string `json:"path" path:"write"`
	Old       string `json:"old,omitempty" expected:"true" doc:"exact text; must occur once; empty with start_line"`
	New       string `json:"new"`
	All       bool   `json:"all,omitempty" doc:"replace every occurrence"`
	StartLine int    `json:"start_line,omitempty" doc:"replace these lines"`
	EndLine   int    `json:"end_line,omitempty"`
}

type editResult struct {
	Path     string `json:"path"`
	Replaced int    `json:"replaced"`
	Line     int    `json:"line" doc:"of the first change"`
}

// span is a part of a text, by byte offsets.
type span struct{ from, to int }

// revision is an edit that has been worked out, and not yet saved.
type revision struct {
	editResult
	change        tools.Change
	before, after []byte
}

func edit(_ context.Context, call *tools.Call, args editArgs) (*editResult, error) {
	defer lock(call, args.Path)()
	r, err := revise(call, args)
	if err != nil {
		return nil, err
	}
	if err := call.WriteFile(args.Path, func(w io.Writer) error {
		if _, err := w.Write(r.after); err != nil {
			return err
		}
		if now, err := call.ReadFile(args.Path, mostEdited); err != nil || !bytes.Equal(now, r.before) {
			return fmt.Errorf("%s was changed by another program during the edit: read it and try again", r.Path)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return &r.editResult, nil
}

func previewEdit(_ context.Context, call *tools.Call, args editArgs) (tools.Preview, error) {
	r, err := revise(call, args)
	if err != nil {
		return tools.Preview{}, err
	}
	return tools.Preview{Changes: []tools.Change{r.change}}, nil
}

func revise(call *tools.Call, args editArgs) (*revision, error) {
	if args.Old == "" && args.StartLine == 0 {
		return nil, failure.New(failure.Input, "old is empty: give the text to replace, or start_line and end_line")
	}
	path := call.Rel(args.Path)
	before, err := call.ReadFile(args.Path, mostEdited)
	if err != nil {
		return nil, err
	}
	content, encoding, err := decode(path, before, "")
	if err != nil {
		return nil, err
	}
	if again, err := encoding.Encode(content); err != nil || !bytes.Equal(again, before) {
		return nil, fmt.Errorf("%s cannot be saved again as %s without changing other text", path, encoding)
	}
	lines := withoutBareCR(content)
	if lines != content {
		args.Old = withoutBareCR(args.Old)
	}
	spans, err := spansToEdit(path, lines, args)
	if err != nil {
		return nil, err
	}
	change := tools.Change{Path: args.Path, Before: content, After: replace(content, spans, args)}
	after, err := encoding.Encode(change.After)
	if err != nil {
		return nil, fmt.Errorf("%s is unchanged, as its encoding cannot hold the new text: %w", path, err)
	}
	return &revision{editResult{path, len(spans), lineAt(lines, spans[0].from)}, change, before, after}, nil
}

// spansToEdit gives at least one span, in order.
func spansToEdit(path, content string, args editArgs) ([]span, error) {
	if args.Old == "" {
		args.EndLine = cmp.Or(args.EndLine, args.StartLine)
	}
	lines, err := newLineRange(args.StartLine, args.EndLine)
	if err != nil {
		return nil, err
	}
	from, to, err := lines.span(path, content)
	if err != nil || args.Old == "" {
		return []span{{from, to}}, err
	}
	spans := occurrences(content, span{from, to}, args.Old, !args.All)
	switch {
	case len(spans) == 0:
		return nil, fmt.Errorf("old is not in %s%s", path, whereInstead(content, args.Old))
	case len(spans) > 1 && !args.All:
		return nil, fmt.Errorf("old occurs %d times in %s, at lines %s: add text around it, give start_line and end_line, or set all",
			len(spans), path, listLines(content, spans))
	}
	return spans, nil
}

// occurrences finds old in a part of content, whichever line ends either has.
func occurrences(content string, within span, old string, overlapping bool) []span {
	plain := withLineEnd(content[within.from:within.to], "\n")
	old = withLineEnd(old, "\n")
	// A cursor turns rising offsets in plain into offsets in content.
	cursor := func() func(int) int {
		passed, at := 0, within.from
		return func(offset int) int {
			for ; passed < offset; passed, at = passed+1, at+1 {
				if strings.HasPrefix(content[at:], "\r\n") {
					at++
				}
			}
			return at
		}
	}
	start, end := cursor(), cursor()
	var spans []span
	for next := 0; ; {
		i := strings.Index(plain[next:], old)
		if i < 0 {
			return spans
		}
		i += next
		spans = append(spans, span{start(i), end(i + len(old))})
		// Overlaps make a match ambiguous, but past a few there is no need to count them.
		if next = i + len(old); overlapping && len(spans) < mostLinesListed {
			next = i + 1
		}
	}
}

func replace(content string, spans []span, args editArgs) string {
	usual := lineEnd(content)
	var edited strings.Builder
	done := 0
	for _, s := range spans {
		old := content[s.from:s.to]
		end := cmp.Or(lineEnd(old), usual)
		edited.WriteString(content[done:s.from])
		edited.WriteString(withLineEnd(args.New, end))
		// Replaced lines stay lines, rather than join the next one.
		if args.Old == "" && args.New != "" && endsLine(old) && !endsLine(args.New) {
			edited.WriteString(end)
		}
		done = s.to
	}
	return edited.String() + content[done:]
}

func endsLine(s string) bool { return strings.HasSuffix(s, "\n") || strings.HasSuffix(s, "\r") }

// whereInstead helps a caller whose line numbers are stale or whose copy is not exact.
func whereInstead(content, old string) string {
	whole := span{0, len(content)}
	if spans := occurrences(content, whole, old, false); len(spans) > 0 {
		return " at those lines, but at line " + listLines(content, spans)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(old), "\n")
	if first = strings.TrimSpace(first); first != "" {
		if spans := occurrences(content, whole, first, false); len(spans) > 0 {
			return "; its first line is at line " + listLines(content, spans) + ": copy the text from there, with its exact spacing"
		}
	}
	return ": read the file and copy the text exactly"
}

func listLines(content string, spans []span) string {
	var lines []string
	for _, s := range spans[:min(len(spans), mostLinesListed)] {
		lines = append(lines, strconv.Itoa(lineAt(content, s.from)))
	}
	if len(spans) > mostLinesListed {
		lines = append(lines, "…")
	}
	return strings.Join(lines, ", ")
}

func lineAt(content string, offset int) int { return strings.Count(content[:offset], "\n") + 1 }
