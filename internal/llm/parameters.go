package llm

import (
	"strings"

	"ax/dsl/value"
)

// wireParameter is a parameter's name as Claude and Gemini accept it.
func wireParameter(name string) string { return wireName(name, "") }

func renameKeys(m value.Map, rename func(string) string) value.Map {
	var renamed value.Builder
	for key, v := range m.All() {
		renamed.Set(rename(key), v)
	}
	return renamed.Map()
}

// WireSchema is the tool's schema with the names of its parameters in ASCII. A description tells the name that was lost.
func (t *Tool) WireSchema() value.Map {
	var properties value.Builder
	for name, v := range value.Field[value.Map](t.Schema, "properties").All() {
		wire := wireParameter(name)
		if property, ok := v.(value.Map); ok && wire != name {
			v = property.With("description", strings.TrimSpace(name+": "+value.Field[string](property, "description")))
		}
		properties.Set(wire, v)
	}
	schema := t.Schema.With("type", "object").With("properties", properties.Map())
	var required []any
	for _, name := range value.Field[[]any](schema, "required") {
		text, _ := value.Text(name)
		required = append(required, wireParameter(text))
	}
	if required != nil {
		schema = schema.With("required", required)
	}
	return schema
}

// WireArguments are the arguments under the names of [Tool.WireSchema].
func (c Call) WireArguments() value.Map { return renameKeys(c.Arguments, wireParameter) }

// ownArguments is the reverse of [Call.WireArguments].
func (t *Tool) ownArguments(arguments value.Map) value.Map {
	properties := value.Field[value.Map](t.Schema, "properties")
	return renameKeys(arguments, func(sent string) string {
		if properties.Get(sent) == nil {
			for _, name := range properties.Keys() {
				if wireParameter(name) == sent {
					return name
				}
			}
		}
		return sent
	})
}
