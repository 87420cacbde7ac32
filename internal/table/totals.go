package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
)

// suspicion is why a row may not be data.
type suspicion uint8

const (
	ordinary      suspicion = iota
	perhapsTotal            // "Total Care" may be a product: it goes only if all its numbers are the sums
	labelledTotal           // it goes if any of its numbers is the sum, and is in doubt otherwise
	notData                 // a footnote, the header again, or a row of total formulas
)

type suspect struct {
	misfit
	kind suspicion
}

// labelCells is how far into a row a total's label may stand.
const labelCells = 4

func (t *Table) suspicion(row, previous []Cell) (suspicion, string) {
	seen := 0
	for i, cell := range row {
		text := cell.Text
		switch {
		case text == "":
			continue
		case cell.totals:
			return notData, text
		case seen == 0 && (t.repeatsHeader(row, i) || isFootnote(text) && countFilled(row) == 1 && countFilled(t.header) > 1):
			return notData, text
		case seen < labelCells && cell.kind != stored && mayBeTotalLabel(text):
			if kind := totalLabel(text, cellAt(previous, i).Text, seen == 0); kind != ordinary {
				if slices.ContainsFunc(row, func(c Cell) bool { return c.totals }) {
					kind = notData
				}
				return kind, value.Shorten(text, 40)
			}
		}
		seen++
	}
	return ordinary, ""
}

func (t *Table) repeatsHeader(row []Cell, first int) bool {
	return row[first].Text == cellAt(t.header, first).Text && countFilled(t.header) > 1 &&
		slices.EqualFunc(row, t.header, func(a, b Cell) bool { return a.Text == b.Text })
}

func isFootnote(text string) bool {
	if isDigit(text[0]) {
		return false
	}
	for _, mark := range [...]string{"※", "* ", "# ", "주)", "주:", "출처", "자료:", "Source:", "Note:", "Notes:"} {
		if text[0] == mark[0] && strings.HasPrefix(text, mark) {
			return true
		}
	}
	return false
}

// mayBeTotalLabel is a quick test that nearly every cell fails. The last form of 계 is the decomposed one.
func mayBeTotalLabel(text string) bool {
	if len(text) < 3 || len(text) > 80 {
		return false
	}
	switch last := text[len(text)-1]; {
	case len(text) > 5 && text[0]|0x20 == 't' && strings.EqualFold(text[:5], "total"):
		return true
	case last >= 0x80:
		return strings.HasSuffix(text, "계") || strings.HasSuffix(text, "합") || strings.HasSuffix(text, "전체") || strings.HasSuffix(text, "요약") ||
			strings.HasSuffix(text, "計") || strings.HasSuffix(text, "计") || strings.HasSuffix(text, "\u1100\u1168")
	default:
		return strings.IndexByte("lLsSmM:)]>", last) >= 0
	}
}

// totalLabel judges a cell's text, given the cell above and whether it is the first in its row.
func totalLabel(text, above string, leads bool) suspicion {
	words := strings.ToLower(norm.NFC.String(strings.Trim(text, " :()[]<>*")))
	if !strings.Contains(words, "total") && !strings.ContainsFunc(words, func(r rune) bool { return r >= 0x80 }) && words != "sum" {
		return ordinary
	}
	switch joined := strings.NewReplacer(" ", "", "-", "").Replace(words); joined {
	case "subtotal", "grandtotal", "합계", "총계", "소계", "총합계", "총합", "合計", "合计", "総計", "总计", "小計", "小计":
		return labelledTotal
	case "total", "totals", "sum", "계":
		if leads {
			return labelledTotal
		}
		return perhapsTotal
	case "전체":
		return perhapsTotal
	}
	for _, ending := range []string{"합계", "소계", "총계", " subtotal", " total", " 계", " 요약"} {
		group, found := strings.CutSuffix(words, ending)
		if found && (ending[0] != ' ' || ending == " subtotal" || group == strings.ToLower(above)) {
			return labelledTotal
		} else if found {
			return perhapsTotal
		}
	}
	if strings.HasPrefix(words, "total ") {
		return perhapsTotal
	}
	return ordinary
}

