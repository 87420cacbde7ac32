package documents_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const salesRows = `[["city", "count", "price", "day"], ["Seoul", 2, 4.35, "2026-03-01"], ["부산", 3, 0.1, "2026-12-31"], ["seoul", "n/a", 0.2, null], [null, 5, 1000, null]]`

// noResult stands for a formula that ax must leave to a spreadsheet program.
const noResult = "?"

func TestFormulasGetResultsOrNone(t *testing.T) {
	cases := [][2]string{
		{`-2^2+2^3^2-50%`, "67.5"}, {`1+2*3&"원"`, "7원"}, {`S!C3+S!C4=0.3`, "TRUE"}, {`S!C3+S!C4-0.3`, "0"}, {`1E+3+"12"+TRUE`, "1013"},
		{`S!A5`, "0"}, {`S!A5=""`, "TRUE"}, {`"a""b"&S!A5&-0`, `a"b0`}, {`S!A2=S!A4`, "TRUE"}, {`'S'!$B$2<>2`, "FALSE"},
		{`1/0`, "#DIV/0!"}, {`S!B4+1`, "#VALUE!"}, {`IFERROR(1/0,"-")`, "-"}, {`IF(S!B2>2,1/0)`, "FALSE"}, {`ISERROR(SUM(1,1/0))`, "TRUE"},
		{`sum(S!B:B, 1)`, "11"}, {`AVERAGE(S!B2:B3)`, "2.5"}, {`COUNT(S!B:B)&COUNTA(S!A:A)&MIN(S!B:B)&MAX(S!2:2)`, "34246082"}, {`SUBTOTAL(9,S!B2:B5)`, "10"},
		{`ROUND(1.005,2)`, "1.01"}, {`ROUND(-1250,-2)`, "-1300"}, {`INT(S!C2*100)`, "435"}, {`ROUNDDOWN(1239,-1)&ROUNDUP(-1.01,0)&MOD(-7,3)`, "1230-22"},
		{`SUMIF(S!A:A,"SEOUL",S!C:C)`, "4.55"}, {`COUNTIF(S!A2:A9,"<>seoul")`, "6"}, {`SUMIFS(S!C2:C5,S!B2:B5,">=3",S!A2:A5,"<>")`, "0.1"},
		{`AVERAGEIF(S!B2:B5,">2")`, "4"}, {`SUMPRODUCT(S!B2:B5,S!C2:C5)`, "5009"}, {`AND(S!B2=2,OR(FALSE,NOT(0)))`, "TRUE"},
		{`VLOOKUP("부산",S!A:C,3,0)`, "0.1"}, {`VLOOKUP("x",S!A:C,3,FALSE)`, "#N/A"}, {`VLOOKUP(2.5,S!B2:C3,2)`, "4.35"},
		{`INDEX(S!A:A,MATCH(3,S!B:B,0))`, "부산"}, {`XLOOKUP(9,S!B2:B5,S!A2:A5,"none")`, "none"},
		{`YEAR(S!D3)&MONTH(S!D3)&DAY(S!D3)`, "20261231"}, {`LEFT(S!A3)&MID(S!A2,2,2)&RIGHT(S!A2,9)&LEN(S!A3)`, "부eoSeoul2"},
		{`TODAY()`, noResult}, {`IFERROR(TEXT(1,"0"),1)`, noResult}, {`IFERROR(S!B2:B3*2,1)`, noResult}, {`"1,200"+1`, noResult}, {`"a"<"B"`, noResult},
		{`COUNTIF(S!A:A,"s*")`, noResult}, {`COUNTIF(S!D:D,"2026-03-01")`, noResult}, {`VLOOKUP(0.15,S!C2:C5,1)`, noResult},
		{`SUM(S!B2:B3 S!B3:B5)`, noResult}, {`SUM(S!B2:B3:B5)`, noResult}, {`SUM({1,2;3,4})`, noResult}, {`Missing!A1`, noResult}, {`COUNT(A:A)`, noResult},
	}
	rows, unknown := [][]string{{"result"}}, 0
	for _, c := range cases {
		rows, unknown = append(rows, []string{"=" + c[0]}), unknown+strings.Count(c[1], noResult)
	}
	d := newDesk(t)
	made := d.call("xlsx_create", fmt.Sprintf(`"path": "a.xlsx", "formulas": true, "sheets": [{"sheet": "F", "rows": %s}, {"sheet": "S", "rows": %s}]`, must(json.Marshal(rows)), salesRows))
	equal(t, made.Get("uncalculated"), fmt.Sprint(unknown))
	text := d.text("a.xlsx")
	for i, c := range cases {
		if c[1] == noResult {
			holds(t, text, fmt.Sprintf("| %d | =", i+2))
		} else {
			holds(t, text, fmt.Sprintf("| %d | %s |", i+2, c[1]))
		}
	}
}

