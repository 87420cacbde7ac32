package llmtest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"time"

	"ax/dsl/value"
)

// protocol reads a request's Body into its other fields, and writes the parts of a reply.
type protocol interface {
	decode(request *Request)
	content(w io.Writer, reply Reply)
	end(w io.Writer, reply Reply)
	failure(w io.Writer, message string, midStream bool)
}

func respond(w http.ResponseWriter, r *http.Request, p protocol, reply Reply) {
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	if reply.Raw != "" {
		fmt.Fprint(w, reply.Raw)
	} else if reply.Status == 0 {
		p.content(w, reply)
	}
	switch {
	case reply.Stall:
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	case reply.Error != "":
		p.failure(w, reply.Error, reply.Status == 0)
	case reply.Raw == "" && reply.Status == 0 && !reply.Drop:
		p.end(w, reply)
	}
}

// halves splits text as a stream would.
func halves(text string) []string {
	if text == "" {
		return nil
	}
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

// parsed is the arguments for a protocol that sends them as an object.
func (c Call) parsed() any {
	if arguments, err := value.ParseJSON([]byte(c.Arguments)); err == nil {
		return arguments
	}
	return c.Arguments
}

type ollama struct{}

func (ollama) content(w io.Writer, reply Reply) {
	send := func(field string, v any) {
		fmt.Fprintln(w, object("message", value.MapOf("role", "assistant", field, v), "done", false))
	}
	for _, piece := range halves(reply.Thinking) {
		send("thinking", piece)
	}
	for _, piece := range halves(reply.Text) {
		send("content", piece)
	}
	for _, call := range reply.Calls {
		send("tool_calls", []any{value.MapOf("id", call.ID, "function", value.MapOf("name", call.Name, "arguments", call.parsed()))})
	}
}

func (ollama) end(w io.Writer, reply Reply) {
	fmt.Fprintln(w, object("done", true, "done_reason", cmp.Or(reply.Finish, "stop"), "prompt_eval_count", reply.Input, "eval_count", reply.Output))
}

func (ollama) failure(w io.Writer, message string, _ bool) { fmt.Fprintln(w, object("error", message)) }

type openAI struct{}

func event(w io.Writer, data string) { fmt.Fprintf(w, "data: %s\n\n", data) }

func (openAI) content(w io.Writer, reply Reply) {
	send := func(field string, v any) {
		event(w, object("choices", []any{value.MapOf("delta", value.MapOf(field, v), "finish_reason", nil)}))
	}
	fmt.Fprint(w, ":\n\ndata:\n\n") // keep-alives, as real servers send them
	send("role", "assistant")
	for _, piece := range halves(reply.Thinking) {
		send("reasoning_content", piece)
	}
	for _, piece := range halves(reply.Text) {
		send("content", piece)
	}
	for i, call := range reply.Calls {
		send("tool_calls", []any{value.MapOf("index", i, "id", call.ID, "function", value.MapOf("name", call.Name))})
		for _, piece := range halves(call.Arguments) {
			send("tool_calls", []any{value.MapOf("index", i, "function", value.MapOf("arguments", piece))})
		}
	}
}

func (openAI) end(w io.Writer, reply Reply) {
	usual := "stop"
	if len(reply.Calls) > 0 {
		usual = "tool_calls"
	}
	event(w, object("choices", []any{value.MapOf("delta", value.Map{}, "finish_reason", cmp.Or(reply.Finish, usual))}))
	event(w, object("choices", []any{}, "usage", value.MapOf("prompt_tokens", reply.Input, "completion_tokens", reply.Output,
		"prompt_tokens_details", value.MapOf("cached_tokens", reply.Cached))))
	event(w, "[DONE]")
}

func (openAI) failure(w io.Writer, message string, midStream bool) {
	if body := object("error", value.MapOf("message", message)); midStream {
		event(w, body)
	} else {
		fmt.Fprint(w, body)
	}
}
