package value

import "slices"

var schemaTypes = map[Kind]string{
	Nil: "null", Bool: "boolean", Int: "integer", Number: "number", String: "string", Path: "string",
	Date: "string", Duration: "string", List: "array", Object: "object",
}

// Schema is t as JSON Schema, with no references.
func (t *Type) Schema() Map {
	var b Builder
	if name, ok := schemaTypes[t.Kind]; ok {
		b.Set("type", name)
	}
	if len(t.Enum) > 0 {
		b.Set("enum", t.Enum)
	}
	switch {
	case t.Kind == List:
		b.Set("items", t.Elem.Schema())
	case t.Kind == Object && t.Elem != nil && t.Elem.Kind != Any:
		b.Set("additionalProperties", t.Elem.Schema())
	}
	if t.Kind != Object || len(t.Fields) == 0 && t.Elem != nil {
		return b.Map()
	}
	var properties Builder
	required := []any{}
	for _, f := range t.Fields {
		schema := f.Type.Schema()
		if f.Offered != nil {
			schema = schema.With("additionalProperties", MapOf("type", "string", "enum", f.Offered))
		}
		if f.Doc != "" {
			schema = schema.With("description", f.Doc)
		}
		if f.Default != nil {
			schema = schema.With("default", f.Default)
		}
		properties.Set(f.Name, schema)
		if !f.Optional || f.Expected {
			required = append(required, f.Name)
		}
	}
	b.Set("properties", properties.Map())
	if len(required) > 0 {
		b.Set("required", required)
	}
	return b.Map()
}

// TypeOfSchema is what the checker can know of values that match a JSON
// Schema. Whatever it does not follow, such as anyOf, is Any.
func TypeOfSchema(v any) *Type {
	schema, _ := v.(Map)
	switch Field[string](schema, "type") {
	case "boolean":
		return BoolType
	case "integer":
		return IntType
	case "number":
		return NumberType
	case "string":
		return StringType
	case "array":
		return ListType(TypeOfSchema(schema.Get("items")))
	case "object":
		object := ObjectType()
		required := Field[[]any](schema, "required")
		for name, property := range Field[Map](schema, "properties").All() {
			object.Fields = append(object.Fields, Property{Name: name, Type: TypeOfSchema(property), Optional: !slices.Contains(required, any(name))})
		}
		if extra := schema.Get("additionalProperties"); len(object.Fields) == 0 || extra != nil && extra != false {
			object.Elem = TypeOfSchema(extra)
		}
		return object
	}
	return AnyType
}
