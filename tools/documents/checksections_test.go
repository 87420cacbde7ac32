package documents_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestEmptySections(t *testing.T) {
	slide := `<p:sld><p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr><a:p><a:t>%s</a:t></a:p></p:sp><p:sp><p:nvSpPr><p:nvPr><p:ph %s/></p:nvPr></p:nvSpPr></p:sp></p:sld>`
	for _, c := range [][3]string{
		{"a.md", "# Report\n## Costs\n\n## Plans\nsome", `line 2: the section "Costs" is empty`},
		{"a.docx", docx(headed(1, "A")+para("x")+headed(1, "결론")+"<w:p/>", linkedParts("footer", para("ACME"))...), `paragraph 3: the section "결론" is empty`},
		{"a.md", "# 보고\n## 감사 결과\n## 조치\n가", `the section "감사 결과" is empty`},
		{"a.html", "<h1>T</h1><section><h2>A</h2></section><h2>B</h2>x", `paragraph 2: the section "A" is empty`},
		{"a.pptx", pptx(fmt.Sprintf(slide, "Costs", `idx="1"`)), `slide 1: the section "Costs" is empty`},
		{"a.pdf", pdfOf(helvetica, shown(72, 700, "(Dear {{name}})")), `page 1: the placeholder "{{name}}"`},
		{"a.docx", docx("<w:tbl>" + tableRow(para("a"), para("#DIV/0!")) + "</w:tbl>"), "table 1, row 1 shows the error #DIV/0!"},

		{"a.md", "# Report\n## March 2026\n## Costs\n### Rent\n![](a.png)\n## Code\n```\n# a\n# b\n```\n## Thank you", ""},
		{"a.md", "---\n# a comment\n# another\n---\n# Title\n# First\ntext\n\nKind regards\n---\n", ""},
		{"a.docx", docx(headed(1, "Terms") + headed(2, "The buyer pays within a month.") + headed(2, "Photo") + "<w:p><w:r><w:drawing/></w:r></w:p>" + para("On #REF! errors")), ""},
		{"a.html", "<h1>T</h1><div><h3>Users</h3><h3>120</h3></div><h2>Chart</h2><svg></svg>", ""},
		{"a.pptx", pptx(fmt.Sprintf(slide, "Part two", `type="body"`)), ""},
		{"a.pptx", pptx(fmt.Sprintf(slide, "감사합니다", `idx="1"`)), ""},
		{"a.pdf", pdfOf(helvetica, scannedPage), ""},
	} {
		if got := findings(t, c[0], c[1]); (got == "") != (c[2] == "") || !strings.Contains(got, c[2]) || strings.Contains(got, "\n") {
			t.Errorf("\n got %s\nwant %s", got, c[2])
		}
	}
}

func TestPlannedSections(t *testing.T) {
	d := newDesk(t, "a.md", "# 보고\n## Ⅰ. 추진배경\nx\n## 2) Risks & Issues in March\nx\n\n**예산**\n\n- 결론\n")
	result := d.call("document_check", `"path": "a.md", "sections": ["1. 추진 배경", "risks and issues", "예산", "결론"]`)
	equal(t, result.Get("findings"), `[a.md: the planned section "결론" is missing: add it, under that heading]`)
	equal(t, result.Get("outline"), "[# 보고 ## Ⅰ. 추진배경 ## 2) Risks & Issues in March]")
}

func TestFigures(t *testing.T) {
	const sources = `[{"sum": 1234567, "rate": 0.1254, "big": 345000000, "change": -42}, "day,a,b\n2026-03-01,120,450", "약 7.5억 원"]`
	for text, want := range map[string]string{
		"1,234,567원, 123만 원, 123만 4,567원, 약 1,200,000원, 1.2 million, $1.23M, 1.2백만":                          "",
		"12.5%, 13 %, 3억 4,500만 원, 3억4천5백만, 3.5억, 750,000,000, fell by 42, 120명 and 450":                     "",
		"2026년 3월 1일, 2026. 3. 1., March 1, 2026, 1 Mar 2026, 3월 1일, 01/03/2026, 2026년 12월, 2026.03":         "",
		"12. Item\n## 3.1 Part\n표 12, Figure 14, 제15조, Q4, A-100, v1.2.3, 02-123-4567, 14:30, 3 things [17]": "",
		"https://example.org/2345 and x[^12]\n```\n999\n```":                                                 "",
		"(단위: 백만 원)\n| a | 345 |\n| b | 346 |":                                                               "346",
		"1,234,568원, 124만 원, 12.7%, 8%, 5억, 2026년 3월 2일, 43명, 2,000명, 43명":                                   "1,234,568 124만 12.7% 8% 5억 2026년 3월 2일 43 2,000",
	} {
		result := newDesk(t, "a.md", text).call("document_check", `"path": "a.md", "sources": `+sources)
		var got []string
		for _, line := range result.Get("figures").([]any) {
			_, rest, _ := strings.Cut(line.(string), ": ")
			got = append(got, rest[:strings.Index(rest, ` in "`)])
		}
		equal(t, strings.Join(got, " "), want)
		equal(t, result.Get("findings"), "[]")
	}
}

func TestAnUnwrittenSlideFailsTheGate(t *testing.T) {
	d := newDesk(t)
	for markdown, isEmpty := range map[string]bool{
		"# 보고\n## 개요\n가\n## 비용\n## 결론\n나":                 true,
		"# 보고\n## 개요\n가\n## 비용\n\n---\n## 결론\n나":          true,
		"# 보고\n## 개요\n가\n## 비용":                           true,
		"# 보고\n## 개요\n가\n## 비용\nNotes: 나":                 true,
		"# 보고\n## 비용\n## 2부\n### 결론\n나":                   true,
		"# 보고\n## 비용\n\n---\n### 개요\n가\n## Q&A\n## 감사합니다": false,
	} {
		d.call("pptx_create", `"path": "a.pptx", "markdown": `+asJSON(markdown))
		got := fmt.Sprint(d.call("document_check", `"path": "a.pptx"`).Get("findings"))
		if strings.Contains(got, `"비용" is empty`) != isEmpty || !isEmpty && got != "[]" {
			t.Errorf("%q: %s", markdown, got)
		}
	}
}
