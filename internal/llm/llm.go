// Package llm is what every model provider shares: the types of a turn, the
// HTTP exchange, the assembly of a streamed reply, and the sorting of errors
// into failure kinds. Each protocol is a sub-package.
//
// Nothing here retries: that is a playbook's choice, made by the kind.
package llm

import (
	"context"
	"slices"

	"ax/dsl/value"
)

// Provider is one model server. Its methods are safe for concurrent use.
type Provider interface {
	// Choose names the model to use when the user named none.
	Choose(ctx context.Context) (string, error)
	// Describe asks the server about a model. Callers keep the answer, since
	// a window that changes between requests makes a server reload the model.
	Describe(ctx context.Context, name string) (*Model, error)
	// Chat runs one turn, and passes each piece to show as it arrives.
	Chat(ctx context.Context, request *Request, show func(Piece)) (*Reply, error)
	// Status sums up the server in a line.
	Status(ctx context.Context) (string, error)
}

// Capability is something that a model can do.
type Capability string

// The capabilities that ax asks about.
const (
	Completion Capability = "completion"
	ToolUse    Capability = "tools"
	Vision     Capability = "vision"
	Reasoning  Capability = "thinking"
)

// Model is what a server says of one model.
type Model struct {
	Name         string
	WireName     string       // what requests call it
	Family       string       // its architecture, if known
	Window       int          // in tokens; 0 if unknown
	MostOutput   int          // the longest reply, in tokens; 0 if unknown
	Parameters   int          // 0 if unknown
	Capabilities []Capability // empty if unknown
	Thinks       bool         // it is known to think before it answers, or to be able to
	NoTools      bool         // it is known to make no tool calls of its own
	Hosted       bool         // a vendor's service, whose own tool calls can be relied on
	CutsSilently bool         // the server would drop input that does not fit, and not say so
	XGrammar     bool         // the server holds replies to a schema with that library
	Unlisted     bool         // the server lists its models, and not this one; a gateway may serve it all the same
}

// Has reports whether the model is known to have c.
func (m *Model) Has(c Capability) bool { return slices.Contains(m.Capabilities, c) }

// Lacks reports whether the model is known not to have c.
func (m *Model) Lacks(c Capability) bool { return len(m.Capabilities) > 0 && !m.Has(c) }

// Effort is how much a model should think. The zero Effort leaves it to the model.
type Effort string

// The efforts.
const (
	ThinkOff    Effort = "false"
	ThinkOn     Effort = "true"
	ThinkLow    Effort = "low"
	ThinkMedium Effort = "medium"
	ThinkHigh   Effort = "high"
)

// Level is e for models that cannot turn thinking off or on, only down or up.
func (e Effort) Level() string {
	switch e {
	case ThinkOff:
		return string(ThinkLow)
	case "", ThinkOn:
		return string(ThinkMedium)
	}
	return string(e)
}

// Budget is e in tokens of thinking.
func (e Effort) Budget() int {
	switch e {
	case ThinkOff:
		return 0
	case ThinkLow:
		return 2048
	case ThinkHigh:
		return 24_576
	}
	return 8192
}

// Request is one turn.
type Request struct {
	Model       *Model
	System      string // the only system message: many chat templates refuse a second
	Messages    []*Message
	Tools       []*Tool
	RequireCall bool      // a wish, which only a provider that can be relied on to grant it passes on
	Schema      value.Map // if not empty, the JSON Schema that the server holds the reply to
	Temperature *float64
	MaxTokens   int // 0 for no limit
	Think       Effort
	InputTokens int // the caller's estimate of all the above
}

// OutputLimit is as much of wanted as the model can write, and its window has room for:
// some servers refuse a request whose input and limit together pass the window.
func (r *Request) OutputLimit(wanted int) int {
	const (
		margin = 8   // the input's size is an estimate, so allow an eighth more
		least  = 256 // with less room than this, the server's overflow error is the better answer
	)
	if r.Model.MostOutput > 0 {
		wanted = min(wanted, r.Model.MostOutput)
	}
	if r.Model.Window > 0 {
		wanted = min(wanted, max(r.Model.Window-r.InputTokens-r.InputTokens/margin, least))
	}
	return wanted
}

// Tool finds an offered tool by its name or its [WireName], or returns nil.
func (r *Request) Tool(name string) *Tool {
	for _, tool := range r.Tools {
		if tool.Name == name || WireName(tool.Name) == name {
			return tool
		}
	}
	return nil
}

// NewCall makes the call at index i of the reply. Its id is not random, so that the same reply makes the same conversation.
func (r *Request) NewCall(i int, name string, arguments value.Map) Call {
	return Call{ID: shortHash(len(r.Messages), i, name, JSON(arguments)), Name: name, Arguments: arguments}
}

// Piece is a part of a reply that is still arriving.
type Piece struct {
	Text     string
	Thinking bool
	Call     *Call // in place of text: the next call, which is now whole
}

// Finish says why a reply ended.
type Finish string

// The reasons. Only Stop and Calls are a whole answer.
const (
	Stop    Finish = "stop"
	Calls   Finish = "calls"
	Length  Finish = "length"
	Empty   Finish = "empty"
	Refused Finish = "refused"
	Other   Finish = "other"
)

// Usage counts the tokens of a turn.
type Usage struct {
	Input, Output         int
	CacheRead, CacheWrite int // parts of Input
}

// Reply is a model's answer.
type Reply struct {
	Message *Message
	Finish  Finish
	Usage   Usage // estimated, if the server gave none
}
