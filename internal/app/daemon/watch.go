package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/schedule"
	"ax/internal/store"
	"ax/tools"
)

// How many runs in a row may each be started by a file that appeared during the one before.
const (
	maxEchoes      = 20
	maxNamedEchoes = 2 // if each name also holds the one before, as in a-clean-clean.csv
)

// volumeRow is the name under which a watch remembers what its folder is mounted on.
const volumeRow = ""

// watcher fires a schedule for each version of a file that it has not seen.
type watcher struct {
	d    *Daemon
	id   string
	stop func()

	parked sync.Map // run → its running time when it was last looked at; a person may go on with it anywhere

	mutex    sync.Mutex // is taken before the daemon's
	pattern  func() schedule.Pattern
	seen     map[string]store.File // nil until it is read
	arriving map[string]arrival
	passOver bool // what the next look finds was missed, and is not to be made up
	problem  string
	stints   []stint
	echoes   map[string]echo // by the path that started a run
}

// arrival is a file that may still be growing.
type arrival struct {
	schedule.Version
	since time.Time
}

// stint is the time in which a run's programs may have written files, of which ax cannot know.
type stint struct {
	from, to time.Time
	path     string
	echo
}

type echo struct{ all, named int }

func (d *Daemon) watch(s Schedule) *watcher {
	ctx, stop := context.WithCancel(d.leaving)
	w := &watcher{
		d: d, id: s.ID, stop: stop, echoes: map[string]echo{}, passOver: s.Missed == dsl.MissedSkip && d.settings.now().Sub(s.Row.Since) > lateness,
		pattern: func() schedule.Pattern { return schedule.NewPattern(s.Plan.Workspace, s.Spec) },
	}
	d.workers.Go(func() {
		for ctx.Err() == nil {
			began := time.Now()
			d.guard("watching "+s.Spec, w.look)
			// A large or distant folder is looked at less often, so that it takes a fiftieth of the time.
			select {
			case <-time.After(min(max(d.settings.beat, 50*time.Since(began)), 60*d.settings.beat)):
			case <-ctx.Done():
			}
		}
	})
	return w
}

// state is the watch's schedule now, and since when one of its runs may have been writing.
func (w *watcher) state() (s Schedule, busySince time.Time, found bool) {
	w.d.mutex.Lock()
	defer w.d.mutex.Unlock()
	e := w.d.entries[w.id]
	if e == nil || e.watcher != w {
		return s, busySince, false
	}
	busySince = time.Now()
	for _, j := range e.active {
		if j.started.Before(busySince) {
			busySince = j.started
		}
	}
	return e.Schedule, busySince, true
}

func (w *watcher) load() (err error) {
	if w.seen == nil {
		var seen map[string]store.File
		if seen, err = w.d.db.Seen(w.id); err == nil {
			w.seen = seen
		}
	}
	return err
}

func (w *watcher) remember(files map[string]store.File, firings ...store.Firing) error {
	if len(files) == 0 {
		return nil
	}
	if err := w.d.db.Fire(w.id, files, firings...); err != nil {
		return err
	}
	for name, f := range files {
		if w.seen[name] = f; f == (store.File{}) {
			delete(w.seen, name)
		}
	}
	return nil
}

func (w *watcher) look() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s, _, found := w.state()
	if !found || s.Paused {
		w.passOver = s.Missed == dsl.MissedSkip
		return nil
	}
	if err := w.load(); err != nil {
		return err
	}
	pattern := w.pattern()
	files, unreadable := pattern.Scan()
	volume := store.File{Size: schedule.Volume(pattern.Folder), Modified: 1}
	if known, isKnown := w.seen[volumeRow]; isKnown && known != volume && len(files) == 0 && len(w.seen) > 1 && unreadable == nil {
		unreadable = fmt.Errorf("cannot watch %s: it seems not to be mounted", pattern.Folder)
	}
	for name := range w.seen {
		// With its folder gone, a watch on a plain name reads as one on a file.
		if len(files) == 0 && unreadable == nil && name != volumeRow && !pattern.Matches(name) {
			unreadable = fmt.Errorf("cannot watch %s: the folder is gone", s.Spec)
		}
	}
	changes := map[string]store.File{}
	if unreadable == nil { // else what seems gone is not, and would all fire again
		for name := range w.seen {
			if _, isThere := files[name]; !isThere && name != volumeRow {
				changes[name] = store.File{}
			}
		}
		if w.seen[volumeRow] != volume {
			changes[volumeRow] = volume
		}
	}
	arriving := map[string]arrival{}
	for name, version := range files {
		switch earlier := w.arriving[name]; {
		case w.seen[name] == store.File(version):
		case w.passOver:
			changes[name] = store.File(version)
		case earlier.Version == version:
			arriving[name] = earlier
		default:
			arriving[name] = arrival{version, time.Now()}
		}
	}
	w.arriving, w.passOver = arriving, w.passOver && unreadable != nil
	if err := errors.Join(w.remember(changes), w.report(s, unreadable)); err != nil || len(arriving) == 0 {
		return err
	}
	return w.fire(pattern)
}

// report makes a folder that cannot be read the schedule's problem, for as long as that lasts.
func (w *watcher) report(s Schedule, unreadable error) error {
	problem, earlier := "", w.problem
	if unreadable != nil {
		problem = unreadable.Error()
	}
	if w.problem = problem; problem == s.Problem || s.Problem != "" && s.Problem != earlier {
		return nil
	}
	return w.d.db.SetProblem(w.id, problem)
}

