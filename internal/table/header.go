package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// ErrNoHeader reports a table whose first row seems to be data.
var ErrNoHeader = errors.New("it looks like data, not column names: set header to 0 if there are none, or to the number of the line that has them")

// sampleRows is how many rows decide the separator and the header.
const sampleRows = 200

// layout is what the first rows tell of a table.
type layout struct {
	headerLine int     // the data starts after it
	header     []Cell  // to recognise it where it comes again
	fields     int     // the cells that a CSV line should have
	origin     int     // the first column in use
	shapes     []shape // what most of each column's cells are
	eastAsian  bool    // by its column names, so its decimal mark is the point
	evidence   [2]bool // by style: some number can be read in that style only
	taken      map[string]int
}

type shape uint8

const (
	wordShape shape = iota
	numberShape
	dateShape
)

func shapeOf(cell Cell) shape {
	if readNumber(cell).ok != [2]bool{} || cell.kind == uncomputed {
		return numberShape
	}
	if readDate(cell.Text, false).ok != [2]bool{} {
		return dateShape
	}
	return wordShape
}

func (t *Table) sample() ([]gridRow, error) {
	var sample []gridRow
	err := t.rows(func(line int, row []Cell) bool {
		if t.options.Header == nil || line >= *t.options.Header {
			sample = append(sample, gridRow{line, slices.Clone(row)})
		}
		return len(sample) < sampleRows
	})
	return sample, err
}

func (t *Table) findHeader() error {
	sample, err := t.sample()
	given := t.options.Header
	switch {
	case err != nil:
		return err
	case given != nil && *given != 0 && (len(sample) == 0 || sample[0].line != *given):
		return t.Errorf(*given, "it is empty, so it cannot be the header")
	case len(sample) == 0:
		return errors.New("the file is empty")
	case given != nil && *given == 0:
		t.fields = MaxColumns
		t.setColumns(nil, sample)
		return nil
	}
	at, names := 0, texts(sample[0].cells)
	if given == nil {
		body := describe(sample)
		at = body.findHeader(sample)
		if row := sample[at]; len(sample) > at+1 && body.isData(row.cells) && !hasSeries(row.cells) {
			return fmt.Errorf("%s %d: %w", t.unit, row.line, ErrNoHeader)
		}
		if names = texts(sample[at].cells); at > 0 && sample[at-1].line == sample[at].line-1 {
			joinGroups(names, sample[at-1].cells)
		}
		if at > 0 {
			t.note("took %s %d as the header, and left out what is above it", t.unit, sample[at].line)
		}
	}
	t.headerLine, t.header, t.fields = sample[at].line, sample[at].cells, len(names)
	rows := sample[at+1:]
	// Some exports end every line but the header with a separator.
	if len(rows) > 1 && !slices.ContainsFunc(rows, func(r gridRow) bool { return len(r.cells) <= t.fields || r.cells[t.fields].Text != "" }) {
		t.fields++
	}
	if len(rows) > 1 && describe(rows[1:]).isUnits(rows[0].cells) {
		t.note("left out the units in %s %d", t.unit, rows[0].line)
		t.headerLine, rows = rows[0].line, rows[1:]
	}
	t.setColumns(names, rows)
	return nil
}

func texts(row []Cell) []string {
	names := make([]string, len(row))
	for i, cell := range row {
		names[i] = cell.Text
	}
	return names
}

// body describes the columns of some rows.
type body struct {
	wide   bool    // it has more than one column
	usual  []int   // the columns that most rows fill
	shapes []shape // of every column
}

func describe(rows []gridRow) body {
	b := body{wide: slices.ContainsFunc(rows, func(r gridRow) bool { return countFilled(r.cells) > 1 })}
	var counts [][3]int
	total := 0
	for _, row := range rows {
		if b.wide && countFilled(row.cells) < 2 {
			continue
		}
		total++
		counts = append(counts, make([][3]int, max(0, len(row.cells)-len(counts)))...)
		for i, cell := range row.cells {
			if cell.Text != "" {
				counts[i][shapeOf(cell)]++
			}
		}
	}
	b.shapes = make([]shape, len(counts))
	for i, n := range counts {
		if (n[wordShape]+n[numberShape]+n[dateShape])*2 > total {
			b.usual = append(b.usual, i)
		}
		for _, s := range []shape{numberShape, dateShape} {
			if n[s] > 0 && n[s] >= n[b.shapes[i]] {
				b.shapes[i] = s
			}
		}
	}
	return b
}

// cover counts the usual columns that a row fills.
func (b body) cover(row []Cell) int {
	count := 0
	for _, i := range b.usual {
		if cellAt(row, i).Text != "" {
			count++
		}
	}
	return count
}

// isData reports whether a row has a number or a date where its column has them.
func (b body) isData(row []Cell) bool {
	for i, s := range b.shapes {
		if s != wordShape && shapeOf(cellAt(row, i)) == s {
			return true
		}
	}
	return false
}

// isUnits recognises a row under the header with only the likes of "(kg)" over numbers.
func (b body) isUnits(row []Cell) bool {
	isUnit := func(text string) bool {
		return slices.Contains(units, text) || slices.Contains([]string{"-", "천원", "만원", "백만원", "억원", "ea", "pcs", "kg", "g", "m", "km"}, strings.ToLower(text))
	}
	for i, cell := range row {
		text := cell.Text
		bracketed := len(text) > 2 && strings.Contains("([", text[:1]) && strings.Contains(")]", text[len(text)-1:])
		if text != "" && (i >= len(b.shapes) || b.shapes[i] != numberShape || shapeOf(cell) != wordShape || !bracketed && !isUnit(text)) {
			return false
		}
	}
	return b.wide
}

