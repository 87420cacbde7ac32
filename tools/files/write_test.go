package files_test

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestWriteMakesExactlyTheContent(t *testing.T) {
	w := newWorkspace(t)
	result := w.run("file_write", "path", "out/new/a.txt", "content", "가\r\nb\n")
	w.holds("out/new/a.txt", "가\r\nb\n")
	same(t, result.Values(), []any{"out/new/a.txt", 7, "UTF-8"})
	w.run("file_write", "path", "logs/a", "content", "one\n", "append", true)
	w.holds("logs/a", "one\n")
	w.refuses("out: it is a folder", "file_write", "path", "out", "content", "")
}

func TestWriteKeepsTheStyle(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		w := newWorkspace(t, "a", stored("이름\r\n"))
		w.run("file_write", "path", "a", "content", "지역\n서울\r\n")
		w.run("file_write", "path", "a", "content", "부산\n", "append", true)
		w.run("file_write", "path", "a", "content", "end\n", "append", true)
		w.holds("a", stored("지역\r\n서울\r\n부산\r\nend\r\n"))
	})
}

func TestAppendFindsALateEncoding(t *testing.T) {
	head := strings.Repeat("ascii\n", 50000)
	w := newWorkspace(t, "log", cp949(head+"오류\n"))
	w.run("file_write", "path", "log", "content", "완료\n", "append", true)
	w.holds("log", cp949(head+"오류\n완료\n"))
}

func TestContentThatTheEncodingLacks(t *testing.T) {
	w := newWorkspace(t, "a.txt", cp949("이름\n"), "a.csv", cp949("이름\n"), "a.pdf", "%PDF-1.4\n")
	w.refuses("CP949 has no '😀'", "file_write", "path", "a.txt", "content", "😀", "append", true)
	w.refuses("CP949 has no '😀'", "file_edit", "path", "a.txt", "old", "이름", "new", "😀")
	w.refuses("PDF", "file_write", "path", "a.pdf", "content", "x", "append", true)
	w.holds("a.txt", cp949("이름\n"))
	same(t, w.run("file_write", "path", "a.txt", "content", "😀").Get("encoding"), "UTF-8")
	w.holds("a.txt", "😀")
	w.run("file_write", "path", "a.csv", "content", "😀")
	w.holds("a.csv", utf8BOM("😀"))
}

func TestWriteKeepsModeAndLinks(t *testing.T) {
	w := newWorkspace(t, "bin/run.sh", "old")
	w.must(os.Chmod(w.abs("bin/run.sh"), 0o770))
	w.link("link", "bin/run.sh")
	w.link("dangling", "bin/new")
	w.link("loop", "loop")
	w.run("file_write", "path", "link", "content", "new")
	w.run("file_write", "path", "dangling", "content", "made")
	w.refuses("loop", "file_write", "path", "loop", "content", "")
	w.holds("bin/run.sh", "new")
	w.holds("bin/new", "made")
	same(t, w.stat("link").Mode().Type(), os.ModeSymlink)
	if runtime.GOOS != "windows" {
		same(t, w.stat("bin/run.sh").Mode(), 0o770)
	}
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	w := newWorkspace(t, "a", "kept")
	w.must(os.Chmod(w.abs("a"), 0o444))
	w.refuses("a: the file is read-only", "file_write", "path", "a", "content", "x")
	w.refuses("read-only", "file_write", "path", "a", "content", "x", "append", true)
	w.refuses("read-only", "file_edit", "path", "a", "old", "kept", "new", "x")
	w.holds("a", "kept")
	w.globs([]string{"a"}, "pattern", "*")
}

func TestEdit(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		for _, c := range []struct {
			before, after string
			args          []any
		}{
			{"a\r\nb\r\nc\r\n", "a\r\nx\r\ny\r\nz\r\n", []any{"old", "b\nc", "new", "x\ny\r\nz"}},
			{"a\nb\n", "x\ny\n", []any{"old", "a\r\nb", "new", "x\r\ny"}},
			{"a\r\nb\r\na\r\nb\r\n", "1\r\n2\r\n1\r\n2\r\n", []any{"old", "a\nb\n", "new", "1\n2\n", "all", true}},
			{"a\nb\r\nc\nd\n", "a\nx\r\ny\nd\n", []any{"old", "b\nc", "new", "x\ny"}},
			{"a\r\nb\r\n", "a\r\n", []any{"old", "\nb", "new", ""}},
			{"“q”  \nx\n", "“q”  \n‘y’  \n", []any{"old", "x", "new", "‘y’  "}},
			{"a\r\nb\r\nc\r\n", "x\r\nc\r\n", []any{"start_line", 1, "end_line", 2, "new", "x"}},
			{"a\nb\nc\n", "a\nc\n", []any{"start_line", 2, "new", ""}},
			{"a\na\na\n", "a\nb\na\n", []any{"old", "a", "new", "b", "start_line", 2, "end_line", 2}},
		} {
			w := newWorkspace(t, "f", stored(c.before+"끝입니다"))
			w.run("file_edit", append(c.args, "path", "f")...)
			w.holds("f", stored(c.after+"끝입니다"))
		}
	})
}

func TestEditRefusals(t *testing.T) {
	const content = "x = 1\n\ty = 2\nx = 1\naaa\n"
	w := newWorkspace(t, "f", content, "damaged", "한글\nx\xff\n")
	edit := func(want string, args ...any) {
		t.Helper()
		w.refuses(want, "file_edit", append(args, "path", "f", "new", "z")...)
		w.holds("f", content)
	}
	edit("old is empty", "old", "")
	edit("2 times in f, at lines 1, 3", "old", "x = 1")
	edit("2 times in f, at lines 4, 4", "old", "aa")
	edit("its first line is at line 2", "old", "    y = 2")
	edit("but at line 2", "old", "y = 2", "start_line", 3, "end_line", 3)
	edit("ends at line 4", "start_line", 9)
	w.refuses("line 2 is not valid UTF-8", "file_edit", "path", "damaged", "old", "x", "new", "y")
}

func TestConcurrentEditsAllLand(t *testing.T) {
	w := newWorkspace(t, "f", "abcdefgh")
	var group sync.WaitGroup
	for _, r := range "abcdefgh" {
		group.Go(func() {
			if _, err := w.try(t.Context(), "file_edit", "path", "f", "old", string(r), "new", strings.ToUpper(string(r))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	w.holds("f", "ABCDEFGH")
}

func TestEditOfCRLFAgreesWithLF(t *testing.T) {
	w := newWorkspace(t)
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	piece := rapid.StringOfN(rapid.RuneFrom([]rune("a가\n")), 1, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		old, replacement := piece.Draw(t, "old"), piece.Draw(t, "new")
		content := piece.Draw(t, "head") + old + piece.Draw(t, "tail") + "\n"
		w.put("f", crlf(content))
		w.run("file_edit", "path", "f", "old", old, "new", replacement, "all", true)
		w.holds("f", crlf(strings.ReplaceAll(content, old, replacement)))
	})
}
