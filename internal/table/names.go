package table

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/suggest"
)

// tidy puts a column's name on one line, in composed form.
func tidy(name string) string {
	return norm.NFC.String(strings.Join(strings.FieldsFunc(name, isPadding), " "))
}

// Fold gives the same text for names that differ only in letter case, padding, width or composition.
func Fold(name string) string { return strings.ToLower(tidy(norm.NFKC.String(name))) }

// squeeze also ignores how words are joined: "Unit Price" is unit_price.
func squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return r
	}, Fold(name))
}

// Match finds the one of names that name means.
func Match(name string, names []string) (int, error) {
	for _, form := range []func(string) string{func(s string) string { return s }, tidy, Fold, squeeze} {
		found, wanted := -1, form(name)
		for i, candidate := range names {
			if form(candidate) != wanted {
				continue
			}
			if found >= 0 {
				return 0, failure.New(failure.Input, "column %q could be %q or %q", name, names[found], candidate)
			}
			found = i
		}
		if found >= 0 {
			return found, nil
		}
	}
	return 0, failure.New(failure.Input, "no column %q%s", name, suggest.Hint(tidy(name), names))
}

// Names lists the columns' names.
func Names(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// Columns lists the columns that the first rows show.
func (t *Table) Columns() []*Column { return t.columns[min(t.origin, len(t.columns)):] }

// Find returns the column that name means.
func (t *Table) Find(name string) (*Column, error) {
	columns := t.Columns()
	index, err := Match(name, Names(columns))
	if err != nil {
		return nil, err
	}
	return columns[index], nil
}

// addColumn appends a column. A second "amount" becomes amount_2, and a third column without a name column_3.
func (t *Table) addColumn(name string) *Column {
	c := &Column{Name: name, table: t, index: len(t.columns), named: name != ""}
	if !c.named {
		name = fmt.Sprint("column_", c.index-t.origin+1)
		c.Name = name
	}
	// taken counts the uses of a name; 0 reserves it for a later column of the header.
	uses, reserved := t.taken[name]
	for clash := uses > 0 || reserved && !c.named; clash; _, clash = t.taken[c.Name] {
		uses = max(uses, 1) + 1
		c.Name = fmt.Sprint(name, "_", uses)
	}
	if c.Name != name && c.named {
		t.taken[name] = uses
		t.note("another column is called %q, so this one is %q", name, c.Name)
	}
	t.taken[c.Name] = 1
	t.columns = append(t.columns, c)
	return c
}
