package value_test

import (
	"math/rand/v2"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
)

// Journals name requests by the hashes of these bytes, so they may never change.
func TestTextIsQuotedAsTheLibraryQuotesIt(t *testing.T) {
	random, rare := rand.New(rand.NewPCG(1, 2)), []string{"한", "é", "\u2028", "😀", "\ufffd", "\xff", "¢", "\u071c"}
	for range 20_000 {
		text := ""
		for range random.IntN(40) {
			switch random.IntN(8) {
			case 0:
				text += string(rune(random.IntN(128)))
			case 1:
				text += rare[random.IntN(len(rare))]
			default:
				text += "a"
			}
		}
		want, _ := jsontext.AppendQuote(nil, text)
		if got, err := value.AppendJSON(nil, text); err != nil || string(got) != string(want) {
			t.Fatalf("%q became %s, and not %s: %v", text, got, want, err)
		}
	}
}
