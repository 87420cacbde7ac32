package data_test

import (
	"archive/zip"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
)

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestOneTableInEveryForm(t *testing.T) {
	const (
		clean = "일자,지역,매출\n2026-03-01,서울,1200000\n2026-03-15,힣,-500\n"
		want  = `일자 지역 매출 | 2026-03-01 "서울" 1200000 | 2026-03-15 "힣" -500`
	)
	day := func(n int) time.Time { return time.Date(2026, 3, n, 0, 0, 0, 0, time.UTC) }
	rows := [][]any{{"일자", "지역", "매출"}, {day(1), "서울", 1200000}, {day(15), "힣", -500}}
	var examples []example
	for name, content := range map[string]string{
		"clean":           clean,
		"CP949":           encode(t, korean.EUCKR, clean),
		"UTF-16 and tabs": encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(clean, ",", "\t")),
		"BOM and CRLF":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"lone CRs":        strings.ReplaceAll(clean, "\n", "\r"),
		"double spacing":  strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"NFD":             norm.NFD.String(strings.ReplaceAll(clean, "00\n", "00원\n") + "합계,,1199500\n"),
		"sep line":        "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"code fence":      "```csv\n" + clean + "```\n",
		"semicolons":      "일자;지역;매출\n2026. 3. 1.;서울;1,200,000원\n2026. 3. 15.;힣;(500)\n",
		"padding":         " 일자 , 지역\u00a0, 매출 \n2026년 3월 1일 , 서울, \"₩1,200,000\" \n2026/3/15(일), 힣,-₩500\n",
		"titles":          "3월 매출,,\n작성자,홍길동,\n기준일,2026-03-31,\n,,(단위: 원)\n" + clean + ",,\n※ 부가세 별도,,\n",
		"details":         "기간,3월,부서,영업\n\n" + clean,
		"offset":          ",,,,\n,일자,지역,매출,\n,01 Mar 2026,서울,1200000.00,\n,,,,\n,\"March 15, 2026\",힣,500-,\n",
		"units":           "일자,지역,매출\n,,(원)\n2026-03-01,서울,1.2E+6\n2026-03-15,힣,−５００\n",
		"total":           clean + "합 계,,\"1,199,500\"\n",
		"bare total":      clean + ",,1199500\n",
		"joined files":    "일자,지역,매출\n01/03/2026,서울,1200000\n일자,지역,매출\n15/03/2026,힣,-500\n",
		"JSON":            `{"data": [{"일자": "2026-03-01", "지역": "서울", "매출": 1200000}, {"매출": "-500", "지역": "힣", "일자": "2026-03-15"}]}`,
		"JSON lines":      "{\"일자\": \"2026-03-01\", \"지역\": \"서울\", \"매출\": 1.2e6}\n{\"일자\": \"2026-03-15\", \"지역\": \"힣\", \"매출\": -500}",
		"XLSX":            workbook(t, rows, nil),
		"XLSX of 1904": workbook(t, rows[:1], func(f *excelize.File) error {
			return errors.Join(f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}),
				f.SetSheetRow("Sheet1", "A2", &rows[1]), f.SetSheetRow("Sheet1", "A3", &rows[2]))
		}),
		"XLSX with a merged title": workbook(t, append([][]any{{"3월 매출"}}, rows...), func(f *excelize.File) error { return f.MergeCell("Sheet1", "A1", "C1") }),
	} {
		examples = append(examples, example{name, content, "", want})
	}
	check(t, "table_read", "sales.xls", examples)
}

