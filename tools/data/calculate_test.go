package data_test

import (
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/data"
)

func TestMathTool(t *testing.T) {
	f := newFolder(t, "math_tool")
	for expression, want := range map[string]string{
		"0.1 + 0.2": "0.3", "1,200,000 × (1 + 10%)": "1320000", "1/3*3": "1", "2/3": "0.66666666666666666667", "-2^2 + 2**-1": "-3.5",
		"2^3^2": "512", "2^100": "1267650600228229401496703205376", "-7 % 3": "2", "round(2.675, 2)": "2.68", "round(-0.5)": "-1",
		"floor(12345, -2)": "12300", "sqrt(2)": "1.4142135623731", "max(100,200)": "200", "sum(1,200, 3,400)": "4600", "round(1,000/3)": "333",
		"단가 * 3 + sum(list, [1, 2])": "3606.3", "median(list)": "1.5",
		"1/(2-2)": "error: division by zero", "9^9^9": "error: limit", "sqrt(-1)": "error: no finite", "sum(1": "error: ) is missing", "sum(": "error: ) is missing",
		"2 3": `error: unexpected "3"`, "sqr(4)": `error: did you mean "sqrt"`, "x": `error: "x" has no value`, "1,20": `error: unexpected ","`,
	} {
		f.gives(`"vars": {"단가": "1,200.1원", "list": [1, null, 2]}, "expression": `+quoted(expression), "text", want)
	}
	f.gives(`"expression": "5 - 5"`, "value", "0")
	f.gives(`"numbers": [4, "1", 2, 5]`, "statistics",
		`{"count":4,"sum":12,"mean":3,"min":1,"q1":1.75,"median":3,"q3":4.25,"max":5,"variance":3.3333333333333335,"stdev":1.82574185835055}`)
	f.gives(`"numbers": [1, "n/a"]`, "", `error: item 2: the text "n/a" is not a number`)
}

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{"round(1,200*(1+10%), 2)", "max([1,2],-3^2)%5", "SELECT a/b FROM ('a.csv', x)"} {
		f.Add(seed)
	}
	registry := tools.NewRegistry(data.Tools())
	f.Fuzz(func(t *testing.T, text string) {
		registry["sql_tool"].Paths(value.MapOf("query", text))
		if _, err := registry["math_tool"].Run(t.Context(), &tools.Call{}, value.MapOf("expression", text)); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Error(err)
		}
	})
}

func TestDateTool(t *testing.T) {
	f := newFolder(t, "date_tool")
	for args, want := range map[string]string{
		`"date": "2026. 1. 31.", "add": "1mo"`:                                                  "2026-02-28",
		`"date": "2024-02-29", "add": "1년 +1 day"`:                                              "2025-03-01",
		`"date": "2026-03-15", "add": "-1 month", "end_of": "month"`:                            "2026-02-28",
		`"date": "20260517", "start_of": "quarter"`:                                             "2026-04-01",
		`"date": "2026-03-01", "start_of": "week"`:                                              "2026-02-23",
		`"date": "2026-02-27", "add": "2bd", "holidays": ["2026-03-02"]`:                        "2026-03-04",
		`"date": "2026-03-02", "add": "-1 business day"`:                                        "2026-02-27",
		`"date": "2026-03-01 오후 2:00", "zone": "KST", "add": "-1h30min"`:                        "2026-03-01T12:30:00+09:00",
		`"date": "2026-07-01 09:00", "zone": "Asia/Seoul", "to_zone": "America/New_York"`:       "2026-06-30T20:00:00-04:00",
		`"date": "2026-03-07 12:00", "zone": "America/New_York", "add": "1d"`:                   "2026-03-08T12:00:00-04:00",
		`"date": "2026-03-01T01:00:00Z", "zone": "America/New_York", "to_zone": "Asia/Kolkata"`: "2026-03-01T06:30:00+05:30",
		`"date": "01/02/2026"`: "error: write it year first", `"add": "3m"`: `error: unknown unit "m"`, `"add": "1.5d"`: "error: not an amount",
		`"zone": "Seoul"`: "error: unknown zone", `"add": "999999y"`: "error: outside the years",
	} {
		f.gives(args, "date", want)
	}
	f.gives(`"date": "2026-02-27", "until": "2026-03-31", "zone": "UTC"`, "until", `{"days":32,"business_days":22,"months":1,"years":0,"hours":768}`)
	f.gives(`"date": "2026-03-01", "format": "%Y년 %-m월"`, "formatted", "2026년 3월")
	f.gives(`"format": "YYYY-MM-DD"`, "formatted", "error: write it like %Y-%m-%d")
	f.gives(`"date": "2026-03-01"`, "weekday", "Sunday")
	f.gives(`"date": "today", "zone": "UTC"`, "date", time.Now().UTC().Format(time.DateOnly))
}
