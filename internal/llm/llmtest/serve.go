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
		installed = append(installed, m.about())
	}
	name := strings.TrimSuffix(value.Field[string](body, "model"), ":local")
	_, inPath, named := strings.Cut(r.URL.Path, "/models/")
	if named {
		name = strings.TrimSuffix(inPath, ":streamGenerateContent")
	}
	p := protocolOf(r)
	i := slices.IndexFunc(s.Models, func(m Model) bool { return m.Name == name })
	switch path := r.URL.Path; {
	case path == "/api/version":
		fmt.Fprint(w, object("version", s.Version))
	case path == "/api/tags", path == "/v1beta/models":
		fmt.Fprint(w, object("models", installed))
	case path == "/v1/models":
		fmt.Fprint(w, object("data", installed))
	case !named && !slices.Contains([]string{"/api/show", "/api/chat", "/v1/chat/completions", "/v1/messages"}, path):
		http.NotFound(w, r)
	case i < 0:
		respond(w, r, p, Reply{Status: http.StatusNotFound, Error: fmt.Sprintf("model '%s' not found", name)})
	case path == "/api/show":
		m := s.Models[i]
		family := cmp.Or(m.Family, "llama")
		fmt.Fprint(w, object("capabilities", m.Capabilities, "remote_host", m.RemoteHost,
			"model_info", value.MapOf("general.architecture", family, family+".context_length", m.Window)))
	case r.Method == http.MethodGet:
		fmt.Fprint(w, llm.JSON(installed[i]))
	default:
		request := Request{Model: name, Body: body, Header: r.Header}
		p.decode(&request)
		respond(w, r, p, s.answer(request, len(raw)))
	}
}

func protocolOf(r *http.Request) protocol {
	switch {
	case strings.HasPrefix(r.URL.Path, "/api/"):
		return ollama{}
	case r.Header.Get("Anthropic-Version") != "":
		return claude{}
	case r.URL.Query().Get("alt") == "sse":
		return gemini{}
	}
	return openAI{}
}

// about describes the model in the words of every protocol at once.
func (m Model) about() value.Map {
	return value.MapOf("name", m.Name, "id", m.Name, "size", m.Size, "remote_host", m.RemoteHost,
		"max_model_len", m.Window, "max_input_tokens", m.Window, "inputTokenLimit", m.Window,
		"supportedGenerationMethods", []any{"generateContent"})
}

func (s *Server) answer(request Request, size int) Reply {
	s.mutex.Lock()
	s.requests = append(s.requests, request)
	s.mutex.Unlock()
	reply := s.script(request)
	reply.Input, reply.Output = cmp.Or(reply.Input, size/4), cmp.Or(reply.Output, len(reply.Text)/4+1)
	return reply
}

func (ollama) decode(request *Request) {
	openAI{}.decode(request)
	request.Schema = inner(request.Body, "format")
}

func (openAI) decode(request *Request) {
	request.Schema = inner(request.Body, "response_format", "json_schema", "schema")
	for _, tool := range objects(request.Body, "tools") {
		request.Tools = append(request.Tools, value.Field[string](inner(tool, "function"), "name"))
	}
	for i, m := range objects(request.Body, "messages") {
		if message := decodeMessage(m); i == 0 && message.Role == "system" {
			request.System = message.Text
		} else {
			request.Messages = append(request.Messages, message)
		}
	}
}

// add leaves out an entry that held nothing but results.
func (r *Request) add(m Message) {
	if m.Role == "tool" || m.Text != "" || m.Images+len(m.Calls) > 0 {
		r.Messages = append(r.Messages, m)
	}
}

func (m *Message) addText(part value.Map) {
	if m.Text != "" {
		m.Text += "\n\n"
	}
	m.Text += value.Field[string](part, "text")
}

func decodeCall(call value.Map, argumentsField string) Call {
	arguments, _ := value.Text(call.Get(argumentsField))
	return Call{value.Field[string](call, "id"), value.Field[string](call, "name"), arguments}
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
		message.Calls = append(message.Calls, decodeCall(inner(call, "function").With("id", call.Get("id")), "arguments"))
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
