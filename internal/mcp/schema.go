package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/schemas"
)

// flattener takes the references out of a schema. One that leads outside, back to itself or past the limit then allows any value.
type flattener struct {
	root value.Map
	open []string
	left int
}

func flatten(schema value.Map) value.Map {
	const mostReferences = 2000
	return (&flattener{root: schema, left: mostReferences}).walk(schema).(value.Map)
}

func (f *flattener) walk(v any) any {
	if list, ok := v.([]any); ok {
		list = slices.Clone(list)
		for i := range list {
			list[i] = f.walk(list[i])
		}
		return list
	}
	object, ok := v.(value.Map)
	if !ok {
		return v
	}
	var own value.Builder
	for name, held := range object.All() {
		// A property may be called $id too, but then holds a schema.
		if _, isText := held.(string); name != "$defs" && (!isText || !strings.HasPrefix(name, "$")) {
			own.Set(name, f.walk(held))
		}
	}
	ref := value.Field[string](object, "$ref")
	if !strings.HasPrefix(ref, "#/") || slices.Contains(f.open, ref) || f.left == 0 {
		return own.Map()
	}
	target := f.root
	for step := range strings.SplitSeq(ref[2:], "/") {
		target = value.Field[value.Map](target, strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
	}
	f.open, f.left = append(f.open, ref), f.left-1
	defer func() { f.open = f.open[:len(f.open)-1] }()
	return value.Merge(f.walk(target).(value.Map), own.Map())
}

// validator checks all of a flat schema. It is nil for one that Go cannot read, such as a pattern that looks ahead.
func validator(schema value.Map) func(value.Map) error {
	text, _ := value.AppendJSON(nil, schema) // it was read from JSON
	resolved, err := schemas.Compile(text)
	if err != nil {
		return nil
	}
	return func(args value.Map) error {
		var plain any
		if err := convert(args, &plain); err != nil {
			return err
		}
		if err := resolved.Validate(plain); err != nil {
			return fmt.Errorf("%s", strings.NewReplacer("validating root: ", "", "validating /properties/", "", "validating ", "").Replace(err.Error()))
		}
		return nil
	}
}

func convert(from, to any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, to)
}

// withoutNull turns "T or null", as Python writes an optional value, into T.
func withoutNull(schema value.Map) (plain value.Map, nullable bool) {
	for _, keyword := range []string{"type", "anyOf", "oneOf", "allOf"} {
		all := value.Field[[]any](schema, keyword)
		choices := slices.DeleteFunc(slices.Clone(all), func(choice any) bool {
			inner, _ := choice.(value.Map)
			return inner.Get("type") == "null" || inner.Len() == 0 && choice == "null"
		})
		if len(choices) != 1 {
			continue
		}
		if inner, ok := choices[0].(value.Map); ok {
			return value.Merge(inner, schema.Without(keyword)), len(all) > 1
		}
		return schema.With(keyword, choices[0]), len(all) > 1
	}
	return schema, false
}

// typeOf is [value.TypeOfSchema] with the choices and the descriptions, since models are shown the type.
func typeOf(v any) *value.Type {
	schema, _ := v.(value.Map)
	schema, _ = withoutNull(schema)
	t := *value.TypeOfSchema(schema.Without("items"))
	t.Enum = slices.DeleteFunc(slices.Clone(value.Field[[]any](schema, "enum")), func(choice any) bool { return choice == nil })
	if t.Kind == value.List {
		t.Elem = typeOf(schema.Get("items"))
	}
	if t.Kind == value.Object && t.Elem == nil && schema.Get("patternProperties") != nil {
		t.Elem = value.AnyType
	}
	for i := range t.Fields {
		field := &t.Fields[i]
		property, nullable := withoutNull(value.Field[value.Map](value.Field[value.Map](schema, "properties"), field.Name))
		if field.Type = typeOf(property); nullable && !field.Optional {
			field.Type = value.AnyType
		}
		field.Doc = describe(property, field.Type)
	}
	return &t
}

// describe puts in words what a type cannot say.
func describe(property value.Map, t *value.Type) string {
	keywords := []string{"default", "format", "pattern", "minimum", "maximum", "const", "anyOf", "oneOf"}
	if t.Kind == value.Any {
		keywords = append(keywords, "type")
	}
	words := []string{value.Field[string](property, "description")}
	for _, keyword := range keywords {
		if text, _ := value.Text(property.Get(keyword)); text != "" && len(text) < 2000 {
			words = append(words, "("+keyword+": "+text+")")
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
