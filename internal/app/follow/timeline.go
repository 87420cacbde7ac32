package follow

import (
	"strings"
	"time"

	"ax/engine/event"
	"ax/internal/app/chat"
	"ax/internal/journal"
	"ax/internal/lazy"
)

type eventID struct {
	kind event.Kind
	key  string
}

// timeline folds a run's events once each, whether the hub or the journal gives one first.
type timeline struct {
	run        string
	transcript chat.Transcript
	states     map[string]string

	ahead map[eventID]int      // how many more times the hub has given an event than the journal has
	open  map[string]bool      // the keys of the states under way
	ended map[string]time.Time // by key
}

func newTimeline(run string) *timeline {
	return &timeline{run: run, states: map[string]string{}, ahead: map[eventID]int{}, open: map[string]bool{}, ended: map[string]time.Time{}}
}

// hear takes events from the hub.
func (t *timeline) hear(events []event.Event) {
	for _, e := range events {
		if id := (eventID{e.Kind, e.Key}); e.Kind.Lasting() {
			if t.ahead[id]++; t.ahead[id] > 0 {
				t.add(e)
			}
		} else if e.Time.Truncate(time.Millisecond).After(t.ended[e.Key]) { // or else the journal has told how it ended
			t.add(e)
		}
	}
}

// read takes records of the journal. That notes only the end of a state, so its start is put before the first thing under it.
func (t *timeline) read(records []journal.Record) error {
	events, endings := make([]event.Event, len(records)), map[string]*event.Event{}
	for i := range records {
		if r, e := &records[i], &events[i]; r.Kind == journal.Event {
			if err := r.Into(e); err != nil {
				return err
			}
			id := eventID{e.Kind, e.Key}
			if t.ahead[id]--; t.ahead[id] >= 0 {
				e.Kind = ""
			} else if e.Time = r.Time; e.Kind == event.StateFinished {
				endings[e.Key] = e
			}
		}
	}
	for i, r := range records {
		e := events[i]
		switch r.Kind {
		case journal.Start, journal.Process, journal.Timer, journal.Question:
			e.Key, e.Time = r.Key, r.Time
		default:
			if e.Kind == "" {
				continue
			}
		}
		t.startAround(e, endings)
		if e.Kind != "" {
			t.add(e)
		}
	}
	return nil
}

const keySeparators = "/[~!"

// startAround starts the states that an event lies in: those whose end is in sight, and the outermost.
func (t *timeline) startAround(e event.Event, endings map[string]*event.Event) {
	isOutermost := true
	for end := 0; end <= len(e.Key); end++ {
		if end < len(e.Key) && !strings.ContainsRune(keySeparators, rune(e.Key[end])) {
			continue
		}
		key := e.Key[:end]
		start := event.Event{Kind: event.StateStarted, Key: key, State: statePath(key), Time: e.Time}
		if ending := endings[key]; ending != nil {
			start.State, start.Detail = ending.State, ending.Detail
			t.add(start)
			delete(endings, key)
		} else if isOutermost && key != "" && !t.open[key] && e.Time.After(t.ended[key]) && e.Kind != event.StateSkipped {
			t.add(start)
		}
		isOutermost = false
	}
}

var visitMarks = lazy.Regexp(`#\d+|\[\d+\]`)

// statePath is a state as a diagram names it.
func statePath(state string) string {
	if !strings.ContainsAny(state, "#[") {
		return state
	}
	return visitMarks().ReplaceAllString(state, "")
}

func (t *timeline) add(e event.Event) {
	switch e.Kind {
	case event.StateStarted:
		t.open[e.Key] = true
		t.mark(e, chat.Running)
	case event.StateFinished:
		delete(t.open, e.Key)
		if t.ended[e.Key] = e.Time; e.Error != nil {
			t.mark(e, chat.Failed)
		} else {
			t.mark(e, chat.Done)
		}
	case event.StateSkipped:
		t.mark(e, chat.Skipped)
		t.transcript.Add(t.run, event.Event{Kind: event.StateStarted, Key: e.Key + "!skipped", State: e.State, Detail: e.Text, Time: e.Time})
		t.transcript.Entries[len(t.transcript.Entries)-1].Status = chat.Skipped
	case event.Answered:
		e.Kind, e.Text = event.Note, e.Detail+" → "+e.Text
	case event.ToolResult:
		t.ended[e.Key] = e.Time
	case event.ModelTurn: // the journal keeps the call, but not its words
		t.ended[e.Key] = e.Time
		t.transcript.Add(t.run, event.Event{Kind: event.Reply, Key: e.Key, Time: e.Time})
	}
	t.transcript.Add(t.run, e)
}

func (t *timeline) mark(e event.Event, status string) {
	if !strings.HasSuffix(e.State, "]") { // one item does not speak for its loop
		t.states[statePath(e.State)] = status
	}
}
