package table

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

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

// isPlain tells from a byte at each end that text has no padding, quotes, apostrophe or = to take off.
// It knows ASCII and the three-byte letters from 一 to 힣.
func isPlain(text string) bool {
	n := len(text)
	return n == 0 || (text[0]-'#' < 0x80-'#' && text[0] != '=' && text[0] != '\'' || text[0]-0xE4 < 10) &&
		(text[n-1]-'!' < 0x80-'!' || n > 2 && text[n-3]-0xE4 < 10)
}

func spelledCell(raw string) Cell {
	if isPlain(raw) {
		return Cell{Text: raw}
	}
	text := strings.TrimFunc(raw, isPadding)
	// macOS may spell 원 and 합계 letter by letter. These bytes start a Hangul vowel on its own.
	if strings.Contains(text, "\xE1\x85") {
		text = norm.NFC.String(text)
	}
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

func firstText(row []Cell) string {
	for _, cell := range row {
		if cell.Text != "" {
			return cell.Text
		}
	}
	return ""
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

func countWide(rows []gridRow) (wide int) {
	for _, row := range rows {
		if countFilled(row.cells) > 1 {
			wide++
		}
	}
	return wide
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
