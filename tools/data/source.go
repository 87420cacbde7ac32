package data

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/office"
	"ax/internal/table"
	"ax/internal/text"
	"ax/tools"
)

const mostTextBytes = 256 << 20

// source is where a table comes from: a file, or rows.
type source struct {
	Path string   `json:"path,omitempty"`
	Data []any    `json:"data,omitempty"`
	Text []string `json:"text,omitempty"`
	table.Options
}

// sourceOf reads an argument that is a path, rows, or a map of a path and its options.
func sourceOf(given any) (s source, err error) {
	if path, ok := given.(string); ok {
		if given, err = value.ParseJSON([]byte(path)); err != nil || !strings.ContainsAny(path, "[{") {
			return sourceAt(path), nil
		}
	}
	if rows, ok := given.([]any); ok {
		return source{Data: rows}, nil
	}
	if given, err = value.TypeFor[source]().Coerce(given); err != nil {
		return s, invalid("expected a path, rows or {path, sheet}: %v", err)
	}
	err = value.Into(given, &s)
	return s, err
}

var tableExtensions = []string{".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".json", ".jsonl", ".ndjson", ".db", ".sqlite", ".sqlite3"}

func hasTableExtension(path string) bool {
	return slices.Contains(tableExtensions, "."+extension(path))
}

// sourceAt reads book.xlsx#Sheet.
func sourceAt(path string) source {
	for at, c := range path {
		if c == '#' && hasTableExtension(path[:at]) && !hasTableExtension(path) {
			return source{Path: path[:at], Options: table.Options{Sheet: path[at+1:]}}
		}
	}
	return source{Path: path}
}

func pathsOf(sources ...any) (uses []tools.PathUse) {
	for _, given := range sources {
		if s, _ := sourceOf(given); s.Path != "" {
			uses = append(uses, tools.PathUse{Path: s.Path, Access: tools.Reading})
		}
	}
	return uses
}

func sourcePaths(first, second string) func(value.Map) []tools.PathUse {
	return func(args value.Map) []tools.PathUse { return pathsOf(args.Get(first), args.Get(second)) }
}

// with opens the table for use.
func (s source) with(ctx context.Context, call *tools.Call, use func(*table.Table) error) error {
	prepared := func(t *table.Table) (*struct{}, error) {
		for _, name := range s.Text {
			column, err := t.Find(name)
			if err != nil {
				return nil, err
			}
			column.KeepText = true
		}
		return nil, use(t)
	}
	switch {
	case (s.Path == "") == (s.Data == nil):
		return invalid("give either path or data")
	case s.Path != "":
		_, err := withFile(ctx, call, s.Path, s.Options, prepared)
		return err
	}
	t, err := table.FromValues(ctx, s.Data, s.Options)
	if err == nil {
		_, err = prepared(t)
	}
	return err
}

// frame is a whole table in memory.
type frame struct {
	names []string
	rows  [][]any
	notes []string
}

// load reads the whole table. With mixed, one stray cell does not turn a column's numbers or dates into text.
func (s source) load(ctx context.Context, call *tools.Call, mixed bool) (*frame, error) {
	f := &frame{}
	return f, s.with(ctx, call, func(t *table.Table) error {
		for _, column := range t.Columns() {
			column.Mixed = mixed
		}
		columns, err := t.Survey(nil)
		if err != nil {
			return err
		}
		rows, _, err := t.Rows(columns, math.MaxInt)
		f.names, f.rows, f.notes = table.Names(columns), make([][]any, len(rows)), t.Notes
		for i, row := range rows {
			f.rows[i] = row.Values()
		}
		return err
	})
}

// loadSide loads one of the tables that a tool sets side by side, and says which in its errors and notes.
func loadSide(ctx context.Context, call *tools.Call, side string, given any) (*frame, string, error) {
	s, err := sourceOf(given)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", side, err)
	}
	f, err := s.load(ctx, call, true)
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", side, err)
	}
	f.notes = labelled(side, f.notes)
	return f, s.Path, nil
}

func labelled(label string, notes []string) []string {
	for i, note := range notes {
		notes[i] = label + ": " + note
	}
	return notes
}

// withFile opens a file's table for use, and puts the file's name before any error.
func withFile[R any](ctx context.Context, call *tools.Call, path string, options table.Options, use func(*table.Table) (*R, error)) (result *R, err error) {
	content, err := loadFile(call, path)
	if err != nil {
		return nil, err
	}
	t, err := table.Open(ctx, path, content, options)
	if err == nil {
		result, err = use(t)
	}
	return result, inFile(call, path, err)
}

func inFile(call *tools.Call, path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", call.Rel(path), err)
}

func loadFile(call *tools.Call, path string) ([]byte, error) {
	file, err := call.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := table.Load(file)
	if err == nil && table.IsDatabase(content) {
		err = requireSettled(call, path)
	}
	return content, inFile(call, path, err)
}

// requireSettled refuses a database whose latest changes are in a file beside it.
func requireSettled(call *tools.Call, path string) error {
	path, err := call.RealPath(path)
	if err != nil {
		return err
	}
	for _, side := range []string{path + "-wal", path + "-journal"} {
		if _, err := call.Stat(side); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		file, err := call.Open(side)
		if err != nil {
			return err
		}
		var first [1]byte // 0 in a journal that is only kept for next time
		_, _ = io.ReadFull(file, first[:])
		if _ = file.Close(); first[0] != 0 {
			return fmt.Errorf("its latest changes are still in %s: close the program that has the database open, or use a backup", call.Rel(side))
		}
	}
	return nil
}

// readText reads a text file. Its encoding is detected unless it is named.
func readText(call *tools.Call, path, encoding string) (string, text.Encoding, error) {
	data, err := call.ReadFile(path, mostTextBytes)
	if err != nil {
		return "", text.Encoding{}, err
	}
	if err := office.Locked(data); err != nil {
		return "", text.Encoding{}, inFile(call, path, err)
	}
	content, found, err := text.View(data, encoding)
	return content, found, inFile(call, path, err)
}
