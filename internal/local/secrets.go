package local

import (
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/engine/failure"
)

// masked is an event as people may see it.
func (h *Host) masked(e event.Event) event.Event {
	if e.Detail == "" && e.Text == "" && e.Error == nil {
		return e
	}
	e.Detail, e.Text, e.Diff = h.Secrets.MaskText(e.Detail), h.Secrets.MaskText(e.Text), h.Secrets.MaskText(e.Diff)
	if e.Error != nil {
		shown := *e.Error
		shown.Message, e.Error = h.Secrets.MaskText(shown.Message), &shown
	}
	return e
}

// maskedQuestion fails a question whose choices hold a secret, as *** would become its answer.
func (h *Host) maskedQuestion(q engine.Question) (engine.Question, *failure.Error) {
	q.Text, q.Detail = h.Secrets.MaskText(q.Text), h.Secrets.MaskText(q.Detail)
	if choices := []any{q.Options, q.Default}; !value.Equal(h.Secrets.Mask(choices), choices) {
		return q, failure.New(failure.Input, "the options and the default of a question are shown, so they cannot hold a secret")
	}
	return q, nil
}
