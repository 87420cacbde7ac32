package table

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
)

// Column is a column of a table. After [Table.Survey] it gives its cells their values.
type Column struct {
	Name     string
	KeepText bool // set before the survey, to leave the cells as they are written
	// Mixed, set before the survey, keeps a column of numbers or dates typed despite stray cells, which stay text.
	Mixed bool

	table *Table
	index int
	named bool
	profile
	kind  value.Kind // Int, Number, Date, Bool or String
	style int        // which reading of a number or a date holds
}

// misfit is a cell to name in a message. Its line is 0 if there is none.
type misfit struct {
	line int
	text string
}

func (m *misfit) keepFirst(line int, text string) {
	if m.line == 0 || line < m.line {
		*m = misfit{line, value.Shorten(text, 40)}
	}
}

// readings tallies cells that can be read in two ways, as 1.200 and 01/02/2026 can.
type readings struct {
	against    [2]misfit // the first cell that can be read only in the other way
	neither    misfit
	both       misfit // the first cell whose two readings differ
	fits       int    // cells with any reading
	lean, torn int    // cells with only one reading, and with two that differ
}

func (r *readings) add(line int, text string, ok [2]bool, differ bool) {
	if ok == [2]bool{} {
		r.neither.keepFirst(line, text)
		return
	}
	for style, fits := range ok {
		if !fits {
			r.against[style].keepFirst(line, text)
		}
	}
	r.fits++
	if ok[0] != ok[1] {
		r.lean++
	} else if differ {
		r.torn++
		r.both.keepFirst(line, text)
	}
}

func (r *readings) allows(style int) bool { return r.against[style].line == 0 }

// profile is what the survey learns of a column.
type profile struct {
	wanted         bool
	filled         int
	numbers, dates readings
	fraction       [2]bool
	unit           string
	otherUnit      misfit
	identifier     bool // some number would lose a zero or a digit
	months         int  // cells such as 2026.10
	booleans       int
	literal        bool
	formula        misfit     // the first that has no result
	sums           [2]float64 // of its numbers in each style, roughly
	addends        int
}

// Past this many cells, a column in which none was a number or a date is text, and is no longer tried.
const patience = 50

func (c *Column) add(line int, cell Cell) {
	c.filled++
	c.literal = c.literal || cell.kind == literal
	if cell.kind == uncomputed {
		c.formula.keepFirst(line, cell.Text)
	}
	if c.filled <= patience || c.numbers.fits > 0 {
		n := readNumber(cell)
		c.numbers.add(line, cell.Text, n.ok, n.as[pointStyle] != n.as[commaStyle])
		if n.either().digits != 0 && !cell.Repeat {
			c.sums[pointStyle] += n.as[pointStyle].Float()
			c.sums[commaStyle] += n.as[commaStyle].Float()
			c.addends++
		}
		c.identifier = c.identifier || n.identifier
		for style, d := range n.as {
			c.fraction[style] = c.fraction[style] || d.exponent < 0
		}
		if c.months == c.filled-1 && cell.kind == spelled && isYearAndMonth(cell.Text) {
			c.months++
		}
		if c.unit == "" {
			c.unit = n.unit
		} else if n.unit != "" && n.unit != c.unit {
			c.otherUnit.keepFirst(line, cell.Text)
		}
	}
	if c.filled <= patience || c.dates.fits > 0 {
		d := readDate(cell.Text, c.table.options.Dates != "")
		c.dates.add(line, cell.Text, d.ok, !d.as[dayFirst].Equal(d.as[monthFirst]))
	}
	if c.booleans == c.filled-1 && (strings.EqualFold(cell.Text, "true") || strings.EqualFold(cell.Text, "false")) {
		c.booleans++
	}
}

// settle gives the column its type.
func (c *Column) settle() (err error) {
	c.kind = value.String
	switch {
	case c.KeepText || c.literal || c.filled == 0:
	case c.booleans == c.filled:
		c.kind = value.Bool
	case c.numbers.neither.line == 0, c.Mixed && c.IsMostlyNumbers() && c.formula.line == 0:
		if c.identifier || c.months == c.filled || c.otherUnit.line > 0 || !c.numbers.allows(pointStyle) && !c.numbers.allows(commaStyle) {
			return nil
		}
		if c.style, err = c.numberStyle(); c.fraction[c.style] {
			c.kind = value.Number
		} else {
			c.kind = value.Int
		}
	case c.dates.neither.line == 0, c.Mixed && c.dates.fits*2 >= c.filled:
		c.kind = value.Date
		c.style, err = c.dateStyle()
	}
	return err
}

func (c *Column) errorAt(m misfit, problem string, args ...any) error {
	return c.table.Errorf(m.line, "%q in column %q "+problem, append([]any{m.text, c.Name}, args...)...)
}

