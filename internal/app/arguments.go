package app

import (
	"fmt"
	"strings"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/suggest"
)

// ParseArguments reads key=value words by the types of an object's fields. A list's key may be repeated.
func ParseArguments(want *value.Type, words []string) (value.Map, error) {
	var given value.Map
	for _, word := range words {
		name, text, isPair := strings.Cut(word, "=")
		field := want.Field(name)
		if !isPair {
			return given, invalidf("expected key=value, got %q", word)
		}
		if field == nil && want.Elem == nil {
			return given, invalidf("unknown key %q%s", name, suggest.Hint(name, want.FieldNames()))
		}
		t := want.Element()
		if field != nil {
			t = field.Type
		}
		v, err := ParseValue(t, text)
		if err != nil {
			return given, invalidf("%s: %v", name, err)
		}
		if earlier, repeated := given.Lookup(name); repeated && t.Kind != value.List {
			return given, invalidf("%s is given twice", name)
		} else if repeated {
			v = append(earlier.([]any), v.([]any)...)
		}
		given = given.With(name, v)
	}
	return given, nil
}

// ParseValue reads typed text by a type. A list or an object is JSON or YAML, and a list may also be a,b,c.
func ParseValue(t *value.Type, text string) (any, error) {
	trimmed := strings.TrimSpace(text)
	bracketed := strings.HasPrefix(trimmed, "[") || strings.HasPrefix(trimmed, "{")
	switch {
	case t.IsScalar(), t.Kind == value.Any && !bracketed:
		return t.Coerce(text)
	case t.Kind == value.List && !bracketed:
		items := []any{}
		for item := range strings.SplitSeq(trimmed, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
		return t.Coerce(items)
	}
	if v, err := value.ParseJSON([]byte(trimmed)); err == nil {
		return t.Coerce(v)
	}
	file := source.Parse("", trimmed)
	if file.Root == nil || len(file.Faults()) > 0 {
		return nil, fmt.Errorf("expected %s, written as JSON, got %s", t.Phrase(), value.Describe(text))
	}
	return t.Coerce(file.Value(file.Root, value.AnyType, ""))
}
