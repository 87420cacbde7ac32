package source

import (
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
	"ax/internal/suggest"
)

// IsNull reports whether a node is empty, ~ or null.
func IsNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }

// Scalar is the value of a scalar whose type nothing declares. Only what JSON
// would call a number is one, so 06236, 1_000 and 2026-03-01 stay as typed.
func Scalar(node *yaml.Node) any {
	switch node.Tag {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(node.Value, "true")
	case "!!int", "!!float":
		number, err := value.ParseJSON([]byte(node.Value))
		_, isFloat := number.(float64)
		if tooLong := isFloat && !strings.ContainsAny(node.Value, ".eE"); err == nil && !tooLong {
			return number
		}
	}
	return node.Value
}

// Entries iterates over a map's keys and values. Anything but a map or nothing is a fault.
func (f *File) Entries(node *yaml.Node, what string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, v *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			if !IsNull(node) {
				f.Report(At(node), "%s must be a map, written as name: value", what)
			}
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// Known is [File.Entries] for a map with a fixed set of keys. Any other key is a fault.
func (f *File) Known(node *yaml.Node, what string, keys []string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, v *yaml.Node) bool) {
		for key, v := range f.Entries(node, what) {
			if !slices.Contains(keys, key.Value) {
				f.Report(At(key), "unknown key %q in %s%s", key.Value, what, suggest.Hint(key.Value, keys))
			} else if !yield(key, v) {
				return
			}
		}
	}
}

// Items returns a list's nodes. A lone value counts as a list of one.
func Items(node *yaml.Node) []*yaml.Node {
	switch {
	case node.Kind == yaml.SequenceNode:
		return node.Content
	case IsNull(node):
		return nil
	}
	return []*yaml.Node{node}
}

// Value reads a node, with no expressions in it, by its declared type. It
// reports what does not fit, and gives nil for that part.
func (f *File) Value(node *yaml.Node, want *value.Type, what string) any {
	var v any
	switch {
	case node.Kind == yaml.MappingNode && (want.Kind == value.Object || want.Kind == value.Any):
		return f.object(node, want, what)
	case node.Kind == yaml.SequenceNode && (want.Kind == value.List || want.Kind == value.Any):
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = f.Value(item, want.Element(), what)
		}
		return list
	case node.Kind == yaml.MappingNode:
		v = value.Map{}
	case node.Kind == yaml.SequenceNode:
		v = []any{}
	case want.Kind == value.Any || IsNull(node):
		v = Scalar(node)
	default:
		v = node.Value
	}
	v, err := want.Coerce(v)
	if err != nil {
		f.Report(At(node), "%s: %v", what, err)
	}
	return v
}

func (f *File) object(node *yaml.Node, want *value.Type, what string) value.Map {
	var b value.Builder
	entries := f.Entries(node, what)
	if want.Kind == value.Object && want.Elem == nil {
		entries = f.Known(node, what, want.FieldNames())
	}
	for key, v := range entries {
		field := want.Field(key.Value)
		switch {
		case field == nil:
			b.Set(key.Value, f.Value(v, want.Element(), key.Value))
		case !field.Optional || !IsNull(v):
			b.Set(key.Value, f.Value(v, field.Type, key.Value))
		}
	}
	m := b.Map()
	for _, field := range want.Fields {
		switch _, given := m.Lookup(field.Name); {
		case given:
		case field.Default != nil:
			m = m.With(field.Name, field.Default)
		case !field.Optional:
			f.Report(At(node), "%s needs %s", what, field.Name)
		}
	}
	return m
}
