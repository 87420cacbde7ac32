package data

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/lazy"
	"ax/internal/table"
)

var jqBuiltKeys = lazy.Regexp(`[{,]\s*\$?"?([^\s"{},:.|()\[\]][^"{},:.|()\[\]]*)`)

// keyOrder carries the order of keys past gojq, whose maps have none.
type keyOrder struct {
	ctx      context.Context
	original map[any]value.Map // by the address of gojq's map
	seen     map[string]int    // keys by first appearance in the input
	built    map[string]int    // and in the query's {…}
	size     int
	err      error
}

func newKeyOrder(ctx context.Context, query string) *keyOrder {
	o := &keyOrder{ctx: ctx, original: map[any]value.Map{}, seen: map[string]int{}, built: map[string]int{}}
	for _, found := range jqBuiltKeys().FindAllStringSubmatch(query, -1) {
		rank(o.built, strings.TrimSpace(found[1]))
	}
	return o
}

func rank(ranks map[string]int, key string) {
	if ranks[key] == 0 {
		ranks[key] = len(ranks) + 1
	}
}

func (o *keyOrder) toJQ(tree any) any {
	switch tree := tree.(type) {
	case nil, bool, int, float64, string, json.Number:
		return tree
	case []any:
		list := make([]any, len(tree))
		for i, element := range tree {
			list[i] = o.toJQ(element)
		}
		return list
	case value.Map:
		m := make(map[string]any, tree.Len())
		for name, v := range tree.All() {
			rank(o.seen, name)
			m[name] = o.toJQ(v)
		}
		o.original[reflect.ValueOf(m).UnsafePointer()] = tree
		return m
	}
	text, _ := value.Text(tree)
	return text
}

// fromJQ makes a tree of a result. like is what the input has in the same place.
func (o *keyOrder) fromJQ(v, like any, depth int) any {
	if o.size++; o.size > table.MaxCells || depth > deepestTree {
		o.err = failure.New(failure.Limit, "the result passes the limit of %d values or %d levels", table.MaxCells, deepestTree)
	}
	if o.err = cmp.Or(o.err, o.ctx.Err()); o.err != nil {
		return nil
	}
	switch v := v.(type) {
	case *big.Int:
		if v.IsInt64() {
			return int(v.Int64())
		}
		return json.Number(v.String())
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
		return tidyNumber(v)
	case []any:
		list, before := make([]any, len(v)), []any{nil}
		if elements, _ := like.([]any); len(elements) > 0 {
			before = elements
		}
		for i, element := range v {
			list[i] = o.fromJQ(element, before[min(i, len(before)-1)], depth+1)
		}
		return list
	case map[string]any:
		if tree, untouched := o.original[reflect.ValueOf(v).UnsafePointer()]; untouched {
			return tree
		}
		before, _ := like.(value.Map)
		names, values := o.ordered(v, before), make([]any, len(v))
		for i, name := range names {
			values[i] = o.fromJQ(v[name], before.Get(name), depth+1)
		}
		return value.NewKeys(names...).Map(values...)
	}
	return v
}

// ordered puts a map's keys as the query wrote them or, if it did not write them all, as the input has them.
func (o *keyOrder) ordered(m map[string]any, before value.Map) []string {
	names := slices.Sorted(maps.Keys(m))
	rankings := []map[string]int{o.built}
	if slices.ContainsFunc(names, func(name string) bool { return o.built[name] == 0 }) {
		own := map[string]int{}
		for _, name := range before.Keys() {
			rank(own, name)
		}
		rankings = []map[string]int{own, o.seen, o.built}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		for _, ranks := range rankings {
			if order := cmp.Compare(cmp.Or(ranks[a], math.MaxInt), cmp.Or(ranks[b], math.MaxInt)); order != 0 {
				return order
			}
		}
		return 0
	})
	return names
}
