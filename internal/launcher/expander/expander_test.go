package expander

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ax/internal/launcher/snippets"
)

// editor is a program that the user types into.
type editor struct {
	keys  string
	pause time.Duration
	text  chan []rune
}

func (e editor) listen(_ context.Context, pressed func(stroke)) error {
	for _, r := range e.keys {
		if r == backspace {
			e.replace(1, "")
		} else if r != elsewhere {
			e.replace(0, string(r))
		}
		pressed(stroke{code: uint32(r)})
		time.Sleep(e.pause)
	}
	return nil
}

func (editor) character(s stroke) rune { return rune(s.code) }
func (editor) close()                  {}

func (e editor) replace(erase int, text string) {
	held := <-e.text
	e.text <- append(held[:len(held)-erase], []rune(text)...)
}

func TestWhatExpands(t *testing.T) {
	known := []snippets.Snippet{{Keyword: ";sig", Text: "감사\r\n\t{date}"}, {Keyword: "addr", Text: "Seoul"}, {Text: "no keyword"}}
	for _, c := range []struct {
		keys, want string
		pause      time.Duration
	}{
		{"a;sig!", "a감사\n    {date}!", time.Second}, {"adx\bdr myaddr (addr", "Seoul myaddr (Seoul", time.Second},
		{";s\x00ig", ";sig", time.Second}, {"addr too fast", "addr too fast", time.Millisecond},
	} {
		synctest.Test(t, func(t *testing.T) {
			e := editor{c.keys, c.pause, make(chan []rune, 1)}
			e.text <- nil
			err := expand(t.Context(), e, func() ([]snippets.Snippet, error) { return known, nil })
			if got := string(<-e.text); got != strings.ReplaceAll(c.want, "{date}", time.Now().Format(time.DateOnly)) || err != nil {
				t.Errorf("%q gave %q: %v", c.keys, got, err)
			}
		})
	}
}
