package data_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/data"
)

// folder is where a test calls one tool on several files.
type folder struct {
	*testing.T
	tool string
	call *tools.Call
}

// newFolder takes pairs of a file's name and its content.
func newFolder(t *testing.T, tool string, pairs ...string) folder {
	f := folder{t, tool, &tools.Call{Dir: t.TempDir()}}
	for i := 0; i < len(pairs); i += 2 {
		f.must(os.WriteFile(f.abs(pairs[i]), []byte(pairs[i+1]), 0o600))
	}
	return f
}

func (f folder) abs(name string) string { return filepath.Join(f.call.Dir, name) }

func (f folder) using(tool string) folder { return folder{f.T, tool, f.call} }

func (f folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f folder) arguments(args string) value.Map {
	f.Helper()
	given, err := value.ParseJSON([]byte("{" + args + "}"))
	f.must(err)
	return given.(value.Map)
}

// gives checks one field of the result as JSON, or for "" its rows as show prints them, or else a part of the error.
func (f folder) gives(args, field, want string) {
	f.Helper()
	result, err := tools.NewRegistry(data.Tools())[f.tool].Run(f.Context(), f.call, f.arguments(args))
	m, _ := result.(value.Map)
	got, _ := value.Text(m.Get(field))
	if err != nil || field == "" {
		got = show(m, err)
	}
	if part, isError := strings.CutPrefix(want, "error: "); got != want && (!isError || err == nil || !strings.Contains(got, part)) {
		f.Errorf("%s %s\n got %s\nwant %s", f.tool, args, got, want)
	}
}

func (f folder) read(name string) string {
	f.Helper()
	content, err := os.ReadFile(f.abs(name))
	f.must(err)
	return string(content)
}

func (f folder) holds(name, want string) {
	f.Helper()
	if got := f.read(name); got != want {
		f.Errorf("%s\n got %q\nwant %q", name, got, want)
	}
}

func quoted(text string) string { return string(value.Encode(nil, text)) }

func inCP949(text string) string {
	stored, _ := korean.EUCKR.NewEncoder().String(text)
	return stored
}
