package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/table"
	"ax/tools"
)

type pivotArgs struct {
	Path      string      `json:"path,omitempty" path:"read"`
	Data      []value.Map `json:"data,omitempty" doc:"rows to use instead of a file"`
	Rows      []string    `json:"rows,omitempty" doc:"columns to group by"`
	Columns   []string    `json:"columns,omitempty" doc:"columns whose values become columns"`
	Values    value.Map   `json:"values,omitempty" offers:"sum,count,mean,min,max,median,distinct" doc:"{column: function or a list}: sum, count, mean, min, max, median, distinct, first, last"`
	Sort      []string    `json:"sort,omitempty" doc:"result columns; -name sorts downwards"`
	MatchCase bool        `json:"match_case,omitempty"`
	table.Options
}

type pivotResult struct {
	Rows    []value.Map `json:"rows"`
	Columns []string    `json:"columns"`
	Notes   []string    `json:"notes" doc:"what was left out or joined"`
}

func pivot(ctx context.Context, call *tools.Call, args pivotArgs) (*pivotResult, error) {
	if (args.Path == "") == (args.Data == nil) {
		return nil, failure.New(failure.Input, "give either path or data")
	}
	measures, err := parseMeasures(args.Values, args.Rows)
	if err != nil {
		return nil, err
	}
	p := &pivoter{pivotArgs: args, measures: measures}
	if args.Path != "" {
		return withFile(ctx, call, args.Path, args.Options, p.run)
	}
	rows := value.From(args.Data).([]any)
	if len(rows) == 0 {
		// An empty list has no columns to check the names against, so it gets those that are asked for.
		var blank value.Builder
		for _, name := range slices.Concat(args.Rows, args.Columns, args.Values.Keys()) {
			blank.Set(name, nil)
		}
		rows = []any{blank.Map()}
	}
	t, err := table.FromValues(ctx, rows, args.Options)
	if err != nil {
		return nil, err
	}
	return p.run(t)
}

// pivoter streams a table's rows into one set of accumulators for each pair of a row group and a column group.
type pivoter struct {
	pivotArgs
	measures     []*measure
	down, across *grouping
	cells        [][][]accumulator // by row group, column group and measure
	widest       int
}

func (p *pivoter) run(t *table.Table) (*pivotResult, error) {
	if err := p.prepare(t); err != nil {
		return nil, err
	}
	if err := t.Each(p.add); err != nil {
		return nil, err
	}
	result, err := p.result()
	if err != nil {
		return nil, err
	}
	result.Notes = slices.Concat(t.Notes, p.down.notes(), p.across.notes())
	return result, sortRows(result, p.Sort)
}

func (p *pivoter) prepare(t *table.Table) (err error) {
	if p.down, err = newGrouping(t, p.Rows, p.MatchCase); err != nil {
		return err
	}
	if p.across, err = newGrouping(t, p.Columns, p.MatchCase); err != nil {
		return err
	}
	wanted := append(append([]*table.Column{}, p.down.columns...), p.across.columns...)
	for _, m := range p.measures {
		if m.source == everyRow {
			continue
		}
		if m.column, err = t.Find(m.source); err != nil {
			return err
		}
		wanted = append(wanted, m.column)
	}
	if _, err := t.Survey(wanted); err != nil {
		return err
	}
	for _, m := range p.measures {
		if err := m.prepare(p.MatchCase); err != nil {
			return err
		}
	}
	return t.RequireNoDoubt()
}

func (p *pivoter) add(_ int, row []table.Cell) error {
	down, across := p.down.find(row), p.across.find(row)
	if down == len(p.cells) {
		p.cells = append(p.cells, nil)
	}
	if missing := across + 1 - len(p.cells[down]); missing > 0 {
		p.widest = max(p.widest, across+1)
		if width := p.widest * len(p.measures); width > table.MaxColumns || width*len(p.cells) > table.MaxCells {
			return failure.New(failure.Limit, "the result would pass the limit of %d columns or %d cells: group by fewer values", table.MaxColumns, table.MaxCells)
		}
		p.cells[down] = append(p.cells[down], make([][]accumulator, missing)...)
	}
	cell := &p.cells[down][across]
	if *cell == nil {
		*cell = make([]accumulator, len(p.measures))
	}
	for i, m := range p.measures {
		m.add(&(*cell)[i], row)
	}
	return nil
}

func (p *pivoter) result() (*pivotResult, error) {
	if len(p.Columns) == 0 {
		p.across.find(nil)
	}
	if len(p.Rows)+len(p.Columns) == 0 && len(p.cells) == 0 {
		p.down.find(nil)
		p.cells = [][][]accumulator{{make([]accumulator, len(p.measures))}}
	}
	names, across := slices.Clone(p.Rows), p.across.sorted()
	for _, group := range across {
		for _, m := range p.measures {
			parts := p.across.labels(group)
			if len(parts) == 0 || len(p.measures) > 1 {
				parts = append(parts, m.name)
			}
			names = append(names, strings.Join(parts, "_"))
		}
	}
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name] {
			return nil, failure.New(failure.Input, "two columns of the result would be called %q", name)
		}
		seen[name] = true
	}
	keys := value.NewKeys(names...)
	result := &pivotResult{Columns: names}
	for _, down := range p.down.sorted() {
		values := append(make([]any, 0, len(names)), p.down.keys[down]...)
		for _, group := range across {
			for i, m := range p.measures {
				if cells := p.cells[down]; group < len(cells) && cells[group] != nil {
					values = append(values, m.result(&cells[group][i]))
				} else {
					values = append(values, nil)
				}
			}
		}
		result.Rows = append(result.Rows, keys.Map(values...))
	}
	return result, nil
}

// sortRows orders the result by columns written as "amount", "-amount" or "amount desc". Empty cells come last.
func sortRows(result *pivotResult, by []string) error {
	columns, signs := make([]int, len(by)), make([]int, len(by))
	for i, name := range by {
		signs[i] = 1
		if !slices.Contains(result.Columns, name) {
			if lower := strings.ToLower(name); strings.HasPrefix(name, "-") {
				name, signs[i] = name[1:], -1
			} else if strings.HasSuffix(lower, " desc") {
				name, signs[i] = name[:len(name)-len(" desc")], -1
			} else if strings.HasSuffix(lower, " asc") {
				name = name[:len(name)-len(" asc")]
			}
		}
		var err error
		if columns[i], err = table.Match(name, result.Columns); err != nil && len(result.Rows) > 0 {
			return fmt.Errorf("sort: %w", err)
		}
	}
	slices.SortStableFunc(result.Rows, func(a, b value.Map) int {
		for i, column := range columns {
			x, y := a.Values()[column], b.Values()[column]
			if order := compare(x, y); order != 0 && (x == nil || y == nil) {
				return order
			} else if order != 0 {
				return order * signs[i]
			}
		}
		return 0
	})
	return nil
}