func TestColumnTypes(t *testing.T) {
	check(t, "table_read", "t.csv", []example{
		{"whole columns", "a,b,c,d\n1,1,TRUE,\n2,2.5,false,\n", "", `a b c d | 1 1.0 true null | 2 2.5 false null`},
		{"identifiers", "zip,card,phone,code,ip\n06236,1234567890123456789,+821012345678,12E3,192.168.100.200\n48058,1,+821012345679,1E5,172.168.100.201\n", "",
			`zip card phone code ip | "06236" "1234567890123456789" "+821012345678" "12E3" "192.168.100.200" | "48058" "1" "+821012345679" "1E5" "172.168.100.201"`},
		{"guarded", "a,b\n=\"12\",1\n", "", `a b | "12" 1`},
		{"months", "a,b\n2026.01,3월\n2026.10,4월\n", "", `a b | "2026.01" "3월" | "2026.10" "4월"`},
		{"kept as text", "a,b\n1.10,1\n", `"text": "A"`, `a b | "1.10" 1`},
		{"a stray makes text", "a,b\nx,1\ny,n/a\nz,3\n", "", `a b | "x" "1" | "y" "n/a" | "z" "3"`},
		{"percent and accounting", "a,b\n12.5%, - \n7%,\" 1,000 \"\n", "", `a b | 0.125 0 | 0.07 1000`},
		{"two currencies", "a,b\nx,$5\ny,₩500\n", "", `a b | "x" "$5" | "y" "₩500"`},
		{"decimal commas", "a;b\n1.234,5;1.200\n2,5;3\n", "", `a b | 1234.5 1200 | 2.5 3`},
		{"decimal commas in Korean", "값;수\n2,5;1.200\n", "", `값 수 | 2.5 1200`},
		{"thousands in Korean", "값;수\nx;1,200\n", "", `값 수 | "x" 1200`},
		{"thousands", "a,b\n\"1,200\",1.200\n", "", `a b | 1200 1.2`},
		{"either mark", "a;b\nx;1.200\n", "", `error: line 2: "1.200" in column "b" can be read in two ways: set decimal`},
		{"mark given", "a;b\nx;1.200\n", `"decimal": "comma"`, `a b | "x" 1200`},
		{"a slip is no decimal comma", "a,b\nx,\"1,200\"\ny,\"3,400\"\nz,\"1,20\"\n", "", `error: line 4: "1,20" in column "b" has a decimal comma`},
		{"either order", "a,b\nx,01/02/2026\n", "", `error: line 2: "01/02/2026" in column "b" can be read in two ways: set dates`},
		{"order given", "a,b\nx,01/02/26\n", `"dates": "mdy"`, `a b | "x" 2026-01-02`},
		{"order shown", "a,b\n1/2/2026,01.02.2026\n1/13/2026,\n", "", `a b | 2026-01-02 2026-02-01 | 2026-01-13 null`},
		{"times", "a,b\n2026. 3. 1. 오후 12:05,2026-03-01T09:00:00+09:00\n2026-03-01 12:30:15 AM,2026-03-01T00:00Z\n", "",
			`a b | 2026-03-01T12:05:00Z 2026-03-01T09:00:00+09:00 | 2026-03-01T00:30:15Z 2026-03-01`},
		{"no such day", "a,b\nx,2026-02-30\n", "", `a b | "x" "2026-02-30"`},
	})
}

