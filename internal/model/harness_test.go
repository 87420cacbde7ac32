package model_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
	"ax/tools"
)

// store keeps objects encoded, as a journal does.
type store struct {
	mutex        sync.Mutex
	objects      map[string][]byte
	bytes, reads int
}

func (s *store) Put(v any) (string, error) {
	encoded := value.Encode(nil, v)
	ref := fmt.Sprintf("%x", sha256.Sum256(encoded))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.objects[ref] = encoded
	s.bytes += len(encoded)
	return ref, nil
}

func (s *store) Get(ref string) (any, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reads++
	if encoded, ok := s.objects[ref]; ok {
		return value.Decode(encoded)
	}
	return nil, fmt.Errorf("no such object")
}

type recorder struct {
	tools.Run
	mutex  sync.Mutex
	events []event.Event
}

func (r *recorder) Emit(e event.Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.events = append(r.events, e)
}

func (r *recorder) text(kind event.Kind) (text string) {
	for _, e := range r.events {
		if e.Kind == kind {
			text += e.Text
		}
	}
	return text
}

type readArgs struct {
	Path  string `json:"path" doc:"The file to read"`
	Limit int    `json:"limit" default:"100" doc:"Lines"`
}

func idleTool(name string) *tools.Tool {
	return tools.New(tools.Spec{Name: name, Description: "Read a text file."},
		func(context.Context, *tools.Call, readArgs) (*struct{}, error) { return nil, nil })
}

// session runs model_turn as the engine would.
type session struct {
	testing.TB
	server   *llmtest.Server
	settings model.Settings
	client   *http.Client
	objects  *store
	seen     *recorder
	call     *tools.Call
	registry tools.Registry
	nodes    tools.Registry
	node     *tools.Tool // model_turn
}

func newSession(t testing.TB, settings model.Settings) *session {
	s := &session{
		TB: t, settings: settings, client: &http.Client{Transport: new(http.Transport)},
		objects: &store{objects: map[string][]byte{}}, seen: new(recorder),
		registry: tools.NewRegistry([]*tools.Tool{idleTool("file_read"), idleTool("파일_읽기"), idleTool("문서_읽기")}),
	}
	s.call = &tools.Call{Dir: t.TempDir(), Run: s.seen}
	t.Cleanup(s.client.CloseIdleConnections)
	s.restart()
	return s
}

func connect(t testing.TB, kind string, script func(llmtest.Request) llmtest.Reply) *session {
	server := llmtest.New(t, script)
	s := newSession(t, only(kind, server.URL))
	s.server = server
	return s
}

func only(kind, url string) model.Settings {
	return model.Settings{Model: "p/" + llmtest.ModelName, Providers: map[string]model.Provider{"p": {Kind: kind, URL: url}}, AllowCloud: kind != "ollama" && kind != "vllm"}
}

// everyKind runs one test against each provider.
func everyKind(t *testing.T, script func(llmtest.Request) llmtest.Reply, test func(*session)) {
	for _, kind := range []string{"ollama", "vllm", "openai", "claude", "gemini"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			test(connect(t, kind, script))
		})
	}
}

func always(reply llmtest.Reply) func(llmtest.Request) llmtest.Reply {
	return func(llmtest.Request) llmtest.Reply { return reply }
}

// echo answers with the newest message.
func echo(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: r.Last().Text} }

// restart forgets all but the stored objects, as a resume does.
func (s *session) restart() {
	s.nodes = tools.NewRegistry(model.New(s.settings, s.client).Tools(s.objects, s.registry))
	s.node = s.nodes["model_turn"]
}

func (s *session) configure(change func(*model.Provider)) {
	provider := s.settings.Providers["p"]
	change(&provider)
	s.settings.Providers["p"] = provider
	s.restart()
}

func (s *session) kind() string { return s.settings.Providers["p"].Kind }

func (s *session) try(args ...any) (value.Map, error) {
	result, err := s.node.Run(s.Context(), s.call, value.MapOf(args...))
	fields, _ := result.(value.Map)
	return fields, err
}

func (s *session) turn(args ...any) value.Map {
	s.Helper()
	result, err := s.try(args...)
	if err != nil {
		s.Fatal(err)
	}
	return result
}

// fails runs a turn that must fail, and checks the kind and that the message has each phrase.
func (s *session) fails(args []any, kind failure.Kind, phrases ...string) failure.Error {
	s.Helper()
	result, err := s.try(args...)
	if err == nil {
		s.Fatalf("got %s, want a failure of kind %s", llm.JSON(result), kind)
	}
	got := failure.Of(err)
	if got.Kind != kind {
		s.Errorf("got kind %s, want %s: %v", got.Kind, kind, err)
	}
	s.contains(got.Message, phrases...)
	return *got
}

func (s *session) contains(text any, phrases ...string) {
	s.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text.(string), phrase) {
			s.Errorf("%q lacks %q", text, phrase)
		}
	}
}

func (s *session) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got):\n%s", diff)
	}
}

// has checks fields of a result or a request against JSON, in which null means absent.
func (s *session) has(got value.Map, want string) {
	s.Helper()
	for name, v := range parse(want).All() {
		if !value.Equal(got.Get(name), v) {
			s.Errorf("%s is %s, want %s", name, llm.JSON(got.Get(name)), llm.JSON(v))
		}
	}
}

func (s *session) sent() llmtest.Request {
	requests := s.server.Requests()
	return requests[len(requests)-1]
}

func parse(text string) (m value.Map) {
	if err := m.UnmarshalJSON([]byte(text)); err != nil {
		panic(err)
	}
	return m
}

func list(elements ...any) []any { return elements }

func calls(result value.Map) (made []llm.Call) {
	if err := value.Into(result.Get("calls"), &made); err != nil {
		panic(err)
	}
	return made
}

var hello = list("say", "hello")
