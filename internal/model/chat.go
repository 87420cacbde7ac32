package model

import (
	"context"

	"ax/dsl/value"
	"ax/internal/llm"
	"ax/internal/llm/constrain"
	"ax/internal/llm/textcall"
)

func (t *target) callsTools() bool { return !t.model.NoTools && !t.refusedTools.Load() }

// chat runs a turn, in whichever way the model can make calls. The schema is that of the answer, or nil.
func (t *target) chat(ctx context.Context, request *llm.Request, constrained bool, schema *replySchema, show func(llm.Piece)) (reply *llm.Reply, err error) {
	// A self-hosted server may ignore tool_choice, and a vendor's service takes no schema of alternatives.
	constrained = !t.callsTools() || (constrained || request.RequireCall) && !t.model.Hosted
	if !constrained {
		reply, err = t.provider.Chat(ctx, request, show)
		if constrained = len(request.Tools) > 0 && llm.RejectsTools(err); constrained {
			t.refusedTools.Store(true)
		}
	}
	if constrained {
		var answer value.Map
		if schema != nil {
			answer = inlineReferences(schema.source)
		}
		reply, err = constrain.Chat(ctx, t.provider, request, answer, show)
	}
	if err == nil {
		textcall.Recover(request, reply)
	}
	return reply, err
}
