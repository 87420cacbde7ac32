package model_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

// raw answers with the user's text as the whole body.
func raw(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Raw: r.Last().Text} }

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func finished(reason string) string { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }

func TestCallsAsServersStreamThem(t *testing.T) {
	// A fragment is index|id|name|arguments, and may leave any of them out.
	for name, c := range map[string]struct{ fragments, want string }{
		"interleaved":         {`0|a|f|{"x" 1|b|g|{"y" 0|||:1} 1|||:2}`, `f{"x":1} g{"y":2}`},
		"no index":            {`|a|f|{"x" |||:1} ||| |b|f|{"x":2}`, `f{"x":1} f{"x":2}`},
		"one index":           {`0|a|f|{"x":1} 0|b|f| 0|||{"x":2}`, `f{"x":1} f{"x":2}`},
		"one index and no id": {`0||f|{"x":1} 0||f|{"x":2} 0||g|`, `f{"x":1} f{"x":2} g{}`},
		"one id":              {`0|a|f|{"x":1} 1|a|f| 1|a||{"x":2}`, `f{"x":1} f{"x":2}`},
		"several indexes":     {`0|a|f|{"x" 1|||: 2|a||1}`, `f{"x":1}`},
		"late id":             {`0||f|{"x" 0|a||:1}`, `f{"x":1}`},
		"changing id":         {`0|a|f|{"x" 0|b||:1}`, `f{"x":1}`},
		"repeated name":       {`0|a|f|{"x" 0|a|f|:1}`, `f{"x":1}`},
		"doubled name":        {`0|a|file_readfile_read|{}`, `file_read{}`},
		"resent":              {`0|a|f|{"x" 0|||:1} 0|a|f|{"x":1}`, `f{"x":1}`},
		"placeholder":         {`0|a|f|{} 0|||{"x":1}`, `f{"x":1}`},
		"no arguments":        {`0|a|f| 1|b|f|null 2|c|f|""`, `f{} f{} f{}`},
		"quoted":              {`0|a|f|"{\"x\":1}"`, `f{"x":1}`},
		"two objects":         {`0|a|f|{"x":1}{"x":2}`, `f{}!`},
		"cut off":             {`0|a|f|{"x":"lo`, `f{}!`},
		"not an object":       {`0|a|f|[1] 1|b|f|{x:1}`, `f{}! f{}!`},
	} {
		t.Run(name, func(t *testing.T) {
			var data, got []string
			for fragment := range strings.FieldsSeq(c.fragments) {
				f := strings.Split(fragment, "|")
				data = append(data, delta(fmt.Sprintf(`"tool_calls":[{"index":%s,"id":%q,"function":{"name":%q,"arguments":%q}}]`, cmp.Or(f[0], "null"), f[1], f[2], f[3])))
			}
			s := connect(t, "vllm", raw)
			result := s.turn("tools", list("file_read"), "say", events(append(data, finished("tool_calls"), finished("tool_calls"), "[DONE]")...))
			for _, call := range calls(result) {
				got = append(got, call.Name+llm.JSON(call.Arguments)+strings.Repeat("!", min(1, len(call.Problem))))
			}
			s.equal(strings.Join(got, " "), c.want)
		})
	}
}

