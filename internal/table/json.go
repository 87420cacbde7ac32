package table

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/suggest"
)

func isJSON(content string) bool {
	start := strings.Join(strings.Fields(content[:min(len(content), 64)]), "")
	return strings.HasPrefix(start, `[{"`) || strings.HasPrefix(start, `{"`)
}

// openJSON reads a list of maps or of lists, a map that holds such a list, or one map after another.
func (t *Table) openJSON(content string) error {
	values, err := ParseJSON(t.ctx, content)
	if err != nil {
		return err
	}
	if len(values) == 1 {
		list, err := t.findList(values[0])
		if err != nil {
			return err
		}
		values = list
	}
	return t.openValues(values, spelled)
}

func (t *Table) findList(v any) ([]any, error) {
	if list, ok := v.([]any); ok {
		return list, nil
	}
	wrapper, _ := v.(value.Map)
	var empty []string
	for name, entry := range wrapper.All() {
		switch list, ok := entry.([]any); {
		case ok && len(list) == 0:
			empty = append(empty, name)
		case ok && (value.KindOf(list[0]) == value.Object || value.KindOf(list[0]) == value.List):
			t.Sheets = append(t.Sheets, name)
		}
	}
	name, all := t.options.Sheet, slices.Concat(t.Sheets, empty)
	switch {
	case slices.Contains(all, name):
		return value.Field[[]any](wrapper, name), nil
	case name != "":
		return nil, failure.New(failure.Input, "no list %q%s", name, suggest.Hint(name, all))
	case len(t.Sheets) > 1:
		return nil, failure.New(failure.Input, "the file holds several lists: set sheet to one of %s", strings.Join(t.Sheets, ", "))
	case len(all) > 0:
		t.note("read the list %q", all[0])
		return value.Field[[]any](wrapper, all[0]), nil
	}
	return []any{v}, nil
}

// FromValues makes a table of maps, or of lists under a header. Their text stays text, though it can be summed.
func FromValues(ctx context.Context, rows []any, options Options) (*Table, error) {
	t := &Table{ctx: ctx, options: options}
	return t, t.openValues(rows, literal)
}

func (t *Table) openValues(rows []any, textKind cellKind) error {
	cells := &grid{}
	t.rows, t.unit = cells.each, "item"
	var names []string
	places := map[string]int{}
	for i, row := range rows {
		var keys []string
		values, isList := row.([]any)
		if m, isMap := row.(value.Map); isMap {
			keys, values = m.Keys(), m.Values()
		} else if !isList {
			return t.Errorf(i+1, "expected a map or a list, got %s", value.Describe(row))
		}
		if value.KindOf(row) != value.KindOf(rows[0]) {
			return t.Errorf(i+1, "the rows must be all maps or all lists")
		}
		for column, v := range values {
			if !isList && (column >= len(names) || names[column] != keys[column]) {
				name, known := keys[column], false
				if column, known = places[name]; !known {
					column, places[name], names = len(names), len(names), append(names, name)
				}
			}
			cell, err := cellOf(v, textKind)
			if err == nil {
				err = cells.set(i+1, column, cell)
			}
			if err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	}
	if len(rows) > 0 && value.KindOf(rows[0]) == value.List {
		return t.findHeader()
	}
	sample, err := t.sample()
	t.setColumns(names, sample)
	return err
}

func cellOf(v any, textKind cellKind) (Cell, error) {
	if n, ok := v.(json.Number); ok {
		return Cell{Text: string(n), kind: stored}, nil
	}
	text, err := value.Text(Plain(v))
	switch v := v.(type) {
	case int, float64:
		return Cell{Text: text, kind: stored}, nil
	case time.Time:
		return Cell{Text: v.Format(time.RFC3339Nano)}, nil
	case []any, value.Map:
		return Cell{Text: text, kind: nested}, err
	case string:
		return Cell{Text: spelledCell(v).Text, kind: textKind}, nil
	}
	return Cell{Text: text}, err
}
