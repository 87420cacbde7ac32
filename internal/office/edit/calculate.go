package edit

import (
	"slices"
	"strconv"
	"strings"

	"ax/internal/office"
	xl "ax/internal/office/formula"
)

// Past these, the formulas that remain get no result.
const (
	maxCellReads = 100_000_000
	maxChain     = 500 // of formulas that each wait for one further down
	costOfSlot   = 10  // in reads, so that the limit bounds memory too
)

// slot is a cell as formulas read it.
type slot struct {
	value    any
	pending  *formula // it has no result yet
	subtotal bool
}

type gridRow struct {
	slots  []slot
	hidden bool
}

// grid is the values of a sheet, read row by row as they are needed.
type grid struct {
	*sheet
	rows    []*gridRow // by number
	byCell  map[office.Address]*formula
	spilled []reference // the blocks of array formulas that have no result
}

// calculator gives results to the formulas that have none.
type calculator struct {
	grids        map[string]*grid // by name in capitals
	names        map[string][]*office.Node
	tables       map[string]namedTable
	reads, chain int
}

func hasResult(cell *office.Node) bool {
	return cell.Child("v").Text() != "" || cell.Child("is") != nil || cell.Attr("t") == "str" && cell.Child("v") != nil
}

// calculate returns how many formulas are still without a result.
func (w *Workbook) calculate() (left int) {
	c := &calculator{grids: map[string]*grid{}, names: map[string][]*office.Node{}, tables: map[string]namedTable{}}
	pending := map[*sheet][]formula{}
	for _, s := range w.sheets {
		g := &grid{sheet: s, byCell: map[office.Address]*formula{}}
		for _, f := range s.formulas() {
			if g.byCell[f.at] = &f; hasResult(f.node.Parent) {
				continue
			}
			if pending[s] = append(pending[s], f); f.isBlock() {
				g.spilled = append(g.spilled, rangeOf(f.node.Attr("ref")))
			}
		}
		c.grids[strings.ToUpper(s.name)] = g
	}
	if len(pending) == 0 {
		return 0
	}
	c.learnNames(w)
	// With "precision as displayed", results depend on the cells' formats.
	if precision := w.root.Child("calcPr").Attr("fullPrecision"); precision == "0" || precision == "false" {
		c.reads = maxCellReads
	}
	for _, s := range w.sheets {
		for _, f := range pending[s] {
			if c.at(c.grids[strings.ToUpper(s.name)], f.at); !hasResult(f.node.Parent) {
				left++
			}
		}
	}
	return left
}

func (c *calculator) at(g *grid, a office.Address) xl.Cell {
	if c.reads += 1 + len(g.spilled); c.reads > maxCellReads || g.err != nil || slices.ContainsFunc(g.spilled, func(r reference) bool { return r.covers(a) }) {
		return xl.Cell{Value: xl.Unknown}
	}
	row := c.row(g, a.Row)
	if a.Column >= len(row.slots) {
		return xl.Cell{Hidden: row.hidden}
	}
	s := &row.slots[a.Column]
	if f := s.pending; f != nil && c.chain < maxChain {
		s.pending = nil // so a formula that reads itself finds Unknown
		c.chain++
		s.value = xl.Calculate(f.text, xl.Place{Row: a.Row, From1904: g.stored.From1904(), Find: func(name string) *xl.Block { return c.find(g, a, name) }})
		c.chain--
		storeResult(f.node, s.value)
	}
	return xl.Cell{Value: s.value, Hidden: row.hidden, Subtotal: s.subtotal}
}

func (g *grid) lastRow() int {
	if len(g.numbers) == 0 {
		return 0
	}
	return g.numbers[len(g.numbers)-1]
}

func (c *calculator) row(g *grid, number int) *gridRow {
	if g.rows == nil {
		g.rows = make([]*gridRow, g.lastRow()+2)
	}
	if number = min(number, len(g.rows)-1); g.rows[number] != nil {
		return g.rows[number]
	}
	row := &gridRow{}
	g.rows[number] = row
	index, found := slices.BinarySearch(g.numbers, number)
	if !found {
		return row
	}
	node := g.data.Children[index]
	if len(node.Children) == 0 {
		defer node.Collapse()
	}
	row.hidden = node.Attr("hidden") == "1" || node.Attr("hidden") == "true"
	for _, cell := range g.cells(number) {
		a := addressOf(cell)
		s := slot{value: g.valueOf(cell)}
		if f := g.byCell[a]; f != nil {
			if s.subtotal = strings.Contains(f.text, "SUBTOTAL("); !hasResult(cell) {
				s.value, s.pending = xl.Unknown, f
			}
		}
		if s.value != nil {
			row.slots = append(row.slots, make([]slot, max(0, a.Column+1-len(row.slots)))...)
			row.slots[a.Column] = s
		}
	}
	c.reads += costOfSlot * len(row.slots)
	return row
}

func (s *sheet) valueOf(cell *office.Node) any {
	stored := cell.Child("v")
	switch kind := cell.Attr("t"); {
	case kind == "str":
		return stored.CellText()
	case s.textOf(cell) != nil:
		var text strings.Builder
		for run := range s.textOf(cell).All("t", "rPh") {
			if run.Name == "t" {
				text.WriteString(run.CellText())
			}
		}
		return text.String()
	case stored.Text() == "":
		return nil
	case kind == "b":
		return stored.Text() == "1" || stored.Text() == "true"
	case kind == "e":
		return xl.Error(stored.Text())
	case kind == "" || kind == "n":
		if n, err := strconv.ParseFloat(stored.Text(), 64); err == nil {
			return n
		}
	}
	return xl.Unknown
}

func storeResult(f *office.Node, result any) {
	kind, text := "", ""
	switch result := result.(type) {
	case float64:
		text = strconv.FormatFloat(result, 'f', -1, 64)
	case string:
		kind, text = "str", result
	case bool:
		if kind, text = "b", "0"; result {
			text = "1"
		}
	case xl.Error:
		if kind, text = "e", string(result); result == xl.Unknown {
			return
		}
	}
	cell, stored := f.Parent, f.New("v")
	if stored.SetCellText(text); strings.TrimSpace(text) != text {
		stored.SetAttr("xml:space", "preserve")
	}
	cell.Child("v").Replace()
	cell.Insert(f.Index()+1, stored)
	cell.SetAttr("t", kind)
}
