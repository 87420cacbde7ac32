package files_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/files"
)

// workspace is a folder in which a test calls tools.
type workspace struct {
	t   testing.TB
	dir string
}

// newWorkspace takes pairs of a file's name and its content.
func newWorkspace(t testing.TB, pairs ...string) workspace {
	w := workspace{t, t.TempDir()}
	for i := 0; i < len(pairs); i += 2 {
		w.put(pairs[i], pairs[i+1])
	}
	return w
}

func (w workspace) abs(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w workspace) put(name, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.abs(name)), 0o777))
	w.must(os.WriteFile(w.abs(name), []byte(content), 0o666))
}

func (w workspace) link(name, target string) {
	err := os.Symlink(target, w.abs(name))
	if err == nil {
		_, err = os.Lstat(w.abs(name)) // Wine reports success, and makes nothing
	}
	if err != nil {
		w.t.Skip("links cannot be made here:", err)
	}
}

func (w workspace) stat(name string) fs.FileInfo {
	w.t.Helper()
	info, err := os.Lstat(w.abs(name))
	w.must(err)
	return info
}

func (w workspace) holds(name, want string) {
	w.t.Helper()
	got, err := os.ReadFile(w.abs(name))
	w.must(err)
	same(w.t, string(got), want)
}

func (w workspace) try(ctx context.Context, name string, args ...any) (value.Map, error) {
	tool, err := tools.NewRegistry(files.Tools()).Find(name)
	if err != nil {
		return value.Map{}, err
	}
	result, err := tool.Run(ctx, &tools.Call{Dir: w.dir}, value.MapOf(args...))
	fields, _ := result.(value.Map)
	return fields, err
}

func (w workspace) run(name string, args ...any) value.Map {
	w.t.Helper()
	result, err := w.try(w.t.Context(), name, args...)
	w.must(err)
	return result
}

func (w workspace) refuses(want, name string, args ...any) {
	w.t.Helper()
	if _, err := w.try(w.t.Context(), name, args...); err == nil || !strings.Contains(err.Error(), want) {
		w.t.Errorf("%s %.60v: got error %v, want one with %q", name, args, err, want)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%.2000s", diff)
	}
}

func plain(s string) string   { return s }
func utf8BOM(s string) string { return "\uFEFF" + s }

func cp949(s string) string {
	stored, _ := korean.EUCKR.NewEncoder().String(s)
	return stored
}

func utf16(s string) string {
	stored, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	return stored
}

// inEachEncoding runs a test with each way in which Korean Windows stores text.
func inEachEncoding(t *testing.T, test func(t *testing.T, stored func(string) string)) {
	for name, stored := range map[string]func(string) string{"UTF-8": plain, "BOM": utf8BOM, "CP949": cp949, "UTF-16": utf16} {
		t.Run(name, func(t *testing.T) { test(t, stored) })
	}
}
