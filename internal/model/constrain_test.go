package model_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

const (
	readCall = `{"tool":"file_read","arguments":{"path":"a.txt"}}`
	answered = `{"answer":"It says \"안녕\".\n"}`
)

func readThenAnswer(r llmtest.Request) llmtest.Reply {
	if len(r.Messages) == 1 {
		return llmtest.Reply{Text: readCall}
	}
	return llmtest.Reply{Text: answered}
}

// allows reports whether the schema of the last request lets a model write reply.
func (s *session) allows(reply string) bool {
	var schema jsonschema.Schema
	var plain any
	s.equal(list(json.Unmarshal([]byte(llm.JSON(s.sent().Schema)), &schema), json.Unmarshal([]byte(reply), &plain)), list(nil, nil))
	resolved, err := schema.Resolve(nil)
	s.equal(err, nil)
	return resolved.Validate(plain) == nil
}

func TestModelWithoutToolCallsStillUsesTools(t *testing.T) {
	refusing := func(text string) *session {
		return connect(t, "vllm", func(r llmtest.Request) llmtest.Reply {
			if len(r.Tools) > 0 {
				return llmtest.Reply{Status: 400, Error: text}
			}
			return readThenAnswer(r)
		})
	}
	lacking, configured, templated := connect(t, "ollama", readThenAnswer), connect(t, "vllm", readThenAnswer), connect(t, "vllm", readThenAnswer)
	lacking.server.Models[0].Capabilities = able("completion")
	configured.configure(func(p *model.Provider) { p.Constrain = true })
	templated.server.Pages = map[string]string{
		"/v1/models": `{"data":[{"id":"a.gguf","owned_by":"llamacpp","meta":{"n_ctx":2000}}]}`, "/props": `{"chat_template_caps":{"supports_tools":false}}`,
	}
	// A refusal costs one request, and one more after the restart.
	for s, requests := range map[*session]int{
		lacking: 3, configured: 3, templated: 3,
		refusing(`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`): 5,
		refusing("tools param requires --jinja flag"):                                                      5,
	} {
		first := s.turn("system", "Be brief.", "say", "Read.", "tools", list("file_read"))
		s.has(first, `{"finish":"calls","text":""}`)
		system := s.sent().System
		s.contains(system, "Be brief.", "file_read: Read a text file.", "The file to read")
		s.restart()
		second := s.turn("conversation", first.Get("conversation"), "tools", list("file_read"), "results", list(value.MapOf("id", calls(first)[0].ID, "text", "안녕")))
		s.has(second, `{"finish":"stop","text":"It says \"안녕\".\n"}`)
		s.equal(s.seen.text(event.Reply), second.Get("text"))
		s.turn("conversation", second.Get("conversation"), "tools", list("file_read"), "say", "Thanks.")
		sent := s.sent()
		s.equal(list(sent.System, len(sent.Tools), len(s.server.Requests()), sent.Messages[1].Text, sent.Messages[3].Text), list(system, 0, requests, readCall, answered))
		s.contains(sent.Messages[2].Role+sent.Messages[2].Text, "user", "file_read", "안녕")
		s.has(s.info(), `{"calls_tools":false}`)
	}
}

func TestConstrainAndRequireCall(t *testing.T) {
	everyKind(t, readThenAnswer, func(s *session) {
		s.turn("say", "x", "tools", list("file_read"), "constrain", true)
		if s.kind() != "ollama" && s.kind() != "vllm" {
			s.turn("say", "x", "tools", list("file_read"), "constrain", true, "require_call", true)
			s.equal(s.sent().Tools, []string{"file_read"})
			s.equal(llm.ContainsAny(llm.JSON(s.sent().Body), `"tool_choice":"required"`, `"mode":"ANY"`), s.kind() != "claude")
			return
		}
		for reply, want := range map[string]bool{
			readCall: true, answered: true, `{"tool":"file_open","arguments":{"path":"a"}}`: false,
			`{"tool":"file_read","arguments":{}}`: false, `{"tool":"file_read","arguments":{"path":"a","mode":"r"}}`: false,
		} {
			s.equal(list(reply, s.allows(reply)), list(reply, want))
		}
		system := s.sent().System
		s.turn("say", "x", "tools", list("file_read"), "require_call", true)
		s.equal(list(s.allows(readCall), s.allows(answered), s.sent().System), list(true, false, system))
	})
}

