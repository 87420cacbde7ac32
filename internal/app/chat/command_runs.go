package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/app"
	"ax/internal/memory"
	"ax/internal/store"
	"ax/internal/undo"
)

var runStatuses = []string{"running", "waiting", "failed", "succeeded", "cancelled", "interrupted"}

// findRun resolves what the user typed, or else gives the latest run of this chat.
func (c *Chat) findRun(name string) (string, error) {
	if runs := c.State().Runs; name == "" && len(runs) > 0 {
		return runs[len(runs)-1], nil
	} else if name == "" {
		return "", invalid("this conversation has no run yet: name one of those that /runs lists")
	}
	return c.App.FindRun(name)
}

func runTable(runs []store.Run, empty string) string {
	var rows [][]any
	for _, run := range runs {
		rows = append(rows, []any{run.ID, run.Title(), run.Status, run.Note})
	}
	return table([]string{"Run", "What", "Status", "Note"}, rows, empty)
}

func (c *Chat) runs(_ context.Context, status string) (_ string, err error) {
	if status != "" {
		if status, err = oneOf("status", status, runStatuses); err != nil {
			return "", err
		}
	}
	runs, err := c.App.Runs(store.RunFilter{Status: status, Limit: mostListed})
	return runTable(runs, "There is no such run."), err
}

func (c *Chat) tasks(context.Context, string) (string, error) {
	var plan string
	for _, entry := range c.Entries() {
		if entry.Kind == Plan {
			plan = fmt.Sprintf("**Plan**: %d of %d done\n\n%s\n\n", entry.Done, entry.Total, Literal(entry.Text))
		}
	}
	running, err := c.App.Runs(store.RunFilter{Status: string(engine.Running), Limit: mostListed})
	waiting, waitingErr := c.App.Runs(store.RunFilter{Status: string(engine.Waiting), Limit: mostListed})
	return plan + runTable(append(running, waiting...), "No run is at work or waits."), cmp.Or(err, waitingErr)
}

func (c *Chat) pause(context.Context, string) (string, error) {
	if !c.isActive() {
		return "Nothing is under way.", nil
	}
	c.Pause()
	return "", nil
}

func (c *Chat) stop(_ context.Context, name string) (string, error) {
	state := c.State()
	if name == "" && state.Status == Idle {
		return "Nothing is under way.", nil
	} else if name == "" {
		return "", c.Stop()
	}
	run, err := c.App.FindRun(name)
	if err != nil {
		return "", err
	} else if state.Turn != nil && state.Turn.Run == run {
		return "", c.Stop()
	}
	cancel := func(ctx context.Context) error {
		status, err := c.App.Cancel(ctx, run, app.Audience{})
		if err == nil {
			c.note(fmt.Sprintf("Run %s: %s.", run, status))
		}
		return err
	}
	return "", c.start("", cancel)
}

func (c *Chat) goOn(ctx context.Context, name string) (string, error) {
	state := c.State()
	if name == "" && state.Turn != nil {
		return "", c.resume(ctx, app.Resumption{})
	}
	run, err := c.findRun(name)
	if err != nil {
		if _, notChat := Open(c.App, name); name != "" && notChat == nil {
			return c.open(ctx, name)
		}
		return "", err
	}
	detail, err := c.App.Show(run)
	t := turn{Run: run, Before: state.Talk, Steps: true}
	switch {
	case err != nil:
		return "", err
	case state.Turn != nil && state.Turn.Run == run:
		return "", c.resume(ctx, app.Resumption{})
	case state.Turn != nil:
		return "", invalid("a run of this conversation is paused: /resume or /stop it first")
	case detail.Result.Status == engine.Succeeded, detail.Result.Status == engine.Running:
		return "", invalid("there is nothing to go on with: the status of run %s is %s", run, detail.Result.Status)
	case state.Last != nil && state.Last.Run == run:
		t = *state.Last
		t.Known = 0 // its first session has passed them on
	}
	c.change(func() {
		if c.state.Turn = &t; !slices.Contains(c.state.Runs, run) {
			c.state.Runs = append(slices.Clip(c.state.Runs), run)
		}
	})
	if err = c.resume(ctx, app.Resumption{}); err != nil {
		c.change(func() { c.state.Turn = nil })
	}
	return "", err
}

func (c *Chat) undo(ctx context.Context, rest string) (string, error) {
	words := strings.Fields(rest)
	how := app.Undoing{Force: slices.Contains(words, "force")}
	state := c.State()
	candidates := slices.DeleteFunc(slices.Clone(state.Runs), func(run string) bool { return slices.Contains(state.Undone, run) })
	if words = slices.DeleteFunc(words, func(word string) bool { return word == "force" }); len(words) > 0 {
		run, err := c.App.FindRun(strings.Join(words, " "))
		if err != nil {
			return "", err
		}
		candidates = []string{run}
	}
	for _, run := range slices.Backward(candidates) {
		done, err := c.App.Undo(ctx, run, how)
		if err != nil {
			return "", err
		}
		report := describeUndone(done)
		if report == "" {
			continue
		}
		if len(done.Failed) == 0 && !slices.ContainsFunc(done.Spared, changedSince) {
			c.change(func() { c.state.Undone = append(slices.Clip(c.state.Undone), run) })
		}
		c.inform("/undo", report)
		return report, nil
	}
	return "There is nothing to undo.", nil
}

