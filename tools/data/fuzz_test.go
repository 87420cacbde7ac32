package data_test

import (
	"strings"
	"testing"

	"ax/dsl/value"
)

// FuzzDocumentsAndDates covers the readers of JSON, YAML, XML, Markdown tables and date arithmetic.
func FuzzDocumentsAndDates(f *testing.F) {
	for _, seed := range []string{
		"a: &a {b: [1, 2026-03-01]}\nc: {<<: *a}\n---\n- 1e400", "```json\n{\"a\": 12345678901234567890.5}\n{}\n```", "<?xml version='1.0' encoding='utf-8'?><a b='1'><c>d</c></a>",
		"| a | b |\n|-|-|\n| 1 | x\\|y |", "-1mo 3bd 2h", "2026년 3월 1일 오후 3:04", "%Y년 %-m %j %%",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		quoted, _ := value.AppendJSON(nil, content)
		for _, c := range [][3]string{
			{"json_tool", "a.yaml", ""}, {"json_tool", "a.json", ""}, {"xml_tool", "a.xml", `"xpath": "//*"`}, {"data_convert", "a.md", `"to": "yaml"`},
			{"date_tool", "", `"date": ` + string(quoted)}, {"date_tool", "", `"date": "2026-03-01", "add": ` + string(quoted)},
			{"date_tool", "", `"date": "2026-03-01", "until": ` + string(quoted)}, {"date_tool", "", `"date": "2026-03-01", "format": ` + string(quoted)},
		} {
			result, err := run(t, c[0], c[1], content, c[2])
			if err != nil && strings.Contains(err.Error(), "internal error") && !strings.Contains(content, "internal error") {
				t.Fatalf("%s: %v", c, err)
			} else if _, err := value.Decode(value.Encode(nil, result)); err != nil {
				t.Fatalf("%s: the result cannot be read back from a journal: %v", c, err)
			}
		}
	})
}
