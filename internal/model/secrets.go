package model

import (
	"context"

	"ax/dsl/value"
	"ax/internal/llm"
	"ax/internal/secret"
)

// maskPrompt keeps secrets from the model, those in attached files too.
func maskPrompt(ctx context.Context, args *turnArgs, added []*llm.Message) {
	secrets := secret.In(ctx)
	args.System = secrets.MaskText(args.System)
	maskMessages(ctx, added...)
}

// maskMessages is for replies too: a model must not be able to hand a playbook a reference.
func maskMessages(ctx context.Context, messages ...*llm.Message) {
	secrets := secret.In(ctx)
	for _, m := range messages {
		m.Text, m.Thinking = secrets.MaskText(m.Text), secrets.MaskText(m.Thinking)
		for i := range m.Calls {
			m.Calls[i].Arguments = secrets.Mask(m.Calls[i].Arguments).(value.Map)
		}
	}
}
