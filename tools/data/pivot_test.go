package data_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"ax/dsl/value"
)

const byRegion = `"rows": ["region"], "values": {"amount": "sum"}`

func TestPivot(t *testing.T) {
	const sales = "Region ,month,Unit Price,amount,day\nSeoul,10월,5,0.1,2026-10-02\nBusan,2월,7,30,2026-02-01\nseoul,2월,6,0.2,2026. 2. 9.\nBusan,2월,7,,2026-02-03\n,2월,1,4,\n"
	check(t, "data_pivot", "t.csv", []example{
		{"exact", sales, byRegion, `region amount | "Busan" 30 | "Seoul" 0.3 | null 4`},
		{"case", sales, byRegion + `, "match_case": true`, `region amount | "Busan" 30 | "Seoul" 0.1 | "seoul" 0.2 | null 4`},
		{"several", sales, `"values": {"unit_price": ["avg", "median", "min", "max", "distinct"], "amount": "count", "*": "count", "day": "max", "month": ["first", "last"]}`,
			`unit_price_avg unit_price_median unit_price_min unit_price_max unit_price_distinct amount count day month_first month_last | 5.2 6 1 7 4 4 5 2026-10-02 "10월" "2월"`},
		{"across", sales, byRegion + `, "columns": "month"`, `region 2월 10월 | "Busan" 30 null | "Seoul" 0.2 0.1 | null 4 null`},
		{"counts by default", sales, `"rows": "month", "sort": "count"`, `month count | "10월" 1 | "2월" 4`},
		{"sorted", sales, byRegion + `, "sort": ["-Amount"]`, `region amount | "Busan" 30 | null 4 | "Seoul" 0.3`},
		{"spellings of a day", "day,n\n2026-03-01,1\n2026. 3. 1.,2\n", `"rows": "day", "values": {"n": "sum", "day": "count"}`, `day n day_count | 2026-03-01 3 2`},
		{"past an int", "region,amount\n" + strings.Repeat("a,900000000000000001\n", 20) + strings.Repeat("a,-900000000000000000\n", 20), byRegion, `region amount | "a" 20`},
		{"no rows", "region,amount\n", byRegion, `region amount`},
		{"no rows, no groups", "region,amount\n", `"values": {"amount": ["sum", "mean"]}`, `amount_sum amount_mean | 0 null`},
		{"unknown column", sales, `"rows": "regoin"`, `error: no column "regoin" (did you mean "Region"?)`},
		{"unknown function", sales, `"values": {"amount": "summ"}`, `error: values: amount: unknown function "summ" (did you mean "sum"?)`},
		{"not a number", "region,amount\na,1\n\nb,n/a\n", byRegion, `error: line 4: "n/a" in column "amount" is not a number`},
		{"not a number, for max", "amount\n9\n10\n?\n", `"values": {"amount": "max"}`, `error: line 4: "?" in column "amount" is not a number`},
		{"two currencies", "region,amount\na,$1\nb,2원\n", byRegion, `error: line 3: "2원" in column "amount" has another unit`},
	})
}

func TestPivotOfValues(t *testing.T) {
	check(t, "data_pivot", "", []example{
		{"text stays text", "", byRegion + `, "data": [{"region": "12", "amount": 0.1}, {"amount": "1,000.2", "region": "12"}]`, `region amount | "12" 1000.3`},
		{"empty", "", byRegion + `, "data": []`, `region amount`},
		{"not a number", "", byRegion + `, "data": [{"region": "a", "amount": true}]`, `error: item 1: "true" in column "amount" is not a number`},
		{"no source", "", byRegion, `error: give either path or data`},
	})
}

