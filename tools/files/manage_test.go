package files_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
	"ax/tools/files"
)

// contains checks all files under a folder, written as "name=content name=content".
func (w workspace) contains(folder, want string) {
	w.t.Helper()
	var found []string
	w.must(fs.WalkDir(os.DirFS(w.abs(folder)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(filepath.Join(w.abs(folder), name))
			found = append(found, name+"="+string(content))
		}
		return err
	}))
	same(w.t, strings.Join(found, " "), want)
}

func (w workspace) gives(want, field, name string, args ...any) {
	w.t.Helper()
	got, _ := value.Text(w.run(name, args...).Get(field))
	same(w.t, got, want)
}

func TestCopy(t *testing.T) {
	w := newWorkspace(t, "a/x.sh", "1", "a/.git/HEAD", "2", "a/.gitignore", "*.sh", "b/x.sh", "old")
	then := time.Date(2020, 1, 2, 3, 4, 6, 0, time.UTC)
	w.must(os.Chtimes(w.abs("a/x.sh"), then, then))
	w.must(os.Chmod(w.abs("a/x.sh"), 0o700))
	w.refuses("b/x.sh already exists", "file_copy", "from", "a", "to", "b")
	w.refuses("b/x.sh already exists", "file_copy", "from", "a/x.sh", "to", "b")
	w.contains("b", "x.sh=old")
	w.refuses("into itself", "file_copy", "from", "a", "to", "a/backup")
	w.refuses("onto or into itself", "file_copy", "from", "a/x.sh", "to", "a", "overwrite", true)
	w.gives("3", "files", "file_copy", "from", "a", "to", "b", "overwrite", true)
	w.contains("b", ".git/HEAD=2 .gitignore=*.sh x.sh=1")
	same(t, w.stat("b/x.sh").ModTime().UTC(), then)
	same(t, w.stat("b/x.sh").Mode(), w.stat("a/x.sh").Mode())
	w.link("a/link", w.abs("b"))
	w.gives(`["a/link"]`, "skipped", "file_copy", "from", "a", "to", "c/")
	w.holds("c/a/x.sh", "1")
}

func TestMove(t *testing.T) {
	w := newWorkspace(t, "a.txt", "1", "b.txt", "2", "d/c.txt", "3", "e/f.txt", "4")
	w.refuses("b.txt already exists", "file_move", "from", "a.txt", "to", "b.txt")
	w.refuses("e already exists", "file_move", "from", "d", "to", "e", "overwrite", true)
	w.refuses("into itself", "file_move", "from", "d", "to", "d/sub")
	w.refuses("are the same", "file_move", "from", "a.txt", "to", ".", "overwrite", true)
	w.refuses(`did you mean "a.txt"`, "file_move", "from", "a.tx", "to", "z")
	w.run("file_move", "from", "a.txt", "to", "b.txt", "overwrite", true)
	w.run("file_move", "from", "b.txt", "to", "B.txt")
	w.gives("d/B.txt", "path", "file_move", "from", "B.txt", "to", "d")
	w.run("file_move", "from", "d", "to", "e/")
	w.contains(".", "e/d/B.txt=1 e/d/c.txt=3 e/f.txt=4")
}

func TestDelete(t *testing.T) {
	w := newWorkspace(t, "a.txt", "1", "d/.git/HEAD", "2", "d/~$a.xlsx", "3", "kept/k", "4")
	w.refuses("set recursive", "file_delete", "path", "d")
	w.refuses("never deleted", "file_delete", "path", "d/..", "recursive", true)
	w.refuses("path is empty", "file_delete", "path", "", "recursive", true)
	w.run("file_delete", "path", "a.txt")
	w.link("d/link", w.abs("kept"))
	w.link("link", w.abs("kept"))
	w.gives("3", "files", "file_delete", "path", "d", "recursive", true)
	w.run("file_delete", "path", "link/", "recursive", true)
	w.contains(".", "kept/k=4")
	w.gives("false", "exists", "file_info", "path", "d")
}

type protecting string

func (p protecting) Allow(path string, access tools.Access) error {
	if access == tools.Writing && filepath.Base(path) == string(p) {
		return failure.New(failure.Denied, "denied by a rule")
	}
	return nil
}

func TestOneRefusalChangesNothing(t *testing.T) {
	w := newWorkspace(t, "d/a", "1\n", "d/m", "2\n", "d/z", "3\n")
	w.run("archive_create", "paths", "d", "output", "d.zip")
	for name, args := range map[string]value.Map{
		"file_delete":     value.MapOf("path", "d", "recursive", true),
		"file_copy":       value.MapOf("from", "d", "to", "d2"),
		"batch_rename":    value.MapOf("path", "d", "replace", "{name}2"),
		"archive_extract": value.MapOf("path", "d.zip", "to", "d"),
		"file_patch":      value.MapOf("patch", "--- d/a\n+++ d/a\n@@\n-1\n+x\n--- d/m\n+++ d/m\n@@\n-2\n+y\n"),
	} {
		_, err := tools.NewRegistry(files.Tools())[name].Run(t.Context(), &tools.Call{Dir: w.dir, Guard: protecting("m")}, args)
		if err == nil || failure.Of(err).Kind != failure.Denied {
			t.Errorf("%s: got %v", name, err)
		}
		stopped, stop := context.WithCancel(t.Context())
		stop()
		if _, err := tools.NewRegistry(files.Tools())[name].Run(stopped, &tools.Call{Dir: w.dir}, args); err == nil {
			t.Errorf("%s ran though it was stopped", name)
		}
		w.contains("d", "a=1\n m=2\n z=3\n")
		w.gives("false", "exists", "file_info", "path", "d2")
	}
}

