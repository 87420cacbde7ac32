package model

import (
	"slices"
	"strings"

	"ax/dsl/value"
)

// mostInlinedSchemas bounds references that multiply each other.
const mostInlinedSchemas = 5000

// inlineReferences makes a schema stand alone, as Ollama and Gemini need. A reference
// that leads back to itself, to nothing or past the limit then allows any value.
func inlineReferences(root value.Map) value.Map {
	in := inliner{root: root, open: []string{"#"}}
	return in.schema(root)
}

type inliner struct {
	root value.Map
	open []string // the references being followed
	made int
}

func (in *inliner) schema(schema value.Map) value.Map {
	in.made++
	var own value.Builder
	for keyword, held := range schema.All() {
		switch {
		case strings.HasPrefix(keyword, "$"), keyword == "definitions":
			continue
		case holdsNamedSchemas(keyword):
			var named value.Builder
			for name, child := range value.Field[value.Map](schema, keyword).All() {
				named.Set(name, in.within(child))
			}
			held = named.Map()
		case slices.Contains(strings.Fields(inPlaceKeywords+" "+innerKeywords), keyword):
			held = in.within(held)
		}
		own.Set(keyword, held)
	}
	ref := value.Field[string](schema, "$ref")
	if !strings.HasPrefix(ref, "#/") || slices.Contains(in.open, ref) || in.made > mostInlinedSchemas {
		return own.Map()
	}
	target, _ := resolve(in.root, ref).(value.Map)
	in.open = append(in.open, ref)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	return value.Merge(in.schema(target), own.Map())
}

func (in *inliner) within(held any) any {
	switch held := held.(type) {
	case value.Map:
		return in.schema(held)
	case []any:
		list := make([]any, len(held))
		for i, element := range held {
			list[i] = in.within(element)
		}
		return list
	}
	return held
}
