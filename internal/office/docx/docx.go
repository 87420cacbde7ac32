// Package docx writes a document as a Word file. All of its look is in styles, so that it can be restyled in Word.
// Elements go in the order of ECMA-376: Word refuses a file that LibreOffice forgives.
package docx

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ax/internal/document"
	"ax/internal/office"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// An A4 page, in points.
const (
	pageWidth, pageHeight = 595.3, 841.9
	margin                = 65
	textWidth             = pageWidth - 2*margin
)

const (
	mainPart  = "word/document.xml"
	namespace = `xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"`
	// Without this, Word opens the file in compatibility mode.
	settings = `<w:settings ` + namespace + `><w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>` +
		`<w:themeFontLang w:val="en-US" w:eastAsia="ko-KR"/></w:settings>`
)

type writer struct {
	strings.Builder // the body

	ctx     context.Context
	doc     *document.Document
	mood    *document.Mood
	media   office.Media
	links   opc.Links
	lists   map[*document.List]int // the id of each ordered list
	numbers strings.Builder        // their definitions
	lastID  int                    // of bookmarks and drawings

	// What the next paragraph must see to.
	newPage, afterTable bool
}

// Write writes the file.
func Write(ctx context.Context, out io.Writer, doc *document.Document) error {
	pkg := opc.NewWriter(out, mainPart)
	w := &writer{ctx: ctx, doc: doc, mood: doc.Mood.OnPaper(), media: office.Media{Package: pkg, Folder: "word"}, lists: map[*document.List]int{}}
	w.WriteString(`<w:document ` + namespace + ` ` + drawing.Namespaces + ` xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing"><w:body>`)
	w.writeOpening()
	for i := range doc.Blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.writeBlock(i)
	}
	if w.newPage = false; w.afterTable {
		w.writeGap()
	}
	part := func(name, kind, xml string) string {
		pkg.Part("word/"+name+".xml", "wordprocessingml."+kind, xml)
		return w.links.Add(kind, name+".xml")
	}
	title := document.Measure(document.Estimate).Shorten(doc.Title, 0, textWidth/8.5)
	header := part("header1", "header", `<w:hdr `+namespace+`><w:p><w:pPr><w:pStyle w:val="Header"/></w:pPr><w:r>`+text(title)+`</w:r></w:p></w:hdr>`)
	footer := `<w:ftr ` + namespace + `><w:p><w:pPr><w:pStyle w:val="Footer"/></w:pPr>` + fieldStart("PAGE") + `<w:r><w:t>1</w:t></w:r>` + fieldEnd + `</w:p></w:ftr>`
	// The first page has the title itself, and so no header.
	fmt.Fprintf(w, `<w:sectPr><w:headerReference w:type="default" r:id="%s"/><w:footerReference w:type="default" r:id="%s"/><w:footerReference w:type="first" r:id="%s"/>`+
		`<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="%d" w:bottom="1360" w:left="%[4]d" w:header="720" w:footer="640" w:gutter="0"/><w:titlePg/></w:sectPr></w:body></w:document>`,
		header, part("footer1", "footer", footer), part("footer2", "footer", footer), twips(margin))
	pkg.Part(mainPart, "wordprocessingml.document.main", w.String())
	part("styles", "styles", styles(doc, w.mood))
	part("numbering", "numbering", numbering(w.mood, w.numbers.String()))
	part("settings", "settings", settings)
	part("fontTable", "fontTable", fontTable(w.mood))
	pkg.Part("word/theme/theme1.xml", "theme", drawing.Theme(w.mood))
	w.links.Add("theme", "theme/theme1.xml")
	pkg.Link(mainPart, &w.links)
	pkg.Title(doc.Title)
	return pkg.Close()
}

func fieldStart(instruction string) string {
	return `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText xml:space="preserve"> ` + instruction + ` </w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>`
}

const fieldEnd = `<w:r><w:fldChar w:fldCharType="end"/></w:r>`

