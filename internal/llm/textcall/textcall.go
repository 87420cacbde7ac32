// Package textcall recovers the tool calls that a model wrote into its text,
// as happens when a server lacks the parser for that model's format.
//
// Running an example is worse than missing a call, so any doubt leaves the text alone.
package textcall

import (
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

// Recover turns the calls that end a whole reply into structured ones. It takes all of them or none.
func Recover(request *llm.Request, reply *llm.Reply) {
	m := reply.Message
	if len(request.Tools) == 0 || len(m.Calls) > 0 || reply.Finish != llm.Stop && reply.Finish != llm.Other {
		return
	}
	lead, written := find(m.Text)
	if len(written) == 0 || repeatsInput(request, strings.TrimSpace(m.Text[len(lead):])) {
		return
	}
	calls := make([]llm.Call, len(written))
	for i, w := range written {
		tool := request.Tool(w.name)
		if tool == nil {
			return
		}
		calls[i] = request.NewCall(i, tool.Name, w.typed(tool.Schema))
	}
	reply.Finish = llm.Calls
	reply.Message = &llm.Message{Role: llm.Assistant, Text: strings.TrimSpace(lead), Thinking: m.Thinking, ThinkingField: m.ThinkingField, Calls: calls}
}

// repeatsInput reports whether the model only copied the calls from a file, a result or the user's words.
func repeatsInput(request *llm.Request, calls string) bool {
	escaped := strings.Trim(llm.JSON(calls), `"`) // as a result in JSON holds it
	return slices.ContainsFunc(request.Messages, func(m *llm.Message) bool {
		return m.Role != llm.Assistant && llm.ContainsAny(m.Text, calls, escaped)
	})
}

// call is a call as it was written.
type call struct {
	name      string
	arguments value.Map
	untyped   bool // the format writes every value as plain text
}

// typed reads text as the type that the tool wants. What does not fit stays text, for the tool to complain of.
func (c call) typed(schema value.Map) value.Map {
	properties := value.Field[value.Map](schema, "properties")
	var typed value.Builder
	for name, v := range c.arguments.All() {
		property, known := properties.Get(name).(value.Map)
		want := value.TypeOfSchema(property)
		if text, isText := v.(string); isText && known && !want.IsText() && (c.untyped || want.Kind != value.Any) {
			if read, ok := readValue(text); ok && fits(read, want) {
				v = read
			}
		}
		typed.Set(name, v)
	}
	return typed.Map()
}

func fits(v any, want *value.Type) bool {
	kind := value.KindOf(v)
	return want.Kind == value.Any || kind == want.Kind || kind == value.Nil || kind == value.Int && want.IsNumeric()
}

func readValue(text string) (any, bool) {
	if v, err := value.ParseJSON([]byte(text)); err == nil {
		return v, true
	}
	s := scanner{rest: text}
	v := s.literal(0)
	return v, s.finished()
}
