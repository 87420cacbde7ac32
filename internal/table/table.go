// Package table is the one reader of tables: CSV, TSV, XLSX, JSON, SQLite and values in memory. It also writes CSV.
//
// Each format only yields rows of cells. Finding the header, leaving out totals
// and typing the columns are done once for all of them, so that a table reads
// the same in every form. A column's type depends on all its cells, so rows are
// walked twice: once to survey, and once for the values.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/text"
)

// The limits.
const (
	MaxBytes   = 1 << 30
	MaxCells   = 30_000_000 // held in memory at once; a CSV file's are not
	MaxColumns = office.MaxColumns
)

// Options settle what a file leaves open. The tags make them arguments of tools.
type Options struct {
	Sheet     string `json:"sheet,omitempty"`
	Encoding  string `json:"encoding,omitempty"`
	Separator string `json:"separator,omitempty"`
	Header    *int   `json:"header,omitempty" doc:"line of the column names; 0 if none"`
	Decimal   string `json:"decimal,omitempty" enum:"point,comma"`
	Dates     string `json:"dates,omitempty" enum:"dmy,mdy"`
	Totals    string `json:"totals,omitempty" enum:"keep,drop" doc:"rows labelled as totals"`
}

// source yields a file's rows that are not blank, with their line numbers, until visit returns false.
// The row is valid only during the call.
type source func(visit func(line int, row []Cell) bool) error

// Table is a table whose header has been found.
type Table struct {
	Sheets []string // of the workbook
	Notes  []string // what was left out or is worth knowing

	ctx       context.Context
	options   Options
	rows      source
	unit      string // what line numbers count: "line", "row" or "item"
	separator byte   // 0 unless it is CSV
	layout
	columns   []*Column    // by place in the row, blank ones too
	left      map[int]bool // lines that are not data
	firstLeft int          // saves a look-up a row above a table's one total
	doubt     *suspect     // a row of which the label and the numbers disagree on whether it is a total
}

// Load reads a whole file, within the limit of size.
func Load(file fs.File) ([]byte, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or a device, not a file")
	case info.Size() > MaxBytes:
		return nil, failure.New(failure.Limit, "the file is larger than the limit of 1 GB")
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// Open reads a file's table. The content decides the format, since names such as .xls often lie.
// The table keeps data, which must not change afterwards.
func Open(ctx context.Context, name string, data []byte, options Options) (*Table, error) {
	t := &Table{ctx: ctx, options: options, unit: "line"}
	if err := office.Locked(data); err != nil {
		return nil, err
	}
	if office.IsZip(data) || office.IsCompound(data) {
		return t, t.openWorkbook(data)
	}
	if IsDatabase(data) {
		return t, t.openDatabase(data)
	}
	content, _, err := text.View(data, options.Encoding)
	if err != nil {
		return nil, err
	}
	content = Unfenced(content)
	start := strings.TrimSpace(content)
	extension := strings.ToLower(filepath.Ext(name))
	switch {
	case start == "":
		return nil, errors.New("the file is empty")
	case isMarkup(start):
		return t, t.openPage(start)
	case strings.HasPrefix(start, "%PDF-"):
		return nil, errors.New("the file is a PDF, not a table")
	case slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension) || isJSON(start):
		return t, t.openJSON(content)
	}
	return t, t.openCSV(content)
}

// Unfenced takes off the code fence of data that was pasted from a chat. Lines keep their numbers.
func Unfenced(content string) string {
	if inside, ok := strings.CutSuffix(strings.TrimRight(content, " \r\n"), "\n```"); ok && strings.HasPrefix(inside, "```") {
		return strings.TrimLeftFunc(inside, func(r rune) bool { return r != '\n' })
	}
	return content
}

func isMarkup(content string) bool {
	start := strings.ToLower(content[:min(len(content), 16)])
	return slices.ContainsFunc([]string{"<html", "<!doctype", "<?xml", "<table", "<meta ", "<style", "<head", "mime-version:"}, func(mark string) bool {
		return strings.HasPrefix(start, mark)
	})
}

func (t *Table) note(format string, args ...any) {
	t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
}

// Errorf makes an error about a line.
func (t *Table) Errorf(line int, format string, args ...any) error {
	return failure.New(failure.Input, "%s %d: %s", t.unit, line, fmt.Sprintf(format, args...))
}

// Each passes the data rows to visit. A row is valid only during the call.
func (t *Table) Each(visit func(line int, row []Cell) error) error {
	var failed error
	count := 0
	err := t.rows(func(line int, row []Cell) bool {
		if count++; count%4096 == 0 {
			failed = t.ctx.Err()
		}
		if failed == nil && line > t.headerLine && (line < t.firstLeft || !t.left[line]) {
			failed = visit(line, row)
		}
		return failed == nil
	})
	return errors.Join(err, failed)
}

// Rows returns at most limit rows as maps that share their keys, and how many rows there are in all.
func (t *Table) Rows(columns []*Column, limit int) ([]value.Map, int, error) {
	keys := value.NewKeys(Names(columns)...)
	var rows []value.Map
	count := 0
	err := t.Each(func(_ int, row []Cell) error {
		if count++; count > limit {
			return nil
		}
		if count*len(columns) > MaxCells {
			return failure.New(failure.Limit, "the table has more than the limit of %d cells: set limit, or use data_pivot", MaxCells)
		}
		rows = append(rows, keys.Map(AppendValues(make([]any, 0, len(columns)), columns, row)...))
		return nil
	})
	t.NoteDoubts(columns)
	return rows, count, err
}

// AppendValues appends the columns' values in a row.
func AppendValues(values []any, columns []*Column, row []Cell) []any {
	for _, c := range columns {
		// A merged amount counts once, but the first column labels its rows.
		if cell := c.Cell(row); c.index == c.table.origin || !cell.Repeat || !c.IsNumeric() {
			values = append(values, c.Value(cell))
		} else {
			values = append(values, nil)
		}
	}
	return values
}

// NoteDoubts adds to the notes a row that may be a total, and the stray cells of columns.
func (t *Table) NoteDoubts(columns []*Column) {
	if t.doubt != nil {
		t.note("kept a row that may be a total: %v", t.RequireNoDoubt())
	}
	for _, c := range columns {
		c.noteStray()
	}
}
