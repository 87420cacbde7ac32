package model_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
	"ax/tools"
)

func TestTurnStreamsAndReports(t *testing.T) {
	everyKind(t, always(llmtest.Reply{Thinking: "A greeting.", Text: "안녕하세요", Input: 812, Output: 40}), func(s *session) {
		s.configure(func(p *model.Provider) { p.Price = model.Price{Input: 1000, Output: 4700} })
		result := s.turn("system", "Be brief.", "say", "hello")
		s.equal(result.Keys(), s.node.Result().FieldNames())
		s.has(result, `{"text":"안녕하세요","calls":[],"finish":"stop","data":null,"problem":"","model":"p/scripted",
			"usage":{"input":812,"cached":0,"output":40,"cost":1},"window":32768}`)
		s.equal(s.sent().System, "Be brief.")
		s.equal(s.sent().Messages, []llmtest.Message{{Role: "user", Text: "hello"}})
		s.equal(s.seen.text(event.Thinking), "A greeting.")
		s.equal(s.seen.text(event.Reply), "안녕하세요")
		last := s.seen.events[len(s.seen.events)-1]
		s.equal(list(len(s.seen.events), last.Kind, last.Detail, last.Text), list(5, event.ModelTurn, "p/scripted", "812 → 40 tokens"))
	})
}

func TestFinishFollowsTheContent(t *testing.T) {
	read := []llmtest.Call{{Name: "file_read", Arguments: "{}"}}
	replies := map[string]llmtest.Reply{
		"calls":          {Calls: read, Finish: "stop"},
		"length":         {Text: "Half a sen", Finish: "length"},
		"length in call": {Calls: read, Finish: "length"},
		"length unsaid":  {Thinking: "Let me see", Finish: "length"},
		"empty":          {Text: " \n"},
		"empty thought":  {Text: "<think>Hm.</think>"},
		"other":          {Text: "Hi", Finish: "unload"},
	}
	everyKind(t, func(r llmtest.Request) llmtest.Reply { return replies[r.Last().Text] }, func(s *session) {
		for name := range replies {
			s.equal(s.turn("say", name).Get("finish"), strings.Fields(name)[0])
		}
	})
}

func TestEveryCallGetsAResult(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Thinking: "Read them.", Calls: []llmtest.Call{
			{ID: "theirs", Name: "file_read", Arguments: `{"path":"a.txt","limit":2}`},
			{ID: "theirs", Name: "file_read", Arguments: ""},
			{Name: "file_read", Arguments: `{"path":"b.t`},
		}}
	}
	everyKind(t, script, func(s *session) {
		first := s.turn("say", "read", "tools", list("file_read", "file_read"))
		s.equal(s.sent().Tools, []string{"file_read"})
		made := calls(first)
		for _, call := range made[1:] {
			if !regexp.MustCompile(`^[A-Za-z0-9]{9}$`).MatchString(call.ID) || made[1].ID == made[2].ID {
				s.Errorf("made-up id %q", call.ID)
			}
		}
		if made[0].Problem != "" || made[1].Problem != "" || made[2].Problem == "" {
			s.Errorf("only the call that was cut off has a problem: %+v", made)
		}
		s.equal(s.turn("say", "read", "tools", list("file_read")).Get("conversation"), first.Get("conversation"))

		s.turn("conversation", first.Get("conversation"), "results", list(value.MapOf("id", "theirs", "text", "A")), "say", "go on")
		s.equal(s.sent().Messages[1:], []llmtest.Message{
			{Role: "assistant", Calls: []llmtest.Call{
				{ID: "theirs", Name: "file_read", Arguments: `{"path":"a.txt","limit":2}`},
				{ID: made[1].ID, Name: "file_read", Arguments: "{}"},
				{ID: made[2].ID, Name: "file_read", Arguments: "{}"},
			}},
			{Role: "tool", CallID: "theirs", Text: "A"},
			{Role: "tool", CallID: made[1].ID, Text: "Error: this call was not run."},
			{Role: "tool", CallID: made[2].ID, Text: "Error: " + made[2].Problem},
			{Role: "user", Text: "go on"},
		})
		switch body := llm.JSON(s.sent().Body); s.kind() {
		case "ollama":
			s.contains(body, `"thinking":"Read them."`, `"tool_name":"file_read"`)
		case "vllm", "openai":
			s.contains(body, `"reasoning_content":"Read them."`)
		}
		s.fails(list("conversation", first.Get("conversation"), "results", list(value.MapOf("id", "nope", "text", ""))), failure.Input, `"nope"`)
	})
}

func TestToolNamesAreMappedBothWays(t *testing.T) {
	everyKind(t, func(r llmtest.Request) llmtest.Reply { return llmtest.Calling(r.Tools[1], "{}") }, func(s *session) {
		offered := list("문서_읽기", "파일_읽기")
		first := s.turn("say", "read", "tools", offered)
		s.equal(calls(first)[0].Name, "파일_읽기")
		s.turn("conversation", first.Get("conversation"), "tools", offered)
		sent := s.sent()
		s.equal(sent.Messages[1].Calls[0].Name, sent.Tools[1])
		if !regexp.MustCompile(`^[A-Za-z_][\w-]{0,63}$`).MatchString(sent.Tools[1]) {
			s.Errorf("sent the name %q", sent.Tools[1])
		}
	})
}

