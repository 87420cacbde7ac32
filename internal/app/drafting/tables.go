package drafting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/table"
)

// profile is what the first rows of a table show of it. It has no columns if the table could not be read.
type profile struct{ Columns []column }

type column struct {
	Name     string
	Type     string
	texts    []string // its distinct values, if they are text
	shown    []string // its first few values
	isUnique bool     // no two rows have the same text, so it makes no groups
}

func (c column) isNumeric() bool { return c.Type == "number" }

// profileOf takes what table_read gave.
func profileOf(read value.Map) (p profile) {
	for _, name := range value.Field[[]any](read, "columns") {
		c, kinds := column{Type: "text"}, map[value.Kind]int{}
		c.Name, _ = name.(string)
		for _, row := range value.Field[[]any](read, "rows") {
			fields, _ := row.(value.Map)
			cell := fields.Get(c.Name)
			if text, isText := cell.(string); isText && !slices.Contains(c.texts, text) {
				c.texts = append(c.texts, text)
			}
			if text, _ := value.Text(cell); text != "" && len(c.shown) < 3 && !slices.Contains(c.shown, value.Shorten(text, 20)) {
				c.shown = append(c.shown, value.Shorten(text, 20))
			}
			kinds[value.KindOf(cell)]++
		}
		c.isUnique = len(c.texts) == kinds[value.String]
		if kinds[value.Int]+kinds[value.Number] > kinds[value.String] {
			c.Type, c.texts = "number", nil
		} else if kinds[value.Date] > kinds[value.String] {
			c.Type, c.texts = "date", nil
		}
		p.Columns = append(p.Columns, c)
	}
	return p
}

func columnNames(columns []column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

func only(columns []column, keep func(column) bool) []column {
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !keep(c) })
}

// spelled matches a name as people write it, with a space for an underscore, and in the plural.
func spelled(name string) string {
	source := strings.NewReplacer("_", "[_ ]", " ", "[_ ]?").Replace(regexp.QuoteMeta(name))
	if pattern(`^\w(?:.*\w)?$`).MatchString(name) {
		return `\b` + pattern(`y$`).ReplaceAllString(source, "(?:y|ie)") + `(?:e?s)?\b`
	}
	return source
}

func (f *form) mentioned(columns []column) []column {
	return only(columns, func(c column) bool {
		return c.Name != "" && (f.says(spelled(c.Name)) || slices.Contains(f.quotes, c.Name))
	})
}

// likely narrows columns to those that the request names, if it names any.
func (f *form) likely(columns []column) []string {
	if named := f.mentioned(columns); len(named) > 0 {
		return columnNames(named)
	}
	return columnNames(columns)
}

// beside narrows columns to those that stand right after or right before some words, if any does.
func (f *form) beside(columns []column, before, after string) []column {
	if near := only(columns, func(c column) bool {
		return f.says(`(?:` + before + `) ` + spelled(c.Name) + `|` + spelled(c.Name) + `(?:` + after + `)`)
	}); len(near) > 0 {
		return near
	}
	return columns
}

func (f *form) sharedColumns() []column {
	return only(f.tables[0].Columns, func(c column) bool { return slices.Contains(columnNames(f.tables[1].Columns), c.Name) })
}

// meanings give a word of the form for the words of a request. The first match wins.
type meanings [][2]string

func (m meanings) in(f *form) string {
	for _, meaning := range m {
		if f.says(meaning[1]) {
			return meaning[0]
		}
	}
	return ""
}

// words are those that give a word of the form.
func (m meanings) words(meant string) string {
	if at := slices.IndexFunc(m, func(meaning [2]string) bool { return meaning[0] == meant }); at >= 0 {
		return m[at][1]
	}
	return ""
}

const (
	averageWords = `\b(?:average|mean)s?\b|평균`
	countWords   = `\b(?:counts?|how many|number of)\b|개수|건수|몇 ?[건개명]|인원`
	sumWords     = `\b(?:sums?|totals?|adds? up|pivot)\b|합계|합산|총합|총액|집계|피벗|더해`
	extremeWords = `\b(?:max|min)(?:imum)?\b|최[대소댓솟]`
	rankWords    = `\b(?:top|bottom|sort|sorted|rank|order by|highest|largest|biggest|lowest|smallest|cheapest)\b|상위|하위|정렬|순으로|순서|가장`
	filterWords  = `\b(?:where|whose|only|filter|over|above|below|under|than|at least|at most|exceeds?)\b|이상|이하|초과|미만|넘는|보다|[인한된] (?:행|것|건|항목|주문|사람)|만 (?:골라|뽑|추)|필터`
	tableWords   = averageWords + "|" + countWords + "|" + sumWords + "|" + extremeWords + "|" + rankWords + "|" + filterWords + "|" + joinWords
	noColumn     = "(none)"
)

