package edit_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/extract"
	"ax/internal/figure"
	"ax/internal/office"
	"ax/internal/office/edit"
)

func link(kind, target string) string {
	return `<R><Relationship Id="s" Type="x/` + kind + `" Target="` + target + `"/></R>`
}

func packageOf(main string, namesAndContents ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	parts := append(namesAndContents, "[Content_Types].xml", "<T/>", "_rels/.rels", link("officeDocument", main))
	for i := 0; i < len(parts); i += 2 {
		part, _ := archive.CreateHeader(&zip.FileHeader{Name: parts[i]})
		_, _ = io.WriteString(part, parts[i+1])
	}
	archive.Close()
	return out.Bytes()
}

func changeSheet(file *edit.File) error {
	book, err := file.Workbook()
	if err != nil {
		return err
	}
	sheet, _ := book.Sheet("S")
	if err := sheet.Set("B1", 1); err != nil {
		return err
	}
	if _, err := sheet.Append([]any{[]any{1, "x"}, []any{2}}); err != nil {
		return err
	}
	_, err = book.Finish()
	return err
}

// A tree is written as it was read, nothing panics, and a file that could be read still can be after a change.
func FuzzReadAndEdit(f *testing.F) {
	f.Add(`<sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>{{l.a}} x</t></is></c></row><row><c><f t="shared" si="0">SUM(A1:A1)+'S'!$A1+T[a]+1:2</f></c></row></sheetData><mergeCells><mergeCell ref="C1:D1"/></mergeCells>`)
	f.Add(`<body><tbl><tr><tc><p><r><t>{{l</t><br/><t>.a}} x</t></r></p></tc><tc><p><pPr><numPr/></pPr><r><t>{{l}}3억 4천만 12.5% 2026. 3. 1.</t></r></p></tc></tr></tbl><sp><txBody><p><r><t>x{{l.a}}</t></r></p></txBody></sp></body>`)
	f.Add("<table><tr><td colspan=2>x<li>a</table>\n# a\n```\n<!-- c --><![CDATA[x]]>")
	values := value.MapOf("l", []any{value.MapOf("a", 1), value.MapOf("a", "\n")})
	f.Fuzz(func(t *testing.T, content string) {
		figure.Gather(content)
		part := "<worksheet>" + content + "</worksheet>"
		if root, err := office.ParseTree(part, "row"); err == nil && root.String() != part {
			t.Fatalf("written as %q", root)
		}
		for name, data := range map[string][]byte{
			"a.docx": packageOf("document.xml", "document.xml", part),
			"a.pptx": packageOf("presentation.xml", "presentation.xml", `<p><sldIdLst><sldId r:id="s"/></sldIdLst></p>`, "_rels/presentation.xml.rels", link("slide", "s.xml"), "s.xml", part),
			"a.xlsx": packageOf("workbook.xml", "workbook.xml", `<w><sheets><sheet name="S" r:id="s"/></sheets></w>`, "_rels/workbook.xml.rels", link("worksheet", "s.xml"), "s.xml", part),
			"a.hwpx": packageOf("", "Contents/section0.xml", part), "a.html": []byte(content), "a.md": []byte(content),
		} {
			document, err := extract.Read(t.Context(), name, data)
			if err != nil {
				continue
			}
			document.Pages(200)
			for _, change := range []func(*edit.File) error{
				changeSheet,
				func(file *edit.File) error { _, err := file.Fill(values); return err },
				func(file *edit.File) error { _, err := file.Replace(edit.Target{Text: "x", All: true}, ""); return err },
				func(file *edit.File) error { _, err := file.Insert(edit.Target{Text: "x", All: true}, "y"); return err },
			} {
				var out bytes.Buffer
				// Attributes that are no XML may become anything when a tag is written again.
				if file, err := edit.Open(t.Context(), data); err == nil && change(file) == nil && file.Write(&out) == nil && isXML(part) {
					if _, err := extract.Read(t.Context(), name, out.Bytes()); err != nil {
						t.Fatal(name, err)
					}
				}
			}
		}
	})
}

func isXML(text string) bool {
	return xml.NewDecoder(strings.NewReader(text)).Decode(new(struct{})) == nil
}
