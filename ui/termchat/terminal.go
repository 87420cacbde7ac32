// Package termchat is `ax chat`: a [chat.Chat] in a terminal, or over plain lines.
//
// What has ended is printed once, into the terminal's own scrollback (scroll.go). Only a small
// frame below it is redrawn (view.go, screen.go): the work under way, the input and the meter.
package termchat

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	xterm "golang.org/x/term"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/ui/term"
)

// Start is how a session begins.
type Start struct {
	Chat    *chat.Chat
	Message string                              // sent first, if there is one
	Pick    bool                                // offer the stored chats
	Open    func(id string) (*chat.Chat, error) // opens a stored chat with the settings that the user gave
	Abort   context.Context                     // ends the wait for work that is being stopped
}

// next is the chat that the signal open asks for.
func (s Start) next(from *chat.Chat, id string) (*chat.Chat, error) {
	if id != "" {
		return s.Open(id)
	}
	state := from.State()
	return chat.New(from.App, state.Workspace, state.Tab, state.Options), nil
}

// leave stops the work under way. A run that is paused stays so, for whoever resumes the chat.
func (s Start) leave(c *chat.Chat) {
	if status := c.State().Status; status != chat.Idle && status != chat.Paused {
		if c.Pause(); status != chat.Asking {
			c.Pause()
		}
	}
	c.Wait(s.Abort)
}

const (
	// tickInterval turns the spinner, and is how often the size is looked at: Windows has no signal for it.
	tickInterval = 100 * time.Millisecond
	// pasteGap tells an Enter inside a paste from a typed one, in a terminal that does not mark pastes.
	pasteGap = 8 * time.Millisecond
)

// session is the state of the terminal interface. Only the loop in run touches it.
type session struct {
	Start
	painter
	screen screen
	height int

	state    chat.State
	scroll   *scroll
	updates  <-chan chat.Update
	unfollow func()
	began    time.Time // of the work under way

	draft   editor
	history *history
	menu    menu
	asking  *asking // nil unless a question is open

	keys     chan uv.Event
	results  chan func() // from work done in the background, for the loop to apply
	lastKey  time.Time
	pasting  bool // the last Enter was part of a paste
	hint     string
	hintEnds time.Time
	quitting bool
}

// IsTerminal reports whether [Run] can work with these files.
func IsTerminal(in, out *os.File) bool {
	return xterm.IsTerminal(int(in.Fd())) && term.StyleFor(out).Terminal
}

// Run holds the conversation until the user leaves or ctx ends, and returns the chat that was open last.
func Run(ctx context.Context, start Start, in, out *os.File) (*chat.Chat, error) {
	before, err := xterm.MakeRaw(int(in.Fd()))
	if err != nil {
		return start.Chat, err
	}
	defer func() { _ = xterm.Restore(int(in.Fd()), before) }() // it fails only if the terminal has gone
	_, _ = out.WriteString(ansi.SetModeBracketedPaste)
	defer func() { _, _ = out.WriteString(ansi.ResetModeBracketedPaste) }()

	s := newSession(start, out)
	go func() {
		_ = uv.NewTerminalReader(console{in}, os.Getenv("TERM")).StreamEvents(context.Background(), s.keys)
		close(s.keys)
	}()
	err = s.run(ctx, func() (width, height int) {
		width, height, _ = xterm.GetSize(int(out.Fd()))
		return cmp.Or(width, 80), cmp.Or(height, 24)
	})
	return s.Chat, err
}

// console reads keys with Go's own reader, which leaves the Windows console's selection on, but takes Ctrl+Z for the end.
type console struct{ *os.File }

func (c console) Read(buffer []byte) (int, error) {
	n, err := c.File.Read(buffer)
	if runtime.GOOS == "windows" && errors.Is(err, io.EOF) && xterm.IsTerminal(int(c.Fd())) {
		return n, nil
	}
	return n, err
}

func newSession(start Start, out io.Writer) *session {
	a := start.Chat.App
	s := &session{
		Start: start, painter: painter{Style: term.StyleFor(out), accent: accentOf(a.Home)}, screen: screen{out: out},
		history: loadHistory(a), keys: make(chan uv.Event, 1024), results: make(chan func(), 16),
	}
	a.Notice = func(text string) { go s.later(func() { s.complain(errors.New(text)) }) }
	return s
}

