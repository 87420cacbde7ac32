package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func TestServerErrorsAreClassifiedAndNotRetried(t *testing.T) {
	overflow := func(status int, text string) llmtest.Reply { return llmtest.Reply{Status: status, Error: text} }
	cases := []struct {
		reply  llmtest.Reply
		kind   failure.Kind
		phrase string
	}{
		{overflow(400, "This model's maximum context length is 4096 tokens. However, you requested 10 output tokens"), failure.Overflow, "4096"},
		{overflow(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"), failure.Overflow, "9000"},
		{overflow(400, "The number of tokens to keep from the initial prompt is greater than the context length"), failure.Overflow, ""},
		{overflow(400, "the prompt is longer than the context length currently available to the model"), failure.Overflow, ""},
		{overflow(500, "the input length exceeds the context length"), failure.Overflow, ""},
		{overflow(500, "no user query found in messages"), failure.Overflow, ""},
		{overflow(400, "Your input EXCEEDS the context window of this model"), failure.Overflow, ""},
		{overflow(400, "prompt is too long: 9 tokens > 8 maximum"), failure.Overflow, ""},
		{overflow(400, "You passed 9 input tokens and requested 0 output tokens. However, the model's context length is only 8 tokens"), failure.Overflow, ""},
		{overflow(400, "max_tokens must be at least 1, got -186."), failure.Overflow, ""},
		{overflow(400, "The input (9 tokens) is longer than the model's context length (8 tokens)."), failure.Overflow, ""},
		{overflow(400, "input length and `max_tokens` exceed context limit: 7 + 2 > 8"), failure.Overflow, ""},
		{overflow(400, "qwen3 is not a multimodal model"), failure.Model, "reads images"},
		{overflow(413, "too large"), failure.Overflow, ""},
		{llmtest.Reply{Status: 400, Raw: `[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)"}}]`}, failure.Overflow, "400: The input"},
		{llmtest.Reply{Status: 400, Raw: `{"error":{"message":"No.","code":"context_length_exceeded"}}`}, failure.Overflow, "400: No."},
		{llmtest.Reply{Status: 400, Raw: `{"object":"error","message":"bad field"}`}, failure.Model, "400: bad field"},
		{llmtest.Reply{Status: 429, Error: "slow down"}, failure.RateLimit, "slow down"},
		{llmtest.Reply{Status: 429, Raw: `{"error":{"message":"Pay.","code":"insufficient_quota"}}`}, failure.Model, "billing"},
		{llmtest.Reply{Status: 429, Raw: `{"type":"error","error":{"message":"No.","details":{"error_code":"enforced_spend_limit_reached"}}}`}, failure.Model, "billing"},
		{llmtest.Reply{Status: 429, Raw: `{"error":{"message":"No.","details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]}]}}`}, failure.Model, "day's quota"},
		{llmtest.Reply{Status: 400, Raw: `{"error":{"message":"No.","details":[{"reason":"API_KEY_INVALID"}]}}`}, failure.Model, "api_key"},
		{llmtest.Reply{Status: 529, Error: "Overloaded"}, failure.Unavailable, "529"},
		{llmtest.Reply{Status: 503}, failure.Unavailable, "503: Service Unavailable"},
		{llmtest.Reply{Status: 401, Error: "no"}, failure.Model, "api_key"},
		{llmtest.Reply{Status: 500, Error: "Failed to parse tool call arguments as JSON"}, failure.Model, ""},
		{llmtest.Reply{Status: 400, Error: "gemma does not support tools"}, failure.Model, "gemma"},
		{llmtest.Reply{Status: 500, Error: "error parsing tool call: raw='the maximum context length'"}, failure.Unavailable, ""},
		{llmtest.Reply{Text: "So far", Error: "XML syntax error on line 3"}, failure.Unavailable, "XML"},
		{llmtest.Reply{Text: "So far", Error: "the runner crashed"}, failure.Unavailable, "runner crashed"},
		{llmtest.Reply{Text: "So far", Drop: true}, failure.Unavailable, "before it was complete"},
		{llmtest.Reply{Status: 200}, failure.Unavailable, "before it was complete"},
		{llmtest.Reply{Raw: "<html>Sign in</html>"}, failure.Model, "kind and url"},
		{llmtest.Reply{Raw: strings.Repeat("x", llm.MaxReplyBytes+1)}, failure.Limit, "16 MB"},
	}
	script := func(r llmtest.Request) llmtest.Reply { return cases[len(r.Last().Text)-1].reply }
	everyKind(t, script, func(s *session) {
		for i, c := range cases {
			s.fails(list("say", strings.Repeat("x", i+1)), c.kind, c.phrase, s.server.URL)
		}
		s.equal(len(s.server.Requests()), len(cases))
	})
}

func TestRetryAfter(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Status: 429, RetryAfter: r.Last().Text} }
	everyKind(t, script, func(s *session) {
		wait := func(header string) time.Duration { return s.fails(list("say", header), failure.RateLimit).RetryAfter }
		s.equal(list(wait("7"), wait("soon"), wait("-1"), wait("1e300")), list(7*time.Second, time.Duration(0), time.Duration(0), 24*time.Hour))
		s.equal(wait(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)).Round(time.Minute), time.Hour)
	})
}