// fire claims the files that have stopped changing, oldest first.
func (w *watcher) fire(pattern schedule.Pattern) error {
	atWork, err := w.lookAtParked()
	s, busySince, found := w.state()
	if atWork || err != nil || !found {
		return err
	}
	names := slices.SortedFunc(maps.Keys(w.arriving), func(a, b string) int {
		return cmp.Or(cmp.Compare(w.arriving[a].Modified, w.arriving[b].Modified), cmp.Compare(a, b))
	})
	seen := map[string]store.File{}
	var firings []store.Firing
	for _, name := range names {
		a, path := w.arriving[name], filepath.Join(pattern.Folder, name)
		// What appeared during a run may prove to be its output, and so waits for that run to stop.
		if time.Since(a.since) < 2*w.d.settings.beat || !a.since.Before(busySince) || w.seen[name] == store.File(a.Version) || schedule.BeingWritten(path) {
			continue
		}
		if path = (&tools.Call{Dir: s.Plan.Workspace}).Rel(path); w.isLoop(path, a) {
			w.stints = nil
			w.d.notify(s.Playbook+" is paused", fmt.Sprintf("It seems to start itself with its own output, such as %s. Have it write outside %s, then: ax schedule resume %s", path, s.Spec, s.ID))
			return w.d.Hub.App.PauseSchedules(s.ID, true)
		}
		seen[name], firings = store.File(a.Version), append(firings, newFiring(s.Cause(w.d.settings.now(), "path", path)))
	}
	if len(firings) == 0 {
		return nil
	}
	w.d.mutex.Lock()
	defer w.d.mutex.Unlock()
	if e := w.d.entries[w.id]; e == nil || e.watcher != w {
		return nil
	} else if w.d.overlaps(e) {
		w.d.logf("%s: skipped %d files, as the last run is still at work", s.Playbook, len(firings))
		firings = nil
	}
	if err := w.remember(seen, firings...); err != nil {
		return err
	}
	for _, firing := range firings {
		w.d.enqueue(&job{Firing: firing})
	}
	w.d.dispatch()
	return nil
}

// isLoop follows files that a run's programs may have written. One such file may as well be a person's, and so it fires.
func (w *watcher) isLoop(path string, a arrival) bool {
	at := slices.IndexFunc(w.stints, func(s stint) bool { return !a.Time().Before(s.from) && !a.Time().After(s.to) })
	if at < 0 {
		return false
	}
	cause := w.stints[at]
	e := echo{all: cause.all + 1}
	if strings.Contains(filepath.Base(path), strings.TrimSuffix(filepath.Base(cause.path), filepath.Ext(cause.path))) {
		e.named = cause.named + 1
	}
	w.echoes[path] = e
	return e.all > maxEchoes || e.named > maxNamedEchoes
}

func (w *watcher) follow(run app.Standing) {
	if run.Result.Status == engine.Waiting {
		w.parked.Store(run.ID, run.Elapsed)
	} else {
		w.parked.Delete(run.ID)
	}
}

// lookAtParked learns what the runs that waited for a person have written since, and whether one is at work.
func (w *watcher) lookAtParked() (atWork bool, err error) {
	for id, elapsed := range w.parked.Range {
		run, _ := w.d.Hub.App.Standing(id.(string)) // one that cannot be read is let go
		switch {
		case run.ID == "":
			w.parked.Delete(id)
		case run.Result.Status == engine.Running:
			atWork = true
		case run.Elapsed != elapsed:
			w.follow(run)
			err = errors.Join(err, w.ignoreOutput(run, nil, run.Touched.Add(time.Second)))
		}
	}
	return atWork, err
}

// afterRun keeps what a run wrote from starting another.
func (w *watcher) afterRun(run app.Standing, started time.Time) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.follow(run)
	path := value.Field[string](run.Trigger, "path")
	var own []string
	if len(run.Spawned) > 0 && !started.IsZero() {
		const coarse = 20 * time.Millisecond // a file's time lags behind the clock
		// A person may have saved the file again meanwhile: only a change made while a program ran is the run's.
		file := (&tools.Call{Dir: run.Workspace}).Abs(path)
		if info, err := os.Stat(file); err == nil && slices.ContainsFunc(run.Spawned, func(span [2]time.Time) bool {
			return info.ModTime().After(span[0].Add(-w.d.settings.beat)) && info.ModTime().Before(span[1].Add(w.d.settings.beat))
		}) {
			own = append(own, file)
		}
		w.stints = append(w.stints[max(0, len(w.stints)-maxActive):], stint{started.Add(-coarse), time.Now(), path, w.echoes[path]})
	}
	delete(w.echoes, path)
	return errors.Join(w.load(), w.ignoreOutput(run, own, time.Time{}))
}

// ignoreOutput counts as seen the files that a run wrote, unless they have changed after a time.
func (w *watcher) ignoreOutput(run app.Standing, more []string, until time.Time) error {
	written, err := run.Written()
	if err != nil || w.seen == nil {
		return err
	}
	pattern, seen := w.pattern(), map[string]store.File{}
	folder := tools.Follow(pattern.Folder)
	for _, path := range append(written, more...) {
		name, err := filepath.Rel(folder, filepath.Join(tools.Follow(filepath.Dir(path)), filepath.Base(path)))
		if err != nil || !filepath.IsLocal(name) || !pattern.Matches(name) {
			continue
		}
		if info, err := os.Stat(path); err == nil && (until.IsZero() || info.ModTime().Before(until)) {
			seen[filepath.ToSlash(name)] = store.File(schedule.VersionOf(info))
		}
	}
	return w.remember(seen)
}
