package engine

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
)

// call is one playbook being played.
type call struct {
	*run
	book    *dsl.Playbook
	inputs  value.Map
	vars    value.Map // replaced whole by set, which the checker keeps out of concurrent branches
	meter   *meter
	depth   int
	builtin bool // the language called it, or one of those
	caller  *call
	status  Status // empty until finally
	last    any
}

// site is where in the run something happens, with what it inherits there.
type site struct {
	key   string
	label string // the author's state, as events name it
	scope Scope
	items *item // the innermost for_each
	// builtin is set inside a playbook that the language called, whose states are not shown as the author's.
	builtin bool
	// quiet is set far into a loop, where states that only compute are no longer reported.
	quiet bool
}

type item struct {
	outer *item
	name  string
	value any
	index int
}

// beside is a place that belongs to this one.
func (at site) beside(suffix string) site {
	at.key += suffix
	return at
}

func (c *call) playChild(ctx context.Context, at site, ref string, inputs value.Map) (any, error) {
	if c.depth >= dsl.MaxDepth && !at.builtin || c.depth >= dsl.MaxDepth+builtinDepth {
		return nil, c.meter.halt("playbooks call one another past the depth limit of %d: does the recursion through %s ever end?", dsl.MaxDepth, ref)
	}
	book, err := c.loader.Load(ref, c.book.ID)
	if _, hasFaults := errors.AsType[source.Faults](err); hasFaults && at.scope.ByModel {
		err = errors.New("the playbook has faults") // they quote lines of a file that the model may not be allowed to read
	}
	if err != nil {
		return nil, failed(failure.New(failure.Input, "%v", err))
	}
	valid, err := book.Inputs.Coerce(inputs)
	if err != nil {
		return nil, failed(failure.New(failure.Input, "the inputs of %s: %v", book.Name, err), at.key)
	}
	callee := &call{run: c.run, book: book, inputs: valid.(value.Map), meter: c.meter, depth: c.depth + 1, builtin: at.builtin, caller: c}
	if at.items = nil; book.Limits == (dsl.Limits{}) {
		return callee.play(ctx, at)
	}
	own := &meter{parent: c.meter, limits: book.Limits}
	callee.meter = own
	return c.remembering(at.key+"!limits", func() (any, bool, error) {
		outputs, err := callee.play(ctx, at)
		stop, ok := errors.AsType[*Failure](err)
		return outputs, ok && stop.limit == own, err
	})
}

func (c *call) isRecursive() bool {
	for outer := c.caller; outer != nil; outer = outer.caller {
		if outer.book.ID == c.book.ID {
			return true
		}
	}
	return false
}

func (c *call) play(ctx context.Context, at site) (any, error) {
	main := newFrame(c, c.book.Main, nil)
	at, err := c.begin(ctx, at)
	if err != nil {
		return nil, err
	}
	outputs, err := c.timed(ctx, func(ctx context.Context) (any, error) {
		if err := main.run(ctx, at); err != nil {
			return nil, err
		}
		if c.last = main.last; c.book.Outputs == nil {
			return value.Map{}, nil
		}
		return main.env(ctx, at, "!outputs").kept(c.book.Outputs)
	})
	if c.book.Finally != nil {
		err = c.finally(ctx, at, main, err)
	}
	if stop, ok := errors.AsType[*Failure](err); ok {
		if stop.verdict {
			stop.redo, stop.verdict = append(stop.redo, at.key), false
		}
		partial := stop.partial
		if !c.builtin || !c.caller.builtin {
			stop.partial = nil // it is the result of the state that made this call, and of none around it
		}
		return partial, err
	}
	return outputs, err
}

// begin evaluates the playbook's settings and vars.
func (c *call) begin(ctx context.Context, at site) (site, error) {
	env := (&frame{call: c}).env(ctx, at, "!start")
	vars, err := env.kept(c.book.Vars)
	if err != nil {
		return at, err
	}
	c.vars, _ = vars.(value.Map)
	if at.scope, err = env.settings(c.book.Settings); err != nil || c.depth > 0 {
		return at, err
	}
	if at.scope.Permissions = []*dsl.Permissions{c.book.Permissions}; c.Model != "" {
		at.scope.Model = c.Model
	}
	return at, nil
}

// timed applies the playbook's own time limit.
func (c *call) timed(ctx context.Context, work func(context.Context) (any, error)) (any, error) {
	limit, spent := c.book.Limits.Timeout, c.SpentTime
	if c.depth == 0 {
		limit = c.meter.limits.Timeout
	} else {
		spent = 0
	}
	if limit == 0 {
		return work(ctx)
	}
	outputs, expired, err := c.within(ctx, limit-spent, failure.New(failure.Limit, "the run passed its time limit of %s", limit), work)
	if stop, ok := errors.AsType[*Failure](err); ok && expired {
		if stop.limit = c.meter; spent >= limit {
			stop.State = "" // the replay stopped at its first state, which is not to blame
		}
	}
	return outputs, err
}

// finally runs the second machine, and returns how the playbook ends after it.
func (c *call) finally(ctx context.Context, at site, main *frame, ending error) error {
	stop, didFail := errors.AsType[*Failure](ending)
	_, wasCut := errors.AsType[*interrupted](ending)
	cleanup := newFrame(c, c.book.Finally, main)
	switch main.caught = nil; {
	case ending == nil:
		c.status = Succeeded
	case didFail:
		c.status, cleanup.caught = Failed, &caught{stop.value(stop.State), stop}
	case wasCut:
		c.status = Cancelled
	default:
		return ending
	}
	// The status is in the key, as a resumed run may come to another end.
	at = at.beside("!finally " + string(c.status))
	if c.meter.err() != nil {
		c.meter = c.spare
	}
	if wasCut {
		c.mutex.Lock()
		c.cleanups = append(c.cleanups, at.key)
		c.mutex.Unlock()
	}
	err := cleanup.run(c.host.Shield(ctx), at)
	second, alsoFailed := errors.AsType[*Failure](err)
	switch {
	case ending == nil, err != nil && !alsoFailed && !wasCut:
		return err
	case didFail && alsoFailed:
		stop.Message += "\nand then finally failed too: " + second.Message
	}
	if didFail {
		stop.redo = append(stop.redo, at.key)
	}
	return ending
}

// settings returns the scope inside a playbook or a state that has these settings.
func (e *env) settings(settings dsl.Settings) (Scope, error) {
	scope := e.at.scope
	if settings == (dsl.Settings{}) {
		return scope, nil
	}
	dir, err := evalAs[string](e, settings.Dir, value.StringType, "dir")
	if err != nil {
		return scope, err
	}
	if filepath.IsAbs(dir) {
		scope.Dir = filepath.Clean(dir)
	} else {
		scope.Dir = filepath.Join(scope.Dir, dir)
	}
	model, err := evalAs[string](e, settings.Model, value.StringType, "model")
	if err != nil {
		return scope, err
	}
	if model != "" {
		scope.Model = model
	}
	variables, err := evalAs[value.Map](e, settings.Env, value.MapType(value.AnyType), "env")
	if variables.Len() > 0 {
		scope.Env = value.Merge(scope.Env, variables)
	}
	if settings.Permissions != nil {
		scope.Permissions = append(slices.Clip(scope.Permissions), settings.Permissions)
	}
	return scope, err
}
