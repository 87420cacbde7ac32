package model_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

var providerKinds = []string{"ollama", "vllm", "openai", "claude", "gemini"}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func isChat(r *http.Request) bool {
	return r.Method == http.MethodPost && r.URL.Path != "/api/show"
}

// soundStream is what the kind's server sends for a reply with thinking, text and a call.
func soundStream(t testing.TB, kind string) (_ *session, stream []byte) {
	reply := llmtest.Calling("file_read", `{"path":"a"}`)
	reply.Text, reply.Thinking, reply.Signature = "MARK한글MARK", "Hm", "c2ln"
	s := connect(t, kind, always(reply))
	direct := s.client.Transport
	s.client.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		response, err := direct.RoundTrip(r)
		if err == nil && isChat(r) {
			stream, err = io.ReadAll(response.Body)
			response.Body = io.NopCloser(bytes.NewReader(stream))
		}
		return response, err
	})
	s.turn(withTools...)
	s.client.Transport = direct
	return s, stream
}

var withTools = list("say", "Hello", "tools", list("file_read"))

// divert has the chat requests of a session answered by serve, over a real connection.
func (s *session) divert(serve http.HandlerFunc) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice the client leave
		serve(w, r)
	}))
	s.Cleanup(server.Close)
	direct := new(http.Transport)
	s.Cleanup(direct.CloseIdleConnections)
	s.client.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		if isChat(r) {
			r = r.Clone(r.Context())
			r.URL.Host = server.Listener.Addr().String()
		}
		return direct.RoundTrip(r)
	})
	s.restart()
}

func TestServerThatMisbehaves(t *testing.T) {
	for _, kind := range providerKinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s, stream := soundStream(t, kind)
			at := bytes.Index(stream, []byte("MARK"))
			from, to := bytes.LastIndexByte(stream[:at], '\n')+1, at+bytes.IndexByte(stream[at:], '\n')+1
			start, piece, idle := string(stream[:to]), string(stream[from:to]), ": ping\n\n"
			if kind == "ollama" {
				idle = `{"message":{"content":""}}` + "\n"
			}
			// send writes first, and then again for as long as the client listens.
			send := func(status int, first, again string, pause time.Duration) http.HandlerFunc {
				return func(w http.ResponseWriter, r *http.Request) {
					w.WriteHeader(status)
					for text := first; r.Context().Err() == nil; text = again {
						_, _ = io.WriteString(w, text)
						w.(http.Flusher).Flush()
						time.Sleep(pause)
					}
				}
			}
			reset := func(text string) http.HandlerFunc {
				return func(w http.ResponseWriter, _ *http.Request) {
					if _, _ = io.WriteString(w, text); text != "" {
						w.(http.Flusher).Flush()
					}
					panic(http.ErrAbortHandler)
				}
			}
			const tick, short, long = time.Millisecond, 40 * time.Millisecond, time.Hour
			for name, c := range map[string]struct {
				serve       http.HandlerFunc
				first, idle time.Duration
				kind        failure.Kind
				phrase      string
			}{
				"no headers":        {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, short, long, failure.Unavailable, "first_token_timeout"},
				"only pings":        {send(200, "", idle, tick), short, long, failure.Unavailable, "first_token_timeout"},
				"pings after text":  {send(200, start, idle, tick), long, short, failure.Unavailable, "idle_timeout"},
				"stalls in a line":  {send(200, start+piece[:9], "", tick), long, short, failure.Unavailable, "idle_timeout"},
				"an endless error":  {send(503, "", " ", tick), short, long, failure.Unavailable, ""},
				"drops at once":     {reset(""), long, long, failure.Unavailable, ""},
				"drops in a line":   {reset(start + piece[:9]), long, long, failure.Unavailable, "broke"},
				"drops after text":  {reset(start), long, long, failure.Unavailable, "broke"},
				"an endless line":   {send(200, start, strings.Repeat("x", 1<<20), 0), long, long, failure.Limit, "16 MB"},
				"endless text":      {send(200, start, strings.Replace(piece, "MARK", strings.Repeat("x", 1<<20), 1)+"\n", 0), long, long, failure.Limit, "16 MB"},
				"rubbish from then": {send(200, start, "data: \x00\xff{]\n\n", tick), long, long, failure.Unavailable, ""},
			} {
				t.Run(name, func(t *testing.T) {
					s.TB = t
					s.divert(c.serve)
					s.configure(func(p *model.Provider) { p.FirstTokenTimeout, p.IdleTimeout = c.first, c.idle })
					s.fails(withTools, c.kind, c.phrase)
				})
			}
		})
	}
}

// answer has the chat requests of a session answered from memory.
func (s *session) answer(status *int, body *[]byte) {
	direct := s.client.Transport
	s.client.Transport = transportFunc(func(r *http.Request) (*http.Response, error) {
		if !isChat(r) {
			return direct.RoundTrip(r)
		}
		return &http.Response{StatusCode: *status, Body: io.NopCloser(bytes.NewReader(*body))}, nil
	})
	s.restart()
}

func TestReplyCutAtAnyByteIsWholeOrFails(t *testing.T) {
	for _, kind := range providerKinds {
		s, stream := soundStream(t, kind)
		status, sent := http.StatusOK, stream
		s.answer(&status, &sent)
		content := func(result value.Map) []any { return list(result.Get("text"), result.Get("calls")) }
		want := content(s.turn(withTools...))
		for end := range stream {
			sent = stream[:end]
			if result, err := s.try(withTools...); err == nil && !value.Equal(content(result), want) {
				t.Fatalf("%s: %q passed for a reply: %v", kind, sent, result)
			}
		}
	}
}

func FuzzStreams(f *testing.F) {
	var sessions []*session
	var status int
	var sent []byte
	for i, kind := range providerKinds {
		s, stream := soundStream(f, kind)
		s.answer(&status, &sent)
		sessions = append(sessions, s)
		f.Add(uint8(i), false, stream)
		f.Add(uint8(i), true, []byte(`{"error":{"message":"maximum context length is 4096 tokens","details":[{"retryDelay":"3s"}]}}`))
	}
	f.Fuzz(func(t *testing.T, kind uint8, refused bool, body []byte) {
		s := sessions[int(kind)%len(sessions)]
		s.TB, s.seen.events, status, sent = t, nil, map[bool]int{false: http.StatusOK, true: http.StatusBadRequest}[refused], body
		result, err := s.try(withTools...)
		if err != nil && (strings.Contains(err.Error(), "internal error") || failure.Of(err).Kind == failure.Tool) || err == nil && refused {
			t.Fatalf("%v, %v", result, err)
		}
		for name, count := range value.Field[value.Map](result, "usage").All() {
			if n, _ := count.(int); n < 0 {
				t.Fatalf("usage.%s is %d, which would give tokens back to a limit", name, n)
			}
		}
	})
}
