package launcher

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/app/follow"
	"ax/internal/app/live"
	"ax/internal/local"
)

// Ask shows a playbook's inputs, or plays it at once if it has none.
func (l *Launcher) Ask(ref string) error {
	workspace, err := l.Workspace()
	if err != nil {
		return err
	}
	session, err := l.app.Open(workspace, app.Options{})
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.Load(ref); err != nil {
		return err
	}
	playbook := session.Playbook
	var asking *screen
	start := func(inputs value.Map) error {
		return l.play(playbook.Name, asking, live.Request{Ref: ref, Workspace: workspace, Inputs: inputs, Origin: app.Origin{Trigger: value.MapOf("kind", "launcher")}})
	}
	if len(playbook.Inputs.Fields) == 0 {
		return start(value.Map{})
	}
	asking = l.newForm(playbook.Name, playbook.Description, l.say("Run"), playbook.Inputs.Fields, start).screen
	l.push(asking)
	return nil
}

// play starts a run, and shows its progress in the place of its form, if it had one.
func (l *Launcher) play(name string, form *screen, request live.Request) error {
	request.Origin.Run = app.NewRunID(time.Now())
	r := l.newRun(request.Origin.Run, name)
	l.push(r.screen) // first, since the run may put a screen of its own on top
	if _, err := l.hub.Play(request); err != nil {
		l.drop(r.screen)
		return err
	}
	l.navigate(func(stack []*screen) []*screen {
		stack = slices.DeleteFunc(stack, func(s *screen) bool { return s == form })
		if at := slices.Index(stack, r.screen); at > 0 {
			return append(l.cleared(stack[:at]), stack[at:]...)
		}
		return stack
	})
	r.lookAgain()
	return nil
}

// ShowRun opens the launcher on a run, whichever process has it. That of a chat of its own is shown in the chat.
func (l *Launcher) ShowRun(id string) error {
	defer l.Show()
	l.mutex.Lock()
	own := item(l.chats, slices.IndexFunc(l.chats, func(c *chat.Chat) bool { return slices.Contains(c.State().Runs, id) }))
	l.mutex.Unlock()
	if own != nil {
		l.converse(own)
		return nil
	}
	overview, err := l.app.Overview(id)
	if err != nil {
		return err
	}
	r := l.newRun(id, overview.Playbook)
	l.swap(r.screen)
	r.lookAgain()
	return nil
}

// IsShowing reports whether the user is looking at this run.
func (l *Launcher) IsShowing(run string) bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.visible && slices.ContainsFunc(l.stack, func(s *screen) bool { return s.shows != nil && s.shows(run) })
}

// run is the screen of one run.
type run struct {
	l      *Launcher
	screen *screen
	id     string
	again  chan struct{}

	mutex    sync.Mutex
	overview app.Overview
	entries  []chat.Entry
	last     any   // the last state's result, which stands for the outputs of a playbook that has none
	files    []Row // of the result
	prose    proseCache
}

