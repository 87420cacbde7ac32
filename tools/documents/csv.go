package documents

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ax/dsl/value"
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
	if err := call.WriteFile(args.Path, func(w io.Writer) error { return writeCSV(ctx, w, separator, names, rows) }); err != nil {
		return nil, err
	}
	return &csvResult{call.Rel(args.Path), len(rows)}, nil
}

func writeCSV(ctx context.Context, w io.Writer, separator rune, names []string, rows [][]any) error {
	// Without the mark, Korean Excel reads the file as CP949.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma, out.UseCRLF = separator, true
	record := make([]string, len(names))
	for i, name := range names {
		record[i] = inert(name)
	}
	err := out.Write(record)
	for n := 0; err == nil && n < len(rows); n++ {
		clear(record)
		for i, cell := range rows[n] {
			if record[i], err = csvText(cell); err != nil {
				return fmt.Errorf("row %d, column %q: %w", n+1, names[i], err)
			}
		}
		if err = ctx.Err(); err == nil {
			err = out.Write(record)
		}
	}
	if out.Flush(); err != nil {
		return err
	}
	return out.Error()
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
	text, err := value.Text(cell)
	return inert(text), err
}

// inert puts an apostrophe before text that a spreadsheet would run. A negative number or a lone dash cannot run.
func inert(text string) string {
	trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(trimmed)
	if !strings.ContainsRune("=+-@＝＋－＠", first) || first == '-' && strings.Trim(strings.TrimSuffix(trimmed[1:], "%"), "0123456789,.") == "" {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n") // the writer would drop a lone CR
	}
	return inert("'" + text)
}
