package data

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/internal/document"
	"ax/internal/office"
	"ax/internal/table"
	"ax/tools"
)

func extension(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

func isTreeFormat(format string) bool {
	return slices.Contains([]string{"json", "jsonl", "ndjson", "yaml", "yml"}, format)
}

func (f *frame) save(ctx context.Context, call *tools.Call, path, format string) error {
	write, err := f.writer(ctx, format)
	if err != nil {
		return err
	}
	return save(call, path, format, write)
}

func save(call *tools.Call, path, format string, write func(io.Writer) error) error {
	return call.WriteFile(path, func(file io.Writer) error {
		w := bufio.NewWriterSize(file, 64<<10)
		if format == "csv" || format == "tsv" {
			_, _ = w.WriteString(table.ByteOrderMark) // Flush reports a failure
		}
		if err := write(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

func (f *frame) writer(ctx context.Context, format string) (func(io.Writer) error, error) {
	switch {
	case format == "csv":
		return func(w io.Writer) error { return f.writeCSV(ctx, w, ',') }, nil
	case format == "tsv":
		return func(w io.Writer) error { return f.writeCSV(ctx, w, '\t') }, nil
	case format == "md":
		return f.writeMarkdown, nil
	case format == "xlsx":
		reports := []office.Report{f.report()}
		return func(w io.Writer) error { return office.WriteWorkbook(ctx, w, reports, document.MoodNamed("")) }, office.Validate(reports)
	case isTreeFormat(format):
		data, err := encodeTree(value.From(f.maps(len(f.rows))), format)
		return writing(data), err
	}
	return nil, invalid("output must end in .csv, .tsv, .xlsx, .json, .jsonl, .yaml or .md")
}

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func (f *frame) report() office.Report {
	r := office.Report{Name: "Sheet1", Rows: make([][]any, len(f.rows))}
	for _, name := range f.names {
		r.Columns = append(r.Columns, office.Column{Name: name})
	}
	for i, row := range f.rows {
		r.Rows[i] = slices.Clone(row)
		for j, v := range row {
			if kind := value.KindOf(v); kind == value.List || kind == value.Object {
				r.Rows[i][j] = cellText(v)
			}
		}
	}
	return r
}

// cellText writes a time without a zone as Excel and SQLite read it.
func cellText(v any) string {
	if t, ok := v.(time.Time); ok && !value.IsDay(t) {
		return strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999999999Z07:00"), "Z")
	}
	text, _ := value.Text(v) // a table holds nothing unreadable
	return text
}

func (f *frame) writeCSV(ctx context.Context, w io.Writer, separator rune) error {
	return table.WriteCSV(ctx, w, separator, f.names, f.rows, func(v any) (string, error) { return cellText(v), nil })
}

func (f *frame) writeMarkdown(w io.Writer) error {
	escaper := strings.NewReplacer("\r\n", "<br>", "\n", "<br>", `\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`")
	rule := strings.Repeat("|---", len(f.names)) + "|\n"
	line := make([]string, len(f.names))
	for _, row := range slices.Concat([][]any{value.From(f.names).([]any)}, f.rows) {
		for i, v := range row {
			line[i] = escaper.Replace(cellText(v))
		}
		if _, err := io.WriteString(w, "| "+strings.Join(line, " | ")+" |\n"+rule); err != nil {
			return err
		}
		rule = ""
	}
	return nil
}
