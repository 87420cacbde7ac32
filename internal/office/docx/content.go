package docx

import (
	"fmt"
	"strings"

	"ax/internal/document"
	"ax/internal/document/plot"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// format is how a paragraph departs from Normal.
type format struct {
	style     string
	keep      bool   // with the next
	numbering string // a numPr
	look      string // the properties that follow numPr; in place of indent
	indent    float64
}

func (w *writer) startParagraph(f format) {
	if w.WriteString(`<w:p><w:pPr>`); f.style != "" {
		w.WriteString(`<w:pStyle w:val="` + f.style + `"/>`)
	}
	if f.keep {
		w.WriteString(`<w:keepNext/>`)
	}
	if w.newPage {
		w.WriteString(`<w:pageBreakBefore/>`)
	}
	w.WriteString(f.numbering + f.look)
	// A table has no space after it of its own.
	if f.look == "" && w.afterTable && !strings.HasPrefix(f.style, "Heading") {
		w.WriteString(`<w:spacing w:before="280"/>`)
	}
	if f.look == "" && f.indent > 0 {
		fmt.Fprintf(w, `<w:ind w:left="%d"/>`, twips(f.indent))
	}
	w.WriteString(`</w:pPr>`)
	w.newPage, w.afterTable = false, false
}

func (w *writer) writeParagraph(f format, spans []document.Span) {
	w.startParagraph(f)
	w.writeSpans(spans, "")
	w.WriteString(`</w:p>`)
}

// writeGap keeps two tables apart, and ends a body, which a table may not.
func (w *writer) writeGap() {
	w.writeParagraph(format{look: `<w:spacing w:after="0" w:line="200" w:lineRule="exact"/>`}, nil)
}

func text(content string) string {
	const start = `<w:t xml:space="preserve">`
	return start + strings.ReplaceAll(opc.Escape(content), "\n", `</w:t><w:br/>`+start) + `</w:t>`
}

// writeSpans writes runs. resize is empty, or their size.
func (w *writer) writeSpans(spans []document.Span, resize string) {
	for _, span := range spans {
		look := ""
		if anchor, inner := strings.CutPrefix(span.Link, "#"); inner {
			w.WriteString(`<w:hyperlink w:anchor="` + anchor + `">`)
		} else if span.Link != "" {
			w.WriteString(`<w:hyperlink r:id="` + w.links.Hyperlink(span.Link) + `">`)
		}
		if span.Link != "" {
			look = `<w:rStyle w:val="Hyperlink"/>`
		} else if span.Style&document.Mono != 0 {
			look = `<w:rStyle w:val="HTMLCode"/>`
		}
		for bit, property := range [...]string{bold, `<w:i/><w:iCs/>`, `<w:strike/>`} {
			if span.Style&(1<<bit) != 0 {
				look += property
			}
		}
		if w.WriteString(`<w:r>`); look+resize != "" {
			w.WriteString(`<w:rPr>` + look + resize + `</w:rPr>`)
		}
		if w.WriteString(text(span.Text) + `</w:r>`); span.Link != "" {
			w.WriteString(`</w:hyperlink>`)
		}
	}
}

func (w *writer) writeTable(table *document.Table) {
	if w.afterTable || w.newPage {
		w.writeGap()
	}
	widths, fitted := table.Fit(document.Estimate, textWidth, tableSize)
	resize := ""
	if fitted != tableSize {
		resize = size(fitted)
	}
	fmt.Fprintf(w, `<w:tbl><w:tblPr><w:tblStyle w:val="Report"/><w:tblW w:w="%d" w:type="dxa"/><w:tblLayout w:type="fixed"/>%s`+
		`<w:tblLook w:val="0420" w:firstRow="1" w:lastRow="0" w:firstColumn="0" w:lastColumn="0" w:noHBand="0" w:noVBand="1"/></w:tblPr><w:tblGrid>`,
		twips(textWidth), cellMargins(3.5, fitted*document.CellPadding))
	cellStarts := make([]string, len(widths))
	for i, width := range widths {
		fmt.Fprintf(w, `<w:gridCol w:w="%d"/>`, twips(width))
		cellStarts[i] = fmt.Sprintf(`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/><w:vAlign w:val="center"/></w:tcPr>`, twips(width))
	}
	w.WriteString(`</w:tblGrid>`)
	const shortTable, tallRow = 8, 20 // rows that stay on one page; lines that may run over to the next
	for r, row := range table.Rows {
		f := format{style: "TableText", keep: len(table.Rows) <= shortTable && r < len(table.Rows)-1}
		w.WriteString(`<w:tr>`)
		if _, lines := table.Wrap(row, document.Estimate, widths, fitted, 0); r == 0 {
			f.style = "TableHeading"
			w.WriteString(`<w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>`)
		} else if lines < tallRow {
			w.WriteString(`<w:trPr><w:cantSplit/></w:trPr>`)
		}
		for c, cell := range row {
			f.look = [...]string{"", centered, `<w:jc w:val="right"/>`}[table.Aligns[c]]
			f.indent = table.Inset(c) * fitted
			w.WriteString(cellStarts[c])
			w.startParagraph(f)
			w.writeSpans(cell, resize)
			w.WriteString(`</w:p></w:tc>`)
		}
		w.WriteString(`</w:tr>`)
	}
	w.WriteString(`</w:tbl>`)
	w.afterTable = true
}

func (w *writer) writeDrawing(f format, width, height float64, description, graphic string) {
	w.lastID++
	w.startParagraph(f)
	fmt.Fprintf(w, `<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent cx="%d" cy="%d"/><wp:docPr id="%d" name="Figure %[3]d" descr="%s"/>`+
		`<wp:cNvGraphicFramePr/>%s</wp:inline></w:drawing></w:r></w:p>`, drawing.EMU(width), drawing.EMU(height), w.lastID, opc.Escape(description), graphic)
}

func (w *writer) writeImage(block *document.Block) {
	const uri = "http://schemas.openxmlformats.org/drawingml/2006/picture"
	width, height := block.Image.Fit(textWidth, pageHeight*0.7)
	w.writeDrawing(format{style: "Figure", keep: block.Spans != nil}, width, height, document.Text(block.Spans),
		`<a:graphic><a:graphicData uri="`+uri+`"><pic:pic xmlns:pic="`+uri+`"><pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>`+
			`<pic:blipFill><a:blip r:embed="`+w.links.Add("image", w.media.AddImage(block.Image))+`"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>`+
			`<pic:spPr><a:xfrm>`+drawing.Frame(0, 0, width, height)+`</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic></a:graphicData></a:graphic>`)
	if block.Spans != nil {
		w.writeParagraph(format{style: "Caption"}, block.Spans)
	}
}

func (w *writer) writeChart(chart *document.Chart) {
	native := drawing.Chart{Chart: chart, Mood: w.mood, Width: textWidth, Height: plot.Height(chart, textWidth), TextSize: 9}
	link := w.links.Add("chart", w.media.AddChart(w.ctx, native))
	w.writeDrawing(format{style: "Figure"}, native.Width, native.Height, chart.Description(), drawing.ChartGraphic(link))
}
