package llm

import (
	"net"
	"slices"
	"sync/atomic"

	"ax/dsl/value"
)

// Format is how a protocol writes messages and tools.
type Format struct {
	Message func(*Message) value.Map
	Tool    func(*Tool) value.Map
}

// wireCache keeps what a message or a tool was last encoded as, so that a turn
// encodes only what is new.
type wireCache struct{ last atomic.Pointer[wireForm] }

type wireForm struct {
	format any // a *Format or a *Parts
	json   []byte
}

func (c *wireCache) get(format any, build func() any) []byte {
	form := c.last.Load()
	if form == nil || form.format != format {
		form = &wireForm{format, encode(build())}
		c.last.Store(form)
	}
	return form.json
}

// Body is a JSON request of fields, which must not be empty, and the request's
// tools and messages. Its parts are shared, not copied.
func (f *Format) Body(fields value.Map, request *Request) net.Buffers {
	head, comma := encode(fields), []byte(",")
	body := make(net.Buffers, 0, 2*(len(request.Tools)+len(request.Messages))+6)
	body = append(body, head[:len(head)-1])
	list := func(opening string) (add func([]byte)) {
		body = append(body, []byte(opening))
		start := len(body)
		return func(element []byte) {
			if len(body) > start {
				body = append(body, comma)
			}
			body = append(body, element)
		}
	}
	if len(request.Tools) > 0 {
		add := list(`,"tools":[`)
		for _, tool := range request.Tools {
			add(tool.wire.get(f, func() any { return f.Tool(tool) }))
		}
		body = append(body, []byte("]"))
	}
	add := list(`,"messages":[`)
	if request.System != "" {
		add(encode(value.MapOf("role", "system", "content", request.System)))
	}
	for _, message := range alternate(request.Messages) {
		add(message.wire.get(f, func() any { return f.Message(message) }))
	}
	return append(body, []byte("]}"))
}

// alternate merges neighbours of one role, which some chat templates refuse.
func alternate(messages []*Message) []*Message {
	merged := make([]*Message, 0, len(messages))
	for _, m := range messages {
		last := len(merged) - 1
		if last < 0 || m.Role == ToolResult || m.Role != merged[last].Role {
			merged = append(merged, m)
			continue
		}
		earlier := merged[last]
		merged[last] = &Message{
			Role: m.Role, Text: earlier.Text + "\n\n" + m.Text, Thinking: m.Thinking, ThinkingField: m.ThinkingField,
			Images: slices.Concat(earlier.Images, m.Images), Calls: slices.Concat(earlier.Calls, m.Calls),
		}
	}
	return merged
}
