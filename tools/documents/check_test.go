package documents_test

import (
	"archive/zip"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"ax/dsl/value"
)

func findings(t *testing.T, name, content string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, finding := range must(run(dir, "document_check", value.MapOf("path", name))).Get("findings").([]any) {
		lines = append(lines, finding.(string))
	}
	return strings.Join(lines, "\n")
}

func zipOf(namesAndContents ...string) string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		must(must(archive.Create(namesAndContents[i])).Write([]byte(namesAndContents[i+1])))
	}
	must(0, archive.Close())
	return out.String()
}

func link(id, kind, target string) string {
	return `<Relationships><Relationship Id="` + id + `" Type="x/` + kind + `" Target="` + target + `"/></Relationships>`
}

func packageOf(main, content string, more ...string) string {
	return zipOf(append(more, "[Content_Types].xml", "<Types/>", "_rels/.rels", link("a", "officeDocument", main), main, content)...)
}

func docx(body string, more ...string) string {
	return packageOf("word/document.xml", "<w:document>"+body+"</w:document>", more...)
}

func pptx(slide string) string {
	return packageOf("ppt/presentation.xml", `<p:presentation><p:sldIdLst><p:sldId id="256" r:id="s"/></p:sldIdLst></p:presentation>`,
		"ppt/_rels/presentation.xml.rels", link("s", "slide", "slides/slide7.xml"), "ppt/slides/slide7.xml", slide)
}

func xlsx(rows string) string {
	return packageOf("xl/workbook.xml", `<workbook><sheets><sheet name="S" r:id="s"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels", link("s", "worksheet", "s.xml"), "xl/s.xml", "<worksheet>"+rows+"</worksheet>")
}

func picture() string {
	var out strings.Builder
	must(0, png.Encode(&out, image.NewGray(image.Rect(0, 0, 40, 40))))
	return out.String()
}

var pdf = pdfOf(helvetica, "BT /F 12 Tf 72 700 Td (Hello) Tj ET")

func TestGoodFilesHaveNoFindings(t *testing.T) {
	for name, content := range map[string]string{
		"a.docx":  docx("<w:p><w:r><w:t>Press [Insert] or [Enter]; see [1] and [표 2].</w:t></w:r></w:p>"),
		"a.pptx":  pptx("<p:sld><a:p><a:t>매출</a:t></a:p></p:sld>"),
		"a.hwpx":  zipOf("Contents/section0.xml", "<hs:sec><hp:p><hp:t>보고서</hp:t></hp:p></hs:sec>"),
		"a.xlsx":  xlsx(`<row><c t="str"><v>Write #REF! as text</v></c><c><v>1</v></c></row>`),
		"a.pdf":   pdf,
		"a.png":   picture(),
		"a.md":    "- [ ] TODO: call\n[TODO](todo.md), [여기에서](x), `{{name}}`, {{1,2},{3}}\n```\n[insert name] {{x}}\n```\n${{ inputs.x }}",
		"a.html":  "<script>let a = '{{name}}'</script><p>Loremville</p>",
		"b.html":  "{% for item in items %}<li>{{ item.name }}</li>{% endfor %}",
		"a.txt":   "[INSERT INTO t] ran. [Insertion sort] is slow.",
		"a.csv":   "x,01/02/2026\ny,03/04/2026\n",
		"a.json":  `{"a": {"b": [[1]]}, "status": "TODO"}`,
		"a.jsonl": "{}\n{}\n",
		"a.yaml":  "a: ${{ inputs.x }}\nb: \"{{ item }}\"\nc: [TODO]\n---\nd: 1\n",
		"a.xml":   `<?xml version="1.0" encoding="EUC-KR"?><a>` + "\xc7\xd1\xb1\xdb</a>",
		"a.go":    "package a\n\n// [TODO] lorem ipsum\nvar x, t = [][]int{{n}}, m[TODO]\n",
		"a.py":    `print(f"{{name}}")`,
		"a.bin":   "\x00\x01\x02\xff",
	} {
		if got := findings(t, name, content); got != "" {
			t.Error(got)
		}
	}
}

