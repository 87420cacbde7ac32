package document

import "strings"

// MaxColumns is the most that a page can show legibly.
const MaxColumns = 30

// Align is where text sits in its column.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Center
	Right
)

// Row is a table's cells from left to right.
type Row [][]Span

// Table has a header and any number of rows under it, each with one cell a column.
type Table struct {
	Aligns []Align
	Rows   []Row
}

// CellPadding is the space on each side of a cell's text, in ems.
const CellPadding = 0.6

const (
	smallestTableText = 6
	longestWholeWord  = 12 // ems; a longer word, such as a URL, may break
)

// Fit shares a width among the columns. It makes the text smaller than size if words would otherwise break.
func (t *Table) Fit(m Measure, width, size float64) (widths []float64, fitted float64) {
	least, most := make([]float64, len(t.Aligns)), make([]float64, len(t.Aligns))
	for r, row := range t.Rows {
		for c, cell := range row {
			var style Style
			if r == 0 || len(cell) > 0 && cell[0].Style&Bold != 0 {
				style = Bold
			}
			for line := range strings.Lines(Text(cell)) {
				most[c] = max(most[c], m.Of(line, style))
				for word := range strings.FieldsSeq(line) {
					least[c] = max(least[c], min(m.Of(word, style), longestWholeWord))
				}
			}
		}
	}
	var allLeast, allMost float64
	for c := range least {
		margin := 2*CellPadding + 0.2 + t.Inset(c)
		least[c], most[c] = max(least[c], 1)+margin, min(max(most[c], 1), 60)+margin
		allLeast, allMost = allLeast+least[c], allMost+most[c]
	}
	fitted = max(smallestTableText, min(size, float64(int(2*width/allLeast))/2))
	ems := width / fitted
	widths = make([]float64, len(least))
	for c := range widths {
		switch {
		case allMost <= ems:
			widths[c] = (most[c] + (ems-allMost)/float64(len(widths))) * fitted
		case allLeast < ems:
			widths[c] = (least[c] + (most[c]-least[c])*(ems-allLeast)/(allMost-allLeast)) * fitted
		default:
			widths[c] = least[c] * width / allLeast
		}
	}
	return widths, fitted
}

// Inset is extra space before a column's text, in ems, where it would crowd the figures to its left.
func (t *Table) Inset(column int) float64 {
	if column > 0 && t.Aligns[column] == Left && t.Aligns[column-1] == Right {
		return 1.5
	}
	return 0
}

// Wrap breaks each cell of a row into lines, and says how many the tallest has.
func (t *Table) Wrap(r Row, m Measure, widths []float64, size float64, style Style) (cells [][][]Span, tallest int) {
	cells = make([][][]Span, len(r))
	for c, cell := range r {
		cells[c] = m.Wrap(Styled(cell, style), widths[c]/size-2*CellPadding-t.Inset(c))
		tallest = max(tallest, len(cells[c]))
	}
	return cells, tallest
}
