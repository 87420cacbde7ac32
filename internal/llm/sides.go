package llm

import (
	"bytes"
	"net"

	"ax/dsl/value"
)

// Parts is how Claude or Gemini writes a message: as one or more parts.
type Parts struct{ Of func(*Message) []any }

// Encode returns the parts of m with commas between them, and encodes a message only once.
func (p *Parts) Encode(m *Message) []byte {
	list := m.wire.get(p, func() any { return p.Of(m) })
	return list[1 : len(list)-1]
}

// Sides is the conversation of a protocol that has only two roles, in which
// results are the user's, and neighbours of one side must be a single entry.
type Sides struct {
	User, Assistant string // how an entry opens, up to the bracket of its parts
}

// Body is a JSON request of fields, which must not be empty, and of messages under name. Each message is given as its encoded parts.
func (s Sides) Body(fields value.Map, name string, messages []*Message, parts [][]byte) net.Buffers {
	body := net.Buffers{bytes.TrimSuffix(encode(fields), []byte("}")), []byte(`,"` + name + `":[`)}
	comma, user, assistant := []byte(","), []byte(s.User), []byte(s.Assistant)
	for i, m := range messages {
		byModel := m.Role == Assistant
		if i > 0 && byModel == (messages[i-1].Role == Assistant) {
			body = append(body, comma, parts[i])
			continue
		}
		if i > 0 {
			body = append(body, []byte("]},"))
		}
		if byModel {
			body = append(body, assistant, parts[i])
		} else {
			body = append(body, user, parts[i])
		}
	}
	return append(body, []byte("]}]}"))
}
