package data

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/width"

	"ax/dsl/value"
	"ax/internal/table"
)

// grouping numbers the distinct combinations of some columns' values, in the order met.
type grouping struct {
	columns   []*table.Column
	matchCase bool
	keys      [][]any
	bySpelled map[string]int // the cells as written, so that each spelling is typed only once
	byValue   map[string]int
	scratch   []byte
	joined    string // the first two spellings that became one group
}

func newGrouping(t *table.Table, names []string, matchCase bool) (*grouping, error) {
	g := &grouping{matchCase: matchCase, bySpelled: map[string]int{}, byValue: map[string]int{}}
	for _, name := range names {
		column, err := t.Find(name)
		if err != nil {
			return nil, err
		}
		g.columns = append(g.columns, column)
	}
	return g, nil
}

func appendPart(key []byte, part string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(part))), part...)
}

func (g *grouping) find(row []table.Cell) int {
	if len(g.columns) == 0 && len(g.keys) > 0 {
		return 0
	}
	g.scratch = g.scratch[:0]
	for _, column := range g.columns {
		g.scratch = appendPart(g.scratch, column.Cell(row).Text)
	}
	if group, ok := g.bySpelled[string(g.scratch)]; ok {
		return group
	}
	spelled := string(g.scratch)
	g.scratch = g.scratch[:0]
	key := make([]any, len(g.columns))
	for i, column := range g.columns {
		key[i] = column.Value(column.Cell(row))
		g.scratch = appendPart(g.scratch, identity(key[i], g.matchCase))
	}
	group, ok := g.byValue[string(g.scratch)]
	if !ok {
		group, g.keys = len(g.keys), append(g.keys, key)
		g.byValue[string(g.scratch)] = group
	}
	for i, v := range key {
		if text, isText := v.(string); isText && ok && g.joined == "" && text != g.keys[group][i] {
			g.joined = fmt.Sprintf("%q with %q", text, g.keys[group][i])
		}
	}
	g.bySpelled[spelled] = group
	return group
}

// identity is the same for values that count as one. As in Excel, letter case does not count; nor does width.
func identity(v any, matchCase bool) string {
	if t, ok := v.(time.Time); ok {
		return t.UTC().Format(time.RFC3339Nano)
	}
	text, _ := value.Text(v) // a table holds nothing unreadable
	if matchCase {
		return text
	}
	return strings.ToLower(width.Fold.String(strings.ReplaceAll(text, "\u00A0", " ")))
}

func (g *grouping) notes() []string {
	if g.joined == "" {
		return nil
	}
	return []string{"grouped values that differ only in letter case or width, such as " + g.joined + "; match_case keeps them apart"}
}

// sorted lists the groups in the order of their values.
func (g *grouping) sorted() []int {
	groups := make([]int, len(g.keys))
	for i := range groups {
		groups[i] = i
	}
	slices.SortFunc(groups, func(a, b int) int { return slices.CompareFunc(g.keys[a], g.keys[b], compare) })
	return groups
}

// labels is a group's values as parts of a column's name.
func (g *grouping) labels(group int) []string {
	labels := make([]string, len(g.columns))
	for i, v := range g.keys[group] {
		text, _ := value.Text(v)
		labels[i] = cmp.Or(text, "(blank)")
	}
	return labels
}

// compare orders the values of one column, with nil last.
func compare(a, b any) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	}
	switch a := a.(type) {
	case int:
		if b, ok := b.(int); ok {
			return cmp.Compare(a, b)
		}
		return compare(float64(a), b)
	case float64:
		switch b := b.(type) {
		case int:
			return cmp.Compare(a, float64(b))
		case float64:
			return cmp.Compare(a, b)
		}
	case time.Time:
		if b, ok := b.(time.Time); ok {
			return a.Compare(b)
		}
	}
	x, _ := value.Text(a)
	y, _ := value.Text(b)
	return cmp.Or(compareNaturally(x, y), strings.Compare(x, y))
}

// compareNaturally puts 2월 before 10월, and ignores the case of Latin letters.
func compareNaturally(a, b string) int {
	for a != "" && b != "" {
		x, y := leadingPiece(a), leadingPiece(b)
		a, b = a[len(x):], b[len(y):]
		if isDigit(x[0]) && isDigit(y[0]) {
			x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
			if order := cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y)); order != 0 {
				return order
			}
		} else if order := cmp.Compare(lower(x[0]), lower(y[0])); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// leadingPiece is a run of digits, or else one byte.
func leadingPiece(text string) string {
	n := 1
	for isDigit(text[0]) && n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n]
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
