package chat_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/internal/app"
	"ax/internal/app/chat"
)

func lines(completions []chat.Completion) (lines []string) {
	for _, completion := range completions {
		lines = append(lines, completion.Line)
	}
	return lines
}

// settled completes once the index of files is whole.
func settled(c *chat.Chat, last string) {
	for start := time.Now(); len(c.Complete("@"+last)) == 0 && time.Since(start) < time.Minute; {
		time.Sleep(10 * time.Millisecond)
	}
}

func TestCompletion(t *testing.T) {
	d := newDesk(t, echo)
	d.put("~/playbooks/hello.yaml", hello, norm.NFD.String("매출 현황.csv"), "a\n1\n", "my docs/plan.md", "the plan", "src/Main.go", "", "src/deep/last.go", "",
		".gitignore", "build/\n", "build/main.bin", "", ".env", "")
	d.until("first words", chat.Idle)
	run, old := d.State().Runs[0], d.State().ID
	d.Chat = chat.New(d.App, d.dir, "cowork", app.Options{})
	settled(d.Chat, "last.go")
	for typed, first := range map[string]string{
		"/tra": "/translate ", "/번역": "/translate ", "/hell": "/hello ", "/commi": "/commit ", "/model scr": "/model ollama/scripted ",
		"/permissions ac": "/permissions accept-edits ", "/theme no": "/theme nord ", "/profile st": "/profile strict ", "/limit cost=1 tok": "/limit cost=1 tokens=",
		"/open first": "/open " + old + " ", "/show ": "/show " + run + " ", "/play he": "/play hello ", "/play hello to": "/play hello tone=",
		"/hello Kim tone=d": "/hello Kim tone=dry ", "/columns 매": `/columns "매출 현황.csv" `, "/translate jap": "/translate Japanese ",
		"see @매ㅊ": `see @"매출 현황.csv" `, "@현황": `@"매출 현황.csv" `, "@my": `@"my docs/`, `@"my docs/`: `@"my docs/plan.md" `, "a\n@main": "a\n@src/Main.go ",
		"@src/": "@src/Main.go ", "@build/": "@build/main.bin ", "@.e": "@.env ", "@../" + filepath.Base(d.dir) + "/sr": "@../" + filepath.Base(d.dir) + "/src/",
	} {
		if got := lines(d.Complete(typed)); len(got) == 0 || got[0] != first {
			t.Errorf("%q gives %q, and not first %q", typed, got, first)
		}
	}
	for _, typed := range []string{"", "plain words", "kim@exa", "@env", "@main.bin", "/absent ", "/theme nord "} {
		d.expect(lines(d.Complete(typed)))
	}
	if all := lines(d.Complete("/")); slices.Contains(all, "/commit ") || !slices.Contains(all, "/pivot ") {
		t.Errorf("Cowork offers %q", all)
	}
	d.until(d.Complete("@매")[0].Line+d.Complete(`@"my docs/`)[0].Line, chat.Idle)
	if heard := d.heard()[0]; !strings.Contains(heard, "a\n1") || !strings.Contains(heard, "the plan") {
		t.Errorf("the model heard %q", heard)
	}
}

func quietChat(tb testing.TB, dir string) *chat.Chat {
	tb.Setenv("AX_HOME", tb.TempDir())
	tb.Setenv("OLLAMA_HOST", "not an address")
	a, err := app.New()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = a.Close() })
	return chat.New(a, dir, "code", app.Options{})
}

func FuzzComplete(f *testing.F) {
	for _, seed := range []string{"/pivot a.csv by=", `/hello "a b`, "@\xff", "/play x '", "/date 3d until= x", "/zip a [", `/rename @"`, "/translate to=x 영어 "} {
		f.Add(seed)
	}
	c := quietChat(f, f.TempDir())
	f.Fuzz(func(t *testing.T, line string) {
		for _, completion := range c.Complete(line) {
			if !strings.Contains(completion.Line, strings.TrimPrefix(completion.Label, "/")) {
				t.Errorf("%q gives %+v", line, completion)
			}
		}
	})
}

func BenchmarkComplete(b *testing.B) {
	dir := b.TempDir()
	for i := range 50_000 {
		folder := filepath.Join(dir, fmt.Sprint("폴더", i/1000))
		if err := os.MkdirAll(folder, 0o700); err != nil || os.WriteFile(filepath.Join(folder, fmt.Sprintf("보고서 %d.txt", i)), nil, 0o600) != nil {
			b.Fatal("the files cannot be made")
		}
	}
	c := quietChat(b, dir)
	settled(c, "9999.txt")
	for _, line := range []string{"@4242", "/tr"} {
		b.Run(line[1:], func(b *testing.B) {
			for b.Loop() {
				c.Complete(line)
			}
		})
	}
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			chat.Commands(c.App, dir)
		}
	})
}
