package term

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
)

// Prompter asks the person at the terminal. The terminal edits the line itself, so Hangul input works as it does everywhere else.
type Prompter struct {
	Style
	in    *bufio.Reader
	out   io.Writer
	turn  chan struct{} // one question at a time
	lines chan typed    // non-nil while a read is under way, which may outlive the question that began it
}

type typed struct {
	text string
	err  error
}

// NewPrompter returns nil if nobody is at a terminal.
func NewPrompter(in *os.File, out *os.File) *Prompter {
	if !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) {
		return nil
	}
	return &Prompter{Style: StyleFor(out), in: bufio.NewReader(in), out: out, turn: make(chan struct{}, 1)}
}

// Question words a question with its detail and its choices.
func (s Style) Question(q engine.Question) string {
	text := s.Mark(Waiting) + " " + s.Paint(Bold, q.State) + "  " + Safe(q.Text) + s.indented(q.Detail)
	choices := app.Choices(q)
	if len(q.Options) > 0 && s.Terminal && app.IsNumbered(q) {
		for i := range choices {
			choices[i] = fmt.Sprintf("%d. %s", i+1, choices[i])
		}
		return text + s.indented(strings.Join(choices, "\n"))
	}
	return text + s.indented(strings.Join(choices, " / "))
}

// Ask puts a question, and returns the line typed, or the default for an empty one. pause makes room on the screen.
func (p *Prompter) Ask(ctx context.Context, q engine.Question, complaint string, pause func() (resume func())) (string, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	defer pause()()
	select {
	case <-p.lines: // typed for a question that had already gone, and not an answer to this one
		p.lines = nil
	default:
	}
	if complaint == "" {
		fmt.Fprintln(p.out, p.Question(q))
	} else {
		fmt.Fprintln(p.out, p.Mark(Bad), Safe(complaint))
	}
	preset, _ := value.Text(q.Default)
	if preset != "" {
		fmt.Fprint(p.out, p.Paint(Dim, "["+Safe(preset)+"] "))
	}
	fmt.Fprint(p.out, "> ")
	if p.lines == nil {
		p.lines = make(chan typed, 1)
		go func(lines chan<- typed) {
			text, err := p.in.ReadString('\n')
			lines <- typed{strings.TrimRight(text, "\r\n"), err}
		}(p.lines)
	}
	select {
	case line := <-p.lines:
		if p.lines = nil; line.err != nil {
			fmt.Fprintln(p.out)
		} else if line.text == "" {
			return preset, nil
		}
		return line.text, line.err
	case <-ctx.Done():
		fmt.Fprintln(p.out)
		return "", ctx.Err()
	}
}
