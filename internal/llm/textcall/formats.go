package textcall

import (
	"strings"

	"ax/dsl/value"
)

const (
	deepSeekCall  = "<｜tool▁call▁begin｜>"
	harmonyTarget = "to=functions."
	clovaCall     = "-> tool/function_call"
	closeFunction = "</function>"
	closeToolCall = "</tool_call>"
	openParameter = "<parameter="
	openArgument  = "<arg_key>"
	openFunction  = "<function="
)

type format struct {
	opening string
	read    func(*scanner)
	closing string // may be left out: servers take it for the end of the reply
}

var formats = [...]format{
	{"<tool_call>", (*scanner).tagged, closeToolCall},                   // Hermes, Qwen, GLM
	{openFunction, (*scanner).function, closeToolCall},                  // Qwen3-Coder
	{"<|python_tag|>", (*scanner).unmarked, "<|eom_id|>"},               // Llama
	{"<|tool_call_start|>", (*scanner).unmarked, "<|tool_call_end|>"},   // LFM2
	{"[TOOL_CALLS]", (*scanner).mistral, "</s>"},                        // Mistral
	{"<｜tool▁calls▁begin｜>", (*scanner).deepSeek, "<｜tool▁calls▁end｜>"}, // DeepSeek
	{"<|start|>assistant", (*scanner).harmony, "<|call|>"},              // gpt-oss
	{"<|channel|>", (*scanner).harmony, "<|call|>"},
	{harmonyTarget, (*scanner).harmonyAddressed, "<|call|>"},
	{"<|tool_call>call:", (*scanner).gemma, "<tool_call|>"},                  // Gemma
	{"[TOOL_REQUEST]", (*scanner).objects, "[END_TOOL_REQUEST]"},             // LM Studio
	{"<|im_start|>assistant " + clovaCall, (*scanner).objects, "<|im_end|>"}, // HyperCLOVA X
	{"<|im_end|>\n<|im_start|>assistant " + clovaCall, (*scanner).objects, "<|im_end|>"},
	{clovaCall, (*scanner).objects, "<|im_end|>"},
}

func opensCall(text string) bool {
	for _, f := range &formats {
		if strings.HasPrefix(text, f.opening) {
			return true
		}
	}
	return false
}

// marked reads the calls of one marker.
func (s *scanner) marked() {
	for _, f := range &formats {
		if s.take(f.opening) {
			f.read(s)
			s.take(f.closing)
			return
		}
	}
	s.fail()
}

// unmarked reads calls in JSON, or a Python list of them.
func (s *scanner) unmarked() {
	if s.atJSON() {
		s.objects()
		return
	}
	s.need("[")
	s.each("]", func() {
		name := s.word()
		s.need("(")
		s.add(name, s.entries("=", ")", 0))
	})
}

func (s *scanner) atJSON() bool {
	ahead := *s
	ahead.take("[")
	return ahead.take("{")
}

// objects reads {"name": …, "arguments": …}: one, several, or a list.
func (s *scanner) objects() {
	for more := true; more; more = s.atJSON() {
		v := s.json()
		list, isList := v.([]any)
		if !isList {
			list = []any{v}
		}
		for _, element := range list {
			s.object(element)
		}
		s.take(";")
	}
}

func (s *scanner) object(v any) {
	object, _ := v.(value.Map)
	var arguments any
	for key, field := range object.All() {
		switch key {
		case "name", "id", "type":
		case "arguments", "parameters":
			arguments = field
		default: // it is data, or a tool's description
			s.fail()
		}
	}
	if text, ok := arguments.(string); ok {
		arguments, _ = value.ParseJSON([]byte(text))
	}
	s.add(value.Field[string](object, "name"), arguments)
}

func (s *scanner) tagged() {
	switch {
	case s.atJSON():
		s.objects()
	case s.take(openFunction):
		s.function()
	default:
		s.glm()
	}
}

func (s *scanner) function() {
	name := s.until(">")
	var arguments value.Builder
	for s.take(openParameter) {
		key := s.until(">")
		text := s.plain("</parameter>", openParameter, closeFunction)
		arguments.Set(key, strings.TrimSuffix(strings.TrimPrefix(text, "\n"), "\n"))
	}
	s.need(closeFunction)
	s.calls = append(s.calls, call{name, arguments.Map(), true})
}

func (s *scanner) glm() {
	name := s.word()
	var arguments value.Builder
	for s.take(openArgument) {
		key := s.until("</arg_key>")
		s.need("<arg_value>")
		arguments.Set(key, s.plain("</arg_value>", openArgument, closeToolCall))
	}
	s.need(closeToolCall)
	s.calls = append(s.calls, call{name, arguments.Map(), true})
}

func (s *scanner) mistral() {
	if s.atJSON() {
		s.objects()
		return
	}
	name, _, _ := strings.Cut(s.until("[ARGS]"), "[CALL_ID]")
	s.add(name, s.json())
}

func (s *scanner) deepSeek() {
	for s.take(deepSeekCall) {
		name := s.until("<｜tool▁sep｜>")
		if !s.atJSON() { // before V3.1, the name follows the word "function", and the arguments are fenced
			name = s.until("```json")
		}
		s.add(name, s.json())
		s.take("```")
		s.need("<｜tool▁call▁end｜>")
	}
}

func (s *scanner) harmony() {
	if _, target, addressed := strings.Cut(s.until("<|message|>"), harmonyTarget); addressed {
		s.add((&scanner{rest: target}).word(), s.json())
	} else {
		s.until("<|end|>") // thinking
	}
}

func (s *scanner) harmonyAddressed() {
	name := s.word()
	s.until("<|message|>")
	s.add(name, s.json())
}

func (s *scanner) gemma() {
	name := s.word()
	s.add(name, s.literal(0))
}
