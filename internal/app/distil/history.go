package distil

import (
	"slices"

	"ax/internal/app"
)

// mostEarlier is how far back a conversation is followed.
const mostEarlier = 50

// message is a run of a conversation.
type message struct {
	run       *app.Recording
	isEarlier bool // it is not to be saved, but the model may have copied from what it read then
	isLost    bool // an earlier run that cannot be read; run is the one after it
}

// withEarlier puts before each run those of its conversation that are not among the runs.
func withEarlier(a *app.App, runs []*app.Recording) (history []message) {
	for _, run := range runs {
		at := len(history)
		history = append(history, message{run: run})
		for n, next := 0, run; next.Inputs.Get("conversation") != nil; n++ {
			if slices.ContainsFunc(history, func(m message) bool { return m.run.ID == next.Follows }) {
				break
			}
			earlier, err := a.Recording(next.Follows)
			if err != nil || n == mostEarlier || !isMessage(earlier) && slices.ContainsFunc(earlier.Steps, usesModel) {
				history = slices.Insert(history, at, message{next, true, true})
				break
			}
			history, next = slices.Insert(history, at, message{run: earlier, isEarlier: true}), earlier
		}
	}
	return history
}

// tasksOf leaves out small talk after the work.
func tasksOf(history []message) (tasks []*task) {
	for _, m := range history {
		t := &task{run: m.run}
		if !m.isLost && !isMessage(m.run) {
			continue
		} else if !m.isLost {
			t = newTask(m.run, m.run.Steps[slices.IndexFunc(m.run.Steps, isAgent):][:1])
		}
		if t.isEarlier = m.isEarlier; t.isEarlier {
			for _, c := range t.calls {
				c.failed = c.failed || c.role == acting // so that it is not done again
			}
		}
		if m.isLost || t.isEarlier && t.untold != "" {
			t.untold, t.calls = "", append(t.calls, &call{task: t, name: lost, role: reading})
		}
		tasks = append(tasks, t)
	}
	for len(tasks) > 0 {
		if last := tasks[len(tasks)-1]; !last.isEarlier && (len(last.calls) > 0 || !slices.ContainsFunc(tasks, (*task).acts)) {
			break
		}
		tasks = tasks[:len(tasks)-1]
	}
	return tasks
}
