// Package expander replaces a snippet's keyword with its text, as the user types in any program.
//
// It holds the last few characters in memory, and nothing of them anywhere else. The text is typed, so the clipboard is left alone.
package expander

import (
	"context"
	"strings"
	"time"
	"unicode"

	"ax/internal/launcher/snippets"
)

// What a stroke may mean, besides a character.
const (
	elsewhere rune = 0 // a click, an arrow or a shortcut: the cursor may have moved
	backspace rune = '\b'
)

const (
	reloadRest = 2 * time.Second
	arrival    = 15 * time.Millisecond // for the keyword's last key to reach its program
)

// stroke is a key that was pressed, in the system's own terms. The zero value is a click.
type stroke struct{ code, modifiers uint32 }

// keyboard is the system's side.
type keyboard interface {
	// listen reports every key but the modifiers until ctx ends. pressed must not block.
	listen(ctx context.Context, pressed func(stroke)) error
	character(stroke) rune
	// replace erases characters, and types text. A line break is Shift+Enter, which sends no chat message.
	replace(erase int, text string)
	close()
}

// Run expands the snippets that list gives, until ctx ends.
func Run(ctx context.Context, list func() ([]snippets.Snippet, error)) error {
	keys, err := openKeyboard()
	if err != nil {
		return err
	}
	defer keys.close()
	return expand(ctx, keys, list)
}

func expand(ctx context.Context, keys keyboard, list func() ([]snippets.Snippet, error)) error {
	strokes, ended := make(chan stroke, 256), make(chan error, 1)
	go func() {
		ended <- keys.listen(ctx, func(s stroke) {
			select {
			case strokes <- s:
			default:
			}
		})
	}()
	var typed line
	var known []snippets.Snippet
	var loaded time.Time
	for {
		select {
		case err := <-ended:
			return err
		case s := <-strokes:
			if !typed.add(keys.character(s)) {
				continue
			}
			if time.Since(loaded) > reloadRest {
				if fresh, err := list(); err == nil {
					known, loaded = fresh, time.Now()
				}
			}
			if snippet, found := typed.ending(known); found {
				typed.add(elsewhere)
				// If the user has typed on, erasing would take the wrong characters.
				if time.Sleep(arrival); len(strokes) == 0 {
					keys.replace(len(snippet.Keyword), typeable(snippets.Fill(snippet.Text, time.Now())))
				}
			}
		}
	}
}

// typeable has no tab, which would move to another field.
func typeable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// line is the end of what has been typed at the cursor.
type line struct {
	last   [snippets.LongestKeyword + 1]rune
	length int
}

// add reports whether the line grew.
func (l *line) add(r rune) bool {
	switch {
	case r == backspace:
		l.length = max(l.length-1, 0)
		return false
	case r <= ' ':
		*l = line{}
		return false
	case l.length == len(l.last):
		l.length = copy(l.last[:], l.last[1:])
	}
	l.last[l.length] = r
	l.length++
	return true
}

// ending finds the snippet with the longest keyword that was just typed. One that starts with a letter counts only at the start of a word.
func (l *line) ending(known []snippets.Snippet) (best snippets.Snippet, found bool) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, s := range known {
		from := l.length - len(s.Keyword)
		if len(s.Keyword) > len(best.Keyword) && from >= 0 && string(l.last[from:l.length]) == s.Keyword && (from == 0 || !inWord(l.last[from]) || !inWord(l.last[from-1])) {
			best, found = s, true
		}
	}
	return best, found
}
