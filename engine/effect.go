package engine

import (
	"context"
	"time"

	"ax/dsl/value"
)

// do performs an effect, with the approval that it may ask for first.
func (c *call) do(ctx context.Context, at site, name string, args value.Map) (Outcome, error) {
	effect := Effect{Key: at.key, State: at.label, Name: name, Args: args, Scope: at.scope}
	outcome, err := c.host.Do(ctx, effect)
	for err == nil && outcome.Ask != nil {
		at = at.beside("!approval")
		if outcome, err = c.question(ctx, at, *outcome.Ask); err != nil {
			return Outcome{}, err
		}
		at = at.beside("!answered")
		effect.Key, effect.Answer = at.key, outcome.Value.(value.Map)
		outcome, err = c.host.Do(ctx, effect)
	}
	return outcome, c.settle(ctx, at, outcome, err)
}

func (c *call) question(ctx context.Context, at site, q Question) (Outcome, error) {
	q.Key, q.State = at.key, at.label
	outcome, err := c.host.Ask(ctx, q)
	return outcome, c.settle(ctx, at, outcome, err)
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
