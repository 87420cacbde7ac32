package distil

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
)

// typedRows is a list argument, read as a table.
type typedRows struct {
	header    []string // nil for a list of plain values, or of lists with no names
	rows      [][]any
	areLists  bool
	hasHeader bool // as its first list
}

// readings lists the ways in which a list may be a table.
func readings(list []any, columns []any) (ways []typedRows) {
	var typed typedRows
	for i, item := range list {
		row := []any{item}
		switch item := item.(type) {
		case []any:
			row, typed.areLists = item, true
		case value.Map:
			if i == 0 {
				typed.header = item.Keys()
			}
			if slices.ContainsFunc(item.Keys(), func(name string) bool { return !slices.Contains(typed.header, name) }) {
				return nil
			}
			row = nil
			for _, name := range typed.header {
				row = append(row, item.Get(name))
			}
		}
		if len(row) == 0 || i > 0 && len(row) != len(typed.rows[0]) {
			return nil
		}
		typed.rows = append(typed.rows, row)
	}
	if typed.areLists && len(list) > 1 {
		ways = append(ways, typedRows{texts(typed.rows[0]), typed.rows[1:], true, true})
	}
	if typed.areLists && len(columns) == len(typed.rows[0]) {
		typed.header = texts(columns)
	}
	return append(ways, typed)
}

func texts(cells []any) (found []string) {
	for _, cell := range cells {
		found = append(found, textOf(cell))
	}
	return found
}

// rows traces a list to a table of an earlier result.
func (b *binder) rows(list []any) (expression string, ok bool) {
	if len(list) == 0 {
		return "", false
	}
	for _, typed := range readings(list, value.Field[[]any](b.call.args, "columns")) {
		for _, t := range b.tables {
			proof := b.prove(t, typed.header, typed.rows)
			if proof == nil {
				continue
			}
			if typed.header != nil && proof.isPlain(typed.header) && b.keepsNumbers(proof) && (!typed.areLists || b.call.takesRows()) {
				return proof.list, true
			}
			if !t.call.isWide() && b.isLabel(strings.Join(typed.header, " ")) == "" && b.affixesFit(proof) {
				return b.project(proof, typed), true
			}
		}
	}
	return "", false
}

// takesRows reports whether maps are as good to the tool as lists under a header.
func (c *call) takesRows() bool { return among(" xlsx_create csv_create chart_create ", c.name) }

// isPlain reports whether the columns are the table's own, as they are.
func (p *copied) isPlain(header []string) bool {
	for j, c := range p.typed {
		if c.index != j || c.rounded || c.percent || c.prefix+c.suffix != "" {
			return false
		}
	}
	return !p.isTotal && slices.Equal(header, p.columns)
}

// keepsNumbers reports whether numbers may go to the tool as numbers. A workbook is better off with them.
func (b *binder) keepsNumbers(p *copied) bool {
	return b.call.name != "csv_create" || !slices.ContainsFunc(p.typed, func(c column) bool { return c.commas })
}

// affixesFit reports whether what stands around the numbers, such as a unit, is free of the data.
func (b *binder) affixesFit(p *copied) bool {
	return !slices.ContainsFunc(p.typed, func(c column) bool { return b.isLabel(c.prefix+" "+c.suffix) != "" })
}

func (b *binder) project(proof *copied, typed typedRows) string {
	asMaps := typed.header != nil && (!typed.areLists || b.call.takesRows())
	row := func(columns []column, labels []any) string {
		cells := make([]string, len(columns))
		for j, c := range columns {
			switch c.commas = c.commas && (!b.keepsNumbers(proof) || c.prefix+c.suffix != ""); {
			case c.cell == "" && textOf(labels[j]) == "":
				cells[j] = "nil"
			case c.cell == "":
				cells[j] = strconv.Quote(textOf(labels[j]))
			case c.prefix+c.suffix != "":
				cells[j] = c.text("")
			default:
				cells[j] = c.unlessBlank(c.number(c.cell), "nil")
			}
			if asMaps {
				cells[j] = strconv.Quote(typed.header[j]) + ": " + cells[j]
			}
		}
		switch joined := strings.Join(cells, ", "); {
		case asMaps:
			return "({" + joined + "})"
		case typed.areLists:
			return "[" + joined + "]"
		}
		return cells[0]
	}
	parts := []string{proof.list}
	if each := row(proof.typed, nil); each != "#" {
		parts[0] = fmt.Sprintf("map(%s, %s)", proof.list, each)
	}
	if typed.hasHeader && !asMaps {
		parts = slices.Insert(parts, 0, "["+textOf(value.From(typed.header))+"]")
	}
	if proof.isTotal {
		parts = append(parts, "["+row(proof.totals, typed.rows[len(typed.rows)-1])+"]")
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "concat(" + strings.Join(parts, ", ") + ")"
}

// text is the expression for a cell as text. New data may hold the separator or a line break, which must not start another cell or row.
func (c column) text(separator string) string {
	expression := c.number(c.cell)
	if !c.commas {
		expression = "string(" + expression + ")"
	}
	switch oneLine := `replace(` + expression + `, "\n", " ")`; {
	case c.isText && separator == "|":
		return `replace(` + oneLine + `, "|", "\\|")`
	case c.isText && separator == ", ":
		return "toJSON(" + expression + ")"
	case c.isText && separator == ",":
		return `'"' + replace(` + expression + `, '"', '""') + '"'`
	case c.isText && separator != "":
		return oneLine
	}
	if c.prefix != "" {
		expression = strconv.Quote(c.prefix) + " + " + expression
	}
	if c.suffix != "" {
		expression += " + " + strconv.Quote(c.suffix)
	}
	return c.unlessBlank(expression, `""`)
}

// unlessBlank keeps an empty cell of new data from being rounded, or given a unit.
func (c column) unlessBlank(expression, blank string) string {
	if !c.mayBeBlank || expression == c.cell || expression == "string("+c.cell+")" {
		return expression
	}
	return fmt.Sprintf("(%s == nil ? %s : %s)", c.cell, blank, expression)
}
