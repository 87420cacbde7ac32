package data

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/table"
	"ax/tools"
)

// listing is rows as a result. They come last, so that a model whose view of them is cut still sees their count.
type listing struct {
	Count     int         `json:"count" doc:"rows in all, whatever the limit"`
	Truncated bool        `json:"truncated" doc:"rows holds only the first ones"`
	Notes     []string    `json:"notes" doc:"what was left out or is worth knowing"`
	Path      string      `json:"path,omitempty" doc:"the output file"`
	Columns   []string    `json:"columns"`
	Rows      []value.Map `json:"rows"`
}

func newListing(columns []string, rows []value.Map, count int, notes []string) listing {
	if len(rows) < count {
		notes = append(notes, fmt.Sprintf("rows is limited to the first %d of %d", len(rows), count))
	}
	return listing{Count: count, Truncated: len(rows) < count, Notes: notes, Columns: columns, Rows: rows}
}

// delivery is the arguments that say where a tool's rows go.
type delivery struct {
	Limit  *int   `json:"limit,omitempty" doc:"most rows to return"`
	Output string `json:"output,omitempty" path:"write" doc:"a .csv, .xlsx or .json file for all rows"`
}

const rowsBesideOutput = 10

func rowLimit(given *int) (int, error) {
	switch {
	case given == nil:
		return math.MaxInt, nil
	case *given < 0:
		return 0, invalid("limit: %d is below 0", *given)
	}
	return *given, nil
}

// deliver writes the output, unless that would replace one of the sources, and lists the rows.
func (d delivery) deliver(ctx context.Context, call *tools.Call, f *frame, sources ...string) (listing, error) {
	limit, err := rowLimit(d.Limit)
	if err != nil {
		return listing{}, err
	}
	path := ""
	if d.Output != "" {
		if err := requireApart(call, d.Output, sources...); err != nil {
			return listing{}, err
		}
		if err := f.save(ctx, call, d.Output, extension(d.Output)); err != nil {
			return listing{}, err
		}
		if path = call.Rel(d.Output); d.Limit == nil {
			limit = rowsBesideOutput
		}
	}
	result := newListing(f.names, f.maps(limit), len(f.rows), f.notes)
	result.Path = path
	return result, nil
}

func requireApart(call *tools.Call, output string, sources ...string) error {
	target, err := call.Stat(output)
	if err == nil && slices.ContainsFunc(sources, func(path string) bool {
		info, err := call.Stat(path)
		return path != "" && err == nil && os.SameFile(info, target)
	}) {
		return invalid("output: %s is also a source, and would be lost: choose another name", call.Rel(output))
	}
	return nil
}

func (f *frame) maps(limit int) []value.Map {
	keys, rows := value.NewKeys(f.names...), make([]value.Map, min(limit, len(f.rows)))
	for i := range rows {
		rows[i] = keys.Map(f.rows[i]...)
	}
	return rows
}

func (f *frame) add(row []any) error {
	if f.rows = append(f.rows, row); len(f.rows)*len(row) > table.MaxCells {
		return failure.New(failure.Limit, "the result passes the limit of %d cells", table.MaxCells)
	}
	return nil
}

// distinctNames numbers the names that repeat, in any letter case.
func distinctNames(names []string) []string {
	distinct, taken := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		distinct[i] = name
		for n := 2; taken[strings.ToLower(distinct[i])]; n++ {
			distinct[i] = fmt.Sprint(name, "_", n)
		}
		taken[strings.ToLower(distinct[i])] = true
	}
	return distinct
}
