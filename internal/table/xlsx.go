package table

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/suggest"
)

func (t *Table) openWorkbook(data []byte) error {
	pkg, err := office.Open(data)
	if err != nil {
		return err
	}
	book, err := pkg.Workbook()
	if err != nil {
		return err
	}
	var all []string
	var choices []office.Sheet
	for _, sheet := range book.Sheets {
		if all = append(all, sheet.Name); !sheet.Hidden {
			t.Sheets, choices = append(t.Sheets, sheet.Name), append(choices, sheet)
		}
	}
	if name := t.options.Sheet; name != "" {
		index := slices.IndexFunc(all, func(s string) bool { return Fold(s) == Fold(name) })
		if number, err := strconv.Atoi(name); index < 0 && err == nil && number >= 1 && number <= len(choices) {
			index = slices.Index(all, t.Sheets[number-1])
		}
		if index < 0 {
			return failure.New(failure.Input, "no sheet %q%s", name, suggest.Hint(name, all))
		}
		choices = book.Sheets[index : index+1]
	}
	cells, name, err := t.firstTable(book, choices)
	if err != nil {
		return err
	}
	if len(choices) > 1 {
		t.note("read the sheet %q, of: %s", name, strings.Join(t.Sheets, ", "))
	}
	t.rows, t.unit = cells.each, "row"
	return t.findHeader()
}

// firstTable passes over cover sheets: it takes the first with two rows of two cells, or else the longest.
func (t *Table) firstTable(book *office.Workbook, sheets []office.Sheet) (*grid, string, error) {
	longest, name := &grid{}, ""
	for _, sheet := range sheets {
		cells, err := t.readSheet(book, sheet)
		if err != nil {
			return nil, "", err
		}
		if countWide(cells.rows) > 1 {
			return cells, sheet.Name, nil
		}
		if cells.size > longest.size {
			longest, name = cells, sheet.Name
		}
	}
	if longest.size == 0 {
		return nil, "", errors.New("the sheet is empty")
	}
	return longest, name, nil
}

func (t *Table) readSheet(book *office.Workbook, sheet office.Sheet) (*grid, error) {
	cells := &grid{}
	merges, err := book.Read(sheet, func(c office.Cell) error {
		cell := spelledCell(c.Text)
		switch c.Kind {
		case office.Number:
			cell.kind = stored
		case office.Uncomputed:
			cell.kind = uncomputed
		}
		cell.totals = strings.HasPrefix(c.Formula, "SUBTOTAL(9,") || strings.HasPrefix(c.Formula, "SUBTOTAL(109,")
		return cmp.Or(cells.set(c.Row, c.Column, cell), t.ctx.Err())
	})
	if err != nil {
		return nil, err
	}
	return cells, cells.fillDown(merges)
}

// fillDown repeats a merged block's value in its first column, on the rows that hold anything else.
func (g *grid) fillDown(merges []office.Merge) error {
	steps := 0
	for _, merge := range merges {
		first, found := slices.BinarySearchFunc(g.rows, merge.First.Row, func(row gridRow, line int) int { return row.line - line })
		if !found {
			continue
		}
		cell := cellAt(g.rows[first].cells, merge.First.Column)
		cell.Repeat = true
		for i := first + 1; cell.Text != "" && i < len(g.rows) && g.rows[i].line <= merge.Last.Row; i++ {
			if steps++; steps > MaxCells {
				return errors.New("the file is damaged: its merged cells overlap")
			}
			if err := g.put(&g.rows[i], merge.First.Column, cell); err != nil {
				return err
			}
		}
	}
	return nil
}
