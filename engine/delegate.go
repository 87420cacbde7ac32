package engine

import (
	"context"

	"ax/dsl/value"
	"ax/engine/failure"
)

// Delegation is a playbook that is about to be played: a child, or what llm, agent or a check stands for.
type Delegation struct {
	Key, State string
	Ref        string
	Inputs     value.Map
	Scope      Scope
	Implied    bool // the language calls it, and the author did not name it
}

// Overseer is a [Host] that sees each playbook call as one step, and may answer in its place.
type Overseer interface {
	// Delegate returns what play gives. To fail without playing, it returns a [*failure.Error].
	Delegate(d Delegation, play func() (any, error)) (any, error)
}

// child plays another playbook, and returns its outputs.
func (c *call) child(ctx context.Context, at site, ref string, inputs value.Map) (any, error) {
	overseer, oversees := c.host.(Overseer)
	if !oversees {
		return c.playChild(ctx, at, ref, inputs)
	}
	outputs, err := overseer.Delegate(Delegation{at.key, at.label, ref, inputs, at.scope, at.builtin}, func() (any, error) {
		return c.playChild(ctx, at, ref, inputs)
	})
	if cause, ok := err.(*failure.Error); ok { //nolint:errorlint // a wrapped one is a fault of the host
		return outputs, failed(cause, at.key)
	}
	return outputs, err
}
