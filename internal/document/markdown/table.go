package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"ax/engine/failure"
	"ax/internal/document"
)

func (b *builder) addTable(node *extast.Table, block document.Block) {
	header := node.FirstChild()
	rows := []ast.Node{header}
	if body := header.NextSibling(); body != nil {
		rows = slices.AppendSeq(rows, body.Children())
	}
	columns := header.ChildCount()
	if columns > document.MaxColumns {
		b.fail(header.Pos(), failure.New(failure.Limit, "the table has %d columns; the limit is %d: split it, or make a workbook", columns, document.MaxColumns))
		return
	}
	// The parser takes the lines of text right under a table for rows.
	end := len(rows)
	for end > 1 && !strings.Contains(b.rowText(rows[end-1]), "|") {
		end--
	}
	table := &document.Table{}
	for _, row := range rows[:end] {
		if count := cellCount(b.rowText(row)); count > columns {
			b.fail(row.Pos(), failure.New(failure.Input, `the row has %d cells, but the table's header has %d; write a | inside a cell as \|`, count, columns))
		}
		cells, line := make(document.Row, 0, columns), inline{builder: b}
		for cell := range row.Children() {
			line.addChildren(cell, document.Span{}, 0)
			cells = append(cells, line.take())
		}
		table.Rows = append(table.Rows, cells)
	}
	for cell := range header.Children() {
		table.Aligns = append(table.Aligns, alignment(cell.(*extast.TableCell).Alignment, table.Rows[1:], len(table.Aligns)))
	}
	if last := table.Rows[end-1]; end > 2 && slices.Contains([]string{"total", "합계", "총계", "계"}, strings.ToLower(document.Text(last[0]))) {
		for i, cell := range last {
			last[i] = document.Styled(cell, document.Bold)
		}
	}
	grid := block
	grid.Kind, grid.Table = document.Grid, table
	b.Blocks = append(b.Blocks, grid)
	for _, row := range rows[end:] {
		b.addText(row.FirstChild(), block)
	}
}

func (b *builder) rowText(row ast.Node) string {
	_, end := b.lineAt(row.Pos())
	return b.source[row.Pos():end]
}

// cellCount leaves out empty cells at the end of a row.
func cellCount(row string) int {
	row = strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(row, `\|`, "x")), "|")
	return 1 + strings.Count(strings.TrimRight(row, "| \t"), "|")
}

// alignment is as written or, if nothing was, to the right for a column of figures other than the first.
func alignment(written extast.Alignment, rows []document.Row, column int) document.Align {
	switch {
	case written == extast.AlignCenter:
		return document.Center
	case written == extast.AlignRight:
		return document.Right
	case written == extast.AlignLeft || column == 0:
		return document.Left
	}
	align := document.Left
	for _, row := range rows {
		switch cell := document.Text(row[column]); {
		case isFigure(cell):
			align = document.Right
		case len(cell) > len("n/a"):
			return document.Left
		}
	}
	return align
}

// isFigure reports whether text is a number with at most a sign and a short unit, such as ▲1,200억 원.
func isFigure(text string) bool {
	text = strings.TrimLeft(text, "+-−±▲▼△▽($₩€£¥ ")
	unit := strings.TrimLeft(text, "0123456789,.")
	return unit != text && len([]rune(unit)) <= 4 && !strings.ContainsFunc(unit, unicode.IsDigit) && !strings.ContainsAny(unit, "월분")
}