func TestTotalsAreNeverCountedTwice(t *testing.T) {
	const head, want = "region,amount\n", `region amount | "a" 30 | "b" 5`
	check(t, "data_pivot", "t.csv", []example{
		{"bottom", head + "a,10\na,20\nb,5\nGrand Total,35\n", byRegion, want},
		{"with a unit", head + "a,10\na,20\nb,5\n합계(원),35\n", byRegion, want},
		{"top", head + "전체,35\na,10\na,20\nb,5\n", byRegion, want},
		{"subtotals", head + "a,10\na,20\na Total,30\nb,5\nb 소계,5\n총계,35\n", byRegion, want},
		{"stale", head + "a,30\nb,5\nTotal,99\n", byRegion, `error: line 4: "Total" looks like a total, but is not the sum`},
		{"stale, dropped", head + "a,30\nb,5\nTotal,99\n", byRegion + `, "totals": "drop"`, want},
		{"kept", head + "a,30\nb,5\nTotal,35\n", byRegion + `, "totals": "keep"`, want + ` | "Total" 35`},
		{"a product", head + "a,5\nTotal Care,5\n탄소계,7\n", byRegion, `region amount | "a" 5 | "Total Care" 5 | "탄소계" 7`},
		{"a sum by chance", head + "a,10\na,20\nb,30\n", byRegion, `region amount | "a" 30 | "b" 30`},
		{"an unknown label", head + "a,4\na,6\na,9\na,11\nb,5\nInsgesamt,35\n", byRegion, `error: line 7: "Insgesamt" has the sums of the rows above it`},
	})
	check(t, "table_read", "t.csv", []example{
		{"a company", head + "Shell,5\nTotal,5\nTotal,8\n", "", `region amount | "Shell" 5 | "Total" 5 | "Total" 8`},
	})
}

// However a table is written, its sums are those of the cents that it was made from.
func TestSumsDoNotDependOnSpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for range 300 {
		separator, end, unit := pick(",", ";", "\t"), pick("\n", "\r\n"), pick("", "$", "€")
		marks := strings.NewReplacer(",", pick(",", ""))
		if separator == ";" && random.IntN(2) == 0 {
			marks = strings.NewReplacer(",", pick(".", "\u00a0", ""), ".", ",")
		}
		line := func(label string, cents int64) string {
			size := max(cents, -cents)
			text := unit + marks.Replace(fmt.Sprintf("%s.%02d", humanize.Comma(size/100), size%100))
			if cents < 0 {
				text = fmt.Sprintf(pick("-%s", "(%s)", "%s-"), text)
			}
			return fmt.Sprintf(pick(`%s%s"%s"`, `"%s"%s "%s" `), label, separator, text) + end + pick("", "", "", end, separator+end)
		}
		content := pick("", "Sales"+end, "Sales, March"+end+end) + pick("region", " REGION ") + separator + "amount" + end
		sums, total := map[string]int64{}, int64(0)
		for range 2 + random.IntN(30) {
			region, cents := pick("north", "south", "서울"), random.Int64N(1e9)-1e8
			content, sums[region], total = content+line(region, cents), sums[region]+cents, total+cents
		}
		content += pick("", line(pick("Total", "합계", ""), total))
		result, err := run(t, "data_pivot", "t.csv", content, byRegion)
		rows := value.Field[[]any](result, "rows")
		if err != nil || len(rows) != len(sums) {
			t.Fatalf("%q gave %s", content, show(result, err))
		}
		for _, row := range rows {
			cells := row.(value.Map).Values()
			want, _ := strconv.ParseFloat(fmt.Sprint(sums[cells[0].(string)], "e-2"), 64)
			if !value.Equal(cells[1], want) {
				t.Fatalf("%q gave %v, want %v", content, cells, want)
			}
		}
	}
}

func BenchmarkPivot(b *testing.B) {
	var content strings.Builder
	content.WriteString("date,region,product,amount\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&content, "2026-03-%02d,지역%d,Product %d,%d.%02d\n", i%28+1, i%8, i%200, i%99991, i%100)
	}
	for b.Loop() {
		if _, err := run(b, "data_pivot", "t.csv", content.String(), byRegion); err != nil {
			b.Fatal(err)
		}
	}
}
