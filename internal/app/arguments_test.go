package app

import (
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
)

func FuzzParseArguments(f *testing.F) {
	want := value.TypeFor[struct {
		N    int           `json:"n,omitempty"`
		X    float64       `json:"x,omitempty"`
		B    bool          `json:"b,omitempty"`
		D    time.Time     `json:"d,omitzero"`
		T    time.Duration `json:"t,omitempty"`
		List []int         `json:"l,omitempty"`
		Map  value.Map     `json:"m,omitzero"`
		Any  any           `json:"a,omitempty"`
	}]()
	f.Add("n=1,000;x=1e3;b=yes;d=2026-03-01;t=3d")
	f.Add(`l=1,2;l=[3];m={k: [v, {w: 1}]};a={"k":null}`)
	f.Fuzz(func(t *testing.T, line string) {
		given, err := ParseArguments(want, strings.Split(line, ";"))
		if err != nil {
			return
		}
		if stored, err := value.Decode(value.Encode(nil, given)); err != nil || !value.Equal(stored, given) {
			t.Fatalf("%v comes back from a journal as %v: %v", given, stored, err)
		}
	})
}
