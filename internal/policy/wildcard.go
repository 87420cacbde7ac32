package policy

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words are joined by a byte that none can hold, so that "git status" as one word is not git and status.
const (
	gap     = "\x00"
	unknown = "\x01" // stands for text that only a * can match
)

// wildcard is a pattern for words, as the text between its stars.
type wildcard []string

// parseWildcard splits a pattern into words as a shell would. A * in single quotes is itself.
func parseWildcard(pattern string) (w wildcard) {
	var text strings.Builder
	var quote rune
	afterSpace := false
	for _, r := range norm.NFC.String(pattern) {
		isSpace := quote == 0 && unicode.IsSpace(r)
		switch {
		case isSpace && afterSpace:
		case isSpace:
			text.WriteString(gap)
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 && r == quote:
			quote = 0
		case r == '*' && quote != '\'':
			w = append(w, text.String())
			text.Reset()
		default:
			text.WriteRune(r)
		}
		afterSpace = isSpace
	}
	return append(w, text.String())
}

// spell writes words as a pattern that matches nothing else.
func spell(words []string) string {
	spelled := make([]string, len(words))
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, `*'"[{`) || strings.ContainsFunc(word, unicode.IsSpace) {
			word = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
		spelled[i] = word
	}
	return strings.Join(spelled, " ")
}

func (w wildcard) isExact() bool { return len(w) == 1 }

func (w wildcard) lower() wildcard {
	lowered := make(wildcard, len(w))
	for i, text := range w {
		lowered[i] = strings.ToLower(text)
	}
	return lowered
}

// matches reports whether the pattern is all of the words. "git *" also matches git alone.
func (w wildcard) matches(words []string) bool {
	text := norm.NFC.String(strings.Join(words, gap))
	return w.spans(text, false) || !w.isExact() && w[len(w)-1] == "" && w.spans(text+gap, false)
}

// starts reports whether the pattern is the first of the words, however many.
func (w wildcard) starts(words []string) bool {
	return w.spans(norm.NFC.String(strings.Join(words, gap))+gap, true)
}

func (w wildcard) spans(text string, openEnded bool) bool {
	text, ok := strings.CutPrefix(text, w[0])
	if !ok || w.isExact() {
		return ok && (text == "" || openEnded && strings.HasPrefix(text, gap))
	}
	for _, middle := range w[1 : len(w)-1] {
		if _, text, ok = strings.Cut(text, middle); !ok {
			return false
		}
	}
	last := w[len(w)-1]
	return strings.HasSuffix(text, last) || openEnded && strings.Contains(text, last+gap)
}
