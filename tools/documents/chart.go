package documents

import (
	"context"
	"fmt"
	"slices"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/document/chartdata"
	"ax/internal/document/plot"
	"ax/internal/office"
	"ax/internal/table"
	"ax/tools"
)

const (
	pictureWidth   = 520 // points
	maxSheetCharts = 20
)

type chartSpec struct {
	Type    string   `json:"type,omitempty" doc:"bar, hbar, stacked, line, area, pie or donut"`
	Title   string   `json:"title,omitempty"`
	Columns []string `json:"columns,omitempty" doc:"the labels, then the numbers"`
}

type chartArgs struct {
	Path string `json:"path" path:"write"`
	Rows []any  `json:"rows" doc:"maps, or lists under a list of names"`
	chartSpec
	moodArg
}

type chartResult struct {
	Path string `json:"path"`
}

func createChart(ctx context.Context, call *tools.Call, args chartArgs) (*chartResult, error) {
	if err := requireExtension(args.Path, ".png", ".svg"); err != nil {
		return nil, err
	}
	names, rows, err := sheetArgs{Rows: args.Rows}.grid()
	if err != nil {
		return nil, err
	}
	columns, err := args.columns(names, rows)
	if err != nil {
		return nil, err
	}
	chart, err := args.chart(ctx, names, rows, columns)
	if err != nil {
		return nil, err
	}
	var picture []byte
	if hasExtension(args.Path, ".svg") {
		picture = []byte(plot.SVG(chart, args.mood(), pictureWidth))
	} else if picture, err = plot.PNG(chart, args.mood(), pictureWidth); err != nil {
		return nil, err
	}
	if err := writeText(call, args.Path, string(picture)); err != nil {
		return nil, err
	}
	return &chartResult{call.Rel(args.Path)}, nil
}

// columns are those named or else the first, and the others but for ids, years and those without a figure.
func (s chartSpec) columns(names []string, rows [][]any) ([]int, error) {
	var columns []int
	for _, name := range s.Columns {
		index, err := table.Match(name, names)
		if err != nil {
			return nil, fmt.Errorf("columns: %w", err)
		}
		columns = append(columns, index)
	}
	if len(columns) == 1 && columns[0] != 0 {
		return []int{0, columns[0]}, nil
	}
	if len(columns) > 0 {
		return columns, nil
	}
	for i, name := range names {
		if i == 0 || len(names) == 2 || !office.IsLabel(name) && slices.ContainsFunc(rows, func(row []any) bool { return i < len(row) && isFigure(row[i]) }) {
			columns = append(columns, i)
		}
	}
	return columns, nil
}

func isFigure(cell any) bool {
	switch cell := cell.(type) {
	case int, float64, office.Formula:
		return true
	case string:
		_, isDate := table.ParseDate(cell)
		return !isDate && chartdata.IsNumber(cell) && !table.IsIdentifier(cell)
	}
	return false
}

func (s chartSpec) chart(ctx context.Context, names []string, rows [][]any, columns []int) (*document.Chart, error) {
	var picked []string
	cells := make([][]any, len(rows))
	for _, column := range columns {
		picked = append(picked, names[column])
		for i, row := range rows {
			var cell any
			if column < len(row) {
				cell = row[column]
			}
			if _, calculated := cell.(office.Formula); calculated {
				cell = 1
			}
			cells[i] = append(cells[i], cell)
		}
	}
	return chartdata.FromRows(ctx, s.Type, s.Title, picked, cells)
}

// sheetCharts makes the charts of a sheet's cells.
func sheetCharts(ctx context.Context, specs []chartSpec, names []string, rows [][]any) ([]office.ReportChart, error) {
	if len(specs) > maxSheetCharts {
		return nil, failure.New(failure.Limit, "a sheet has at most %d", maxSheetCharts)
	}
	charts := make([]office.ReportChart, len(specs))
	for i, spec := range specs {
		chart := &charts[i]
		var err error
		if chart.Columns, err = spec.columns(names, rows); err != nil {
			return nil, err
		}
		if chart.Chart, err = spec.chart(ctx, names, rows, chart.Columns); err != nil {
			return nil, err
		}
		for n, row := range rows {
			for _, column := range chart.Columns[1:] {
				if column >= len(row) {
					continue
				}
				switch cell := row[column].(type) {
				case office.Formula:
					chart.Calculated = true
				case string:
					return nil, invalid("row %d of column %q is %s, which Excel would draw as 0: give numbers without quotes", n+1, names[column], value.Describe(cell))
				}
			}
		}
	}
	return charts, nil
}
