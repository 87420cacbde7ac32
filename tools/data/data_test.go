package data_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/data"
)

// run calls a tool, with arguments as JSON, on a file with the given name and content.
func run(t testing.TB, tool, name, content, args string) (value.Map, error) {
	t.Helper()
	parsed, err := value.ParseJSON([]byte("{" + args + "}"))
	if err != nil {
		t.Fatal(err)
	}
	given, dir := parsed.(value.Map), t.TempDir()
	if name != "" {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		given = given.With("path", name)
	}
	result, err := tools.NewRegistry(data.Tools())[tool].Run(context.Background(), &tools.Call{Dir: dir}, given)
	m, _ := result.(value.Map)
	return m, err
}

// show prints a result as "a b | 1 2 | 3 4", in which each value shows its type; or else the error.
func show(result value.Map, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var names []string
	for _, name := range value.Field[[]any](result, "columns") {
		names = append(names, name.(string))
	}
	lines := []string{strings.Join(names, " ")}
	for _, row := range value.Field[[]any](result, "rows") {
		var cells []string
		for _, v := range row.(value.Map).Values() {
			text := string(value.Encode(nil, v))
			if value.KindOf(v) == value.Date {
				text, _ = value.Text(v)
			}
			cells = append(cells, text)
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, " | ")
}

// example is a file, a tool's arguments, and the shown result or the start of the error.
type example struct{ name, content, args, want string }

func check(t *testing.T, tool, file string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got := show(run(t, tool, file, e.content, e.args))
			if start, isError := strings.CutPrefix(e.want, "error: "); got != e.want &&
				(!isError || !strings.HasPrefix(strings.Replace(got, file+": ", "", 1), "error: "+start) && !strings.HasPrefix(got, e.want)) {
				t.Errorf("\n got %s\nwant %s", got, e.want)
			}
		})
	}
}

// workbook has excelize write rows to Sheet1, and then lets edit change the file.
func workbook(t testing.TB, rows [][]any, edit func(*excelize.File) error) string {
	t.Helper()
	f := excelize.NewFile()
	for i, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		if err := f.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	if edit != nil {
		if err := edit(f); err != nil {
			t.Fatal(err)
		}
	}
	buffer, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}
