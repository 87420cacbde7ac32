package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
)

// longestLine bounds what is sent at once. A larger text belongs in a file.
const longestLine = 4 << 20

// activity is a command or a run under way.
type activity struct {
	cancel    func()
	done      chan struct{}
	questions []*question // the open ones, oldest first
	pausing   bool
	ordering  sync.Mutex // held while the order to pause is on its way, which must not reach the run's next session
}

type question struct {
	entry  int
	answer chan string // closed to leave it unanswered
}

// Send takes a line from the user, and returns at once. The line is a slash command, or else
// the answer to the open question, words that steer the run under way, or a new message.
func (c *Chat) Send(line string) error { return c.send(line, true) }

// Tell is [Chat.Send] for a line that must not be taken for an answer, as a question may have come while it was typed.
func (c *Chat) Tell(line string) error { return c.send(line, false) }

func (c *Chat) send(line string, mayAnswer bool) error {
	if len(line) > longestLine {
		return app.Invalid(fmt.Errorf("the message is over %d MB: put it in a file, and name that", longestLine>>20))
	}
	line = strings.TrimSpace(line)
	c.catchUp()
	state := c.State()
	switch name, rest, isCommand := cutCommand(line); {
	case isCommand && (state.Status != Asking || !mayAnswer || !c.isPath(line)):
		return c.command(line, name, rest)
	case state.Status == Asking && mayAnswer:
		return c.Answer(-1, line)
	case line == "" && state.Status == Paused:
		return c.start("", func(ctx context.Context) error { return c.resume(ctx, app.Resumption{}) })
	case line == "":
		return nil
	case state.Status == Paused:
		return c.start("", func(ctx context.Context) error {
			c.steer(line)
			return c.resume(ctx, app.Resumption{})
		})
	case c.steer(line):
		return nil
	}
	return c.start(line, func(ctx context.Context) error { return c.hear(ctx, line) })
}

// start does work in the background, after noting what the user said.
func (c *Chat) start(said string, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithCancel(context.Background())
	active := &activity{cancel: cancel, done: make(chan struct{})}
	c.change(func() {
		if c.active != nil {
			err = app.Invalid(errors.New("wait for the work under way, or stop it first"))
		} else if err = c.acquire(); err == nil {
			c.active, c.state.Status = active, Busy
			if said != "" {
				c.transcript.add(Entry{Kind: Said, Text: c.App.Masked(said)})
			}
		}
	})
	if err != nil {
		cancel()
		return err
	}
	go func() {
		defer close(active.done)
		defer cancel()
		for work != nil {
			if err := work(ctx); err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, errPaused) {
				c.problem(err)
			}
			work = c.finish(ctx, active)
		}
	}()
	return nil
}

// finish ends an activity, unless words came too late for its agent: those are the next message.
func (c *Chat) finish(ctx context.Context, active *activity) (next func(context.Context) error) {
	c.files.expire()
	active.ordering.Lock()
	defer active.ordering.Unlock()
	c.change(func() {
		var late []string
		if c.state.Turn == nil {
			c.state.Turn, c.state.Beneath = c.state.Beneath, nil
		}
		if c.state.Turn == nil {
			for _, id := range c.unread {
				entry := c.transcript.edit(id)
				if entry.Status = Skipped; ctx.Err() == nil {
					entry.Status, late = "", append(late, entry.Text)
				}
			}
			c.unread = nil
		}
		if active.pausing = false; len(late) > 0 {
			c.state.Status = Busy
			next = func(ctx context.Context) error { return c.say(ctx, strings.Join(late, "\n\n")) }
			return
		}
		c.active, c.state.Status, c.state.Updated = nil, Idle, time.Now()
		if c.state.Turn != nil {
			c.state.Status = Paused
		}
		if err := errors.Join(c.store(), c.file.lock.Close()); err != nil {
			c.transcript.add(Entry{Kind: Problem, Text: "the chat could not be stored: " + err.Error()})
		}
	})
	return next
}

