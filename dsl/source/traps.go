package source

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	// lineStart is all that precedes a value: indentation, dashes and a key.
	lineStart = pattern(`^\s*(?:-\s+)*(?:[^\s:'"\[\]{}#$!*]+:\s+)?`)
	// flowValue is an unquoted value with an expression in it, inside { } or [ ].
	flowValue = pattern(`([\[,]\s*|:\s+)((?:[^\s,:'"\[\]{}][^,:'"\[\]{}]*?)?\$\{\{.*?\}\}(?:[^,\[\]{}]*\$\{\{.*?\}\})*(?:[^,\[\]{}]*[^\s,\[\]{}])?)`)
	// flowQuestion is the same for a question mark.
	flowQuestion = pattern(`([\[,]\s*|:\s+)([^\s,:'"\[\]{}][^,:'"\[\]{}]*\?(?:[^,\[\]{}]*[^\s,\[\]{}])?)`)
	// drivePath leaves out A:, B: and Q:, which are far more often a dialogue followed by \n.
	drivePath    = pattern(`(?:["'=\s][C-PR-Zc-pr-z]:|"\.{1,2})\\[^\\"\s]`)
	wideAfterKey = pattern(`^\s*(?:-\s+)*[^\s:'"\[\]{}#$!*]+:([\x{a0}\x{3000}]+)`)
	quoteInWord  = pattern(`(\pL)'(\pL)`)
	doubleQuoted = pattern(`"[^"]*\\[^"]*"`)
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

// correctSilentTraps mends what parsed, but not as it was typed. It reports whether it changed a line.
func (f *File) correctSilentTraps(root *yaml.Node) bool {
	corrections := map[int]correction{}
	var walk func(node *yaml.Node, key string, isKey, inFlow bool)
	walk = func(node *yaml.Node, key string, isKey, inFlow bool) {
		if node.Kind == yaml.ScalarNode && node.Line <= len(f.lines) {
			if c, found := silentTrap(f.lines[node.Line-1], node, key, isKey, inFlow); found && c.line != f.lines[node.Line-1] {
				corrections[node.Line-1] = c
			}
		}
		for i, child := range node.Content {
			isMap := node.Kind == yaml.MappingNode
			if isMap && i%2 == 1 {
				key = node.Content[i-1].Value
			}
			walk(child, key, isMap && i%2 == 0, inFlow || node.Style&yaml.FlowStyle != 0)
		}
	}
	walk(root, "", false, false)
	if len(corrections) == 0 || !f.mayCorrect() && len(f.faults) > 0 {
		return false
	}
	for index, c := range corrections {
		f.apply(index, c)
	}
	return true
}

func silentTrap(line string, node *yaml.Node, key string, isKey, inFlow bool) (correction, bool) {
	if inFlow && len(line) > 1000 { // generated, not typed; and each look at the line costs its length
		return correction{}, false
	}
	start := byteOffset(line, node.Column-1)
	typed := line[start:]
	switch {
	case strings.HasPrefix(typed, "!") && (!strings.HasPrefix(typed, "!!") || node.Value == ""):
		if end := strings.IndexAny(typed, ",]}"); inFlow && end > 0 {
			return correction{start, line[:start] + Quote(strings.TrimSpace(typed[:end])) + typed[end:], tagMessage}, true
		}
		return quoteFrom(line, start, start, tagMessage), true
	case node.Style == yaml.DoubleQuotedStyle:
		if !strings.Contains(typed, `\`) {
			break
		}
		if quoted := doubleQuoted().FindString(typed); strings.HasPrefix(typed, quoted) && drivePath().MatchString(quoted) {
			return correction{start, line[:start] + singleQuoted(quoted) + typed[len(quoted):], windowsPathMessage}, true
		}
	case node.Style != 0 || inFlow || !strings.HasPrefix(typed, node.Value):
	case isKey:
		if strings.HasPrefix(node.Value, "\u00a0") || strings.HasPrefix(node.Value, "\u3000") {
			content := strings.TrimLeft(line, " \u00a0\u3000")
			if indent := line[:len(line)-len(content)]; strings.Trim(indent, " ") != "" {
				return indentCorrections(indent, content, "")[0], true
			}
		}
		if cutByColon(node.Value, typed) && strings.HasSuffix(strings.TrimSpace(line[:start]), "-") {
			return quoteFrom(line, start, start+len(node.Value), colonMessage), true
		}
	case node.Value != "":
		if c, found := wideSpaceAfterKey(line); found && strings.TrimSpace(line[:start]) == "" {
			return c, true
		}
		if after := typed[len(node.Value):]; cutByComment(key, node.Value, after) {
			return quoteFrom(line, start, start+len(node.Value)+strings.Index(after, "#"), `" #" starts a YAML comment, which cuts the text here: quote the whole value`), true
		}
	}
	return correction{}, false
}

func byteOffset(line string, characters int) int {
	for offset := range line {
		if characters--; characters < 0 {
			return offset
		}
	}
	return len(line)
}

// cutByColon tells code that a colon cut in two from a key such as Kim's or 27" wide: the rest of its line closes what it opened.
func cutByColon(key, whole string) bool {
	bare := func(text string) string { return quoteInWord().ReplaceAllString(text, "$1$2") }
	code, _, _ := strings.Cut(whole, " #")
	return unfinished(key, true) && unfinished(bare(key), true) && (!unfinished(bare(whole), true) || !unfinished(bare(code), true))
}

// cutByComment tells a # that was meant as text from a real comment.
func cutByComment(key, text, after string) bool {
	comment, found := strings.CutPrefix(strings.TrimLeft(after, " \t"), "#")
	if !found {
		return false
	}
	setApart := strings.HasPrefix(after, "  ") && strings.HasPrefix(comment, " ")
	switch key {
	case "llm", "agent", "ask", "fail", "review", "system":
		if !setApart {
			return true
		}
	}
	isCode := key == "if" || key == "for_each" || key == "verify" || key == "run"
	return unfinished(text, isCode) || comment != "" && comment[0] >= '0' && comment[0] <= '9'
}

// unfinished reports whether text stops inside an expression or, for code, inside brackets or quotes.
func unfinished(text string, isCode bool) bool {
	if strings.Count(text, "${{") > strings.Count(text, "}}") {
		return true
	}
	var quote rune
	depth := 0
	for _, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"', r == '\'':
			quote = r
		case r == '(', r == '[':
			depth++
		case r == ')', r == ']':
			depth--
		}
	}
	return isCode && (quote != 0 || depth > 0)
}

// ReportWindowsPath reports a double-quoted path whose backslashes became control characters.
func (f *File) ReportWindowsPath(node *yaml.Node) {
	f.ReportFix(At(node), singleQuoted(f.lines[node.Line-1]), windowsPathMessage)
}
