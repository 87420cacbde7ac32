package source

import (
	"strings"

	"go.yaml.in/yaml/v3"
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
