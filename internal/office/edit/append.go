package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/table"
)

// Headers are looked for among this many rows that hold anything.
const headerRows = 50

// layout is where a sheet's table is.
type layout struct {
	header  int
	columns []int
	names   []string
}

// Append adds rows under the sheet's data and above its totals, styled like the last row and with its formulas.
// They are maps by column name, or lists. It returns the number of the first.
func (s Sheet) Append(rows []any) (int, error) {
	var keys value.Builder
	for i, row := range rows {
		switch row := row.(type) {
		case []any:
		case value.Map:
			for _, key := range row.Keys() {
				keys.Set(key, nil)
			}
		default:
			return 0, invalid("row %d is %s, not a map or a list", i+1, value.Describe(row))
		}
	}
	names := keys.Map().Keys()
	l, first := s.findLayout(names), 1
	if len(names) > office.MaxColumns || len(rows) >= office.MaxRows {
		return 0, failure.New(failure.Limit, "the rows pass Excel's limits for a sheet")
	}
	if l.header > 0 {
		first = s.makeRoom(l, len(rows))
	} else {
		for i, name := range names {
			l.columns, l.names, first = append(l.columns, i), names, 2
			s.set(office.Address{Row: 1, Column: i}, name)
		}
	}
	columns := map[string]int{}
	for _, name := range names {
		index, err := table.Match(name, l.names)
		if err != nil {
			return 0, fmt.Errorf("sheet %q: %w", s.name, err)
		}
		columns[name] = l.columns[index]
	}
	for i, row := range rows {
		cells := map[int]any{}
		if list, ok := row.([]any); ok {
			for j, v := range list {
				cells[append(l.columns, 0)[0]+j] = v
			}
		} else {
			for name, v := range row.(value.Map).All() {
				cells[columns[name]] = v
			}
		}
		for _, column := range slices.Sorted(maps.Keys(cells)) {
			if column >= office.MaxColumns {
				return 0, failure.New(failure.Limit, "row %d passes Excel's limit of %d columns", i+1, office.MaxColumns)
			}
			if cells[column] != nil { // a formula that was copied down stays
				at := office.Address{Row: first + i, Column: column}
				s.set(at, s.asNeighbours(at, cells[column]))
			}
		}
	}
	return first, s.err
}

// typed lists the cells of a row that hold a value, and no formula.
func (s *sheet) typed(number int) []*office.Node {
	return slices.DeleteFunc(s.cells(number), func(cell *office.Node) bool {
		return cell.Child("f") != nil || cell.Child("v").Text() == "" && readParagraph(cell.Child("is")).text == ""
	})
}

// findLayout takes for the header the first row with the most of the wanted names or, of those, the most texts.
func (s *sheet) findLayout(wanted []string) (best layout) {
	bestScore, seen := -1, 0
	for _, number := range s.numbers {
		l, score := layout{header: number}, 0
		for _, cell := range s.typed(number) {
			name := readParagraph(s.textOf(cell)).text
			if name == "" {
				name = cell.Child("v").Text()
			} else {
				score++
			}
			if l.columns, l.names = append(l.columns, addressOf(cell).Column), append(l.names, name); slices.ContainsFunc(wanted, func(w string) bool { return table.Fold(w) == table.Fold(name) }) {
				score += office.MaxColumns
			}
		}
		if len(l.columns) == 0 {
			continue
		}
		if score > bestScore {
			best, bestScore = l, score
		}
		if seen++; seen == headerRows {
			break
		}
	}
	return best
}

// makeRoom prepares count rows, and returns the number of the first.
func (s *sheet) makeRoom(l layout, count int) int {
	g := s.endOfData(l)
	last := g.after // of the rows with data; a form may have blank ones before its totals
	for last > l.header && len(s.typed(last)) == 0 {
		last--
	}
	if g.count = count - (g.after - last); g.count > 0 {
		s.open(g)
	}
	model := last
	if len(s.cells(g.after)) > 0 {
		model = g.after
	}
	if model > l.header {
		s.copyRow(model, last+1, count, false)
	}
	return last + 1
}

// endOfData finds the row after which new ones go.
func (s *sheet) endOfData(l layout) gap {
	// A remark under the data is one cell, after a blank row.
	g, bottom := gap{after: l.header}, 0
	for i := len(s.numbers) - 1; i >= 0 && s.numbers[i] > l.header; i-- {
		number := s.numbers[i]
		filled := len(s.typed(number))
		if filled > 0 {
			bottom = max(bottom, number)
		}
		if filled > 1 || filled == 1 && (len(l.columns) == 1 || len(s.typed(number-1)) > 1) {
			g.after = number
			break
		}
	}
	for _, t := range s.linked(s.part, "table") {
		if block := rangeOf(t.Attr("ref")); block.first.Row == l.header && block.covers(office.Address{Row: l.header, Column: l.columns[0]}) {
			end := block.last.Row
			if t.Attr("totalsRowCount") == "1" {
				end--
			}
			return gap{after: end, growFrom: l.header + 1, moves: max(bottom, block.last.Row) > end}
		}
	}
	// Under the totals there may be remarks, but no row as full as the first: that would make them a subtotal.
	dataEnd := 0
	if len(s.typed(g.after)) >= max(2, len(s.typed(l.header+1))) {
		dataEnd = g.after
	}
	for _, f := range slices.Backward(s.formulas()) {
		if !strings.Contains(f.text, "SUM(") && !strings.Contains(f.text, "SUBTOTAL(") && !strings.Contains(f.text, "AVERAGE(") || f.at.Row < dataEnd {
			continue
		}
		r := rangeOf(f.text)
		if first, last := r.block(); (r.sheet == "" || r.sheet == s.name) && (r.isRange || r.summed) && first.Row >= l.header && last.Row < f.at.Row && first.Column == f.at.Column && last.Column == f.at.Column {
			return gap{after: last.Row, growFrom: first.Row, moves: true}
		}
	}
	// Totals that are typed in, or that add cell to cell, are known by their label. They stay the last row.
	if cells := s.typed(g.after); g.after > l.header && len(cells) > 0 {
		if slices.Contains([]string{"total", "grandtotal", "합계", "총계", "총합계", "계"}, strings.ToLower(strings.Join(strings.Fields(readParagraph(s.textOf(cells[0])).text), ""))) {
			s.fail(invalid("row %d of sheet %q holds totals that are no SUM of the rows above, and would be wrong after more rows: make them SUM formulas first", g.after, s.name))
		}
	}
	g.moves = bottom > g.after
	return g
}