func TestLayouts(t *testing.T) {
	check(t, "table_read", "t.csv", []example{
		{"repeated and blank names", "a,a,a_2,,\n1,2,3,4,\n", "", `a a_3 a_2 column_4 | 1 2 3 4`},
		{"an index without a name", ",a\n0,x\n1,y\n", "", `column_1 a | 0 "x" | 1 "y"`},
		{"words only", "Staff,,\nname,team,city\nKim,,Seoul\nLee,Sales,Busan\n", "", `name team city | "Kim" null "Seoul" | "Lee" "Sales" "Busan"`},
		{"years as names", "Sales\nregion,2025,2026\nSeoul,5,6\nBusan,7,8\n", "", `region 2025 2026 | "Seoul" 5 6 | "Busan" 7 8`},
		{"groups", "지역,1월,,2월,\n,수량,금액,수량,금액\n서울,1,2,3,5\n부산,1,2,3,5\n", "", `지역 1월 수량 1월 금액 2월 수량 2월 금액 | "서울" 1 2 3 5 | "부산" 1 2 3 5`},
		{"HTML from a business system", "<html><table><tr><td colspan=3>매출</table><table><tr><th>지역<th>코드<th>금액</table>" +
			"<table><tr><td rowspan=2><b>서울</b>\n 본점<td>007<td>1,200&nbsp;<tr><td>A&amp;B<td>30</table>", "", `지역 코드 금액 | "서울 본점" "007" 1200 | "서울 본점" "A&B" 30`},
		{"two HTML tables", strings.Repeat("<table><tr><td>a<td>b<tr><td>1<td>2</table>", 2), "", "error: the file is a web page or XML, and not one table"},
		{"a first row of words", "a,b\nx,n/a\ny,2\nz,3\n", "", `a b | "x" "n/a" | "y" "2" | "z" "3"`},
		{"no header", "x,5\ny,7\n", "", `error: line 1: it looks like data`},
		{"no header, as said", "x,5\ny,7\n", `"header": 0`, `column_1 column_2 | "x" 5 | "y" 7`},
		{"header given", "p,q\nx,5\ny,7\n", `"header": 2`, `x 5 | "y" 7`},
		{"header only", "a,b\n", "", `a b`},
		{"one column", "amount\n1,200,000\n1,500\n", "", `amount | 1200000 | 1500`},
		{"one column of words", "name\nKim, Jr\nLee\nPark\n", "", `name | "Kim, Jr" | "Lee" | "Park"`},
		{"uneven", "a,b,c\n1,x\n2,y,z,late\n", "", `a b c column_4 | 1 "x" null null | 2 "y" "z" "late"`},
		{"unquoted thousands", "a,b,c\nx,5,\ny,1,200,\n", "", `error: line 3: 4 cells under 3 column names: if "1,200" is one value`},
		{"unquoted thousands throughout", "a,b\nx,1,500\ny,1,200\n", "", `error: line 2: 3 cells under 2 column names`},
		{"quotes", "a,b\n\"x \"\"y\"\"\r\nz\",5\" nail\n\"Big\" box,\"\"\n", "", `a b | "x \"y\"\nz" "5\" nail" | "\"Big\" box" null`},
		{"an open quote", "a,b\n\"1\n2\",3\n\"x,4\n", "", `error: line 4: a quote opens and is never closed`},
		{"limit", "a\n1\n2\nx\n", `"limit": 1`, `a | "1"`},
	})
}

func TestWorkbooks(t *testing.T) {
	styled := func(f *excelize.File, cell, code string) error {
		id, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
		return errors.Join(err, f.SetCellStyle("Sheet1", cell, cell, id))
	}
	sheets := workbook(t, [][]any{{"Read me"}}, func(f *excelize.File) error {
		_, err := f.NewSheet("매출 & Co")
		return errors.Join(err, f.SetSheetRow("매출 & Co", "B2", &[]any{"a", "b"}), f.SetSheetRow("매출 & Co", "B3", &[]any{"x", 1}))
	})
	merged := workbook(t, [][]any{{"region", "sales"}, {nil, "item", "fee"}, {"Seoul", "pen", 30}, {nil, "ink"}, {"Busan", "pen", 5}}, func(f *excelize.File) error {
		return errors.Join(f.MergeCell("Sheet1", "A1", "A2"), f.MergeCell("Sheet1", "B1", "C1"), f.MergeCell("Sheet1", "A3", "A4"), f.MergeCell("Sheet1", "C3", "C4"))
	})
	check(t, "table_read", "t.xlsx", []example{
		{"past the cover", sheets, "", `a b | "x" 1`},
		{"by name", sheets, `"sheet": " sheet1"`, `Read me`},
		{"by number", sheets, `"sheet": 2`, `a b | "x" 1`},
		{"unknown sheet", sheets, `"sheet": "Shet1"`, `error: no sheet "Shet1" (did you mean "Sheet1"?)`},
		{"merged", merged, "", `region item fee | "Seoul" "pen" 30 | "Seoul" "ink" null | "Busan" "pen" 5`},
		{"formats", workbook(t, [][]any{{"zip", "day", "time", "days", "noise"}, {6236, 46082, 0.375, 3, 0.30000000000000004}}, func(f *excelize.File) error {
			return errors.Join(styled(f, "A2", "00000"), styled(f, "B2", `yyyy"년" m"월" d"일"`), styled(f, "C2", "h:mm"), styled(f, "D2", `[Red]0" days"`))
		}), "", `zip day time days noise | "06236" 2026-03-01 "09:00:00" 3 0.3`},
		{"a cached result", handMade(t, `<x:row><x:c t="inlineStr"><x:is><x:r><x:t>a&amp;</x:t></x:r><x:r><x:t><![CDATA[<b>]]></x:t></x:r><x:rPh><x:t>no</x:t></x:rPh></x:is></x:c></x:row>`+
			`<x:row><x:c><x:f>1&gt;0</x:f><x:v>42</x:v></x:c></x:row>`), "", `a&<b> | 42`},
	})
	check(t, "data_pivot", "t.xlsx", []example{
		{"a merged amount counts once", merged, `"rows": "region", "values": {"fee": "sum"}`, `region fee | "Busan" 5 | "Seoul" 30`},
		{"no cached result", handMade(t, `<x:row><x:c t="str"><x:v>a</x:v></x:c></x:row><x:row><x:c><x:f>1+1</x:f></x:c></x:row>`), `"values": {"a": "sum"}`,
			`error: row 2: "=1+1" in column "a" is a formula without a result`},
	})
}

