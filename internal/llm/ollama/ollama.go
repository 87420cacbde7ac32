// Package ollama speaks Ollama's native API. Its OpenAI-compatible one cannot
// set the window, and drops what does not fit without saying so.
package ollama

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
)

// Options are the settings that only Ollama has.
type Options struct {
	Window      int    // 0 to choose one for each model
	KeepAlive   string // a duration or seconds; "" for the server's default
	AllowCloud  bool
	CloudAdvice string // ends the refusal of a cloud model
}

// Provider is an Ollama server.
type Provider struct {
	server  llm.Server
	options Options
}

// New does no I/O.
func New(server llm.Server, options Options) *Provider {
	server.IfAbsent = "Start Ollama with `ollama serve` (install it from ollama.com), or name your server under `providers` in config.yaml"
	return &Provider{server, options}
}

type chunk struct {
	Message struct {
		Content   string `json:"content"`
		Thinking  string `json:"thinking"`
		ToolCalls []struct {
			ID       string `json:"id"`
			Function struct {
				Name      string         `json:"name"`
				Arguments jsontext.Value `json:"arguments"`
			} `json:"function"`
		} `json:"tool_calls"`
	} `json:"message"`
	Done         bool   `json:"done"`
	DoneReason   string `json:"done_reason"`
	InputTokens  int    `json:"prompt_eval_count"`
	OutputTokens int    `json:"eval_count"`
	Error        any    `json:"error"`
}

// Chat implements [llm.Provider].
func (p *Provider) Chat(ctx context.Context, request *llm.Request, show func(llm.Piece)) (*llm.Reply, error) {
	if err := admit(request); err != nil {
		return nil, err
	}
	server := p.server.Patient(request)
	draft := llm.NewDraft(request, show)
	var reason llm.Finish
	started := false
	err := server.Stream(ctx, "api/chat", format.Body(p.fields(request), request), draft, func(line []byte) (bool, error) {
		var c chunk
		switch err := llm.Unmarshal(line, &c); {
		case err != nil && line[0] != '{' && !started:
			return false, server.Foreign(line)
		case err != nil:
			return false, server.CutShort()
		case c.Error != nil:
			return false, server.Refusal(http.StatusOK, line)
		}
		started = true
		draft.AddThinking("thinking", c.Message.Thinking)
		draft.AddText(c.Message.Content)
		for _, call := range c.Message.ToolCalls {
			draft.AddCall(call.ID, call.Function.Name, string(call.Function.Arguments))
		}
		if c.Done {
			reason, draft.Usage = finish(c.DoneReason), llm.Usage{Input: c.InputTokens, Output: c.OutputTokens}
		}
		return c.Done, nil
	})
	if err != nil {
		return nil, p.explain(ctx, request.Model.Name, err)
	}
	if reason == "" {
		return nil, server.CutShort()
	}
	return draft.Reply(reason), nil
}

func finish(reason string) llm.Finish {
	switch reason {
	case "stop", "":
		return llm.Stop
	case "length":
		return llm.Length
	}
	return llm.Other
}

// admit refuses what the model is known not to take, before it is loaded.
func admit(request *llm.Request) error {
	model := request.Model
	switch {
	case model.Lacks(llm.Vision) && slices.ContainsFunc(request.Messages, func(m *llm.Message) bool { return len(m.Images) > 0 }):
		return failure.New(failure.Model, "%s cannot read images. Choose a vision model, such as the one from `ollama pull qwen3-vl:8b`", model.Name)
	case model.CutsSilently && request.InputTokens > model.Window:
		return failure.New(failure.Overflow, "the request, of about %d tokens, does not fit the window of %s (%d): send less, or use a larger context", request.InputTokens, model.Name, model.Window)
	}
	return nil
}

func (p *Provider) fields(request *llm.Request) value.Map {
	model := request.Model
	options := value.MapOf("num_ctx", model.Window)
	if request.Temperature != nil {
		options = options.With("temperature", *request.Temperature)
	}
	if request.MaxTokens > 0 {
		options = options.With("num_predict", request.MaxTokens)
	}
	// Left to itself, Ollama drops the oldest messages, the task among them, and answers 200.
	fields := value.MapOf("model", model.WireName, "stream", true, "truncate", false, "shift", false, "options", options)
	if request.Schema.Len() > 0 {
		fields = fields.With("format", request.Schema)
	}
	switch {
	case model.Has(llm.Reasoning) && strings.ReplaceAll(model.Family, "-", "") == "gptoss":
		fields = fields.With("think", request.Think.Level())
	case model.Has(llm.Reasoning):
		fields = fields.With("think", request.Think != llm.ThinkOff)
	}
	if seconds, err := strconv.Atoi(p.options.KeepAlive); err == nil {
		fields = fields.With("keep_alive", seconds)
	} else if duration, err := value.ParseDuration(p.options.KeepAlive); err == nil {
		fields = fields.With("keep_alive", duration)
	} else if p.options.KeepAlive != "" {
		fields = fields.With("keep_alive", p.options.KeepAlive)
	}
	return fields
}
