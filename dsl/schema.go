package dsl

import (
	"maps"
	"slices"

	"ax/dsl/value"
)

var object = value.MapOf

// Schema is the JSON Schema of playbooks, for editors. tools holds each tool's
// arguments. It describes the shape only: the checker finds far more.
func Schema(tools map[string]*value.Type) value.Map {
	scalar := object("type", []any{"string", "number", "boolean"})
	ref := func(name string) value.Map { return object("$ref", "#/definitions/"+name) }
	listOrOne := func(item value.Map) value.Map {
		return object("anyOf", []any{object("type", "array", "items", item), item})
	}
	check := closed(object("run", scalar, "file", scalar, "review", scalar, "playbook", scalar, "with", object()))
	input := closed(object(
		"type", enumType(inputKinds...).Schema(), "default", object(), "optional", value.BoolType.Schema(),
		"enum", object("type", "array"), "description", scalar,
	))
	toolNames := slices.Sorted(maps.Keys(tools))
	shapes := map[string]value.Map{
		"inputs":      object("type", "object", "additionalProperties", object("anyOf", []any{input, enumType(inputKinds...).Schema(), object("type", "null")})),
		"permissions": shapeOf(value.TypeFor[Permissions]()),
		"limits":      shapeOf(value.TypeFor[Limits]()),
		"triggers": listOrOne(closed(object(
			"schedule", scalar, "watch", scalar, "webhook", scalar, "hotkey", scalar, "timezone", scalar, "with", object("type", "object"),
			"missed", MissedType().Schema(), "overlap", OverlapType().Schema(),
		))),
		"states": ref("machine"), "finally": ref("machine"), "parallel": ref("machine"),
		"vars": object("type", "object"), "env": object("type", "object"), "set": object("type", "object"),
		"value": object(), "outputs": object(), "for_each": object(), "with": object("type", []any{"object", "string"}),
		"tool":   enumType(toolNames...).Schema(),
		"retry":  object("anyOf", []any{scalar, closed(object("times", scalar, "delay", scalar, "backoff", scalar, "if", scalar))}),
		"verify": listOrOne(object("anyOf", []any{scalar, check})),
		"next":   listOrOne(object("anyOf", []any{scalar, closed(object("if", scalar, "to", scalar))})),
	}
	describe := func(keys []key) value.Map {
		var b value.Builder
		for _, k := range keys {
			shape, ok := shapes[k.name]
			if !ok {
				shape = scalar
			}
			b.Set(k.name, shape.With("description", k.doc))
		}
		return closed(b.Map())
	}

	var withs []any
	with := func(condition value.Map, args *value.Type) {
		withs = append(withs, object("if", condition, "then", object("properties", object("with", shapeOf(args).With("type", []any{"object", "string"})))))
	}
	for _, action := range []Action{LLM, Agent, Ask, Fail} {
		with(object("required", []any{string(action)}), action.Args())
	}
	for _, name := range toolNames {
		with(object("required", []any{"tool"}, "properties", object("tool", object("const", name))), tools[name])
	}
	state := describe(slices.Concat(actionKeys, modifierKeys)).With("type", []any{"object", "null"}).With("allOf", withs)
	return value.Merge(
		object("$schema", "http://json-schema.org/draft-07/schema#", "title", "ax playbook"),
		describe(playbookKeys),
		object("required", []any{"states"}, "definitions", object("machine", object("type", "object", "minProperties", 1, "additionalProperties", state))),
	)
}

func closed(properties value.Map) value.Map {
	return object("type", "object", "properties", properties, "additionalProperties", false)
}

// shapeOf names an object's fields but leaves their types open, since any of them may be an expression.
func shapeOf(t *value.Type) value.Map {
	var b value.Builder
	for _, f := range t.Fields {
		shape := object("description", f.Doc)
		if len(f.Type.Enum) > 0 {
			shape = shape.With("examples", f.Type.Enum)
		}
		b.Set(f.Name, shape)
	}
	return closed(b.Map()).With("additionalProperties", t.Elem != nil)
}
