package documents_test

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ax/dsl/value"
)

// desk is a folder of files on which to call tools.
type desk struct {
	*testing.T
	dir string
}

func newDesk(t *testing.T, namesAndContents ...string) desk {
	d := desk{t, t.TempDir()}
	for i := 0; i < len(namesAndContents); i += 2 {
		d.put(namesAndContents[i], namesAndContents[i+1])
	}
	return d
}

func (d desk) put(name, content string) {
	must(0, os.MkdirAll(filepath.Dir(filepath.Join(d.dir, name)), 0o700))
	must(0, os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600))
}

func (d desk) bytes(name string) string { return string(must(os.ReadFile(filepath.Join(d.dir, name)))) }

func (d desk) try(tool, json string) (value.Map, error) {
	return run(d.dir, tool, must(value.ParseJSON([]byte("{"+json+"}"))).(value.Map))
}

func (d desk) call(tool, json string) value.Map {
	d.Helper()
	result, err := d.try(tool, json)
	if err != nil {
		d.Fatal(err)
	}
	return result
}

func (d desk) refuses(tool, json, want string) {
	d.Helper()
	if _, err := d.try(tool, json); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("%s %s\n got %v\nwant %s", tool, json, err, want)
	}
}

func (d desk) text(name string) string {
	d.Helper()
	return d.call("document_read", fmt.Sprintf(`"path": %q`, name)).Get("text").(string)
}

func (d desk) parts(name string) map[string]string {
	content, parts := d.bytes(name), map[string]string{}
	for _, file := range must(zip.NewReader(strings.NewReader(content), int64(len(content)))).File {
		parts[file.Name] = string(must(io.ReadAll(must(file.Open()))))
	}
	return parts
}

func asJSON(v any) string { return string(must(value.AppendJSON(nil, v))) }

// para is a paragraph of runs.
func para(runs ...string) string {
	return "<w:p><w:r><w:t>" + strings.Join(runs, "</w:t></w:r><w:r><w:t>") + "</w:t></w:r></w:p>"
}

func styled(properties, text string) string {
	return strings.Replace(para(text), "<w:p>", "<w:p><w:pPr>"+properties+"</w:pPr>", 1)
}

func headed(level int, text string) string {
	return styled(fmt.Sprintf(`<w:pStyle w:val="Heading%d"/>`, level), text)
}

func tableRow(cells ...string) string {
	return "<w:tr><w:tc>" + strings.Join(cells, "</w:tc><w:tc>") + "</w:tc></w:tr>"
}

// linkedParts adds to a DOCX a part of each kind.
func linkedParts(kindsAndContents ...string) (parts []string) {
	links := ""
	for i := 0; i < len(kindsAndContents); i += 2 {
		links += fmt.Sprintf(`<Relationship Id="%s" Type="x/%[1]s" Target="%[1]s.xml"/>`, kindsAndContents[i])
		parts = append(parts, "word/"+kindsAndContents[i]+".xml", "<w:root>"+kindsAndContents[i+1]+"</w:root>")
	}
	return append(parts, "word/_rels/document.xml.rels", "<Relationships>"+links+"</Relationships>")
}

const helvetica = "/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"

func koreanFont(cmap string) string {
	return "/Subtype/Type0/BaseFont/HYSMyeongJo-Medium/Encoding/" + cmap + "/DescendantFonts[<</Subtype/CIDFontType0>>]"
}

// pdfOf is a PDF whose pages share the font F and the image I.
func pdfOf(font string, pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Subtype/Image/Length 6>>\nstream\npixels\nendstream"}
	kids := ""
	for _, content := range pages {
		var packed bytes.Buffer
		w := must(zlib.NewWriterLevel(&packed, 2))
		must(io.WriteString(w, content))
		must(0, w.Close())
		kids += fmt.Sprint(len(objects)+1, " 0 R ")
		objects = append(objects, fmt.Sprintf("<</Type/Page/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream", packed.Len(), &packed))
	}
	objects[1] = "<</Type/Pages/MediaBox[0 0 595 842]/Resources<</XObject<</I 3 0 R>>/Font<</F<<" + font + ">>>>>>/Kids[" + kids + "]>>"
	file, index := "%PDF-1.4\n", fmt.Sprintf("xref\n1 %d\n", len(objects))
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(file))
}

func shown(x, y int, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %d %d Td %s Tj ET ", x, y, text)
}

const scannedPage = "595 0 0 842 0 0 cm /I Do"

