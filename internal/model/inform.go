package model

import (
	"context"

	"ax/internal/llm"
	"ax/tools"
)

// Inform is the name of the node that [InformTool] makes.
const Inform = "conversation_add"

type informArgs struct {
	Conversation string `json:"conversation,omitempty"`
	Text         string `json:"text" doc:"It goes in as the user's words"`
}

type informResult struct {
	Conversation string `json:"conversation"`
	Tokens       int    `json:"tokens"`
}

// InformTool returns the node that tells a conversation of what happened outside it.
func InformTool(objects Objects) *tools.Tool {
	return tools.New(tools.Spec{
		Name: Inform, Bucket: "engine", Effect: tools.Read, Description: "Add text to a conversation. It calls no model.",
	}, func(ctx context.Context, call *tools.Call, args informArgs) (*informResult, error) {
		stored := &conversations{objects: objects}
		before, err := stored.load(args.Conversation)
		if err != nil {
			return nil, err
		}
		added, err := newMessages(call, before, turnArgs{Say: args.Text})
		if err != nil {
			return nil, err
		}
		// Many chat templates refuse two messages of the user in a row.
		added = append(added, &llm.Message{Role: llm.Assistant, Text: "Noted."})
		maskMessages(ctx, added...)
		next := &link{Parent: args.Conversation, Messages: added, Tokens: before.Tokens, Preamble: before.Preamble}
		for _, message := range added {
			next.Tokens += message.Tokens()
		}
		handle, err := stored.extend(before, next)
		return &informResult{handle, next.Tokens}, err
	})
}