// findHeader picks, of the rows above the data, the one that names the most columns.
// Of equals it takes the first, unless a blank line sets that one apart from a later one.
func (b body) findHeader(rows []gridRow) int {
	typed := slices.ContainsFunc(b.shapes, func(s shape) bool { return s != wordShape })
	best, bestCover := -1, 0
	for i, row := range rows {
		cover := b.cover(row.cells)
		switch {
		case !b.wide:
			// A lone title stands apart from the column.
			if i == 0 && len(rows) > 2 && rows[1].line > row.line+1 && rows[2].line == rows[1].line+1 && !b.isData(rows[1].cells) {
				return 1
			}
			return 0
		case isRemark(row.cells) && cellAt(row.cells, b.first()).Text != "", cover == 0 && len(b.usual) > 0:
		case !typed:
			// Among words alone, only its reach tells a header from a title.
			if len(b.usual) == 0 || cellAt(row.cells, b.usual[len(b.usual)-1]).Text != "" {
				return i
			}
		case b.isData(row.cells):
			if cover > bestCover && hasSeries(row.cells) {
				return i
			}
			if best >= 0 {
				return best
			}
			// Above a header, a narrower line such as "Year, 2026" is a detail of the export.
			if cover == len(b.usual) || cover*2 > len(b.usual) && i > 8 {
				return i
			}
		case best < 0 || cover > bestCover || cover == bestCover && startsAnew(rows, best, i):
			best, bestCover = i, cover
		}
	}
	return max(best, 0)
}

func (b body) first() int {
	if len(b.usual) == 0 {
		return 0
	}
	return b.usual[0]
}

// startsAnew reports whether row i outranks an earlier row that fills as many columns:
// it is the lower half of a merged header, or it starts the block that holds the data.
func startsAnew(rows []gridRow, earlier, i int) bool {
	if slices.ContainsFunc(rows[i].cells, func(c Cell) bool { return c.Repeat }) {
		return true
	}
	if slices.ContainsFunc(rows[i].cells, func(c Cell) bool { return isAbsent(c.Text) }) {
		return false
	}
	return rows[i].line > rows[i-1].line+1 && i+1 < len(rows) && rows[i+1].line == rows[i].line+1 && i-earlier < 20
}

func isAbsent(text string) bool {
	return strings.HasPrefix(text, "#") && len(text) > 1 || slices.Contains([]string{"-", "n/a", "na", "nan", "null", "none", "없음", "미정"}, strings.ToLower(text))
}

// isRemark recognises a title, a comment, or a line such as "Author:, Kim".
func isRemark(row []Cell) bool {
	first := firstText(row)
	return countFilled(row) == 1 || strings.HasPrefix(first, "# ") && strings.Contains(first, ":") || strings.HasSuffix(first, ":") && countFilled(row) == 2
}

// hasSeries reports whether a row's numbers could be column names: years, or steps such as 1, 2, 3.
func hasSeries(row []Cell) bool {
	var numbers []int
	for _, cell := range row {
		if n, err := strconv.Atoi(cell.Text); err == nil {
			numbers = append(numbers, n)
		} else if shapeOf(cell) == numberShape {
			return isYearAndMonth(cell.Text)
		}
	}
	years, steps := len(numbers) > 1, len(numbers) > 2
	for i, n := range numbers {
		isYear := n >= 1900 && n <= 2100 || n >= 190001 && n <= 210012 && n%100 >= 1 && n%100 <= 12
		years = years && isYear && (i == 0 || n != numbers[i-1])
		steps = steps && (i == 0 || n > numbers[i-1] && n-numbers[i-1] == numbers[1]-numbers[0])
	}
	return years || steps
}

// joinGroups completes the names from a row of group names above them. A blank name takes
// the one above, and names that repeat get their group's in front.
func joinGroups(names []string, above []Cell) {
	if countFilled(above) < 2 {
		return
	}
	counts := map[string]int{}
	for _, name := range names {
		counts[name]++
	}
	group := ""
	for i, name := range names {
		if text := cellAt(above, i).Text; text != "" {
			group = text
		}
		if name == "" {
			names[i] = cellAt(above, i).Text
		} else if counts[name] > 1 && group != "" && group != name {
			names[i] = group + " " + name
		}
	}
}

// setColumns names the columns, and learns from the first data rows how numbers are written.
func (t *Table) setColumns(names []string, rows []gridRow) {
	t.shapes, t.taken = describe(rows).shapes, map[string]int{}
	t.origin = max(0, slices.IndexFunc(names, func(name string) bool { return name != "" }))
	for _, row := range rows {
		for i, cell := range row.cells {
			if cell.Text != "" {
				t.origin = min(t.origin, i)
			}
			if ok := readNumber(cell).ok; ok[pointStyle] != ok[commaStyle] && t.shapeAt(i) == numberShape {
				t.evidence[pointStyle], t.evidence[commaStyle] = t.evidence[pointStyle] || ok[pointStyle], t.evidence[commaStyle] || ok[commaStyle]
			}
		}
	}
	for _, name := range names {
		t.taken[tidy(name)] = 0
		t.eastAsian = t.eastAsian || strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Hangul, unicode.Han) })
	}
	for _, name := range names {
		t.addColumn(tidy(name))
	}
	for len(t.columns) < len(t.shapes) {
		t.addColumn("")
	}
}

func (t *Table) shapeAt(column int) shape {
	if column < len(t.shapes) {
		return t.shapes[column]
	}
	return wordShape
}
