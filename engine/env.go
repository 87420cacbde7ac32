package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/failure"
)

// env is what expressions see at one moment of one state.
type env struct {
	*frame
	ctx    context.Context
	at     site
	moment string // ends the key of the effects that expressions make

	state     *dsl.State // whose result this is, if there is one yet
	result    any
	failure   any // takes the place of the frame's error
	ownsError bool

	read map[string]any // effects already made at this moment
	stop error          // from the host, which the expression's own error must not hide
}

func (f *frame) env(ctx context.Context, at site, moment string) *env {
	return &env{frame: f, ctx: ctx, at: at, moment: moment}
}

// after gives expressions the result of a state.
func (e *env) after(s *dsl.State, result any) *env {
	e.state, e.result = s, result
	return e
}

func (e *env) Value(name string) any {
	for it := e.at.items; it != nil; it = it.outer {
		switch name {
		case it.name:
			return it.value
		case "index":
			return it.index
		}
	}
	switch name {
	case "inputs":
		return e.inputs
	case "vars":
		return e.vars
	case "result":
		return e.result
	case "trigger":
		return e.Trigger
	case "run":
		status := e.status
		if status == "" {
			status = Running
		}
		return value.MapOf("id", e.ID, "started", value.From(e.Started), "workspace", e.Workspace, "status", string(status))
	case "states":
		return e.visibleResults()
	case "error":
		return e.currentError()
	}
	return nil
}

func (e *env) currentError() any {
	if e.ownsError {
		return e.failure
	}
	for f := e.frame; f != nil; f = f.outer {
		if f.caught != nil {
			return f.caught.value
		}
	}
	return nil
}

func (e *env) Entry(table, key string) (v any, found bool, err error) {
	switch table {
	case "vars":
		v, found = e.vars.Lookup(key)
		return v, found, nil
	case "states":
		if e.state != nil && e.state.Name == key && e.state.ForEach == nil && !e.machine.Parallel {
			return e.result, true, nil
		}
		v, found = e.lookup(key)
		return v, found, nil
	case "env":
		if v, found = e.at.scope.Env.Lookup(key); found {
			v, err = value.Text(v)
			return v, true, err
		}
		v, err = e.effect(Environment, key)
	default:
		v, err = e.effect(Secret, key)
	}
	return v, v != nil, err
}

func (e *env) Now() (time.Time, error) {
	v, err := e.effect(Clock, "")
	now, _ := v.(time.Time)
	return now, err
}

func (e *env) effect(effect, name string) (any, error) {
	id := effect + " " + name
	if v, ok := e.read[id]; ok {
		return v, nil
	}
	outcome, err := e.do(e.ctx, e.at.beside(e.moment+"!"+id), effect, value.MapOf("name", name))
	if err != nil {
		e.stop = err
		return nil, err
	}
	if e.read == nil {
		e.read = map[string]any{}
	}
	e.read[id] = outcome.Value
	return outcome.Value, nil
}

func (e *env) eval(t *dsl.Template) (any, error) {
	v, err := t.Eval(e)
	return v, e.blame(t, failure.Expression, err)
}

// kept evaluates a template whose value outlives its state, and so could grow in a loop.
func (e *env) kept(t *dsl.Template) (any, error) {
	v, err := e.eval(t)
	if err == nil {
		err = e.blame(t, failure.Expression, value.CheckSize(v))
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

// blame turns an error in a template into the state's failure.
func (e *env) blame(t *dsl.Template, kind failure.Kind, err error) error {
	if err == nil {
		return nil
	}
	if e.stop != nil {
		return e.stop
	}
	stop := failed(&failure.Error{Kind: kind, Message: err.Error()}, e.at.key+e.moment)
	stop.Where = where(e.book.File(), t.Pos())
	return stop
}

// evalAs evaluates a template to a Go type. A nil template, or a nil value, gives the zero T.
func evalAs[T any](e *env, t *dsl.Template, want *value.Type, what string) (typed T, err error) {
	v, err := e.eval(t)
	if v == nil || err != nil {
		return typed, err
	}
	if v, err = want.Coerce(v); err != nil {
		return typed, e.blame(t, failure.Input, fmt.Errorf("%s: %w", what, err))
	}
	return typed, value.Into(v, &typed)
}

// text evaluates a template that is read by a person or a model.
func (e *env) text(t *dsl.Template) (string, error) {
	v, err := e.eval(t)
	if err != nil {
		return "", err
	}
	text, err := value.Text(v)
	return text, e.blame(t, failure.Expression, err)
}

// holds evaluates a condition. A missing one is true.
func (e *env) holds(t *dsl.Template) (bool, error) {
	if t == nil {
		return true, nil
	}
	v, err := e.eval(t)
	truth, ok := v.(bool)
	if err == nil && !ok {
		err = e.blame(t, failure.Expression, errors.New(t.Source()+" must be true or false, and is "+value.Describe(v)))
	}
	return truth, err
}

// arguments evaluates a step's with, checked against the action's own type if it has one.
func (e *env) arguments(step dsl.Step) (value.Map, error) {
	want := step.Action.Args()
	if want == nil {
		want = anyMap
	}
	args, err := e.eval(step.With)
	if args == nil || err != nil {
		return value.Map{}, err
	}
	if args, err = want.Coerce(args); err != nil {
		return value.Map{}, e.blame(step.With, failure.Input, fmt.Errorf("with: %w", err))
	}
	return args.(value.Map), nil
}

var anyMap = value.MapType(value.AnyType)
