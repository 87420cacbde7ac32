package model_test

import (
	"strings"
	"testing"
	"time"

	"ax/engine/failure"
	"ax/internal/llm/llmtest"
)

func TestGeminiSignaturesGoBackInPlace(t *testing.T) {
	s := connect(t, "gemini", signing)
	first := s.turn("say", "The task").Get("conversation")
	s.restart()
	for handle, want := range map[any]string{
		first: `{"path":"a"}},"thoughtSignature":"sig1"}`,
		s.rewritten(first, "The task", "A summary"):   `{"path":"a"}},"thoughtSignature":"sig1"}`,
		s.rewritten(first, `"path":"b"`, `"path":""`): `{"path":"a"}},"thoughtSignature":"skip_thought_signature_validator"}`,
	} {
		s.turn("conversation", handle)
		s.contains(s.sentJSON("contents"), want)
		s.equal(list(strings.Count(s.sentJSON("contents"), "thoughtSignature"), len(s.sent().Body.Get("contents").([]any))), list(1, 3))
	}

	s = connect(t, "gemini", always(llmtest.Reply{Text: "Hi", Signature: "end"}))
	s.turn("conversation", s.turn(hello...).Get("conversation"), "say", "more")
	s.contains(s.sentJSON("contents"), `{"text":"Hi","thoughtSignature":"end"}`)
}

func TestGeminiSettingsFollowTheModel(t *testing.T) {
	for _, c := range [][3]string{
		{"gemini-2.5-flash", "false", `,"thinkingConfig":{"includeThoughts":false,"thinkingBudget":0}`},
		{"gemini-2.5-pro", "false", `,"thinkingConfig":{"includeThoughts":false,"thinkingBudget":128}`},
		{"models/gemini-3-pro", "high", `,"thinkingConfig":{"includeThoughts":true,"thinkingLevel":"HIGH"}`},
		{"gemini-3-pro", "true", `,"thinkingConfig":{"includeThoughts":true}`},
		{"gemini-2.0-flash", "true", ""},
	} {
		s := connect(t, "gemini", echo)
		name, about := strings.TrimPrefix(c[0], "models/"), `{"outputTokenLimit":8192,"thinking":true}`
		if c[2] == "" {
			about = `{"outputTokenLimit":8192}`
		}
		s.server.Models[0].Name, s.server.Pages = name, map[string]string{"/v1beta/models/" + name: about}
		s.turn("say", "x", "model", c[0], "think", c[1], "max_tokens", 99999, "tools", list("file_read"))
		s.equal(s.sentJSON("generationConfig"), `{"maxOutputTokens":8192`+c[2]+"}")
		s.contains(s.sentJSON("tools"), `"parametersJsonSchema":{"type":"object"`)
	}
}

func TestGeminiStreams(t *testing.T) {
	s := connect(t, "gemini", raw)
	stop := func(reason string) []any {
		return list("say", events(`{"candidates":[{"content":{"parts":[{"text":"Hi"}]}}]}`,
			`{"candidates":[{"finishReason":"`+reason+`"}],"usageMetadata":{"promptTokenCount":70,"candidatesTokenCount":2,"thoughtsTokenCount":30}}`))
	}
	s.has(s.turn(stop("STOP")...), `{"finish":"stop","usage":{"input":70,"cached":0,"output":32,"cost":0}}`)
	for reason, want := range map[string]string{"SAFETY": "refused", "RECITATION": "refused", "MAX_TOKENS": "length", "SOMETHING_NEW": "other"} {
		s.equal(s.turn(stop(reason)...).Get("finish"), want)
	}
	s.fails(stop("MALFORMED_FUNCTION_CALL"), failure.Unavailable, "MALFORMED_FUNCTION_CALL")
	s.fails(stop("UNEXPECTED_TOOL_CALL"), failure.Unavailable)
	s.has(s.turn("say", events(`{"promptFeedback":{"blockReason":"OTHER"}}`)), `{"finish":"refused"}`)

	s = connect(t, "gemini", always(llmtest.Reply{Status: 429, Raw: `[{"error":{"code":429,"message":"Wait.","details":[{},{"retryDelay":"45.837906927s"}]}}]`}))
	s.equal(s.fails(hello, failure.RateLimit).RetryAfter, 45837906927*time.Nanosecond)
}
