package data

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/table"
)

const valuesPerInsert = 240

// store copies the columns that the query may use into a table called name.
func (s *session) store(ctx context.Context, name string, t *table.Table) error {
	var wanted []*table.Column
	if !s.allColumns {
		wanted = []*table.Column{}
	}
	for _, column := range t.Columns() {
		if column.Mixed = true; wanted != nil && s.mayUse(column.Name) {
			wanted = append(wanted, column)
		}
	}
	columns, err := t.Survey(wanted)
	if err == nil {
		err = t.RequireNoDoubt()
	}
	if err != nil {
		return err
	}
	s.known, s.columns = append(s.known, name), append(s.columns, table.Names(columns)...)
	columns = slices.DeleteFunc(columns, func(c *table.Column) bool { return wanted != nil && !slices.Contains(wanted, c) })
	t.NoteDoubts(columns)
	s.notes = append(s.notes, labelled(name, t.Notes)...)
	return s.db.Change(func() error {
		if err := insert(ctx, s.db.Conn, "temp."+table.QuoteName(name), t, columns); err != nil {
			return err
		}
		return s.checkDates(ctx, name, columns)
	})
}

func insert(ctx context.Context, db *sql.Conn, name string, t *table.Table, columns []*table.Column) error {
	definitions := distinctNames(table.Names(columns))
	for i, column := range columns {
		// With a type, a column equals a parameter whether that is 7 or "7".
		if definitions[i] = table.QuoteName(definitions[i]) + " NUMERIC"; column.Kind() == value.String || column.Kind() == value.Date {
			definitions[i] = strings.TrimSuffix(definitions[i], "NUMERIC") + "TEXT"
		}
	}
	if len(columns) == 0 {
		definitions = []string{"_"} // the rows are only counted
	}
	if _, err := db.ExecContext(ctx, fmt.Sprintf("CREATE TABLE %s (%s); BEGIN", name, strings.Join(definitions, ","))); err != nil {
		return err
	}
	width := len(definitions)
	statementFor := func(values int) string {
		return "INSERT INTO " + name + " VALUES " + strings.Repeat(",("+strings.Repeat(",?", width)[1:]+")", values/width)[1:]
	}
	full := max(1, valuesPerInsert/width) * width
	batch, err := db.PrepareContext(ctx, statementFor(full))
	if err != nil {
		return err
	}
	defer batch.Close()
	var pending []any
	err = t.Each(func(_ int, row []table.Cell) (err error) {
		if pending = table.AppendValues(pending, columns, row); len(columns) == 0 {
			pending = append(pending, nil)
		}
		for i := len(pending) - width; i < len(pending); i++ {
			pending[i] = storable(pending[i])
		}
		if len(pending) == full {
			_, err = batch.Exec(pending...) // Each watches ctx, at less cost
			pending = pending[:0]
		}
		return err
	})
	if err == nil && len(pending) > 0 {
		_, err = db.ExecContext(ctx, statementFor(len(pending)), pending...)
	}
	if err == nil {
		_, err = db.ExecContext(ctx, "COMMIT")
	}
	return err
}

func storable(v any) any {
	switch typed := v.(type) {
	case int:
		return int64(typed)
	case nil, bool, float64, string:
		return v
	}
	return cellText(v)
}
