package claude

import (
	"net"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

var (
	sides            = llm.Sides{User: `{"role":"user","content":[`, Assistant: `{"role":"assistant","content":[`}
	plainBlocks      = &llm.Parts{Of: blocks}
	blocksAsTheyCame = &llm.Parts{Of: signedBlocks}
)

// prompt is the tools, the system text and the messages of a request, in the order that the cache reads them.
type prompt struct {
	request      *llm.Request
	tools        []any
	parts        [][]byte    // of each message
	context      llm.Context // of the reply
	unsignedTurn bool        // the model is in the middle of calls that did not start with thinking
}

func newPrompt(address string, request *llm.Request, withThinking bool) *prompt {
	p := &prompt{request: request, parts: make([][]byte, len(request.Messages))}
	for _, tool := range slices.SortedFunc(slices.Values(request.Tools), func(a, b *llm.Tool) int { return strings.Compare(a.Name, b.Name) }) {
		p.tools = append(p.tools, value.MapOf("name", llm.WireName(tool.Name), "description", tool.Description, "input_schema", tool.WireSchema()))
	}
	p.context = llm.NewContext("claude", address, request.Model.Name, request.System, llm.JSON(p.tools))
	inCalls := false
	for i, m := range request.Messages {
		form, signed := plainBlocks, withThinking && p.context.Signed(m)
		if signed {
			form = blocksAsTheyCame
		}
		p.parts[i], p.context = form.Encode(m), p.context.Then(m, signed)
		if m.Role == llm.Assistant {
			p.unsignedTurn = len(m.Calls) > 0 && (p.unsignedTurn || !inCalls && !signed)
			inCalls = len(m.Calls) > 0
		}
	}
	return p
}

// body sets at most three of the four cache breakpoints: after the system text, and where this request
// and the one before it end. The cache looks back only 20 blocks, which a round of many calls passes.
func (p *prompt) body(fields value.Map) net.Buffers {
	messages, cached := p.request.Messages, value.MapOf("type", "ephemeral")
	if strings.TrimSpace(p.request.System) != "" {
		fields = fields.With("system", []any{text(p.request.System).With("cache_control", cached)})
	} else if last := len(p.tools) - 1; last >= 0 {
		p.tools[last] = p.tools[last].(value.Map).With("cache_control", cached)
	}
	if p.tools != nil {
		fields = fields.With("tools", p.tools)
	}
	// Writing to the cache costs extra, and a lone question is never read back.
	marks := 2
	if p.tools == nil && len(messages) == 1 {
		marks = 0
	}
	for i := len(messages) - 1; i >= 0 && marks > 0; i-- {
		if messages[i].Role != llm.Assistant && (i == len(messages)-1 || messages[i+1].Role == llm.Assistant) {
			p.parts[i] = slices.Concat(p.parts[i][:len(p.parts[i])-1], []byte(`,"cache_control":`+llm.JSON(cached)+"}"))
			marks--
		}
	}
	return sides.Body(fields, "messages", messages, p.parts)
}

func text(content string) value.Map { return value.MapOf("type", "text", "text", content) }

func blocks(m *llm.Message) (list []any) {
	if m.Role == llm.ToolResult {
		result := value.MapOf("type", "tool_result", "tool_use_id", wireID(m.CallID))
		if strings.TrimSpace(m.Text) != "" {
			result = result.With("content", m.Text)
		}
		if strings.HasPrefix(m.Text, "Error:") {
			result = result.With("is_error", true)
		}
		return []any{result}
	}
	for _, image := range m.Images {
		list = append(list, value.MapOf("type", "image", "source", value.MapOf("type", "base64", "media_type", image.MediaType, "data", image.Data)))
	}
	if shown := m.TextPart(); shown != "" {
		list = append(list, text(shown))
	}
	for _, call := range m.Calls {
		list = append(list, toolUse(call))
	}
	return list
}

func toolUse(call llm.Call) value.Map {
	return value.MapOf("type", "tool_use", "id", wireID(call.ID), "name", llm.WireName(call.Name), "input", call.WireArguments())
}

// nextCall stands for a call among a message's signed blocks.
const nextCall = ""

func signedBlocks(m *llm.Message) (list []any) {
	calls := m.Calls
	for _, stored := range m.Signed.Blocks {
		if stored == nextCall && len(calls) > 0 {
			list, calls = append(list, toolUse(calls[0])), calls[1:]
		} else if block, err := value.ParseJSON([]byte(stored)); err == nil {
			list = append(list, block)
		}
	}
	return list
}

// wireID mends the ids of other servers, such as functions.read:0.
func wireID(id string) string {
	if llm.WireName("_"+id) == "_"+id {
		return id
	}
	return llm.WireName(id)
}
