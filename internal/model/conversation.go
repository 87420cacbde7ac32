package model

import (
	"errors"
	"slices"
	"sync"

	"ax/condenser"
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
)

// Objects is a content-addressed store of values.
type Objects interface {
	Put(v any) (ref string, err error)
	Get(ref string) (any, error)
}

// link is what one turn added to a conversation. A conversation's handle is
// the ref of its last link, and the json tags are the form that journals keep.
type link struct {
	Parent    string         `json:"parent,omitempty"`
	System    string         `json:"system,omitempty"` // only where it changed
	Messages  []*llm.Message `json:"messages"`
	Tokens    int            `json:"tokens"`              // of the whole conversation so far, as the server last counted
	Preamble  int            `json:"preamble,omitempty"`  // an estimate of the system text and the tools among them
	Condensed bool           `json:"condensed,omitempty"` // it is a root that the condenser made

	parent *link
	system string         // the one in force
	shown  []*llm.Message // Messages, as they are sent
	length int            // of the whole conversation as it is sent, in messages
}

// follow attaches l to its parent. A conversation's first link follows an empty one.
func (l *link) follow(parent *link) {
	if l.shown = l.Messages; l.Condensed {
		l.shown = condenser.Shown(l.Messages)
	}
	l.parent, l.system, l.length = parent, l.System, parent.length+len(l.shown)
	if l.System == "" {
		l.system = parent.system
	}
}

// history lists the whole conversation, with room for more.
func (l *link) history(more int) []*llm.Message {
	messages := make([]*llm.Message, l.length, l.length+more)
	for ; l != nil; l = l.parent {
		copy(messages[l.length-len(l.shown):], l.shown)
	}
	return messages
}

// written lists the whole conversation, with the condenser's summaries apart from the user's words.
func (l *link) written() []*llm.Message {
	var parts [][]*llm.Message
	for ; l != nil; l = l.parent {
		parts = append(parts, l.Messages)
	}
	slices.Reverse(parts)
	return slices.Concat(parts...)
}

// openCalls are the calls that the next turn must answer.
func (l *link) openCalls() []llm.Call {
	if len(l.Messages) == 0 {
		return nil
	}
	return l.Messages[len(l.Messages)-1].Calls
}

func (l *link) bytes() int {
	const overhead = 512
	size := overhead + len(l.System)
	for _, m := range l.Messages {
		size += len(m.Text) + len(m.Thinking)
		for _, image := range m.Images {
			size += len(image.Data)
		}
		for _, call := range m.Calls {
			size += len(llm.JSON(call.Arguments))
		}
	}
	return size
}

// mostCachedBytes bounds what is kept of finished conversations. One that goes
// on loses nothing when the cache is emptied, as its next link holds the rest.
const mostCachedBytes = 32 << 20

// conversations keeps links in memory, so that a turn reads nothing back.
type conversations struct {
	objects Objects
	mutex   sync.Mutex
	cache   map[string]*link
	size    int
}

func (c *conversations) cached(ref string) *link {
	if ref == "" {
		return new(link)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.cache[ref]
}

func (c *conversations) remember(ref string, l *link) {
	size := l.bytes()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.size += size; c.cache == nil || c.size > mostCachedBytes {
		c.cache, c.size = map[string]*link{}, size
	}
	c.cache[ref] = l
}

// load returns the conversation that ref names, which is empty for "".
func (c *conversations) load(ref string) (*link, error) {
	var missing []*link
	known := c.cached(ref)
	for next := ref; known == nil; known = c.cached(next) {
		stored, err := c.objects.Get(next)
		l := new(link)
		if err == nil {
			err = value.Into(stored, l)
		}
		if _, explained := errors.AsType[*failure.Error](err); explained {
			return nil, err
		} else if err != nil {
			return nil, failure.New(failure.Input, "conversation %q cannot be read: %v. Pass the `conversation` that an llm or agent state returned", value.Shorten(ref, 80), err)
		}
		if l.Messages == nil || slices.Contains(l.Messages, nil) {
			return nil, failure.New(failure.Input, "%q is not a conversation. Pass the `conversation` that an llm or agent state returned", ref)
		}
		missing, next = append(missing, l), l.Parent
	}
	for _, l := range slices.Backward(missing) {
		l.follow(known)
		known = l
	}
	if len(missing) > 0 {
		c.remember(ref, known)
	}
	return known, nil
}

// extend stores l after parent, and returns the new handle.
func (c *conversations) extend(parent, l *link) (string, error) {
	ref, err := c.objects.Put(value.From(l))
	if err != nil {
		return "", err
	}
	l.follow(parent)
	c.remember(ref, l)
	return ref, nil
}
