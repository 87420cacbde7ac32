package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/shell"
	"ax/internal/store"
	"ax/tools"
)

// nodes performs a session's effects. It implements [local.Nodes].
type nodes struct{ *Session }

func (n nodes) Perform(ctx context.Context, effect engine.Effect, run tools.Run) engine.Outcome {
	call := &tools.Call{Dir: effect.Scope.Dir, Run: run, Spill: n.spillFolder(), Network: n.network}
	if call.Reply = effect.Reply; run != nil {
		watched := &touchWatch{Run: run}
		call.Run = watched
		defer func() {
			if watched.touched.Load() {
				n.early.spoil()
			}
		}()
	}
	for name, v := range effect.Scope.Env.All() {
		text, err := value.Text(v)
		if err != nil {
			return outcomeOf(nil, err)
		}
		call.Env = append(call.Env, name+"="+text)
	}
	ctx, end := n.track(ctx, call, effect)
	defer end()
	if outcome, settled := n.permitStep(ctx, call, effect); settled {
		return outcome
	}
	args := effect.Args
	switch effect.Name {
	case engine.Shell:
		return outcomeOf(runShell(ctx, call, args))
	case engine.Clock:
		return outcomeOf(value.From(time.Now()), nil)
	case engine.Environment:
		if text, isSet := os.LookupEnv(value.Field[string](args, "name")); isSet {
			return outcomeOf(text, nil)
		}
		return engine.Outcome{}
	case engine.OnceClaim, engine.OnceDone, engine.OnceRelease:
		return outcomeOf(n.once(effect))
	case toolCall:
		return n.modelsCall(ctx, call, effect)
	case modelTurn:
		return n.modelTurn(ctx, call, effect)
	case modelInfo:
		return n.modelInfo(ctx, call, effect)
	case steeringNode:
		result, err := n.takeSteering(call, effect.Key)
		return outcomeOf(value.From(result), err)
	}
	tool, err := n.Registry.Find(effect.Name)
	if err != nil {
		return outcomeOf(nil, err)
	}
	return outcomeOf(tool.Run(ctx, call, args))
}

func outcomeOf(v any, err error) engine.Outcome {
	if request, ok := errors.AsType[*tools.Request](err); ok && request.Playbook != "" {
		return engine.Outcome{Child: &engine.Child{Ref: request.Playbook, Inputs: request.Inputs, ByModel: request.ByModel, Memo: request.Memo}}
	} else if ok {
		return engine.Outcome{Ask: &engine.Question{Text: request.Question, Detail: request.Detail, Type: request.Type, Options: value.From(request.Options).([]any)}}
	}
	return engine.Outcome{Value: v, Error: failure.Of(err)}
}

func (s *Session) spillFolder() string {
	if s.writer == nil {
		return os.TempDir()
	}
	return filepath.Join(s.writer.Dir(), "output")
}

func shellRequest(args value.Map) shell.Request {
	parts := value.Field[[]any](args, "parts")
	request := shell.Request{Parts: make([]string, len(parts)), Values: value.Field[[]any](args, "values"), Stdin: value.Field[string](args, "stdin")}
	for i, part := range parts {
		request.Parts[i], _ = part.(string)
	}
	return request
}

func runShell(ctx context.Context, call *tools.Call, args value.Map) (any, error) {
	result, err := shell.Run(ctx, call, shellRequest(args))
	return value.From(result), err
}

func (n nodes) once(effect engine.Effect) (any, error) {
	var key store.OnceKey
	if err := value.Into(effect.Args, &key); err != nil {
		return nil, err
	}
	db, release, err := n.app.onceStore()
	defer release()
	switch {
	case err != nil:
		return nil, err
	case effect.Name == engine.OnceDone:
		return nil, db.Done(key)
	case effect.Name == engine.OnceRelease:
		return nil, db.Release(key, n.header.ID)
	}
	return db.Claim(key, n.header.ID, effect.Key, n.app.isBusy)
}

func (n nodes) Describe(effect engine.Effect) string {
	name, args := effect.Name, effect.Args
	if name == engine.Shell {
		request := shellRequest(args)
		script := request.Parts[0]
		for i, v := range request.Values {
			text, _ := value.Text(v)
			script += text + request.Parts[i+1]
		}
		return "run: " + value.Shorten(strings.TrimSpace(script), 200)
	}
	if name == toolCall {
		chosen := value.Field[value.Map](args, "call")
		name, args = value.Field[string](chosen, "name"), value.Field[value.Map](chosen, "arguments")
	}
	return name + " " + brief(args)
}

// brief sums up arguments in a line.
func brief(args value.Map) string {
	var words []string
	for name, v := range args.All() {
		text, _ := value.Text(v)
		text = strings.Join(strings.Fields(value.Shorten(text, 60)), " ")
		words = append(words, fmt.Sprintf("%s=%s", name, text))
	}
	return value.Shorten(strings.Join(words, " "), 160)
}

// CallTool calls one tool as its author would, outside any run.
func (s *Session) CallTool(ctx context.Context, name string, args value.Map) (any, error) {
	outcome := discreet{nodes{s}}.Perform(ctx, engine.Effect{Name: name, Args: args, Scope: engine.Scope{Dir: s.header.Workspace, Model: s.options.Model}}, nil)
	switch outcome.Value = s.secrets.Mask(outcome.Value); {
	case outcome.Error != nil:
		outcome.Error.Message = s.secrets.MaskText(outcome.Error.Message)
		return outcome.Value, outcome.Error
	case outcome.Ask != nil, outcome.Child != nil:
		return nil, fmt.Errorf("%s has to wait for a person or a playbook here, which only a run can do: put it in a playbook", name)
	}
	return outcome.Value, nil
}
