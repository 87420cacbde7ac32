package fuzzy_test

import (
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"ax/internal/launcher/fuzzy"
)

func matches(query, name string) bool { return fuzzy.Parse(query).Match(fuzzy.NewName(name)) > 0 }

func TestWhatFindsAName(t *testing.T) {
	for name, queries := range map[string][]string{
		"월간보고서_최종.docx":      {"보고서", "ㅂㄱㅅ", "ㅂ", "보", "복", "보곳", "보ㄱㅅ", "qhrhtj", "qrt", "월간 보고", "최종 월간", "월보", "워", "우", "보고서.docx", norm.NFD.String("보고서")},
		"발송 목록.xlsx":         {"ㅄ", "밠", "ㅂㅅㅁㄹ", "발송목록"},
		"꽃 값 의뢰힣":            {"Rhc", "ㄲㄱ", "갑", "으", "의ㄹ", "힣"},
		"Google Chrome":      {"chrome", "초개ㅡㄷ", "gc", "CHRO", "gochr", "hrome", "ｃｈｒｏｍｅ"},
		"Visual Studio Code": {"vsc", "vscode", "code visual"},
		"Résumé 東京 C++ 2027": {"resume", "東京", "c++", "2027"},
	} {
		for _, query := range queries {
			if !matches(query, name) || !matches(query, norm.NFD.String(name)) {
				t.Errorf("%q does not find %q", query, name)
			}
		}
	}
}

func TestWhatDoesNot(t *testing.T) {
	for _, pair := range [][2]string{{"ㄱㅅ", "박수"}, {"보", "바고"}, {"보고서", "서고보"}, {"", "a"}, {"...", "a"}, {"report x", "report"}, {"q", "보고서"}, {"rpt", "interrupt"}} {
		if matches(pair[0], pair[1]) {
			t.Errorf("%q finds %q", pair[0], pair[1])
		}
	}
}

func TestOrder(t *testing.T) {
	for query, best := range map[string][]string{
		"report": {"report.pdf", "report 2027.pdf", "reports.pdf", "my report.pdf", "misreported", "red spot or tart"},
		"ㅂㄱㅅ":    {"보고서.hwp", "주간 보고서.hwp", "주간보고서.hwp", "부서 공지 사항"},
		"god":    {"godot", "my gods", "행사 사진"},
	} {
		for i := range best[1:] {
			if got := fuzzy.Filter(query, []string{best[i+1], best[i]}); len(got) == 0 || got[0] != 1 {
				t.Errorf("for %q, %q does not come before %q", query, best[i], best[i+1])
			}
		}
	}
}

// The index skips a name on its bound alone, so a bound that is too low would lose results.
func TestNoScoreBeatsItsBound(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("abqhrAB1 ._보고복ㅂㄱㅗ와")), 1, 12, -1)
	rapid.Check(t, func(t *rapid.T) {
		name := text.Draw(t, "name")
		runes := []rune(name)
		key := fuzzy.Key{}.Append(name)
		sign := fuzzy.SignOf(key, name, 3)
		if len(key) > 0 && !matches(name, name) {
			t.Fatal("a name does not find itself")
		}
		for from := range runes {
			for to := from + 1; to <= len(runes); to++ {
				q := fuzzy.Parse(string(runes[from:to]))
				if score, bound := q.Score(key, &sign, 0), q.Bound(&sign, 0); score > max(bound, 0) {
					t.Fatalf("%q scores %d, over %d", string(runes[from:to]), score, bound)
				}
			}
		}
	})
}

func FuzzMatch(f *testing.F) {
	f.Add("ㅂㄱ a", "보고서\xff\u1100.a")
	f.Fuzz(func(t *testing.T, query, name string) {
		if q := fuzzy.Parse(query); q.Match(fuzzy.NewName(name)) > 1000*q.Len() {
			t.Error("the score is over 1,000 a word")
		}
	})
}