func TestReadGivesMarkdown(t *testing.T) {
	clause := `<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="1"/></w:numPr>`
	for _, c := range [][3]string{
		{"a.docx", docx(styled(`<w:pStyle w:val="a3"/>`, "계약")+styled(fmt.Sprintf(clause, 0), "목적")+styled(fmt.Sprintf(clause, 1), "범위")+styled(fmt.Sprintf(clause, 0), "기간")+
			`<w:p><w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins><w:r><w:t>new &amp; #1</w:t><w:footnoteReference w:id="7"/></w:r></w:ins><w:r><w:instrText>PAGE</w:instrText></w:r></w:p>`+
			"<w:tbl>"+tableRow(`<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>`+para("a|b"))+tableRow(para("1")+para("2"), para("3"))+"</w:tbl>",
			linkedParts("styles", `<w:style w:styleId="a3"><w:name w:val="heading 2"/></w:style>`, "footnotes", `<w:footnote w:id="7">`+para("출처")+`</w:footnote>`,
				"numbering", `<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:lvlText w:val="제%1조"/></w:lvl>`+
					`<w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="ganada"/><w:lvlText w:val="%2."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`)...),
			"## 계약\n\n- 제1조 목적\n   - 가. 범위\n- 제2조 기간\n\nnew & #1[^1]\n\n| a\\|b |  |\n| --- | --- |\n| 1<br>2 | 3 |\n\n[^1]: 출처\n"},
		{"a.hwpx", zipOf("Contents/header.xml", `<head><paraPr id="2"><heading type="OUTLINE" level="1"/></paraPr></head>`, "Contents/section0.xml",
			`<sec><p paraPrIDRef="2"><run><t>개요</t></run></p><p><run><t>가<tab/>나</t><ctrl><footNote><subList><p><t>주</t></p></subList></footNote></ctrl>`+
				`<tbl><tr><tc><p><t>a</t></p></tc><tc><p><t>b</t></p></tc></tr><tr><tc><p><t>c</t></p><cellAddr colAddr="1"/></tc></tr></tbl></run></p></sec>`),
			"## 개요\n\n가\t나[^1]\n\n| a | b |\n| --- | --- |\n|  | c |\n\n[^1]: 주\n"},
		{"a.xls", `<html><title>x</title><script>y</script><h2>T</h2><ol start=3><li><p>a <b>b</b></p><ul><li>c</ul></ol><table><tr><td rowspan=2>1<td>2<tr><td>3</table><pre> x` + "\n y</pre>",
			"## T\n\n3. a b\n   - c\n\n| 1 | 2 |\n| --- | --- |\n|  | 3 |\n\n```\n x\n y\n```\n"},
		{"a.txt", "\xc7\xd1\xb1\xdb \xb9\xae\xbc\xad\xc0\xd4\xb4\xcf\xb4\xd9\r\n\r\n  # x", "한글 문서입니다\r\n\r\n  # x"},
		{"a.xlsx", xlsx(`<row r="3"><c r="B3" t="str"><v>a</v></c><c r="D3"><v>1.5</v></c></row>`), "## Sheet: S\n\n|  | B | D |\n| --- | --- | --- |\n| 3 | a | 1.5 |\n"},
		{"a.pdf", pdfOf(koreanFont("UniKS-UCS2-H"), shown(72, 700, "<D55CAE0000200031>")), "<!-- PDF page 1 -->\n\n한글 1\n"},
		{"a.pdf", pdfOf(koreanFont("KSCms-UHC-H"), shown(72, 700, "<C7D1B1DB2031C652>")), "<!-- PDF page 1 -->\n\n한글 1힣\n"},
		{"a.pdf", pdfOf("/Subtype/Type1/Encoding<</Differences[1/eacute/f_i/uniD55C]>>", shown(72, 700, `(caf\1 \2n \3)`)), "<!-- PDF page 1 -->\n\ncafé fin 한\n"},
		{"a.pdf", pdfOf(helvetica, shown(72, 700, "(bold)")+shown(72, 700, "(bold)"), scannedPage),
			"<!-- PDF page 1 -->\n\nbold\n\n<!-- page 2 cannot be read: it is scanned or drawn, and needs OCR -->\n\n![picture]()\n"},
		{"a.pdf", pdfOf(helvetica, shown(72, 700, "(a)")+shown(200, 700, "(b)")+shown(300, 700, "(c)")+shown(72, 680, "(d)")+shown(300, 680, "(e)")),
			"<!-- PDF page 1 -->\n\n| a | b | c |\n| --- | --- | --- |\n| d |  | e |\n"},
		{"moved.pdf", strings.Replace(pdf, "\n", "\n% the offsets are wrong now\n", 1), "<!-- PDF page 1 -->\n\nHello\n"},
	} {
		equal(t, newDesk(t, c[0], c[1]).text(c[0]), c[2])
	}
}

