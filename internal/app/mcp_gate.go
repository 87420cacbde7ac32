package app

import (
	"context"
	"slices"
	"strings"

	"ax/dsl"
	"ax/engine"
	"ax/internal/mcp"
	"ax/internal/policy"
	"ax/tools"
)

// overseen is the outermost layer of a run's nodes. It brings a run that an MCP client started under the permissions.
type overseen struct{ discreet }

type scopeKey struct{}

func (o overseen) Perform(ctx context.Context, effect engine.Effect, run tools.Run) engine.Outcome {
	if granted := o.options.Caller; granted != nil {
		// The playbook's own permissions come second, where they can only narrow.
		layers := slices.Concat([]*dsl.Permissions{granted}, effect.Scope.Permissions)
		effect.Scope.ByModel, effect.Scope.Permissions = true, slices.DeleteFunc(layers, func(p *dsl.Permissions) bool { return p == nil })
	}
	return o.discreet.Perform(context.WithValue(ctx, scopeKey{}, effect.Scope), effect, run)
}

// toolNamed is nil for the language's own effects, and for a name that no tool has. Only an MCP tool's name starts its server.
func (s *Session) toolNamed(name string) *tools.Tool {
	if !strings.HasPrefix(name, mcp.Prefix) {
		return s.Registry[name]
	}
	tool, _ := s.Registry.Find(name) // the call itself reports why there is none
	return tool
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