func (w *writer) writeOpening() {
	if w.doc.Title != "" {
		w.writeParagraph(format{style: "Title"}, document.Plain(w.doc.Title))
	}
	if w.doc.Subtitle != nil {
		w.writeParagraph(format{style: "Subtitle"}, w.doc.Subtitle)
	}
	if !w.doc.Contents {
		return
	}
	// Only Word knows where its pages will break, so the entries are links, which get their numbers when the field is updated.
	w.WriteString(`<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/></w:docPartObj></w:sdtPr><w:sdtContent>`)
	w.writeParagraph(format{style: "TOCHeading"}, document.Plain(w.doc.ContentsTitle()))
	outline := w.doc.Outline()
	for i, heading := range outline {
		if w.startParagraph(format{style: fmt.Sprint("TOC", heading.Level)}); i == 0 {
			w.WriteString(fieldStart(`TOC \o "1-2" \h \z \u`))
		}
		w.WriteString(`<w:hyperlink w:anchor="` + heading.Anchor + `"><w:r>` + text(document.OneLine(document.Text(heading.Spans))) + `</w:r></w:hyperlink>`)
		if i == len(outline)-1 {
			w.WriteString(fieldEnd)
		}
		w.WriteString(`</w:p>`)
	}
	w.WriteString(`</w:sdtContent></w:sdt>`)
	w.newPage = true
}

func (w *writer) writeBlock(index int) {
	block := &w.doc.Blocks[index]
	var next document.Block
	if index+1 < len(w.doc.Blocks) {
		next = w.doc.Blocks[index+1]
	}
	f := format{indent: float64(block.Depth) * indent}
	if block.Quoted {
		f.style = "Quote"
	}
	switch block.Kind {
	case document.Heading:
		w.lastID++
		w.startParagraph(format{style: fmt.Sprint("Heading", block.Level)})
		fmt.Fprintf(w, `<w:bookmarkStart w:id="%d" w:name="%s"/>`, w.lastID, block.Anchor)
		w.writeSpans(block.Spans, "")
		fmt.Fprintf(w, `<w:bookmarkEnd w:id="%d"/></w:p>`, w.lastID)
	case document.Paragraph:
		w.writeParagraph(f, block.Spans)
	case document.Item:
		w.writeItem(block, next.Depth == 0)
	case document.Code:
		f.style = "HTMLPreformatted"
		w.writeParagraph(f, document.Plain(document.Text(block.Spans)))
	case document.Grid:
		w.writeTable(block.Table)
	case document.Figure:
		w.writeImage(block)
	case document.Plot:
		w.writeChart(block.Chart)
	case document.Rule:
		// A heading parts the sections well enough.
		if next.Kind != document.Heading || next.Level > 1 {
			w.writeParagraph(format{look: borders(edge("bottom", w.mood.Line, 0.75, 1)) + `<w:spacing w:after="240" w:line="120" w:lineRule="exact"/>`}, nil)
		}
	case document.PageBreak:
		w.newPage = true
	}
}

func (w *writer) writeItem(block *document.Block, last bool) {
	f, id := format{style: "ListBullet"}, 1
	if block.List.Ordered {
		if f.style, id = "ListNumber", w.lists[block.List]; id == 0 {
			id = len(w.lists) + 3
			w.lists[block.List] = id
			fmt.Fprintf(&w.numbers, `<w:num w:numId="%d"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="%d"><w:startOverride w:val="%d"/></w:lvlOverride></w:num>`,
				id, block.Depth-1, block.List.Start)
		}
	}
	f.numbering = fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, block.Depth-1, id)
	if block.Quoted {
		f.style = "Quote"
		f.look = fmt.Sprintf(`<w:spacing w:before="0" w:after="100"/><w:ind w:left="%d" w:hanging="%d"/>`, twips(12+indent*float64(block.Depth)), twips(indent*float64(block.Depth)))
	} else if last {
		f.look = `<w:spacing w:after="160"/>`
	}
	w.writeParagraph(f, block.Spans)
}