func (l *Launcher) newRun(id, name string) *run {
	r := &run{l: l, id: id, again: make(chan struct{}, 1)}
	r.overview.Status = string(engine.Running)
	stop := l.hub.Listen(func(notice live.Notice) {
		if notice.Run != id || notice.Report == nil {
			return
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if !notice.Report.HasOutputs && notice.Report.Status == engine.Succeeded {
			r.last = notice.Report.Last
		}
		go l.Complain(notice.Err)
		r.lookAgain()
	})
	r.screen = &screen{kind: talkKind, title: name, fill: r.fill, shows: func(run string) bool { return run == id }}
	r.screen.stays = func() bool {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		return r.isUnfinished()
	}
	r.screen.follow = func(ctx context.Context) {
		defer stop()
		r.follow(ctx)
	}
	return r
}

func (r *run) isUnfinished() bool {
	return r.overview.Status == string(engine.Running) || r.overview.Status == string(engine.Waiting)
}

// lookAgain has the run read afresh, without waiting for its follower's next turn.
func (r *run) lookAgain() {
	select {
	case r.again <- struct{}{}:
	default:
	}
}

func (r *run) follow(ctx context.Context) {
	for stop := func() {}; ; {
		select {
		case <-ctx.Done():
			stop()
			return
		case <-r.again:
			stop()
		}
		turn, cancel := context.WithCancel(ctx)
		var following sync.WaitGroup
		following.Go(func() {
			isFirst := true
			for update, err := range r.l.followed.Follow(turn, r.id) {
				if r.l.Complain(err); err == nil {
					r.take(update, isFirst)
				}
				isFirst = false
			}
		})
		stop = func() { cancel(); following.Wait() }
	}
}

func (r *run) take(update follow.Update, isWhole bool) {
	defer r.l.redraw(r.screen)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if isWhole {
		r.entries = nil
	}
	for _, entry := range latest(update.Entries) {
		if at, isKnown := slices.BinarySearchFunc(r.entries, entry.ID, func(e chat.Entry, id int) int { return e.ID - id }); isKnown {
			r.entries[at] = entry
		} else {
			r.entries = slices.Insert(r.entries, at, entry)
		}
	}
	if r.entries = latest(r.entries); update.Overview == nil {
		return
	}
	if r.overview = *update.Overview; r.last != nil {
		r.overview.Outputs = r.last
	}
	if r.files = nil; r.overview.Status == string(engine.Succeeded) {
		r.files = r.l.resultRows(r.overview.Workspace, r.overview.Outputs, r.entries)
	}
}

func (r *run) fill(v *View) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	l, o, entries := r.l, r.overview, slices.Clone(r.entries)
	add := func(entry chat.Entry) {
		entry.ID = item(entries, len(entries)-1).ID + 1
		entries = append(entries, entry)
	}
	resume := func(label string, doubts local.Doubts) Row {
		return l.choiceRow(label, func() error {
			defer r.lookAgain()
			return l.hub.Resume(r.id, app.Resumption{Doubts: doubts})
		})
	}
	status := engine.Status(o.Status)
	if status != engine.Running {
		for i := range entries {
			if entries[i].Status == chat.Running {
				entries[i].Status = chat.Skipped
			}
		}
	}
	v.Status, v.Busy = l.statusLine(o.Status, o.Elapsed), status == engine.Running
	v.Actions = []Action{l.inWorkspace("runs/" + r.id)}
	switch {
	case len(o.Questions) > 0:
		q := o.Questions[0]
		asked := chat.Entry{Kind: chat.Question, Status: chat.Waiting, Title: q.Text, Detail: q.Detail, Choices: q.Choices, Default: q.Default, Approval: q.Type == engine.Approval}
		add(asked)
		l.offerAnswers(v, asked, q.ID, func(text string) error { return r.answer(q.ID, text) })
	case len(o.Doubts) > 0:
		var what []string
		for _, doubt := range o.Doubts {
			what = append(what, doubt.What)
		}
		add(chat.Entry{Kind: chat.Question, Status: chat.Waiting, Title: l.say("This was interrupted, and may or may not have finished."), Detail: strings.Join(what, "\n")})
		v.Rows, v.Selected = []Row{resume(l.say("Run it again"), local.Redo), resume(l.say("Skip it"), local.Skip)}, -1
	case status == engine.Succeeded:
		if text := chat.Markdown(o.Outputs); strings.TrimSpace(text) != "" && !hasReply(entries, text) {
			add(chat.Entry{Kind: chat.Reply, Text: text})
		}
		v.Rows = r.files
		if text := plainText(o.Outputs); text != "" {
			v.Actions = append([]Action{l.copyAction("Copy the result", text), l.largeAction(text)}, v.Actions...)
		}
	case status == engine.Failed, status == engine.Interrupted, o.Paused:
		if o.Error != nil {
			add(chat.Entry{Kind: chat.Problem, Text: o.Error.Message})
		}
		v.Rows, v.Selected = []Row{resume(l.say("Resume"), local.Park)}, -1
	}
	if r.isUnfinished() {
		v.Actions = append(v.Actions, l.stopAction(r.stop))
	}
	v.Entries = r.prose.render(l.ctx, entries)
}

func (r *run) answer(question, text string) error {
	if err := r.l.hub.Answer(r.id, question, text); err != nil {
		return err
	}
	r.lookAgain()
	r.l.empty(r.screen)
	return nil
}

func (r *run) stop() error {
	go func() { // cleaning up may take long
		_, err := r.l.hub.Cancel(r.l.ctx, r.id)
		r.l.Complain(err)
	}()
	return nil
}

func (l *Launcher) stopAction(stop func() error) Action {
	return Action{Label: l.say("Stop"), Keys: "Ctrl+Shift+X", Danger: true, do: stop}
}

func hasReply(entries []chat.Entry, text string) bool {
	return slices.ContainsFunc(entries, func(e chat.Entry) bool {
		return e.Kind == chat.Reply && strings.TrimSpace(e.Text) == strings.TrimSpace(text)
	})
}

// plainText is a result as one would paste it.
func plainText(result any) string {
	if fields, isMap := result.(value.Map); isMap {
		if stdout, isCommand := fields.Get("stdout").(string); isCommand {
			return strings.TrimRight(stdout, "\r\n")
		}
		if names := fields.Keys(); len(names) <= 1 {
			return asTyped(fields.Get(item(names, 0)))
		}
		return cmp.Or(value.Field[string](fields, "text"), asTyped(result))
	}
	return asTyped(result)
}
