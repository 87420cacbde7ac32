package pdf

import "ax/internal/document"

// Sizes in a table, in points.
const (
	tableSize   = 9.5
	cellSpace   = 1.45 // ems from line to line
	cellPadding = 4.5  // above and below
	rowHeight   = tableSize*cellSpace + 2*cellPadding
)

// addTable repeats the header on each page, and cuts only a row that would leave much of a page empty.
func (l *layout) addTable(table *document.Table) {
	measure := l.fonts.Measure(l.mood.Body)
	widths, size := table.Fit(measure, textWidth, tableSize)
	line := size * cellSpace
	// addRow draws a row's lines from first up to end.
	addRow := func(index int, cells [][][]document.Span, first, end int) {
		p, height, x := pen{l.mood.Body, size, l.mood.Text}, float64(end-first)*line+2*cellPadding, float64(margin)
		if index == 0 {
			var fill document.Color
			fill, p.color = l.mood.HeaderColors()
			l.rect(fill, margin, l.y, textWidth, height)
		} else if l.mood.Table == document.Striped && index%2 == 0 {
			l.rect(l.mood.Surface, margin, l.y, textWidth, height)
		}
		for c, cell := range cells {
			shown := cell[min(first, len(cell)):min(end, len(cell))]
			for n, spans := range shown {
				y := l.y + height/2 + (float64(n)-float64(len(shown)-1)/2)*line
				l.write(p, spans, table.Aligns[c], x+size*(document.CellPadding+table.Inset(c)), y, widths[c]-2*size*document.CellPadding)
			}
			if l.mood.Table == document.Boxed {
				l.rect(l.mood.Line, x, l.y, 0.5, height)
				l.rect(l.mood.Line, x+widths[c], l.y, 0.5, height)
			}
			x += widths[c]
		}
		if l.y += height; index == 0 && l.mood.Table == document.Ruled {
			l.rect(l.mood.Accent, margin, l.y-1.2, textWidth, 1.2)
		} else if index > 0 && (l.mood.Table != document.Striped || index == len(table.Rows)-1) {
			l.rect(l.mood.Line, margin, l.y-0.5, textWidth, 0.5)
		}
	}
	const mostWholeLines = 12
	header, headerLines := table.Wrap(table.Rows[0], measure, widths, size, document.Bold)
	l.skip(4)
	l.need(l.leastHeight(&document.Block{Kind: document.Grid, Table: table}) + float64(headerLines-1)*line)
	for index, row := range table.Rows {
		cells, lines := header, headerLines
		if index > 0 {
			cells, lines = table.Wrap(row, measure, widths, size, 0)
		}
		for first := 0; first < lines; {
			if l.y+float64(min(lines-first, mostWholeLines))*line+2*cellPadding > bottom {
				if l.newPage(); index > 0 && headerLines <= mostWholeLines {
					addRow(0, header, 0, headerLines)
				}
			}
			end := min(lines, first+max(1, int((bottom-l.y-2*cellPadding)/line)))
			addRow(index, cells, first, end)
			first = end
		}
	}
	l.y += 14
}
