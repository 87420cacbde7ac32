package daemon

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/schedule"
	"ax/internal/store"
)

const (
	lateness = time.Minute // after its time, from which a firing counts as missed
	// A clock that is set back by less repeats no firing. One set back by more was wrong, and must not silence the schedules.
	wrongClock = 7 * 24 * time.Hour
)

// entry is a schedule in the daemon's hands.
type entry struct {
	Schedule
	timetable schedule.Timetable
	next      time.Time // zero if it has no times
	watcher   *watcher
	queued    int
	active    []*job
}

// reload takes in what has been changed in the store, by any process.
func (d *Daemon) reload() error {
	revision, err := d.db.ScheduleRevision()
	if err != nil || revision == d.revision {
		return err
	}
	listed, err := d.Hub.App.StoredSchedules()
	if err != nil {
		return err
	}
	entries := make(map[string]*entry, len(listed))
	for _, s := range listed {
		e := d.entries[s.ID]
		if e == nil {
			e = new(entry)
		}
		delete(d.entries, s.ID)
		entries[s.ID] = e
		err = errors.Join(err, d.update(e, s))
	}
	for _, gone := range d.entries {
		if gone.watcher != nil {
			gone.watcher.stop()
		}
	}
	d.entries, d.listed, d.revision = entries, listed, revision
	return err
}

func (d *Daemon) update(e *entry, s Schedule) (err error) {
	before := e.Schedule
	e.Schedule = s
	switch {
	case s.Kind == dsl.OnSchedule && (before.Spec != s.Spec || before.Timezone != s.Timezone || !before.Row.Since.Equal(s.Row.Since)):
		e.next = time.Time{}
		if e.timetable, err = schedule.Parse(s.Spec, s.Timezone); err == nil {
			e.next = e.timetable.Next(s.Row.Since)
		}
	case s.Kind == dsl.OnWatch && before.Spec != s.Spec:
		if e.watcher != nil {
			e.watcher.stop()
		}
		e.watcher = d.watch(s)
	}
	if err != nil || s.Problem == "" || s.Row.Told {
		return err
	}
	first, err := d.db.TellProblem(s.ID, s.Problem)
	if first {
		d.notify(s.Playbook+" cannot run", s.Problem)
	}
	return err
}

// followPlaybooks keeps the schedules as their playbooks have them. It has its own goroutine, since a share can hang.
func (d *Daemon) followPlaybooks() {
	retried := time.Now()
	d.every(2*d.settings.beat, "reading playbooks", func() error {
		d.mutex.Lock()
		listed := d.listed
		d.mutex.Unlock()
		retry := time.Since(retried) > 60*d.settings.beat
		if retry {
			retried = time.Now()
		}
		_, err := d.Hub.App.RefreshSchedules(listed, retry)
		return err
	})
}

// fireDue claims, for each schedule whose time has come, the latest such time.
func (d *Daemon) fireDue(now time.Time) error {
	var claims []store.Claim
	for _, e := range d.entries {
		wasWrong := e.Row.Since.Sub(now) > wrongClock
		if e.next.IsZero() || e.next.After(now) && !wasWrong || e.Paused || d.leaving.Err() != nil {
			continue
		}
		claim := store.Claim{Schedule: e.ID, Since: e.Row.Since, To: e.timetable.Latest(e.Row.Since, now)}
		switch missed := now.Sub(claim.To) > lateness; {
		case wasWrong:
			claim.To = now.Truncate(time.Second)
		case missed && e.Missed == dsl.MissedSkip:
			d.logf("%s: skipped %s, which was missed", e.Playbook, claim.To.Format(time.DateTime))
		case d.overlaps(e), (e.Overlap == dsl.OverlapQueue || e.Problem != "") && e.queued > 0:
			d.logf("%s: skipped %s, as the last run is still at work", e.Playbook, claim.To.Format(time.DateTime))
		default:
			claim.Firing = new(newFiring(e.Cause(claim.To, "missed", missed)))
		}
		claims = append(claims, claim)
	}
	if len(claims) == 0 {
		return nil
	}
	won, err := d.db.ClaimTimes(claims)
	if err != nil {
		return err
	}
	for i, claim := range claims {
		if !won[i] {
			d.revision = 0 // the store knows better
			continue
		}
		e := d.entries[claim.Schedule]
		if e.Row.Since, e.next = claim.To, e.timetable.Next(claim.To); claim.Firing != nil {
			d.enqueue(&job{Firing: *claim.Firing})
		}
	}
	return nil
}

// overlaps reports whether a firing is to be skipped. A run that sits out a wait is still at work; one that needs a person is not.
func (d *Daemon) overlaps(e *entry) bool {
	if busy := e.queued+len(e.active) > 0; e.Overlap != dsl.OverlapSkip || busy || e.Row.LastRun == "" {
		return e.Overlap == dsl.OverlapSkip && busy
	}
	last, _ := d.Hub.App.Standing(e.Row.LastRun) // one that cannot be read is not at work
	if _, isStuck := d.stuck[last.ID]; isStuck {
		return false
	}
	return last.Result.Status == engine.Running || last.Result.Status == engine.Waiting && !last.Result.Waits.NeedsPerson()
}

func newFiring(cause value.Map) store.Firing {
	// The id is longer than a played run's, as thousands may be made in one second, and none can be drawn again.
	run := app.NewRunID(time.Now()) + strings.ToLower(rand.Text()[:4])
	return store.Firing{Run: run, Schedule: value.Field[string](cause, "schedule"), Cause: value.Encode(nil, cause)}
}

func scheduleOf(run app.Standing) string {
	if !slices.Contains([]string{dsl.OnSchedule, dsl.OnWatch, dsl.OnWebhook}, value.Field[string](run.Trigger, "kind")) {
		return ""
	}
	return value.Field[string](run.Trigger, "schedule")
}