// rows is a table on its way through the states: a file at first, and then a state's result.
type rows struct {
	file, state string
	columns     []column
}

func (r rows) reference() string { return cmp.Or(r.file, hole(r.state+".rows")) }

// namesTheTable reports whether the request speaks of a table's columns or values, and so wants more than the file.
func (f *form) namesTheTable() bool {
	return slices.ContainsFunc(f.tables, func(p profile) bool { return len(f.mentioned(p.Columns))+len(f.namedCells(p.Columns)) > 0 })
}

// table chains what the words call for: a join, a filter, totals, and an order.
func (f *form) table() bool {
	if len(f.tables) == 0 || len(f.tables) > 2 || !f.hasFiles(len(f.tables)) {
		return false
	}
	f.knows(rowWords)
	r := rows{file: f.source(0), columns: f.tables[0].Columns}
	isOpen, filters := !f.says(tableWords), f.says(filterWords) || len(f.namedCells(r.columns)) > 0
	filtersTotals := f.says(`\b(?:whose|where|with)(?: an?| the)? (?:total|sum|average|count)|(?:합계|총액|평균|건수)(?: \S+)?[이가] `)
	for _, stage := range []struct {
		isCalled bool
		build    func(*rows) bool
	}{
		{len(f.tables) == 2, f.join},
		{filters && !filtersTotals, f.filter},
		{f.says(averageWords+"|"+countWords+"|"+sumWords+"|"+extremeWords) || isOpen && len(f.tables) == 1 && !filters, f.total},
		{filters && filtersTotals, f.filter},
		{f.says(rankWords), f.rank},
	} {
		if stage.isCalled && (len(r.columns) == 0 || !stage.build(&r)) {
			return false
		}
	}
	return r.state != "" && f.saveRows(r.state+".rows", r.state+".columns")
}

func (f *form) join(r *rows) bool {
	shared := f.sharedColumns()
	if len(shared) == 0 || len(shared) == len(f.tables[1].Columns) {
		return false
	}
	f.knows(joinWords, `\bby\b|기준`)
	key := f.pick("key", "Which column do the two tables share?", f.likely(shared)...)
	*r = rows{
		state:   f.call("joined", "table_join", "left", r.file, "right", f.source(1), "on", []any{literal(key)}),
		columns: slices.Concat(r.columns, only(f.tables[1].Columns, func(c column) bool { return !slices.Contains(columnNames(shared), c.Name) })),
	}
	return true
}

// namedCells finds the values of text columns that the request names, as pairs of column and value.
func (f *form) namedCells(columns []column) (cells [][2]string) {
	words := strings.ToLower(f.words)
	for _, c := range columns {
		for _, cell := range c.texts {
			// A short value such as "in" or 가 is also a word of any sentence.
			isNamed := len(cell) > 3 && strings.Contains(words, strings.ToLower(cell)) || pattern(`^(?-i:[A-Z0-9]{2,3})$`).MatchString(cell) && strings.Contains(f.words, cell)
			if slices.Contains(f.quotes, cell) || isNamed && f.says(spelled(cell)) && !pattern(tableWords).MatchString(cell) && !slices.Contains(columnNames(columns), cell) {
				cells = append(cells, [2]string{c.Name, cell})
			}
		}
	}
	return cells
}

func (f *form) query(name string, r *rows, query string, params ...any) {
	with := []any{"tables", value.MapOf("t", r.reference()), "query", literal(query)}
	if len(params) > 0 {
		with = append(with, "params", params)
	}
	r.file, r.state = "", f.call(name, "sql_tool", with...)
}

const rankedCount = `\b(?:top|bottom|first) (\d+)|\b(\d+) (?:highest|largest|biggest|lowest|smallest|cheapest|most|least)|[상하]위 ?(\d+)`

