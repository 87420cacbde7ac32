package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
)

// Failure is a state's failure, on its way to a handler or to the user.
type Failure struct {
	Kind    failure.Kind `json:"kind"`
	Message string       `json:"message"`
	State   string       `json:"state,omitempty"` // the innermost state of the author's, as events name it
	Where   string       `json:"where,omitempty"` // file:line:column

	retryAfter time.Duration
	redo       []string // the places that a resume should forget, to give fresh tries
	partial    any      // the result that a fail state gave its playbook
	verdict    bool     // a built-in playbook judged its own work, which must be done again to come out otherwise
	ownCheck   bool     // it comes from the verify of the state that it is leaving
	limit      *meter   // if set, nothing inside this meter's playbook may handle it
}

func (f *Failure) Error() string { return f.Message }

func failed(cause *failure.Error, redo ...string) *Failure {
	return &Failure{Kind: cause.Kind, Message: cause.Message, retryAfter: cause.RetryAfter, redo: redo}
}

func (f *Failure) cause() *failure.Error { return &failure.Error{Kind: f.Kind, Message: f.Message} }

// value is the failure as expressions see it in error.
func (f *Failure) value(state string) value.Map {
	return value.MapOf("message", f.Message, "kind", string(f.Kind), "state", state)
}

func where(file string, at source.Pos) string {
	return fmt.Sprintf("%s:%d:%d", file, at.Line, at.Column)
}

// catchable returns err if it is a failure that retry and on_error may handle.
func catchable(err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok && f.limit == nil {
		return f
	}
	return nil
}

// Parked stops a run that cannot go on without a person, or before a time.
type Parked struct {
	Questions []Question `json:"questions,omitempty"`
	Doubts    []Doubt    `json:"doubts,omitempty"`
	Paused    bool       `json:"paused,omitempty"`
	Until     time.Time  `json:"until,omitzero"` // when the first timer, or a question's time limit, ends
}

// NeedsPerson reports whether more than time holds the run back.
func (p Parked) NeedsPerson() bool { return p.Paused || len(p.Questions)+len(p.Doubts) > 0 }

// Doubt is a step that started to change the world, and has no result.
type Doubt struct {
	Key   string `json:"key"`
	State string `json:"state"`
	What  string `json:"what"`
}

func (*Parked) Error() string { return "waiting for a person" }

// interrupted unwinds a run, or a try, whose context has ended.
type interrupted struct {
	state   string
	running []string // the keys of the effects that were cut short
}

func (*interrupted) Error() string { return context.Canceled.Error() }

// gather makes one stop of those of concurrent branches, given in the author's order.
// A waiting branch counts as still running, so it holds back a failure.
func gather(stops []error) error {
	var first *Failure
	var parked *Parked
	var cut *interrupted
	var redo []string
	for _, stop := range stops {
		switch stop := stop.(type) { //nolint:errorlint // the engine never wraps its own stops
		case nil:
		case *Failure:
			if redo = append(redo, stop.redo...); first == nil || first.limit == nil && stop.limit != nil {
				first = stop
			}
		case *Parked:
			if parked == nil {
				parked = new(Parked)
			}
			parked.Questions, parked.Doubts = append(parked.Questions, stop.Questions...), append(parked.Doubts, stop.Doubts...)
			parked.Paused = parked.Paused || stop.Paused
			if !stop.Until.IsZero() && (parked.Until.IsZero() || stop.Until.Before(parked.Until)) {
				parked.Until = stop.Until
			}
		case *interrupted:
			if cut == nil {
				cut = &interrupted{state: stop.state}
			}
			cut.running = append(cut.running, stop.running...)
		default:
			return stop
		}
	}
	switch {
	case cut != nil:
		return cut
	case parked != nil && (first == nil || first.limit == nil):
		return parked
	case first != nil:
		merged := *first
		merged.redo = slices.Clip(redo)
		return &merged
	}
	return nil
}
