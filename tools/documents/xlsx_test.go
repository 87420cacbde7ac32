package documents_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/data"
	"ax/tools/documents"
)

func run(dir, tool string, args value.Map) (value.Map, error) {
	result, err := tools.NewRegistry(documents.Tools(), data.Tools())[tool].Run(context.Background(), &tools.Call{Dir: dir}, args)
	m, _ := result.(value.Map)
	return m, err
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var outFile = value.MapOf("path", "out/r.xlsx")

func arguments(json string) value.Map {
	return value.Merge(outFile, must(value.ParseJSON([]byte("{"+json+"}"))).(value.Map))
}

// create writes a workbook, which must pass the gate, and opens it with excelize.
func create(t *testing.T, args value.Map) (dir string, book *excelize.File) {
	t.Helper()
	dir = t.TempDir()
	must(run(dir, "xlsx_create", args))
	if findings := must(run(dir, "document_check", outFile)).Get("findings").([]any); len(findings) > 0 {
		t.Fatal(findings)
	}
	book = must(excelize.OpenFile(filepath.Join(dir, "out/r.xlsx")))
	t.Cleanup(func() { book.Close() })
	return dir, book
}

func equal(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("\n got %v\nwant %s", got, want)
	}
}

func TestReport(t *testing.T) {
	dir, book := create(t, arguments(`"title": "3월 매출", "sheet": "Kim's", "totals": true, "formats": {"RATE": "0.0%"}, "rows": [
		{"거래처": "주식회사 한빛상사", "day": "2026-03-01", "year": 2026, "zip": "06236", "1월": 1200000, "fee": 0.1, "rate": 0.985},
		{"거래처": "=1+1", "day": "2026-03-02", "year": 2026, "zip": "48058", "1월": -500, "fee": 0.2, "card": 1234567890123456789}]`))
	const sheet = "Kim's"
	equal(t, must(book.GetRows(sheet)), "[[3월 매출] [거래처 day year zip 1월 fee rate card] [주식회사 한빛상사 2026-03-01 2026 06236 1,200,000 0.1 98.5%] "+
		"[=1+1 2026-03-02 2026 48058 -500 0.2  1234567890123456789] [합계    1,199,500 0.3]]")
	equal(t, must(book.GetCellValue(sheet, "B3", excelize.Options{RawCellValue: true})), "46082")
	equal(t, must(book.GetCellFormula(sheet, "A4")), "")
	equal(t, must(book.GetCellFormula(sheet, "E5")), "SUBTOTAL(109,E3:E4)")
	equal(t, must(book.GetColWidth(sheet, "A")) > 17, "true")
	panes := must(book.GetPanes(sheet))
	equal(t, []any{panes.Freeze, panes.YSplit}, "[true 2]")
	equal(t, book.GetDefinedName()[0].RefersTo, "'Kim''s'!$A$2:$H$4")
	equal(t, must(run(dir, "table_read", outFile)).Get("count"), "2")
}

func TestListsSheetsAndFormulas(t *testing.T) {
	_, book := create(t, arguments(`"formulas": true, "sheets": [
		{"rows": [["item", "n", "twice"], ["a", 2, "=B2*2"], ["b", 3]], "totals": ["n", "twice"]},
		{"sheet": "Picked", "columns": ["B", "a"], "rows": [{"a": true, "b": [1, 2], "c": 3}]},
		{"columns": ["x", "y"], "rows": [[1, 2]]}]`))
	equal(t, book.GetSheetList(), "[Sheet1 Picked Sheet3]")
	equal(t, must(book.CalcCellValue("Sheet1", "C4")), "4")
	equal(t, must(book.GetRows("Picked")), "[[B a] [[1,2] TRUE]]")
	equal(t, must(book.GetRows("Sheet3")), "[[x y] [1 2]]")
}

func TestRefusalsWriteNothing(t *testing.T) {
	const rows = `"rows": [{"a": "x", "amount": 1}]`
	for want, args := range map[string]value.Map{
		"must end in .xlsx":                arguments(rows + `, "path": "out/r.xls"`),
		"must have 1 to 31 characters":     arguments(rows + `, "sheet": "` + strings.Repeat("가", 32) + `"`),
		"may not contain":                  arguments(rows + `, "sheet": "3/1"`),
		`two sheets are called "A"`:        arguments(`"sheets": [{"sheet": "a", ` + rows + `}, {"sheet": "A", ` + rows + `}]`),
		"inside each of them":              arguments(rows + `, "sheets": [{` + rows + `}]`),
		`did you mean "amount"`:            arguments(rows + `, "columns": ["amuont"]`),
		`is the text "x", not a number`:    arguments(rows + `, "totals": "a"`),
		"is not an Excel format":           arguments(rows + `, "formats": {"amount": "currency"}`),
		"nothing to write":                 arguments(`"rows": []`),
		"all maps or all lists":            arguments(`"rows": [{"a": 1}, [1]]`),
		"row 2 has 2 cells":                arguments(`"rows": [["a"], [1, 2]]`),
		"do not pair up":                   arguments(`"formulas": true, "rows": [{"a": "=SUM(1"}]`),
		"Excel's limit for a cell":         arguments(`"rows": [{"a": "` + strings.Repeat("x", 32768) + `"}]`),
		"cell A2: Excel has no number NaN": outFile.With("rows", []any{value.MapOf("a", math.NaN())}),
		"Excel's limit is 1048576":         outFile.With("rows", slices.Repeat([]any{[]any{1}}, 1<<20+1)),
	} {
		dir := t.TempDir()
		if _, err := run(dir, "xlsx_create", args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if left, _ := os.ReadDir(filepath.Join(dir, "out")); len(left) > 0 {
			t.Errorf("%s: left %v", want, left)
		}
	}
}

// What is written is what table_read and excelize read back.
func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"=", "+", "@", "<", "&amp;", `"`, "'", "_x0041_", "_x", "_x0041", "\x01", "\t", "\n", " ", "힣", "😀", "]]>", "1"}
	keys := value.NewKeys("text", "whole", "real", "when", "flag")
	var rows []any
	for range 500 {
		text := pieces[random.IntN(3)]
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		rows = append(rows, keys.Map(text+"z", random.IntN(1e15)-5e14, float64(random.IntN(1e12))/1e4, time.Unix(random.Int64N(6e9)-2e9, 0).UTC(), random.IntN(2) == 0))
	}
	dir, book := create(t, outFile.With("rows", rows))
	read, other := must(run(dir, "table_read", outFile)).Get("rows").([]any), must(book.GetRows("Sheet1"))
	for i, row := range rows {
		if !value.Equal(read[i], row) || other[i+1][0] != row.(value.Map).Get("text") {
			t.Fatalf("wrote %s, read %s and %q", value.Encode(nil, row), value.Encode(nil, read[i]), other[i+1][0])
		}
	}
}

func BenchmarkCreate(b *testing.B) {
	keys := value.NewKeys("date", "region", "customer", "qty", "amount")
	rows := make([]any, 100_000)
	for i := range rows {
		rows[i] = keys.Map(time.Date(2026, 1, i%365, 0, 0, 0, 0, time.UTC), fmt.Sprint("지역", i%8), fmt.Sprint("C", i), i%50, float64(i)/4)
	}
	for dir := b.TempDir(); b.Loop(); {
		must(run(dir, "xlsx_create", outFile.With("rows", rows)))
	}
}