func TestReadSaysWhyItCannot(t *testing.T) {
	const compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"
	for _, c := range [][3]string{
		{"a.doc", compound, "old binary format"},
		{"a.hwp", "HWP Document File V3.00", "old binary .hwp"},
		{"a.docx", compound + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"), "password-protected"},
		{"a.pdf", "\x9b DRMONE  This Document is encrypted", "DRM-protected"},
		{"a.pdf", strings.Replace(pdf, "/Root", "/Encrypt<</Filter/Standard/V 2/R 3/U(x)>>/Root", 1), "password-protected"},
		{"a.hwpx", zipOf("Contents/section0.xml", "x", "META-INF/manifest.xml", "<encryption-data/>"), "password-protected"},
		{"a.pdf", pdfOf(helvetica, scannedPage), "scanned"},
		{"a.pdf", pdfOf(koreanFont("Identity-H"), shown(72, 700, "<0D5C04AE>")), "do not say which letters"},
		{"a.pdf", pdf[:len(pdf)/2], "cut short"},
		{"a.pdf", pdfOf(helvetica, strings.Repeat(" ", 80<<20)), "as a bomb does"},
		{"a.docx", docx(strings.Repeat(" ", 40<<20)), "as a zip bomb does"},
		{"a.docx", docx(strings.Repeat("<a>", 300)), "256 levels"},
		{"a.docx", "plain", "not the DOCX"},
		{"a.zip", zipOf("a", "b"), "a zip archive"},
		{"a.png", picture(), "binary data"},
	} {
		newDesk(t, c[0], c[1]).refuses("document_read", `"path": "`+c[0]+`"`, c[2])
	}
}

func TestPagesSayHowToGoOn(t *testing.T) {
	d := newDesk(t, "a.docx", docx("<w:tbl>"+tableRow(para("name"), para("n"))+strings.Repeat(tableRow(para("some row"), para("1")), 1000)+"</w:tbl>"))
	equal(t, strings.Count(d.text("a.docx"), "some row"), "1000")
	page := d.call("document_read", `"path": "a.docx", "page": 2`)
	text := page.Get("text").(string)
	if !strings.HasPrefix(text, "| name | n |\n| --- | --- |\n| some") || !strings.HasSuffix(text, "[Page 2 of 3. To go on, call document_read with page: 3.]\n") || page.Get("pages") != 3 {
		t.Error(page)
	}
	d.refuses("document_read", `"path": "a.docx", "page": 4`, "no page 4")
}

func TestPagesLoseNothing(t *testing.T) {
	d := newDesk(t)
	rapid.Check(t, func(t *rapid.T) {
		content := "a" + strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"한", "word ", "\n", "\n\n", "# T\n", strings.Repeat("긴", 150)}), 0, 30).Draw(t, "pieces"), "")
		d.put("a.md", content)
		joined := ""
		for page, pages := 1, 1; page <= pages; page++ {
			result := must(run(d.dir, "document_read", value.MapOf("path", "a.md", "page", page, "page_size", 200)))
			text, _, _ := strings.Cut(result.Get("text").(string), "\n[Page ")
			if pages, joined = result.Get("pages").(int), joined+text; utf8.RuneCountInString(text) > 200 || !utf8.ValidString(text) {
				t.Fatalf("page %d is %q", page, text)
			}
		}
		if joined != content {
			t.Fatalf("got %q", joined)
		}
	})
}