func TestResultsFollowTablesNamesAndHiddenRows(t *testing.T) {
	d, book := newDesk(t), excelize.NewFile()
	const sheet = "Sheet1"
	for _, err := range []error{
		book.SetSheetRow(sheet, "A1", &[]any{"qty", "sum", nil, 10}), book.SetSheetCol(sheet, "A2", &[]any{1, 2, 4}),
		book.AddTable(sheet, &excelize.Table{Range: "A1:B4", Name: "Sales"}), book.SetRowVisible(sheet, 3, false),
		book.SetDefinedName(&excelize.DefinedName{Name: "rate", RefersTo: "Sheet1!$D$1"}),
		book.SetCellFormula(sheet, "B2", "Sales[[#This Row],[qty]]*rate"), book.SetCellFormula(sheet, "B3", "B4+1"), book.SetCellFormula(sheet, "B4", "B2*2"),
		book.SetCellFormula(sheet, "E1", "SUBTOTAL(109,Sales[sum])"), book.SetCellFormula(sheet, "F1", "SUM(Sales[sum])"),
		book.SaveAs(filepath.Join(d.dir, "a.xlsx")),
	} {
		equal(t, err, "<nil>")
	}
	equal(t, d.call("xlsx_edit", `"path": "a.xlsx", "cells": {"D1": 100}`).Get("uncalculated"), "0")
	holds(t, d.text("a.xlsx"), "| 100 | 300 | 501 |")
}

func TestStandInZerosAreNoResults(t *testing.T) {
	d := newDesk(t, "a.xlsx", xlsx(`<sheetData><row><c><v>2</v></c><c><f>A1*2</f><v>0</v></c><c><f>A1-2</f><v>0</v></c></row></sheetData>`))
	var parts []string
	for name, content := range d.parts("a.xlsx") {
		parts = append(parts, name, strings.Replace(content, "</sheets>", `</sheets><calcPr calcId="124519" fullCalcOnLoad="1"/>`, 1))
	}
	d.put("a.xlsx", zipOf(parts...))
	holds(t, d.text("a.xlsx"), "| 2 | =A1*2 | =A1-2 |")
	d.call("xlsx_edit", `"path": "a.xlsx", "cells": {"D1": 1}`)
	holds(t, d.text("a.xlsx"), "| 2 | 4 | 0 | 1 |")
}

func TestFormulasAreStoredAsExcelNeedsThem(t *testing.T) {
	d := newDesk(t, "a.xlsx", xlsx(`<sheetData/>`))
	set := func(formula string) string {
		return fmt.Sprintf(`"path": "a.xlsx", "formulas": true, "cells": {"A1": %q}`, "="+formula)
	}
	for typed, stored := range map[string]string{
		`ifs(B1,"IFS(",1,stdev.s(B:B))`:   `_xlfn.IFS(B1,"IFS(",1,_xlfn.STDEV.S(B:B))`,
		`SUM(FILTER(B:B,C:C))`:            `SUM(_xlfn._xlws.FILTER(B:B,C:C))`,
		`_xlfn.CONCAT(WORKDAY.INTL(1,2))`: `_xlfn.CONCAT(WORKDAY.INTL(1,2))`,
		`SUM(B1:INDEX(B:B,3),(C1,D1))`:    `SUM(B1:INDEX(B:B,3),(C1,D1))`,
	} {
		d.call("xlsx_edit", set(typed))
		holds(t, strings.ReplaceAll(d.parts("a.xlsx")["xl/s.xml"], "&#34;", `"`), "<f>"+stored+"</f>")
	}
	for typed, cause := range map[string]string{
		`SUM(B1;B2)`: "commas", `B1+`: "ends too soon", `=B1`: "cannot be read", `B1 2`: "cannot be read", `1,200`: "cannot be read",
		`UNIQUE(B:B)`: "spills", `LET(x,1,x)`: "without it",
	} {
		d.refuses("xlsx_edit", set(typed), cause)
	}
}
