package model_test

import (
	"fmt"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func (s *session) sentJSON(field string) string { return llm.JSON(s.sent().Body.Get(field)) }

// signing calls a tool twice, and signs with the number of messages that it was sent.
func signing(r llmtest.Request) llmtest.Reply {
	return llmtest.Reply{Thinking: "Private.", Signature: fmt.Sprint("sig", len(r.Messages)), Calls: []llmtest.Call{
		{Name: "file_read", Arguments: `{"path":"a"}`}, {Name: "file_read", Arguments: `{"path":"b"}`},
	}}
}

// rewritten stores a conversation of one turn as a new root with other words, as condensing does.
func (s *session) rewritten(handle any, old, replacement string) string {
	stored, err := s.objects.Get(handle.(string))
	s.equal(err, nil)
	root, _ := s.objects.Put(parse(strings.Replace(llm.JSON(stored), old, replacement, 1)))
	return root
}

func TestClaudeGetsItsBlocksBackUnchanged(t *testing.T) {
	stream := []string{
		`{"type":"thinking","thinking":" Hm.\n","signature":"one"}`, `{"type":"text","text":"\nFirst. "}`, `{"type":"redacted_thinking","data":"two"}`,
		`{"type":"tool_use","id":"toolu_1","name":"file_read","input":{}}`, `{"type":"thinking","thinking":"","signature":"three"}`,
	}
	reply := `{"type":"content_block_start","content_block":` + strings.Join(stream, "}\n\ndata: "+`{"type":"content_block_start","content_block":`) + "}"
	s := connect(t, "claude", always(llmtest.Reply{Raw: events(reply, `{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`)}))
	first := s.turn(hello...)
	s.restart()
	s.turn("conversation", first.Get("conversation"))
	s.contains(s.sentJSON("messages"), `{"role":"assistant","content":[`+strings.Join(stream, ",")+"]}")
}

func TestClaudeThinkingIsDroppedOnceItsPrefixChanges(t *testing.T) {
	s := connect(t, "claude", signing)
	s.server.Models = append(s.server.Models, llmtest.Model{Name: "other"})
	read := list("file_read")
	first := s.turn("say", "The task", "tools", read).Get("conversation")
	for name, args := range map[string][]any{
		"system":    {"conversation", first, "tools", read, "system", "New."},
		"tools":     {"conversation", first, "tools", list("file_read", "파일_읽기")},
		"model":     {"conversation", first, "tools", read, "model", "other"},
		"condensed": {"conversation", s.rewritten(first, "The task", "A summary"), "tools", read},
	} {
		args[1] = s.turn(args...).Get("conversation")
		s.turn(args...)
		if sent := s.sentJSON("messages"); strings.Contains(sent, "sig1") || !strings.Contains(sent, `"thinking":"Private.","signature":"sig4"`) {
			t.Errorf("after a change of %s, only later thinking should go back: %s", name, sent)
		}
	}
}

func TestThinkingStaysWithItsProvider(t *testing.T) {
	for _, from := range []string{"claude", "gemini"} {
		everyKind(t, signing, func(s *session) {
			s.settings.Providers["first"] = model.Provider{Kind: from, URL: s.server.URL}
			s.settings.AllowCloud = true
			s.restart()
			s.turn("conversation", s.turn("say", "x", "model", "first").Get("conversation"))
			s.equal(llm.ContainsAny(llm.JSON(s.sent().Body), "sig1", "Private."), s.kind() == from)
		})
	}
}

func TestClaudeGoesOnWithoutThinkingThatItRejects(t *testing.T) {
	s := connect(t, "claude", func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(llm.JSON(r.Body), "sig1") {
			return llmtest.Reply{Status: 400, Error: "messages.1.content.0: Invalid `signature` in `thinking` block"}
		}
		return signing(r)
	})
	s.has(s.turn("conversation", s.turn(hello...).Get("conversation")), `{"finish":"calls"}`)
	s.equal(len(s.server.Requests()), 3)
}