func (c *Column) numberStyle() (int, error) {
	t, n := c.table, &c.numbers
	if given := t.options.Decimal; given != "" {
		style := pointStyle
		if given == "comma" {
			style = commaStyle
		}
		if !n.allows(style) {
			return 0, c.errorAt(n.against[style], "is not a number with a decimal %s", given)
		}
		return style, nil
	}
	// Programs separate with semicolons where the comma is the decimal mark.
	semicolons := t.separator == ';'
	switch {
	case !n.allows(pointStyle) && !n.allows(commaStyle):
		return 0, c.errorAt(n.against[pointStyle], "has another decimal mark than %q in %s %d: write them alike",
			n.against[commaStyle].text, t.unit, n.against[commaStyle].line)
	case !n.allows(pointStyle):
		// One slip such as 1,20 must not turn every 1,200 into 1.2.
		if n.torn == 0 || n.lean >= n.torn || semicolons && !t.eastAsian {
			return commaStyle, nil
		}
		return 0, c.errorAt(n.against[pointStyle], "has a decimal comma, unlike %q: correct it, or set decimal to comma", n.both.text)
	case !n.allows(commaStyle), n.torn == 0, t.eastAsian && !semicolons,
		!t.evidence[commaStyle] && (!semicolons || t.eastAsian || t.evidence[pointStyle]):
		return pointStyle, nil
	case semicolons && t.evidence[commaStyle] && !t.evidence[pointStyle]:
		return commaStyle, nil
	}
	return 0, c.errorAt(n.both, "can be read in two ways: set decimal to point or comma")
}

func (c *Column) dateStyle() (int, error) {
	d := &c.dates
	if given := c.table.options.Dates; given != "" {
		style := dayFirst
		if given == "mdy" {
			style = monthFirst
		}
		if !d.allows(style) {
			return 0, c.errorAt(d.against[style], "is not a date in the order %s", given)
		}
		return style, nil
	}
	switch {
	case !d.allows(dayFirst) && !d.allows(monthFirst):
		return 0, c.errorAt(d.against[dayFirst], "has the month first, but %q in %s %d the day: write them alike",
			d.against[monthFirst].text, c.table.unit, d.against[monthFirst].line)
	case !d.allows(dayFirst):
		return monthFirst, nil
	case !d.allows(monthFirst), d.torn == 0:
		return dayFirst, nil
	}
	return 0, c.errorAt(d.both, "can be read in two ways: set dates to dmy or mdy")
}

// RequireNumbers prepares the column for [Column.Number], or names the cell that is not one.
func (c *Column) RequireNumbers() (err error) {
	switch {
	case c.formula.line > 0:
		return c.errorAt(c.formula, "is a formula without a result: open the file in Excel and save it")
	case c.numbers.neither.line > 0:
		return c.errorAt(c.numbers.neither, "is not a number: correct the cell or empty it")
	case c.otherUnit.line > 0:
		return c.errorAt(c.otherUnit, "has another unit than the %s above it", c.unit)
	}
	c.style, err = c.numberStyle()
	return err
}

// IsMostlyNumbers reports whether the column is meant to hold numbers, whatever strays it has.
func (c *Column) IsMostlyNumbers() bool { return c.numbers.fits*2 >= c.filled }

// RequireDates names the stray cell in a column that mostly holds dates.
func (c *Column) RequireDates() error {
	if c.dates.fits*2 >= c.filled && c.dates.neither.line > 0 {
		return c.errorAt(c.dates.neither, "is not a date: correct the cell or empty it")
	}
	return nil
}

// noteStray explains a column that is text because of a few cells.
func (c *Column) noteStray() {
	if stray := c.stray(); stray.line > 0 {
		c.table.note("%v", c.errorAt(stray, "is text, unlike most of the column"))
	}
	if c.kind != value.String || c.KeepText || c.identifier || c.filled == 0 {
		return
	}
	err := c.RequireDates()
	if err == nil && (c.IsMostlyNumbers() || c.formula.line > 0) {
		err = c.RequireNumbers()
	}
	if err != nil {
		c.table.note("column %q is text, because of %v", c.Name, err)
	}
}

// stray is the first cell of a [Column.Mixed] column that is not of its type.
func (c *Column) stray() misfit {
	switch {
	case c.IsNumeric():
		return c.numbers.neither
	case c.kind == value.Date:
		return c.dates.neither
	}
	return misfit{}
}

// Kind is the column's type: Int, Number, Date, Bool or String.
func (c *Column) Kind() value.Kind { return c.kind }

// IsNumeric reports whether the column's values are numbers.
func (c *Column) IsNumeric() bool { return c.kind == value.Int || c.kind == value.Number }

// Cell is the column's cell in a row.
func (c *Column) Cell(row []Cell) Cell { return cellAt(row, c.index) }

// Number reads a cell that is not empty, after [Column.RequireNumbers].
func (c *Column) Number(cell Cell) Decimal {
	if n, _, ok := readPlain(cell.Text); ok && c.style == pointStyle {
		return n
	}
	return readNumber(cell).as[c.style]
}

// Value is a cell's value: nil if it is empty, and otherwise of the column's type.
func (c *Column) Value(cell Cell) any {
	if cell.Text == "" {
		return nil
	}
	switch c.kind {
	case value.Int, value.Number:
		if n := readNumber(cell); n.ok[c.style] && c.kind == value.Int {
			return n.as[c.style].Value()
		} else if n.ok[c.style] {
			return n.as[c.style].Float()
		}
	case value.Date:
		if d := readDate(cell.Text, c.table.options.Dates != ""); d.ok[c.style] {
			return d.as[c.style]
		}
	case value.Bool:
		return strings.EqualFold(cell.Text, "true")
	}
	if cell.kind == nested {
		v, _ := value.ParseJSON([]byte(cell.Text)) // it was written from a value
		return v
	}
	return norm.NFC.String(strings.ReplaceAll(cell.Text, "\r\n", "\n"))
}
