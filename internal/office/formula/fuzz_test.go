package formula_test

import (
	"testing"

	"ax/internal/office/formula"
)

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{`IF(A1>1E+3,"a""b",-B2%)`, `sumifs('a b'!A:A,T[[#This Row],[x]],">1")`, `{1,2;3}`, `XLOOKUP(1,A,B)&MID("가",1,2)`, `COUNTIF(A,"<>")`} {
		f.Add(seed)
	}
	cells := &formula.Block{Height: 3, Width: 1, Filled: 2, At: func(row, _ int) formula.Cell { return formula.Cell{Value: []any{1.0, "a", nil}[row]} }}
	place := formula.Place{Find: func(string) *formula.Block { return cells }}
	f.Fuzz(func(t *testing.T, typed string) {
		result := formula.Calculate(typed, place)
		stored, err := formula.Stored(typed)
		if err != nil {
			return
		}
		if again, err := formula.Stored(stored); again != stored || formula.Calculate(stored, place) != result {
			t.Errorf("%q is stored as %q, and then as %q: %v", typed, stored, again, err)
		}
	})
}
