package edit

import (
	"slices"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/internal/office"
)

// gap is room for new rows.
type gap struct {
	after, count int
	moves        bool // what is below makes way
	growFrom     int  // a formula's range that ends at after takes in the new rows if it starts at or above this row
}

// adjust moves a formula's references to a sheet, and grows those that start at or above growFrom.
// The formula stands on the sheet called home.
func (s *sheet) adjust(g gap, text, home string, growFrom int) string {
	return rewrite(text, func(r *reference) {
		if r.sheet == "" && home != s.name || r.sheet != "" && !strings.EqualFold(r.sheet, s.name) {
			return
		}
		if r.last.Row == g.after && r.first.Row <= growFrom && (r.isRange || r.summed) {
			r.last.Row, r.isRange = r.last.Row+g.count, true
			return
		}
		for _, c := range []*corner{&r.first, &r.last} {
			if c.Row > g.after && g.moves {
				c.Row = min(c.Row+g.count, office.MaxRows)
			}
		}
	}, nil)
}

// open makes room for rows, and makes all that names cells follow, as Excel does when rows are inserted.
func (s *sheet) open(g gap) {
	if last := s.numbers[len(s.numbers)-1]; g.after+g.count > office.MaxRows || g.moves && last+g.count > office.MaxRows {
		s.fail(failure.New(failure.Limit, "sheet %q would pass Excel's limit of %d rows", s.name, office.MaxRows))
	}
	if s.err != nil {
		return
	}
	s.guarded = nil
	for _, home := range s.sheets {
		if g.moves || g.growFrom > 0 {
			s.adjustFormulas(g, home)
		}
		s.adjustFeatures(g, home)
	}
	for name := range s.Workbook.root.All("definedName") {
		switch name.Attr("name") {
		case "_xlnm._FilterDatabase", "_xlnm.Print_Area":
			s.adjustText(g, name, "", g.after)
		case "_xlnm.Print_Titles":
			s.adjustText(g, name, "", 0)
		default:
			s.adjustText(g, name, "", g.growFrom)
		}
	}
	for _, cache := range s.linked(s.file.main, "pivotCacheDefinition") {
		if source := cache.First("worksheetSource"); source.Attr("sheet") == s.name {
			s.adjustAttribute(g, source, "ref", g.growFrom)
		}
	}
	if g.moves {
		s.moveRows(g)
		s.moveObjects(g)
	}
}

func (s *sheet) adjustText(g gap, n *office.Node, home string, growFrom int) {
	if text := s.adjust(g, n.CellText(), home, growFrom); text != n.CellText() {
		n.SetCellText(text)
	}
}

func (s *sheet) adjustAttribute(g gap, n *office.Node, name string, growFrom int) {
	blocks := strings.Fields(n.Attr(name))
	for i, block := range blocks {
		if name == "sqref" && rangeOf(block).first.Row == g.after && !strings.Contains(block, ":") {
			block += ":" + block
		}
		blocks[i] = s.adjust(g, block, s.name, growFrom)
	}
	if text := strings.Join(blocks, " "); text != n.Attr(name) {
		n.SetAttr(name, text)
	}
}

func (s *sheet) adjustFormulas(g gap, home *sheet) {
	formulas, plain := home.formulas(), false
	for _, f := range formulas {
		growFrom := g.growFrom
		if home == s && f.at.Row <= g.after && f.at.Row >= g.growFrom { // a running total ends at its own row
			growFrom = 0
		}
		text := s.adjust(g, f.text, home.name, growFrom)
		if text == f.text && (home != s || !g.moves || f.at.Row <= g.after) {
			continue
		}
		if !plain {
			plain = true
			unshare(formulas)
		}
		if f.node.SetCellText(text); home == s {
			s.adjustAttribute(g, f.node, "ref", 0)
		}
		home.changed = append(home.changed, f.at)
	}
}

