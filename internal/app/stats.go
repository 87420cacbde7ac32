package app

import (
	"strings"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
	"ax/internal/store"
)

// Stats adds up, over all runs, what each model used and how it fared at each gate.
func (a *App) Stats() ([]store.Tally, error) {
	db, err := a.indexed()
	if err != nil {
		return nil, err
	}
	return db.Tallies()
}

// tallies counts one run. A verdict belongs to the model that last spoke in its state,
// and findings count once, however many repairs they take.
func tallies(records []journal.Record) ([]store.Tally, error) {
	type pair struct{ owner, gate string }
	var counts []store.Tally
	places := map[pair]int{}
	count := func(model, gate string) *store.Tally {
		if _, ok := places[pair{model, gate}]; !ok {
			places[pair{model, gate}], counts = len(counts), append(counts, store.Tally{Model: model, Gate: gate})
		}
		return &counts[places[pair{model, gate}]]
	}
	speakers, turns, open := map[string]string{}, map[string]string{}, map[pair]bool{}
	for i := range records {
		r := &records[i]
		var e event.Event
		var outcome engine.Outcome
		switch model := turns[r.Key]; {
		case r.Kind == journal.Result && model != "":
			if err := r.Into(&outcome); err != nil {
				return nil, err
			}
			all := count(model, "")
			all.Turns, all.Tokens, all.Cost = all.Turns+1, all.Tokens+outcome.Usage.Tokens, all.Cost+outcome.Usage.Cost
		case r.Kind == journal.Event && (strings.HasSuffix(r.Key, string(event.ModelTurn)) || strings.HasSuffix(r.Key, string(event.Verification))):
			if err := r.Into(&e); err != nil {
				return nil, err
			}
		}
		switch e.Kind {
		case event.ModelTurn:
			speakers[e.State], turns[e.Key] = e.Detail, e.Detail
		case event.Verification:
			t, work := count(speakers[e.State], e.Gate), pair{e.State, e.Gate}
			switch wasOpen := open[work]; {
			case !wasOpen && e.Detail == event.Found:
				t.Checked, t.Found = t.Checked+1, t.Found+1
			case !wasOpen:
				t.Checked++
			case e.Detail != event.Found:
				t.Fixed++
			}
			open[work] = e.Detail == event.Found
		}
	}
	return counts, nil
}
