package data

import (
	"cmp"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/suggest"
	"ax/internal/table"
)

// everyRow stands for a column in {"*": count}.
const everyRow = "*"

type function int

const (
	sum function = iota
	count
	mean
	minimum
	maximum
	median
	distinct
	first
	last
)

var functionNames = []string{"sum", "count", "mean", "min", "max", "median", "distinct", "first", "last"}

func functionNamed(name string) (function, bool) {
	switch name {
	case "avg", "average":
		return mean, true
	case "count_distinct", "nunique", "unique":
		return distinct, true
	}
	index := slices.Index(functionNames, name)
	return function(index), index >= 0
}

// measure is one function of one column.
type measure struct {
	name      string // in the result
	source    string
	function  function
	column    *table.Column // nil for everyRow
	numeric   bool          // the cells are read as numbers
	matchCase bool
}

// parseMeasures reads the values argument. A measure is named after its column,
// with the function added only where that name would come twice.
func parseMeasures(values value.Map, groupedBy []string) ([]*measure, error) {
	if values.Len() == 0 {
		values = value.MapOf(everyRow, "count")
	}
	var measures []*measure
	for source, given := range values.All() {
		functions, err := value.ListType(value.StringType).Coerce(given)
		list, _ := functions.([]any)
		if err != nil || len(list) == 0 {
			return nil, failure.New(failure.Input, "values: %s: expected a function such as sum, or a list of them, got %s", source, value.Describe(given))
		}
		for _, entry := range list {
			word := strings.ToLower(strings.TrimSpace(entry.(string)))
			f, ok := functionNamed(word)
			m := &measure{name: source, source: source, function: f}
			switch {
			case !ok:
				return nil, failure.New(failure.Input, "values: %s: unknown function %q%s", source, word, suggest.Hint(word, functionNames))
			case source == everyRow && f != count:
				return nil, failure.New(failure.Input, `values: "*" can only be counted`)
			case source == everyRow:
				m.name = "count"
			case len(list) > 1 || slices.Contains(groupedBy, source):
				m.name += "_" + word
			}
			measures = append(measures, m)
		}
	}
	return measures, nil
}

// prepare checks, after the survey, that the column suits the function.
func (m *measure) prepare(matchCase bool) error {
	m.matchCase = matchCase
	switch m.function {
	case sum, mean, median:
		m.numeric = true
	case minimum, maximum:
		// Comparing as text because of one stray cell would give a wrong answer.
		if m.numeric = m.column.IsMostlyNumbers(); !m.numeric {
			return m.column.RequireDates()
		}
	}
	if m.numeric {
		return m.column.RequireNumbers()
	}
	return nil
}

// accumulator is a measure's state for one group.
type accumulator struct {
	count   int
	sum     table.Sum
	kept    any
	numbers []table.Decimal // all for the median; for min and max, the best so far
	seen    map[string]struct{}
}

func byMagnitude(a, b table.Decimal) int {
	if order := cmp.Compare(a.Float(), b.Float()); order != 0 || a == b {
		return order
	}
	return compare(a.Value(), b.Value())
}

func (m *measure) add(a *accumulator, row []table.Cell) {
	if m.column == nil {
		a.count++
		return
	}
	cell := m.column.Cell(row)
	if cell.Text == "" || cell.Repeat && m.numeric && m.function != minimum && m.function != maximum {
		return
	}
	a.count++
	switch m.function {
	case sum, mean:
		a.sum.Add(m.column.Number(cell))
	case median:
		a.numbers = append(a.numbers, m.column.Number(cell))
	case minimum, maximum:
		better := 1
		if m.function == minimum {
			better = -1
		}
		if !m.numeric {
			if v := m.column.Value(cell); a.count == 1 || compare(v, a.kept) == better {
				a.kept = v
			}
		} else if n := m.column.Number(cell); a.count == 1 || byMagnitude(n, a.numbers[0]) == better {
			a.numbers = append(a.numbers[:0], n)
		}
	case distinct:
		if a.seen == nil {
			a.seen = map[string]struct{}{}
		}
		a.seen[identity(m.column.Value(cell), m.matchCase)] = struct{}{}
	case first, last:
		if a.count == 1 || m.function == last {
			a.kept = m.column.Value(cell)
		}
	}
}

func (m *measure) result(a *accumulator) any {
	switch {
	case m.function == sum:
		return a.sum.Value()
	case m.function == count:
		return a.count
	case m.function == distinct:
		return len(a.seen)
	case a.count == 0:
		return nil
	case m.function == mean:
		return a.sum.Over(a.count)
	case m.function == median:
		slices.SortFunc(a.numbers, byMagnitude)
		var middle table.Sum
		middle.Add(a.numbers[(a.count-1)/2])
		middle.Add(a.numbers[a.count/2])
		return middle.Over(2)
	case m.numeric:
		return a.numbers[0].Value()
	}
	return a.kept
}
