package extract

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ax/internal/office"
)

func (b *builder) readWorkbook() error {
	book, err := b.pkg.Workbook()
	if err != nil {
		return err
	}
	for _, sheet := range book.Sheets {
		where := "sheet " + sheet.Name
		b.where = at(where)
		heading := Block{Kind: Heading, Level: 2, Role: Title, Label: "Sheet:", Text: sheet.Name}
		if sheet.Hidden {
			heading.Label = "Hidden sheet:"
		}
		b.add(heading)
		if err := b.readSheet(book, sheet, where); err != nil {
			return err
		}
		links := b.links(sheet.Part())
		for comment := range b.linked(links, "comments").All("comment") {
			var text strings.Builder
			for run := range comment.All("t") {
				text.WriteString(run.CellText())
			}
			b.add(Block{Label: "> Note on " + comment.Attr("ref") + ":", Text: text.String(), Aside: true})
		}
		for shape := range b.linked(links, "drawing").All("sp") {
			b.add(Block{Text: drawnText(shape)})
		}
	}
	return nil
}

// readSheet shows the rows and columns that hold anything under their numbers and letters, by which edits name cells.
func (b *builder) readSheet(book *office.Workbook, sheet office.Sheet, where string) error {
	type cell struct {
		column int
		text   string
	}
	var rows [][]cell
	var numbers, columns []int
	place := map[int]int{}
	_, err := book.Read(sheet, func(c office.Cell) error {
		if len(numbers) == 0 || numbers[len(numbers)-1] != c.Row {
			rows, numbers = append(rows, make([]cell, 0, min(len(columns), 32))), append(numbers, c.Row)
		}
		if _, ok := place[c.Column]; !ok {
			place[c.Column], columns = 0, append(columns, c.Column)
		}
		if c.Kind == office.Uncomputed && c.Formula == "" { // the file only says that it is like its neighbour's
			c.Text = "=…"
		}
		if c.Kind == office.Number {
			c.Text = plainNumber(c.Text)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], cell{c.Column, c.Text})
		b.charge(len(c.Text))
		return b.err
	})
	if err != nil || len(rows) == 0 || !b.charge(4*len(rows)*len(columns)) {
		return cmp.Or(err, b.err)
	}
	slices.Sort(columns)
	letters := make([]string, len(columns))
	for i, column := range columns {
		place[column], letters[i] = i, office.ColumnName(column)
	}
	b.Blocks = append(slices.Grow(b.Blocks, len(rows)+1), Block{Kind: Row, Opens: true, Header: true, Where: where, Cells: letters})
	named := false
	for i, row := range rows {
		block := Block{Kind: Row, Label: strconv.Itoa(numbers[i]), Cells: make([]string, len(columns))}
		block.Where = where + ", row " + block.Label
		for _, c := range row {
			block.Cells[place[c.column]] = c.text
		}
		if !named && 2*len(row) > len(columns) {
			named, block.Header = true, true
		}
		b.add(block)
	}
	return nil
}

// plainNumber spells a stored number as Excel shows it: to 15 digits, and without an exponent unless it is extreme.
func plainNumber(stored string) string {
	if !strings.ContainsAny(stored, "eE") && (len(stored) <= 16 || !strings.Contains(stored, ".")) {
		return stored
	}
	n, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.Abs(n) >= 1e21 || math.Abs(n) < 1e-15 {
		return stored
	}
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 15, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}