func TestClaudeCacheBreakpointsMoveWithTheConversation(t *testing.T) {
	const mark = `,"cache_control":{"type":"ephemeral"}`
	s := connect(t, "claude", signing)
	s.turn(hello...)
	s.equal(strings.Contains(llm.JSON(s.sent().Body), mark), false)

	handle := s.turn("system", "Be brief.", "say", "x", "tools", list("파일_읽기", "file_read")).Get("conversation")
	for range 3 {
		tools, before := s.sentJSON("tools"), strings.TrimSuffix(strings.ReplaceAll(s.sentJSON("messages"), mark, ""), "]")
		handle = s.turn("conversation", handle, "say", "more", "tools", list("file_read", "파일_읽기")).Get("conversation")
		now := s.sentJSON("messages")
		s.equal(list(s.sentJSON("tools"), strings.HasPrefix(strings.ReplaceAll(now, mark, ""), before), strings.Count(now, mark)), list(tools, true, 2))
		s.contains(s.sentJSON("system"), mark)
		s.equal(strings.HasSuffix(now, `"is_error":true},{"type":"text","text":"more"`+mark+"}]}]"), true) // results first, in one entry
	}
}

func TestClaudeSettingsFollowTheModel(t *testing.T) {
	const (
		older  = `{"max_tokens":8000,"capabilities":{"thinking":{"types":{"enabled":{"supported":true},"disabled":{"supported":true},"adaptive":{"supported":false}}}}}`
		newer  = `{"max_tokens":128000,"capabilities":{"effort":{"supported":true},"thinking":{"types":{"adaptive":{"supported":true}}}}}`
		untold = `{}`
	)
	for _, c := range []struct {
		about string
		args  []any
		want  string
	}{
		{older, list("max_tokens", 99999), `{"max_tokens":8000,"temperature":1,"thinking":null}`},
		{older, list("think", true), `{"thinking":{"type":"enabled","budget_tokens":4000},"temperature":null}`},
		{older, list("think", true, "max_tokens", 100), `{"thinking":null}`},
		{older, list("think", false), `{"thinking":{"type":"disabled"}}`},
		{newer, list("think", "high"), `{"max_tokens":32000,"thinking":{"type":"adaptive"},"output_config":{"effort":"high"},"temperature":null}`},
		{newer, list("think", false, "tools", list("file_read"), "require_call", true), `{"thinking":null,"output_config":{"effort":"low"},"tool_choice":null}`},
		{untold, list("think", true), `{"max_tokens":8192,"thinking":null,"temperature":null}`},
	} {
		s := connect(t, "claude", echo)
		s.server.Pages = map[string]string{"/v1/models/scripted": c.about}
		s.turn(append(c.args, "say", "x", "temperature", 1.5)...)
		s.has(s.sent().Body, c.want)
	}

	// Calls that did not start with thinking cannot go on with it, and another server's ids may not fit.
	s := connect(t, "claude", echo)
	s.server.Pages = map[string]string{"/v1/models/scripted": older}
	root, _ := s.objects.Put(parse(`{"messages":[{"role":"user","text":"x"},{"role":"assistant","calls":[{"id":"functions.f:0","name":"f"}]}]}`))
	s.turn("conversation", root, "think", true)
	s.has(s.sent().Body, `{"thinking":null}`)
	id := s.sent().Last().CallID
	s.equal(list(s.sent().Messages[1].Calls[0].ID, strings.ContainsAny(id, ".:")), list(id, false))
}

func TestClaudeStreams(t *testing.T) {
	s := connect(t, "claude", raw)
	s.configure(func(p *model.Provider) { p.Price = model.Price{Input: 1e6} })
	const start = `{"type":"message_start","message":{"usage":{"input_tokens":10,"cache_creation_input_tokens":400,"cache_read_input_tokens":100}}}`
	ending := func(last string) []any {
		return list("say", events(start, `{"type":"content_block_start","content_block":{"type":"text","text":"Hi"}}`, last))
	}
	stop := func(reason string) []any {
		return ending(`{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},"usage":{"output_tokens":2}}`)
	}
	s.has(s.turn(stop("end_turn")...), `{"finish":"stop","usage":{"input":510,"cached":100,"output":2,"cost":520}}`)
	s.has(s.turn(stop("refusal")...), `{"finish":"refused"}`)
	s.has(s.turn(stop("pause_turn")...), `{"finish":"other"}`)
	s.fails(stop("model_context_window_exceeded"), failure.Overflow)
	for name, kind := range map[string]failure.Kind{"overloaded_error": failure.Unavailable, "rate_limit_error": failure.RateLimit, "invalid_request_error": failure.Model} {
		s.fails(ending(llm.JSON(value.MapOf("type", "error", "error", value.MapOf("type", name, "message", "Not now")))), kind, "Not now")
	}
}