func TestTimeoutsAreSeparate(t *testing.T) {
	replies := map[string]llmtest.Reply{
		"slow start": {Text: "Done.", Delay: 100 * time.Millisecond},
		"stall":      {Text: "So far", Stall: true},
		"silence":    {Stall: true},
	}
	everyKind(t, func(r llmtest.Request) llmtest.Reply { return replies[r.Last().Text] }, func(s *session) {
		s.configure(func(p *model.Provider) { p.IdleTimeout = 50 * time.Millisecond })
		s.equal(s.turn("say", "slow start").Get("text"), "Done.")
		s.fails(list("say", "stall"), failure.Unavailable, "idle_timeout")
		s.configure(func(p *model.Provider) { p.IdleTimeout, p.FirstTokenTimeout = time.Hour, 50*time.Millisecond })
		s.fails(list("say", "silence"), failure.Unavailable, "first_token_timeout")
	})
}

func TestCancellingIsNoFaultOfTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := connect(t, "vllm", func(llmtest.Request) llmtest.Reply {
		cancel()
		return llmtest.Reply{Stall: true}
	})
	if _, err := s.node.Run(ctx, s.call, value.MapOf(hello...)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMissingModelOrServerSaysWhatToDo(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		native := s.kind() == "ollama"
		missing := s.fails(list("say", "x", "model", "p/qwen3:8b"), failure.Model, s.server.URL, "qwen3:8b", llmtest.ModelName)
		s.server.Close()
		absent := s.fails(hello, failure.Model, s.server.URL, "no model server")
		if native {
			s.contains(missing.Message, "`ollama pull qwen3:8b`")
			s.contains(absent.Message, "`ollama serve`")
		}
	})
}

func TestKeyGoesOnlyWhereItWasConfigured(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"} {
		t.Setenv(name, "from-the-environment")
	}
	for kind, header := range map[string]string{"ollama": "Authorization", "vllm": "Authorization", "openai": "Authorization", "claude": "X-Api-Key", "gemini": "X-Goog-Api-Key"} {
		s := connect(t, kind, func(r llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Status: 401, Error: "Incorrect key: " + r.Header.Get(header)}
		})
		s.fails(hello, failure.Model)
		s.equal(strings.Contains(fmt.Sprint(s.sent().Header), "environment"), false)
		s.configure(func(p *model.Provider) { p.APIKey = "sk-secret\n" })
		s.fails(hello, failure.Model, "***")
		s.equal(strings.TrimPrefix(s.sent().Header.Get(header), "Bearer "), "sk-secret")
	}
}

func TestKeyFollowsNoRedirect(t *testing.T) {
	for _, kind := range []string{"claude", "gemini"} {
		s := connect(t, kind, echo)
		front := httptest.NewServer(http.RedirectHandler(s.server.URL, http.StatusTemporaryRedirect))
		t.Cleanup(front.Close)
		s.configure(func(p *model.Provider) { p.URL, p.APIKey = front.URL, "sk-secret" })
		s.fails(hello, failure.Model, "307")
		s.equal(len(s.server.Paths()), 0)
	}
}

func TestConnectionFaults(t *testing.T) {
	s := connect(t, "vllm", echo)
	s.configure(func(p *model.Provider) { p.URL = strings.Replace(p.URL, "http:", "https:", 1) })
	s.fails(hello, failure.Model, "plain HTTP")

	secure := httptest.NewUnstartedServer(http.NotFoundHandler())
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	s.configure(func(p *model.Provider) { p.URL = secure.URL })
	s.fails(hello, failure.Model, "not trusted")

	s.client.Transport = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return nil, failure.New(failure.Denied, "not in allow_hosts")
	}}
	s.equal(s.fails(hello, failure.Denied).Message, "not in allow_hosts")
}

func TestKeptConnectionThatTheServerClosed(t *testing.T) {
	var mutex sync.Mutex
	used := map[string]bool{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if used[r.RemoteAddr] {
			panic(http.ErrAbortHandler)
		}
		used[r.RemoteAddr] = true
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprint(w, events(delta(`"content":"Hi"`), finished("stop"), "[DONE]"))
	}))
	defer server.Close()
	s := newSession(t, only("vllm", server.URL))
	for _, size := range []int{1, 1, 4 << 20} {
		s.equal(s.turn("say", strings.Repeat("x", size)).Get("text"), "Hi")
	}
}
