// Package data holds the tools that read and sum up tables.
package data

import (
	"context"
	"fmt"
	"math"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/table"
	"ax/tools"
)

// Tools lists the bucket.
func Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Spec{
			Name: "table_read", Bucket: "data", Effect: tools.Read,
			Description: "Read a CSV, TSV, XLSX or JSON table as typed rows.",
		}, read),
		tools.New(tools.Spec{
			Name: "data_pivot", Bucket: "data", Effect: tools.Read,
			Description: "Group a table's rows and sum, count or average each group, exactly.",
		}, pivot),
	}
}

type readArgs struct {
	Path  string   `json:"path" path:"read"`
	Limit *int     `json:"limit,omitempty" doc:"most rows to return"`
	Text  []string `json:"text,omitempty" doc:"columns to keep as text"`
	table.Options
}

type readResult struct {
	Rows    []value.Map `json:"rows"`
	Columns []string    `json:"columns"`
	Count   int         `json:"count" doc:"rows in the table, whatever the limit"`
	Sheets  []string    `json:"sheets"`
	Notes   []string    `json:"notes" doc:"what was left out, and why a column is text"`
}

func read(ctx context.Context, call *tools.Call, args readArgs) (*readResult, error) {
	limit := math.MaxInt
	if args.Limit != nil {
		if limit = *args.Limit; limit < 0 {
			return nil, failure.New(failure.Input, "limit: %d is below 0", limit)
		}
	}
	return withFile(ctx, call, args.Path, args.Options, func(t *table.Table) (*readResult, error) {
		for _, name := range args.Text {
			column, err := t.Find(name)
			if err != nil {
				return nil, err
			}
			column.KeepText = true
		}
		columns, err := t.Survey(nil)
		if err != nil {
			return nil, err
		}
		rows, count, err := t.Rows(columns, limit)
		if err != nil {
			return nil, err
		}
		return &readResult{rows, table.Names(columns), count, t.Sheets, t.Notes}, nil
	})
}

// withFile opens a file's table for use, and puts the file's name before any error.
func withFile[R any](ctx context.Context, call *tools.Call, path string, options table.Options, use func(*table.Table) (*R, error)) (result *R, err error) {
	file, err := call.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var t *table.Table
	content, err := table.Load(file)
	if err == nil {
		t, err = table.Open(ctx, path, content, options)
	}
	if err == nil {
		result, err = use(t)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call.Rel(path), err)
	}
	return result, nil
}
