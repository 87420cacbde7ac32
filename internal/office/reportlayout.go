package office

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"ax/dsl/value"
)

// Widths are in digits and heights in points, as in Excel.
const (
	minColumnWidth    = 10
	maxColumnWidth    = 60
	cellPadding       = 4
	filterButtonWidth = 3
	portraitWidth     = 100
	rowHeight         = 20
	lineHeight        = 15
	titleHeight       = 34
	maxRowHeight      = 405
	maxDecimals       = 4
)

// columnLayout is how a column shows its values.
type columnLayout struct {
	numberFormat, dateFormat string
	align                    string
	width                    float64
	wrap                     bool
}

// columnContent sums up a column's values.
type columnContent struct {
	numbers, dates, texts int
	least, most           float64
	decimals              int
	general               bool // no fixed format suits the numbers
	clock, seconds        bool
	textWidth             int
	breaks                bool
}

func (c *columnContent) add(v any) {
	switch v := Storable(v).(type) {
	case int:
		c.addNumber(float64(v))
	case float64:
		c.addNumber(v)
		for c.decimals < maxDecimals && !hasDecimals(v, c.decimals) {
			c.decimals++
		}
		c.general = c.general || v != 0 && math.Abs(v) < 1e-4 || math.Abs(v) > largestExactInt
	case Formula:
		c.numbers++
		c.general, c.textWidth = true, max(c.textWidth, 12)
	case time.Time:
		hour, minute, second := v.Clock()
		c.dates++
		c.clock, c.seconds = c.clock || hour+minute+second > 0, c.seconds || second > 0
	case string:
		c.texts++
		c.breaks = c.breaks || strings.Contains(v, "\n")
		for line := range strings.SplitSeq(v, "\n") {
			c.textWidth = max(c.textWidth, displayWidth(line))
		}
	}
}

func (c *columnContent) addNumber(n float64) {
	if c.numbers++; c.numbers == 1 {
		c.least, c.most = n, n
	}
	c.least, c.most = min(c.least, n), max(c.most, n)
}

func hasDecimals(n float64, decimals int) bool {
	scaled := n * math.Pow10(decimals)
	return math.Abs(scaled-math.Round(scaled)) <= math.Abs(scaled)*1e-14
}

func layOut(r *Report, index int) columnLayout {
	column := r.Columns[index]
	var c columnContent
	for _, row := range r.Rows {
		if index < len(row) {
			c.add(row[index])
		}
	}
	l := columnLayout{align: "left", numberFormat: cmp.Or(column.Format, c.numberFormat(column.Name)), dateFormat: cmp.Or(column.Format, c.dateFormat())}
	if c.numbers > c.texts+c.dates && !IsLabel(column.Name) {
		l.align = "right"
	}
	c.add(column.Total)
	needed := c.textWidth
	if c.numbers > 0 {
		digits := int(math.Log10(min(max(-c.least, c.most, 1), largestExactInt))) + 1
		// Room for the separators, a sign, a bold total and whatever else the format adds.
		needed = max(needed, digits+digits/3+1+max(0, displayWidth(l.numberFormat)-len("#,##")))
	}
	if c.dates > 0 {
		needed = max(needed, displayWidth(l.dateFormat))
	}
	l.wrap = c.breaks || needed+cellPadding > maxColumnWidth
	l.width = float64(min(max(needed, displayWidth(column.Name)+filterButtonWidth, minColumnWidth-cellPadding)+cellPadding, maxColumnWidth))
	return l
}

func (c *columnContent) numberFormat(name string) string {
	switch {
	case c.numbers == 0, c.general:
		return ""
	case c.decimals == 0 && IsLabel(name):
		return "0"
	case c.decimals == 0:
		return "#,##0"
	case c.decimals == maxDecimals && max(-c.least, c.most) >= 1000:
		return "#,##0.00"
	}
	return "#,##0." + strings.Repeat("0", c.decimals)
}

func (c *columnContent) dateFormat() string {
	switch {
	case c.seconds:
		return "yyyy-mm-dd hh:mm:ss"
	case c.clock:
		return "yyyy-mm-dd hh:mm"
	}
	return "yyyy-mm-dd"
}

// IsLabel reports whether a column's name says that its numbers name things, as a year or an id does.
// Those take no thousands separator and have no total.
func IsLabel(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	switch last {
	case "#", "id", "no", "number", "code", "zip", "sku", "phone", "year", "quarter", "month", "week", "day", "rank", "년", "월", "일", "분기":
		return len(words) == 1 || !slices.Contains([]string{"per", "this", "last", "next", "previous", "1"}, words[len(words)-2])
	}
	for _, ending := range []string{"Id", "ID", "번호", "코드", "연도", "년도", "사번", "학번", "순번", "연번", "순위"} {
		if strings.HasSuffix(name, ending) && name != "PAID" {
			return true
		}
	}
	return false
}

// displayWidth is a line's width in digits. Hangul and other East Asian letters take two, and capitals a little over one.
func displayWidth(line string) int {
	total, capitals := 0, 0
	for _, r := range value.Shorten(line, 4096) {
		total++
		if r < utf8.RuneSelf {
			if unicode.IsUpper(r) {
				capitals++
			}
		} else if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			total++
		}
	}
	return total + capitals/4
}

func lineCount(text string, columnWidth float64) int {
	count := 0
	for line := range strings.SplitSeq(text, "\n") {
		count += max(1, int(math.Ceil(float64(displayWidth(line))/(columnWidth-cellPadding))))
	}
	return count
}

func heightOf(lines int) int { return min(rowHeight+(lines-1)*lineHeight, maxRowHeight) }
