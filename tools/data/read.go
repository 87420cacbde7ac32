package data

import (
	"context"

	"ax/internal/table"
	"ax/tools"
)

type readArgs struct {
	Path  string   `json:"path" path:"read"`
	Limit *int     `json:"limit,omitempty" doc:"most rows to return"`
	Text  []string `json:"text,omitempty" doc:"columns to keep as text"`
	table.Options
}

type readResult struct {
	listing
	Sheets []string `json:"sheets"`
}

func read(ctx context.Context, call *tools.Call, args readArgs) (*readResult, error) {
	limit, err := rowLimit(args.Limit)
	if err != nil {
		return nil, err
	}
	var result *readResult
	err = source{Path: args.Path, Text: args.Text, Options: args.Options}.with(ctx, call, func(t *table.Table) error {
		columns, err := t.Survey(nil)
		if err != nil {
			return err
		}
		rows, count, err := t.Rows(columns, limit)
		if err == nil {
			result = &readResult{newListing(table.Names(columns), rows, count, t.Notes), t.Sheets}
		}
		return err
	})
	return result, err
}