// mayBeBareTotal reports whether the last row holds only numbers, in a table whose rows also have words or dates.
func (t *Table) mayBeBareTotal(row []Cell) bool {
	return t.shapeAt(t.origin) != numberShape && !slices.ContainsFunc(row, func(c Cell) bool { return c.Text != "" && shapeOf(c) != numberShape })
}

// runningSums is what the ordinary rows add up to at some point, for each column in both styles.
type runningSums struct {
	rows int
	sums [][2]float64
}

// A total may cover this many subtotals, besides the whole table.
const maxNestedTotals = 64

// leaveOut decides which suspects are not data. A total must prove itself: its numbers
// are the sums since an earlier total or the start, up to the next total, or of the whole table.
func (t *Table) leaveOut(suspects []suspect) error {
	running := runningSums{sums: make([][2]float64, len(t.columns))}
	marks := []runningSums{{sums: slices.Clone(running.sums)}}
	var rows [][]Cell
	err := t.Each(func(line int, row []Cell) error {
		if len(rows) < len(suspects) && suspects[len(rows)].line == line {
			if len(rows)*len(t.columns) > MaxCells {
				return t.Errorf(line, "too many rows are labelled as totals: remove them")
			}
			rows, marks = append(rows, slices.Clone(row)), append(marks, runningSums{running.rows, slices.Clone(running.sums)})
			return nil
		}
		running.rows++
		for i, cell := range row {
			if !cell.Repeat && t.shapeAt(i) == numberShape {
				for style, d := range readNumber(cell).as {
					running.sums[i][style] += d.Float()
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	marks = append(marks, running)
	t.left = map[int]bool{}
	var lines []string
	for i, s := range suspects {
		row, here := rows[i], marks[i+1]
		proves := func(from, to runningSums) bool { return t.isSum(row, from, to, s.kind) }
		switch {
		case s.kind == notData && (t.options.Totals != "keep" || !slices.ContainsFunc(row, func(c Cell) bool { return c.totals })):
		case t.options.Totals == "keep":
			continue
		case s.kind == labelledTotal && (t.options.Totals == "drop" || slices.ContainsFunc(row, func(c Cell) bool { return c.kind == uncomputed })):
		case proves(marks[0], running), proves(marks[0], here), s.kind == labelledTotal && proves(here, marks[i+2]):
		case slices.ContainsFunc(marks[max(0, i-maxNestedTotals):i+1], func(from runningSums) bool { return proves(from, here) }):
		default:
			if s.kind == labelledTotal && t.doubt == nil && slices.ContainsFunc(row, func(c Cell) bool { return shapeOf(c) == numberShape }) {
				t.doubt = &s.misfit
			}
			continue
		}
		t.left[s.line] = true
		lines = append(lines, strconv.Itoa(s.line))
	}
	if len(lines) > 0 {
		t.note("left out totals, footnotes or repeated headers: %s %s", t.unit, value.Shorten(strings.Join(lines, ", "), 200))
	}
	return nil
}

// isSum compares a row's numbers with the sums of the rows between two points.
func (t *Table) isSum(row []Cell, from, to runningSums, kind suspicion) bool {
	matches, misses := 0, 0
	for i, cell := range row {
		n := readNumber(cell)
		if n.ok == [2]bool{} || t.shapeAt(i) != numberShape || n.as[pointStyle].digits == 0 && n.as[commaStyle].digits == 0 {
			continue
		}
		equal := func(style int) bool {
			return n.ok[style] && math.Abs(n.as[style].Float()-(to.sums[i][style]-from.sums[i][style])) <= 1e-11*math.Abs(to.sums[i][style])+1e-9
		}
		if equal(pointStyle) || equal(commaStyle) {
			matches++
		} else {
			misses++
		}
	}
	if kind == labelledTotal {
		return matches > 0
	}
	return matches > 0 && misses == 0 && to.rows-from.rows > 1
}

// RequireNoDoubt refuses a table in which a row may or may not be a total, since adding it up would be a guess.
func (t *Table) RequireNoDoubt() error {
	if t.doubt == nil {
		return nil
	}
	return t.Errorf(t.doubt.line, "%q looks like a total, but is not the sum of the other rows: set totals to drop, or to keep if it is data", t.doubt.text)
}
