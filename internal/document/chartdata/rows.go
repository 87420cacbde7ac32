// Package chartdata reads a chart's numbers: from rows, or from the text of a chart block.
package chartdata

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/table"
)

func invalid(format string, args ...any) error { return failure.New(failure.Input, format, args...) }

// FromRows makes a chart whose labels are the first column and whose series are the others.
// Numbers may be written as in any table, such as 1,200원 or 12%. No row is longer than names.
func FromRows(ctx context.Context, kind, title string, names []string, rows [][]any) (*document.Chart, error) {
	chartType, err := document.ChartTypeNamed(kind)
	if err != nil {
		return nil, err
	}
	if len(names) < 2 || len(rows) == 0 {
		return nil, invalid("it needs rows of a label and at least one number")
	}
	if len(names)-1 > document.MaxSeries || len(rows) > document.MaxLabels {
		return nil, failure.New(failure.Limit, "there are %d rows and %d series; the limits are %d and %d", len(rows), len(names)-1, document.MaxLabels, document.MaxSeries)
	}
	chart := &document.Chart{Type: chartType, Title: document.OneLine(title), Category: document.OneLine(names[0])}
	for _, row := range rows {
		chart.Labels = append(chart.Labels, document.OneLine(textAt(row, 0)))
	}
	for column := 1; column < len(names); column++ {
		name := document.OneLine(names[column])
		values, percent, err := numbers(ctx, name, rows, column)
		if err != nil {
			return nil, err
		}
		if column > 1 && percent != chart.Percent {
			return nil, invalid("%q and %q cannot share an axis, as only one is in %%: make two charts", chart.Series[0].Name, name)
		}
		chart.Series, chart.Percent = append(chart.Series, document.Series{Name: name, Values: values}), percent
	}
	return chart, chart.Validate()
}

func textAt(row []any, column int) string {
	if column >= len(row) || row[column] == nil {
		return ""
	}
	text, _ := value.Text(row[column])
	return strings.TrimSpace(text)
}

// numbers reads a column through the one reader of tables.
func numbers(ctx context.Context, name string, rows [][]any, column int) (values []float64, percent bool, err error) {
	keys, cells := value.NewKeys(name), make([]any, len(rows))
	filled, percents := 0, 0
	for i, row := range rows {
		text := textAt(row, column)
		if cells[i] = keys.Map(nil); text == "" || text == "-" {
			continue
		}
		cells[i] = keys.Map(row[column])
		if filled++; strings.HasSuffix(text, "%") {
			percents++
		}
	}
	if percents > 0 && percents < filled {
		return nil, false, invalid("only some of %q is in %%", name)
	}
	t, err := table.FromValues(ctx, cells, table.Options{Totals: "keep", Decimal: "point"})
	if err != nil {
		return nil, false, err
	}
	columns, err := t.Survey(nil)
	if err == nil && (len(columns) == 0 || filled == 0) {
		err = invalid("%q has no numbers", name)
	}
	if err != nil {
		return nil, false, err
	}
	if err := columns[0].RequireNumbers(); err != nil {
		return nil, false, fmt.Errorf("%w (a unit belongs in the title)", err)
	}
	values = slices.Repeat([]float64{math.NaN()}, len(rows))
	err = t.Each(func(line int, row []table.Cell) error {
		if cell := columns[0].Cell(row); cell.Text != "" {
			values[line-1] = columns[0].Number(cell).Float()
			filled--
		}
		return nil
	})
	if err == nil && filled > 0 {
		err = invalid("%q holds text that is not a number", name)
	}
	return values, percents > 0, err
}