// handMade is the least that makes a workbook of the given rows.
func handMade(t testing.TB, rows string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Type="x/officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="s.xml"/></Relationships>`,
		"xl/s.xml":                   `<x:worksheet><x:sheetData>` + rows + `</x:sheetData></x:worksheet>`,
	} {
		part, err := archive.Create(name)
		if err == nil {
			_, err = part.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestUnreadableFiles(t *testing.T) {
	whole := workbook(t, [][]any{{"a"}, {1}}, nil)
	locked, err := excelize.Encrypt([]byte(whole), &excelize.Options{Password: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	check(t, "table_read", "t.xlsx", []example{
		{"Fasoo", "\x9b DRMONE  This Document is encrypted", "", "error: the file is DRM-protected"},
		{"SoftCamp", "SCDSA004\x00\x01", "", "error: the file is DRM-protected"},
		{"password", string(locked), "", "error: the file is password-protected"},
		{"old", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "", "error: the file is in an old binary format"},
		{"cut short", whole[:len(whole)/2], "", "error: the file is damaged or cut short"},
		{"bomb", handMade(t, strings.Repeat(" ", 40<<20)), "", "error: the file unpacks to more than 200 times its size"},
		{"web page", "<html><table>", "", "error: the file is a web page"},
		{"empty", " \n", "", "error: the file is empty"},
		{"bad JSON", "[{\"a\": 1},\n{\"a\": }]", "", "error: line 2: not valid JSON"},
	})
}

func TestNotesSayWhatHappened(t *testing.T) {
	result, err := run(t, "table_read", "t.csv", "Title\na,b,c\nx,1,5\ny,2,n/a\nz,3,6\nTotal,6,\n", `"limit": 1`)
	notes, _ := value.Text(result.Get("notes"))
	for _, want := range []string{"line 2 as the header", "totals, footnotes or repeated headers: line 6", `is text, because of line 4: \"n/a\"`} {
		if !strings.Contains(notes, want) {
			t.Errorf("notes %s lack %s (%v)", notes, want, err)
		}
	}
	if result.Get("count") != 3 {
		t.Errorf("count is %v, want 3", result.Get("count"))
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"T\na,b\n\"x\"\"\",1.5\nTotal,1.5\n", "a;b\n(1.200,5 €);1/2/2026 3:04 PM+09\n", `[{"a":[1],"b":"2026. 3. 1."}]`, `<row r="2"><c r="B2" t="b"><v>1</v></c></row><mergeCell ref="B2:B9"/>`} {
		f.Add(seed, seed[0] == '<')
	}
	f.Fuzz(func(t *testing.T, content string, asSheet bool) {
		if asSheet {
			content = handMade(t, content)
		}
		result, err := run(t, "table_read", "t.csv", content, "")
		_, pivotErr := run(t, "data_pivot", "t.csv", content, `"rows": "a", "values": {"b": ["min", "median", "sum"]}`)
		if all := errors.Join(err, pivotErr); all != nil && strings.Contains(all.Error(), "internal error") {
			t.Fatal(all)
		}
		seen := map[any]bool{}
		for _, name := range value.Field[[]any](result, "columns") {
			if seen[name] {
				t.Fatalf("two columns are called %q", name)
			}
			seen[name] = true
		}
	})
}
