package app

import (
	"context"
	"fmt"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/tools"
)

// StepKind says what the interpreter asked of its host.
type StepKind int

// The kinds of step.
const (
	EffectStep   StepKind = iota // Name is the tool's, or one of the language's
	QuestionStep                 // see Question
	WaitStep                     // Value is the duration
	ChildStep                    // Name is the playbook's
	TimingStep                   // Value is a decision that depended on timing
)

// Step is one thing that a run asked for, with what it got.
type Step struct {
	Kind     StepKind
	Key      string
	Name     string
	Args     value.Map
	Scope    engine.Scope
	Question engine.Question
	Implied  bool // a child that the language called
	Value    any
	Error    *failure.Error
	Inner    []*Step // the steps of a child; the approvals and the child that an effect asked for
}

// Recording is a run that has ended, as a tree of steps. Secrets are references in it.
type Recording struct {
	engine.Job
	Ref      string
	Follows  string     // the run whose conversation it may have gone on with
	Source   dsl.Source // as it was played, and so with any secret that was typed into it
	Texts    []string   // of it and of its children
	Options  Options
	Result   engine.Result
	Steps    []*Step
	Registry tools.Registry
	Conceal  func(v any) any // puts references in the place of stored secrets
}

// Recording replays a run from its journal. It performs nothing and writes nothing.
func (a *App) Recording(id string) (*Recording, error) {
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return nil, err
	}
	s, history, err := a.restore(records, Resumption{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	switch ending := history.Ending; {
	case ending == nil:
		return nil, invalidf("run %s has not ended: it is still going, or was interrupted (ax resume %[1]s)", id)
	case ending.Status == engine.Waiting:
		return nil, invalidf("run %s has not ended: it is waiting for a person (ax show %[1]s)", id)
	case ending.Status == engine.Cancelled:
		return nil, invalidf("run %s was cancelled", id)
	case s.header.Undoes != "":
		return nil, invalidf("run %s is an undo, and played no playbook", id)
	}
	loader := s.Offline()
	if s.Playbook, err = loader.Load(s.header.Ref, ""); err != nil {
		return nil, err
	}
	r := &Recording{Job: s.job(&local.History{}), Ref: s.header.Ref, Follows: s.header.Follows, Options: s.options, Registry: s.Registry, Conceal: s.secrets.Conceal}
	if r.Inputs, err = coerced(s.Playbook, r.Inputs); err != nil {
		return nil, err
	}
	r.Model = "" // so that a step's model is the one that the playbook names
	if r.Source, err = (catalog{s}).Playbook(r.Ref, ""); err != nil {
		return nil, err
	}
	host := &tracer{Host: local.Replay(history, s.secrets), open: []*Step{{Kind: ChildStep}}}
	if r.Result, err = engine.Run(context.Background(), host, loader, r.Job); err != nil {
		return nil, fmt.Errorf("run %s cannot be replayed: %w", id, err)
	}
	if ending := history.Ending; r.Result.Status != ending.Status && ending.Error != nil {
		return nil, invalidf("run %s failed in a way that cannot be replayed: %s", id, ending.Error.Message)
	} else if r.Result.Status != ending.Status {
		return nil, fmt.Errorf("run %s cannot be replayed: its journal lacks a step", id)
	}
	r.Steps = host.open[0].Inner
	for _, recorded := range s.sources {
		r.Texts = append(r.Texts, recorded.Source.Text)
	}
	return r, nil
}

func coerced(book *dsl.Playbook, inputs value.Map) (value.Map, error) {
	valid, err := book.Inputs.Coerce(inputs)
	fields, _ := valid.(value.Map)
	return fields, err
}

// tracer notes what a replay asks for. Branches take turns, so that the order is always the same.
type tracer struct {
	*local.Host
	open []*Step // outermost first
}

func (t *tracer) Go(ctx context.Context, n int, work func(context.Context, int)) {
	for i := range n {
		work(ctx, i)
	}
}

// WithTimeout sets no limit: what ran out of time is on record.
func (t *tracer) WithTimeout(ctx context.Context, _ time.Duration, _ error) (context.Context, func()) {
	return ctx, func() {}
}

// parent is the step that a key belongs to. An effect stays open for as long as its requests go on.
func (t *tracer) parent(key string) *Step {
	for {
		last := t.open[len(t.open)-1]
		if last.Kind == ChildStep || strings.HasPrefix(key, last.Key+"!request") {
			return last
		}
		t.open = t.open[:len(t.open)-1]
	}
}

func (t *tracer) add(step *Step) *Step {
	parent := t.parent(step.Key)
	parent.Inner = append(parent.Inner, step)
	return step
}

func (t *tracer) Do(ctx context.Context, effect engine.Effect) (engine.Outcome, error) {
	outcome, err := t.Host.Do(ctx, effect)
	step := t.parent(effect.Key)
	if step.Kind != EffectStep {
		step = t.add(&Step{Key: effect.Key, Name: effect.Name, Args: effect.Args, Scope: effect.Scope})
		t.open = append(t.open, step)
	}
	step.Value, step.Error = outcome.Value, outcome.Error
	return outcome, err
}

func (t *tracer) Ask(ctx context.Context, q engine.Question) (engine.Outcome, error) {
	outcome, err := t.Host.Ask(ctx, q)
	t.add(&Step{Kind: QuestionStep, Key: q.Key, Question: q, Value: outcome.Value, Error: outcome.Error})
	return outcome, err
}

func (t *tracer) Sleep(_ context.Context, key string, d time.Duration) error {
	t.add(&Step{Kind: WaitStep, Key: key, Value: d})
	return nil
}

func (t *tracer) Recall(key string) (any, bool, error) {
	decision, found, err := t.Host.Recall(key)
	if found {
		t.add(&Step{Kind: TimingStep, Key: key, Value: decision})
	}
	return decision, found, err
}

func (t *tracer) Delegate(d engine.Delegation, play func() (any, error)) (any, error) {
	step := t.add(&Step{Kind: ChildStep, Key: d.Key, Name: d.Ref, Args: d.Inputs, Scope: d.Scope, Implied: d.Implied})
	depth := len(t.open)
	t.open = append(t.open, step)
	outputs, err := play()
	t.open, step.Value = t.open[:depth], outputs
	if stop, ok := err.(*engine.Failure); ok { //nolint:errorlint // the engine never wraps its own stops
		step.Error = &failure.Error{Kind: stop.Kind, Message: stop.Message}
	}
	return outputs, err
}
