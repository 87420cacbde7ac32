package edit

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/table"
)

// blanksAbove is how far up a column is searched for what it holds.
const blanksAbove = 20

type sheet struct {
	*Workbook
	name, part    string
	hidden, isNew bool
	root, data    *office.Node
	numbers       []int            // of the rows, which are data's children
	changed       []office.Address // the cells whose values are no longer those of the file
	guarded       []guarded        // nil until it is needed
	widths        []int            // of a new sheet's columns
}

// guarded is cells that cannot be set one by one.
type guarded struct {
	reference
	why       string
	firstFree bool
}

func (w *Workbook) load(name, part string, hidden bool) {
	root, err := w.file.shallowTree(part, "row")
	w.fail(err)
	s := &sheet{Workbook: w, name: name, part: part, hidden: hidden, root: root}
	if s.data = s.root.Child("sheetData"); s.data == nil {
		w.fail(fmt.Errorf("the file is damaged: sheet %q has no cells", name))
		return
	}
	previous := 0
	for _, row := range s.data.Children {
		number, err := strconv.Atoi(row.Attr("r"))
		if err != nil {
			number = previous + 1
			row.SetAttr("r", strconv.Itoa(number))
		}
		if number <= previous || number > office.MaxRows {
			w.fail(fmt.Errorf("the file is damaged: the rows of sheet %q are out of order", name))
		}
		s.numbers, previous = append(s.numbers, number), number
	}
	w.sheets = append(w.sheets, s)
}

// Name is the sheet's name.
func (s Sheet) Name() string { return s.name }

func addressOf(cell *office.Node) office.Address {
	a, _ := office.ParseAddress(cell.Attr("r"))
	return a
}

// row is a row with its cells expanded, made if need be.
func (s *sheet) row(number int) *office.Node {
	index, found := slices.BinarySearch(s.numbers, number)
	if !found {
		s.numbers = slices.Insert(s.numbers, index, number)
		s.data.Insert(index, s.data.New("row", "r", strconv.Itoa(number)))
	}
	row := s.data.Children[index]
	if len(row.Children) == 0 {
		s.fail(cmp.Or(row.Expand(), s.file.ctx.Err()))
		next := office.Address{Row: number}
		for cell := range row.All("c") {
			if cell.Attr("r") == "" {
				cell.SetAttr("r", next.String())
			}
			if next = addressOf(cell); next.Row != number || next.Column < 0 || next.Column >= office.MaxColumns {
				s.fail(fmt.Errorf("the file is damaged: row %d of sheet %q has a cell of another", number, s.name))
				row.Children = nil
				break
			}
			next.Column++
		}
	}
	return row
}

func (s *sheet) cells(number int) []*office.Node {
	if _, found := slices.BinarySearch(s.numbers, number); !found {
		return nil
	}
	return slices.Collect(s.row(number).All("c"))
}

// cell is a cell, made if need be in the style of its row or column.
func (s *sheet) cell(a office.Address) *office.Node {
	row := s.row(a.Row)
	index, found := slices.BinarySearchFunc(row.Children, a.Column, func(cell *office.Node, column int) int {
		if cell.Name != "c" {
			return 1
		}
		return addressOf(cell).Column - column
	})
	if found {
		return row.Children[index]
	}
	style := row.Attr("s")
	for column := range s.root.Child("cols").All("col") {
		first, _ := strconv.Atoi(column.Attr("min"))
		if last, _ := strconv.Atoi(column.Attr("max")); first <= a.Column+1 && a.Column < last && (style == "" || style == "0") {
			style = column.Attr("style")
		}
	}
	if row.Attr("spans") != "" {
		row.SetAttr("spans", "")
	}
	row.Insert(index, row.New("c", "r", a.String(), "s", style))
	return row.Children[index]
}

// textOf is the element that holds a cell's text, or nil.
func (s *sheet) textOf(cell *office.Node) *office.Node {
	if index, err := strconv.Atoi(cell.Child("v").Text()); err == nil && cell.Attr("t") == "s" {
		return s.sharedText(index)
	}
	return cell.Child("is")
}

// Set gives a cell a value, which may be an [office.Formula], and keeps its style.
func (s Sheet) Set(address string, v any) error {
	a, ok := office.ParseAddress(strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(address), "$", "")))
	if !ok {
		return invalid("%q is not a cell's address, such as B2", address)
	}
	s.set(a, s.asNeighbours(a, v))
	return s.err
}

// asNeighbours makes a number of text such as 1,000 that replaces a number or goes under one. As text, sums would skip it.
func (s *sheet) asNeighbours(a office.Address, v any) any {
	text, _ := v.(string)
	n, ok := table.ParseDecimal(text)
	if !ok || table.IsIdentifier(text) {
		return v
	}
	for row := a.Row; row >= max(1, a.Row-blanksAbove); row-- {
		for _, cell := range s.cells(row) {
			if addressOf(cell).Column != a.Column || cell.Child("v") == nil && cell.Child("is") == nil {
				continue
			}
			if kind := cell.Attr("t"); kind != "" && kind != "n" || s.stored.ShowsDates(cell.Attr("s")) {
				return v
			}
			var exact table.Sum
			exact.Add(n)
			return exact.Value()
		}
	}
	return v
}

