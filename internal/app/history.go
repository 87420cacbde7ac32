package app

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/store"
)

// A run only leaves a mark that it has changed, and whoever next reads the
// history brings the database up to date from the journal. So playing needs no
// database, and a crash cannot make the two disagree.
func (a *App) changedFolder() string { return filepath.Join(a.Home, "runs", ".changed") }

func (a *App) markChanged(id string) error {
	if err := os.MkdirAll(a.changedFolder(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(a.changedFolder(), id), nil, 0o600)
}

// markAllChanged has a new database take in the runs that a lost one knew.
func (a *App) markAllChanged() error {
	runs, _ := os.ReadDir(filepath.Dir(a.changedFolder())) // there is none before the first run
	for _, run := range runs {
		if _, err := os.Stat(filepath.Join(a.runFolder(run.Name()), "journal")); err != nil {
			continue
		} else if err := a.markChanged(run.Name()); err != nil {
			return err
		}
	}
	return nil
}

// Detail is all that the journal says of a run.
type Detail struct {
	store.Run
	Inputs   value.Map
	Result   engine.Result
	Timeline []event.Event
}

// Show reads one run.
func (a *App) Show(id string) (Detail, error) {
	held, err := a.isHeld(id)
	if err != nil {
		return Detail{}, err
	}
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return Detail{}, err
	}
	detail, err := summarize(records, held)
	for i := 0; i < len(records) && err == nil; i++ {
		if r := &records[i]; r.Kind == journal.Event {
			e := event.Event{Time: r.Time}
			err = r.Into(&e)
			detail.Timeline = append(detail.Timeline, e)
		}
	}
	return detail, err
}

func summarize(records []journal.Record, held bool) (Detail, error) {
	h, err := readHeader(records)
	if err != nil {
		return Detail{}, err
	}
	history, err := local.NewHistory(records)
	if err != nil {
		return Detail{}, err
	}
	result := engine.Result{Status: engine.Interrupted}
	if history.Ending != nil {
		result = history.Ending.Result
	} else if result.Waits.Questions, err = history.Questions(); held {
		result.Status = engine.Running
	}
	run := store.Run{ID: h.ID, Status: string(result.Status), Playbook: h.Name, Workspace: h.Workspace, Started: h.Started, Elapsed: history.SpentTime}
	switch {
	case result.Error != nil:
		run.Note = result.Error.Message
	case len(result.Waits.Questions) > 0:
		run.Note = result.Waits.Questions[0].Text
	case result.Waits.Paused:
		run.Note = "paused"
	case len(result.Waits.Doubts) > 0:
		run.Note = result.Waits.Doubts[0].State + " is in doubt"
	case !result.Waits.Until.IsZero():
		run.Note = "until " + result.Waits.Until.Local().Format("2006-01-02 15:04")
	}
	if !result.Waits.Paused {
		run.Wake = result.Waits.Until
	}
	if h.Name == "do" {
		run.Task = value.Shorten(strings.Join(strings.Fields(value.Field[string](h.Inputs, "task")), " "), 80)
	}
	run.Note, run.NeedsPerson = value.Shorten(run.Note, 200), len(result.Waits.Questions)+len(result.Waits.Doubts) > 0
	return Detail{Run: run, Inputs: h.Inputs, Result: result}, err
}

// Runs returns the history, newest first.
func (a *App) Runs(filter store.RunFilter) ([]store.Run, error) {
	db, err := a.indexed()
	if err != nil {
		return nil, err
	}
	return db.Runs(filter)
}

// indexed returns the database, brought up to date with the journals.
func (a *App) indexed() (*store.Store, error) {
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	marks, err := os.ReadDir(a.changedFolder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	const batch = 200
	for len(marks) > 0 {
		n := min(batch, len(marks))
		if err := a.index(db, marks[:n], nil); err != nil {
			return nil, err
		}
		marks = marks[n:]
	}
	return db, nil
}

// index stores the summaries of the marked runs in one transaction. It keeps
// each idle run from being resumed until its mark is gone, or a change could be missed.
func (a *App) index(db *store.Store, marks []fs.DirEntry, runs []store.Run) error {
	if len(marks) == 0 {
		return db.PutRuns(runs)
	}
	id := marks[0].Name()
	mark := filepath.Join(a.changedFolder(), id)
	if _, err := os.Stat(a.runFolder(id)); err != nil {
		_ = os.Remove(mark)
		return a.index(db, marks[1:], runs)
	}
	return journal.Inspect(a.runFolder(id), func(held bool) error {
		records, readErr := journal.Read(a.runFolder(id))
		detail, err := summarize(records, held)
		counts, countErr := tallies(records)
		detail.Tallies, held = counts, a.leaveToWorkers(&detail) || held
		if err = cmp.Or(readErr, err, countErr); err != nil { // one damaged run must not hide the others
			started, _ := time.ParseInLocation(runIDLayout, id[:min(len(id), len(runIDLayout))], time.Local)
			detail.Run = store.Run{ID: id, Status: string(engine.Interrupted), Started: started, Note: err.Error()}
		}
		if err := a.index(db, marks[1:], append(runs, detail.Run)); err != nil || held {
			return err
		}
		_ = os.Remove(mark) // another reader may have been quicker
		return nil
	})
}

// FindRun resolves what a user typed: an id, any part that only one id has, or last.
func (a *App) FindRun(name string) (string, error) {
	if _, err := os.Stat(filepath.Join(a.runFolder(name), "lock")); err == nil && !strings.ContainsAny(name, `/\`) {
		return name, nil
	}
	filter := store.RunFilter{IDPart: name, Limit: 2}
	if name == "last" {
		filter = store.RunFilter{Limit: 1}
	}
	runs, err := a.Runs(filter)
	switch {
	case err != nil:
		return "", err
	case len(runs) == 1:
		return runs[0].ID, a.checkLink(runs[0].ID)
	case len(runs) > 1:
		return "", invalidf("%q is part of several runs' ids, such as %s and %s", name, runs[0].ID, runs[1].ID)
	case name == "last":
		return "", invalidf("there is no run yet")
	}
	return "", invalidf("no run is called %q: ax runs lists them", name)
}

// isBusy reports whether a run is at work or waits for a person, and so will go on.
func (a *App) isBusy(id string) bool {
	detail, err := a.Show(id)
	return err == nil && (detail.Result.Status == engine.Running || detail.Result.Status == engine.Waiting)
}
