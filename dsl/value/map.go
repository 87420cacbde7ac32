// Package value is the data model of playbooks.
//
// A value is nil, bool, int, float64, string, []byte, time.Time,
// time.Duration, []any, [Map] or [Unreadable], and is never changed once made.
// Everything that an expression can see is in this form, so that a result is
// the same whether it has just been computed or was read back from a journal.
package value

import (
	"iter"
	"slices"
)

// Unreadable stands in for a value that was too large to keep. Reading it is
// an error, so that nothing is cut silently.
type Unreadable struct{ Reason string }

// Keys is an ordered set of names. The rows of a table share one.
type Keys struct {
	names []string
	index map[string]int // nil while a linear search is faster
}

const linearSearchLimit = 16

// NewKeys takes ownership of names, which must be distinct.
func NewKeys(names ...string) *Keys {
	k := &Keys{names: names}
	if len(names) > linearSearchLimit {
		k.buildIndex()
	}
	return k
}

func (k *Keys) buildIndex() {
	k.index = make(map[string]int, len(k.names))
	for i, name := range k.names {
		k.index[name] = i
	}
}

func (k *Keys) find(name string) int {
	switch {
	case k == nil:
		return -1
	case k.index == nil:
		return slices.Index(k.names, name)
	}
	if i, ok := k.index[name]; ok {
		return i
	}
	return -1
}

// Map makes a map of one value for each key, and takes ownership of values.
func (k *Keys) Map(values ...any) Map { return Map{keys: k, values: values} }

// Map is an immutable map that keeps the order in which it was written, so
// columns and outputs come out as the author gave them. The zero Map is empty.
type Map struct {
	keys   *Keys
	values []any
}

// MapOf makes a map from alternating string keys and values.
func MapOf(pairs ...any) Map {
	var b Builder
	b.Grow(len(pairs) / 2)
	for i := 0; i < len(pairs); i += 2 {
		b.Set(pairs[i].(string), pairs[i+1])
	}
	return b.Map()
}

// Len is the number of entries.
func (m Map) Len() int { return len(m.values) }

// Keys returns the names in order. Callers must not change the slice.
func (m Map) Keys() []string {
	if m.keys == nil {
		return nil
	}
	return m.keys.names
}

// Values returns the values in order. Callers must not change the slice.
func (m Map) Values() []any { return m.values }

// Lookup returns the value of name and whether it is there.
func (m Map) Lookup(name string) (any, bool) {
	if i := m.keys.find(name); i >= 0 {
		return m.values[i], true
	}
	return nil, false
}

// Get returns the value of name, or nil.
func (m Map) Get(name string) any {
	v, _ := m.Lookup(name)
	return v
}

// Field returns the value of name if it is a T, and otherwise the zero T.
func Field[T any](m Map, name string) T {
	v, _ := m.Get(name).(T)
	return v
}

// All iterates over the entries in order.
func (m Map) All() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i, v := range m.values {
			if !yield(m.keys.names[i], v) {
				return
			}
		}
	}
}

// With returns a copy in which name is v.
func (m Map) With(name string, v any) Map {
	if i := m.keys.find(name); i >= 0 {
		values := slices.Clone(m.values)
		values[i] = v
		return Map{m.keys, values}
	}
	return NewKeys(slices.Concat(m.Keys(), []string{name})...).Map(slices.Concat(m.values, []any{v})...)
}

// Without returns a copy that lacks name.
func (m Map) Without(name string) Map {
	i := m.keys.find(name)
	if i < 0 {
		return m
	}
	return NewKeys(slices.Delete(slices.Clone(m.keys.names), i, i+1)...).Map(slices.Delete(slices.Clone(m.values), i, i+1)...)
}

// Merge returns the entries of all the maps; a later one wins.
func Merge(maps ...Map) Map {
	var b Builder
	for _, m := range maps {
		b.Grow(m.Len())
		for name, v := range m.All() {
			b.Set(name, v)
		}
	}
	return b.Map()
}

// Builder collects the entries of a Map. The zero Builder is ready to use.
type Builder struct {
	keys   Keys
	values []any
}

// Grow makes room for n more entries.
func (b *Builder) Grow(n int) {
	b.keys.names, b.values = slices.Grow(b.keys.names, n), slices.Grow(b.values, n)
}

// Set adds an entry, or replaces the value of an earlier one in its place.
func (b *Builder) Set(name string, v any) {
	if i := b.keys.find(name); i >= 0 {
		b.values[i] = v
		return
	}
	b.keys.names = append(b.keys.names, name)
	b.values = append(b.values, v)
	if b.keys.index != nil {
		b.keys.index[name] = len(b.values) - 1
	} else if len(b.values) > linearSearchLimit {
		b.keys.buildIndex()
	}
}

// Map returns what was set. The Builder must not be used afterwards.
func (b *Builder) Map() Map {
	keys := b.keys
	return Map{&keys, b.values}
}