func TestFilesAreShown(t *testing.T) {
	everyKind(t, always(llmtest.Reply{Text: "Seen."}), func(s *session) {
		for name, content := range map[string]string{
			"cp949.txt": "\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4\r\n", "photo.dat": "\x89PNG\r\n\x1a\n\x00\x00",
			"a.zip": "PK\x03\x04\x00\x00\x00\x00\x01\x02", "a.pdf": "%PDF-1.4\n",
		} {
			if err := os.WriteFile(filepath.Join(s.call.Dir, name), []byte(content), 0o600); err != nil {
				s.Fatal(err)
			}
		}
		first := s.turn("say", "Describe them.", "files", list("cp949.txt", "photo.dat"))
		s.restart()
		s.turn("conversation", first.Get("conversation"), "say", "Again.")
		shown := s.sent().Messages[0]
		s.contains(shown.Text, "<file path=\"cp949.txt\">\n안녕하세요\n</file>", "photo.dat", "Describe them.")
		s.equal(shown.Images, 1)
		s.contains(llm.JSON(s.sent().Body), "iVBORw0KGgoAAA==")
		s.fails(list("files", list("a.zip")), failure.Input, "a.zip", "binary")
		s.fails(list("files", list("a.pdf")), failure.Input, "a.pdf")
		s.fails(list("files", list(".")), failure.Input, "folder")
		s.fails(list("files", list("gone.txt")), failure.Tool, "gone.txt")
	})
}

func TestBadArgumentsReachNoServer(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.fails(list("system", "Be brief.", "say", " "), failure.Input, "prompt is empty")
	s.fails(list("say", "x", "tools", list("file_reed")), failure.Input, `did you mean "file_read"`)
	s.fails(list("say", "x", "think", "hard"), failure.Input, "low, medium, high")
	s.fails(list("say", "x", "temperature", -1), failure.Input, "temperature")
	s.fails(list("say", "x", "max_tokens", -1), failure.Input, "max_tokens")
	s.fails(list("say", "x", "conversation", "nonsense"), failure.Input, "nonsense")
	other, _ := s.objects.Put(value.MapOf("rows", 3))
	s.fails(list("say", "x", "conversation", other), failure.Input, "not a conversation")
	s.equal(len(s.server.Paths()), 0)
}

func TestCachedTokensCountInSizeAndCostLess(t *testing.T) {
	everyKind(t, always(llmtest.Reply{Text: "ok", Input: 1000, Cached: 900, Output: 1}), func(s *session) {
		s.configure(func(p *model.Provider) { p.Price = model.Price{Input: 1e6} })
		s.has(s.turn(hello...), `{"tokens":1001}`)
		cost := func() any { return value.Field[value.Map](s.turn(hello...), "usage").Get("cost") }
		s.equal(cost(), map[string]float64{"ollama": 1000, "vllm": 1000, "openai": 1000, "claude": 190, "gemini": 190}[s.kind()])
		if s.kind() != "ollama" { // which reports no cache
			s.configure(func(p *model.Provider) { p.Price.CacheRead = 0.5e6 })
			s.equal(cost(), 550.0)
		}
	})
}

func TestBrokenPairsAreMendedBeforeSending(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		root, _ := s.objects.Put(parse(`{"messages":[
			{"role":"tool","call_id":"lost","tool":"file_read","text":"Old"},
			{"role":"assistant","calls":[{"id":"a","name":"file_read"},{"id":"b","name":"file_read"}]},
			{"role":"user","text":"A summary"},{"role":"tool","call_id":"b","tool":"file_read","text":"B"}]}`))
		s.turn("conversation", root)
		s.equal(s.sent().Messages[0], llmtest.Message{Role: "user", Text: "Result of file_read:\nOld"})
		s.equal(s.sent().Messages[2:], []llmtest.Message{
			{Role: "tool", CallID: "a", Text: llm.Unanswered}, {Role: "tool", CallID: "b", Text: "B"}, {Role: "user", Text: "A summary"},
		})
	})
}

func TestParameterNamesAreMappedBothWays(t *testing.T) {
	for _, kind := range []string{"claude", "gemini"} {
		wire := ""
		s := connect(t, kind, func(r llmtest.Request) llmtest.Reply {
			wire = regexp.MustCompile(`"required":\["(\w+)"\]`).FindStringSubmatch(llm.JSON(r.Body))[1]
			return llmtest.Calling("lookup", `{"`+wire+`":{"이름":1}}`)
		})
		s.registry["lookup"] = tools.New(tools.Spec{Name: "lookup"}, func(context.Context, *tools.Call, struct {
			Row value.Map `json:"행"`
		}) (*struct{}, error) {
			return nil, nil
		})
		first := s.turn("say", "x", "tools", list("lookup"))
		s.equal(llm.JSON(calls(first)[0].Arguments), `{"행":{"이름":1}}`)
		s.turn("conversation", first.Get("conversation"), "tools", list("lookup"))
		s.equal(s.sent().Messages[1].Calls[0].Arguments, `{"`+wire+`":{"이름":1}}`)
	}
}
