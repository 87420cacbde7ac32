// Package tools is the registry. A tool is declared once, as a Go function
// with typed arguments and a typed result; what models, the checker and the
// command line see of it derives from that. Each bucket is a sub-package.
package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/suggest"
)

// Effect is the most that a tool may do to the world.
type Effect string

// The effects. Only a Read may run again, unasked, after a crash.
const (
	Read      Effect = "read"
	Write     Effect = "write"
	Dangerous Effect = "dangerous"
	Network   Effect = "network"
)

// Spec is what a tool says of itself.
type Spec struct {
	Name        string `json:"name"`
	Description string `json:"description"` // a sentence or two: small models read it on every turn
	Bucket      string `json:"bucket"`
	Effect      Effect `json:"effect"`
}

// Tool is one node of the registry.
type Tool struct {
	Spec
	// Args and Result describe the function's types. They reflect on first use, to keep start-up short.
	Args, Result func() *value.Type

	// The rest is optional, and is given validated arguments.

	// Check finds the faults that Args cannot express.
	Check func(args value.Map) error
	// Subject is what the pattern of a rule for this tool matches in place of a path, such as a URL's host.
	Subject func(args value.Map) string
	// EffectOf is the effect of one call, where that may be less than Effect.
	EffectOf func(args value.Map) Effect
	// MorePaths are those that a call touches besides its arguments tagged path.
	MorePaths func(args value.Map) []PathUse
	// Mentions are texts that another program may take for files. They are judged like the words of a command.
	Mentions func(args value.Map) []PathUse
	// Preview says what a call would do, for a person to approve. It must change nothing.
	Preview func(ctx context.Context, call *Call, args value.Map) (Preview, error)

	source   Source          // set only in the entry that [Registry.Mount] makes
	commands func() []string // the arguments tagged command:"true"
	run      func(context.Context, *Call, value.Map) (any, error)
}

// New declares a tool. A and R are structs, tagged as [value.TypeFor] describes.
// A tool that fails may still return a result, as a command does with its output.
func New[A, R any](spec Spec, run func(context.Context, *Call, A) (*R, error)) *Tool {
	return &Tool{
		Spec:     spec,
		Args:     sync.OnceValue(value.TypeFor[A]),
		Result:   sync.OnceValue(value.TypeFor[R]),
		commands: sync.OnceValue(commandFields[A]),
		run: func(ctx context.Context, call *Call, given value.Map) (any, error) {
			var args A
			if err := value.Into(given, &args); err != nil {
				return nil, err
			}
			result, err := run(ctx, call, args)
			return value.From(result), err
		},
	}
}

// Validate checks arguments against the tool's types, and fills in defaults.
func (t *Tool) Validate(args value.Map) (value.Map, error) {
	valid, err := t.Args().Coerce(args)
	if err == nil && t.Check != nil {
		err = t.Check(valid.(value.Map))
	}
	if err != nil {
		return value.Map{}, failure.New(failure.Input, "%s: %v", t.Name, err)
	}
	return valid.(value.Map), nil
}

// Run validates the arguments and calls the tool.
func (t *Tool) Run(ctx context.Context, call *Call, args value.Map) (result any, err error) {
	if args, err = t.Validate(args); err != nil {
		return nil, err
	}
	// A parser that panics on a damaged file must cost one step, not the process.
	defer func() {
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("%s stopped on an internal error: %v", t.Name, cause)
		}
	}()
	return t.run(ctx, call, args)
}

// Registry holds tools by name.
type Registry map[string]*Tool

// NewRegistry gathers buckets of tools.
func NewRegistry(buckets ...[]*Tool) Registry {
	registry := Registry{}
	for _, tool := range slices.Concat(buckets...) {
		registry[tool.Name] = tool
	}
	return registry
}

// Find returns the tool called name, or an error that suggests another.
func (r Registry) Find(name string) (*Tool, error) {
	if tool, ok := r[name]; ok && tool.source == nil {
		return tool, nil
	}
	if source := r.sourceOf(name); source != nil {
		return source.Find(name)
	}
	var names []string
	for _, tool := range r.Sorted() {
		names = append(names, tool.Name)
	}
	return nil, failure.New(failure.Input, "unknown tool %q%s", name, suggest.Hint(name, names))
}

// Sorted lists the tools by bucket and name, and asks no [Source].
func (r Registry) Sorted() []*Tool {
	list := make([]*Tool, 0, len(r))
	for _, tool := range r {
		if tool.source == nil {
			list = append(list, tool)
		}
	}
	slices.SortFunc(list, func(a, b *Tool) int {
		return strings.Compare(a.Bucket+" "+a.Name, b.Bucket+" "+b.Name)
	})
	return list
}

// EffectFor is the effect of a call with these validated arguments.
func (t *Tool) EffectFor(args value.Map) Effect {
	if t.EffectOf != nil {
		return t.EffectOf(args)
	}
	return t.Effect
}
