package model_test

import (
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

// refusing answers 400 in a server's own words to the requests that it does not like.
func refusing(words string, dislikes func(llmtest.Request) bool) func(llmtest.Request) llmtest.Reply {
	return func(r llmtest.Request) llmtest.Reply {
		switch {
		case dislikes(r):
			return llmtest.Reply{Status: 400, Error: words}
		case r.Last().Text == "call":
			return llmtest.Calling("file_read", `{}`)
		}
		return llmtest.Reply{Text: `{"a":1}`}
	}
}

func TestToolsAtTheOnlyEffortThatTakesThem(t *testing.T) {
	const words = "Function tools with reasoning_effort are not supported for x in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'."
	s := connect(t, "openai", refusing(words, func(r llmtest.Request) bool { return r.Body.Get("reasoning_effort") != "none" }))
	s.has(s.turn("say", "call", "tools", list("file_read")), `{"finish":"calls"}`)

	s = connect(t, "openai", refusing(words, func(llmtest.Request) bool { return true }))
	s.fails(list("say", "call", "think", true), failure.Model, "reasoning_effort")
	s.equal(len(s.server.Requests()), 2)
}

func TestRefusedTemperatureAndSchemaAreLeftOut(t *testing.T) {
	s := connect(t, "openai", refusing("Unsupported value: 'temperature' does not support 0 with this model.", func(r llmtest.Request) bool { return r.Body.Get("temperature") != nil }))
	s.has(s.turn("say", "x", "temperature", 0), `{"finish":"stop"}`)

	s = connect(t, "vllm", refusing("The provided JSON schema contains features not supported by xgrammar.", func(r llmtest.Request) bool { return r.Schema.Len() > 0 }))
	s.has(s.turn("say", "x", "schema", value.MapOf("required", list("a"))), `{"data":{"a":1}}`)
	s.contains(s.turn("say", "x", "schema", value.MapOf("required", list("b"))).Get("problem").(string), "does not match")
}

func TestUserTextAfterAResultForMistral(t *testing.T) {
	s := connect(t, "vllm", refusing("Unexpected role 'user' after role 'tool'", func(r llmtest.Request) bool {
		return len(r.Messages) > 1 && r.Messages[len(r.Messages)-2].Role == "tool"
	}))
	first := s.turn("say", "call", "tools", list("file_read"))
	s.has(s.turn("conversation", first.Get("conversation"), "say", "go on"), `{"finish":"stop"}`)
	s.equal(s.sent().Last().Text, "go on")
}

func TestSchemaIsLoosenedForXGrammar(t *testing.T) {
	text := value.MapOf("type", "string", "minLength", 1, "maxLength", 3)
	schema := value.MapOf("type", "object", "properties", value.MapOf("maxLength", text), "required", list("b"))
	for owner, want := range map[string]string{
		"vllm":  `{"type":"object","properties":{"maxLength":{"type":"string"},"b":{}},"required":["b"]}`,
		"other": llm.JSON(schema),
	} {
		s := connect(t, "vllm", always(llmtest.Reply{Text: `{"maxLength":"long","b":1}`}))
		s.server.Pages = map[string]string{"/v1/models": `{"data":[{"id":"scripted","max_model_len":9000,"owned_by":"` + owner + `"}]}`}
		s.contains(s.turn("say", "x", "schema", schema).Get("problem").(string), "does not match")
		s.equal(llm.JSON(s.sent().Schema), want)
	}
}

func TestSilenceWhileACallIsWrittenGetsTheLongTimeout(t *testing.T) {
	everyKind(t, always(llmtest.Reply{Text: "I will write it.", Stall: true}), func(s *session) {
		s.configure(func(p *model.Provider) { p.FirstTokenTimeout = 300 * time.Millisecond })
		s.fails(list("say", "x", "tools", list("file_read")), failure.Unavailable, "300ms")
	})
}
