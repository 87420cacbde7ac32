package model

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"ax/condenser"
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

// Cuts keeps what was cut from conversations, under the first digits of its object's name. It is safe for concurrent use.
type Cuts struct {
	objects Objects
	names   sync.Map // short → whole
	recall  func() error
}

// NewCuts keeps texts in objects. earlier lists the objects of the run's other sessions, and is called for a ref that this one does not know.
func NewCuts(objects Objects, earlier func() ([]string, error)) *Cuts {
	c := &Cuts{objects: objects}
	c.recall = func() error {
		names, err := earlier()
		for _, name := range names {
			c.names.LoadOrStore(name[:min(len(name), condenser.RefLength)], name)
		}
		return err
	}
	return c
}

// Clip holds a tool's result to a size, keeping its head and tail and naming the reference that result_read takes.
func (c *Cuts) Clip(text string, tokens int) (string, error) {
	return condenser.Clip(text, tokens, c.keep)
}

func (c *Cuts) keep(text string) (string, error) {
	name, err := c.objects.Put(text)
	if err != nil {
		return "", err
	}
	ref := name[:condenser.RefLength]
	c.names.Store(ref, name)
	return ref, nil
}

func (c *Cuts) read(ref string) (string, error) {
	if _, known := c.names.Load(ref); !known {
		if err := c.recall(); err != nil {
			return "", err
		}
	}
	if name, known := c.names.Load(ref); known {
		stored, err := c.objects.Get(name.(string))
		if text, isText := stored.(string); isText || err != nil {
			return text, err
		}
	}
	return "", failure.New(failure.Input, "nothing that was cut in this run has the ref %q: copy the %d characters after ref=", value.Shorten(ref, 40), condenser.RefLength)
}

type resultReadArgs struct {
	Ref    string `json:"ref"`
	Offset int    `json:"offset,omitempty" doc:"In characters"`
	Search string `json:"search,omitempty" doc:"A phrase to find instead"`
}

type resultReadResult struct {
	Text string `json:"text"`
	Next int    `json:"next" doc:"The offset of the next page; 0 after the last"`
}

// Tool is result_read.
func (c *Cuts) Tool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: "result_read", Bucket: "workflow", Effect: tools.Read,
		Description: "Read or search text that was cut, by its ref.",
	}, func(_ context.Context, _ *tools.Call, args resultReadArgs) (*resultReadResult, error) {
		ref := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(args.Ref)), "ref=")
		if args.Search != "" {
			found, err := condenser.Search(ref, max(0, args.Offset), args.Search, c.read)
			return &resultReadResult{Text: found}, err
		}
		text, err := c.read(ref)
		if err != nil {
			return nil, err
		}
		page, next, err := condenser.Page(text, args.Offset)
		if next > 0 {
			page += fmt.Sprintf("\n[more: result_read ref=%s offset=%d]", ref, next)
		}
		return &resultReadResult{page, next}, err
	})
}
