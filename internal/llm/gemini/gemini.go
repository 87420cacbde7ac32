// Package gemini speaks Google's Gemini API. The service caches a repeated prefix unasked.
package gemini

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

const (
	modelPrefix = "models/"
	hottest     = 2.0
	// leastProBudget is the least thinking that Gemini 2.5 Pro takes.
	leastProBudget = 128
)

// Provider is Google's service, or a gateway to it.
type Provider struct {
	llm.Catalog
	window int
}

// New does no I/O. A window of 0 is asked of the server.
func New(server llm.Server, window int) *Provider {
	server.IfAbsent, server.KeyHeader = "Check the network, and the provider's url in config.yaml", "X-Goog-Api-Key"
	p := &Provider{window: window}
	p.Catalog = llm.Catalog{Server: &server, Names: p.names}
	return p
}

type served struct {
	Name       string   `json:"name"`
	Window     int      `json:"inputTokenLimit"`
	MostOutput int      `json:"outputTokenLimit"`
	Thinks     bool     `json:"thinking"`
	Methods    []string `json:"supportedGenerationMethods"`
}

func (p *Provider) names(ctx context.Context) (names []string, err error) {
	var list struct {
		Models []served `json:"models"`
	}
	err = p.Server.Get(ctx, "models", &list)
	for _, model := range list.Models {
		if slices.Contains(model.Methods, "generateContent") {
			names = append(names, strings.TrimPrefix(model.Name, modelPrefix))
		}
	}
	return names, err
}

// Describe implements [llm.Provider].
func (p *Provider) Describe(ctx context.Context, name string) (*llm.Model, error) {
	path := modelPrefix + url.PathEscape(strings.TrimPrefix(name, modelPrefix))
	var about served
	err := p.Server.Get(ctx, path, &about)
	if err != nil && !llm.Withheld(err) {
		return nil, err
	}
	return &llm.Model{
		Name: name, WireName: path, Hosted: true, Unlisted: llm.NoSuchModel(err),
		Window: cmp.Or(p.window, about.Window), MostOutput: about.MostOutput, Thinks: about.Thinks,
	}, nil
}

// Chat implements [llm.Provider].
func (p *Provider) Chat(ctx context.Context, request *llm.Request, show func(llm.Piece)) (*llm.Reply, error) {
	// A signature is tied to its own part and to the model, so it outlives condensing.
	origin := llm.NewContext("gemini", p.Server.Address(), request.Model.WireName)
	s := stream{server: p.Server.Patient(request).WithQuery("alt", "sse"), draft: llm.NewDraft(request, show)}
	if err := s.server.Events(ctx, request.Model.WireName+":streamGenerateContent", body(request, origin), s.draft, s.read); err != nil {
		return nil, p.Explain(ctx, request.Model.Name, err)
	}
	if s.reason == "" {
		return nil, s.server.CutShort()
	}
	reply := s.draft.Reply(s.reason)
	if signatures := append(s.callSignatures, s.textSignature); strings.Join(signatures, "") != "" {
		origin.Sign(reply.Message, signatures)
	}
	return reply, nil
}

// isOlder knows the models that think to a budget, and demand no signatures.
func isOlder(model *llm.Model) bool { return strings.Contains(model.Name, "gemini-2") }

func generationConfig(request *llm.Request) (config value.Map) {
	if request.Temperature != nil {
		config = config.With("temperature", min(*request.Temperature, hottest))
	}
	if limit := request.OutputLimit(request.MaxTokens); limit > 0 {
		config = config.With("maxOutputTokens", limit)
	}
	if request.Schema.Len() > 0 {
		config = config.With("responseMimeType", "application/json").With("responseJsonSchema", request.Schema.Without("$schema"))
	}
	if request.Model.Thinks && request.Think != "" {
		config = config.With("thinkingConfig", thinkingConfig(request.Model, request.Think))
	}
	return config
}

func thinkingConfig(model *llm.Model, effort llm.Effort) value.Map {
	config := value.MapOf("includeThoughts", effort != llm.ThinkOff)
	switch {
	case effort == llm.ThinkOn:
		return config
	case isOlder(model) && strings.Contains(model.Name, "pro"):
		return config.With("thinkingBudget", max(effort.Budget(), leastProBudget))
	case isOlder(model):
		return config.With("thinkingBudget", effort.Budget())
	case effort == llm.ThinkMedium: // not every model has this level
		return config
	}
	return config.With("thinkingLevel", strings.ToUpper(effort.Level()))
}
