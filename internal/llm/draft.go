package llm

import (
	"cmp"
	"slices"
	"strings"

	"ax/dsl/value"
)

// Draft gathers a reply from the pieces of a stream.
type Draft struct {
	Usage Usage

	request       *Request
	show          func(Piece)
	size          int // of all that was added
	content       thinkSplitter
	thinking      strings.Builder
	thinkingField string
	calls         callList
	told          []Call // the first of calls, as show was told of them
}

// NewDraft starts the reply to request.
func NewDraft(request *Request, show func(Piece)) *Draft {
	return &Draft{request: request, show: show}
}

// AddText adds to the answer, in which a server may have left the model's thinking.
func (d *Draft) AddText(text string) {
	d.size += len(text)
	d.content.add(text, d.show)
}

// AddThinking adds to the thinking that the server sent apart, under the name field.
func (d *Draft) AddThinking(field, text string) {
	if text == "" {
		return
	}
	d.size += len(text)
	d.thinkingField = field
	d.thinking.WriteString(text)
	d.show(Piece{Text: text, Thinking: true})
}

// AddUnseen counts bytes that the provider keeps for itself toward the limit on a reply's size.
func (d *Draft) AddUnseen(bytes int) { d.size += bytes }

// AddCall adds a whole tool call.
func (d *Draft) AddCall(id, name, arguments string) {
	d.size += callOverhead + len(id) + len(name) + len(arguments)
	d.calls.start(Fragment{ID: id, Name: name}).write(arguments)
	d.tell(d.call(len(d.calls)-1, false))
}

// AddFragment adds a part of a tool call.
func (d *Draft) AddFragment(f Fragment) {
	before := len(d.calls)
	d.calls.add(f)
	d.size += callOverhead*(len(d.calls)-before) + len(f.Name) + len(f.Arguments)
	for len(d.told) < len(d.calls) && d.calls[len(d.told)].name != "" && d.calls[len(d.told)].whole() {
		d.tell(d.call(len(d.told), false))
	}
}

func (d *Draft) tell(call Call) {
	d.told = append(d.told, call)
	d.show(Piece{Call: &call})
}

// call reads the call at i, all before which have been told. Once told, its id stays, even if the server sends one late.
func (d *Draft) call(i int, outOfTokens bool) Call {
	c := d.calls[i]
	call := Call{ID: c.id, Name: d.toolName(c.name)}
	call.Arguments, call.Problem = ParseArguments(c.arguments.String(), outOfTokens)
	if tool := d.request.Tool(call.Name); tool != nil {
		call.Arguments = tool.ownArguments(call.Arguments)
	}
	if i < len(d.told) {
		call.ID = d.told[i].ID
	} else if call.ID == "" || slices.ContainsFunc(d.told, func(earlier Call) bool { return earlier.ID == call.ID }) {
		call.ID = d.request.NewCall(i, call.Name, call.Arguments).ID
	}
	return call
}

// callOverhead makes the limit on a reply's size a limit on its number of calls too.
const callOverhead = MaxReplyBytes / 1000

// Reply ends the draft. The server's reason counts only as far as the content bears it out.
func (d *Draft) Reply(reason Finish) *Reply {
	thinking, text := d.content.finish(d.thinking.Len() > 0, d.show)
	message := &Message{Role: Assistant, Text: text, Thinking: cmp.Or(d.thinking.String(), thinking), ThinkingField: d.thinkingField}
	for i := range d.calls {
		call := d.call(i, reason == Length && i == len(d.calls)-1)
		if i == len(d.told) {
			d.tell(call)
		}
		message.Calls = append(message.Calls, call)
	}
	switch {
	case reason == Length, reason == Refused:
	case len(message.Calls) > 0:
		reason = Calls
	case text == "":
		reason = Empty
	case reason == Calls:
		reason = Other
	}
	if d.Usage.Input <= 0 {
		d.Usage.Input = d.request.InputTokens
	}
	if d.Usage.Output <= 0 {
		d.Usage.Output = message.Tokens() - tokensOfMarkup
	}
	return &Reply{Message: message, Finish: reason, Usage: d.Usage}
}

// toolName is the offered tool that the model meant, or else the name as it came.
func (d *Draft) toolName(sent string) string {
	if tool := d.request.Tool(sent); tool != nil {
		return tool.Name
	}
	// A proxy may join two chunks that each held the whole name.
	if half := sent[:len(sent)/2]; half+half == sent && d.request.Tool(half) != nil {
		return d.request.Tool(half).Name
	}
	return value.Shorten(sent, 2*longestWireName)
}
