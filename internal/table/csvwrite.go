package table

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ByteOrderMark starts a CSV file. Without it, Korean Excel reads the file as CP949.
const ByteOrderMark = "\uFEFF"

// WriteCSV writes the names, and then each row's cells as spell gives them. No cell can run in a spreadsheet.
func WriteCSV(ctx context.Context, w io.Writer, separator rune, names []string, rows [][]any, spell func(any) (string, error)) error {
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
			if record[i], err = spell(cell); err != nil {
				return fmt.Errorf("row %d, column %q: %w", n+1, names[i], err)
			}
			switch cell.(type) {
			case int, float64:
			default:
				record[i] = inert(record[i])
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

const formulaStarts = "=+-@＝＋－＠"

// inert puts an apostrophe before text that a spreadsheet would run. A negative number or a lone dash cannot run.
func inert(text string) string {
	trimmed := strings.TrimLeftFunc(text, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(trimmed)
	if !strings.ContainsRune(formulaStarts, first) || first == '-' && strings.Trim(strings.TrimSuffix(trimmed[1:], "%"), "0123456789,.") == "" {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n") // the writer would drop a lone CR
	}
	return inert("'" + text)
}
