package model_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"testing"

	"ax/dsl/value"
	"ax/internal/llm/llmtest"
	"ax/tools"
)

func TestConversationGrowsAtItsEndAndSurvivesAResume(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		const turns, size = 20, 1000
		handle := s.turn("system", "Be brief.", "say", "first").Get("conversation")
		for i := range turns {
			before := s.sent().Messages
			if i == turns-1 {
				s.equal(s.objects.reads, 0)
				s.restart()
			}
			handle = s.turn("conversation", handle, "say", fmt.Sprint(i, strings.Repeat("x", size))).Get("conversation")
			s.equal(s.sent().Messages[:len(before)], before)
			s.equal(list(s.sent().System, len(s.sent().Messages)), list("Be brief.", len(before)+2))
		}
		if s.objects.bytes > turns*size*3 {
			s.Errorf("stored %d bytes for %d turns of %d", s.objects.bytes, turns, 2*size)
		}
		s.turn("conversation", handle, "system", "Be long.", "say", "more")
		s.equal(s.sent().System, "Be long.")
		if slices.ContainsFunc(s.sent().Messages, func(m llmtest.Message) bool { return m.Role == "system" }) {
			s.Error("a second system message was sent")
		}
	})
}

func TestBranchesShareAParentAndOneLookUp(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		root := s.turn("say", "root").Get("conversation")
		lookUps := len(s.server.Paths()) - 1
		s.restart()
		var branches sync.WaitGroup
		for i := range 8 {
			branches.Go(func() {
				handle := root
				for range 3 {
					result, err := s.try("conversation", handle, "say", fmt.Sprint(i), "tools", list("file_read"))
					s.equal(err, nil)
					handle = result.Get("conversation")
				}
			})
		}
		branches.Wait()
		for _, r := range s.server.Requests()[1:] {
			for _, m := range r.Messages[2:] {
				s.equal(m.Text, r.Last().Text)
			}
		}
		s.equal(len(s.server.Paths())-len(s.server.Requests()), 2*lookUps)
	})
}

func TestRolesAlternateAfterAnEmptyReply(t *testing.T) {
	everyKind(t, always(llmtest.Reply{}), func(s *session) {
		s.turn("conversation", s.turn("say", "hello").Get("conversation"), "say", "Please answer.")
		s.equal(s.sent().Messages, []llmtest.Message{{Role: "user", Text: "hello\n\nPlease answer."}})
	})
}

func TestConnectionIsReused(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		opened := 0
		ctx := httptrace.WithClientTrace(s.Context(), &httptrace.ClientTrace{GotConn: func(c httptrace.GotConnInfo) {
			if !c.Reused {
				opened++
			}
		}})
		for range 5 {
			_, err := s.node.Run(ctx, s.call, value.MapOf("say", strings.Repeat("x", 10_000)))
			s.equal(err, nil)
		}
		s.equal(opened, 1)
	})
}

// BenchmarkTurn times a turn of a 50-turn conversation that grows by 4 KB each
// time. The server only discards the request, and its time is included.
func BenchmarkTurn(b *testing.B) {
	replies := map[string]string{
		"claude": events(`{"type":"content_block_start","content_block":{"type":"thinking","signature":"c2ln"}}`,
			`{"type":"content_block_start","content_block":{"type":"tool_use","id":"c1","name":"file_read"}}`,
			`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`, `{"type":"message_stop"}`),
		"gemini": events(`{"candidates":[{"content":{"parts":[{"functionCall":{"id":"c1","name":"file_read"},"thoughtSignature":"c2ln"}]},"finishReason":"STOP"}]}`),
		"ollama": `{"message":{"tool_calls":[{"id":"c1","function":{"name":"file_read","arguments":{"path":"a"}}}]}}` + "\n" + `{"done":true}` + "\n",
		"vllm": `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"id":"c1","function":{"name":"file_read","arguments":"{\"path\":\"a\"}"}}]}}]}` +
			"\n\n" + `data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}]}` + "\n\ndata: [DONE]\n\n",
	}
	for kind, reply := range replies {
		b.Run(kind, func(b *testing.B) {
			buffer := make([]byte, 1<<20)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.ReadFull(r.Body, buffer)
				if r.Method == http.MethodPost && r.URL.Path != "/api/show" {
					fmt.Fprint(w, reply)
				} else {
					fmt.Fprint(w, `{"version":"0.24.0"}`)
				}
			}))
			defer server.Close()
			s := newSession(b, only(kind, server.URL))
			s.call = &tools.Call{}
			results := list(value.MapOf("id", "c1", "text", strings.Repeat("A line of a file, 32 bytes long\n", 128)))
			var handle any
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if i%50 == 0 {
					handle = s.turn("say", "Read.", "tools", list("file_read")).Get("conversation")
				} else {
					handle = s.turn("conversation", handle, "results", results, "tools", list("file_read")).Get("conversation")
				}
			}
		})
	}
}
