package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
)

// suspicion is why a row may not be data.
type suspicion uint8

const (
	ordinary      suspicion = iota
	perhapsTotal            // "Total Care" may be a product: it goes only if all its numbers are the sums
	labelledTotal           // it goes if any of its numbers is the sum, and is in doubt otherwise
	unlabelledSum           // a last row that looks like any other: it is in doubt if all its numbers are the sums
	formulaTotal            // its formulas say so
	notData                 // a footnote, or the header again
)

type suspect struct {
	misfit
	kind suspicion
	row  []Cell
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
			return formulaTotal, text
		case seen == 0 && (t.repeatsHeader(row, i) || isFootnote(text) && countFilled(row) == 1 && countFilled(t.header) > 1):
			return notData, text
		case seen < labelCells && cell.kind != stored && mayBeTotalLabel(text):
			if kind := totalLabel(text, cellAt(previous, i).Text, seen == 0); kind != ordinary {
				if slices.ContainsFunc(row, func(c Cell) bool { return c.totals }) {
					kind = formulaTotal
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

// mayBeTotalLabel is a quick test that nearly every cell fails.
func mayBeTotalLabel(text string) bool {
	if len(text) < 3 || len(text) > 80 {
		return false
	}
	switch last := text[len(text)-1]; {
	case len(text) > 5 && text[0]|0x20 == 't' && strings.EqualFold(text[:5], "total"):
		return true
	case last >= 0x80:
		return strings.HasSuffix(text, "계") || strings.HasSuffix(text, "합") || text == "전체" || text == "전국" || strings.HasSuffix(text, "요약") ||
			strings.HasSuffix(text, "計") || strings.HasSuffix(text, "计")
	default:
		return strings.IndexByte("lLsSmM:)]>", last) >= 0
	}
}

// totalLabel judges a cell's text, given the cell above and whether it is the first in its row.
func totalLabel(text, above string, leads bool) suspicion {
	words, _, _ := strings.Cut(strings.ToLower(strings.Trim(text, " :()[]<>*")), "(") // 합계(원)
	words = strings.TrimSpace(words)
	if !strings.Contains(words, "total") && !strings.ContainsFunc(words, func(r rune) bool { return r >= 0x80 }) && words != "sum" {
		return ordinary
	}
	switch squeeze(words) {
	case "subtotal", "grandtotal", "합계", "총계", "소계", "총합계", "총합", "合計", "合计", "総計", "总计", "小計", "小计":
		return labelledTotal
	case "total", "totals", "sum", "계":
		if leads {
			return labelledTotal
		}
		return perhapsTotal
	case "전체", "전국":
		return perhapsTotal
	}
	for _, ending := range []string{"합계", "소계", "총계", " subtotal", " total", " 계", " 요약"} {
		if group, found := strings.CutSuffix(words, ending); found {
			// 탄소계 is a material, and Colgate Total a toothpaste.
			if strings.TrimSpace(group) == strings.ToLower(above) || ending == " subtotal" || ending[0] != ' ' && strings.HasSuffix(group, " ") {
				return labelledTotal
			}
			return perhapsTotal
		}
	}
	if strings.HasPrefix(words, "total ") {
		return perhapsTotal
	}
	return ordinary
}

// Among fewer numbers than this, the last is too often the sum of the others by chance.
const telltaleAddends = 5

// lastRowSuspicion judges a last row that has no known label.
func (t *Table) lastRowSuspicion(row []Cell) suspicion {
	onlyNumbers := !slices.ContainsFunc(row, func(c Cell) bool { return c.Text != "" && shapeOf(c) != numberShape })
	if onlyNumbers && cellAt(row, t.origin).Text == "" {
		return perhapsTotal
	}
	for _, c := range t.columns {
		for style, last := range readNumber(c.Cell(row)).as {
			if sum := c.sums[style]; c.addends >= telltaleAddends && sum != 0 && math.Abs(sum-last.Float()) <= 1e-9*math.Abs(sum) {
				return unlabelledSum
			}
		}
	}
	return ordinary
}

// runningSums is what the ordinary rows add up to at some point, for each column in both styles.
type runningSums struct {
	rows int
	sums [][2]float64
}

// at is 0 for a column that had not begun by then.
func (r runningSums) at(column, style int) float64 {
	if column < len(r.sums) {
		return r.sums[column][style]
	}
	return 0
}

// A total may cover this many subtotals, besides the whole table.
const maxNestedTotals = 64

// sumUp returns the sums of every column of numbers at the start, at each suspect and at the end.
func (t *Table) sumUp(suspects []suspect) (marks []runningSums, err error) {
	running := runningSums{sums: make([][2]float64, len(t.columns))}
	mark := func() { marks = append(marks, runningSums{running.rows, slices.Clone(running.sums)}) }
	mark()
	err = t.Each(func(line int, row []Cell) error {
		if met := len(marks) - 1; met < len(suspects) && suspects[met].line == line {
			mark()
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
	mark()
	return marks, err
}

// proves reports whether the numbers of suspect i are the sums since an earlier
// total or the start, up to the next total, or of the whole table.
func (t *Table) proves(s suspect, i int, marks []runningSums) bool {
	spans := func(from, to runningSums) bool { return t.isSum(s.row, from, to, s.kind) }
	here := marks[i+1]
	return spans(marks[0], marks[len(marks)-1]) || spans(marks[0], here) || s.kind == labelledTotal && spans(here, marks[i+2]) ||
		slices.ContainsFunc(marks[max(0, i-maxNestedTotals):i+1], func(from runningSums) bool { return spans(from, here) })
}

// leaveOut decides which suspects are not data. A total must prove itself. The
// survey's marks cover only its columns: if they fall short, all are summed.
func (t *Table) leaveOut(suspects []suspect, marks []runningSums) (err error) {
	for i, s := range suspects {
		if s.kind < formulaTotal && t.options.Totals != "keep" && !t.proves(s, i, marks) {
			if marks, err = t.sumUp(suspects); err != nil {
				return err
			}
			break
		}
	}
	var gone []suspect
	doubted := map[string]bool{}
	for i, s := range suspects {
		has := func(test func(Cell) bool) bool { return slices.ContainsFunc(s.row, test) }
		proven := t.proves(s, i, marks)
		inDoubt := s.kind == unlabelledSum && proven || s.kind == labelledTotal && !proven && has(func(c Cell) bool { return shapeOf(c) == numberShape })
		switch {
		case s.kind == notData:
			gone = append(gone, s)
		case t.options.Totals == "keep":
		case s.kind == formulaTotal, proven && !inDoubt, inDoubt && (t.options.Totals == "drop" || has(func(c Cell) bool { return c.kind == uncomputed })):
			gone = append(gone, s)
		case inDoubt:
			doubted[s.text], t.doubt = true, cmp.Or(t.doubt, &s)
		}
	}
	t.left, t.firstLeft = map[int]bool{}, math.MaxInt
	var lines []string
	for _, s := range gone {
		// If one row of a company called Total is no sum, the others were sums by chance.
		if !doubted[s.text] {
			t.firstLeft = min(t.firstLeft, s.line)
			t.left[s.line], lines = true, append(lines, strconv.Itoa(s.line))
		}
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
			return n.ok[style] && math.Abs(n.as[style].Float()-(to.at(i, style)-from.at(i, style))) <= 1e-11*math.Abs(to.at(i, style))+1e-9
		}
		if equal(pointStyle) || equal(commaStyle) {
			matches++
		} else {
			misses++
		}
	}
	if kind == labelledTotal {
		return matches > 0 && (misses == 0 || to.rows-from.rows > 1)
	}
	return matches > 0 && misses == 0 && to.rows-from.rows > 1
}

// RequireNoDoubt refuses a table in which a row may or may not be a total, since adding it up would be a guess.
func (t *Table) RequireNoDoubt() error {
	if t.doubt == nil {
		return nil
	}
	problem := "looks like a total, but is not the sum of the other rows"
	if t.doubt.kind == unlabelledSum {
		problem = "has the sums of the rows above it"
	}
	return t.Errorf(t.doubt.line, "%q %s: set totals to drop, or to keep if it is data", t.doubt.text, problem)
}
