package constrain

import (
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

func replySchema(request *llm.Request, answer value.Map) value.Map {
	var choices []any
	for _, tool := range request.Tools {
		name := value.MapOf("type", "string", "enum", []any{tool.Name})
		choices = append(choices, exactly(value.MapOf(toolField, name, argumentsField, forGrammar(tool.Schema))))
	}
	if answer.Len() == 0 {
		answer = value.MapOf("type", "string")
	}
	if !request.RequireCall {
		choices = append(choices, exactly(value.MapOf(answerField, answer)))
	}
	return value.MapOf("anyOf", choices)
}

func exactly(properties value.Map) value.Map {
	return value.MapOf("type", "object", "properties", properties, "required", value.From(properties.Keys()), "additionalProperties", false)
}

// forGrammar forbids the arguments that a tool does not have, and leaves out what only a reader needs.
func forGrammar(schema value.Map) value.Map {
	schema = schema.Without("description").Without("default")
	if schema.Len() == 0 { // llama.cpp reads an empty schema as "any object"
		return value.MapOf("type", []any{"string", "number", "boolean", "array", "object", "null"})
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if inner, ok := schema.Get(keyword).(value.Map); ok {
			schema = schema.With(keyword, forGrammar(inner))
		}
	}
	properties, listed := schema.Get("properties").(value.Map)
	if !listed {
		return schema
	}
	var closed value.Builder
	for name := range properties.All() {
		closed.Set(name, forGrammar(value.Field[value.Map](properties, name)))
	}
	return value.Merge(value.MapOf("additionalProperties", false), schema.With("properties", closed.Map()))
}

// describeArguments writes a line for each, which a small model reads better than a schema.
func describeArguments(text *strings.Builder, schema value.Map) {
	properties, required := value.Field[value.Map](schema, "properties"), value.Field[[]any](schema, "required")
	for name := range properties.All() {
		property := value.Field[value.Map](properties, name)
		shape := property.Without("description")
		kind, simple := shape.Get("type").(string)
		if !simple || shape.Len() > 1 {
			kind = llm.JSON(shape)
		}
		if !slices.Contains(required, any(name)) {
			kind += ", optional"
		}
		fmt.Fprintln(text, strings.TrimSpace(fmt.Sprintf("- %s (%s) %s", name, kind, value.Field[string](property, "description"))))
	}
}