func (f *form) filter(r *rows) bool {
	figures := pattern(`(?:^|[^\w-])`+numberWords).FindAllStringSubmatch(pattern(rankedCount).ReplaceAllString(f.words, ""), -1)
	cells, numeric := f.namedCells(r.columns), only(r.columns, column.isNumeric)
	isNegated := f.says(`\b(?:not|isn't|other than|without)\b|\bno (?:more|less|fewer)|아닌|않`)
	if len(figures) > 1 || len(cells) > 1 || len(figures) == 1 && (len(numeric) == 0 || isNegated) || f.says(`\bor\b|또는|거나`) {
		return false
	}
	if len(cells)+len(figures) == 0 {
		texts := only(r.columns, func(c column) bool { return !c.isNumeric() })
		if len(texts) == 0 || len(f.quotes) != 1 {
			return false
		}
		cells = [][2]string{{f.pick("column", "Which column is tested?", f.likely(texts)...), f.quotes[0]}}
	}
	f.knows(`\b(?:where|whose|only|filter|keep|select|pick|extract|equals?)\b|[인된만것건]|항목|사람|골라|추려|추출|필터링?`)
	var tests []string
	var params []any
	for _, cell := range cells {
		operator := " = ? COLLATE NOCASE"
		if isNegated {
			operator = " IS NOT ? COLLATE NOCASE"
			f.knows(`\b(?:not|isn't|other than|without)\b|아닌`)
		}
		f.knows(spelled(cell[1]))
		tests, params = append(tests, table.QuoteName(cell[0])+operator), append(params, f.input("value", "string", cell[1]))
	}
	for _, figure := range figures {
		operators := meanings{
			{">=", `\bat least\b|\bor more\b|>=|이상`}, {"<=", `\bat most\b|\bor (?:less|fewer)\b|<=|이하`},
			{">", `\b(?:over|above|exceeds?|(?:more|greater|higher|larger) than)\b|>|초과|넘|보다 ?(?:큰|크|많|높)`},
			{"<", `\b(?:under|below|(?:less|fewer|lower|smaller) than)\b|<|미만|보다 ?(?:작|적|낮)`},
		}
		operator := operators.in(f)
		if f.knows(operators.words(operator)); operator == "" {
			operator = f.pick("test", "How is the column compared with "+figure[1]+"?", "=", ">", "<")
		}
		name := f.pick("number_column", "Which column is compared with "+figure[1]+"?", f.likely(f.beside(numeric, `\d`, `(?: is| of|[이가은는])?(?: (?:at )?[a-z]+(?: than)?| ?[<>=]+)? ?-?\d`))...)
		tests, params = append(tests, table.QuoteName(name)+" "+operator+" ?"), append(params, f.input("limit", "number", number(figure[1], figure[2])))
	}
	f.query("chosen", r, "SELECT * FROM t WHERE "+strings.Join(tests, " AND "), params...)
	return true
}

// groups are the columns after "by" or before 별, or else the one that the model picks.
func (f *form) groups(columns []column) []column {
	groups := only(columns, func(c column) bool {
		return f.says(`\b(?:per|each|every) `+spelled(c.Name)+`|`+spelled(c.Name)+` ?(?:별|마다)`) || !c.isNumeric() && f.says(`\bby (?:\w+ and )?`+spelled(c.Name))
	})
	if len(groups) > 0 {
		return groups
	}
	options := f.likely(only(columns, func(c column) bool { return !c.isNumeric() }))
	if repeating := only(columns, func(c column) bool { return !c.isUnique && slices.Contains(options, c.Name) }); len(repeating) > 0 {
		options = columnNames(repeating)
	}
	question := "Which column has the groups?"
	if word := pattern(columnMeant).FindStringSubmatch(f.words); word != nil {
		question = `Which column means "` + word[1] + word[2] + `"?`
		if len(options) > 1 { // the only column there is need not be the one that was meant
			f.knows(spelled(word[1] + word[2]))
		}
	}
	if !f.says(`\b(?:by|per|each)\b|별|마다`) || len(options) == 0 {
		options = append(columnNames(only(f.mentioned(columns), func(c column) bool { return !c.isNumeric() && len(f.namedCells([]column{c})) == 0 })), noColumn)
	}
	name := f.pick("group", question, options...)
	return only(columns, func(c column) bool { return c.Name == name })
}

