package files_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
)

func (w workspace) greps(want []string, args ...any) value.Map {
	w.t.Helper()
	result := w.run("grep", args...)
	var got []string
	for _, element := range result.Get("matches").([]any) {
		m := element.(value.Map)
		got = append(got, fmt.Sprintf("%s:%d:%s", m.Get("path"), m.Get("line"), m.Get("text")))
	}
	same(w.t, got, want)
	return result
}

func TestGrepFindsKorean(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		w := newWorkspace(t, "a", stored("지역,매출\r\n서울,Total\r\n총매출,힣\r\n"))
		w.greps([]string{"a:1:지역,매출", "a:3:총매출,힣"}, "pattern", "매출")
		w.greps([]string{"a:1:지역,매출"}, "pattern", `\b매출\b`)
		w.greps([]string{"a:1:지역,매출"}, "pattern", `^지역,[\w-]+$`)
		w.greps([]string{"a:2:서울,Total"}, "pattern", `^\w+,total$`, "ignore_case", true)
		w.greps(nil, "pattern", "R") // the second byte of 힣 in CP949
	})
}

func TestGrepInAMixedLog(t *testing.T) {
	w := newWorkspace(t, "log", "오류 하나\n"+cp949("오류 둘\n")+"\xff\xff\xff\n")
	w.greps([]string{"log:1:오류 하나", "log:2:오류 둘"}, "pattern", "오류")
}

func TestTextFromAMac(t *testing.T) {
	w := newWorkspace(t, "cr", "a\rb\rc\r", "nfd", norm.NFD.String("서울 café\n"))
	w.greps([]string{norm.NFD.String("nfd:1:서울 café")}, "pattern", "^서울 café$")
	w.greps([]string{"cr:2:b"}, "pattern", "^b$")
	w.reads("b\r", "path", "cr", "start_line", 2, "end_line", 2)
	w.run("file_edit", "path", "cr", "old", "a\nb", "new", "x\ny")
	w.run("file_edit", "path", "cr", "start_line", 3, "new", "z")
	w.holds("cr", "x\ry\rz\r")
}

func TestGrepOptions(t *testing.T) {
	w := newWorkspace(t, "a.go", "f(x)\n", "sub/b.go", "fx\nf(x)", "sub/c.md", "f(x)\n", "d.bin", "\x00\x01\x02f(x)\n")
	w.greps([]string{"sub/b.go:1:fx"}, "pattern", "f(x)")
	w.greps([]string{"a.go:1:f(x)", "sub/b.go:2:f(x)"}, "pattern", "f(x)", "literal", true, "glob", "*.go")
	w.greps([]string{"sub/c.md:1:f(x)"}, "pattern", "f", "glob", "!*.go")
	w.greps([]string{"sub/c.md:1:f(x)"}, "pattern", "f", "glob", "sub/*.md")
	w.refuses("set literal", "grep", "pattern", "f(")
	w.refuses("one line at a time", "grep", "pattern", `a\nb`)
	w.refuses("binary", "grep", "pattern", "f", "path", "d.bin")
}

func TestGrepLimitKeepsTheFirstMatches(t *testing.T) {
	w := newWorkspace(t)
	var all []string
	for i := range 200 {
		name := fmt.Sprintf("d%d/f%03d", i/70, i)
		w.put(name, "x\nx\n")
		all = append(all, name+":1:x", name+":2:x")
	}
	for _, limit := range []int{1, 151, 399, 400} {
		same(t, w.greps(all[:limit], "pattern", "x", "limit", limit).Get("truncated"), any(limit < 400))
	}
}

func TestGrepContextAcrossBlocks(t *testing.T) {
	const lines = 3000
	line := func(n int) string { return fmt.Sprintf("%0100d", n) }
	var content strings.Builder
	for n := 1; n <= lines; n++ {
		content.WriteString(line(n) + "\n")
	}
	matches := newWorkspace(t, "f", content.String()).run("grep", "pattern", "0", "context", 2, "limit", lines).Get("matches").([]any)
	same(t, len(matches), lines)
	for n := 3; n <= lines-2; n++ {
		same(t, matches[n-1].(value.Map).Values(), []any{"f", n, line(n), []any{line(n - 2), line(n - 1)}, []any{line(n + 1), line(n + 2)}})
	}
}

func TestGrepCutsALongLineAroundItsMatch(t *testing.T) {
	w := newWorkspace(t, "f", "\n"+strings.Repeat("a", 300_000)+"needle"+strings.Repeat("b", 5000))
	w.greps([]string{"f:2:…" + strings.Repeat("a", 250) + "needle" + strings.Repeat("b", 744) + "…"}, "pattern", "needle")
}

// The shortcuts by literal must find just what the plain regular expression does.
func FuzzGrep(f *testing.F) {
	const content = "task\nTASK\nta\u017F\u212A\nfoo bar\nfoobar\r\n\nÉté 12\nb]-\nxyxy\nlast"
	for _, pattern := range []string{`(?i)task`, `foo|bar`, `fo(o|x)+ ?bar$`, `^$`, `(?i)éT`, `(xy){2}`, `(ab){0,2}t`, `a|`, `[]b]-`, `\Qb]\E`, `\d+`, `t$`} {
		f.Add(pattern, content)
	}
	w := newWorkspace(f)
	f.Fuzz(func(t *testing.T, pattern, content string) {
		w.t = t
		oracle, err := regexp.Compile(pattern)
		if err != nil || pattern == "" || len(content) > 200 || !utf8.ValidString(content) || strings.ContainsAny(content, "\x00\uFEFF") ||
			!strings.Contains(content, "\n") || !norm.NFC.IsNormalString(content) || regexp.MustCompile(`\\[wWb]`).MatchString(pattern) {
			t.Skip()
		}
		w.put("f", content)
		if _, err := w.try(t.Context(), "grep", "pattern", pattern); err != nil && strings.Contains(err.Error(), "line end") {
			t.Skip()
		}
		var want []string
		number := 0
		for line := range strings.Lines(content) {
			number++
			if line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"); oracle.MatchString(line) {
				want = append(want, fmt.Sprintf("f:%d:%s", number, line))
			}
		}
		w.greps(want, "pattern", pattern)
	})
}

func TestGrepFindsALiteralAtEveryOffset(t *testing.T) {
	w := newWorkspace(t)
	for _, word := range []string{"short", "a literal of some length", "주간 매출 보고서"} {
		var want []string
		for offset := range 50 {
			name, line := fmt.Sprintf("%02d", offset), strings.Repeat("-", offset)+strings.ToUpper(word)
			w.put(name, line)
			want = append(want, name+":1:"+line)
		}
		w.greps(want, "pattern", strings.ToUpper(word))
		w.greps(want, "pattern", word, "ignore_case", true)
	}
}

func BenchmarkGrepGoSource(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	w := workspace{b, filepath.Join(strings.TrimSpace(string(root)), "src")}
	w.must(err)
	for _, pattern := range []string{"ErrUnexpectedEOF", `func \w+Handler\(`} {
		b.Run(pattern, func(b *testing.B) {
			for b.Loop() {
				w.run("grep", "pattern", pattern, "limit", 100_000)
			}
		})
	}
}