func (s *session) later(apply func()) { s.results <- apply }

func (s *session) run(ctx context.Context, size func() (width, height int)) (err error) {
	columns := 0
	measure := func() {
		columns, s.height = size()
		s.width = max(columns-1, 8) // the last cell is left free, as terminals differ on what follows it
	}
	measure()
	s.open(s.Chat)
	if s.Pick {
		s.menu.search(s.chats)
		s.refreshMenu()
	} else if s.Message != "" {
		s.draft.paste(s.Message)
		s.send()
	}
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for !s.quitting && err == nil {
		if measure(); len(s.keys) == 0 {
			err = s.screen.draw(s.scroll.flush(), s.view(), columns)
		}
		select {
		case key, isOpen := <-s.keys:
			s.quitting = !isOpen
			s.input(key)
		case update := <-s.updates:
			s.update(update)
		case apply := <-s.results:
			apply()
		case <-ticker.C:
		case <-ctx.Done():
			s.quitting = true
		}
	}
	s.close()
	return cmp.Or(err, s.screen.draw(s.scroll.flush(), frame{lines: []string{""}}, columns))
}

// follow hands over a chat's updates. The first, which is the whole chat, goes to begin, and the next is not taken until that returns.
func follow(c *chat.Chat, begin func(chat.Update)) (rest <-chan chat.Update, stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	updates, begun := make(chan chat.Update), make(chan struct{})
	defer close(begun)
	go func() {
		for update := range c.Follow(ctx) {
			select {
			case updates <- update:
				<-begun
			case <-ctx.Done():
			}
		}
	}()
	begin(<-updates)
	return updates, stop
}

func (s *session) open(c *chat.Chat) {
	next := newScroll()
	if s.scroll != nil {
		s.close()
		next.lines = s.scroll.flush()
	}
	s.Chat, s.scroll = c, next
	s.updates, s.unfollow = follow(c, func(first chat.Update) {
		s.scroll.print(chat.Note, s.banner(first.State))
		s.update(first)
	})
}

func (s *session) close() {
	s.unfollow()
	s.leave(s.Chat)
	s.scroll.take(s.painter, last(s.Chat.Entries(), mostReplayed))
}

func (s *session) update(update chat.Update) {
	if s.state.Status == chat.Idle || s.state.Status == chat.Paused || s.began.IsZero() {
		s.began = time.Now()
	}
	s.state = update.State
	s.scroll.take(s.painter, update.Entries)
	if q, isAsked := s.scroll.question(); !isAsked {
		s.asking = nil
	} else if s.asking == nil || s.asking.ID != q.ID {
		s.asking = ask(q)
	}
	for _, signal := range update.Signals {
		s.obey(signal)
	}
}

func (s *session) obey(signal chat.Signal) {
	switch signal.Name {
	case "quit":
		s.quitting = true
	case "open":
		if next, err := s.next(s.Chat, signal.Text); err != nil {
			s.complain(err)
		} else {
			s.open(next)
		}
	case "copy":
		go s.copy(s.Chat.App, s.state.Workspace, signal.Text)
	case "theme":
		s.complain(keepTheme(s.Chat.App.Home, signal.Text))
		s.accent = accentOf(s.Chat.App.Home)
	case "draft":
		s.draft.set(signal.Text)
	}
}

// copy uses this computer's clipboard or, where there is none, as over SSH, the terminal's.
func (s *session) copy(a *app.App, workspace, text string) {
	tools, err := a.Open(workspace, app.Options{})
	if err == nil {
		defer tools.Close()
		_, err = tools.CallTool(context.Background(), "clipboard", value.MapOf("text", text))
	}
	if err != nil || os.Getenv("SSH_TTY") != "" {
		s.later(func() {
			_, _ = io.WriteString(s.screen.out, ansi.SetSystemClipboard(text))
			s.say("sent to the terminal's clipboard, if it has one")
		})
	}
}

func (s *session) complain(err error) {
	if err != nil {
		s.scroll.print(chat.Problem, s.entry(chat.Entry{Kind: chat.Problem, Text: err.Error()}))
	}
}

// say shows a hint for a moment, in place of the meter.
func (s *session) say(hint string) { s.hint, s.hintEnds = hint, time.Now().Add(2*time.Second) }