func changedSince(spared undo.Spared) bool { return spared.Reason == undo.ChangedSince }

func describeUndone(done app.Undone) string {
	var parts []string
	list := func(title string, lines []string) {
		if len(lines) > 0 {
			parts = append(parts, "**"+title+"**\n\n"+bullets(lines))
		}
	}
	reasons := func(paths []undo.Spared) (lines []string) {
		for _, spared := range paths {
			lines = append(lines, spared.Path+": "+spared.Reason)
		}
		return lines
	}
	list("Restored", done.Restored)
	list("Removed", done.Removed)
	list("Left alone", reasons(done.Spared))
	list("Failed", reasons(done.Failed))
	list("These may have done more than undo can know", done.Commands)
	if slices.ContainsFunc(done.Spared, changedSince) {
		parts = append(parts, "To put back the changed files too: `/undo "+done.Undoes+" force`")
	}
	if done.Run != "" {
		parts = append(parts, "To take this back: `/undo "+done.Run+"`")
	}
	return strings.Join(parts, "\n\n")
}

func (c *Chat) changes(context.Context, string) (string, error) {
	var files, diffs []string
	undone := c.State().Undone
	for _, entry := range c.Entries() {
		if !slices.Contains(undone, entry.Run) {
			files, diffs = append(files, entry.Files...), append(diffs, entry.Diff)
		}
	}
	if len(files) == 0 {
		return "No tool has written a file in this conversation.", nil
	}
	report := bullets(slices.Compact(slices.Sorted(slices.Values(files))))
	if diff := strings.Join(diffs, ""); diff != "" {
		report += "\n\n" + Fenced("diff", diff)
	}
	return report, nil
}

func (c *Chat) show(_ context.Context, name string) (string, error) {
	run, err := c.findRun(name)
	if err != nil {
		return "", err
	}
	detail, err := c.App.Show(run)
	if err != nil {
		return "", err
	}
	var rows [][]any
	for _, e := range detail.Timeline {
		what := strings.TrimSpace(e.Gate + " " + e.Detail + " " + e.Text)
		if e.Error != nil {
			what += " failed: " + e.Error.Message
		}
		if e.Kind != event.StateSkipped {
			rows = append(rows, []any{e.State, string(e.Kind), what, e.Elapsed.Round(time.Millisecond)})
		}
	}
	report := Literal(fmt.Sprintf("%s, run %s: %s\n%s", detail.Playbook, run, detail.Status, detail.Note)) + "\n\n" + table([]string{"State", "Event", "What", "Took"}, rows, "")
	c.inform("/show "+run, report)
	return report, nil
}

func (c *Chat) audit(_ context.Context, name string) (string, error) {
	runs := c.State().Runs
	if name != "" {
		run, err := c.App.FindRun(name)
		if err != nil {
			return "", err
		}
		runs = []string{run}
	}
	var rows [][]any
	for _, run := range slices.Backward(runs) {
		permits, err := c.App.Audit(run)
		if err != nil && name != "" {
			return "", err
		}
		for _, permit := range slices.Backward(permits) {
			rows = append(rows, []any{permit.Time.Format(timeLayout), permit.Outcome, permit.Tool + " " + permit.Call, permit.By})
		}
	}
	return table([]string{"When", "Outcome", "Call", "By"}, rows, "No call has been judged."), nil
}

func (c *Chat) stats(context.Context, string) (string, error) {
	tallies, err := c.App.Stats()
	var models, gates [][]any
	for _, t := range tallies {
		if t.Gate == "" {
			models = append(models, []any{t.Model, t.Turns, t.Tokens, t.Cost})
		} else {
			gates = append(gates, []any{t.Model, t.Gate, t.Checked, t.Found, t.Fixed})
		}
	}
	return table([]string{"Model", "Turns", "Tokens", "Cost"}, models, "No model has been used yet.") + "\n\n" +
		table([]string{"Model", "Gate", "Checked", "With findings", "Repaired"}, gates, ""), err
}

func (c *Chat) memory(_ context.Context, words string) (_ string, err error) {
	var notes []memory.Note
	if kept := c.App.Memory(c.State().Workspace); words == "" {
		notes, err = kept.List(memory.Visible)
	} else {
		notes, err = kept.Search(words, mostListed)
	}
	var rows [][]any
	for _, note := range notes {
		rows = append(rows, []any{note.ID, note.Kind, note.Text})
	}
	return table([]string{"Id", "Kind", "Note"}, rows, "There is no such note: /remember keeps one."), err
}

func (c *Chat) feedback(_ context.Context, text string) (string, error) {
	tasks := c.State().Tasks
	if len(tasks) == 0 {
		return "", invalid("this conversation has no task yet: /remember keeps a note by itself")
	}
	note, err := c.App.Feedback(tasks[len(tasks)-1], text, false)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Kept as note %d, for tasks like the last one.", note.ID), nil
}
