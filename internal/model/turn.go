package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/tools"
)

type turnArgs struct {
	Model        string       `json:"model,omitempty" doc:"PROVIDER/MODEL; else the configured one"`
	System       string       `json:"system,omitempty" doc:"The system prompt; else the conversation's"`
	Conversation string       `json:"conversation,omitempty" doc:"The handle of the conversation to go on with"`
	Results      []callResult `json:"results,omitempty" doc:"Answers to the previous turn's calls"`
	Say          string       `json:"say,omitempty" doc:"The user's text, which follows the results"`
	Files        []string     `json:"files,omitempty" path:"read" doc:"Text files and images to show the model"`
	Tools        []string     `json:"tools,omitempty" doc:"The names of the tools to offer"`
	Constrain    bool         `json:"constrain,omitempty" doc:"Hold a self-hosted model to JSON that calls one tool or answers"`
	RequireCall  bool         `json:"require_call,omitempty" doc:"Allow no answer but a call, where the server can see to it"`
	Schema       *value.Map   `json:"schema,omitempty" doc:"The JSON Schema that the reply must match"`
	Temperature  *float64     `json:"temperature,omitempty" doc:"0 for the likeliest reply; higher for more varied ones"`
	MaxTokens    int          `json:"max_tokens,omitempty" doc:"The longest reply"`
	Think        any          `json:"think,omitempty" doc:"true, false, low, medium or high, for models that think"`
}

type callResult struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

type turnResult struct {
	Text         string     `json:"text"`
	Calls        []llm.Call `json:"calls"`
	Finish       llm.Finish `json:"finish" enum:"stop,calls,length,empty,refused,other"`
	Data         any        `json:"data" doc:"The reply as a value, if it matches the schema"`
	Problem      string     `json:"problem" doc:"Why the reply does not match the schema, worded for the model"`
	Conversation string     `json:"conversation"`
	Model        string     `json:"model"`
	Usage        turnUsage  `json:"usage"`
	Window       int        `json:"window" doc:"In tokens; 0 if unknown"`
	Tokens       int        `json:"tokens" doc:"The size of the conversation after this turn"`
}

type turnUsage struct {
	Input  int     `json:"input"`
	Cached int     `json:"cached" doc:"The part of input that was read from the cache"`
	Output int     `json:"output"`
	Cost   float64 `json:"cost"`
}

// turns runs model_turn.
type turns struct {
	models        *Models
	conversations conversations
	registry      tools.Registry
	offers        sync.Map // *tools.Tool → offer
}

// offer is a tool as it is shown to models.
type offer struct {
	tool   *llm.Tool
	tokens int
}

// Tools returns the model nodes. They read registry only when called, so it may be filled in later.
func (m *Models) Tools(objects Objects, registry tools.Registry) []*tools.Tool {
	t := &turns{models: m, conversations: conversations{objects: objects}, registry: registry}
	return []*tools.Tool{tools.New(tools.Spec{
		Name: "model_turn", Bucket: "engine", Effect: tools.Read,
		Description: "Run one turn of a conversation with a model. It runs none of the calls that the model makes, and does not retry.",
	}, t.run), m.infoTool()}
}

func (t *turns) run(ctx context.Context, call *tools.Call, args turnArgs) (*turnResult, error) {
	before, err := t.conversations.load(args.Conversation)
	if err != nil {
		return nil, err
	}
	added, err := newMessages(call, before, args)
	if err != nil {
		return nil, err
	}
	maskPrompt(ctx, &args, added)
	request, err := t.request(before, added, args)
	if err != nil {
		return nil, err
	}
	var schema *replySchema
	if args.Schema != nil {
		if schema, err = compileSchema(*args.Schema); err != nil {
			return nil, err
		}
		schema.impose(request)
	}
	target, err := t.models.find(ctx, args.Model)
	if err != nil {
		return nil, err
	}
	request.Model = target.model

	start := time.Now()
	reply, err := target.chat(ctx, request, args.Constrain, schema, progress(ctx, call))
	if err != nil {
		return nil, err
	}
	elapsed := time.Since(start)
	maskMessages(ctx, reply.Message)

	result := &turnResult{
		Text: reply.Message.Text, Calls: reply.Message.Calls, Finish: reply.Finish, Model: target.name, Window: target.model.Window,
		Usage: turnUsage{reply.Usage.Input, reply.Usage.CacheRead, reply.Usage.Output, target.price.of(reply.Usage)},
	}
	if schema != nil && reply.Finish != llm.Calls {
		result.Data, result.Problem = schema.read(reply)
	}
	next := nextLink(before, added, args, reply)
	// Some servers count only what was not in their cache. No tokenizer is this far below the estimate.
	if reply.Usage.Input < request.InputTokens/4 {
		next.Tokens += request.InputTokens - reply.Usage.Input
	}
	offered := slices.Compact(slices.Sorted(slices.Values(args.Tools)))
	result.Tokens, next.Preamble = next.Tokens, t.preamble(cmp.Or(args.System, before.system), offered)
	if result.Conversation, err = t.conversations.extend(before, next); err != nil {
		return nil, err
	}
	call.Emit(event.Event{Kind: event.ModelTurn, Detail: target.name, Text: summary(reply), Elapsed: elapsed})
	return result, nil
}