func (f *form) total(r *rows) bool {
	if f.says(`\b(?:by|per|each) (?:day|week|month|quarter|year)\b|[일주월도기]별`) && len(f.mentioned(only(r.columns, func(c column) bool {
		return pattern(`^(?:day|week|month|quarter|year|.*[일주월도기])$`).MatchString(c.Name)
	}))) == 0 {
		return false // it needs a column that the table does not have
	}
	functions := meanings{{"mean", averageWords}, {"count", countWords}, {"sum", sumWords}, {"max", `\bmax|최[대댓]`}, {"min", `\bmin|최[소솟]`}}
	if called := slices.DeleteFunc(slices.Clone(functions), func(m [2]string) bool { return !f.says(m[1]) }); len(called) > 1 && !f.says(`집계|total number`) {
		return false
	}
	function := functions.in(f)
	if function == "" {
		function = f.pick("calculation", "What is calculated?", "sum", "count", "mean", "max", "min")
	}
	f.knows(functions.words(function), `\b(?:by|per|each|every|group(?:ed)?|total number)\b|별|마다|집계|각|총|세어|값`)
	groups := f.groups(r.columns)
	if function == "count" {
		var names []string
		for _, group := range groups {
			names = append(names, table.QuoteName(group.Name))
		}
		query := "SELECT " + strings.Join(append(names, "COUNT(*) AS count"), ", ") + " FROM t"
		if len(names) > 0 {
			query += " GROUP BY " + strings.Join(names, ", ")
		}
		f.query("counts", r, query)
		r.columns = append(groups, column{Name: "count", Type: "number"})
		return true
	}
	numeric := only(r.columns, func(c column) bool { return c.isNumeric() && !slices.Contains(columnNames(groups), c.Name) })
	if len(numeric) == 0 {
		return false
	}
	measured := f.mentioned(numeric)
	if r.state != "" { // the others may have been named for the filter
		measured = f.beside(measured, `total|sum(?: of)?|average|mean|평균`, `의? ?(?:합계|총|평균)`)
	}
	if len(measured) == 0 || len(measured) > 1 && r.state != "" {
		question := "Which column is the " + function + " taken of?"
		if word := pattern(measureMeant).FindStringSubmatch(f.words); word != nil {
			question = `Which column means "` + word[1] + word[2] + `"?`
			if len(f.likely(numeric)) > 1 {
				f.knows(spelled(word[1] + word[2]))
			}
		}
		name := f.pick("numbers", question, f.likely(numeric)...)
		measured = only(numeric, func(c column) bool { return c.Name == name })
	}
	var values value.Map
	for _, c := range measured {
		values = values.With(c.Name, function)
	}
	with := []any{"path", r.file}
	if r.file == "" {
		with = []any{"data", r.reference()}
	}
	if len(groups) > 0 {
		with = append(with, "rows", value.From(strings.Split(literal(strings.Join(columnNames(groups), "\x00")), "\x00")))
	}
	*r = rows{state: f.call("totals", "data_pivot", append(with, "values", values)...), columns: slices.Concat(groups, measured)}
	return true
}

func (f *form) rank(r *rows) bool {
	orders := meanings{
		{" DESC", `\b(?:top|highest|largest|biggest|descending|most|newest)\b|상위|내림차순|(?:큰|높은|많은|비싼) `},
		{" ASC", `\b(?:bottom|lowest|smallest|cheapest|ascending|least|sort|sorted)\b|하위|오름차순|정렬|(?:작은|낮은|적은) `},
	}
	order := orders.in(f)
	if f.knows(orders.words(order), `\b(?:sort|sorted|rank|order|ordered|by|first)\b|정렬|순서?|대로|기준|가장|만`); order == "" {
		order = " " + f.pick("order", "DESC for the largest first, or ASC?", "DESC", "ASC")
	}
	candidates := only(r.columns, func(c column) bool {
		return f.says(`\b(?:sort|sorted|order|ordered)(?: +\w+){0,2} +by ` + spelled(c.Name))
	})
	if len(candidates) == 0 {
		candidates = only(r.columns, column.isNumeric)
	}
	if len(candidates) == 0 || len(f.mentioned(candidates)) == 0 && r.state == "" && f.says(`\bsort|정렬`) {
		candidates = r.columns
	}
	query := "SELECT * FROM t ORDER BY " + table.QuoteName(f.pick("sort", "Which column gives the order?", f.likely(candidates)...)) + order + " NULLS LAST"
	if count := pattern(rankedCount + `|(\d+) ?[개건명]`).FindStringSubmatch(f.words); count != nil {
		query += " LIMIT " + strings.Join(count[1:], "")
	} else if f.says(`\b(?:top|bottom) (?:two|three|four|five|ten)\b|\b(?:two|three|four|five|ten) \w+est\b`) ||
		!f.says(`\b(?:sort|rank|order(?:ed)? by|first\b)|정렬|순`) { // "the highest" is not all the rows
		return false
	}
	f.query("ranked", r, query)
	return true
}

// saveRows writes rows to the target in its format, or else makes them the result. columns may be empty.
func (f *form) saveRows(rows, columns string) bool {
	with := []any{"rows", hole(rows)}
	if columns != "" {
		with = append(with, "columns", hole(columns))
	}
	switch target := f.target.path; {
	case target == "" && len(f.emails) == 0 && !f.says(notifyWords):
		f.outputs = value.MapOf("rows", hole(rows))
	case hasFormat(target, "xlsx csv"):
		f.save(format(target)+"_create", append([]any{"path", f.output()}, with...)...)
	case hasFormat(target, "png svg"):
		kind := cmp.Or(meanings{{"pie", `\bpie\b|원형|파이`}, {"line", `\bline\b|꺾은선|선 ?그래프`}}.in(f), "bar")
		f.knows(`\b(?:chart|graph|plot|draw|` + kind + `)\b|차트|그래프|그려|막대|원형|파이|꺾은선`)
		f.save("chart_create", "path", f.output(), "type", kind, "rows", hole(rows))
	case hasFormat(target, "tsv json jsonl yaml yml"):
		f.save("data_convert", "data", hole(rows), "output", f.output())
	default:
		return f.saveText(f.call("table", "data_convert", "data", hole(rows), "to", "md") + ".text")
	}
	return true
}