func TestConstrainedAnswerKeepsToItsSchema(t *testing.T) {
	s := connect(t, "vllm", echo)
	schema := parse(`{"type":"object","properties":{"who":{"$ref":"#/$defs/person"},"next":{"$ref":"#"}},"$defs":{"person":` + person + `}}`)
	const good = `{"who":{"name":"Kim","age":3}}`
	s.has(s.turn("say", `{"answer":`+good+`}`, "tools", list("file_read"), "constrain", true, "schema", schema), `{"data":`+good+`}`)
	s.equal(list(s.allows(`{"answer":`+good+`}`), s.allows(`{"answer":{"who":{"name":"Kim"}}}`), strings.Contains(llm.JSON(s.sent().Schema), "$")), list(true, false, false))

	s.has(s.turn("say", `{"answer":"yes"}`, "tools", list("file_read"), "constrain", true, "schema", parse(`{"type":"string"}`)), `{"data":"yes"}`)

	doubling := `"d40":{"type":"string"}`
	for i := range 40 {
		doubling += fmt.Sprintf(`,"d%d":{"properties":{"a":{"$ref":"#/$defs/d%[2]d"},"b":{"$ref":"#/$defs/d%[2]d"}}}`, i, i+1)
	}
	s.turn("say", "x", "tools", list("file_read"), "constrain", true, "schema", parse(`{"$ref":"#/$defs/d0","$defs":{`+doubling+`}}`))
	s.equal(len(llm.JSON(s.sent().Schema)) < 1<<20, true)
}

func TestConstrainedRepliesThatAreNoAnswer(t *testing.T) {
	s := connect(t, "vllm", func(r llmtest.Request) llmtest.Reply {
		finish, text, _ := strings.Cut(r.Last().Text, " ")
		return llmtest.Reply{Text: text, Finish: finish}
	})
	for reply, want := range map[string]string{
		`length {"tool":"file_read","arguments":{"path":"a`: `{"finish":"length","text":"","calls":[]}`,
		`length {"answer":"Half a sen`:                      `{"finish":"length","text":"Half a sen"}`,
		`stop {"tool":"file_read",`:                         `{"finish":"other","calls":[]}`,
		`stop { "answer": " " }`:                            `{"finish":"empty"}`,
		`stop The schema was ignored.`:                      `{"finish":"stop","text":"The schema was ignored."}`,
	} {
		s.has(s.turn("say", reply, "tools", list("file_read"), "constrain", true), want)
	}
}

func TestConstrainedAnswerStreamsByteByByte(t *testing.T) {
	var data []string
	for _, r := range `{ "answer" : "a\n\"\ud83d\ude00한\\" }` {
		data = append(data, delta(`"content":`+llm.JSON(string(r))))
	}
	s := connect(t, "vllm", always(llmtest.Reply{Raw: events(data...), Error: "stopped before the end"}))
	_, err := s.try("say", "x", "tools", list("file_read"), "constrain", true)
	s.equal(list(err != nil, s.seen.text(event.Reply)), list(true, "a\n\"😀한\\"))
}

func TestCallWrittenAsTextIsStoredAsACall(t *testing.T) {
	const written = `<tool_call>{"name":"file_read","arguments":{"path":"a.txt","limit":"2"}}</tool_call>`
	replies := map[string]llmtest.Reply{
		"call":    {Text: "I will look.\n" + written},
		"length":  {Text: written, Finish: "length"},
		"thought": {Text: "<think>" + written + "</think>No need."},
		"both":    {Text: written, Calls: []llmtest.Call{{Name: "file_read"}}},
	}
	everyKind(t, func(r llmtest.Request) llmtest.Reply { return replies[r.Messages[0].Text] }, func(s *session) {
		made := func(say string) int { return len(calls(s.turn("say", say, "tools", list("file_read")))) }
		s.equal(list(made("length"), made("thought"), made("both"), len(calls(s.turn("say", "call")))), list(0, 0, 1, 0))
		first := s.turn("say", "call", "tools", list("file_read"))
		s.has(first, `{"finish":"calls","text":"I will look."}`)
		s.turn("conversation", first.Get("conversation"))
		s.equal(s.sent().Messages[1], llmtest.Message{Role: "assistant", Text: "I will look.", Calls: []llmtest.Call{
			{ID: calls(first)[0].ID, Name: "file_read", Arguments: `{"path":"a.txt","limit":2}`},
		}})
	})
}
