package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
)

const maxRetryDelay = 24 * time.Hour

// unit runs a state, or one item of it: its if and once, and then its tries.
func (f *frame) unit(ctx context.Context, at site, s *dsl.State) (result any, skipped bool, err error) {
	if err := f.meter.step(); err != nil {
		return nil, false, err
	}
	if ctx.Err() != nil {
		return nil, false, &interrupted{state: at.label}
	}
	env := f.env(ctx, at, "!before")
	if runs, err := env.holds(s.If); !runs {
		if err == nil && s.ForEach == nil {
			f.report(at, s, event.Event{Kind: event.StateSkipped, Text: "its if is false"})
		}
		return nil, err == nil, err
	}
	if at.scope, err = env.settings(s.Settings); err != nil {
		return nil, false, err
	}
	if s.Once != nil {
		return f.once(env, at, s)
	}
	result, err = f.tries(env, at, s)
	return result, false, err
}

// once claims its key before the work, so that two runs at the same moment do not both do it.
func (f *frame) once(env *env, at site, s *dsl.State) (result any, skipped bool, err error) {
	key, err := env.text(s.Once)
	if err != nil {
		return nil, false, err
	}
	args := value.MapOf("playbook", f.book.ID, "state", s.Path(), "key", key)
	claim := at.beside("!once")
	claimed, err := f.do(env.ctx, claim, OnceClaim, args)
	if err != nil {
		return nil, false, err
	}
	if claimed.Value != true {
		f.report(at, s, event.Event{Kind: event.StateSkipped, Text: "already done for " + key})
		return nil, true, nil
	}
	result, err = f.tries(env, at, s)
	settle := OnceDone
	if stop, ok := errors.AsType[*Failure](err); ok {
		settle, stop.redo = OnceRelease, append(stop.redo, claim.key)
	} else if err != nil {
		return result, false, err
	}
	if _, err := f.do(f.host.Shield(env.ctx), claim.beside("!"+settle), settle, args); err != nil {
		return result, false, err
	}
	return result, false, err
}

func (f *frame) tries(env *env, at site, s *dsl.State) (any, error) {
	if s.ForEach == nil {
		f.report(at, s, event.Event{Kind: event.StateStarted})
	}
	timeout, err := evalAs[time.Duration](env, s.Timeout, value.DurationType, "timeout")
	if err != nil {
		return nil, err
	}
	for try, here := 1, at; ; try, here = try+1, at.beside("~"+strconv.Itoa(try+1)) {
		result, err := f.timedTry(env.ctx, here, s, timeout)
		stop := catchable(err)
		if stop == nil {
			return result, err
		}
		delay, again, err := f.retryDelay(env.ctx, here, s, try, result, stop)
		if err != nil {
			return result, err
		}
		if !again {
			// Fresh tries mean the whole state, unless the failure is that of a step inside it.
			hasSteps := s.Inner != nil || s.Action == dsl.Call || s.Action == dsl.Agent
			if !hasSteps || stop.ownCheck {
				stop.redo, stop.ownCheck = []string{at.key}, false
			}
			return result, stop
		}
		if err := f.meter.step(); err != nil {
			return result, err
		}
		next := "trying again"
		if delay > 0 {
			next += " in " + delay.Round(time.Millisecond).String()
		}
		f.emit(here, event.Event{Kind: event.Retry, Error: stop.cause(), Text: next})
		if err := f.sleep(env.ctx, here.beside("!delay"), delay); err != nil {
			return result, err
		}
	}
}

func (f *frame) retryDelay(ctx context.Context, at site, s *dsl.State, try int, result any, stop *Failure) (time.Duration, bool, error) {
	if s.Retry.Times == nil {
		return 0, false, nil
	}
	env := f.env(ctx, at, "!retry").after(s, result)
	env.ownsError, env.failure = true, stop.value(s.Name)
	times, err := evalAs[int](env, s.Retry.Times, value.IntType, "retry")
	if err != nil || try > times {
		return 0, false, err
	}
	again, err := env.holds(s.Retry.If)
	if !again {
		return 0, false, err
	}
	delay, err := evalAs[time.Duration](env, s.Retry.Delay, value.DurationType, "delay")
	if err != nil {
		return 0, false, err
	}
	backoff, err := evalAs[float64](env, s.Retry.Backoff, value.NumberType, "backoff")
	if backoff > 0 && delay == 0 && s.Retry.Delay == nil {
		delay = time.Second
	}
	if backoff > 0 && delay > 0 {
		delay = time.Duration(min(float64(delay)*math.Pow(backoff, float64(try-1)), float64(max(delay, maxRetryDelay))))
	}
	return max(delay, stop.retryAfter), true, err
}

func (f *frame) timedTry(ctx context.Context, at site, s *dsl.State, timeout time.Duration) (any, error) {
	if s.Timeout == nil || s.Action == dsl.Ask { // a question keeps its own time, which passes while the run is parked
		return f.try(ctx, at, s, timeout)
	}
	cause := failure.New(failure.Timeout, "timed out after %s", timeout)
	return f.remembering(at.key, func() (any, bool, error) {
		return f.within(ctx, timeout, cause, func(ctx context.Context) (any, error) { return f.try(ctx, at, s, 0) })
	})
}

// try does the action and verifies it. A model gets the findings back, and all checks run again.
func (f *frame) try(ctx context.Context, at site, s *dsl.State, timeout time.Duration) (any, error) {
	work := &work{frame: f, at: at, step: s.Step, state: s, timeout: timeout}
	result, err := work.do(ctx)
	for round := 0; err == nil && !work.skipped && len(s.Verify) > 0; round++ {
		gate := work.at.beside("!gate" + strconv.Itoa(round+1))
		findings, err := f.verify(ctx, gate, s, work.task, result)
		if err != nil {
			return result, err
		}
		summary := strings.Join(findings, "\n")
		if len(findings) == 0 {
			verdict := map[bool]string{true: event.Passed, false: event.Repaired}[round == 0]
			f.emit(gate, event.Event{Kind: event.Verification, Gate: "verify", Detail: verdict, Total: len(s.Verify)})
			break
		}
		f.emit(gate, event.Event{Kind: event.Verification, Gate: "verify", Detail: event.Found, Text: summary, Total: len(s.Verify)})
		if s.Action != dsl.LLM && s.Action != dsl.Agent || round >= s.Repairs {
			if len(findings) > 1 {
				summary = fmt.Sprintf("%d findings:\n- %s", len(findings), strings.Join(findings, "\n- "))
			}
			return result, &Failure{Kind: failure.Verify, Message: "verification failed: " + summary, ownCheck: true}
		}
		if result, err = work.repair(ctx, gate.beside("!repair"), result, findings); err != nil {
			return result, err
		}
	}
	return result, err
}