// steer leaves words for the work under way, and reports whether there is any.
func (c *Chat) steer(line string) (taken bool) {
	c.change(func() {
		if taken = c.active != nil; !taken {
			return
		}
		c.unread = append(c.unread, c.transcript.add(Entry{Kind: Said, Status: Running, Text: c.App.Masked(line)}).ID)
		if c.state.Turn != nil {
			_ = c.App.Steer(c.state.Turn.Run, line) // if it fails they stay unread, and become the next message
		}
	})
	return taken
}

// Answer answers the question in an entry, or with -1 the oldest open one.
func (c *Chat) Answer(entry int, text string) (err error) {
	c.change(func() {
		at := -1
		if c.active != nil {
			at = slices.IndexFunc(c.active.questions, func(q *question) bool { return entry < 0 || q.entry == entry })
		}
		if at < 0 {
			err = app.Invalid(errors.New("that question is no longer open"))
			return
		}
		q := c.active.questions[at]
		asked := c.transcript.edit(q.entry)
		asked.Status, asked.Text = Done, c.App.Masked(cmp.Or(text, asked.Default))
		q.answer <- cmp.Or(text, asked.Default)
		c.withdraw(q)
	})
	return err
}

func (c *Chat) withdraw(q *question) {
	c.active.questions = slices.DeleteFunc(c.active.questions, func(open *question) bool { return open == q })
	if len(c.active.questions) == 0 && c.state.Status == Asking {
		c.state.Status = Busy
	}
}

var errPaused = errors.New("paused")

// prompt is the [app.Prompt] of a chat.
func (c *Chat) prompt(ctx context.Context, asked engine.Question, complaint string) (string, error) {
	q := &question{answer: make(chan string, 1)}
	c.change(func() {
		if c.active.pausing {
			close(q.answer)
			return
		}
		if complaint != "" {
			c.transcript.add(Entry{Kind: Problem, Text: complaint})
		}
		entry := c.transcript.add(Entry{
			Kind: Question, Status: Waiting, Title: asked.Text, Detail: asked.Detail, Choices: app.Choices(asked), Approval: asked.Type == engine.Approval,
		})
		if asked.Default != nil {
			entry.Default, _ = value.Text(asked.Default)
		}
		q.entry, c.active.questions, c.state.Status = entry.ID, append(c.active.questions, q), Asking
	})
	select {
	case text, answered := <-q.answer:
		if !answered {
			return "", errPaused
		}
		return text, nil
	case <-ctx.Done(): // cancelled, or answered from elsewhere
		c.change(func() {
			if c.active != nil && slices.Contains(c.active.questions, q) {
				c.transcript.edit(q.entry).Status = Skipped
				c.withdraw(q)
			}
		})
		return "", ctx.Err()
	}
}

// Pause parks the run once its steps under way have finished. Asked a second time, or with no run, it stops the work.
func (c *Chat) Pause() {
	c.change(func() {
		active := c.active
		if active == nil {
			return
		} else if active.pausing || c.state.Turn == nil {
			active.cancel()
			return
		}
		active.pausing, c.state.Status = true, Pausing
		for _, q := range active.questions {
			c.transcript.edit(q.entry).Status = Skipped
			close(q.answer)
		}
		active.questions = nil
		if active.ordering.TryLock() { // or else the work has ended
			go func(run string) {
				defer active.ordering.Unlock()
				_, _ = c.App.Pause(context.Background(), run) // it may have just ended
			}(c.state.Turn.Run)
		}
	})
}

// Stop cancels the work under way, or the run that is paused.
func (c *Chat) Stop() error {
	c.catchUp()
	c.mutex.Lock()
	active, paused := c.active, c.state.Turn
	c.mutex.Unlock()
	if active != nil {
		active.cancel()
	} else if paused != nil {
		return c.start("", c.abandon)
	}
	return nil
}
