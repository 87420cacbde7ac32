package documents

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/office/edit"
	"ax/internal/table"
	"ax/tools"
)

type sheetArgs struct {
	Rows    []any             `json:"rows,omitempty" doc:"maps, or lists under a list of names"`
	Columns []string          `json:"columns,omitempty"`
	Sheet   string            `json:"sheet,omitempty"`
	Title   string            `json:"title,omitempty"`
	Totals  any               `json:"totals,omitempty" doc:"true, or the columns to sum"`
	Formats map[string]string `json:"formats,omitempty" doc:"{column: Excel format such as 0.0%}"`
	Charts  []chartSpec       `json:"charts,omitempty"`
}

type workbookArgs struct {
	Path string `json:"path" path:"write"`
	sheetArgs
	Sheets   []sheetArgs `json:"sheets,omitempty" doc:"for several sheets"`
	Formulas bool        `json:"formulas,omitempty" doc:"calculate text that starts with ="`
	moodArg
}

type workbookResult struct {
	Path         string   `json:"path"`
	Sheets       []string `json:"sheets"`
	Count        int      `json:"count" doc:"data rows written"`
	Uncalculated int      `json:"uncalculated,omitempty" doc:"formulas that get their results when the file is opened"`
}

func invalid(format string, args ...any) error { return failure.New(failure.Input, format, args...) }

func createWorkbook(ctx context.Context, call *tools.Call, args workbookArgs) (*workbookResult, error) {
	sheets := args.Sheets
	if err := requireExtension(args.Path, ".xlsx"); err != nil {
		return nil, err
	}
	switch {
	case len(sheets) == 0:
		sheets = []sheetArgs{args.sheetArgs}
	case !reflect.ValueOf(args.sheetArgs).IsZero():
		return nil, invalid("with sheets, give rows, columns, sheet, title, totals, formats and charts inside each of them")
	}
	result := &workbookResult{Path: call.Rel(args.Path)}
	reports := make([]office.Report, len(sheets))
	for i, sheet := range sheets {
		sheet.Sheet = cmp.Or(sheet.Sheet, fmt.Sprint("Sheet", i+1))
		var err error
		if reports[i], err = sheet.report(ctx, args.Formulas); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", sheet.Sheet, err)
		}
		result.Sheets, result.Count = append(result.Sheets, sheet.Sheet), result.Count+len(reports[i].Rows)
	}
	if err := office.Validate(reports); err != nil {
		return nil, err
	}
	write := func(w io.Writer) error { return office.WriteWorkbook(ctx, w, reports, args.mood()) }
	if args.Formulas {
		write = withResults(ctx, write, &result.Uncalculated)
	}
	if err := call.WriteFile(args.Path, write); err != nil {
		return nil, err
	}
	return result, nil
}

// withResults calculates the formulas of the workbook that write gives, and counts those that it cannot.
func withResults(ctx context.Context, write func(io.Writer) error, uncalculated *int) func(io.Writer) error {
	return func(w io.Writer) error {
		var plain bytes.Buffer
		if err := write(&plain); err != nil {
			return err
		}
		file, err := edit.Open(ctx, plain.Bytes())
		if err != nil {
			return err
		}
		book, err := file.Workbook()
		if err != nil {
			return err
		}
		if *uncalculated, err = book.Finish(); err != nil {
			return err
		}
		return file.Write(w)
	}
}

