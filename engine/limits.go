package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/failure"
)

// DefaultSteps is how many states and items a run may visit unless its limits say otherwise.
const DefaultSteps = 10_000_000

const (
	// maxBranches stops recursion through parallel, which would fill memory long before it got deep.
	maxBranches = 20_000
	// builtinDepth is the room that an agent's own playbooks get below the deepest of the author's.
	builtinDepth = 16
)

// meter counts against the limits of a playbook, and of those that called it.
type meter struct {
	parent *meter
	limits dsl.Limits
	steps  atomic.Int64
	passed atomic.Pointer[failure.Error] // once set, every branch stops at its next step

	mutex sync.Mutex
	used  Usage
}

func (m *meter) pass(format string, args ...any) {
	m.passed.CompareAndSwap(nil, failure.New(failure.Limit, format, args...))
}

// err is the failure of the outermost limit that has been passed, or nil.
func (m *meter) err() error {
	var stop error
	for ; m != nil; m = m.parent {
		if cause := m.passed.Load(); cause != nil {
			stop = &Failure{Kind: cause.Kind, Message: cause.Message, limit: m}
		}
	}
	return stop
}

func (m *meter) step() error {
	for each := m; each != nil; each = each.parent {
		if most := each.limits.Steps; each.steps.Add(1) > int64(most) && most > 0 {
			each.pass("the run passed its limit of %d steps", most)
		}
	}
	return m.err()
}

func (m *meter) spend(usage Usage) error {
	for each := m; each != nil; each = each.parent {
		each.mutex.Lock()
		each.used = each.used.Plus(usage)
		used := each.used
		each.mutex.Unlock()
		if most := each.limits.Tokens; most > 0 && used.Tokens > most {
			each.pass("the run passed its limit of %d tokens: it has used %d", most, used.Tokens)
		}
		if most := each.limits.Cost; most > 0 && used.Cost > most {
			each.pass("the run passed its cost limit of %g: it has used %.4g", most, used.Cost)
		}
	}
	return m.err()
}

// halt ends the whole run, past every handler, so that a handler cannot multiply a runaway.
func (m *meter) halt(format string, args ...any) error {
	root := m
	for root.parent != nil {
		root = root.parent
	}
	root.pass(format, args...)
	return m.err()
}

// within runs work for at most d. If time runs out, the error is a failure of this cause.
func (r *run) within(ctx context.Context, d time.Duration, cause *failure.Error, work func(context.Context) (any, error)) (result any, expired bool, err error) {
	bounded, release := r.host.WithTimeout(ctx, d, cause)
	defer release()
	result, err = work(bounded)
	if cut, ok := errors.AsType[*interrupted](err); ok && ctx.Err() == nil {
		stop := failed(cause, cut.running...)
		stop.State = cut.state
		return result, true, stop
	}
	return result, false, err
}

// cutShort is the record of work that a limit ended. How far the work had come
// depended on timing, so a replay takes this in its place.
type cutShort struct {
	Failure Failure   `json:"failure"`
	Redo    []string  `json:"redo"`
	Result  any       `json:"result"`
	Vars    value.Map `json:"vars"`
}

// remembering runs work, unless an earlier session saw it cut short.
func (c *call) remembering(key string, work func() (result any, cut bool, err error)) (any, error) {
	key += "!cut"
	recorded, found, err := c.host.Recall(key)
	if err != nil {
		return nil, err
	}
	var record cutShort
	if found {
		if err := value.Into(recorded, &record); err != nil {
			return nil, err
		}
		if !value.Equal(c.vars, record.Vars) { // never in a concurrent branch, which cannot set them
			c.vars = record.Vars
		}
		record.Failure.redo = record.Redo
		return record.Result, &record.Failure
	}
	result, cut, err := work()
	if stop, ok := errors.AsType[*Failure](err); ok && cut {
		stop.limit, stop.redo = nil, append(stop.redo, key)
		if err := c.host.Record(key, value.From(cutShort{*stop, stop.redo, result, c.vars})); err != nil {
			return nil, err
		}
	}
	return result, err
}
