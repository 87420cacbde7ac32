package app

import (
	"context"
	"slices"
	"strings"

	"ax/dsl"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/mcp"
	"ax/internal/policy"
	"ax/tools"
)

// overseen is the outermost layer of a run's nodes. It brings what comes by MCP, in either direction, under the permissions.
type overseen struct{ discreet }

type scopeKey struct{}

func (o overseen) Perform(ctx context.Context, effect engine.Effect, run tools.Run) engine.Outcome {
	if granted := o.options.Caller; granted != nil {
		// The playbook's own permissions come second, where they can only narrow.
		layers := slices.Concat([]*dsl.Permissions{granted}, effect.Scope.Permissions)
		effect.Scope.ByModel, effect.Scope.Permissions = true, slices.DeleteFunc(layers, func(p *dsl.Permissions) bool { return p == nil })
	}
	if strings.HasPrefix(effect.Name, mcp.Prefix) && !o.policy().Trusts(effect.Scope) {
		if question, err := o.permitFunction(ctx, effect); question != nil || err != nil {
			return engine.Outcome{Ask: question, Error: failure.Of(err)}
		}
	}
	return o.discreet.Perform(context.WithValue(ctx, scopeKey{}, effect.Scope), effect, run)
}

// permitFunction judges a step with an MCP tool, which [nodes.permitStep] does not find among the registry's entries.
func (o overseen) permitFunction(ctx context.Context, effect engine.Effect) (*engine.Question, error) {
	tool, err := o.Registry.Find(effect.Name)
	if err == nil {
		err = o.reveal(&effect)
	}
	var question *engine.Question
	if err == nil {
		question, err = o.permitTool(ctx, &tools.Call{}, effect, tool)
	}
	if failed := failure.Of(err); failed != nil {
		failed.Message = o.secrets.MaskText(failed.Message)
		return nil, failed
	} else if question != nil {
		question.Text, question.Detail = o.secrets.MaskText(question.Text), o.secrets.MaskText(question.Detail)
	}
	return question, nil
}

// denied holds a running call to the deny rules, in a run or outside any.
func (s *Session) denied(ctx context.Context, call *tools.Call, request policy.Request) error {
	request.Scope, _ = ctx.Value(scopeKey{}).(engine.Scope)
	request.Scope.Dir, request.Chosen = call.Dir, call.Confine != nil
	return s.policy().Decide(request).Err()
}

func (s *Session) deniedFor(ctx context.Context, call *tools.Call, tool, subject string) error {
	return s.denied(ctx, call, policy.Request{Tool: tool, Effect: tools.Network, Subject: &subject})
}
