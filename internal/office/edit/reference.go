package edit

import (
	"strconv"
	"strings"

	"ax/internal/office"
	xl "ax/internal/office/formula"
)

// corner is one end of a reference. Row 0 stands for a whole column, and column -1 for a whole row.
type corner struct {
	office.Address
	fixedRow, fixedColumn bool
}

func parseCorner(text string) (c corner, ok bool) {
	text, c.fixedColumn = strings.CutPrefix(strings.ToUpper(text), "$")
	digits := strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := strings.TrimSuffix(text, digits)
	digits, c.fixedRow = strings.CutPrefix(digits, "$")
	switch {
	case letters == "":
		c.Address, ok = office.ParseAddress("A" + digits)
		c.Column, c.fixedRow, c.fixedColumn = -1, c.fixedColumn, false
	case digits == "":
		c.Address, ok = office.ParseAddress(letters + "1")
		c.Row = 0
	default:
		c.Address, ok = office.ParseAddress(letters + digits)
	}
	return c, ok
}

func (c corner) isCell() bool { return c.Row > 0 && c.Column >= 0 }

func (c corner) String() (text string) {
	if c.fixedColumn {
		text = "$"
	}
	if c.Column >= 0 {
		text += office.ColumnName(c.Column)
	}
	if c.fixedRow {
		text += "$"
	}
	if c.Row > 0 {
		text += strconv.Itoa(c.Row)
	}
	return text
}

// reference is a cell or a block of cells in a formula.
type reference struct {
	sheet       string // "" for the formula's own
	first, last corner
	isRange     bool
	summed      bool // it is all that a SUM has
}

// block is the cells that the reference covers.
func (r reference) block() (first, last office.Address) {
	first = office.Address{Row: min(r.first.Row, r.last.Row), Column: min(r.first.Column, r.last.Column)}
	last = office.Address{Row: max(r.first.Row, r.last.Row), Column: max(r.first.Column, r.last.Column)}
	if last.Row == 0 {
		last.Row = office.MaxRows
	}
	if last.Column < 0 {
		last.Column = office.MaxColumns
	}
	return first, last
}

func (r reference) covers(a office.Address) bool {
	first, last := r.block()
	return a.Row >= first.Row && a.Row <= last.Row && a.Column >= first.Column && a.Column <= last.Column
}

// rangeOf reads an attribute that names one block, such as A1:C9.
func rangeOf(text string) (found reference) {
	found.first.Row, found.last.Row = -1, -1
	rewrite(text, func(r *reference) { found = *r }, nil)
	return found
}

func wordAt(text string, at int) string {
	end := at
	for ; end < len(text); end++ {
		if c := text[end]; c < 0x80 && c|0x20-'a' >= 26 && c-'0' >= 10 && !strings.ContainsRune(`_.$\`, rune(c)) {
			break
		}
	}
	return text[at:end]
}

// rewrite passes a formula's references to change, and returns it with their changes.
// Its other words go to name, if that is given: functions with their "(", and "[" for a table's column or another file.
func rewrite(formula string, change func(*reference), name func(string)) string {
	var out strings.Builder
	copied, sheet := 0, ""
	for at := 0; at < len(formula); {
		start, word := at, wordAt(formula, at)
		if c := formula[at]; c == '"' || c == '\'' || c == '[' {
			word = formula[at:xl.Closing(formula, at)]
		}
		at += max(1, len(word))
		rest, second := formula[at:], ""
		if strings.HasPrefix(rest, ":") {
			second = wordAt(rest, 1)
		}
		first, isCorner := parseCorner(word)
		last, isRange := parseCorner(second)
		isRange = isRange && isCorner && first.isCell() == last.isCell() && (first.Row == 0) == (last.Row == 0) && !strings.HasPrefix(rest[1+len(second):], "(")
		switch {
		case word == "" || word[0] == '"':
		case strings.HasPrefix(rest, "!"):
			if word[0] == '\'' {
				word = strings.ReplaceAll(strings.TrimSuffix(word[1:], "'"), "''", "'")
			}
			if start > 0 && formula[start-1] == ']' {
				word = "[]" + word
			}
			sheet, at = sheet+word, at+1
			continue
		case second != "" && !first.isCell() && strings.HasPrefix(rest[1+len(second):], "!"): // a run of sheets
			sheet, at = word+":", at+1
			continue
		case isRange || isCorner && first.isCell() && !strings.HasPrefix(rest, "("):
			r := reference{sheet: sheet, first: first, last: first, isRange: isRange}
			if isRange {
				r.last, at = last, at+1+len(second)
			}
			r.summed = strings.HasSuffix(formula[:start], "SUM(") && strings.HasPrefix(formula[at:], ")")
			before := r
			if change(&r); r != before {
				if out.WriteString(formula[copied:start] + r.first.String()); r.isRange {
					out.WriteString(":" + r.last.String())
				}
				copied = at
			}
		case name == nil:
		case word[0] == '[':
			name("[")
		case strings.HasPrefix(rest, "("):
			name(strings.ToUpper(word) + "(")
		default:
			name(strings.ToUpper(word))
		}
		sheet = ""
	}
	return out.String() + formula[copied:]
}

// copied is a formula as it reads when it is copied some rows down and columns across.
func copied(formula string, rows, columns int) string {
	return rewrite(formula, func(r *reference) {
		for _, c := range []*corner{&r.first, &r.last} {
			if !c.fixedRow && c.Row > 0 {
				c.Row = min(max(1, c.Row+rows), office.MaxRows)
			}
			if !c.fixedColumn && c.Column >= 0 {
				c.Column = min(max(0, c.Column+columns), office.MaxColumns-1)
			}
		}
	}, nil)
}
