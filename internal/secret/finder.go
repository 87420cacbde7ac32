package secret

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ax/dsl/reference"
)

// cutMark follows text that a message has shortened.
const cutMark = "…"

// pattern is a spelling of a named secret.
type pattern struct {
	name string
	form
}

// finder looks for all spellings of all secrets in one pass.
type finder struct {
	starts    [1 << 16]bool // by the first two bytes
	byStart   map[string][]pattern
	spellings map[string]map[string]string // by name and form
}

func newFinder(values map[string]string) *finder {
	f := &finder{byStart: map[string][]pattern{}, spellings: map[string]map[string]string{}}
	seen := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		f.spellings[name] = map[string]string{}
		for _, spelling := range formsOf(values[name]) {
			f.spellings[name][spelling.id] = spelling.text
			if text := spelling.text; len(text) >= reference.MinLength && !seen[text] {
				start := text[:reference.MinLength]
				seen[text], f.starts[pair(text)] = true, true
				f.byStart[start] = append(f.byStart[start], pattern{name, spelling})
			}
		}
	}
	return f
}

func pair(text string) uint16 { return uint16(text[0]) | uint16(text[1])<<8 }

// next returns the leftmost, longest match. If there is none, match.text is empty.
// With more set, text may go on, and the search stops early, with no match, where a secret might be starting.
func (f *finder) next(text string, more bool) (at int, match pattern) {
	for ; at+reference.MinLength <= len(text); at++ {
		if !f.starts[pair(text[at:])] {
			continue
		}
		rest := text[at:]
		for _, p := range f.byStart[rest[:reference.MinLength]] {
			switch n := commonLength(p.text, rest); {
			case n < len(p.text) && n == len(rest) && more:
				return at, pattern{}
			case n <= len(match.text):
			case n == len(p.text):
				match = p
			case n >= shortestPiece && strings.HasPrefix(rest[n:], cutMark):
				match = pattern{p.name, form{fmt.Sprint(p.id, ".", n), p.text[:n]}}
			}
		}
		if match.text != "" {
			return at, match
		}
	}
	for ; more && at < len(text); at++ {
		for start := range f.byStart {
			if strings.HasPrefix(start, text[at:]) {
				return at, pattern{}
			}
		}
	}
	return len(text), pattern{}
}

func commonLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// replace puts what with returns in the place of each match. rest is the end of text that more left undecided.
func (f *finder) replace(text string, more bool, with func(pattern) string) (done, rest string) {
	var b strings.Builder
	for {
		at, match := f.next(text, more)
		if match.text == "" && b.Len() == 0 {
			return text[:at], text[at:]
		}
		if b.WriteString(text[:at]); match.text == "" {
			return b.String(), text[at:]
		}
		b.WriteString(with(match))
		text = text[at+len(match.text):]
	}
}
