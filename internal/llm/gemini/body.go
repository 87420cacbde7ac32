package gemini

import (
	"net"

	"ax/dsl/value"
	"ax/internal/llm"
)

// noSignature is what the service takes for a call that another model made.
const noSignature = "skip_thought_signature_validator"

var (
	sides       = llm.Sides{User: `{"role":"user","parts":[`, Assistant: `{"role":"model","parts":[`}
	plainParts  = &llm.Parts{Of: func(m *llm.Message) []any { return parts(m, nil) }}
	signedParts = &llm.Parts{Of: func(m *llm.Message) []any { return parts(m, m.Signed.Blocks) }}
	waivedParts = &llm.Parts{Of: func(m *llm.Message) []any { return parts(m, []string{noSignature}) }}
)

func body(request *llm.Request, origin llm.Context) net.Buffers {
	fields := value.MapOf("generationConfig", generationConfig(request))
	if request.System != "" {
		fields = fields.With("systemInstruction", value.MapOf("parts", []any{value.MapOf("text", request.System)}))
	}
	var declarations []any
	for _, tool := range request.Tools {
		declarations = append(declarations, value.MapOf("name", llm.WireName(tool.Name), "description", tool.Description, "parametersJsonSchema", tool.WireSchema()))
	}
	if declarations != nil {
		fields = fields.With("tools", []any{value.MapOf("functionDeclarations", declarations)})
	}
	if request.RequireCall {
		fields = fields.With("toolConfig", value.MapOf("functionCallingConfig", value.MapOf("mode", "ANY")))
	}
	encoded := make([][]byte, len(request.Messages))
	for i, m := range request.Messages {
		form := plainParts
		if origin.Signed(m) {
			form = signedParts
		} else if len(m.Calls) > 0 && !isOlder(request.Model) {
			form = waivedParts
		}
		encoded[i] = form.Encode(m)
	}
	return sides.Body(fields, "contents", request.Messages, encoded)
}

// parts takes the signatures of the calls, followed by that of the text. Any may be empty or left out.
func parts(m *llm.Message, signatures []string) (list []any) {
	add := func(part value.Map, signature int) {
		if signature < len(signatures) && signatures[signature] != "" {
			part = part.With("thoughtSignature", signatures[signature])
		}
		list = append(list, part)
	}
	if m.Role == llm.ToolResult {
		return []any{value.MapOf("functionResponse", value.MapOf("id", m.CallID, "name", llm.WireName(m.ToolName), "response", value.MapOf("output", m.Text)))}
	}
	for _, image := range m.Images {
		list = append(list, value.MapOf("inlineData", value.MapOf("mimeType", image.MediaType, "data", image.Data)))
	}
	if text := m.TextPart(); text != "" {
		add(value.MapOf("text", text), len(m.Calls))
	}
	for i, call := range m.Calls {
		add(value.MapOf("functionCall", value.MapOf("id", call.ID, "name", llm.WireName(call.Name), "args", call.WireArguments())), i)
	}
	return list
}
