package daemon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/journal"
	"ax/internal/store"
)

const (
	maxActive = 256 // runs at once; the others queue
	maxStalls = 3   // crashes in one step, after which the run is taken for their cause
)

// job is a run that the daemon is to begin or go on with.
type job struct {
	store.Firing
	begun bool
	held  bool // it could not begin, and waits for the problem to pass

	entry   *entry    // nil for a run that no schedule has
	started time.Time // zero for one that had begun before
	opened  atomic.Bool
	ended   chan error
}

func (d *Daemon) enqueue(j *job) {
	j.Cause, j.ended = nil, make(chan error, 1) // a long queue keeps its requests in the store alone
	if j.entry = d.entries[j.Schedule]; j.entry != nil {
		j.entry.queued++
	}
	d.jobs[j.Run], d.queue = j, append(d.queue, j)
}

// dispatch starts the queued jobs whose turn it is.
func (d *Daemon) dispatch() {
	d.queue = slices.DeleteFunc(d.queue, func(j *job) bool {
		e := j.entry
		// A firing whose schedule is gone starts too, to find that it was dropped.
		waits := !j.begun && d.entries[j.Schedule] != nil &&
			(e.Paused || e.Problem != "" && (e.Kind != dsl.OnSchedule || j.held) || e.Overlap != dsl.OverlapAllow && len(e.active) > 0)
		if waits || d.active >= maxActive || d.leaving.Err() != nil {
			return false
		}
		var s Schedule
		if d.active++; e != nil {
			s, e.queued, e.active = e.Schedule, e.queued-1, append(e.active, j)
		}
		if !j.begun {
			j.started = time.Now()
		}
		d.workers.Go(func() {
			var again bool
			d.guard("starting a run", func() (err error) {
				again, err = d.perform(j, s)
				return err
			})
			d.release(j, again)
		})
		return true
	})
}

func (d *Daemon) release(j *job, again bool) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	delete(d.jobs, j.Run)
	if d.active--; j.entry != nil {
		j.entry.active = slices.DeleteFunc(j.entry.active, func(other *job) bool { return other == j })
	}
	if again { // it keeps its place at the front, and the problem that stopped it holds it there
		d.enqueue(&job{Firing: j.Firing, held: true})
		d.queue = slices.Insert(d.queue[:len(d.queue)-1], 0, d.queue[len(d.queue)-1])
		if d.reload() != nil {
			return
		}
	}
	d.dispatch()
}

// hear follows the hub's runs, also those that a person there has answered.
func (d *Daemon) hear(notice live.Notice) {
	if notice.Event != nil {
		return
	}
	found, isJob := d.opening.Load(notice.Run)
	switch j, _ := found.(*job); {
	case !isJob:
	case notice.Report == nil:
		j.opened.Store(true)
	case j.opened.Load():
		select {
		case j.ended <- notice.Err:
		default: // a cancellation is told of twice
		}
	}
}

// perform sees a job's run through one session, and reports whether the job is to be tried again.
func (d *Daemon) perform(j *job, s Schedule) (again bool, err error) {
	d.opening.Store(j.Run, j)
	defer d.opening.Delete(j.Run)
	if j.begun {
		err = d.resume(j)
	} else {
		again, err = d.begin(j, s)
	}
	if errors.Is(err, live.ErrClosed) {
		return false, nil
	} else if again || err != nil {
		return again, err
	}
	var fault error
	if j.opened.Load() {
		err, fault = d.noteLast(j), <-j.ended
	}
	run, unreadable := d.Hub.App.Standing(j.Run)
	if unreadable == nil {
		err = errors.Join(err, d.conclude(j, run, fault))
	}
	if d.leaving.Err() != nil && isDue(run) { // it keeps its turn at the next start
		return false, err
	}
	return false, errors.Join(err, d.db.Settle(j.Run))
}

func (d *Daemon) noteLast(j *job) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if j.entry == nil || j.begun && j.Run < j.entry.Row.LastRun {
		return nil
	}
	j.entry.Row.LastRun = j.Run
	return d.db.Began(j.Firing)
}

