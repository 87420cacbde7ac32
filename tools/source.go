package tools

import (
	"errors"
	"slices"
	"strings"

	"ax/dsl/value"
)

// Source has tools that it costs something to learn of, as an MCP server's do.
type Source interface {
	Find(name string) (*Tool, error)
	// List may give some tools with an error about others.
	List() ([]*Tool, error)
}

// Mount lets [Registry.Find] ask a source for the names with a prefix that no tool of the registry has.
// The source takes an entry of the map, which [Registry.Sorted] leaves out; its tools take none.
func (r Registry) Mount(prefix string, source Source) {
	nothing := func() *value.Type { return value.ObjectType() }
	r[prefix+"*"] = &Tool{Spec: Spec{Name: prefix}, Args: nothing, Result: nothing, commands: func() []string { return nil }, source: source}
}

func (r Registry) sourceOf(name string) Source {
	for _, mounted := range r {
		if mounted.source != nil && strings.HasPrefix(name, mounted.Name) && !strings.Contains(name, "*") {
			return mounted.source
		}
	}
	return nil
}

// All is [Registry.Sorted], followed by the tools of the sources that answer.
func (r Registry) All() (all []*Tool, err error) {
	all = r.Sorted()
	for _, mounted := range r {
		if mounted.source != nil {
			more, failed := mounted.source.List()
			all, err = slices.Concat(all, more), errors.Join(err, failed)
		}
	}
	return all, err
}
