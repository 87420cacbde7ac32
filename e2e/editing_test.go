//go:build e2e

package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// editingFolder holds samples that other programs made, and runs programs on them.
type editingFolder struct {
	*testing.T
	dir, python, scripts string
}

func (f editingFolder) command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir, command.Env = f.dir, append(os.Environ(), "AX_HOME="+filepath.Join(f.dir, ".home"))
	return command
}

func (f editingFolder) run(name string, args ...string) string {
	f.Helper()
	var messages strings.Builder
	command := f.command(name, args...)
	command.Stderr = &messages
	out, err := command.Output()
	if err != nil {
		f.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &messages)
	}
	return string(out)
}

func (f editingFolder) tool(name string, args ...string) (result struct {
	Text     string
	Findings []string
	Same     bool
}) {
	f.Helper()
	if err := json.Unmarshal([]byte(f.run(builtAx(f.T), append([]string{"tool", name, "--json"}, args...)...)), &result); err != nil {
		f.Fatal(err)
	}
	return result
}

func (f editingFolder) text(path string) string { return f.tool("document_read", "path="+path).Text }

func (f editingFolder) inspect(path string) string {
	return f.run(f.python, filepath.Join(f.scripts, "inspect_file.py"), path)
}

// convert has LibreOffice save files in a format, into a folder.
func (f editingFolder) convert(format, folder string, paths ...string) {
	f.run("soffice", append([]string{"-env:UserInstallation=file://" + filepath.ToSlash(f.dir) + "/.profile", "--headless", "--convert-to", format, "--outdir", folder}, paths...)...)
}

