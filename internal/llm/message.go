package llm

import (
	"fmt"
	"hash/fnv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"ax/dsl/value"
)

// Role says who wrote a message.
type Role string

// The roles.
const (
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation, never changed once it has been sent.
// Its json tags are the form that journals keep.
type Message struct {
	Role          Role    `json:"role"`
	Text          string  `json:"text,omitempty"`
	Images        []Image `json:"images,omitempty"`
	Thinking      string  `json:"thinking,omitempty"`
	ThinkingField string  `json:"thinking_field,omitempty"` // the name it came under; "" if it came in the text
	Calls         []Call  `json:"calls,omitempty"`
	CallID        string  `json:"call_id,omitempty"` // of the call that a tool result answers
	ToolName      string  `json:"tool,omitempty"`    // of the same
	Signed        *Signed `json:"signed,omitempty"`

	wire   wireCache
	digest atomic.Pointer[Context]
}

// TextPart is the text for a protocol that refuses both blank text and a message with nothing in it.
func (m *Message) TextPart() string {
	switch {
	case strings.TrimSpace(m.Text) != "":
		return m.Text
	case len(m.Calls)+len(m.Images) == 0:
		return "(empty)"
	}
	return ""
}

// Image is a picture as its file holds it.
type Image struct {
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

// Call is a model's request to run a tool.
type Call struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Arguments value.Map `json:"arguments"` // empty if there is a Problem, since replaying broken JSON fails every later request
	Problem   string    `json:"problem" doc:"Why the arguments cannot be used, worded for the model; else empty"`
}

// Tool is a tool as a model sees it, never changed once it has been sent.
type Tool struct {
	Name        string
	Description string
	Schema      value.Map // with no references

	wire wireCache
}

// Declaration is the form in which Ollama and OpenAI both take a tool.
func (t *Tool) Declaration(schema value.Map) value.Map {
	return value.MapOf("type", "function", "function",
		value.MapOf("name", WireName(t.Name), "description", t.Description, "parameters", schema))
}

const longestWireName = 64

// WireName is a tool's name in a form that every provider accepts. A name that
// must change gains a hash, so that no two become the same.
func WireName(name string) string { return wireName(name, "-") }

func wireName(name, punctuation string) string {
	safe := strings.Map(func(r rune) rune {
		if strings.ContainsRune(punctuation, r) || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if safe == "" || safe[0] <= '9' {
		safe = "_" + safe
	}
	if safe == name && len(name) <= longestWireName {
		return name
	}
	hash := shortHash(name)
	return safe[:min(len(safe), longestWireName-len(hash)-1)] + "_" + hash
}

// shortHash is nine letters and digits, which is also what Mistral's template demands of a call's id.
func shortHash(parts ...any) string {
	hash := fnv.New64a()
	fmt.Fprintln(hash, parts...)
	return fmt.Sprintf("%016x", hash.Sum64())[7:]
}

// Rough sizes in tokens.
const (
	tokensOfMarkup = 4
	tokensOfImage  = 1000
)

// EstimateTokens counts a token for every four ASCII characters, and one for
// each other character: a Hangul syllable is about a token by itself.
func EstimateTokens(text string) int {
	characters := utf8.RuneCountInString(text)
	wide := min(characters, (len(text)-characters+1)/2)
	return wide + (characters-wide+3)/4
}

// Tokens estimates the size of the message.
func (m *Message) Tokens() int {
	tokens := tokensOfMarkup + EstimateTokens(m.Text) + EstimateTokens(m.Thinking) + tokensOfImage*len(m.Images)
	for _, call := range m.Calls {
		tokens += tokensOfMarkup + EstimateTokens(call.Name) + EstimateTokens(JSON(call.Arguments))
	}
	return tokens
}

// JSON writes a value that came from JSON, or from validated arguments, and so cannot fail.
func JSON(v any) string { return string(encode(v)) }

func encode(v any) []byte {
	encoded, _ := value.AppendJSON(nil, v)
	return encoded
}
