package documents

import (
	"context"
	"io"
	"strconv"
	"time"

	"ax/dsl/value"
	"ax/internal/table"
	"ax/tools"
)

type csvArgs struct {
	Path    string   `json:"path" path:"write"`
	Rows    []any    `json:"rows" doc:"maps, or lists under a list of names"`
	Columns []string `json:"columns,omitempty"`
}

type csvResult struct {
	Path  string `json:"path"`
	Count int    `json:"count" doc:"data rows written"`
}

func createCSV(ctx context.Context, call *tools.Call, args csvArgs) (*csvResult, error) {
	if err := requireExtension(args.Path, ".csv", ".tsv"); err != nil {
		return nil, err
	}
	names, rows, err := sheetArgs{Rows: args.Rows, Columns: args.Columns}.grid()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, invalid("there is nothing to write: give rows, or at least columns")
	}
	separator := ','
	if hasExtension(args.Path, ".tsv") {
		separator = '\t'
	}
	err = call.WriteFile(args.Path, func(w io.Writer) error {
		if _, err := io.WriteString(w, table.ByteOrderMark); err != nil {
			return err
		}
		return table.WriteCSV(ctx, w, separator, names, rows, csvText)
	})
	if err != nil {
		return nil, err
	}
	return &csvResult{call.Rel(args.Path), len(rows)}, nil
}

func csvText(cell any) (string, error) {
	switch cell := cell.(type) {
	case nil:
		return "", nil
	case float64:
		return strconv.FormatFloat(cell, 'f', -1, 64), nil
	case time.Time:
		if !value.IsDay(cell) {
			return cell.Format(time.DateTime), nil // Excel does not read the form with a T
		}
	}
	return value.Text(cell)
}
