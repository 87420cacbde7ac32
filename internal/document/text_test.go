package document

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWrapKeepsTheTextWithinTheWidth(t *testing.T) {
	random, measure := rand.New(rand.NewPCG(1, 2)), Measure(Estimate)
	pieces := []string{"가나다", " ", "word", "\n", "漢字かな", "  ", "https://example.com/a/long/path", "."}
	for range 500 {
		spans := make([]Span, random.IntN(30))
		for i := range spans {
			spans[i] = Span{Text: pieces[random.IntN(len(pieces))], Style: Style(random.IntN(16))}
		}
		width := 2 + random.Float64()*20
		lines := measure.Wrap(spans, width)
		if got := Text(slices.Concat(lines...)); got != Text(spans) {
			t.Fatalf("%q became %q", Text(spans), got)
		}
		for _, line := range lines {
			if measure.Line(line) > width+1e-9 {
				t.Fatalf("%q is wider than %g", Text(line), width)
			}
		}
	}
}

func TestKoreanBreaksBetweenWords(t *testing.T) {
	lines := Measure(Estimate).Wrap([]Span{{Text: "매출은 "}, {Text: "12%", Style: Bold}, {Text: "가 늘었다"}}, 6)
	if len(lines) != 3 || Text(lines[1]) != "12%가 " {
		t.Errorf("got %v", lines)
	}
}
