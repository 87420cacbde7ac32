package openai

import "ax/dsl/value"

// forXGrammar loosens a schema where XGrammar would forbid valid replies. It allows no quote, backslash
// or line end in a string whose length is bounded, and no property that is required but not described.
func forXGrammar(schema any) any {
	switch schema := schema.(type) {
	case []any:
		list := make([]any, len(schema))
		for i, inner := range schema {
			list[i] = forXGrammar(inner)
		}
		return list
	case value.Map:
		var loose value.Builder
		for keyword, held := range schema.All() {
			_, isNumber := held.(int) // a property may have a keyword's name
			switch {
			case isNumber && (keyword == "minLength" || keyword == "maxLength"):
			case keyword == "const" || keyword == "enum":
				loose.Set(keyword, held)
			default:
				loose.Set(keyword, forXGrammar(held))
			}
		}
		return withRequired(loose.Map())
	}
	return schema
}

func withRequired(schema value.Map) value.Map {
	for _, required := range value.Field[[]any](schema, "required") {
		properties := value.Field[value.Map](schema, "properties")
		if name, ok := required.(string); ok && properties.Get(name) == nil && schema.Get("type") == "object" {
			schema = schema.With("properties", properties.With(name, value.Map{}))
		}
	}
	return schema
}