func TestStreamsAsServersSendThem(t *testing.T) {
	s := connect(t, "vllm", raw)
	hi := delta(`"content":"Hi"`)
	usage := func(n int) string {
		return fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":%d}}`, n)
	}
	s.has(s.turn("say", events(hi, usage(1), finished("stop"), usage(2))), `{"finish":"stop","usage":{"input":7,"cached":0,"output":2,"cost":0}}`)
	s.has(s.turn("say", events(hi, finished("length"), finished("stop"), "[DONE]")), `{"finish":"length"}`)
	s.has(s.turn("say", events(hi, "[DONE]")), `{"finish":"other"}`)
	s.has(s.turn("say", events(finished("content_filter"))), `{"finish":"refused"}`)
	s.has(s.turn("say", events(delta(`"refusal":"No."`), finished("stop"))), `{"finish":"refused","text":"No."}`)
	s.fails(list("say", events(hi, finished("abort"), "[DONE]")), failure.Unavailable)
	s.fails(list("say", events(hi, `{"choices":[{"del`)), failure.Unavailable)
	s.fails(list("say", `error: {"code":400,"message":"the request exceeds the available context size"}`), failure.Overflow)
	s.fails(list("say", events(`{"error":{"code":429,"message":"busy"}}`)), failure.RateLimit)
	s.fails(list("say", `{"error":"Unexpected endpoint"}`), failure.Unavailable, "Unexpected endpoint")

	first := s.turn("say", events(delta(`"reasoning":"Hm.","reasoning_content":"Hm."`),
		delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":{"x":1}}}]`), finished("stop")))
	s.equal(s.seen.text(event.Thinking), "Hm.")
	s.turn("conversation", first.Get("conversation"), "say", events(finished("stop")))
	s.contains(llm.JSON(s.sent().Body), `"reasoning":"Hm."`, `"arguments":"{\"x\":1}"`)
}

func TestUsageIsEstimatedWhenAbsent(t *testing.T) {
	s := connect(t, "vllm", always(llmtest.Reply{Raw: events(delta(`"content":"안녕하세요"`), finished("stop"))}))
	s.has(s.turn("say", strings.Repeat("가", 100)), `{"usage":{"input":104,"cached":0,"output":5,"cost":0}}`)
}

func TestFieldsByKind(t *testing.T) {
	for _, c := range []struct{ kind, name, want string }{
		{"vllm", "qwen3", `{"max_tokens":9,"temperature":0,"chat_template_kwargs":{"enable_thinking":false,"thinking":false},"stream_options":{"include_usage":true},"tool_choice":null}`},
		{"vllm", "openai/gpt-oss-20b", `{"reasoning_effort":"low","chat_template_kwargs":null}`},
		{"openai", "gpt-4o", `{"max_tokens":null,"max_completion_tokens":9,"temperature":0,"chat_template_kwargs":null,"reasoning_effort":null}`},
		{"openai", "gpt-6-luna", `{"temperature":null,"reasoning_effort":"low"}`},
		{"openai", "o3", `{"max_completion_tokens":9,"temperature":null,"reasoning_effort":"low"}`},
	} {
		s := connect(t, c.kind, echo)
		s.server.Models[0].Name = c.name
		s.turn("say", "x", "model", c.name, "max_tokens", 9, "temperature", 0, "think", false, "tools", list("file_read"))
		s.has(s.sent().Body, c.want)
	}
}

func TestOutputLimitLeavesRoomForReportedInput(t *testing.T) {
	s := connect(t, "vllm", always(llmtest.Reply{Text: "ok", Input: 24000}))
	first := s.turn("say", "x", "max_tokens", 16000)
	s.has(s.sent().Body, `{"max_tokens":16000}`)
	s.turn("conversation", first.Get("conversation"), "say", "x", "max_tokens", 16000)
	if limit := s.sent().Body.Get("max_tokens").(int); limit < 4000 || limit > llmtest.Window-24000 {
		t.Errorf("max_tokens is %d", limit)
	}
}

func TestTooManyToolsForOpenAI(t *testing.T) {
	s := connect(t, "openai", echo)
	var names []any
	for i := range 129 {
		name := fmt.Sprint("tool", i)
		s.registry[name], names = idleTool(name), append(names, name)
	}
	s.fails(list("say", "x", "tools", names), failure.Limit, "128")
	s.turn("say", "x", "tools", names[:128])
}

func TestWindowDiscovery(t *testing.T) {
	const untold = `{"data":[{"id":"scripted","max_context_length":999,"meta":{"n_ctx_train":999}}]}`
	for want, pages := range map[int]map[string]string{
		1000: {"/v1/models": `{"data":[{"id":"other","max_model_len":1},{"id":"scripted","max_model_len":1000}]}`},
		2000: {"/v1/models": `{"data":[{"id":"a.gguf","meta":{"n_ctx":2000}}]}`},
		3000: {"/v1/models": untold, "/props": `{"default_generation_settings":{"n_ctx":3000}}`},
		4000: {"/v1/models": untold, "/props": "<html>", "/api/v0/models": `{"data":[{"id":"scripted","loaded_context_length":4000}]}`},
		5000: {"/v1/models": `{"data":[{"id":"base","max_model_len":5000},{"id":"scripted","parent":"base","max_model_len":null}]}`},
		0:    {"/v1/models": "<html>"},
	} {
		s := connect(t, "vllm", echo)
		s.server.Pages = pages
		s.equal(s.turn(hello...).Get("window"), want)
		s.configure(func(p *model.Provider) { p.Context = 500 })
		s.equal(s.turn(hello...).Get("window"), 500)
	}
}

func TestOllamaBehindTheWrongKindIsRefused(t *testing.T) {
	s := connect(t, "vllm", echo)
	s.server.Pages = map[string]string{"/v1/models": `{"data":[{"id":"scripted","owned_by":"library"}]}`}
	s.fails(hello, failure.Model, "`kind: ollama`", "`url: "+s.server.URL+"`")
}