func (s *sheet) guards() []guarded {
	if s.guarded != nil {
		return s.guarded
	}
	s.guarded = []guarded{}
	for merge := range s.root.Child("mergeCells").All("mergeCell") {
		s.guarded = append(s.guarded, guarded{rangeOf(merge.Attr("ref")), "it is hidden in the merged cells " + merge.Attr("ref") + ": set the first of them", true})
	}
	for _, list := range s.linked(s.part, "table") {
		if header := rangeOf(list.Attr("ref")); list.Attr("headerRowCount") != "0" {
			header.last.Row = header.first.Row
			s.guarded = append(s.guarded, guarded{header, "it names a column of the table " + list.Attr("displayName") + ": rename that in Excel", false})
		}
	}
	for _, f := range s.formulas() {
		if block := rangeOf(f.node.Attr("ref")); f.isBlock() && block.first != block.last {
			s.guarded = append(s.guarded, guarded{block, "it is part of the array formula in " + f.node.Attr("ref"), false})
		}
	}
	return s.guarded
}

func (s *sheet) set(a office.Address, v any) {
	for _, g := range s.guards() {
		if g.covers(a) && (!g.firstFree || g.first.Address != a && v != nil) {
			s.fail(invalid("cell %s!%s cannot be set: %s", s.name, a, g.why))
		}
	}
	if s.err != nil {
		return
	}
	cell := s.cell(a)
	if f := cell.Child("f"); f != nil {
		if s.rechain = true; f.Attr("t") == "shared" && f.Attr("ref") != "" { // other cells borrow its text
			unshare(s.formulas())
		}
	}
	if index, err := strconv.Atoi(cell.Child("v").Text()); err == nil && cell.Attr("t") == "s" {
		s.released[index] = true
	}
	fresh := cell.New("c", "r", a.String(), "s", cell.Attr("s"))
	fresh.Parent = cell.Parent
	*cell = *fresh
	if err := s.store(cell, v); err != nil {
		s.fail(fmt.Errorf("cell %s!%s: %w", s.name, a, err))
	}
	s.changed = append(s.changed, a)
	if s.isNew {
		text, _ := value.Text(v)
		s.widths = append(s.widths, make([]int, max(0, a.Column+1-len(s.widths)))...)
		s.widths[a.Column] = max(s.widths[a.Column], office.DisplayWidth(text))
	}
}

// store writes a value into an empty cell. Text goes into the cell itself, where no program takes it for a formula.
func (s *sheet) store(cell *office.Node, v any) error {
	// JSON has no dates, so in a cell that shows dates, text that is one is taken for one.
	if text, ok := v.(string); ok && s.stored.ShowsDates(cell.Attr("s")) {
		if day, err := value.ParseDate(text); err == nil {
			v = day
		}
	}
	switch v := office.Storable(v).(type) {
	case nil:
	case bool:
		cell.SetAttr("t", "b")
		if cell.Add("v").SetText("0"); v {
			cell.Child("v").SetText("1")
		}
	case int:
		cell.Add("v").SetText(strconv.Itoa(v))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return invalid("Excel has no number %v", v)
		}
		cell.Add("v").SetText(strconv.FormatFloat(v, 'f', -1, 64))
	case time.Time:
		serial, ok := s.stored.Serial(v)
		if format := "14"; !s.stored.ShowsDates(cell.Attr("s")) && ok {
			if serial != math.Trunc(serial) {
				format = "22"
			}
			style := s.dateStyle(cell.Attr("s"), format)
			cell.SetAttr("s", style)
			ok = style != ""
		}
		if text, _ := value.Text(v); !ok {
			return storeText(cell, text)
		}
		return s.store(cell, serial)
	case office.Formula:
		stored, err := v.Stored()
		cell.Add("f").SetCellText(stored)
		return err
	case []any, value.Map:
		return errors.New("a cell holds one value, not " + value.Describe(v))
	default:
		text, err := value.Text(v)
		return cmp.Or(err, storeText(cell, text))
	}
	return nil
}

func storeText(cell *office.Node, text string) error {
	if len(text) > office.MaxCellText && len(utf16.Encode([]rune(text))) > office.MaxCellText {
		return failure.New(failure.Limit, "the text passes Excel's limit of %d characters for a cell", office.MaxCellText)
	}
	if text != "" {
		cell.SetAttr("t", "inlineStr")
		cell.Add("is").Add("t", "xml:space", "preserve").SetCellText(text)
	}
	return nil
}

// finish makes the stated size, which streaming readers trust, cover the changes.
func (s *sheet) finish() {
	if size := s.root.Child("dimension"); size != nil && len(s.changed) > 0 {
		first, last := rangeOf(size.Attr("ref")).block()
		for _, a := range s.changed {
			first = office.Address{Row: max(1, min(first.Row, a.Row)), Column: max(0, min(first.Column, a.Column))}
			last = office.Address{Row: max(last.Row, a.Row), Column: max(last.Column, a.Column)}
		}
		if before, after := rangeOf(size.Attr("ref")).block(); before != first || after != last {
			size.SetAttr("ref", first.String()+":"+last.String())
		}
	}
	if len(s.widths) > 0 {
		columns := s.root.New("cols")
		for i, width := range s.widths {
			columns.Add("col", "min", strconv.Itoa(i+1), "max", strconv.Itoa(i+1), "width", strconv.Itoa(min(max(width+3, 9), 60)), "customWidth", "1")
		}
		s.root.Insert(0, columns)
	}
}
