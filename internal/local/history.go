package local

import (
	"maps"
	"slices"
	"strings"
	"time"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
)

// History is what earlier sessions of a run left, by key.
type History struct {
	results, starts, questions, timers, decisions, objects map[string]*journal.Record

	processes map[string][]*journal.Record
	reported  map[string]bool // lasting events, by eventID

	SpentTime  time.Duration
	SpentUsage engine.Usage // of the results that a replay will not come across
	Ending     *Ending      // nil if the last session has not ended
}

// Ending is the payload of an end record.
type Ending struct {
	engine.Result
	Elapsed time.Duration `json:"elapsed"` // the session's running time
}

// result is the payload of a result record.
type result struct {
	Request string `json:"request"` // its hash
	engine.Outcome
}

func eventID(kind event.Kind, key string) string { return key + "!" + string(kind) }

// NewHistory indexes a journal's records.
func NewHistory(records []journal.Record) (*History, error) {
	type index = map[string]*journal.Record
	h := &History{
		results: make(index, len(records)/3), starts: index{}, questions: index{}, timers: index{}, decisions: index{}, objects: index{},
		processes: map[string][]*journal.Record{}, reported: make(map[string]bool, len(records)/3),
	}
	byKind := map[journal.Kind]index{
		journal.Result: h.results, journal.Start: h.starts, journal.Question: h.questions,
		journal.Timer: h.timers, journal.Decision: h.decisions, journal.Object: h.objects,
	}
	var opened time.Time // of the session that has not ended
	for i := range records {
		r := &records[i]
		switch r.Kind {
		case journal.Session:
			if !opened.IsZero() {
				h.SpentTime += records[i-1].Time.Sub(opened)
			}
			if err := h.Reopen(); err != nil {
				return nil, err
			}
			opened = r.Time
		case journal.End:
			h.Ending, opened = new(Ending), time.Time{}
			if err := r.Into(h.Ending); err != nil {
				return nil, err
			}
			h.SpentTime += h.Ending.Elapsed
		case journal.Event:
			h.reported[r.Key] = true
		case journal.Process:
			h.processes[r.Key] = append(h.processes[r.Key], r)
		case journal.Result:
			delete(h.starts, r.Key)
			delete(h.processes, r.Key)
			delete(h.questions, r.Key)
			fallthrough
		default:
			if records := byKind[r.Kind]; records != nil {
				records[r.Key] = r
			}
		}
	}
	if !opened.IsZero() {
		h.SpentTime += records[len(records)-1].Time.Sub(opened)
	}
	return h, nil
}

// Reopen forgets what the last ending named, so that a failed step gets fresh tries.
func (h *History) Reopen() error {
	ending := h.Ending
	if h.Ending = nil; ending == nil || len(ending.Redo) == 0 {
		return nil
	}
	places := map[string]bool{}
	for _, key := range ending.Redo {
		places[key] = true
		// The states around it failed with it, and will end again.
		for end := len(key); end > 0; end = strings.LastIndexAny(key[:end], "/[~!") {
			delete(h.reported, eventID(event.StateFinished, key[:end]))
		}
	}
	for key, record := range h.results {
		if engine.Under(key, places) {
			var forgotten result
			if err := record.Into(&forgotten); err != nil {
				return err
			}
			h.SpentUsage = h.SpentUsage.Plus(forgotten.Usage)
		}
	}
	for _, records := range []map[string]*journal.Record{h.results, h.starts, h.questions, h.timers, h.decisions} {
		maps.DeleteFunc(records, func(key string, _ *journal.Record) bool { return engine.Under(key, places) })
	}
	maps.DeleteFunc(h.reported, func(id string, _ bool) bool { return engine.Under(id, places) })
	return nil
}

// Survivors lists the processes of the steps that never finished.
func (h *History) Survivors() ([]string, error) {
	var processes []string
	for _, record := range slices.Concat(slices.Collect(maps.Values(h.processes))...) {
		var process string
		if err := record.Into(&process); err != nil {
			return nil, err
		}
		processes = append(processes, process)
	}
	return processes, nil
}

// Questions lists the questions that wait for an answer.
func (h *History) Questions() ([]engine.Question, error) {
	if h.Ending != nil {
		return h.Ending.Waits.Questions, nil
	}
	var questions []engine.Question
	for _, key := range slices.Sorted(maps.Keys(h.questions)) {
		var q engine.Question
		if err := h.questions[key].Into(&q); err != nil {
			return nil, err
		}
		questions = append(questions, q)
	}
	return questions, nil
}
