package llmtest

import (
	"cmp"
	"fmt"
	"io"

	"ax/dsl/value"
)

type claude struct{}

func (claude) send(w io.Writer, kind string, pairs ...any) {
	fmt.Fprintf(w, "event: %s\n", kind)
	event(w, object(append([]any{"type", kind}, pairs...)...))
}

func (c claude) content(w io.Writer, reply Reply) {
	c.send(w, "message_start", "message", value.MapOf("role", "assistant", "content", []any{},
		"usage", value.MapOf("input_tokens", reply.Input-reply.Cached, "cache_read_input_tokens", reply.Cached, "output_tokens", 1)))
	c.send(w, "ping")
	index := 0
	block := func(start value.Map, kind, field, text string) {
		c.send(w, "content_block_start", "index", index, "content_block", start)
		for _, piece := range halves(text) {
			c.send(w, "content_block_delta", "index", index, "delta", value.MapOf("type", kind, field, piece))
		}
		if field == "thinking" {
			c.send(w, "content_block_delta", "index", index, "delta", value.MapOf("type", "signature_delta", "signature", reply.Signature))
		}
		c.send(w, "content_block_stop", "index", index)
		index++
	}
	if reply.Thinking != "" || reply.Signature != "" {
		block(value.MapOf("type", "thinking", "thinking", "", "signature", ""), "thinking_delta", "thinking", reply.Thinking)
	}
	if reply.Text != "" {
		block(value.MapOf("type", "text", "text", ""), "text_delta", "text", reply.Text)
	}
	for _, call := range reply.Calls {
		block(value.MapOf("type", "tool_use", "id", call.ID, "name", call.Name, "input", value.Map{}), "input_json_delta", "partial_json", call.Arguments)
	}
}

func (c claude) end(w io.Writer, reply Reply) {
	usual := "end_turn"
	if len(reply.Calls) > 0 {
		usual = "tool_use"
	}
	reason := cmp.Or(map[string]string{"stop": "end_turn", "length": "max_tokens"}[reply.Finish], reply.Finish, usual)
	c.send(w, "message_delta", "delta", value.MapOf("stop_reason", reason), "usage", value.MapOf("input_tokens", nil, "output_tokens", reply.Output))
	c.send(w, "message_stop")
}

func (c claude) failure(w io.Writer, message string, midStream bool) {
	if detail := value.MapOf("type", "api_error", "message", message); midStream {
		c.send(w, "error", "error", detail)
	} else {
		fmt.Fprint(w, object("type", "error", "error", detail))
	}
}

func (claude) decode(request *Request) {
	for _, tool := range objects(request.Body, "tools") {
		request.Tools = append(request.Tools, value.Field[string](tool, "name"))
	}
	for _, block := range objects(request.Body, "system") {
		request.System += value.Field[string](block, "text")
	}
	for _, entry := range objects(request.Body, "messages") {
		m := Message{Role: value.Field[string](entry, "role")}
		for _, block := range objects(entry, "content") {
			switch block.Get("type") {
			case "tool_result":
				request.add(Message{Role: "tool", CallID: value.Field[string](block, "tool_use_id"), Text: value.Field[string](block, "content")})
			case "tool_use":
				m.Calls = append(m.Calls, decodeCall(block, "input"))
			case "image":
				m.Images++
			case "text":
				m.addText(block)
			}
		}
		request.add(m)
	}
}
