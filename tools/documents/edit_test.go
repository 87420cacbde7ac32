package documents_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"ax/dsl/value"
)

// changedParts names the parts in which two files differ.
func (d desk) changedParts(a, b string) []string {
	before, after := d.parts(a), d.parts(b)
	var names []string
	for name := range before {
		if after[name] != before[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestDocxEditKeepsAllElse(t *testing.T) {
	body := "<!-- note --><w:p w:x='1'><w:r><w:t>Total: </w:t></w:r>\r\n<w:r><w:rPr><w:b /></w:rPr>%s</w:r><w:r><w:t>&#32;won</w:t></w:r></w:p>"
	d := newDesk(t, "a.docx", docx(fmt.Sprintf(body, "<w:t>100</w:t>"), linkedParts("header", para("x"))...))
	d.call("docx_edit", `"path": "a.docx", "old": "Total: 100 won", "new": "Total: <25 won", "output": "b.docx"`)
	equal(t, d.changedParts("a.docx", "b.docx"), "[word/document.xml]")
	equal(t, d.parts("b.docx")["word/document.xml"], "<w:document>"+fmt.Sprintf(body, `<w:t xml:space="preserve">&lt;25</w:t>`)+"</w:document>")
}

func TestDocxEdit(t *testing.T) {
	box := `<w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing><w:txbxContent>%s</w:txbxContent></w:drawing></mc:Choice><mc:Fallback>%[1]s</mc:Fallback></mc:AlternateContent></w:r></w:p>`
	d := newDesk(t, "a.docx", docx("<w:body>"+para("It’s\u00a0A")+para("drop")+fmt.Sprintf(box, para("bo", "x"))+"<w:sectPr/></w:body>", linkedParts("footer", para("A"))...))
	before := d.bytes("a.docx")
	d.refuses("docx_edit", `"path": "a.docx", "old": "A", "new": "B"`, "occurs 2 times")
	d.refuses("docx_edit", `"path": "a.docx", "old": "none", "new": "B"`, `"none" was not found`)
	d.refuses("docx_edit", `"path": "a.docx", "old": "drop"`, "give either new")
	d.refuses("pptx_edit", `"path": "a.docx", "old": "drop", "new": ""`, "is a document, not a presentation")
	equal(t, d.bytes("a.docx") == before, "true")
	for _, args := range []string{`"old": "It's A", "insert": "1st\n2nd"`, `"old": "A", "new": "B\tC", "all": true`, `"old": "drop", "new": ""`, `"old": "box", "new": "상자"`, `"insert": "end"`} {
		d.call("docx_edit", `"path": "a.docx", `+args)
	}
	equal(t, d.text("a.docx"), "It’s\u00a0B\tC\n\n1st\n\n2nd\n\n상자\n\nend\n\n> Footer: B\tC\n")
	xml := d.parts("a.docx")["word/document.xml"]
	equal(t, []any{strings.Count(xml, "상자"), strings.Count(xml, "<w:p>"), strings.HasSuffix(xml, "<w:sectPr/></w:body></w:document>")}, "[2 7 true]")
}

func TestTemplateFindsPlaceholdersHoweverTheyAreSplit(t *testing.T) {
	d := newDesk(t)
	rapid.Check(t, func(t *rapid.T) {
		var runs []string
		for _, r := range "[{{ 이름 }}{{b}}|{{b}}]" {
			if len(runs) == 0 || rapid.Bool().Draw(t, "split") {
				runs = append(runs, "")
			}
			runs[len(runs)-1] += string(r)
		}
		text := rapid.SampledFrom([]string{"", "{{b}}", "</w:t>&amp;", "a\nb", "_x0041_", "$1"}).Draw(t, "value")
		d.put("a.docx", docx(para(runs...)))
		d.put("a.pptx", pptx("<p:sld><p:txBody>"+strings.ReplaceAll(para(runs...), "w:", "a:")+"</p:txBody></p:sld>"))
		for _, kind := range []string{".docx", ".pptx"} {
			must(run(d.dir, "template_fill", value.MapOf("path", "a"+kind, "output", "b"+kind, "values", value.MapOf("이름", text, "b", 7))))
			if got := d.text("b" + kind); !strings.HasSuffix(got, "["+text+"7|7]\n") {
				t.Fatalf("%s: got %q", kind, got)
			}
		}
	})
}

func TestTemplateLists(t *testing.T) {
	d := newDesk(t, "a.docx", docx("<w:tbl>"+tableRow(para("h"), para("i"))+tableRow(para("{{items.name}}"), para("{{items.No.}} {{unit}}"))+"</w:tbl>"+para("{{tags}}")+para("To {{tags}}; {{tags.2}}")))
	const files = `"path": "a.docx", "output": "b.docx", `
	d.call("template_fill", files+`"values": {"items": [{"name": "a", "No.": 1}, {"name": null, "No.": 2}], "Unit": "kg", "tags": ["x", "y"]}`)
	equal(t, d.text("b.docx"), "| h | i |\n| --- | --- |\n| a | 1 kg |\n|  | 2 kg |\n\nx\n\ny\n\nTo x, y; y\n")
	d.call("template_fill", files+`"values": {"items": [], "tags": ["x", "y"]}`)
	equal(t, strings.Count(d.parts("b.docx")["word/document.xml"], "<w:tr>"), "1")
	d.refuses("template_fill", files+`"values": {"items": [{"names": 1, "No.": 2}], "tags": [1, 2]}`, `a.docx: no value for {{items.name}} (there is one for "names"); no value for {{unit}}`)
	d.refuses("template_fill", `"path": "a.docx", "output": "./a.docx", "values": {}`, "would overwrite the template")
}

func TestAWordTemplateBecomesADocument(t *testing.T) {
	d := newDesk(t, "a.dotx", zipOf("[Content_Types].xml", `<Types><Override ContentType="x.template.main+xml"/></Types>`,
		"_rels/.rels", link("a", "officeDocument", "document.xml"), "document.xml", "<d>"+para("{{a}}")+"</d>"))
	d.call("template_fill", `"path": "a.dotx", "output": "b.docx", "values": {"a": 1}`)
	equal(t, d.parts("b.docx")["[Content_Types].xml"], `<Types><Override ContentType="x.document.main+xml"/></Types>`)
	d.refuses("template_fill", `"path": "a.dotx", "output": "b.pdf", "values": {"a": 1}`, "must end in .dotx")
}

func (d desk) book(name string) *excelize.File {
	book := must(excelize.OpenFile(filepath.Join(d.dir, name)))
	d.Cleanup(func() { book.Close() })
	return book
}

func TestXlsxEditDropsJustTheStaleResults(t *testing.T) {
	d := newDesk(t, "a.xlsx", xlsx(`<sheetData><row r="1"><c r="A1"><v>1</v></c><c r="B1"><f t="shared" si="0" ref="B1:B2">A1*2</f><v>2</v></c><c r="C1"><f>SUM(S!B:B)</f><v>8</v></c>`+
		`<c r="D1"><f t="array" ref="D1:D2">A1:A2</f><v>1</v></c></row><row r="2"><c r="A2"><v>3</v></c><c r="B2"><f t="shared" si="0"/><v>6</v></c><c r="C2" t="str"><f>"A2"&amp;B1</f><v>A22</v></c><c r="D2"><v>3</v></c></row></sheetData>`))
	equal(t, d.call("xlsx_edit", `"path": "a.xlsx", "cells": {"a2": 5, "E2": "=1+1"}, "output": "b.xlsx"`).Get("uncalculated"), "1")
	equal(t, strings.SplitAfterN(d.text("b.xlsx"), "--- |\n", 2)[1], "| 1 | 1 | 2 | 12 | =A1:A2 |  |\n| 2 | 5 | 10 | A22 |  | =1+1 |\n")
	equal(t, strings.Contains(d.parts("b.xlsx")["xl/s.xml"], `<c r="E2" t="inlineStr">`), "true")
	equal(t, strings.Contains(d.parts("b.xlsx")["xl/workbook.xml"], `</sheets><calcPr fullCalcOnLoad="1"/>`), "true")

	d.call("xlsx_edit", `"path": "a.xlsx", "cells": {"B1": "=A1*3"}, "formulas": true, "output": "b.xlsx"`)
	equal(t, []int{strings.Count(d.parts("b.xlsx")["xl/s.xml"], "<f>A1*3</f><v>3</v>"), strings.Count(d.parts("b.xlsx")["xl/s.xml"], "<f>A2*2</f><v>6</v>")}, "[1 1]")
	d.refuses("xlsx_edit", `"path": "a.xlsx", "cells": {"D2": 1}`, "part of the array formula in D1:D2")
	d.refuses("xlsx_edit", `"path": "a.xlsx", "cells": {"total": 1}`, "not a cell's address")
	d.refuses("xlsx_edit", `"path": "a.xlsx", "sheet": "T", "cells": {"A1": 1}`, `no sheet "T"`)
}

func TestXlsxEditAppendsAboveTotals(t *testing.T) {
	d := newDesk(t)
	d.call("xlsx_create", `"path": "a.xlsx", "title": "T", "totals": true, "rows": [{"name": "secret", "day": "2026-03-01", "amount": 1000}, {"name": "b", "day": "2026-03-02", "amount": 2000}]`)
	first := d.call("xlsx_edit", `"path": "a.xlsx", "output": "b.xlsx", "rows": [{"Amount": 4000, "name": "007", "day": "2026-03-03"}, ["d", null, 8000]]`).Get("first_row").(int)
	book := d.book("b.xlsx")
	equal(t, must(book.GetRows("Sheet1"))[first-1:first+1], "[[007 2026-03-03 4,000] [d  8,000]]")
	equal(t, must(book.CalcCellValue("Sheet1", fmt.Sprint("C", first+2))), "15,000")
	equal(t, d.changedParts("a.xlsx", "b.xlsx"), "[xl/workbook.xml xl/worksheets/sheet1.xml]")
	d.refuses("xlsx_edit", `"path": "a.xlsx", "rows": [{"name": "x", "amont": 1}]`, `did you mean "amount"`)

	must(run(d.dir, "xlsx_edit", value.MapOf("path", "b.xlsx", "cells", value.MapOf(fmt.Sprint("A", first-2), time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)))))
	equal(t, []bool{strings.Contains(d.text("b.xlsx"), "| 2026-01-02 |"), strings.Contains(d.parts("b.xlsx")["xl/sharedStrings.xml"], "secret")}, "[true false]")
	d.call("xlsx_edit", `"path": "b.xlsx", "sheet": "새 시트", "new_sheet": true, "rows": [{"a": 1, "b": true}]`)
	equal(t, must(d.book("b.xlsx").GetRows("새 시트")), "[[a b] [1 TRUE]]")
}

func TestXlsxAppendFindsTheEndOfTheData(t *testing.T) {
	const header = `<row><c t="str"><v>a</v></c><c t="str"><v>b</v></c></row><row><c><v>1</v></c><c><v>2</v></c></row>`
	for rest, want := range map[string]string{
		``: "| 3 | 7 | 8 |\n| 4 | 9 |  |\n",
		`<row r="4"><c t="str"><v>remark</v></c></row>`:                      "| 3 | 7 | 8 |\n| 4 | 9 |  |\n| 6 | remark |  |\n",
		`<row r="6"><c r="B6"><f>SUM(B2:B5)</f><v>2</v></c></row>`:           "| 3 | 7 | 8 |\n| 4 | 9 |  |\n| 6 |  | 10 |\n",
		`<row r="4"><c><f>B4*2</f></c><c r="B4"><f>SUM(B2:B3)</f></c></row>`: "| 3 | 7 | 8 |\n| 4 | 9 |  |\n| 5 | 20 | 10 |\n",
		`<row><c><v>3</v></c><c><f>SUM(A$2:A3)</f><v>4</v></c></row>`:        "| 3 | 3 | 4 |\n| 4 | 7 | 8 |\n| 5 | 9 | 20 |\n",
	} {
		d := newDesk(t, "a.xlsx", xlsx("<sheetData>"+header+rest+"</sheetData>"))
		d.call("xlsx_edit", `"path": "a.xlsx", "rows": [[7, 8], [9]]`)
		equal(t, strings.SplitAfter(d.text("a.xlsx"), "| 2 | 1 | 2 |\n")[1], want)
	}
}

func TestXlsxEditKeepsAmountsInTheTotal(t *testing.T) {
	d := newDesk(t)
	d.call("xlsx_create", `"path": "a.xlsx", "totals": true, "rows": [{"코드": "10", "금액": 1450000.1}, {"코드": "11", "금액": 1}]`)
	holds(t, d.text("a.xlsx"), "| 합계 | 1450001.1 |")
	d.call("xlsx_edit", `"path": "a.xlsx", "cells": {"B3": "2,000"}, "rows": [{"코드": "12", "금액": "30,000원"}, {"금액": "007"}]`)
	book := d.book("a.xlsx")
	equal(t, must(book.CalcCellValue("Sheet1", "B6")), "1,482,000.1")
	equal(t, must(book.GetCellValue("Sheet1", "B5")), "007")
	equal(t, must(book.GetCellType("Sheet1", "A4")) == excelize.CellTypeInlineString, "true")
}
