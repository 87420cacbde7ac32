// Package llmtest is a scripted model server for tests. It listens on loopback
// and speaks the protocol of every kind of provider whose url is URL.
//
//	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
//		if r.Last().Role == "tool" {
//			return llmtest.Reply{Text: "It says " + r.Last().Text}
//		}
//		return llmtest.Calling("file_read", `{"path":"a.txt"}`)
//	})
package llmtest

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"ax/dsl/value"
)

// The model that a server has unless [Server.Models] is changed.
const (
	ModelName = "scripted"
	Window    = 32768
)

// Request is a chat request, the same in every protocol.
type Request struct {
	Model    string
	System   string
	Messages []Message // without the system message
	Tools    []string
	Schema   value.Map
	Body     value.Map // all of it, as it came
	Header   http.Header
}

// Last is the newest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// Message is one entry of a request.
type Message struct {
	Role   string // user, assistant or tool
	Text   string
	Images int
	Calls  []Call
	CallID string // of the call that a tool message answers
}

// Call is a tool call. Arguments is JSON.
type Call struct{ ID, Name, Arguments string }

// Reply is what a script answers.
type Reply struct {
	Text      string
	Thinking  string
	Signature string // of the thinking, for Claude and Gemini
	Calls     []Call // an ID may be left out
	Finish    string // stop, length, or as the server would say it; "" for the usual reason

	Input, Output int // tokens to report; 0 to count four bytes as one
	Cached        int // the part of Input that came from the cache

	Status     int    // if set, an HTTP error, with the message Error
	Error      string // without Status, a failure in mid-stream
	RetryAfter string

	Raw   string        // if set, the whole body, as it is
	Delay time.Duration // before the first byte
	Stall bool          // after the content, send nothing until the client leaves
	Drop  bool          // after the content, end without finishing the reply
}

// Calling is a reply that calls one tool.
func Calling(tool, arguments string) Reply {
	return Reply{Calls: []Call{{Name: tool, Arguments: arguments}}}
}

// Model is an installed model.
type Model struct {
	Name         string
	Size         int
	Window       int
	Capabilities []string
	Family       string
	RemoteHost   string
}

// Server is a running server. Set its fields before the first request.
type Server struct {
	URL     string
	Models  []Model
	Version string            // Ollama's
	Pages   map[string]string // bodies by path, in place of the usual answers

	script   func(Request) Reply
	http     *httptest.Server
	mutex    sync.Mutex
	requests []Request
	paths    []string
}

// New starts a server that ends with the test. The script may be called concurrently.
func New(t testing.TB, script func(Request) Reply) *Server {
	s := Start(script)
	t.Cleanup(s.Close)
	return s
}

// Start starts a server that the caller must close.
func Start(script func(Request) Reply, prepare ...func(*Server)) *Server {
	s := &Server{script: script, Version: "0.24.0", Models: []Model{
		{Name: ModelName, Window: Window, Capabilities: []string{"completion", "tools", "vision"}},
	}}
	for _, change := range prepare {
		change(s)
	}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Requests returns the chat requests so far, in the order that they came.
func (s *Server) Requests() []Request {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.requests)
}

// Paths returns the path of every request so far, chat or not.
func (s *Server) Paths() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.paths)
}
