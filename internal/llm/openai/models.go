package openai

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ax/engine/failure"
	"ax/internal/llm"
)

// served is an entry of a list of models. The lengths that a model was trained
// for are left out on purpose: the server may have loaded it with less.
type served struct {
	ID           string `json:"id"`
	Owner        string `json:"owned_by"`
	Base         string `json:"parent"` // of a LoRA adapter, which has no window of its own
	VLLMWindow   int    `json:"max_model_len"`
	StudioWindow int    `json:"loaded_context_length"`
	Meta         struct {
		Window     int `json:"n_ctx"`
		Parameters int `json:"n_params"`
	} `json:"meta"`
}

type modelList []served

func (l modelList) names() []string {
	names := make([]string, len(l))
	for i, m := range l {
		names[i] = m.ID
	}
	return names
}

// find is empty if the list does not say. A server of one model may answer to any name.
func (l modelList) find(name string) served {
	for _, m := range l {
		if m.ID == name || len(l) == 1 {
			return m
		}
	}
	return served{}
}

func (l modelList) window(name string) int {
	m := l.find(name)
	return cmp.Or(m.VLLMWindow, m.Meta.Window, m.StudioWindow, l.find(m.Base).VLLMWindow)
}

// thinksByName guesses, since no server of this protocol says.
func thinksByName(name string) bool {
	name = strings.ToLower(name)
	hybrid := strings.Contains(name, "qwen3") && !llm.ContainsAny(name, "instruct", "coder")
	return hybrid || isReasoningModel(name) || llm.ContainsAny(name, "gpt-oss", "deepseek-r1", "qwq", "magistral", "think", "reason")
}

func list(ctx context.Context, server *llm.Server, path string) (modelList, error) {
	var answer struct {
		Data modelList `json:"data"`
	}
	err := server.Get(ctx, path, &answer)
	return answer.Data, err
}

func (p *Provider) names(ctx context.Context) ([]string, error) {
	models, err := list(ctx, &p.server, "models")
	if err == nil {
		err = p.refuseOllama(ctx, models)
	}
	return models.names(), err
}

// Describe implements [llm.Provider].
func (p *Provider) Describe(ctx context.Context, name string) (*llm.Model, error) {
	model := &llm.Model{Name: name, WireName: name, Window: p.options.Window, Hosted: p.options.Hosted}
	models, err := list(ctx, &p.server, "models")
	if err != nil && !llm.Withheld(err) {
		return nil, err
	}
	if err := p.refuseOllama(ctx, models); err != nil {
		return nil, err
	}
	anyName := len(models) == 0 || len(models) == 1 && models[0].Owner == "llamacpp"
	model.Unlisted = !anyName && !slices.Contains(models.names(), name)
	model.Window = cmp.Or(model.Window, models.window(name))
	model.Parameters, model.Thinks = models.find(name).Meta.Parameters, thinksByName(name)
	model.XGrammar = slices.Contains([]string{"vllm", "sglang"}, models.find(name).Owner)
	if !p.options.Hosted && (model.Window == 0 || models.find(name).Owner == "llamacpp") {
		p.askLoaded(ctx, model)
	}
	return model, nil
}

// root is the server without /v1, where each program keeps its own API.
func (p *Provider) root() *llm.Server {
	root, address := p.server, *p.server.URL
	address.Path = strings.TrimSuffix(address.Path, "/v1")
	root.URL = &address
	return &root
}

// askLoaded asks as llama.cpp, and then as LM Studio, would be asked.
func (p *Provider) askLoaded(ctx context.Context, model *llm.Model) {
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Template struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	if p.root().WithQuery("model", model.Name).Get(ctx, "props", &props) == nil {
		model.Window = cmp.Or(model.Window, props.Settings.Window)
		// It takes tools all the same, and the model never sees them.
		model.NoTools = props.Template.Tools != nil && !*props.Template.Tools
	}
	if model.Window == 0 {
		models, _ := list(ctx, p.root(), "api/v0/models")
		model.Window = models.window(model.Name)
	}
}

// refuseOllama stops a mistake that would lose input, and could send it to Ollama's cloud.
func (p *Provider) refuseOllama(ctx context.Context, models modelList) error {
	if !slices.ContainsFunc(models, func(m served) bool { return m.Owner == "library" }) {
		return nil
	}
	var answer struct {
		Version string `json:"version"`
	}
	root := p.root()
	if root.Get(ctx, "api/version", &answer) != nil || answer.Version == "" {
		return nil
	}
	return failure.New(failure.Model, "%s is Ollama, which at this address cuts long prompts without saying so. Give the provider `kind: ollama` and `url: %s`", p.server.Address(), root.Address())
}
