package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
)

// spread calls work n times side by side.
func (f *frame) spread(ctx context.Context, n int, work func(context.Context, int)) error {
	if n == 1 {
		work(ctx, 0)
		return nil
	}
	defer f.branches.Add(int64(-n))
	if f.branches.Add(int64(n)) > maxBranches {
		return f.meter.halt("more than the limit of %d branches and items run at once: does a recursion ever end?", maxBranches)
	}
	f.host.Go(ctx, n, work)
	return nil
}

func (f *frame) parallel(ctx context.Context, at site, m *dsl.Machine) (any, error) {
	branches := newFrame(f.call, m, f)
	stops := make([]error, len(m.States))
	err := f.spread(ctx, len(m.States), func(ctx context.Context, i int) {
		s := m.States[i]
		branches.results[i], _, stops[i] = branches.visit(ctx, at.enter(s, 1), s)
		if stop := catchable(stops[i]); stop != nil {
			if branches.results[i] = withError(branches.results[i], s, stop.value(s.Name)); s.Continue && s.ForEach == nil {
				stops[i] = nil
			}
		}
	})
	return branches.resultMap(), gather(append(stops, err))
}

// loop is a for_each under way.
type loop struct {
	*frame
	at      site
	state   *dsl.State
	items   []any
	results []any

	mutex    sync.Mutex
	started  int
	finished int
	end      int  // no item from here on starts
	settled  bool // end is final, and on record
	stops    map[int]error
}

func (f *frame) forEach(ctx context.Context, at site, s *dsl.State) (any, error) {
	if err := f.meter.step(); err != nil {
		return nil, err
	}
	env := f.env(ctx, at, "!items")
	v, err := env.eval(s.ForEach)
	if err != nil {
		return nil, err
	}
	items, ok := v.([]any)
	if v == nil {
		return nil, env.blame(s.ForEach, failure.Expression, errors.New("for_each needs a list, and this is nil: add ?? [] if that means no items"))
	} else if !ok {
		return nil, env.blame(s.ForEach, failure.Expression, fmt.Errorf("for_each needs a list, and this is %s", value.Describe(v)))
	}
	width, err := evalAs[int](env, s.Concurrency, value.IntType, "concurrency")
	if err != nil {
		return nil, err
	}
	l := &loop{frame: f, at: at, state: s, items: items, results: make([]any, len(items)), end: len(items), stops: map[int]error{}}
	width = max(1, min(width, dsl.MaxConcurrency, len(items)))
	// How many items had started at the first failure depended on timing.
	if l.settled = width == 1; !l.settled {
		recorded, found, err := f.host.Recall(l.endKey())
		if err != nil {
			return nil, err
		}
		if found {
			l.end, l.settled = min(recorded.(int), len(items)), true
		}
	}
	stops := []error{f.spread(ctx, width, func(ctx context.Context, _ int) { l.work(ctx) })}
	for _, index := range slices.Sorted(maps.Keys(l.stops)) {
		stops = append(stops, l.stops[index])
	}
	err = gather(stops)
	if stop, ok := errors.AsType[*Failure](err); ok {
		stop.redo = append(stop.redo, l.endKey())
	}
	return l.results, err
}

func (l *loop) endKey() string { return l.at.key + "!end" }

// work takes items until none is left. An item that fails or waits keeps its worker.
func (l *loop) work(ctx context.Context) {
	for {
		l.mutex.Lock()
		index := l.started
		if index >= l.end {
			l.mutex.Unlock()
			return
		}
		l.started++
		l.mutex.Unlock()
		if err := l.finish(index, l.item(ctx, index)); err != nil {
			return
		}
	}
}

func (l *loop) item(ctx context.Context, index int) error {
	s, suffix := l.state, "["+strconv.Itoa(index)+"]"
	at := l.at.beside(suffix)
	if at.items = (&item{at.items, s.ItemName(), l.items[index], index}); !at.builtin {
		at.label += suffix
	}
	at.quiet = at.quiet || index >= reportedVisits
	result, _, err := l.unit(ctx, at, s)
	if stop := catchable(l.locate(err, at, s)); stop != nil {
		if result = withError(result, nil, stop.value(s.Name)); s.Continue {
			l.report(at, s, event.Event{Kind: event.StateFinished, Error: stop.cause()})
			err = nil
		}
	}
	l.results[index] = result
	return err
}

func (l *loop) finish(index int, err error) error {
	l.mutex.Lock()
	l.finished++
	progress := event.Event{Kind: event.Progress, Done: l.finished, Total: len(l.items)}
	ends := catchable(err) != nil && !l.settled
	if ends {
		l.end, l.settled = l.started, true
	}
	end := l.end
	l.mutex.Unlock()

	if ends {
		if recordErr := l.host.Record(l.endKey(), end); recordErr != nil {
			err = recordErr
		}
	}
	if err == nil {
		l.report(l.at, l.state, progress)
		return nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stops[index] = err
	return err
}
