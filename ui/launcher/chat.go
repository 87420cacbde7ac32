package launcher

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ax/internal/app"
	"ax/internal/app/chat"
)

// tab is where a conversation starts: the agent that works with files and documents.
const tab = "cowork"

// conversation is the screen of a chat.
type conversation struct {
	l      *Launcher
	chat   *chat.Chat
	screen *screen

	mutex sync.Mutex
	prose proseCache
	files []Row // of the last outcome
}

// tell starts a conversation with a message or a slash command.
func (l *Launcher) tell(line string) error {
	workspace, err := l.Workspace()
	if err != nil {
		return err
	}
	return l.converse(chat.New(l.app, workspace, tab, app.Options{})).send(line)
}

// converse shows a chat, and keeps it for the user to come back to.
func (l *Launcher) converse(with *chat.Chat) *conversation {
	c := &conversation{l: l, chat: with}
	c.screen = &screen{
		kind: talkKind, fill: c.fill,
		stays: func() bool { return isAtWork(with) },
		shows: func(run string) bool { return slices.Contains(with.State().Runs, run) },
	}
	ready := make(chan struct{})
	c.screen.follow = func(ctx context.Context) { c.follow(ctx, sync.OnceFunc(func() { close(ready) })) }
	l.mutex.Lock()
	// A chat whose agent is still at work is not forgotten, as it may yet ask something.
	l.chats = append(slices.DeleteFunc(l.chats, func(old *chat.Chat) bool { return old == with || !isAtWork(old) }), with)
	l.mutex.Unlock()
	l.swap(c.screen)
	<-ready // a signal given before the first update would be lost
	return c
}

func isAtWork(c *chat.Chat) bool {
	status := c.State().Status
	return status != chat.Idle && status != chat.Paused
}

// pause does not ask twice, which would stop the work.
func pause(c *chat.Chat) {
	if status := c.State().Status; status == chat.Busy || status == chat.Asking {
		c.Pause()
	}
}

// mind follows a chat until its work ends, and notifies the user, if they are not looking, when it asks or is done.
func (l *Launcher) mind(c *chat.Chat) {
	was := chat.Busy
	for update := range c.Follow(l.ctx) {
		state := update.State
		if run := item(state.Runs, len(state.Runs)-1); state.Status != was && run != "" && !l.IsShowing(run) {
			entries := c.Entries()
			switch last := item(entries, len(entries)-1); {
			case state.Status == chat.Asking:
				l.desk.Announce(run, state.Title, last.Title)
			case last.Kind == chat.Outcome:
				l.desk.Announce(run, state.Title, l.Words().Status(last.Status))
			}
		}
		if was = state.Status; was == chat.Idle || was == chat.Paused {
			return
		}
	}
}

func (c *conversation) follow(ctx context.Context, following func()) {
	for update := range c.chat.Follow(ctx) {
		following()
		for _, entry := range update.Entries {
			if entry.Kind == chat.Outcome || entry.Kind == chat.Said {
				files := c.l.resultRows(update.State.Workspace, nil, []chat.Entry{entry})
				c.mutex.Lock()
				c.files = files
				c.mutex.Unlock()
			}
		}
		for _, signal := range update.Signals {
			c.l.Complain(c.obey(signal))
		}
		c.l.redraw(c.screen)
	}
}

func (c *conversation) obey(signal chat.Signal) error {
	switch l := c.l; signal.Name {
	case "quit":
		l.finish()
	case "copy":
		return l.copyText(signal.Text)
	case "theme":
		return l.set("theme", signal.Text)
	case "draft":
		l.retype(signal.Text)
	case "open":
		if signal.Text == "" {
			l.converse(chat.New(l.app, c.chat.State().Workspace, tab, app.Options{}))
			break
		}
		other, err := chat.Open(l.app, signal.Text)
		if err != nil {
			return err
		}
		l.converse(other)
	}
	return nil
}

