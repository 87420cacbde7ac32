// Package claude speaks Anthropic's Messages API.
package claude

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
)

// What a Claude model may be able to do, besides what all can.
const (
	thinksAdaptively llm.Capability = "adaptive"
	thinksToBudget   llm.Capability = "enabled"
	stopsThinking    llm.Capability = "disabled"
	takesEffort      llm.Capability = "effort"
)

const (
	usualOutput   = 32_000 // the API demands a limit
	unknownOutput = 8192   // for a model whose own limit is not told
	leastBudget   = 1024
)

// Provider is Anthropic's service, or a gateway to it.
type Provider struct {
	llm.Catalog
	window int
}

// New does no I/O. A window of 0 is asked of the server.
func New(server llm.Server, window int) *Provider {
	server.IfAbsent = "Check the network, and the provider's url in config.yaml"
	server.KeyHeader, server.Header = "X-Api-Key", http.Header{"Anthropic-Version": {"2023-06-01"}}
	p := &Provider{window: window}
	p.Catalog = llm.Catalog{Server: &server, Names: p.names}
	return p
}

func (p *Provider) names(ctx context.Context) (names []string, err error) {
	var list struct {
		Data []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	err = p.Server.Get(ctx, "models", &list)
	for _, model := range list.Data {
		names = append(names, model.ID)
	}
	return names, err
}

type support struct {
	Supported bool `json:"supported"`
}

// Describe implements [llm.Provider].
func (p *Provider) Describe(ctx context.Context, name string) (*llm.Model, error) {
	var about struct {
		Window       int `json:"max_input_tokens"`
		MostOutput   int `json:"max_tokens"`
		Capabilities struct {
			Effort   support `json:"effort"`
			Thinking struct {
				Types map[llm.Capability]support `json:"types"`
			} `json:"thinking"`
		} `json:"capabilities"`
	}
	err := p.Server.Get(ctx, "models/"+url.PathEscape(name), &about)
	if err != nil && !llm.Withheld(err) {
		return nil, err
	}
	model := &llm.Model{Name: name, WireName: name, Hosted: true, Window: cmp.Or(p.window, about.Window), MostOutput: about.MostOutput, Unlisted: llm.NoSuchModel(err)}
	for kind, s := range about.Capabilities.Thinking.Types {
		if s.Supported {
			model.Capabilities = append(model.Capabilities, kind)
		}
	}
	if about.Capabilities.Effort.Supported {
		model.Capabilities = append(model.Capabilities, takesEffort)
	}
	model.Thinks = model.Has(thinksAdaptively) || model.Has(thinksToBudget)
	return model, nil
}

// Chat implements [llm.Provider].
func (p *Provider) Chat(ctx context.Context, request *llm.Request, show func(llm.Piece)) (*llm.Reply, error) {
	reply, err := p.chat(ctx, request, true, show)
	// A signature can lapse for a reason that cannot be seen here, such as another account.
	if llm.Rejects(err, "`thinking`", "`signature`", "bound to a different conversation") {
		reply, err = p.chat(ctx, request, false, show)
	}
	return reply, p.Explain(ctx, request.Model.Name, err)
}

func (p *Provider) chat(ctx context.Context, request *llm.Request, withThinking bool, show func(llm.Piece)) (*llm.Reply, error) {
	prompt := newPrompt(p.Server.Address(), request, withThinking)
	s := stream{server: p.Server.Patient(request), draft: llm.NewDraft(request, show)}
	if err := s.server.Events(ctx, "messages", prompt.body(settings(request, prompt.unsignedTurn)), s.draft, s.read); err != nil {
		return nil, err
	}
	switch s.reason {
	case "":
		return nil, s.server.CutShort()
	case "model_context_window_exceeded":
		return nil, failure.New(failure.Overflow, "the reply from %s ran past the window of %s: send less", s.server.Address(), request.Model.Name)
	}
	reply := s.draft.Reply(finish(s.reason))
	if blocks := s.signedBlocks(); blocks != nil {
		prompt.context.Sign(reply.Message, blocks)
	}
	return reply, nil
}

func finish(reason string) llm.Finish {
	switch reason {
	case "end_turn", "stop_sequence":
		return llm.Stop
	case "tool_use":
		return llm.Calls
	case "max_tokens":
		return llm.Length
	case "refusal":
		return llm.Refused
	}
	return llm.Other
}

// settings never force a tool, which newer models refuse.
func settings(request *llm.Request, unsignedTurn bool) value.Map {
	model := request.Model
	limit := request.OutputLimit(cmp.Or(request.MaxTokens, min(usualOutput, cmp.Or(model.MostOutput, unknownOutput))))
	fields := value.MapOf("model", model.WireName, "stream", true, "max_tokens", limit)
	wanted := request.Think != "" && request.Think != llm.ThinkOff
	budget := min(request.Think.Budget(), limit/2)
	switch {
	case wanted && model.Has(thinksAdaptively):
		fields = fields.With("thinking", value.MapOf("type", "adaptive"))
	case wanted && model.Has(thinksToBudget) && budget >= leastBudget && !unsignedTurn:
		return fields.With("thinking", value.MapOf("type", "enabled", "budget_tokens", budget))
	case request.Think == llm.ThinkOff && model.Has(stopsThinking):
		fields = fields.With("thinking", value.MapOf("type", "disabled"))
	case request.Think == llm.ThinkOff && model.Has(takesEffort):
		fields = fields.With("output_config", value.MapOf("effort", request.Think.Level()))
	}
	if wanted && request.Think != llm.ThinkOn && model.Has(takesEffort) {
		fields = fields.With("output_config", value.MapOf("effort", request.Think.Level()))
	}
	// Newer models refuse a temperature, so it goes only to those known to be older.
	if request.Temperature != nil && model.Has(thinksToBudget) && !model.Has(thinksAdaptively) {
		fields = fields.With("temperature", min(*request.Temperature, 1))
	}
	return fields
}