func (s sheetArgs) report(ctx context.Context, formulas bool) (office.Report, error) {
	r := office.Report{Name: s.Sheet, Title: s.Title}
	names, rows, err := s.grid()
	if err != nil {
		return r, err
	}
	if len(names) == 0 {
		return r, invalid("there is nothing to write: give rows, or at least columns")
	}
	r.Rows = rows
	for i, name := range names {
		r.Columns = append(r.Columns, office.Column{Name: name})
		if err := toCells(rows, i, formulas); err != nil {
			return r, fmt.Errorf("column %q: %w", name, err)
		}
	}
	for name, format := range s.Formats {
		index, err := table.Match(name, names)
		if err != nil {
			return r, fmt.Errorf("formats: %w", err)
		}
		if len(format) > 255 || strings.Count(format, `"`)%2 != 0 || strings.Count(format, "[") != strings.Count(format, "]") ||
			!strings.ContainsAny(format, "0#?@") && !strings.Contains(format, "yy") && !strings.Contains(format, "mm") && !strings.Contains(format, "m/d") {
			return r, invalid("formats: %q is not an Excel format such as #,##0, 0.0%% or yyyy-mm-dd", format)
		}
		r.Columns[index].Format = format
	}
	if r.Charts, err = sheetCharts(ctx, s.Charts, names, rows); err != nil {
		return r, fmt.Errorf("charts: %w", err)
	}
	return r, addTotals(&r, names, s.Totals)
}

// grid lays the rows out under their column names, in slices of its own.
func (s sheetArgs) grid() ([]string, [][]any, error) {
	for i, row := range s.Rows {
		if kind := value.KindOf(row); kind != value.KindOf(s.Rows[0]) || kind != value.List && kind != value.Object {
			return nil, nil, invalid("rows must be all maps or all lists, but row %d is %s", i+1, value.Describe(row))
		}
	}
	if len(s.Rows) > 0 && value.KindOf(s.Rows[0]) == value.Object {
		return s.gridOfMaps()
	}
	names, rows := s.Columns, make([][]any, 0, len(s.Rows))
	for i, row := range s.Rows {
		cells := row.([]any)
		if i == 0 {
			header := make([]string, len(cells))
			for j, cell := range cells {
				header[j], _ = value.Text(cell)
			}
			if len(names) == 0 || slices.Equal(names, header) {
				names = header
				continue
			}
		}
		if len(cells) > len(names) {
			return nil, nil, invalid("row %d has %d cells, but there are %d column names", i+1, len(cells), len(names))
		}
		rows = append(rows, slices.Clone(cells))
	}
	return names, rows, nil
}

func (s sheetArgs) gridOfMaps() ([]string, [][]any, error) {
	var all value.Builder
	var previous []string
	for _, row := range s.Rows {
		if keys := row.(value.Map).Keys(); !slices.Equal(keys, previous) {
			for _, key := range keys {
				all.Set(key, nil)
			}
			previous = keys
		}
	}
	present := all.Map().Keys()
	names, keys := present, present
	if len(s.Columns) > 0 {
		names, keys = s.Columns, nil
		for _, name := range names {
			index, err := table.Match(name, present)
			if err != nil {
				return nil, nil, fmt.Errorf("columns: %w", err)
			}
			keys = append(keys, present[index])
		}
	}
	if len(keys)*len(s.Rows) > table.MaxCells {
		return nil, nil, failure.New(failure.Limit, "the sheet passes the limit of %d cells", table.MaxCells)
	}
	rows := make([][]any, len(s.Rows))
	for i, row := range s.Rows {
		rows[i] = make([]any, len(keys))
		for j, key := range keys {
			rows[i][j] = row.(value.Map).Get(key)
		}
	}
	return names, rows, nil
}

// toCells turns one column's values into what a sheet can hold. JSON has no dates,
// so a column whose texts are all like 2026-03-01 is taken for dates.
func toCells(rows [][]any, column int, formulas bool) error {
	dates := map[int]time.Time{}
	for i, row := range rows {
		if column >= len(row) {
			continue
		}
		switch v := row[column].(type) {
		case nil, bool, int, float64, time.Time:
		case string:
			if v == "" {
				row[column] = nil
			} else if formulas && len(v) > 1 && v[0] == '=' {
				row[column] = office.Formula(v[1:])
			} else if dates != nil {
				if day, err := time.Parse(time.DateOnly, v); err == nil {
					dates[i] = day
				} else {
					dates = nil
				}
			}
		default:
			text, err := value.Text(v)
			if err != nil {
				return err
			}
			row[column] = text
		}
	}
	for i, day := range dates {
		rows[i][column] = day
	}
	return nil
}
