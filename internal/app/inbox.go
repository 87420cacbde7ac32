package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/atomicfile"
	"ax/internal/journal"
)

// pollInterval is how often a running process looks in its inbox. Files work the same on every OS, as signals do not.
const pollInterval = 50 * time.Millisecond

// message is what one process says to the one that holds a run.
type message struct {
	Cancel bool   `json:"cancel,omitempty"`
	Pause  bool   `json:"pause,omitempty"`
	Reply  *reply `json:"reply,omitempty"`
}

func (a *App) inbox(id string) string { return filepath.Join(a.runFolder(id), "inbox") }

func (a *App) isHeld(id string) (held bool, err error) {
	err = journal.Inspect(a.runFolder(id), func(found bool) error {
		held = found
		return nil
	})
	return held, err
}

// send hands a message to the process that holds a run, and reports whether one took it.
func (a *App) send(ctx context.Context, id string, m message) (taken bool, err error) {
	if held, err := a.isHeld(id); !held {
		return false, err
	}
	if m.Reply != nil {
		answer, err := a.concealed(id, m.Reply.Answer)
		if err != nil {
			return false, err
		}
		m.Reply = &reply{m.Reply.Question, answer}
	}
	path := filepath.Join(a.inbox(id), fmt.Sprintf("%d-%d.json", time.Now().UnixNano(), os.Getpid()))
	err = atomicfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(value.Encode(nil, m))
		return err
	})
	if err != nil {
		return false, err
	}
	err = a.awaitRelease(ctx, id, func() bool {
		_, err := os.Stat(path)
		return err != nil
	})
	return os.Remove(path) != nil, err
}

// awaitRelease waits until no process holds the run, or until enough says so.
func (a *App) awaitRelease(ctx context.Context, id string, enough func() bool) error {
	for !enough() {
		if held, err := a.isHeld(id); !held {
			return err
		}
		select {
		case <-time.After(pollInterval / 2):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// listen serves the run's inbox, and keeps the journal fresh for readers, until stop is called.
func (s *Session) listen(cancel func()) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for tick := time.Tick(pollInterval); ; {
			select {
			case <-quit:
				return
			case <-tick:
				_ = s.writer.Flush() // a failure sticks, and stops the next effect
				s.readInbox(cancel)
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
}

func (s *Session) readInbox(cancel func()) {
	inbox := s.app.inbox(s.header.ID)
	entries, _ := os.ReadDir(inbox) // there is none until the first message
	for _, entry := range entries {
		path := filepath.Join(inbox, entry.Name())
		if filepath.Ext(path) != ".json" {
			continue
		}
		var m message
		data, err := os.ReadFile(path)
		decoded, decodeErr := value.Decode(data)
		if errors.Join(err, decodeErr, value.Into(decoded, &m)) != nil {
			continue
		}
		if m.Cancel {
			s.noteCancel()
			cancel()
		}
		if m.Pause {
			s.host.Pause()
		}
		if m.Reply == nil || s.host.Answer(m.Reply.Question, m.Reply.Answer) == nil {
			_ = os.Remove(path)
		}
	}
}

// Cancel ends a run, whether a process has it or it is parked, and lets its finally clean up.
func (a *App) Cancel(ctx context.Context, id string, audience Audience) (engine.Status, error) {
	if a.IsShared(id) {
		report, err := a.order(ctx, id, order{message: message{Cancel: true}}, audience)
		return report.Status, err
	}
	taken, err := a.send(ctx, id, message{Cancel: true})
	if err == nil && !taken {
		report, err := a.Resume(ctx, id, Resumption{cancel: true}, audience)
		return report.Status, err
	}
	return a.settled(ctx, id, err)
}

// settled waits for the process that took a message to let the run go, unless sending failed.
func (a *App) settled(ctx context.Context, id string, sendErr error) (engine.Status, error) {
	if sendErr != nil {
		return "", sendErr
	}
	if err := a.awaitRelease(ctx, id, func() bool { return false }); err != nil {
		return "", err
	}
	detail, err := a.Show(id)
	return engine.Status(detail.Status), err
}
