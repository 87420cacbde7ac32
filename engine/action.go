package engine

import (
	"cmp"
	"context"
	"time"

	"ax/dsl"
	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/engine/failure"
)

// work is one performance of a step.
type work struct {
	*frame
	at      site
	step    dsl.Step
	state   *dsl.State
	timeout time.Duration // of a question
	checks  *env          // set for a check, which sees the state's result

	task    string    // of a model, kept for its repairs and its reviewer
	options value.Map // likewise
	skipped bool      // it was in doubt, and a person chose to go past it
}

func (w *work) do(ctx context.Context) (any, error) {
	switch w.step.Action {
	case dsl.Choose:
		return nil, nil
	case dsl.Nested:
		inner := newFrame(w.call, w.state.Inner, w.frame)
		err := inner.run(ctx, w.at)
		return inner.resultMap(), err
	case dsl.Parallel:
		return w.parallel(ctx, w.at, w.state.Inner)
	}
	env := w.checks
	if env == nil {
		env = w.env(ctx, w.at, "!with")
	}
	switch w.step.Action {
	case dsl.Value:
		return env.kept(w.step.Body)
	case dsl.Set:
		return nil, w.set(env)
	case dsl.Wait:
		d, err := evalAs[time.Duration](env, w.step.Body, value.DurationType, "wait")
		if err != nil {
			return nil, err
		}
		return nil, w.sleep(ctx, w.at, d)
	}
	args, err := env.arguments(w.step)
	if err != nil {
		return nil, err
	}
	// A child's inputs are not written out, so weighing them would cost more than passing them.
	if w.step.Action != dsl.Call || w.isRecursive() {
		if err := value.CheckSize(args); err != nil {
			return nil, env.blame(w.step.With, failure.Expression, err)
		}
	}
	if w.step.Action == dsl.Run {
		parts, values, err := w.step.Body.Script(env)
		if err == nil {
			err = value.CheckSize(values)
		}
		if err != nil {
			return nil, env.blame(w.step.Body, failure.Expression, err)
		}
		return w.effect(ctx, Shell, shellKeys.Map(value.From(parts), values, args.Get("stdin")))
	}
	text, err := env.text(w.step.Body)
	if err != nil {
		return nil, err
	}
	switch w.step.Action {
	case dsl.Tool:
		return w.effect(ctx, text, args)
	case dsl.Call:
		return w.child(ctx, w.at, text, args)
	case dsl.Ask:
		return w.ask(ctx, text, args)
	case dsl.Fail:
		kind := cmp.Or(failure.Kind(value.Field[string](args, "kind")), failure.Fail)
		stop := failed(&failure.Error{Kind: kind, Message: text}, w.at.key)
		stop.partial, stop.verdict = args.Get("result"), w.at.builtin && kind != failure.Limit
		return stop.partial, stop
	}
	// The model is the state's for as long as it runs, so its reviewer uses it too.
	w.at.scope.Model = cmp.Or(value.Field[string](args, "model"), w.at.scope.Model)
	// No model sees a secret, and the agent's playbooks must be free to look into the task.
	w.task, w.options = reference.Masked(text), args.Without("model")
	if system := value.Field[string](args, "system"); reference.In(system) {
		w.options = w.options.With("system", reference.Masked(system))
	}
	return w.model(ctx, w.at, w.options)
}

var shellKeys = value.NewKeys("parts", "values", "stdin")

func (w *work) set(env *env) error {
	assigned, err := env.kept(w.step.Body)
	if changes, ok := assigned.(value.Map); ok {
		for name, v := range changes.All() {
			w.vars = w.vars.With(name, v)
		}
	}
	return err
}

func (w *work) effect(ctx context.Context, name string, args value.Map) (any, error) {
	outcome, err := w.frame.do(ctx, w.at, name, args)
	w.skipped = outcome.Skipped
	return outcome.Value, err
}

func (w *work) ask(ctx context.Context, text string, args value.Map) (any, error) {
	answer, err := w.question(ctx, w.at, Question{
		Text: text, Type: value.Field[string](args, "type"), Options: value.Field[[]any](args, "options"), Default: args.Get("default"), Timeout: w.timeout,
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// model calls the playbook that llm or agent stands for.
func (w *work) model(ctx context.Context, at site, options value.Map) (any, error) {
	at.builtin, at.scope.Idempotent = true, false
	if w.step.Action == dsl.LLM {
		return w.child(ctx, at, dsl.LLMPlaybook, options.With("task", w.task).With("repairs", w.state.Repairs))
	}
	tab := cmp.Or(value.Field[string](options, "tab"), dsl.DefaultTab)
	return w.child(ctx, at, dsl.TabPrefix+tab, value.MapOf("task", w.task, "options", options.Without("tab")))
}

// repair sends findings back into the conversation. The playbooks decide what to say.
func (w *work) repair(ctx context.Context, at site, previous any, findings []string) (any, error) {
	result, err := w.model(ctx, at, w.options.With("repair", value.MapOf("previous", previous, "findings", value.From(findings))))
	if err != nil {
		return previous, err
	}
	return result, nil
}
