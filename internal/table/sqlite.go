package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"

	"ax/engine/failure"
	"ax/internal/suggest"
)

// A view is a query, which need not end.
const longestView = time.Minute

func (t *Table) openDatabase(data []byte) error {
	ctx, stop := context.WithTimeout(t.ctx, longestView)
	defer stop()
	db, err := OpenDatabase(ctx, &sqlite.Driver{}, data)
	if err != nil {
		return err
	}
	defer db.Close()
	if t.Sheets, err = db.Tables(ctx); err != nil {
		return fmt.Errorf("the database is damaged: %w", err)
	}
	name := t.options.Sheet
	index := slices.IndexFunc(t.Sheets, func(table string) bool { return name == "" || Fold(table) == Fold(name) })
	switch {
	case len(t.Sheets) == 0:
		return errors.New("the database has no table")
	case index < 0:
		return failure.New(failure.Input, "no table %q%s", name, suggest.Hint(name, t.Sheets))
	case name == "" && len(t.Sheets) > 1:
		return failure.New(failure.Input, "the database holds several tables: set sheet to one of %s", strings.Join(t.Sheets, ", "))
	}
	cells, line := &grid{}, 0
	names, err := db.Select(ctx, "SELECT * FROM "+QuoteName(t.Sheets[index]), nil, func(row []any) error {
		line++
		for column, v := range row {
			cell, _ := cellOf(v, literal) // it fails only on what a database cannot hold
			if cell.kind == literal && shapeOf(cell) == dateShape {
				cell.kind = spelled // SQLite has no other way to store a date
			}
			if err := cells.set(line, column, cell); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	t.rows, t.unit = cells.each, "row"
	sample, err := t.sample()
	t.setColumns(names, sample)
	return err
}