// holds checks for pieces of text, whatever the blanks in them.
func (f editingFolder) holds(text string, wanted ...string) {
	f.Helper()
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	for _, want := range wanted {
		if !strings.Contains(squeeze(text), squeeze(want)) {
			f.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func (f editingFolder) changedParts(before, after string) string {
	sums := map[string]uint32{}
	for _, name := range []string{before, after} {
		archive, err := zip.OpenReader(filepath.Join(f.dir, name))
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.File {
			sums[file.Name] ^= file.CRC32
		}
		archive.Close()
	}
	var changed []string
	for name, sum := range sums {
		if sum != 0 {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return strings.Join(changed, " ")
}

func TestEditing(t *testing.T) {
	scripts, _ := filepath.Abs("testdata/editing")
	f := editingFolder{t, t.TempDir(), os.Getenv("AX_E2E_PYTHON"), scripts}
	if f.python == "" {
		t.Fatal(`install the programs first: exports=$(e2e/office.sh) && eval "$exports"`)
	}
	f.run(f.python, filepath.Join(scripts, "samples.py"))
	// Saved again, the samples have another program's XML, and their formulas have results.
	f.convert("docx", "saved", "report.docx", "letter.docx")
	f.convert("pptx", "saved", "deck.pptx", "offer.pptx")
	f.convert("xlsx", "saved", "ledger.xlsx", "invoice.xlsx")
	f.convert("pdf", "printed", "report.docx", "deck.pptx", "letter.docx")
	for _, from := range []string{".", "saved"} {
		t.Run("read "+from, func(t *testing.T) { f.T = t; f.testReading(from + "/") })
		t.Run("edit "+from, func(t *testing.T) { f.T = t; f.testEdits(from + "/") })
	}
	t.Run("pdf", func(t *testing.T) { f.T = t; f.testPDF() })
	t.Run("images", func(t *testing.T) {
		f.T = t
		for orientation := 1; orientation <= 8; orientation++ {
			photo := fmt.Sprintf("photo%d.jpg", orientation)
			f.tool("image_edit", "path="+photo, "output=upright.png")
			f.holds(f.inspect("upright.png"), f.inspect(photo))
		}
	})
}

const salesTable = "| 지역 | 매출 | 비고 |\n| --- | --- | --- |\n| 서울 | 1,200,000 | 목표 달성 |\n| 부산 |  | 집계 중 |"

func (f editingFolder) testReading(from string) {
	f.holds(f.text(from+"report.docx"), "# 요약 매출은 165만 원으로", "- 서울이 가장 많다 - 강남 지점", salesTable, "1. 거래처 방문 2. 가격 조정", "> Header: 대외비")
	f.holds(f.text(from+"deck.pptx"), "## Slide 2: 요약", "매출 증가", "> Notes: 천천히 말할 것", salesTable, "| 2월 | 47 |")
	f.holds(f.text(from+"ledger.xlsx"), "| 3 | 2026-03-03 | 볼펜 | 10 | 500 |", "부가세 별도", "| 2 | 갑 | 007 |")
	for _, name := range []string{"report.docx", "deck.pptx", "ledger.xlsx"} {
		if findings := f.tool("document_check", "path="+from+name).Findings; len(findings) > 0 {
			f.Error(findings)
		}
	}
}

func (f editingFolder) testEdits(from string) {
	const values = `values={"company": "R&D", "owner": "재무팀", "customer": "<한빛>", "remark": "첫 줄\n둘째 줄", "items": [{"name": "=1+1", "count": 2}, {"name": "공책", "count": 3}]}`
	out := from + "out/"
	for _, template := range []string{"letter.docx", "offer.pptx", "invoice.xlsx"} {
		f.tool("template_fill", "path="+from+template, "output="+out+template, values)
	}
	f.tool("docx_edit", "path="+from+"report.docx", "output="+out+"report.docx", "old=매출은 165만 원으로", "new=매출은 170만 원으로")
	f.tool("docx_edit", "path="+out+"report.docx", "old=거래처 방문", "insert=견적 발송")
	f.tool("pptx_edit", "path="+from+"deck.pptx", "output="+out+"deck.pptx", "old=비용 감소", "new=비용\n동결")
	f.tool("pptx_edit", "path="+out+"deck.pptx", "slide=2", "old=매출 증가", "insert=이익 증가")
	f.tool("xlsx_edit", "path="+from+"ledger.xlsx", "output="+out+"ledger.xlsx", "sheet=매출", `cells={"C3": 20}`, `rows=[{"날짜": "2026-03-09", "품목": "자", "수량": 7, "단가": 1000}]`)
	f.tool("xlsx_edit", "path="+out+"ledger.xlsx", "sheet=명단", `rows=[["을", "008"]]`)
	f.tool("xlsx_edit", "path="+out+"ledger.xlsx", "sheet=메모", "new_sheet=true", `cells={"A1": "확인함"}`)

	if changed := f.changedParts(from+"report.docx", out+"report.docx") + " " + f.changedParts(from+"deck.pptx", out+"deck.pptx"); changed != "word/document.xml ppt/slides/slide2.xml" {
		f.Error(changed)
	}
	if text := f.text(out + "ledger.xlsx"); strings.Contains(text, "11000") || strings.Contains(text, "| 1100 |") {
		f.Errorf("an old total still stands:\n%s", text)
	}
	f.holds(f.inspect(out+"letter.docx"), "수신: <한빛> 귀하", "Header: R&D", "Footer: 문의 재무팀", "=1+1|2개 공책|3개 비고|첫 줄 둘째 줄")
	f.holds(f.inspect(out+"offer.pptx"), "<한빛> 제안", "notes: 첫 줄 둘째 줄", "=1+1|2 공책|3")
	f.holds(f.inspect(out+"invoice.xlsx"), "['A2:B2', 'A3:B3', 'A4:B4', 'A5:B5']", "A3 s =1+1", "C4 n 3", "D4 f =C4*$C$6", "D5 f =SUM(D3:D4)")
	f.holds(f.inspect(out+"report.docx"), "매출은 *170만 원*으로", "List Number: 거래처 방문 List Number: 견적 발송")
	f.holds(f.inspect(out+"deck.pptx"), "매출 증가 이익 증가 비용 동결")
	f.holds(f.inspect(out+"ledger.xlsx"), "A5 d 2026-03-09", "B5 s 자 General", "FFFF00 None C5", "E5 f =C5*D5 #,##0", "E6 f =SUM(E3:E5)", "부가세 별도", "chart 8", "$E$3:$E$5", "('People', 'A1:B3')", "A1 s 확인함")

	printed := map[string][]string{
		"letter.docx": {"담당 재무팀", "공책"}, "offer.pptx": {"<한빛>", "공책"}, "invoice.xlsx": {"R&D", "=1+1", "500"},
		"report.docx": {"3. 가격 조정"}, "deck.pptx": {"동결"}, "ledger.xlsx": {"23000", "2300", "확인함"},
	}
	var paths []string
	for name := range printed {
		if paths = append(paths, out+name); len(f.tool("document_check", "path="+out+name).Findings) > 0 {
			f.Error(f.tool("document_check", "path="+out+name).Findings)
		}
	}
	f.convert("pdf", out, paths...)
	for name, wanted := range printed {
		f.holds(f.run("pdftotext", "-layout", out+strings.TrimSuffix(name, filepath.Ext(name))+".pdf", "-"), wanted...)
	}
}

func (f editingFolder) testPDF() {
	report := f.text("printed/report.pdf")
	f.holds(report, "# 요약", salesTable, "- 서울이 가장 많다", "<!-- PDF page 2 -->")
	if !strings.Contains(report, "매출은 165만 원으로 12.5% 늘었다. 신규 거래처가") {
		f.Error(report)
	}
	f.holds(fmt.Sprint(f.tool("document_check", "path=printed/report.pdf", `sections=["요약", "다음 계획", "현장 사진"]`).Findings, f.tool("document_check", "path=printed/deck.pdf").Findings), "[] []")
	f.holds(fmt.Sprint(f.tool("document_check", "path=printed/letter.pdf").Findings), `page 1: the placeholder "{{customer}}"`)
	message, _ := f.command(builtAx(f.T), "tool", "document_read", "path=scan.pdf").CombinedOutput()
	f.holds(string(message), "the PDF is scanned")

	f.tool("pdf_pages", `paths=["printed/report.pdf", "printed/deck.pdf"]`, "pages=2-4", "rotate=90", "rotate_pages=2", "output=joined.pdf")
	f.holds(f.run("pdfinfo", "-l", "3", "joined.pdf"), "Pages: 3", "Page 1 rot: 90", "Page 2 rot: 0")
	f.holds(f.run("pdftotext", "joined.pdf", "-"), "다음 계획", "매출 증가")
	f.tool("pdf_pages", `paths=["printed/report.pdf"]`, "output=copy.pdf")
	if !f.tool("document_diff", "old=printed/report.pdf", "new=copy.pdf").Same {
		f.Error("a copy of all the pages reads differently")
	}
}