// adjustFeatures sees to a sheet's merged cells, filters, rules, tables and charts.
func (s *sheet) adjustFeatures(g gap, home *sheet) {
	var walk func(n *office.Node)
	walk = func(n *office.Node) {
		switch n.Name {
		case "sheetData", "sheetViews":
			return
		case "f", "formula", "formula1", "formula2":
			if len(n.Children) == 0 {
				s.adjustText(g, n, home.name, g.growFrom)
			}
		case "sqref":
			s.adjustText(g, n, home.name, g.after)
		case "mergeCell", "hyperlink", "dimension", "comment", "threadedComment", "location":
			if home == s {
				s.adjustAttribute(g, n, "ref", 0)
			}
		case "brk":
			if row, _ := strconv.Atoi(n.Attr("id")); home == s && g.moves && row >= g.after && n.Parent.Name == "rowBreaks" {
				n.SetAttr("id", strconv.Itoa(row+g.count))
			}
		default:
			if home == s {
				s.adjustAttribute(g, n, "ref", g.after)
				s.adjustAttribute(g, n, "sqref", g.after)
			}
		}
		for _, child := range n.Children {
			walk(child)
		}
	}
	walk(home.root)
	for _, root := range s.linked(home.part, "table", "drawing", "chart", "comments", "threadedComment", "pivotTable") {
		walk(root)
	}
}

func (s *sheet) moveRows(g gap) {
	for i, a := range s.changed {
		if a.Row > g.after {
			s.changed[i].Row += g.count
		}
	}
	first, _ := slices.BinarySearch(s.numbers, g.after+1)
	var rows []*office.Node
	for _, number := range s.numbers[first:] {
		rows = append(rows, s.row(number))
	}
	for i, row := range rows {
		s.numbers[first+i] += g.count
		renumber(row, s.numbers[first+i])
		s.rechain = true
	}
}

func renumber(row *office.Node, number int) {
	row.SetAttr("r", strconv.Itoa(number))
	for cell := range row.All("c") {
		cell.SetAttr("r", office.Address{Row: number, Column: addressOf(cell).Column}.String())
	}
}

// moveObjects moves the pictures, charts and notes that start below the gap. Their rows count from 0.
func (s *sheet) moveObjects(g gap) {
	move := func(rows ...*office.Node) {
		if top, _ := strconv.Atoi(rows[0].Text()); top >= g.after {
			for _, row := range rows {
				if number, err := strconv.Atoi(row.Text()); err == nil {
					row.SetText(strconv.Itoa(number + g.count))
				}
			}
		}
	}
	for _, drawing := range s.linked(s.part, "drawing") {
		for anchor := range drawing.All("twoCellAnchor", "oneCellAnchor") {
			move(anchor.Child("from", "row"), anchor.Child("to", "row"))
		}
	}
	parts, _ := s.file.linked([]string{s.part}, "vmlDrawing")
	for _, part := range parts {
		shapes, _ := s.file.tree(part) // VML need not be XML; a note's box then stays where it was
		for row := range shapes.All("Row") {
			move(row)
		}
	}
}

// copyRow gives count rows from first on the styles, merged cells and formulas of a model row and, if asked, its values.
// Cells that are there already keep their formulas and styles.
func (s *sheet) copyRow(model, first, count int, values bool) {
	if s.err != nil {
		return
	}
	texts := map[int]string{}
	for _, f := range s.formulas() {
		if f.at.Row == model {
			texts[f.at.Column] = f.text
		}
	}
	original := s.row(model)
	var merges []reference
	list := s.root.Child("mergeCells")
	for merge := range list.All("mergeCell") {
		if block := rangeOf(merge.Attr("ref")); block.first.Row == model && block.last.Row == model {
			merges = append(merges, block)
		}
	}
	for number := first; number < first+count; number++ {
		if len(s.cells(number)) > 0 {
			continue
		}
		row := s.row(number)
		*row = *original.New("row")
		row.Parent = s.data
		for _, name := range []string{"s", "customFormat", "ht", "customHeight", "outlineLevel"} {
			row.SetAttr(name, original.Attr(name))
		}
		for cell := range original.All("c") {
			made := row.Add("c", "r", cell.Attr("r"), "s", cell.Attr("s"))
			if column := addressOf(cell).Column; texts[column] != "" {
				if made.Add("f").SetCellText(copied(texts[column], number-model, 0)); cell.Child("f").Attr("t") == "array" {
					made.Child("f").SetAttr("t", "array")
					made.Child("f").SetAttr("ref", office.Address{Row: number, Column: column}.String())
				}
			} else if values {
				made.Replace(cell.Clone())
			}
			s.changed = append(s.changed, office.Address{Row: number, Column: addressOf(cell).Column})
		}
		renumber(row, number)
		for _, block := range merges {
			block.first.Row, block.last.Row = number, number
			list.Add("mergeCell", "ref", block.first.String()+":"+block.last.String())
			list.SetAttr("count", strconv.Itoa(len(list.Children)))
		}
	}
}
