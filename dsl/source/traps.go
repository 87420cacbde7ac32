package source

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ax/internal/lazy"
)

var (
	// lineStart is all that precedes a value: indentation, dashes and a key.
	lineStart = lazy.Regexp(`^\s*(?:-\s+)*(?:[^\s:'"\[\]{}#$!*]+:\s+)?`)
	// flowValue is an unquoted value with an expression in it, inside { } or [ ].
	flowValue = lazy.Regexp(`([\[,]\s*|:\s+)((?:[^\s,:'"\[\]{}][^,:'"\[\]{}]*?)?\$\{\{.*?\}\}(?:[^,\[\]{}]*\$\{\{.*?\}\})*(?:[^,\[\]{}]*[^\s,\[\]{}])?)`)
	// flowQuestion is the same for a question mark.
	flowQuestion = lazy.Regexp(`([\[,]\s*|:\s+)([^\s,:'"\[\]{}][^,:'"\[\]{}]*\?(?:[^,\[\]{}]*[^\s,\[\]{}])?)`)
	// drivePath leaves out A:, B: and Q:, which are far more often a dialogue followed by \n.
	drivePath    = lazy.Regexp(`(?:["'=\s][C-PR-Zc-pr-z]:|"\.{1,2})\\[^\\"\s]`)
	wideAfterKey = lazy.Regexp(`^\s*(?:-\s+)*[^\s:'"\[\]{}#$!*]+:([\x{a0}\x{3000}]+)`)
	quoteInWord  = lazy.Regexp(`(\pL)'(\pL)`)
	doubleQuoted = lazy.Regexp(`"[^"]*\\[^"]*"`)
)

const windowsPathMessage = `in double quotes a backslash starts an escape such as \n or \t: use single quotes, or forward slashes`

// Quote writes text as a YAML string that means exactly text.
func Quote(text string) string {
	if strings.Contains(text, "'") && !strings.ContainsAny(text, `"\`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// correction is a line rewritten to mean what was typed.
type correction struct {
	offset        int // in bytes, of the trap in the old line
	line, message string
}

func quoteFrom(line string, start, offset int, message string) correction {
	return correction{offset, line[:start] + Quote(strings.TrimSpace(line[start:])), message}
}

func singleQuoted(line string) string {
	return doubleQuoted().ReplaceAllStringFunc(line, func(quoted string) string { return Quote(quoted[1 : len(quoted)-1]) })
}

func (f *File) apply(index int, c correction) {
	column := utf8.RuneCountInString(f.lines[index][:c.offset]) + 1
	f.ReportFix(Pos{index + 1, column}, c.line, c.message)
	f.lines[index] = c.line
}

func (f *File) mayCorrect() bool { return f.parsed < maxReparsed && len(f.faults) < maxFaults }

// correctSyntaxError looks for a correction that takes the parser past its error, which may show a line after its cause.
func (f *File) correctSyntaxError(failing int) bool {
	for _, index := range []int{failing, failing - 1} {
		if index < 0 || index >= len(f.lines) {
			continue
		}
		original := f.lines[index]
		for _, c := range syntaxCorrections(original, f.lineAbove(index)) {
			if !f.mayCorrect() {
				return false
			}
			f.lines[index] = c.line
			_, after := f.parse(f.lines)
			movedOn := after == nil || f.failingLine(after) > failing
			if f.lines[index] = original; movedOn {
				f.apply(index, c)
				return true
			}
		}
	}
	return false
}

// lineAbove is the nearest line before this one that is neither empty nor a comment, as it was typed.
func (f *File) lineAbove(index int) string {
	for _, line := range slices.Backward(f.written[:index]) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			return line
		}
	}
	return ""
}

// syntaxCorrections are the guesses for a line that may have stopped the parser, likeliest first.
func syntaxCorrections(line, above string) []correction {
	if strings.HasPrefix(line, "```") {
		return []correction{{0, "", "this is a Markdown code fence, not YAML: remove the line"}}
	}
	if c, found := wideSpaceAfterKey(line); found {
		return []correction{c}
	}
	content := strings.TrimLeft(line, " \t\u00a0\u3000")
	if indent := line[:len(line)-len(content)]; strings.Trim(indent, " ") != "" {
		return indentCorrections(indent, content, above)
	}
	start := len(lineStart().FindString(line))
	text := strings.TrimSpace(line[start:])
	var alone yaml.Node
	if text == "" || yaml.Unmarshal([]byte(content), &alone) == nil {
		return nil
	}
	var guesses []correction
	for _, trap := range []struct {
		mark  string
		value func() *regexp.Regexp
	}{{"${{", flowValue}, {"?", flowQuestion}} {
		if at := strings.Index(line, trap.mark); at >= 0 && strings.ContainsAny(text[:1], "[{") {
			fixed := line[:start] + trap.value().ReplaceAllStringFunc(line[start:], func(match string) string {
				groups := trap.value().FindStringSubmatch(match)
				return groups[1] + Quote(groups[2])
			})
			guesses = append(guesses, correction{at, fixed, "inside { } or [ ], a value with " + trap.mark + " in it needs quotes"})
		}
	}
	if at := doubleQuoted().FindStringIndex(line); at != nil && strings.ContainsAny(text[:1], `"[{`) {
		guesses = append(guesses, correction{at[0], singleQuoted(line), windowsPathMessage})
	}
	switch first, colon := text[:1], strings.Index(line[start:]+" ", ": "); {
	case first == "*":
		guesses = append(guesses, quoteFrom(line, start, start, "a leading * makes a YAML alias, and no anchor has this name: quote the value"))
	case first == "!":
		guesses = append(guesses, quoteFrom(line, start, start, tagMessage))
	case strings.Contains(`"'`, first) && strings.Count(text, first) < 2, strings.Contains("[{", first) && !strings.ContainsAny(text, "]}"):
		// The value goes on in the next line, or was never closed: quoting it would be a wrong guess.
	case first == "{" && colon >= 0:
		// It is meant as a map.
	case strings.Contains("\"'[{@`%&>|", first):
		guesses = append(guesses, quoteFrom(line, start, start, "YAML gives a leading "+first+" its own meaning: quote the whole value"))
	case colon >= 0:
		guesses = append(guesses, quoteFrom(line, start, start+colon, colonMessage))
	}
	return guesses
}

