package edit

import (
	"slices"
	"strings"

	"ax/internal/office"
	xl "ax/internal/office/formula"
)

type namedTable struct {
	*grid
	definition *office.Node
}

func (c *calculator) learnNames(w *Workbook) {
	for name := range w.root.All("definedName") {
		key := strings.ToUpper(name.Attr("name"))
		c.names[key] = append(c.names[key], name)
	}
	for _, g := range c.grids {
		for _, definition := range g.linked(g.part, "table") {
			c.tables[strings.ToUpper(definition.Attr("displayName"))] = namedTable{g, definition}
		}
	}
}

// find gives the cells that a formula at home means by an address, a defined name or a table's column.
func (c *calculator) find(g *grid, home office.Address, name string) *xl.Block {
	if table, column, ok := strings.Cut(name, "["); ok && c.tables[strings.ToUpper(table)].grid != nil {
		return c.column(c.tables[strings.ToUpper(table)], home.Row, strings.TrimSuffix(column, "]"))
	}
	meanings := c.names[strings.ToUpper(name)]
	if len(meanings) == 1 && meanings[0].Attr("localSheetId") == "" {
		name = meanings[0].CellText()
	}
	r := rangeOf(name)
	address := r.first.String()
	if r.isRange {
		address += ":" + r.last.String()
	}
	if r.sheet != "" {
		g, address = c.grids[strings.ToUpper(r.sheet)], "!"+address
	}
	// It must be one reference and nothing more, and a name's must not depend on where it is used.
	sheet, isOne := strings.CutSuffix(strings.ToUpper(name), address)
	isOne = isOne && (sheet == strings.ToUpper(r.sheet) || sheet == "'"+strings.ReplaceAll(strings.ToUpper(r.sheet), "'", "''")+"'")
	if g == nil || !isOne || r.first.Row < 0 || meanings != nil && (r.sheet == "" || !r.first.isFixed() || !r.last.isFixed()) {
		return nil
	}
	first, last := r.block()
	return c.block(g, office.Address{Row: max(1, first.Row), Column: max(0, first.Column)}, office.Address{Row: last.Row, Column: min(last.Column, office.MaxColumns-1)})
}

func (c corner) isFixed() bool { return (c.fixedRow || c.Row == 0) && (c.fixedColumn || c.Column < 0) }

// column knows Sales[amount] and Sales[[#This Row],[amount]].
func (c *calculator) column(t namedTable, homeRow int, name string) *xl.Block {
	first, last := rangeOf(t.definition.Attr("ref")).block()
	if t.definition.Attr("headerRowCount") != "0" {
		first.Row++
	}
	if t.definition.Attr("totalsRowCount") == "1" {
		last.Row--
	}
	if inner, ok := strings.CutPrefix(name, "[#This Row],["); ok && homeRow >= first.Row && homeRow <= last.Row {
		name, first.Row, last.Row = strings.TrimSuffix(inner, "]"), homeRow, homeRow
	}
	index := slices.IndexFunc(slices.Collect(t.definition.All("tableColumn")), func(n *office.Node) bool { return strings.EqualFold(n.Attr("name"), name) })
	if index < 0 || first.Row < 1 || first.Column < 0 || last.Row < first.Row {
		return nil
	}
	first.Column += index
	return c.block(t.grid, first, office.Address{Row: last.Row, Column: first.Column})
}

func (c *calculator) block(g *grid, first, last office.Address) *xl.Block {
	return &xl.Block{
		Height: last.Row - first.Row + 1, Width: last.Column - first.Column + 1, Filled: max(0, min(last.Row, g.lastRow())-first.Row+1),
		At: func(row, column int) xl.Cell {
			return c.at(g, office.Address{Row: first.Row + row, Column: first.Column + column})
		},
	}
}