func TestInfoAndFolders(t *testing.T) {
	w := newWorkspace(t, "d/a.txt", cp949("가나\r\n다"), "d/b.pdf", "%PDF-1")
	info := w.run("file_info", "path", "d/a.txt").Without("modified")
	same(t, string(value.Encode(nil, info)), `{"path":"d/a.txt","exists":true,"kind":"file","bytes":8,"read_only":false,"format":"text","encoding":"CP949","line_end":"CRLF","lines":2}`)
	w.gives("a PDF document", "format", "file_info", "path", "d/b.pdf")
	w.gives("14", "bytes", "file_info", "path", "d")
	w.gives("true", "created", "dir_create", "path", "x/y")
	w.gives("false", "created", "dir_create", "path", "x/y")
	w.gives("0", "files", "file_info", "path", "x")
	w.refuses("in the way", "dir_create", "path", "d/a.txt")
}

func TestHashAndDuplicates(t *testing.T) {
	long := strings.Repeat("x", 20_000)
	w := newWorkspace(t, "a", "abc", "sub/b", "abc", "c", "abd", "l1", long+"1", "l2", long+"2", "l3", long+"1", "e1", "", "e2", "")
	w.gives("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "hash", "file_hash", "path", "a")
	w.gives("true", "matches", "file_hash", "path", "a", "expected", "900150983CD24FB0D6963F7D28E17F72")
	w.gives("false", "matches", "file_hash", "path", "c", "expected", "900150983CD24FB0D6963F7D28E17F72")
	w.link("link", "c")
	w.gives(`[{"bytes":20001,"paths":["l1","l3"]},{"bytes":3,"paths":["a","sub/b"]}]`, "groups", "file_duplicates")
}

func TestDiff(t *testing.T) {
	w := newWorkspace(t, "a/t", "가나\n다라\n", "b/t", cp949("가나\r\n마바\r\n"), "a/gone", "1", "b/new", "\x00\x01", "copy", utf16("가나\r\n다라\r\n"))
	w.gives("--- a/t\n+++ b/t\n@@ -1,2 +1,2 @@\n 가나\n-다라\n+마바\n", "text", "file_diff", "before", "a/t", "after", "b/t")
	w.gives("removed: gone\nadded: new\nchanged: t", "text", "file_diff", "before", "a", "after", "b")
	var numbers strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&numbers, i)
	}
	w.put("many", numbers.String())
	w.put("tenth", strings.ReplaceAll(numbers.String(), "0\n", "0x\n"))
	w.gives("500", "added", "file_diff", "before", "many", "after", "tenth")
	w.gives("0", "added", "file_diff", "before", "a/t", "after", "copy")
	w.gives("false", "same", "file_diff", "before", "a/gone", "after", "b/new")
	w.gives("true", "same", "file_diff", "before", "b/new", "after", "b/new")
}

func TestBatchRename(t *testing.T) {
	w := newWorkspace(t, "p10.JPG", "c", "p2.jpg", "b", "p1.jpg", "a", "note.txt", "n", ".keep", "")
	const before = ".keep= note.txt=n p1.jpg=a p10.JPG=c p2.jpg=b"
	w.gives("3", "count", "batch_rename", "glob", "*.jpg", "replace", "{n}{ext}", "preview", true)
	w.refuses("would both be called", "batch_rename", "find", `\d+`, "replace", "")
	w.refuses("would both be called", "batch_rename", "names", value.MapOf("p1.jpg", "NOTE.txt"))
	w.refuses("give one folder as path", "batch_rename", "glob", "**/*.jpg", "replace", "{n}{ext}")
	w.refuses("not a file name", "batch_rename", "replace", "../{name}")
	w.contains(".", before)
	w.run("batch_rename", "names", value.MapOf("p1.jpg", "p2.jpg", "p2.jpg", "p1.jpg"))
	w.contains(".", ".keep= note.txt=n p1.jpg=b p10.JPG=c p2.jpg=a")
	w.run("batch_rename", "find", `^p(\d+)\..*`, "replace", "$1번_{n:2}.{ext}")
	w.contains(".", ".keep= 10번_03.JPG=c 1번_01.jpg=b 2번_02.jpg=a note.txt=n")
}

func TestBatchRenameKeepsExtensions(t *testing.T) {
	w := newWorkspace(t, "a.xlsx", "1", "b.txt", "2")
	w.run("batch_rename", "replace", "보고_{n}_2026.03")
	w.contains(".", "보고_1_2026.03.xlsx=1 보고_2_2026.03.txt=2")
	w.run("batch_rename", "glob", "*.txt", "replace", "메모.md")
	w.contains(".", "메모.md=2 보고_1_2026.03.xlsx=1")
}

func TestBatchRenameComposesMacNames(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("both forms are one name here")
	}
	w := newWorkspace(t, "\u1112\u1161\u11ab.txt", "1")
	w.run("batch_rename", "replace", "{name}{ext}")
	w.contains(".", "한.txt=1")
}
