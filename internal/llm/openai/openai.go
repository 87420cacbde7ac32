// Package openai speaks the chat completions API, to OpenAI itself and to the
// servers that follow it, such as vLLM, llama.cpp and LM Studio.
package openai

import (
	"context"
	"encoding/base64"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
)

const mostHostedTools = 128

// Options are the settings that only this protocol has.
type Options struct {
	Hosted bool // OpenAI's own service, which refuses fields that it does not know
	Window int  // 0 to ask the server
}

// Provider is a server of chat completions.
type Provider struct {
	llm.Catalog
	server  llm.Server
	options Options
}

// New does no I/O.
func New(server llm.Server, options Options) *Provider {
	server.IfAbsent = "Start the server, or correct the provider's url in config.yaml"
	p := &Provider{server: server, options: options}
	p.Catalog = llm.Catalog{Server: &p.server, Names: p.names}
	return p
}

// Chat implements [llm.Provider].
func (p *Provider) Chat(ctx context.Context, request *llm.Request, show func(llm.Piece)) (*llm.Reply, error) {
	if p.options.Hosted && len(request.Tools) > mostHostedTools {
		return nil, failure.New(failure.Limit, "OpenAI takes at most %d tools, and this step offers %d: list the ones it needs under `tools`", mostHostedTools, len(request.Tools))
	}
	s := stream{server: p.server.Patient(request), draft: llm.NewDraft(request, show)}
	err := s.server.Events(ctx, "chat/completions", format.Body(p.fields(request), request), s.draft, s.read)
	if err == nil {
		return s.reply()
	}
	if plainer := retreat(request, err); plainer != nil {
		return p.Chat(ctx, plainer, show)
	}
	return nil, p.Explain(ctx, request.Model.Name, err)
}

func (p *Provider) fields(request *llm.Request) value.Map {
	name, hosted := request.Model.WireName, p.options.Hosted
	fields := value.MapOf("model", name, "stream", true, "stream_options", value.MapOf("include_usage", true))
	reasons := hosted && isReasoningModel(name)
	if request.Temperature != nil && !reasons {
		fields = fields.With("temperature", *request.Temperature)
	}
	if limit := request.OutputLimit(request.MaxTokens); limit > 0 && hosted {
		fields = fields.With("max_completion_tokens", limit)
	} else if limit > 0 {
		fields = fields.With("max_tokens", limit)
	}
	if request.RequireCall && hosted {
		fields = fields.With("tool_choice", "required")
	}
	// OpenAI refuses a schema for anything but an object.
	if request.Schema.Len() > 0 && (!hosted || request.Schema.Get("type") == "object") {
		var schema any = request.Schema
		if request.Model.XGrammar {
			schema = forXGrammar(schema)
		}
		fields = fields.With("response_format", value.MapOf("type", "json_schema", "json_schema", value.MapOf("name", "reply", "schema", schema)))
	}
	switch {
	case request.Think == "":
	case reasons, request.Think == noEffort, !hosted && strings.Contains(strings.ToLower(name), "gpt-oss"):
		fields = fields.With("reasoning_effort", request.Think.Level())
	case !hosted: // the second name is that of DeepSeek's and Granite's templates
		thinks := request.Think != llm.ThinkOff
		fields = fields.With("chat_template_kwargs", value.MapOf("enable_thinking", thinks, "thinking", thinks))
	}
	return fields
}

// isReasoningModel knows OpenAI's models that take an effort and refuse a temperature.
func isReasoningModel(name string) bool {
	oSeries := len(name) > 1 && name[0] == 'o' && name[1] >= '1' && name[1] <= '9'
	version, isGPT := strings.CutPrefix(name, "gpt-")
	return oSeries || isGPT && strings.IndexAny(version, "56789") == 0 && !strings.Contains(name, "chat")
}

var format = &llm.Format{
	Message: message,
	Tool:    func(tool *llm.Tool) value.Map { return tool.Declaration(tool.Schema) },
}

func message(m *llm.Message) value.Map {
	wire := value.MapOf("role", string(m.Role), "content", content(m))
	if m.Role == llm.ToolResult {
		return wire.With("tool_call_id", m.CallID)
	}
	if len(m.Calls) == 0 {
		return wire
	}
	calls := make([]any, len(m.Calls))
	for i, call := range m.Calls {
		calls[i] = value.MapOf("id", call.ID, "type", "function", "function",
			value.MapOf("name", llm.WireName(call.Name), "arguments", llm.JSON(call.Arguments)))
	}
	if m.ThinkingField == reasoningField || m.ThinkingField == olderReasoningField {
		wire = wire.With(m.ThinkingField, m.Thinking)
	}
	return wire.With("tool_calls", calls)
}

func content(m *llm.Message) any {
	if len(m.Images) == 0 {
		return m.Text
	}
	parts := []any{value.MapOf("type", "text", "text", m.Text)}
	for _, image := range m.Images {
		parts = append(parts, value.MapOf("type", "image_url", "image_url",
			value.MapOf("url", "data:"+image.MediaType+";base64,"+base64.StdEncoding.EncodeToString(image.Data))))
	}
	return parts
}
