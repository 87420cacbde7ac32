package engine

import (
	"context"
	"errors"
	"strconv"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/event"
)

// reportedVisits is how many visits to a state are reported when it only
// computes. A counting loop would otherwise fill the screen and the journal.
const reportedVisits = 100

// frame is one entry into a machine.
type frame struct {
	*call
	machine *dsl.Machine
	outer   *frame
	results []any
	caught  *caught // the latest failure that on_error handled here
	last    any
}

type caught struct {
	value   value.Map
	failure *Failure
}

func newFrame(c *call, m *dsl.Machine, outer *frame) *frame {
	return &frame{call: c, machine: m, outer: outer, results: make([]any, len(m.States))}
}

// lookup finds a state's latest result, innermost machine first. Branches are
// passed over, as what they hold at any moment depends on timing.
func (f *frame) lookup(name string) (any, bool) {
	for ; f != nil && f.machine != nil; f = f.outer {
		if i, found := f.machine.Index(name); found && !f.machine.Parallel {
			return f.results[i], true
		}
	}
	return nil, false
}

func (f *frame) visibleResults() value.Map {
	switch {
	case f == nil || f.machine == nil:
		return value.Map{}
	case f.machine.Parallel:
		return f.outer.visibleResults()
	}
	return value.Merge(f.outer.visibleResults(), f.resultMap())
}

func (f *frame) resultMap() value.Map {
	var b value.Builder
	for i, s := range f.machine.States {
		b.Set(s.Name, f.results[i])
	}
	return b.Map()
}

// enter is the site of a visit to a state of the machine at this site.
func (at site) enter(s *dsl.State, visit int) site {
	at.key = join(at.key, s.Name)
	if visit > 1 {
		at.key += "#" + strconv.Itoa(visit)
	}
	if !at.builtin {
		at.label = join(at.label, s.Name)
	}
	at.quiet = at.quiet || visit > reportedVisits
	at.scope.Idempotent = at.scope.Idempotent || s.Idempotent
	return at
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "/" + name
}

// run goes from the first state to the end.
func (f *frame) run(ctx context.Context, at site) error {
	states := f.machine.States
	visits := make([]int, len(states))
	var handling []string // the places of the failure that led to this state, and of the handlers since
	for i := 0; i < len(states); {
		s := states[i]
		visits[i]++
		here := at.enter(s, visits[i])
		result, skipped, err := f.visit(ctx, here, s)
		if f.results[i] = result; result != nil {
			f.last = result
		}
		stop := catchable(err)
		if stop != nil && handling != nil && s.Action == dsl.Fail {
			// Handlers that only tidy up and reword the failure leave the step behind them as the one to try again.
			stop.redo, stop.verdict = append(stop.redo, handling...), false
		}
		if s.Doomed && handling != nil {
			handling = append(handling, here.key)
		} else {
			handling = nil
		}
		switch {
		case stop != nil && (s.OnError != nil || s.Continue && s.ForEach == nil):
			f.caught = &caught{stop.value(s.Name), stop}
			if f.results[i] = withError(result, s, f.caught.value); s.OnError != nil {
				i, handling = s.OnError.Index, append(handling, stop.redo...)
				continue
			}
		case err != nil:
			return err
		case skipped:
			i++
			continue
		case f.caught != nil && f.caught.value.Get("state") == s.Name:
			f.caught = nil // it has succeeded since
		}
		if i, err = f.route(ctx, here, s, i, stop != nil); err != nil {
			return f.locate(err, here, s)
		}
	}
	return nil
}

// withError is what a failed state's result becomes. The list of a for_each has it on the items that failed.
func withError(result any, s *dsl.State, failure value.Map) any {
	if _, isList := result.([]any); isList && s != nil && s.ForEach != nil {
		return result
	}
	switch result := result.(type) {
	case nil:
		return value.MapOf("error", failure)
	case value.Map:
		return result.With("error", failure)
	}
	return value.MapOf("value", result, "error", failure)
}

func (f *frame) route(ctx context.Context, at site, s *dsl.State, index int, didFail bool) (int, error) {
	if len(s.Next) == 0 {
		return index + 1, nil
	}
	env := f.env(ctx, at, "!next").after(s, f.results[index])
	// A state that could have failed and did not must not see an older error as its own.
	env.ownsError = !didFail && (s.Continue || s.OnError != nil)
	for _, rule := range s.Next {
		if matches, err := env.holds(rule.If); matches || err != nil {
			return rule.To.Index, err
		}
	}
	return index + 1, nil
}

// visit runs a state with all its items, and reports it.
func (f *frame) visit(ctx context.Context, at site, s *dsl.State) (result any, skipped bool, err error) {
	if s.ForEach == nil {
		result, skipped, err = f.unit(ctx, at, s)
	} else {
		f.report(at, s, event.Event{Kind: event.StateStarted})
		result, err = f.forEach(ctx, at, s)
	}
	err = f.locate(err, at, s)
	if stop, ok := errors.AsType[*Failure](err); ok {
		f.report(at, s, event.Event{Kind: event.StateFinished, Error: stop.cause()})
	} else if err == nil && !skipped {
		items, _ := result.([]any)
		if s.ForEach == nil {
			items = nil
		}
		f.report(at, s, event.Event{Kind: event.StateFinished, Total: len(items)})
	}
	return result, skipped, err
}

// locate names the innermost of the author's states in a stop that passes through.
func (f *frame) locate(err error, at site, s *dsl.State) error {
	if stop, ok := errors.AsType[*Failure](err); ok && !at.builtin {
		if stop.State == "" {
			stop.State = at.label
		}
		if stop.Where == "" {
			stop.Where = where(f.book.File(), s.Pos)
		}
	}
	return err
}

// report emits an event about one of the author's states.
func (f *frame) report(at site, s *dsl.State, e event.Event) {
	computes := s.Action == dsl.Choose || s.Action == dsl.Value || s.Action == dsl.Set || s.Inner != nil || s.Action == dsl.Call
	if at.builtin || at.quiet && (computes || e.Kind == event.StateSkipped || s.Action == dsl.Fail) {
		return
	}
	e.Detail = s.Summary()
	f.emit(at, e)
}

func (r *run) emit(at site, e event.Event) {
	e.Key, e.State = at.key, at.label
	r.host.Emit(e)
}