// newMessages is what the turn adds before the reply: a result for each open call, then the user's words.
func newMessages(call *tools.Call, before *link, args turnArgs) ([]*llm.Message, error) {
	open := before.openCalls()
	added := make([]*llm.Message, len(open), len(open)+2)
	for i, c := range open {
		added[i] = &llm.Message{Role: llm.ToolResult, CallID: c.ID, ToolName: c.Name, Text: llm.Unanswered}
		if c.Problem != "" {
			added[i].Text = "Error: " + c.Problem
		}
	}
	for _, result := range args.Results {
		i := slices.IndexFunc(open, func(c llm.Call) bool { return c.ID == result.ID })
		if i < 0 {
			return nil, failure.New(failure.Input, "results: the conversation's last turn made no call with the id %q", result.ID)
		}
		added[i].Text = result.Text
	}
	if strings.TrimSpace(args.Say) == "" && len(args.Files) == 0 {
		return added, nil
	}
	message, err := userMessage(call, args.Say, args.Files)
	return append(added, message), err
}

func (t *turns) request(before *link, added []*llm.Message, args turnArgs) (*llm.Request, error) {
	think, _ := value.Text(args.Think)
	request := &llm.Request{
		System: cmp.Or(args.System, before.system), Messages: llm.Paired(append(before.history(len(added)), added...)),
		Temperature: args.Temperature, MaxTokens: args.MaxTokens, Think: llm.Effort(think), RequireCall: args.RequireCall && len(args.Tools) > 0,
	}
	switch last := len(request.Messages) - 1; {
	case last < 0, request.Messages[last].Role == llm.Assistant:
		return nil, failure.New(failure.Input, "the prompt is empty, so the model has nothing to answer")
	case args.MaxTokens < 0:
		return nil, failure.New(failure.Input, "max_tokens is %d, and cannot be negative", args.MaxTokens)
	case args.Temperature != nil && (!(*args.Temperature >= 0) || math.IsInf(*args.Temperature, 0)):
		return nil, failure.New(failure.Input, "temperature is %v, and must be 0 or more", *args.Temperature)
	case !slices.Contains([]llm.Effort{"", llm.ThinkOff, llm.ThinkOn, llm.ThinkLow, llm.ThinkMedium, llm.ThinkHigh}, request.Think):
		return nil, failure.New(failure.Input, "think: %s is not one of: true, false, low, medium, high", value.Describe(args.Think))
	}
	preamble := llm.EstimateTokens(request.System)
	for _, name := range args.Tools {
		o, err := t.offer(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(request.Tools, o.tool) {
			request.Tools, preamble = append(request.Tools, o.tool), preamble+o.tokens
		}
	}
	// The count of the earlier turns includes their system prompt and tools.
	request.InputTokens = max(before.Tokens, preamble)
	for _, m := range added {
		request.InputTokens += m.Tokens()
	}
	return request, nil
}

func (t *turns) offer(name string) (offer, error) {
	tool, err := t.registry.Find(name)
	if err != nil {
		return offer{}, err
	}
	o, ok := t.offers.Load(tool)
	if !ok {
		shown := &llm.Tool{Name: tool.Name, Description: tool.Description, Schema: inlineReferences(tool.Args().Schema())}
		o, _ = t.offers.LoadOrStore(tool, offer{shown, llm.EstimateTokens(llm.JSON(shown.Declaration(shown.Schema)))})
	}
	return o.(offer), nil
}

func nextLink(before *link, added []*llm.Message, args turnArgs, reply *llm.Reply) *link {
	next := &link{Parent: args.Conversation, Messages: added, Tokens: reply.Usage.Input}
	if args.System != before.system {
		next.System = args.System
	}
	// Servers refuse an assistant message with nothing in it.
	if m := reply.Message; m.Text != "" || len(m.Calls) > 0 {
		next.Messages = append(added, m)
		next.Tokens += min(reply.Usage.Output, m.Tokens())
	}
	return next
}

func summary(reply *llm.Reply) string {
	text := fmt.Sprintf("%d → %d tokens", reply.Usage.Input, reply.Usage.Output)
	switch reply.Finish {
	case llm.Length:
		text += ", cut off"
	case llm.Empty, llm.Refused:
		text += ", " + string(reply.Finish)
	}
	return text
}
