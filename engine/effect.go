package engine

import (
	"context"
	"time"

	"ax/dsl/value"
)

// do performs an effect, with the questions and the child that it may ask for on the way.
func (c *call) do(ctx context.Context, at site, name string, args value.Map) (Outcome, error) {
	effect := Effect{Key: at.key, State: at.label, Name: name, Args: args, Scope: at.scope}
	outcome, err := c.host.Do(ctx, effect)
	for err == nil && (outcome.Ask != nil || outcome.Child != nil) {
		at = at.beside("!request")
		switch {
		case outcome.Child != nil:
			effect.Reply, err = c.requested(ctx, at, *outcome.Child)
		case outcome.Ask.Type == Approval:
			effect.Answer, err = c.question(ctx, at, *outcome.Ask)
		default:
			effect.Reply, err = c.question(ctx, at, *outcome.Ask)
		}
		if err != nil {
			return Outcome{}, err
		}
		at = at.beside("!again")
		effect.Key = at.key
		outcome, err = c.host.Do(ctx, effect)
	}
	return outcome, c.settle(ctx, at, outcome, err)
}

// requested plays an effect's child. Its failure is for the effect to deal with.
func (c *call) requested(ctx context.Context, at site, child Child) (value.Map, error) {
	at.builtin, at.scope.Idempotent, at.scope.ByModel = true, false, at.scope.ByModel || child.ByModel
	outputs, err := c.child(ctx, at, child.Ref, child.Inputs)
	if stop := catchable(err); stop != nil {
		return value.MapOf("outputs", outputs, "memo", child.Memo, "error", stop.value(stop.State)), nil
	}
	return value.MapOf("outputs", outputs, "memo", child.Memo), err
}

func (c *call) question(ctx context.Context, at site, q Question) (value.Map, error) {
	q.Key, q.State = at.key, at.label
	outcome, err := c.host.Ask(ctx, q)
	answer, _ := outcome.Value.(value.Map)
	return answer, c.settle(ctx, at, outcome, err)
}

func (c *call) sleep(ctx context.Context, at site, d time.Duration) error {
	if d <= 0 {
		return nil
	}
	return c.settle(ctx, at, Outcome{}, c.host.Sleep(ctx, at.key, d))
}

// settle turns what the host answered into the engine's own stops, and counts what was used.
func (c *call) settle(ctx context.Context, at site, outcome Outcome, err error) error {
	switch {
	case err != nil && ctx.Err() != nil:
		return &interrupted{state: at.label, running: []string{at.key}}
	case err != nil:
		return err
	case outcome.Usage != Usage{}:
		if err := c.meter.spend(outcome.Usage); err != nil {
			return err
		}
	}
	if outcome.Error != nil {
		return failed(outcome.Error, at.key)
	}
	return nil
}
