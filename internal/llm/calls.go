package llm

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
)

// Fragment is a part of a tool call. Servers disagree on which fields they
// repeat, leave out or number alike, so none of them is trusted alone.
type Fragment struct {
	Index               *int // nil if the server gave none
	ID, Name, Arguments string
}

type partialCall struct {
	index     *int
	id, name  string
	arguments strings.Builder
	nesting   nesting // at the end of arguments
}

func (c *partialCall) write(arguments string) {
	c.arguments.WriteString(arguments)
	for i := range len(arguments) {
		c.nesting.step(arguments[i])
	}
}

// nesting follows JSON byte by byte, so that finding its end never reads it again from the start.
type nesting struct {
	depth           int
	quoted, escaped bool
}

func (n *nesting) step(b byte) {
	switch {
	case n.escaped:
		n.escaped = false
	case b == '"':
		n.quoted = !n.quoted
	case n.quoted:
		n.escaped = b == '\\'
	case b == '{', b == '[':
		n.depth++
	case b == '}', b == ']':
		n.depth--
	}
}

type callList []*partialCall

func (l *callList) start(f Fragment) *partialCall {
	call := &partialCall{index: f.Index, id: f.ID, name: f.Name}
	*l = append(*l, call)
	return call
}

func (l *callList) add(f Fragment) {
	call := l.continuedBy(f)
	if call == nil {
		if f.ID == "" && f.Name == "" && f.Arguments == "" {
			return
		}
		call = l.start(f)
	}
	if call.id == "" {
		call.id = f.ID
	}
	if call.name == "" {
		call.name = f.Name
	}
	call.write(f.Arguments)
}

// continuedBy finds the call that f belongs to, or nil if f starts one.
func (l callList) continuedBy(f Fragment) *partialCall {
	sameID := func(c *partialCall) bool { return f.ID != "" && c.id == f.ID }
	sameIndex := func(c *partialCall) bool { return f.Index != nil && c.index != nil && *c.index == *f.Index }
	call := l.latest(func(c *partialCall) bool { return sameID(c) && sameIndex(c) }, sameID, sameIndex)
	if call == nil && (f.Name == "" || f.Index == nil) && len(l) > 0 {
		call = l[len(l)-1]
	}
	if call == nil || f.Name == "" {
		return call
	}
	otherID := f.ID != "" && call.id != "" && f.ID != call.id
	otherName := call.name != "" && f.Name != call.name
	if otherID || otherName || call.whole() && call.followedBy(f, sameID(call) && (f.Index == nil || sameIndex(call))) {
		return nil
	}
	return call
}

// latest returns the newest call that passes the first test that any passes.
func (l callList) latest(tests ...func(*partialCall) bool) *partialCall {
	for _, test := range tests {
		for _, call := range slices.Backward(l) {
			if test(call) {
				return call
			}
		}
	}
	return nil
}

func (c *partialCall) whole() bool {
	arguments := c.arguments.String()
	return c.nesting.depth == 0 && arguments != "{}" && strings.HasSuffix(arguments, "}") && jsontext.Value(arguments).IsValid()
}

// followedBy tells a second call of the same tool from the first being sent again.
func (c *partialCall) followedBy(f Fragment, sameCall bool) bool {
	if sameCall {
		return false
	}
	return f.ID == c.id && f.Index != nil && c.index != nil && *f.Index != *c.index || f.Arguments != "" && f.Arguments != c.arguments.String()
}

const cutOff = "The arguments were cut off before their end, so the call was not made. Call again with shorter arguments, in several steps if need be."

// ParseArguments never mends JSON: a write that was cut off must not run as if it were whole.
func ParseArguments(text string, outOfTokens bool) (arguments value.Map, problem string) {
	if outOfTokens && strings.TrimSpace(text) == "" {
		return value.Map{}, cutOff
	}
	values := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for {
		raw, err := values.ReadValue()
		switch {
		case errors.Is(err, io.EOF):
			return arguments, ""
		case errors.Is(err, io.ErrUnexpectedEOF):
			return value.Map{}, cutOff
		}
		parsed, err := value.ParseJSON(raw)
		if inner, quoted := parsed.(string); quoted && inner == "" {
			continue
		} else if quoted {
			parsed, err = value.ParseJSON([]byte(inner))
		}
		object, ok := parsed.(value.Map)
		switch {
		case err != nil, !ok && parsed != nil:
			return value.Map{}, "The arguments are not a valid JSON object, so the call was not made. Call again with one JSON object."
		case object.Len() == 0:
		case arguments.Len() == 0, value.Equal(arguments, object): // some servers send them twice
			arguments = object
		default:
			return value.Map{}, "The arguments are several JSON objects, so the call was not made. Make one call for each."
		}
	}
}
