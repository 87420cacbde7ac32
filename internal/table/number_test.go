package table

import (
	"math/rand/v2"
	"testing"
)

func TestTheShortCutReadsAsTheLongWay(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 200_000 {
		text := make([]byte, 1+random.IntN(12))
		for i := range text {
			text[i] = "0011559,,."[random.IntN(10)]
		}
		if _, commas, ok := readPlain(string(text)); ok {
			taken += commas
			got, want := readNumber(Cell{Text: string(text)}), readBare(string(text), false)
			if got.ok != want.ok || got.as[pointStyle] != want.as[pointStyle] || got.ok[commaStyle] && got.as != want.as {
				t.Fatalf("%s: got %v, want %v", text, got, want)
			}
		}
	}
	if taken < 1000 {
		t.Errorf("only %d commas took the short cut", taken)
	}
}
