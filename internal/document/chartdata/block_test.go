package chartdata_test

import (
	"fmt"
	"strings"
	"testing"

	"ax/internal/document/chartdata"
)

func TestFormsGiveOneChart(t *testing.T) {
	for _, text := range []string{
		"type: line\ntitle: S\nMonth, S\nJan, 1200\nFeb, 3.5",
		"Type: Line Chart\ntitle: \"S\"\nMonth,S\nJan,\"1,200\"\nFeb,3.5",
		"종류: 꺾은선\n제목: S\n\n| 월 | S |\n|---|--:|\n| Jan | 1,200원 |\n| Feb | 3.5원 |",
		"type: line\ntitle: S\nJan, 1,200\nFeb, 3.5",
		"type: line\ntitle: S\ndata:\n  Jan: 1,200\n  Feb: 3.5",
		"type: line\ntitle: S\nlabels: Jan, Feb\nvalues: 1200, 3.5",
		"type: line\ntitle: S\nlabels: [Jan, Feb]\nseries:\n  - name: S\n    values: [1200, 3.5]",
		"type: line\ntitle: S\ndata:\n  - label: Jan\n    S: 1200\n  - S: 3.5\n    label: Feb",
		`{"type": "line", "title": "S", "data": {"labels": ["Jan", "Feb"], "datasets": [{"label": "S", "data": [1200, 3.5]}]}}`,
		`{"type": "line", "title": "S", "data": [["Month", "S"], ["Jan", 1200], ["Feb", 3.5]]}`,
	} {
		chart, err := chartdata.Parse(t.Context(), "", text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprintln(chart.Type, chart.Title, chart.Labels, chart.Series); got != "line S [Jan Feb] [{S [1200 3.5]}]\n" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestReadingsAndRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"Area, 2025, 2026\nA, 1, \nB, -, 4":  "[A B] [{2025 [1 NaN]} {2026 [NaN 4]}] false",
		"Team, Rate\nA, 12.5%\nTotal, 12.5%": "[A Total] [{Rate [0.125 0.125]}] true",
		"Year, N\n2025, 1.200\n2026, 1.500":  "[2025 2026] [{N [1.2 1.5]}] false",
		"\"A|B\", 5\n\"C: D\", 6":            "[A|B C: D] [{ [5 6]}]",
		"| \"A|B\" | 5 |\n| 27\" | 6 |":      "[A|B 27] [{ [5 6]}]",
		"\"A|B, C\": 5\n\"D\tE\"\t6":         "[A|B, C D",
		"Area, 2026\nA, 1":                   "could be a header or data",
		"A,B\nx,1,200":                       "write numbers without commas",
		"A, B\nx, 3억":                        "is not a number",
		"A, B\nx, 1\ny, B":                   "not a number",
		"A, B, C\nx, 1, 2%":                  "cannot share an axis",
		"A, B\nx, 1\ny, 2%":                  "only some",
		"type: radar\nA, 1":                  "is not one of",
		"type: pie\nA, 1\nB, -1":             "cannot show negative",
		"type: pie\nA, 1, 2":                 "one column of numbers",
		"labels: [a]\nvalues: [1,200]":       "1 labels but 2 values",
		"title: T":                           "there are no rows",
		strings.Repeat("a, 1\n", 2001):       "the limits are",
	} {
		chart, err := chartdata.Parse(t.Context(), "", text)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(chart.Labels, chart.Series, chart.Percent)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.40q\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"type: line\nM, S\n\"A|B\", 1,200", "| a | b |\n|-|-|\n| x | 1% |", "labels: [a]\nseries:\n  - {name: s, values: [1]}", `{"data": [["a", "b"], ["x", 1]]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chart, err := chartdata.Parse(t.Context(), "", text)
		for i := 0; err == nil && i < len(chart.Series); i++ {
			if len(chart.Series[i].Values) != len(chart.Labels) {
				t.Fatalf("the labels and the values differ in number: %+v", chart)
			}
		}
	})
}
