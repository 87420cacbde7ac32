package chat

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/app"
	"ax/internal/llm"
	"ax/internal/local"
)

// Playbook is what a message plays.
const Playbook = "do"

const (
	// fullness is the share of the window past which a conversation is condensed before the next message.
	fullness = 0.72
	// usualWindow stands for that of a server that does not say.
	usualWindow = 32000
)

// turn is a run of a chat, and where the conversation stood before it.
type turn struct {
	Run    string   `json:"run"`
	Said   string   `json:"said,omitempty"`
	Before app.Talk `json:"before"`
	Holder string   `json:"holder,omitempty"`
	Told   []string `json:"told,omitempty"`  // State.Known, as it was
	Known  int      `json:"known,omitempty"` // how many of State.Known it passes on
	Talks  bool     `json:"talks,omitempty"` // it goes on with the conversation
	Steps  bool     `json:"steps,omitempty"` // its states are the user's own, and so worth showing
}

// say plays one message.
func (c *Chat) say(ctx context.Context, line string) error {
	state := c.State()
	inputs := value.Merge(TaskInputs(state.Workspace, line).With("tab", state.Tab), state.turnInputs())
	c.name(line)
	session, err := c.session(Playbook)
	if err != nil {
		return err
	}
	defer session.Close()
	return c.play(ctx, session, inputs, turn{Said: c.App.Masked(line), Talks: true, Known: len(state.Known)})
}

// turnInputs are the inputs of [Playbook] by which it goes on with the conversation.
func (s State) turnInputs() (inputs value.Map) {
	known := strings.Join(s.Known, "\n\n")
	if s.Profile != "" {
		inputs = inputs.With("profile", s.Profile)
	}
	if known != "" {
		inputs = inputs.With("known", known)
	}
	if talk := s.Talk; talk.Conversation != "" {
		inputs = inputs.With("conversation", talk.Conversation)
		if budget := int(fullness * float64(cmp.Or(talk.Window, usualWindow))); talk.Tokens+llm.EstimateTokens(known) > budget {
			inputs = inputs.With("budget", budget)
		}
	}
	return inputs
}

// session loads a playbook with the chat's settings. It must be played or closed.
func (c *Chat) session(ref string) (*app.Session, error) {
	state := c.State()
	session, err := c.App.Open(state.Workspace, state.Options)
	if err != nil {
		return nil, err
	}
	session.Origin = app.Origin{Trigger: value.MapOf("kind", "chat", "chat", state.ID), Follows: state.Holder}
	if err := session.Load(ref); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}

// play runs a session. A run that is paused stays so, unless both would go on with the conversation.
func (c *Chat) play(ctx context.Context, session *app.Session, inputs value.Map, t turn) error {
	state := c.State()
	if state.Turn != nil && (t.Talks || state.Beneath != nil) {
		return invalid("a run is paused: /resume or /stop it first")
	} else if state.Turn != nil {
		c.change(func() { c.state.Turn, c.state.Beneath = nil, state.Turn })
	}
	t.Before, t.Holder, t.Told = state.Talk, state.Holder, state.Known
	report, err := session.Play(ctx, inputs, c.audience(t))
	return c.conclude(report, err)
}

// resume goes on with the run that is paused, asking first about a step in doubt.
func (c *Chat) resume(ctx context.Context, how app.Resumption) error {
	t := c.State().Turn
	if t == nil {
		return errors.New("there is no run to go on with")
	}
	if detail, err := c.App.Show(t.Run); err == nil && len(detail.Result.Waits.Doubts) > 0 {
		q := engine.Question{Text: "This was interrupted, and may or may not have finished. Run it again?", Type: "bool"}
		for _, doubt := range detail.Result.Waits.Doubts {
			q.Detail += doubt.What + "\n"
		}
		answer, err := app.Consult(ctx, q, c.prompt)
		if err != nil {
			return nil // it stays paused
		}
		if how.Doubts = local.Skip; answer.Get("answer") == true {
			how.Doubts = local.Redo
		}
	}
	how.Options = c.State().Options
	report, err := c.App.Resume(ctx, t.Run, how, c.audience(*t))
	if err == nil && len(report.Waits.Doubts) > 0 && how.Doubts == local.Park {
		return c.resume(ctx, how)
	}
	return c.conclude(report, err)
}

// abandon cancels the run that is paused.
func (c *Chat) abandon(ctx context.Context) error {
	t := c.State().Turn
	if t == nil {
		return nil
	}
	_, _ = c.App.Cancel(ctx, t.Run, app.Audience{}) // it may have ended elsewhere; either way the chat lets go of it
	return c.conclude(app.Report{Run: t.Run, Result: engine.Result{Status: engine.Cancelled}}, nil)
}

