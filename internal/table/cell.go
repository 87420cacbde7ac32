package table

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ax/engine/failure"
)

// Cell is a cell as the file has it, without padding. Its column gives it a value.
type Cell struct {
	Text   string // empty if the cell is
	Repeat bool   // it is merged with the cell above
	kind   cellKind
	totals bool // its formula totals the column
}

type cellKind uint8

const (
	spelled    cellKind = iota // text that may spell a number or a date
	stored                     // a number that the format keeps as such, so its point is a decimal point
	literal                    // text that must stay text
	dash                       // the accounting formats' way to show zero
	nested                     // a list or a map, as JSON
	uncomputed                 // a formula without a result
)

func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }

func spelledCell(raw string) Cell {
	if n := len(raw); n == 0 || raw[0] > ' ' && raw[0] < utf8.RuneSelf && raw[n-1] > ' ' && raw[n-1] < utf8.RuneSelf {
		return Cell{Text: raw}
	}
	text := strings.TrimFunc(raw, isPadding)
	if text == "-" && raw[0] == ' ' && raw[len(raw)-1] == ' ' {
		return Cell{Text: text, kind: dash}
	}
	return Cell{Text: text}
}

func cellAt(row []Cell, index int) Cell {
	if index < len(row) {
		return row[index]
	}
	return Cell{}
}

func countFilled(row []Cell) int {
	count := 0
	for _, cell := range row {
		if cell.Text != "" {
			count++
		}
	}
	return count
}

type gridRow struct {
	line  int
	cells []Cell
}

// grid holds the rows of a format that cannot cheaply be walked twice.
type grid struct {
	rows []gridRow
	size int
}

// set fills a cell of the last row, or of a new one.
func (g *grid) set(line, column int, cell Cell) error {
	if cell.Text == "" {
		return nil
	}
	if n := len(g.rows); n == 0 {
		g.rows = append(g.rows, gridRow{line: line})
	} else if last := g.rows[n-1]; last.line != line {
		g.rows = append(g.rows, gridRow{line, make([]Cell, 0, min(len(last.cells), 64))})
	}
	return g.put(&g.rows[len(g.rows)-1], column, cell)
}

func (g *grid) put(row *gridRow, column int, cell Cell) error {
	if missing := column + 1 - len(row.cells); missing > 0 {
		if g.size += missing; g.size > MaxCells || column >= MaxColumns {
			return failure.New(failure.Limit, "the table passes the limit of %d cells or %d columns", MaxCells, MaxColumns)
		}
		row.cells = append(row.cells, make([]Cell, missing)...)
	}
	row.cells[column] = cell
	return nil
}

func (g *grid) each(visit func(int, []Cell) bool) error {
	for _, row := range g.rows {
		if !visit(row.line, row.cells) {
			break
		}
	}
	return nil
}
