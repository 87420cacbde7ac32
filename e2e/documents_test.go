//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMadeDocuments makes each format with the command line, and opens it in programs that are not ours.
func TestMadeDocuments(t *testing.T) {
	python := os.Getenv("AX_E2E_PYTHON")
	if python == "" {
		t.Fatal(`install the readers first: exports=$(e2e/office.sh) && eval "$exports"`)
	}
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	run := func(name string, args ...string) string {
		t.Helper()
		var complaints strings.Builder
		command := exec.Command(name, args...)
		command.Env, command.Stderr = append(os.Environ(), "AX_HOME="+in("home"), "PYTHONUTF8=1"), &complaints
		output, err := command.Output()
		if err != nil || strings.HasPrefix(name, "pdf") && complaints.Len() > 0 {
			t.Fatalf("%s: %v\n%s", name, err, &complaints)
		}
		return string(output)
	}
	holds := func(what, text string, wanted ...string) {
		t.Helper()
		// A PDF's text comes with spaces of the reader's choosing.
		squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
		for _, want := range wanted {
			if !strings.Contains(squeeze(text), squeeze(want)) {
				t.Errorf("%s lacks %q:\n%s", what, want, text)
			}
		}
	}
	ax := builtAx(t)
	const rows = `rows=[{"월": "1월", "매출": 1200, "비고": "=1+1"}, {"월": "2월", "매출": -500, "비고": "똠방각하"}]`
	run(ax, "tool", "chart_create", "path="+in("chart.png"), rows, "title=월별 매출")
	run(ax, "tool", "csv_create", "path="+in("csv.csv"), rows)
	run(ax, "tool", "xlsx_create", "path="+in("xlsx.xlsx"), rows, "totals=true", "mood=corporate", `charts=[{"title": "월별 매출"}]`)
	sample, err := os.ReadFile("testdata/report.md")
	if err != nil {
		t.Fatal(err)
	}
	markdown := string(sample) + "\nNotes: 일정 강조\n\n## 그림\n\n![매출 그림](chart.png)\n\n## 긴 목록\n\n"
	everywhere := []string{"2026년 1분기 영업 실적 보고", "12.4%가 늘었습니다", "1~3월", "대형 제조사 신규 계약", "2026. 5. 15. 계약 완료 목표", "매출 그림"}
	for i := range 40 {
		everywhere = append(everywhere, fmt.Sprintf("항목 %d번", i))
		markdown += fmt.Sprintf("%d. 항목 %d번\n", i+1, i)
	}
	for _, format := range []string{"docx", "pptx", "html", "pdf"} {
		run(ax, "tool", format+"_create", "path="+in(format+"."+format), "markdown="+markdown+"\n[TOC]")
	}

	open := func(name string) string { return run(python, "testdata/open_made.py", in(name)) }
	holds("python-docx", open("docx.docx"), "Title|2026년 1분기 영업 실적 보고", "Heading 1|요약", "Heading 2|중점 과제", "List Bullet|제조 21곳, 유통 16곳",
		"List Number|재계약 대상 고객 전담 관리", "row|호남|486|-2.3%|재계약 지연", "header|2026년 1분기", "shapes|CHART|CHART|PICTURE")
	holds("python-pptx", open("pptx.pptx"), "Title Slide|2026년 1분기 영업 실적 보고", "Title and Content|요약", "level 1|제조 21곳", "row|호남|486|-2.3%|재계약 지연",
		"COLUMN_CLUSTERED|매출|14.2|15.8|18.6", "data|3월|18.6|16", "DOUGHNUT|매출|2187.0", "notes|일정 강조", "긴 목록 (2/")
	holds("openpyxl", open("xlsx.xlsx"), "row|2월|-500|똠방각하", "BarChart|'Sheet1'!$B$2:$B$3")

	convert := []string{"-env:UserInstallation=file://" + filepath.ToSlash(in("office")), "--headless", "--convert-to", "pdf", "--outdir", dir}
	run("soffice", append(convert, in("docx.docx"), in("pptx.pptx"), in("xlsx.xlsx"), in("html.html"))...)
	run("soffice", append(convert, "--infilter=CSV:44,34,76", in("csv.csv"))...)
	text := func(format string) string { return run("pdftotext", "-raw", in(format+".pdf"), "-") }
	for _, format := range []string{"docx", "pptx", "pdf"} {
		holds(format, text(format), append(everywhere, "월별 매출과 목표", "18.6", "45%", "40. 항목 39번")...)
	}
	holds("docx", text("docx"), "목차 요약 월별 매출")
	holds("html", text("html"), everywhere...)
	holds("xlsx", text("xlsx"), "=1+1", "합계 700", "월별 매출")
	holds("csv", text("csv"), "=1+1", "-500 똠방각하")
	holds("pdffonts", run("pdffonts", in("pdf.pdf")), "CID TrueType Identity-H yes yes yes")
	run("pdftoppm", "-r", "20", in("pdf.pdf"), in("page"))
}