// meter moves the context and cost figures while a run is under way.
type meter struct {
	isBehind bool
	rests    time.Time // until then, as a long journal is slow to read
}

// measure waits for what comes after a model's turn, as only then is that turn in the journal.
func (c *Chat) measure(m *meter, t turn, after event.Kind) {
	began := time.Now()
	c.mutex.Lock()
	isDue := m.isBehind && began.After(m.rests)
	m.isBehind = m.isBehind && !isDue || after == event.ModelTurn
	c.mutex.Unlock()
	if !isDue {
		return
	}
	talk, err := c.App.Talk(t.Run, t.Before)
	c.change(func() {
		if m.rests = time.Now().Add(20 * time.Since(began)); err != nil {
			return // the end of the run reports it
		}
		now := &c.state.Talk
		if now.Spent, now.Cost = talk.Spent, talk.Cost; t.Talks {
			now.Model, now.Tokens, now.Window = talk.Model, talk.Tokens, talk.Window
		}
	})
}

func (c *Chat) audience(t turn) app.Audience {
	var m meter
	return app.Audience{
		Prompt: func(ctx context.Context, asked engine.Question, complaint string) (string, error) {
			c.measure(&m, t, "")
			return c.prompt(ctx, asked, complaint)
		},
		Opened: func(run, playbook string) {
			c.change(func() {
				if t.Run == "" {
					t.Run, c.state.Runs = run, append(slices.Clip(c.state.Runs), run)
					if playbook == Playbook {
						c.state.Tasks = append(slices.Clip(c.state.Tasks), run)
					}
				}
				c.state.Turn = &t
				_ = c.store() // so that a crash leaves a run to go on with; the end of the work reports a failure
			})
		},
		Watch: func(e event.Event) {
			c.change(func() {
				if said, isSteering := strings.CutPrefix(e.Text, app.Steered); isSteering && e.Kind == event.Note {
					c.markRead(said)
				} else if t.Steps || e.Kind != event.StateStarted && e.Kind != event.StateFinished && e.Kind != event.Progress {
					c.transcript.Add(t.Run, e)
				}
			})
			c.measure(&m, t, e.Kind)
		},
	}
}

func (c *Chat) markRead(said string) {
	c.unread = slices.DeleteFunc(c.unread, func(id int) bool {
		isRead := strings.Contains(said, c.transcript.Entries[id].Text)
		if isRead {
			c.transcript.edit(id).Status = ""
		}
		return isRead
	})
}

// conclude puts a session's ending in the transcript.
func (c *Chat) conclude(report app.Report, err error) error {
	t := c.State().Turn
	if t == nil {
		return err
	}
	talk, talkErr := c.App.Talk(t.Run, t.Before)
	if !t.Talks {
		spent := talk
		talk = t.Before
		talk.Spent, talk.Cost = spent.Spent, spent.Cost
	}
	result := report.Last
	if report.HasOutputs {
		result = report.Outputs
	}
	text, hasEnded := strings.TrimSpace(Markdown(result)), err == nil && report.Status != engine.Waiting
	if report.Error != nil {
		text = report.Error.Message
	}
	if hasEnded && !t.Talks && text != "" {
		defer c.inform(cmp.Or(t.Said, "the run "+t.Run), text)
	}
	c.change(func() {
		c.transcript.Settle()
		if c.state.Talk = talk; talk.Conversation != t.Before.Conversation {
			c.state.Holder = t.Run
		}
		if !hasEnded {
			return
		}
		if c.state.Turn = nil; t.Talks {
			c.state.Last = t
		}
		if talk.Conversation != t.Before.Conversation {
			c.state.Known = c.state.Known[min(t.Known, len(c.state.Known)):]
		}
		outcome := Entry{Kind: Outcome, Status: string(report.Status), Run: t.Run, Elapsed: report.Elapsed}
		if report.Error != nil {
			c.transcript.add(Entry{Kind: Problem, Run: t.Run, Text: report.Error.Message})
		} else if text != "" && text != strings.TrimSpace(c.lastReply(t.Run)) {
			c.transcript.add(Entry{Kind: Reply, Status: Done, Run: t.Run, Text: text})
		}
		fields, _ := result.(value.Map)
		if path := value.Field[string](fields, "saved"); path != "" && strings.HasPrefix(t.Said, "/new") {
			c.state.Saved = saved{path, t.Run}
		}
		_ = value.Into(fields.Get("files"), &outcome.Files) // a playbook's files may be anything
		c.transcript.add(outcome)
	})
	return cmp.Or(err, talkErr)
}

// lastReply is the latest reply of a run, or of any if run is empty. The lock must be held.
func (c *Chat) lastReply(run string) string {
	for _, entry := range slices.Backward(c.transcript.Entries) {
		if entry.Kind == Reply && (run == "" || entry.Run == run) {
			return entry.Text
		}
	}
	return ""
}