func TestFindingsSayWhereAndWhat(t *testing.T) {
	for _, c := range [][3]string{
		{"a.txt", "", "the file is empty"},
		{"a.md", " \n", "the file holds only blank space"},
		{"a.md", "# T\n\nDear {{ 고객명 }},", `line 3: the placeholder "{{ 고객명 }}" is left`},
		{"a.txt", "costs ${{price}}", `line 1: the placeholder "{{price}}"`},
		{"a.html", "<p>Lorem Ipsum dolor</p>", `line 1: the placeholder "Lorem Ipsum"`},
		{"a.csv", "a,b\n1,[TBD]\n", `line 2: the placeholder "[TBD]"`},
		{"a.json", `{"a": "[TODO]"}`, `line 1: the placeholder "[TODO]"`},
		{"a.py", "# [insert your code here]", `line 1: the placeholder "[insert your code here]"`},
		{"a.docx", docx("<w:p><w:t>Hi</w:t></w:p><w:p><w:t>{{na</w:t><w:t>me}}</w:t></w:p>"), `paragraph 2: the placeholder "{{name}}"`},
		{"a.docx", docx("<w:p><w:t>Hi</w:t></w:p>", "word/_rels/document.xml.rels", link("f", "footer", "f.xml"), "word/f.xml", "<ftr><p><t>[Your Name]</t></p></ftr>"), "the footer: the placeholder"},
		{"a.docx", docx("<w:p/>"), "the document has no text"},
		{"a.docx", docx("<w:p>"), "the file is damaged: word/document.xml: XML syntax error"},
		{"a.docx", docx("<w:p/>")[:90], "the file is damaged or cut short"},
		{"a.docx", "# Markdown", "the file is not the zip package"},
		{"a.docx", xlsx(""), "the file is not a document"},
		{"a.docx", "SCDSA002....", "the file is DRM-protected"},
		{"a.pptx", pptx("<p:sld><a:p><a:t>[여기에 제목 입력]</a:t></a:p></p:sld>"), `slide 1: the placeholder "[여기에 제목 입력]"`},
		{"a.hwpx", zipOf("mimetype", "x"), "the file is damaged: it lacks the part Contents/section0.xml"},
		{"a.xlsx", xlsx(`<row><c r="B7" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`), "cell S!B7 shows the error #DIV/0!"},
		{"a.xlsx", xlsx(`<row><c><f>#REF!+1</f></c></row>`), "cell S!A1 has the error #REF!"},
		{"a.xlsx", xlsx(`<row><c><v>1</v></c><c t="str"><v>[Insert date]</v></c></row>`), "cell S!B1: the placeholder"},
		{"a.xlsx", xlsx(`<row><c t="str"><v>Title</v></c></row><row><c t="str"><v>a</v></c><c t="str"><v>b</v></c></row>`), "the workbook has no rows of data"},
		{"a.xlsx", must(excelize.NewFile().WriteToBuffer()).String(), "the workbook has no rows of data"},
		{"a.pdf", pdf[:20], "the PDF is cut short"},
		{"a.pdf", "text", "the file is not a PDF"},
		{"a.png", picture()[:50], "the file is not a whole .png image"},
		{"a.json", "{\n\"a\": 1,\n}", "line 2: not valid JSON"},
		{"a.json", "{}\n{}", "line 2: not valid JSON: a second value"},
		{"a.json", `{"a": [1`, "line 1: not valid JSON"},
		{"a.yaml", "a: [1\n", "not valid YAML"},
		{"a.yaml", "a: 1\na: 2\n", `not valid YAML: line 2: the key "a" comes twice`},
		{"a.xml", "<a>\n</b>", "XML syntax error on line 2"},
		{"a.svg", "words", "not valid XML"},
		{"a.csv", "a,b\n\"1,2\n", "line 2: a quote opens"},
		{"a.go", "package a\nfunc {", "line 2: not valid Go"},
	} {
		if got, want := findings(t, c[0], c[1]), c[0]+": "+c[2]; !strings.HasPrefix(got, want) || strings.Contains(got, "\n") {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestMissingFileIsAFinding(t *testing.T) {
	equal(t, must(run(t.TempDir(), "document_check", outFile)).Get("findings"), "[out/r.xlsx: the file does not exist]")
	equal(t, must(run(t.TempDir(), "document_check", value.MapOf("path", "."))).Get("findings"), "[.: it is a folder or a device, not a file]")
}

func TestFindingsAreCapped(t *testing.T) {
	lines := strings.Split(findings(t, "a.txt", strings.Repeat("[TODO]\n", 100)), "\n")
	equal(t, lines[20:], "[a.txt: and 80 more]")
}

// Whatever a file holds, the gate answers with findings and never with an error.
func FuzzCheck(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="inlineStr"><is><t>{{a}}_x0041_</t></is></c></row><!-- c -->`)
	f.Add("<p><t>[TODO]</t></p> `x`")
	f.Fuzz(func(t *testing.T, content string) {
		for name, file := range map[string]string{"a.xlsx": xlsx(content), "a.docx": docx(content), "a.md": content, "a.csv": content} {
			findings(t, name, file)
		}
	})
}
