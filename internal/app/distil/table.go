package distil

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
)

// table is a list in an earlier result. A list of plain values has one column, with no name.
type table struct {
	node
	columns []string
	rows    [][]any
}

func tableOf(n node) *table {
	list, _ := n.value.([]any)
	result, _ := n.call.data.(value.Map)
	if len(list) == 0 || result.Get("truncated") == true && n.call.with.Get("limit") == nil {
		return nil
	}
	t := &table{node: n, columns: []string{""}}
	if first, isMap := list[0].(value.Map); isMap {
		t.columns = first.Keys()
	}
	for _, item := range list {
		row := []any{item}
		if fields, isMap := item.(value.Map); isMap {
			row = fields.Values()
			if !slices.Equal(fields.Keys(), t.columns) {
				return nil
			}
		}
		if len(row) != len(t.columns) {
			return nil
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// isWide reports whether the columns come from the data, so that none may be named.
func (c *call) isWide() bool { return c.name == "data_pivot" && c.args.Get("columns") != nil }

func (t *table) cell(owner string, column int) string {
	if t.columns[column] == "" {
		return cmp.Or(owner, "#")
	}
	return field(owner, t.columns[column])
}

// mayBeBlank reports whether other data may leave a cell empty. A pivot's sums and counts never are.
func (t *table) mayBeBlank(column int) bool {
	isTotal := t.call.name == "data_pivot" && !t.call.isWide() && !holds(t.call.args.Get("rows"), t.columns[column])
	eachLeaf("", t.call.args.Get("values"), func(_ string, function any) { isTotal = isTotal && among(" sum count ", textOf(function)) })
	return !isTotal && t.columns[column] != ""
}

// filled is a cell of the row at hand, for sorting and adding up.
func (t *table) filled(column int) string {
	if _, isNumeric := t.sum(column); !t.mayBeBlank(column) {
		return t.cell("", column)
	} else if isNumeric {
		return t.cell("", column) + " ?? 0"
	}
	return "string(" + t.cell("", column) + ")"
}

func (t *table) sum(column int) (total float64, ok bool) {
	for _, row := range t.rows {
		n, isNumber := numberIn(row[column])
		if !isNumber {
			return 0, false
		}
		total += n
	}
	return total, true
}

// column is a typed column, as an expression of the row at hand.
type column struct {
	index      int // in the table; -1 if it numbers the rows
	cell       string
	isText     bool
	mayBeBlank bool
	spelling
}

// copied is the proof that typed rows are those of a table.
type copied struct {
	*table
	list    string // the rows, in the typed order
	typed   []column
	totals  []column // of a last row that adds the others up; a cell with no expression is a label
	isTotal bool
}

// order is an arrangement of a table's rows.
type order struct {
	column int // -1 for the table's own
	down   bool
	rows   [][]any
}

func (t *table) sortedBy(column int, down bool) (order, bool) {
	_, isNumeric := t.sum(column)
	if !isNumeric && slices.ContainsFunc(t.rows, func(row []any) bool { return value.KindOf(row[column]) != value.String }) {
		return order{}, false
	}
	rows := slices.Clone(t.rows)
	slices.SortStableFunc(rows, func(a, b []any) int {
		if down {
			a, b = b, a
		}
		if x, isNumber := numberIn(a[column]); isNumber {
			y, _ := numberIn(b[column])
			return cmp.Compare(x, y)
		}
		return strings.Compare(a[column].(string), b[column].(string))
	})
	return order{column, down, rows}, true
}

func columnOf(rows [][]any, index int) []any {
	cells := make([]any, len(rows))
	for i, row := range rows {
		cells[i] = row[index]
	}
	return cells
}

// match finds, for each typed column, the one column of the table that it repeats.
func (t *table) match(header []string, typed, rows [][]any) []column {
	columns, traced := make([]column, len(typed[0])), false
	counting := make([]any, len(typed))
	for i := range counting {
		counting[i] = i + 1
	}
	for j := range columns {
		cells := columnOf(typed, j)
		var fits []column
		for index := range t.columns {
			own := columnOf(rows[:len(typed)], index)
			if s, ok := spell(cells, own); ok {
				fits = append(fits, column{index: index, cell: t.cell("", index), mayBeBlank: t.mayBeBlank(index), spelling: s})
			} else if slices.EqualFunc(cells, own, func(a, b any) bool { return textOf(a) == textOf(b) }) {
				fits = append(fits, column{index: index, cell: t.cell("", index), isText: true})
			}
		}
		if len(fits) > 1 && header != nil { // two columns hold the same by chance
			fits = slices.DeleteFunc(fits, func(c column) bool { return !mentions(header[j], t.columns[c.index]) })
		}
		if s, counts := spell(cells, counting); len(fits) == 0 && counts && len(typed) > 1 {
			columns[j] = column{index: -1, cell: "#index + 1", spelling: s}
			continue
		}
		if len(fits) != 1 {
			return nil
		}
		columns[j], traced = fits[0], true
	}
	if !traced {
		return nil
	}
	return columns
}

// prove shows that typed rows are a table's, in a way that holds for other data too, or returns nil.
func (b *binder) prove(t *table, header []string, typed [][]any) *copied {
	proof := t.prove(b.request, header, typed)
	if proof != nil {
		if doubt := b.doubtOf(t.call); doubt != "" {
			b.doubt = doubt
			return nil
		}
	}
	return proof
}

func (t *table) prove(request string, header []string, typed [][]any) *copied {
	if proof := t.proveRows(request, header, typed); proof != nil || len(typed) < 2 {
		return proof
	}
	body, last := typed[:len(typed)-1], typed[len(typed)-1]
	proof := t.proveRows(request, header, body)
	if proof == nil || len(body) != len(t.rows) {
		return nil
	}
	for j, c := range proof.typed {
		label := strings.ToLower(strings.Trim(textOf(last[j]), "*_ :-"))
		if proof.isTotal = proof.isTotal || label != "" && among(totalLabels, label); label == "" || among(totalLabels, label) {
			proof.totals = append(proof.totals, column{})
			continue
		}
		if c.index < 0 {
			return nil
		}
		sum, isNumeric := t.sum(c.index)
		s, ok := spell(last[j:j+1], []any{sum})
		if !isNumeric || !ok {
			return nil
		}
		s.commas = s.commas || c.commas
		proof.totals = append(proof.totals, column{index: c.index, cell: fmt.Sprintf("sum(%s, %s)", t.expression, t.filled(c.index)), spelling: s})
	}
	if !proof.isTotal {
		return nil
	}
	return proof
}

func (t *table) proveRows(request string, header []string, typed [][]any) *copied {
	isQuery := t.call.name == "sql_tool" // it can select, sort and cut by itself
	wanted := 0
	if match := topFew().FindStringSubmatch(request); match != nil {
		wanted, _ = strconv.Atoi(match[1] + match[2])
	}
	isCut := len(typed) == wanted && wanted < len(t.rows)
	isWhole := len(typed) == len(t.rows) && (wanted < len(t.rows) || isQuery || t.call.args.Get("limit") != nil)
	if !isCut && !isWhole {
		return nil
	}
	var fits []order
	own := t.match(header, typed, t.rows)
	isSorted := t.call.args.Get("sort") != nil || isQuery && mentions(value.Field[string](t.call.args, "query"), "order by")
	isAsked := !isSorted && ordering().MatchString(request)
	if own == nil || isAsked || !isSorted && isCut {
		for i := range 2 * len(t.columns) {
			if o, ok := t.sortedBy(i/2, i%2 == 1); ok && t.match(header, typed, o.rows) != nil {
				fits = append(fits, o)
			}
		}
	}
	proof := &copied{table: t, list: t.expression, typed: own}
	switch fits = t.likeliest(request, fits, func(o order) []column { return t.match(header, typed, o.rows) }); {
	case len(fits) == 1:
		direction := map[bool]string{true: `, "desc"`}[fits[0].down]
		proof.list = fmt.Sprintf("sortBy(%s, %s%s)", t.expression, t.filled(fits[0].column), direction)
		proof.typed = t.match(header, typed, fits[0].rows)
	case len(fits) > 1 || own == nil || isAsked:
		return nil
	}
	if isCut {
		proof.list = fmt.Sprintf("take(%s, %d)", proof.list, wanted)
	}
	return proof
}

// selects reports whether the call leaves rows out by itself.
func (c *call) selects() bool {
	query := value.Field[string](c.args, "query")
	return mentions(query, "where") || mentions(query, "having")
}

// likeliest narrows the orders that fit by what the request says, and else to those by a column that is shown.
func (t *table) likeliest(request string, fits []order, shown func(order) []column) []order {
	isNamed := func(o order) bool {
		name := regexp.QuoteMeta(t.columns[o.column])
		return regexp.MustCompile(`(?i)\b(sort|rank|order|top|bottom)[^.,]* by (\w+ )?` + name + `|` + name + `\S* ?(순|기준|내림|오름|높은|낮은|큰|많은|상위|하위)`).MatchString(request)
	}
	isNumeric := func(o order) bool { _, ok := t.sum(o.column); return ok }
	isShown := func(o order) bool {
		return slices.ContainsFunc(shown(o), func(c column) bool { return c.index == o.column })
	}
	isDownward := func(o order) bool { return o.down && downward().MatchString(request) }
	isAsked := ordering().MatchString(request)
	isOfTheKind := func(o order) bool {
		if byName().MatchString(request) {
			return !isNumeric(o)
		}
		return isNumeric(o) && (!isAsked || bySize().MatchString(request) || downward().MatchString(request))
	}
	for _, prefer := range []func(order) bool{isNamed, isDownward, isOfTheKind, isShown} {
		if len(fits) > 1 && slices.ContainsFunc(fits, prefer) {
			fits = slices.DeleteFunc(fits, func(o order) bool { return !prefer(o) })
		}
	}
	return fits
}
