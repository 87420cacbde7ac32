package llmtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	s.paths = append(s.paths, r.URL.Path)
	s.mutex.Unlock()
	raw, _ := io.ReadAll(r.Body)
	var body value.Map
	if err := body.UnmarshalJSON(raw); err != nil && r.Method == http.MethodPost {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if page, ok := s.Pages[r.URL.Path]; ok {
		fmt.Fprint(w, page)
		return
	}
	var installed []any
	for _, m := range s.Models {
		installed = append(installed, value.MapOf("name", m.Name, "id", m.Name, "size", m.Size, "max_model_len", m.Window, "remote_host", m.RemoteHost))
	}
	switch r.URL.Path {
	case "/api/version":
		fmt.Fprint(w, object("version", s.Version))
	case "/api/tags":
		fmt.Fprint(w, object("models", installed))
	case "/v1/models":
		fmt.Fprint(w, object("data", installed))
	case "/api/show", "/api/chat", "/v1/chat/completions":
		s.serveModel(w, r, body, len(raw))
	default:
		http.NotFound(w, r)
	}
}

func (s *Server) serveModel(w http.ResponseWriter, r *http.Request, body value.Map, size int) {
	request := decode(r, body)
	i := slices.IndexFunc(s.Models, func(m Model) bool { return m.Name == request.Model })
	switch {
	case i < 0:
		respond(w, r, request.Ollama, Reply{Status: http.StatusNotFound, Error: fmt.Sprintf("model '%s' not found", request.Model)})
	case r.URL.Path == "/api/show":
		m := s.Models[i]
		family := cmp.Or(m.Family, "llama")
		fmt.Fprint(w, object("capabilities", m.Capabilities, "remote_host", m.RemoteHost,
			"model_info", value.MapOf("general.architecture", family, family+".context_length", m.Window)))
	default:
		s.mutex.Lock()
		s.requests = append(s.requests, request)
		s.mutex.Unlock()
		reply := s.script(request)
		reply.Input, reply.Output = cmp.Or(reply.Input, size/4), cmp.Or(reply.Output, len(reply.Text)/4+1)
		respond(w, r, request.Ollama, reply)
	}
}

func decode(r *http.Request, body value.Map) Request {
	request := Request{
		Model:  strings.TrimSuffix(value.Field[string](body, "model"), ":local"),
		Schema: value.Field[value.Map](body, "format"),
		Ollama: strings.HasPrefix(r.URL.Path, "/api/"), Body: body, Header: r.Header,
	}
	if !request.Ollama {
		request.Schema = inner(body, "response_format", "json_schema", "schema")
	}
	for _, tool := range objects(body, "tools") {
		request.Tools = append(request.Tools, value.Field[string](inner(tool, "function"), "name"))
	}
	for i, m := range objects(body, "messages") {
		if message := decodeMessage(m); i == 0 && message.Role == "system" {
			request.System = message.Text
		} else {
			request.Messages = append(request.Messages, message)
		}
	}
	return request
}

func decodeMessage(m value.Map) Message {
	message := Message{
		Role: value.Field[string](m, "role"), Text: value.Field[string](m, "content"),
		CallID: value.Field[string](m, "tool_call_id"), Images: len(value.Field[[]any](m, "images")),
	}
	for _, part := range objects(m, "content") {
		message.Text += value.Field[string](part, "text")
		if part.Get("image_url") != nil {
			message.Images++
		}
	}
	for _, call := range objects(m, "tool_calls") {
		function := inner(call, "function")
		arguments, _ := value.Text(function.Get("arguments"))
		message.Calls = append(message.Calls, Call{value.Field[string](call, "id"), value.Field[string](function, "name"), arguments})
	}
	return message
}

func inner(m value.Map, path ...string) value.Map {
	for _, name := range path {
		m = value.Field[value.Map](m, name)
	}
	return m
}

func objects(m value.Map, name string) (list []value.Map) {
	for _, element := range value.Field[[]any](m, name) {
		object, _ := element.(value.Map)
		list = append(list, object)
	}
	return list
}

func object(pairs ...any) string { return llm.JSON(value.MapOf(pairs...)) }
