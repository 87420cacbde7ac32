package value

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ax/internal/suggest"
)

// Coerce returns v as a value of type t, with defaults filled in. It converts
// only where there is one reading, as from the text "5" to an int, since both
// the command line and small models give everything as text.
func (t *Type) Coerce(v any) (any, error) {
	if unreadable, ok := v.(Unreadable); ok {
		return nil, errors.New(unreadable.Reason)
	}
	converted, err := t.convert(v)
	if err != nil {
		return nil, err
	}
	if len(t.Enum) > 0 && !slices.ContainsFunc(t.Enum, func(choice any) bool { return Equal(choice, converted) }) {
		return nil, fmt.Errorf("%s is not one of: %s", Describe(v), strings.Join(t.Choices(), ", "))
	}
	return converted, nil
}

// Choices is the enum as text.
func (t *Type) Choices() []string {
	choices := make([]string, len(t.Enum))
	for i, choice := range t.Enum {
		choices[i], _ = Text(choice)
	}
	return choices
}

func (t *Type) convert(v any) (any, error) {
	if text, ok := v.(string); ok {
		return t.parse(text)
	}
	kind := KindOf(v)
	switch {
	case t.Kind == List && kind == List:
		return t.coerceList(v.([]any))
	case t.Kind == Object && kind == Object:
		return t.coerceObject(v.(Map))
	case t.Kind == Any, t.Kind == kind, t.Kind == Number && kind == Int:
		return v, nil
	case t.Kind == Int && kind == Number:
		if f := v.(float64); f == math.Trunc(f) && math.Abs(f) < 1<<53 {
			return int(f), nil
		}
	case t.IsText() && kind != Nil:
		if text, ok := scalarText(v); ok {
			return text, nil
		}
	}
	return nil, t.mismatch(v)
}

func (t *Type) mismatch(v any) error {
	return fmt.Errorf("expected %s, got %s", t.Phrase(), Describe(v))
}

// Phrase names t in a sentence.
func (t *Type) Phrase() string {
	return [...]string{
		"any value", "nil", "true or false", "a whole number", "a number", "text", "a path",
		"a date", "a duration such as 30s", "a list", "a map",
	}[t.Kind]
}

func (t *Type) parse(text string) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch t.Kind {
	case Any, String, Path:
		return text, nil
	case Bool:
		switch strings.ToLower(trimmed) {
		case "true", "yes", "y", "on", "1", "예", "네":
			return true, nil
		case "false", "no", "n", "off", "0", "아니오", "아니요":
			return false, nil
		}
	case Int, Number:
		if n, err := strconv.Atoi(trimmed); err == nil {
			return n, nil
		}
		if f, err := strconv.ParseFloat(trimmed, 64); err == nil && !strings.ContainsAny(trimmed, "xXnN_") {
			return t.convert(f)
		}
	case Date:
		return ParseDate(text)
	case Duration:
		return ParseDuration(text)
	case List, Object:
		if strings.HasPrefix(trimmed, "[") || strings.HasPrefix(trimmed, "{") {
			if parsed, err := ParseJSON([]byte(trimmed)); err == nil {
				return t.convert(parsed)
			}
		}
		if t.Kind == List && t.Elem.IsScalar() {
			return t.coerceList([]any{text})
		}
	}
	return nil, t.mismatch(text)
}

func (t *Type) coerceList(list []any) (any, error) {
	if t.Elem.Kind == Any {
		return list, nil
	}
	coerced := make([]any, len(list))
	for i, element := range list {
		var err error
		if coerced[i], err = t.Elem.Coerce(element); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return coerced, nil
}

// coerceObject reports every fault at once, so that a model can mend them in one turn.
func (t *Type) coerceObject(m Map) (any, error) {
	if len(t.Fields) == 0 && t.Elem != nil && t.Elem.Kind == Any {
		return m, nil
	}
	var b Builder
	var faults []string
	add := func(name string, want *Type, v any) {
		coerced, err := want.Coerce(v)
		if err != nil {
			faults = append(faults, name+": "+err.Error())
		}
		b.Set(name, coerced)
	}
	for name, v := range m.All() {
		switch {
		case t.Field(name) != nil:
		case t.Elem != nil:
			add(name, t.Elem, v)
		default:
			faults = append(faults, fmt.Sprintf("unknown name %q%s", name, suggest.Hint(name, t.FieldNames())))
		}
	}
	for _, f := range t.Fields {
		v, given := m.Lookup(f.Name)
		switch {
		case v != nil, given && !f.Optional:
			add(f.Name, f.Type, v)
		case f.Default != nil:
			b.Set(f.Name, f.Default)
		case !f.Optional:
			faults = append(faults, f.Name+" is required")
		}
	}
	if len(faults) > 0 {
		return nil, errors.New(strings.Join(faults, "; "))
	}
	return b.Map(), nil
}
