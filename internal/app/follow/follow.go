// Package follow shows any run as it goes: those of this process with every event, and others from their journals.
package follow

import (
	"context"
	"iter"
	"maps"
	"slices"
	"sync"
	"time"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/app/live"
	"ax/internal/journal"
)

const (
	busyInterval = 80 * time.Millisecond
	idleInterval = 400 * time.Millisecond
	// mostQueued bounds what waits for a slow reader. The lasting events past it still come, from the journal.
	mostQueued = 100_000
	// MostEntries is how many of a run's latest entries one update holds.
	MostEntries = 20_000
)

// Update is what has changed in a run.
type Update struct {
	Overview *app.Overview     `json:"overview,omitempty"` // nil if it is as it was
	Entries  []chat.Entry      `json:"entries"`            // each is new, or takes the place of the one with its id
	States   map[string]string `json:"states"`             // the status of each state that has been reached, by its path
}

// Runs follows the runs of a home. It lasts as long as its hub.
type Runs struct {
	app *app.App

	mutex   sync.Mutex
	started map[string]map[string]event.Event // by run and key, the states under way, for a follower who comes late
	queues  map[string][]*[]event.Event       // by run
	changes int
}

// New starts to listen to a hub.
func New(hub *live.Hub) *Runs {
	r := &Runs{app: hub.App, started: map[string]map[string]event.Event{}, queues: map[string][]*[]event.Event{}}
	hub.Listen(r.hear)
	return r
}

// Changes counts how often a run of this process has begun or stopped.
func (r *Runs) Changes() int {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.changes
}

func (r *Runs) hear(notice live.Notice) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	e := notice.Event
	if e == nil {
		r.changes++
		if delete(r.started, notice.Run); notice.Report == nil {
			r.started[notice.Run] = map[string]event.Event{}
		}
		return
	}
	if open := r.started[notice.Run]; open != nil && e.Kind == event.StateStarted {
		open[e.Key] = *e
	} else if e.Kind == event.StateFinished {
		delete(open, e.Key)
	}
	for _, queue := range r.queues[notice.Run] {
		if len(*queue) < mostQueued {
			*queue = append(*queue, *e)
		}
	}
}

// subscribe gives a function that takes the events so far, starting with the states under way.
func (r *Runs) subscribe(id string) (take func() []event.Event, stop func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	queue := slices.SortedFunc(maps.Values(r.started[id]), func(a, b event.Event) int { return a.Time.Compare(b.Time) })
	r.queues[id] = append(r.queues[id], &queue)
	take = func() (events []event.Event) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		events, queue = queue, nil
		return events
	}
	return take, func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.queues[id] = slices.DeleteFunc(r.queues[id], func(q *[]event.Event) bool { return q == &queue }); len(r.queues[id]) == 0 {
			delete(r.queues, id)
		}
	}
}

// Follow gives the whole run first, and then each change, until ctx ends or the run cannot be read.
func (r *Runs) Follow(ctx context.Context, id string) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		take, stop := r.subscribe(id)
		defer stop()
		f := follower{app: r.app, tail: r.app.Tail(id), timeline: newTimeline(id), take: take}
		for {
			update, changed, err := f.next()
			if (changed || err != nil) && !yield(update, err) || err != nil {
				return
			}
			interval := idleInterval
			if f.running {
				interval = busyInterval
			}
			select {
			case <-time.After(interval):
			case <-ctx.Done():
				return
			}
		}
	}
}

type follower struct {
	app      *app.App
	tail     *journal.Tail
	timeline *timeline
	take     func() []event.Event

	begun, running, asks bool
	revision             int
}

func (f *follower) next() (update Update, changed bool, err error) {
	records, err := f.tail.Next()
	if err != nil {
		return update, false, err
	}
	t, heard := f.timeline, f.take()
	if f.begun { // at first the journal holds the older events, and later the hub does
		t.hear(heard)
		heard = nil
	}
	if err := t.read(records); err != nil {
		return update, false, err
	}
	t.hear(heard)
	// Overview reads the whole journal, so it is asked only when it may have changed.
	if !f.begun || f.running && !f.app.IsHeld(t.run) || slices.ContainsFunc(records, f.changesOverview) {
		overview, err := f.app.Overview(t.run)
		if err != nil {
			return update, false, err
		}
		update.Overview, f.running, f.asks = &overview, overview.Status == string(engine.Running), len(overview.Questions) > 0
	}
	update.Entries, update.States = t.transcript.Since(f.revision), maps.Clone(t.states)
	update.Entries = update.Entries[max(0, len(update.Entries)-MostEntries):]
	f.begun, f.revision = true, t.transcript.Revision()
	return update, update.Overview != nil || len(update.Entries) > 0, nil
}

func (f *follower) changesOverview(r journal.Record) bool {
	return r.Kind == journal.Session || r.Kind == journal.End || r.Kind == journal.Question || r.Kind == journal.Result && f.asks
}
