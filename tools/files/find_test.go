package files_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ax/dsl/value"
)

func (w workspace) globs(want []string, args ...any) {
	w.t.Helper()
	var got []string
	for _, path := range w.run("glob", args...).Get("paths").([]any) {
		got = append(got, path.(string))
	}
	same(w.t, got, want)
}

func TestGlob(t *testing.T) {
	w := newWorkspace(t, "b.csv", "", "A.CSV", "", "~$b.csv", "", ".hidden.csv", "", "[final] c.txt", "",
		"in/c.csv", "", "in/deep/d.csv", "", ".git/e.csv", "")
	w.globs([]string{".hidden.csv", "A.CSV", "b.csv"}, "pattern", "*.csv")
	w.globs([]string{".hidden.csv", "A.CSV", "b.csv", "in/c.csv", "in/deep/d.csv"}, "pattern", "**/*.csv")
	w.globs([]string{"in/c.csv"}, "pattern", "./in/*.{csv,txt}")
	w.globs([]string{"in/deep/d.csv"}, "pattern", "*/*.csv", "path", "in")
	w.globs([]string{"in/c.csv"}, "pattern", w.abs("in/*.csv"))
	w.globs([]string{"in", "in/deep"}, "pattern", "**/")
	w.globs([]string{"[final] c.txt"}, "pattern", "[final] c.txt")
	w.globs(nil, "pattern", "missing/*.csv")
	w.refuses("missing", "glob", "pattern", "*", "path", "missing")
	w.refuses("not a file pattern", "glob", "pattern", "[a")
}

func TestGitignore(t *testing.T) {
	w := newWorkspace(t,
		".gitignore", "\uFEFF# note\r\n*.log\r\n!keep.log\r\n/top.txt\r\nout/\r\ncache/**\r\n!cache/keep.txt\r\n{a,b}.txt\r\ndoc/*.tmp \r\n",
		"a.log", "", "keep.log", "", "top.txt", "", "a.txt", "", "doc/x.tmp", "", "cache/x.txt", "", "cache/keep.txt", "",
		"out/r.txt", "found", "out/r.log", "", "venv/.gitignore", "*\n", "venv/lib.txt", "",
		"src/.gitignore", "!debug.log\ngen\n", "src/debug.log", "", "src/b.log", "", "src/top.txt", "", "src/gen/g.txt", "", "src/out", "")
	w.globs([]string{".gitignore", "a.txt", "cache/keep.txt", "keep.log", "src/.gitignore", "src/debug.log", "src/out", "src/top.txt"}, "pattern", "**")
	w.globs([]string{"src/debug.log"}, "pattern", "*.log", "path", "src")
	w.globs([]string{"a.log", "keep.log"}, "pattern", "*.log", "ignored", true)

	w.globs([]string{"a.log"}, "pattern", "a.log")
	w.globs([]string{"out/r.log", "out/r.txt"}, "pattern", "out/*")
	w.globs([]string{"cache/keep.txt", "cache/x.txt"}, "pattern", "*", "path", "cache")
	w.globs([]string{"venv/lib.txt"}, "pattern", "venv/*.txt")
	w.greps(nil, "pattern", "found")
	w.greps([]string{"out/r.txt:1:found"}, "pattern", "found", "path", "out")
	w.greps([]string{"out/r.txt:1:found"}, "pattern", "found", "path", "out/r.txt")
}

func TestLinksOutAreNotFollowed(t *testing.T) {
	w := newWorkspace(t, "in/a", "x", "outside/b", "x")
	w.link("in/inner", "a")
	w.link("in/file", "../outside/b")
	w.link("in/folder", "../outside")
	w.link("in/cycle", ".")
	w.greps([]string{"in/a:1:x", "in/inner:1:x"}, "pattern", "x", "path", "in")
	w.globs([]string{"in/a", "in/inner"}, "pattern", "in/**")
}

func TestWalksObeyCancellation(t *testing.T) {
	w := newWorkspace(t, "a", "x")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, args := range map[string][]any{"glob": {"pattern", "*"}, "grep": {"pattern", "x"}, "folder_map": nil} {
		if _, err := w.try(ctx, name, args...); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestFolderMap(t *testing.T) {
	w := newWorkspace(t, "a.txt", "12345", "src/b.go", "123", "src/deep/c.go", "1", "src/deep/d.go", "1")
	same(t, w.run("folder_map", "depth", 2).Values(), []any{
		"./ (4 files, 10 B)\n  src/ (3 files, 5 B)\n    deep/ (2 files, 2 B)\n    b.go (3 B)\n  a.txt (5 B)\n", 4, 10,
	})
	for i := range 300 {
		w.put(fmt.Sprintf("many/%03d", i), "")
	}
	tree := value.Field[string](w.run("folder_map"), "text")
	same(t, strings.Count(tree, "\n"), 200)
	if !strings.Contains(tree, "    … 107 more\n  src/") || !strings.Contains(tree, "b.go") {
		t.Errorf("a large folder should be cut, and leave room for the others:\n%s", tree)
	}
}
