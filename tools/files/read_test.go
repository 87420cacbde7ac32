package files_test

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func (w workspace) reads(want string, args ...any) {
	w.t.Helper()
	same(w.t, w.run("file_read", args...).Get("text"), any(want))
}

func TestReadGivesTheExactText(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		const content = "지역,금액\r\n힣,1  \r\n\r\nlast"
		w := newWorkspace(t, "a.csv", stored(content), "empty", "")
		w.reads(content, "path", "a.csv")
		w.reads("힣,1  \r\n\r\n", "path", "a.csv", "start_line", 2, "end_line", 3)
		w.reads("last", "path", "a.csv", "start_line", 4, "end_line", 99)
		w.reads("지역,금액\r\n", "path", "a.csv", "end_line", 1)
		w.reads("", "path", "empty", "start_line", 1, "end_line", 10)
		w.refuses("a.csv ends at line 4", "file_read", "path", "a.csv", "start_line", 5)
		w.refuses("not a range", "file_read", "path", "a.csv", "start_line", 3, "end_line", 2)
	})
}

func TestReadWithANamedEncoding(t *testing.T) {
	w := newWorkspace(t, "ru.txt", "\xcf\xf0\xe8\xe2\xe5\xf2, \xec\xe8\xf0")
	w.refuses("name the encoding", "file_read", "path", "ru.txt")
	w.reads("Привет, мир", "path", "ru.txt", "encoding", "windows-1251")
}

func TestReadPartOfALargeFile(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		line := strings.Repeat("x", 1023) + "\n"
		lines := 17 << 20 / len(stored(line))
		w := newWorkspace(t, "log", stored("처음\n"+strings.Repeat(line, lines)+"마지막\n"))
		w.refuses("at most 16 MB", "file_read", "path", "log")
		w.reads("처음\n", "path", "log", "end_line", 1)
		w.reads(line+"마지막\n", "path", "log", "start_line", lines+1)
	})
}

func TestReadSaysWhatAFileIs(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.XLSX", "PK\x03\x04\x14\x00", "Excel workbook (use table_read)"},
		{"a.docx", "PK\x03\x04\x14\x00", "Word document"},
		{"a.xls", "\xD0\xCF\x11\xE0\xA1\xB1", "password-protected"},
		{"a.txt", "\x9b DRMONE  This Document", "DRM-protected"},
		{"a.pdf", "%PDF-1.4\n", "PDF"},
		{"a.bin", "\x7fELF\x02\x01\x01\x00\x00", "binary data"},
	} {
		newWorkspace(t, c.name, c.content).refuses(c.want, "file_read", "path", c.name)
	}
	newWorkspace(t, "dir/a", "").refuses("dir: it is a folder", "file_read", "path", "dir")
}

func TestMissingFileSuggestsAName(t *testing.T) {
	w := newWorkspace(t, "reports/sales.csv", "")
	w.refuses(`did you mean "reports/sales.csv"?`, "file_read", "path", "reports/sale.csv")
	w.refuses(`did you mean "reports"?`, "file_read", "path", "report/2027/sales.csv")
}

func TestHangulNamesInEitherForm(t *testing.T) {
	nfd := norm.NFD.String
	for _, c := range []struct{ stored, typed string }{
		{nfd("보고/매출.txt"), "보고/매출.txt"},
		{"보고/매출.txt", nfd("보고/매출.txt")},
		{"보고/" + nfd("매") + "출.txt", "보고/매출.txt"},
	} {
		w := newWorkspace(t, c.stored, "old")
		w.reads("old", "path", c.typed)
		w.run("file_write", "path", c.typed, "content", "new")
		w.holds(c.stored, "new")
		w.globs([]string{c.stored}, "pattern", "보고/매*.txt")
	}
}