func wideSpaceAfterKey(line string) (correction, bool) {
	if !strings.Contains(line, ":\u00a0") && !strings.Contains(line, ":\u3000") {
		return correction{}, false
	}
	at := wideAfterKey().FindStringSubmatchIndex(line)
	if at == nil {
		return correction{}, false
	}
	return correction{at[2], line[:at[2]] + " " + line[at[3]:], "a key's colon needs a plain space after it, and this is a wide or non-breaking one"}, true
}

func indentCorrections(indent, content, above string) []correction {
	var guesses []correction
	offset := len(indent) - len(strings.TrimLeft(indent, " "))
	message := "YAML is indented with spaces, and this is a tab"
	if indent[offset] != '\t' {
		message = "YAML is indented with plain spaces, and this is a wide or non-breaking one"
	}
	// Among lines that are indented with spaces, the one above says more than any width of a tab.
	opens := func(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), ":") }
	if rest := strings.TrimLeft(above, " "); rest != above && rest == strings.TrimLeft(rest, "\t\u00a0\u3000") {
		if margin := above[:len(above)-len(rest)]; opens(above) {
			guesses = append(guesses, correction{offset, margin + "  " + content, message})
		} else if !opens(content) && !strings.HasSuffix(content, "}") {
			guesses = append(guesses, correction{offset, margin + content, message})
		}
	}
	for _, width := range []int{2, 4, 8, 6, 1} {
		spaces := strings.NewReplacer("\t", strings.Repeat(" ", width), "\u3000", strings.Repeat(" ", width), "\u00a0", " ").Replace(indent)
		guesses = append(guesses, correction{offset, spaces + content, message})
	}
	return guesses
}

const (
	tagMessage   = "a leading ! is a YAML tag, which drops the negation: quote the value"
	colonMessage = `an unquoted ": " starts a YAML map: quote the whole value`
)