func (c *conversation) send(line string) error {
	c.l.empty(c.screen) // first, as a command may put a draft there
	wasAtWork := isAtWork(c.chat)
	err := c.chat.Tell(line)
	if err != nil {
		c.l.retype(line)
	} else if !wasAtWork && isAtWork(c.chat) {
		go c.l.mind(c.chat)
	}
	return err
}

func (c *conversation) fill(v *View) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	l, state, entries, line := c.l, c.chat.State(), c.chat.Entries(), v.Text
	v.Entries, v.Prompt = c.prose.render(l.ctx, latest(entries)), l.say("Reply, or / for commands")
	v.Status, v.Busy = fromHome(state.Workspace), state.Status == chat.Busy || state.Status == chat.Pausing
	v.Actions = []Action{{Label: l.say("Continue in the workspace"), Keys: "Ctrl+O", do: c.handOver}}
	for _, entry := range slices.Backward(entries) {
		if entry.Kind == chat.Reply {
			v.Actions = append(v.Actions, l.copyAction("Copy the reply", entry.Text))
			break
		}
	}
	if state.Status != chat.Idle {
		v.Actions = append(v.Actions, l.stopAction(c.chat.Stop))
	}
	open := slices.IndexFunc(entries, func(e chat.Entry) bool { return e.Kind == chat.Question && e.Status == chat.Waiting })
	switch {
	case strings.HasPrefix(line, "/"):
		v.Rows = l.commandRows(c.chat, line, c.send)
	case open >= 0:
		l.offerAnswers(v, entries[open], fmt.Sprint(open), func(text string) error {
			defer l.empty(c.screen)
			return c.chat.Answer(open, text)
		})
	case strings.TrimSpace(line) != "":
		v.Rows = []Row{{Title: line, Icon: "agent", Tone: "accent", Actions: []Action{{Label: l.say("Send"), do: func() error { return c.send(line) }}}}}
	case state.Status == chat.Paused:
		v.Rows = []Row{l.choiceRow(l.say("Resume"), func() error { return c.send("") })}
	default:
		v.Rows = c.files
	}
}

// handOver lets go of the chat, which the workspace then reads from its file. Work under way is paused first.
func (c *conversation) handOver() error {
	l := c.l
	pause(c.chat)
	go func() {
		c.chat.Wait(l.ctx)
		l.mutex.Lock()
		l.chats = slices.DeleteFunc(l.chats, func(old *chat.Chat) bool { return old == c.chat })
		l.mutex.Unlock()
		l.Complain(l.inWorkspace("chat/" + c.chat.State().ID).do())
	}()
	return nil
}

// commandRows completes a line that starts with a slash. Enter sends a line as it was typed, unless only a command's name is unfinished.
func (l *Launcher) commandRows(in *chat.Chat, line string, send func(string) error) (rows []Row) {
	run := func(line string) Action { return Action{Label: l.say("Run"), do: func() error { return send(line) }} }
	typed, isOffered := strings.TrimSpace(line), false
	for _, completion := range in.Complete(line) {
		complete := Action{Label: l.say("Complete"), Keys: "Tab", do: func() error { l.retype(completion.Line); return nil }}
		row := Row{Title: completion.Label, Detail: completion.Detail, Icon: "command", Tone: "accent", Actions: []Action{complete, complete}, key: completion.Line}
		if row.Actions[0].Label = l.say("Choose"); strings.TrimSpace(completion.Line) == typed {
			row.Actions[0], isOffered = run(typed), true
			rows = slices.Insert(rows, 0, row)
		} else {
			rows = append(rows, row)
		}
	}
	if !isOffered && (len(rows) == 0 || strings.Contains(line, " ")) {
		asTyped := Row{Title: typed, Icon: "command", Tone: "accent", Actions: []Action{run(typed)}}
		if len(rows) > 0 {
			asTyped.Actions = append(asTyped.Actions, rows[0].Actions[1])
		}
		rows = slices.Insert(rows, 0, asTyped)
	}
	return rows[:min(len(rows), mostRows)]
}
