package drafting

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
	"ax/tools"
)

// Whatever the words and the model's choices, the form comes to YAML with states.
func FuzzForm(f *testing.F) {
	for _, seed := range []string{
		"top 2 by total n per k in t.csv where k is 'a: #b' into o.docx", "t.csv k별 n 평균을 엑셀로", "compare t.csv to t.csv", `move *.pdf from "a b/" to C:\x\`,
		"merge the PDFs in in/ to all.pdf", "download http://a.example/b to c.csv", "remind me", "unzip a.zip", "email t.csv to a@example.com", "find x in the a folder",
	} {
		f.Add(seed)
	}
	call := &tools.Call{Dir: f.TempDir()}
	if err := os.WriteFile(filepath.Join(call.Dir, "t.csv"), nil, 0o600); err != nil {
		f.Fatal(err)
	}
	table := value.MapOf("columns", []any{"k", "n", "m"}, "rows", []any{value.MapOf("k", "one", "n", 1, "m", 2.5)})
	f.Fuzz(func(t *testing.T, words string) {
		if !utf8.ValidString(words) {
			return
		}
		args := formArgs{Request: words, Name: "a-b", Tables: []value.Map{table, table}}
		for range 6 {
			result, err := Desk{}.form(t.Context(), call, args)
			if err != nil {
				t.Fatal(err)
			}
			if result.YAML != "" {
				var book struct{ States map[string]any }
				if err := yaml.Unmarshal([]byte(result.YAML), &book); err != nil || len(book.States) == 0 {
					t.Fatalf("%v:\n%s", err, result.YAML)
				}
				return
			}
			for name, schema := range value.Field[value.Map](result.Schema, "properties").All() {
				choices := append([]any{strings.ToUpper(name)}, value.Field[[]any](schema.(value.Map), "enum")...)
				args.Answers = args.Answers.With(name, choices[min(1, len(choices)-1)])
			}
		}
		t.Fatal("the questions never end")
	})
}
