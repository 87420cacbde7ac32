package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"ax/condenser"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/tools"
)

type condenseArgs struct {
	Conversation string  `json:"conversation"`
	Budget       int     `json:"budget" doc:"The tokens to get under; the aim is well below"`
	Summary      *string `json:"summary,omitempty" doc:"Of the stretch that the first call gave; empty to do without"`
}

type condenseResult struct {
	Conversation  string `json:"conversation" doc:"Within the budget, even before a summary"`
	Tokens        int    `json:"tokens"`
	Stage         int    `json:"stage" doc:"The last that ran; 0 if it was within the budget"`
	Stretch       string `json:"stretch" doc:"If not empty, have a model summarise it, and call again with the summary"`
	SummaryTokens int    `json:"summary_tokens" doc:"The room for that summary"`
}

// CondenseTool is condense.
func (c *Cuts) CondenseTool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: "condense", Bucket: "workflow", Effect: tools.Read,
		Description: "Make a conversation smaller. It calls no model.",
	}, c.condense)
}

func (c *Cuts) condense(_ context.Context, call *tools.Call, args condenseArgs) (*condenseResult, error) {
	if args.Budget <= 0 {
		return nil, failure.New(failure.Input, "budget is %d, and must be a number of tokens above 0", args.Budget)
	}
	start, stored := time.Now(), &conversations{objects: c.objects}
	before, err := stored.load(args.Conversation)
	if err != nil {
		return nil, err
	}
	if before.Tokens <= args.Budget {
		return &condenseResult{Conversation: args.Conversation, Tokens: before.Tokens}, nil
	}
	messages, preamble := before.written(), max(before.Preamble, llm.EstimateTokens(before.system))
	scale := tokenScale(before.Tokens, preamble, messages)
	options := condenser.Options{Budget: int(float64(args.Budget) / scale), Preamble: preamble, Keep: c.keep}
	if args.Summary != nil {
		options.Summary = *args.Summary
	}
	condensed, err := condenser.Condense(messages, options)
	if errors.Is(err, condenser.ErrNoRoom) {
		return nil, failure.New(failure.Overflow, "%v: the system text and the tools take about %.0f of %d tokens. Offer fewer tools, shorten the instructions, or give the model a larger context",
			err, scale*float64(preamble), args.Budget)
	} else if err != nil {
		return nil, err
	}
	root := &link{
		System: before.system, Preamble: preamble, Condensed: true, Messages: condensed.Messages,
		Tokens: int(scale * float64(preamble+condenser.Tokens(condensed.Messages))),
	}
	result := &condenseResult{Tokens: root.Tokens, Stage: condensed.Stage}
	if result.Conversation, err = stored.extend(new(link), root); err != nil {
		return nil, err
	}
	if args.Summary == nil && condensed.Stretch != "" {
		result.Stretch, result.SummaryTokens = condensed.Stretch, int(math.Min(1, scale)*float64(condensed.SummaryTokens))
		return result, nil
	}
	call.Emit(event.Event{
		Kind: event.Condensed, Detail: fmt.Sprint("stage ", result.Stage),
		Text: fmt.Sprintf("from %d to %d tokens", before.Tokens, root.Tokens), Elapsed: time.Since(start),
	})
	return result, nil
}

// Real tokenizers lie between these multiples of the estimate, so a count outside them says nothing of the text.
const leastScale, mostScale = 0.6, 4

// tokenScale is how many tokens the server counted for each one estimated.
func tokenScale(counted, preamble int, messages []*llm.Message) float64 {
	estimated, thinking := preamble+condenser.Tokens(messages), 0
	for _, m := range messages {
		thinking += llm.EstimateTokens(m.Thinking)
	}
	scale := float64(counted) / float64(estimated)
	// Many servers leave out old thinking, which must not pass for a frugal tokenizer.
	if thinking > 0 && scale < 1 {
		scale = min(1, float64(counted)/float64(estimated-thinking))
	}
	return min(max(scale, leastScale), mostScale)
}

// preamble estimates the part of a request that condensing cannot touch.
func (t *turns) preamble(system string, names []string) int {
	tokens := llm.EstimateTokens(system)
	for _, name := range names {
		o, _ := t.offer(name) // the request was made with it
		tokens += o.tokens
	}
	return tokens
}
