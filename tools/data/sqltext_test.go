package data

import (
	"slices"
	"testing"
)

func FuzzStatement(f *testing.F) {
	f.Add("WITH t AS (SELECT a/2 FROM 'a.csv' JOIN [b.xlsx#S], (\"c\"\"d.json\")) /* ; */ SELECT * FROM t; -- x")
	f.Fuzz(func(t *testing.T, query string) {
		if s, err := readStatement(query); err == nil && slices.Contains(sqlTokens().FindAllString(s.text, -1), ";") {
			t.Fatalf("a second statement could run: %q", s.text)
		}
	})
}
