package ollama

import (
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

var format = &llm.Format{
	Message: message,
	Tool:    func(tool *llm.Tool) value.Map { return tool.Declaration(spellOut(tool.Schema)) },
}

func message(m *llm.Message) value.Map {
	wire := value.MapOf("role", string(m.Role), "content", m.Text)
	if m.Role == llm.ToolResult {
		wire = wire.With("tool_name", llm.WireName(m.ToolName)).With("tool_call_id", m.CallID)
	}
	var images, calls []any
	for _, image := range m.Images {
		images = append(images, image.Data)
	}
	if images != nil {
		wire = wire.With("images", images)
	}
	for _, call := range m.Calls {
		calls = append(calls, value.MapOf("id", call.ID, "function", value.MapOf("name", llm.WireName(call.Name), "arguments", call.Arguments)))
	}
	if calls != nil {
		wire = wire.With("tool_calls", calls)
	}
	if calls != nil && m.Thinking != "" && (m.ThinkingField == "thinking" || m.ThinkingField == "") {
		wire = wire.With("thinking", m.Thinking)
	}
	return wire
}

// spellOut repeats, in each property's description, the keywords that Ollama
// drops before the model sees the schema.
func spellOut(schema value.Map) value.Map {
	properties := value.Field[value.Map](schema, "properties")
	if properties.Len() == 0 {
		return schema
	}
	var spelled value.Builder
	for name, v := range properties.All() {
		property, _ := v.(value.Map)
		var dropped []string
		for keyword, setting := range property.All() {
			switch keyword {
			case "anyOf", "type", "items", "description", "enum", "properties", "required":
			case "additionalProperties":
				dropped = append(dropped, "each value: "+llm.JSON(setting))
			default:
				dropped = append(dropped, keyword+": "+llm.JSON(setting))
			}
		}
		if dropped != nil {
			description := value.Field[string](property, "description") + " (" + strings.Join(dropped, ", ") + ")"
			property = property.With("description", strings.TrimSpace(description))
		}
		spelled.Set(name, spellOut(property))
	}
	return schema.With("properties", spelled.Map())
}