// begin plays a firing's playbook as the file is now.
func (d *Daemon) begin(j *job, s Schedule) (again bool, err error) {
	stored, err := d.db.Cause(j.Run)
	if stored == nil || s.ID == "" {
		return false, err
	}
	decoded, err := value.Decode(stored)
	if err = errors.Join(err, d.Hub.App.ClearUnbegun(j.Run)); err != nil {
		return false, err
	}
	cause, _ := decoded.(value.Map)
	var unfit error
	_, err = d.Hub.Play(live.Request{
		Ref: s.Plan.Ref, Workspace: s.Plan.Workspace, Options: s.Plan.Options, Origin: app.Origin{Run: j.Run, Trigger: cause},
		Prepare: func(session *app.Session) (inputs value.Map, err error) {
			if _, err := app.Workspace(s.Plan.Workspace); err != nil {
				return inputs, err
			}
			inputs, unfit = session.TriggerInputs(s.Definition, cause)
			return inputs, unfit
		},
	})
	keeps := s.Kind != dsl.OnSchedule // a file or a request waits for the repair, while a time comes again
	switch {
	case err == nil:
		d.logf("%s: began run %s", s.Playbook, j.Run)
	case errors.Is(err, live.ErrClosed):
		return false, err
	case errors.Is(err, app.ErrTriggerEdited):
		_, err = d.Hub.App.RefreshSchedules([]Schedule{s}, false)
		d.pause(d.settings.beat)
		return keeps, err
	case unfit != nil && keeps:
		d.notify(s.Playbook+" did not start", fmt.Sprintf("%s\n%v", value.Field[string](cause, "path"), unfit))
	default:
		if err = d.db.SetProblem(s.ID, d.Hub.App.Masked(err.Error())); err != nil {
			d.pause(d.settings.beat)
		}
		return keeps || s.Missed == dsl.MissedOnce && isAway(s), err
	}
	return false, nil
}

// isAway reports whether a schedule's folders cannot be reached, as a share cannot just after login. That is downtime, and no edit.
func isAway(s Schedule) bool {
	_, noWorkspace := os.Stat(s.Plan.Workspace)
	_, noFolder := os.Stat(filepath.Dir(s.File))
	return noWorkspace != nil || noFolder != nil
}

func isDue(run app.Standing) bool {
	return run.Result.Status == engine.Waiting && !run.Wake.IsZero() && !run.Wake.After(time.Now())
}

// resume goes on with a run that is due, or that a daemon had when it died.
func (d *Daemon) resume(j *job) error {
	run, err := d.Hub.App.Standing(j.Run)
	switch interrupted := run.Result.Status == engine.Interrupted && run.Kept; {
	case err != nil:
	case interrupted && run.Stalls >= maxStalls:
		err = fmt.Errorf("ax ended %d times in the same step of it", run.Stalls)
	case interrupted, isDue(run):
		if err = d.Hub.Resume(j.Run, app.Resumption{Unfinished: true}); err == nil {
			d.logf("%s: went on with run %s", run.Playbook, j.Run)
		}
	}
	if errors.Is(err, live.ErrClosed) {
		return err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	_, wasStuck := d.stuck[j.Run]
	if delete(d.stuck, j.Run); err != nil && !errors.Is(err, journal.ErrHeld) {
		if d.stuck[j.Run] = time.Now().Add(time.Minute); !wasStuck {
			d.notify(run.Playbook+" cannot go on", fmt.Sprintf("%v\nSee: ax show %s", err, j.Run))
		}
	}
	return nil
}

// conclude tells the user of a run that needs them, and a watch of what the run wrote.
func (d *Daemon) conclude(j *job, run app.Standing, fault error) error {
	d.mutex.Lock()
	_, isStuck := d.stuck[j.Run]
	var w *watcher
	if j.entry != nil {
		w = j.entry.watcher
	}
	d.mutex.Unlock()
	switch status := run.Result.Status; {
	case isStuck:
	case fault != nil:
		d.notifyOf(run, "was interrupted", fault.Error())
	case status == engine.Failed:
		d.notifyOf(run, "failed", run.Note)
	case status == engine.Waiting && run.Result.Waits.NeedsPerson() && !run.Result.Waits.Paused:
		d.notify(run.Playbook+" is waiting for you", run.Note+"\nSee: ax show "+run.ID)
	default:
		d.logf("%s: run %s: %s %s", run.Playbook, run.ID, status, run.Note)
	}
	if w == nil {
		return nil
	}
	return w.afterRun(run, j.started)
}

// recoverRuns queues the firings that stand, and the runs that the last daemon left. A run that a person started at a terminal, and killed there, stays as it is.
func (d *Daemon) recoverRuns() error {
	a := d.Hub.App
	_, err := a.Schedules() // which takes in the edits made meanwhile
	firings, firingsErr := d.db.Firings()
	interrupted, interruptedErr := a.Runs(store.RunFilter{Status: string(engine.Interrupted)})
	waiting, waitingErr := a.Runs(store.RunFilter{Status: string(engine.Waiting)})
	d.mutex.Lock()
	defer d.mutex.Unlock()
	err = errors.Join(err, firingsErr, interruptedErr, waitingErr, d.reload())
	for _, firing := range firings {
		_, unread := a.Standing(firing.Run)
		d.enqueue(&job{Firing: firing, begun: !errors.Is(unread, app.ErrNotBegun)})
	}
	for _, listed := range append(interrupted, waiting...) {
		run, unread := a.Standing(listed.ID)
		switch e := d.entries[scheduleOf(run)]; {
		case unread != nil, d.jobs[run.ID] != nil:
		case run.Result.Status == engine.Interrupted && run.Kept, isDue(run):
			d.enqueue(&job{Firing: store.Firing{Run: run.ID, Schedule: scheduleOf(run)}, begun: true})
		case e != nil && e.watcher != nil:
			e.watcher.follow(run)
		}
	}
	d.dispatch()
	return err
}
