package secret

import (
	"slices"

	"ax/dsl/value"
)

// Rewrite passes all the text in a value through change, names included. It copies only the parts that change.
func Rewrite(v any, change func(string) string) any {
	v, _ = rewriter{text: change}.rewrite(v)
	return v
}

type rewriter struct {
	text    func(string) string
	numbers map[int]string // the text to put in their place
}

func (w rewriter) rewrite(v any) (result any, changed bool) {
	switch typed := v.(type) {
	case string:
		if text := w.text(typed); text != typed {
			return text, true
		}
	case []byte:
		if text := w.text(string(typed)); text != string(typed) {
			return []byte(text), true
		}
	case int:
		if text, found := w.numbers[typed]; found {
			return text, true
		}
	case []any:
		if list, changed := w.list(typed); changed {
			return list, true
		}
	case value.Map:
		values, changed := w.list(typed.Values())
		if !changed && !slices.ContainsFunc(typed.Keys(), func(name string) bool { return w.text(name) != name }) {
			break
		}
		var b value.Builder
		for i, name := range typed.Keys() {
			b.Set(w.text(name), values[i])
		}
		return b.Map(), true
	}
	return v, false
}

func (w rewriter) list(list []any) (result []any, changed bool) {
	result = list
	for i, element := range list {
		if rewritten, differs := w.rewrite(element); differs {
			if !changed {
				result, changed = slices.Clone(list), true
			}
			result[i] = rewritten
		}
	}
	return result, changed
}
