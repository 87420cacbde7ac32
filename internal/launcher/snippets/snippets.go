// Package snippets checks the user's snippets, and fills them in.
package snippets

import (
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/store"
)

// The bounds.
const (
	LongestKeyword = 32
	longestName    = 200
	longestText    = 64 << 10
	mostSnippets   = 2000
)

// Snippet is a text that the user needs often.
type Snippet = store.Snippet

// Save adds a snippet, or replaces the one of its name.
func Save(db *store.Store, s Snippet) error {
	s.Name = CleanName(s.Name)
	switch {
	case s.Name == "" || len(s.Name) > longestName:
		return failure.New(failure.Input, "a snippet has a name, of at most %d bytes", longestName)
	case s.Text == "" || len(s.Text) > longestText:
		return failure.New(failure.Input, "a snippet has a text, of at most %d KB", longestText>>10)
	case len(s.Keyword) == 1 || len(s.Keyword) > LongestKeyword || strings.ContainsFunc(s.Keyword, func(r rune) bool { return r <= ' ' || r > '~' }):
		return failure.New(failure.Input, "a keyword is 2 to %d English letters, digits or signs, such as ;sig", LongestKeyword)
	}
	others, err := db.Snippets()
	if err != nil {
		return err
	}
	replaces := false
	for _, other := range others {
		if other.Name == s.Name {
			replaces = true
		} else if s.Keyword != "" && other.Keyword != "" && (strings.HasPrefix(s.Keyword, other.Keyword) || strings.HasPrefix(other.Keyword, s.Keyword)) {
			return failure.New(failure.Input, "the keyword %s clashes with %s, of the snippet %q: the shorter would always expand first", s.Keyword, other.Keyword, other.Name)
		}
	}
	if !replaces && len(others) >= mostSnippets {
		return failure.New(failure.Limit, "there are %d snippets already: remove one", mostSnippets)
	}
	return db.PutSnippet(s)
}

// CleanName is a name as it is stored.
func CleanName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

// Fill puts the date and the time in the place of {date} and {time}.
func Fill(text string, now time.Time) string {
	return strings.NewReplacer("{date}", now.Format(time.DateOnly), "{time}", now.Format("15:04")).Replace(text)
}