func TestSearchGivesPlaces(t *testing.T) {
	d := newDesk(t, "b/a.docx", docx(headed(1, "조건")+para("계약 ", "기간은 1년")), "c.pdf", pdfOf(koreanFont("UniKS-UTF16-H"), "", shown(72, 700, "<ACC4C57DAE30AC04>")),
		"d.xlsx", xlsx(`<row r="4"><c t="str"><v>계약기간</v></c></row>`), "e.txt", "the red", "old.hwp", "\xD0\xCF\x11\xE0", "~$a.docx", "lock")
	result := d.call("document_search", `"query": "계약 기간"`)
	equal(t, asJSON(result.Get("hits")), `[{"path":"b/a.docx","where":"paragraph 2","section":"조건","text":"계약 기간은 1년"},`+
		`{"path":"c.pdf","where":"page 2","text":"계약기간"},{"path":"d.xlsx","where":"sheet S, row 4","text":"계약기간"}]`)
	equal(t, result.Get("unread"), "[old.hwp: the file is in an old binary format (.xls, .doc, .ppt or .hwp): save it as .xlsx, .docx, .pptx or .hwpx]")
	equal(t, d.call("document_search", `"query": "there"`).Get("count"), "0")
	result = d.call("document_search", `"query": "계약|RED", "regex": true, "limit": 1`)
	equal(t, []any{len(result.Get("hits").([]any)), result.Get("count"), result.Get("paths")}, "[1 4 [b/a.docx c.pdf d.xlsx e.txt]]")
}

func TestSearchReadsTextFilesAndNamesWhatItPassesOver(t *testing.T) {
	result := newDesk(t, "a.LOG", "a timeout", "b.json", `{"error": "timeout"}`, "c.py", "timeout = 1").call("document_search", `"query": "timeout"`)
	equal(t, []any{result.Get("paths"), result.Get("unread")}, "[[a.LOG b.json] [files that are not documents (.py): grep searches any text]]")
}

func TestDiffNamesEachChange(t *testing.T) {
	d := newDesk(t, "a.docx", docx(para("Terms")+para("Pay within 30 days")+para("End")+para("Gone")), "b.docx", docx(para("Ter", "ms")+para("Quite new")+para("Pay within 45 days")+para("End")))
	equal(t, asJSON(d.call("document_diff", `"old": "a.docx", "new": "b.docx"`).Get("changes")), `[{"change":"added","where":"paragraph 2","old":"","new":"Quite new"},`+
		`{"change":"changed","where":"paragraph 3","old":"Pay within 30 days","new":"Pay within 45 days"},{"change":"removed","where":"paragraph 4","old":"Gone","new":""}]`)
	equal(t, d.call("document_diff", `"old": "a.docx", "new": "a.docx"`).Get("same"), "true")

	var before, after strings.Builder
	for i := range 6000 {
		if i%10 != 0 {
			fmt.Fprintln(&before, i)
		}
		fmt.Fprintln(&after, i)
	}
	equal(t, newDesk(t, "a.txt", before.String(), "b.txt", after.String()).call("document_diff", `"old": "a.txt", "new": "b.txt"`).Get("count"), "600")
}

func TestPDFPages(t *testing.T) {
	d := newDesk(t, "a.pdf", pdfOf(helvetica, shown(72, 700, "(one)"), shown(72, 700, "(two)")+"/I Do"), "b.pdf", pdf)
	equal(t, d.call("pdf_pages", `"paths": ["a.pdf", "b.pdf"], "pages": "last, 1", "rotate": -90, "rotate_pages": "1", "output": "c.pdf"`).Get("pages"), "2")
	equal(t, d.text("c.pdf"), "<!-- PDF page 1 -->\n\nHello\n\n<!-- PDF page 2 -->\n\none\n")
	equal(t, []int{strings.Count(d.bytes("c.pdf"), "/Rotate 270"), strings.Count(d.bytes("c.pdf"), "pixels")}, "[1 0]")
	d.call("pdf_pages", `"paths": ["a.pdf"], "pages": "2", "output": "c.pdf"`)
	equal(t, strings.Count(d.bytes("c.pdf"), "pixels"), "1")
	d.refuses("pdf_pages", `"paths": ["a.pdf"], "pages": "1-3", "output": "c.pdf"`, `"1-3" is not among the pages, which are 1-2`)
}

func TestImages(t *testing.T) {
	d := newDesk(t, "a.png", picture(), "b.png", "text")
	d.call("image_edit", `"path": "a.png", "output": "c.jpg", "crop": [0, 10, 40, 20], "rotate": 90, "width": 10`)
	result := d.call("image_read", `"path": "c.jpg"`)
	equal(t, asJSON(result.Without("bytes")), `{"path":"c.jpg","format":"jpeg","width":10,"height":20,"orientation":"portrait","images":["c.jpg"]}`)
	d.refuses("image_edit", `"path": "a.png", "output": "c.png", "crop": [30, 0, 20, 20]`, "within the image's 40×40")
	d.refuses("image_read", `"path": "b.png"`, "no PNG")
}
