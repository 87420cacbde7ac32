package termchat

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"ax/internal/app/chat"
	"ax/ui/term"
)

var samples = []string{
	"## 분기 요약", "매출이 **12%**가 늘었고, `a.csv`에 있습니다 🎉. A [link](https://example.com/a) and more words that must wrap.",
	"| 지역 | 매출 |\n|---|--:|\n| 서울 특별시와 그 둘레의 여러 곳 | 1,200 |\n| Busan | 48 |", "1. one\n   - 안쪽\n2. two", "```go\na := 1\n\nb := 2\n```",
	"> quoted\n> words", "---", "&#27;[2J \x1b]0;title\a \u009b1m \u202egnp.exe [x](&#27;[H)",
}

func someMarkdown(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(samples), 1, 8).Draw(t, "blocks"), "\n\nThen:\n\n")
}

func TestAReplyLooksTheSameHoweverItStreams(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, p, s := someMarkdown(t), painter{width: rapid.IntRange(20, 100).Draw(t, "width")}, newScroll()
		for at := 0; at < len(text); at += rapid.IntRange(1, 60).Draw(t, "piece") {
			s.take(p, []chat.Entry{{Kind: chat.Reply, Status: chat.Running, Text: text[:at]}})
		}
		whole := chat.Entry{Kind: chat.Reply, Status: chat.Done, Text: text}
		s.take(p, []chat.Entry{whole})
		if got, want := s.flush()[1:], p.entry(whole); !slices.Equal(got, want) {
			t.Fatalf("streamed:\n%s\nwhole:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

func TestLinesFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := painter{width: rapid.IntRange(12, 100).Draw(t, "width")}
		for _, line := range p.markdown(someMarkdown(t)) {
			if ansi.StringWidth(line) > p.width {
				t.Fatalf("%q is wider than %d", line, p.width)
			}
		}
	})
}

func TestATableCountsHangulAsTwoCells(t *testing.T) {
	want := "┌───────┬───────┐\n│ 지역  │  매출 │\n├───────┼───────┤\n│ 서울  │ 1,200 │\n│ Busan │    48 │\n└───────┴───────┘"
	if got := strings.Join(painter{width: 80}.markdown("|지역|매출|\n|-|-:|\n|서울|1,200|\n|Busan|48|"), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnApprovalIsShownWhole(t *testing.T) {
	detail := strings.Repeat("rm   -rf  아주긴이름 ", 50) + "\n" + strings.Repeat("+line\n", 500) + "the end"
	lines := painter{width: 40}.entry(chat.Entry{Kind: chat.Question, Title: "Allow?", Detail: detail})
	if got := strings.ReplaceAll(strings.Join(lines[1:], ""), "│ ", ""); got != strings.ReplaceAll(detail, "\n", "") {
		t.Errorf("got %s", got)
	}
}

func FuzzNoTextInjectsAnEscape(f *testing.F) {
	marks := strings.Split("\x1b,[2J,\x9b,\u009b,&#27;,&#10;,\r,\n,\n\n,\t, ,`,```,*,**,|,|-|,- ,1. ,> ,[,](,),<,>,<br>,한,😀,\u200d,http://a.b,@@,a", ",")
	jumble := rapid.SliceOfN(rapid.SampledFrom(marks), 1, 40)
	for seed := range 300 {
		f.Add(strings.Join(jumble.Example(seed), ""))
	}
	for _, sample := range samples {
		f.Add(sample)
	}
	kinds := []chat.Kind{chat.Said, chat.Reply, chat.Thinking, chat.Call, chat.Plan, chat.Gate, chat.Question, chat.Note, chat.Problem, chat.Outcome}
	f.Fuzz(func(t *testing.T, text string) {
		p := painter{width: 30}
		for _, kind := range kinds {
			e, s := chat.Entry{Kind: kind, Status: text, Title: text, Detail: text, Text: text, Diff: text, Files: []string{text}}, newScroll()
			lines := p.entry(e)
			e.Status = chat.Running
			s.take(p, []chat.Entry{e})
			for _, line := range slices.Concat(lines, s.flush(), s.live(p, "*")) {
				if term.Safe(line) != line || strings.ContainsAny(line, "\n\t") {
					t.Fatalf("%s gives %q", kind, line)
				}
			}
		}
	})
}

func TestEditingGoesByWholeCharacters(t *testing.T) {
	var e editor
	e.insert("가👨‍👩‍👧e\u0301\u1112\u1161\u11ab끝")
	for _, key := range []string{"left", "backspace", "backspace", "left", "delete"} {
		e.edit(key)
	}
	if e.text != "가끝" || e.cursor != len("가") {
		t.Errorf("got %q, with the cursor at %d", e.text, e.cursor)
	}
}

// BenchmarkFrame is one more piece of a reply, after a long transcript.
func BenchmarkFrame(b *testing.B) {
	p, s, text := painter{width: 100}, newScroll(), strings.Repeat(strings.Join(samples, "\n\n")+"\n\n", 200)
	for id := range 10_000 {
		s.take(p, []chat.Entry{{ID: id, Kind: chat.Call, Status: chat.Done}})
	}
	reply := []chat.Entry{{ID: 10_000, Kind: chat.Reply, Status: chat.Running, Text: text + samples[1] + "\n"}}
	s.take(p, reply)
	for b.Loop() {
		s.take(p, reply)
		s.live(p, "*")
	}
}
