package pptx

import (
	"fmt"
	"strings"

	"ax/internal/document"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// slideWriter writes the shapes of one slide.
type slideWriter struct {
	*deck
	tree
	links opc.Links
}

// runs are spans in a size, or in the inherited one if that is 0. look is their fill.
func (s *slideWriter) runs(spans []document.Span, size float64, look string) string {
	common := ` lang="` + s.doc.Language() + `"`
	if size > 0 {
		common += fmt.Sprintf(` sz="%d"`, int(size*100))
	}
	var b strings.Builder
	for _, span := range spans {
		attributes, inner := common, look
		for bit, attribute := range [...]string{` b="1"`, ` i="1"`, ` strike="sngStrike"`} {
			if span.Style&(1<<bit) != 0 {
				attributes += attribute
			}
		}
		if span.Style&document.Mono != 0 {
			inner += `<a:latin typeface="Consolas" pitchFamily="49"/>`
		}
		if span.Link != "" && span.Link[0] != '#' {
			inner += `<a:hlinkClick r:id="` + s.links.Hyperlink(span.Link) + `"/>`
		}
		for line := range strings.Lines(span.Text) {
			text, breaks := strings.CutSuffix(line, "\n")
			if text != "" {
				b.WriteString(`<a:r><a:rPr` + attributes + `>` + inner + `</a:rPr><a:t>` + opc.Escape(text) + `</a:t></a:r>`)
			}
			if breaks {
				b.WriteString(`<a:br><a:rPr` + common + `/></a:br>`)
			}
		}
	}
	return b.String() + `<a:endParaRPr` + common + `/>`
}

// addFitted fills a placeholder, in smaller text than its own if need be.
func (s *slideWriter) addFitted(name, holder string, spans []document.Span, style document.Style, place box, size float64) {
	fitted := size
	for fitted > 8 && float64(len(measure.Wrap(document.Styled(spans, style), place.width/fitted)))*fitted*lineSpace > place.height+2 {
		fitted -= 2
	}
	if fitted == size {
		fitted = 0
	}
	s.shape(name, holder, "", inherited, "", `<a:p>`+s.runs(spans, fitted, "")+`</a:p>`)
}

func (s *slideWriter) addPieces(sl slide) {
	holder, home := bodyHolder, bodyBox // the first text takes the placeholder
	if sl.layout == twoContents {
		holder, home = leftHolder, leftBox
	}
	if sl.layout == content && len(sl.pieces) == 0 {
		s.shape("Content", holder, "", inherited, "", `<a:p/>`)
	}
	for _, p := range sl.pieces {
		figureHolder := ""
		if sl.layout == twoContents {
			figureHolder = rightHolder
		}
		switch block := &p.blocks[0]; {
		case block.Kind == document.Grid:
			s.addTable(p)
		case block.Kind == document.Figure:
			s.addImage(block, figureHolder, p.box)
		case block.Kind == document.Plot:
			chart := drawing.Chart{Chart: block.Chart, Mood: s.doc.Mood, Width: p.width, Height: p.height, TextSize: 12}
			if p.width == bodyBox.width {
				chart.TextSize = 14
			}
			link := s.links.Add("chart", "../"+s.media.AddChart(s.ctx, chart))
			s.graphic("Chart", chart.Description(), figureHolder, p.box, drawing.ChartGraphic(link))
		case p.panel:
			body := fmt.Sprintf(`<a:bodyPr wrap="square" lIns="%d" tIns="%d" rIns="%[1]d" bIns="%[2]d" anchor="ctr"/>`, drawing.EMU(1.5*panelPadding), drawing.EMU(panelPadding/2))
			s.shape("Panel", "", p.geometry()+themeFill("bg2"), body, listStyle(s.doc.Mood), s.paragraphs(p))
		case holder == "":
			s.shape("Text", "", p.geometry(), frame("t"), listStyle(s.doc.Mood), s.paragraphs(p))
		default:
			place := p.geometry()
			if place == home.geometry() {
				place = ""
			}
			s.shape("Content", holder, place, inherited, "", s.paragraphs(p))
			holder = ""
		}
	}
}

func (s *slideWriter) paragraphs(p *piece) string {
	var b strings.Builder
	// PowerPoint counts on from the start of an unbroken run of numbers, so each item names that start.
	var starts, expected [document.MaxDepth + 1]int
	for i := range p.blocks {
		block := &p.blocks[i]
		attributes, inner, look, size := fmt.Sprintf(` lvl="%d"`, block.Depth-1), "", "", sizeOf(block, p.size)
		if i == 0 {
			inner = `<a:spcBef><a:spcPts val="0"/></a:spcBef>`
		} else if block.Kind == document.Heading {
			inner = fmt.Sprintf(`<a:spcBef><a:spcPts val="%d"/></a:spcBef>`, 2*spaceBefore*100)
		}
		switch depth := block.Depth; {
		case block.Kind != document.Item:
			attributes, inner = fmt.Sprintf(` marL="%d" indent="0"`, drawing.EMU(indent)*depth), inner+`<a:buNone/>`
			clear(expected[:])
		case block.List.Ordered:
			if expected[depth] != block.Number {
				starts[depth] = block.Number
			}
			if clear(expected[depth:]); block.Number < 1 || block.Number > 32767 {
				inner, block.Spans = inner+`<a:buNone/>`, append(document.Plain(block.Marker()+" "), block.Spans...)
				break
			}
			expected[depth] = block.Number + 1
			inner += fmt.Sprintf(`<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="%d"/>`, starts[depth])
		default:
			clear(expected[depth:])
		}
		if block.Kind == document.Heading {
			look = drawing.Fill(s.doc.Mood.Accent)
		}
		if p.size == textSize {
			size = 0
		}
		b.WriteString(`<a:p><a:pPr` + attributes + `>` + inner + `</a:pPr>` + s.runs(block.Spans, size, look) + `</a:p>`)
	}
	return b.String()
}

func (s *slideWriter) addTable(p *piece) {
	table := p.blocks[0].Table
	var b strings.Builder
	b.WriteString(`<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table"><a:tbl>` +
		`<a:tblPr firstRow="1" bandRow="1"><a:tableStyleId>` + tableStyleID + `</a:tableStyleId></a:tblPr><a:tblGrid>`)
	for _, width := range p.widths {
		fmt.Fprintf(&b, `<a:gridCol w="%d"/>`, drawing.EMU(width))
	}
	b.WriteString(`</a:tblGrid>`)
	cellEnd := fmt.Sprintf(`</a:p></a:txBody><a:tcPr marL="%d" marR="%[1]d" marT="%d" marB="%[2]d" anchor="ctr"/></a:tc>`,
		drawing.EMU(p.size*document.CellPadding), drawing.EMU(p.size*cellPadding))
	for r, row := range p.rows {
		fmt.Fprintf(&b, `<a:tr h="%d">`, drawing.EMU(p.heights[r]))
		for c, cell := range row {
			align := [...]string{"l", "ctr", "r"}[table.Aligns[c]]
			fmt.Fprintf(&b, `<a:tc><a:txBody><a:bodyPr/><a:lstStyle/><a:p><a:pPr marL="%d" algn="%s" latinLnBrk="0"/>%s%s`,
				drawing.EMU(table.Inset(c)*p.size), align, s.runs(cell, p.size, ""), cellEnd)
		}
		b.WriteString(`</a:tr>`)
	}
	s.graphic("Table", "", "", p.box, b.String()+`</a:tbl></a:graphicData></a:graphic>`)
}

func (s *slideWriter) addImage(block *document.Block, holder string, area box) {
	caption := 0.0
	if block.Spans != nil {
		caption = min(6+float64(len(measure.Wrap(block.Spans, area.width/captionSize)))*captionSize*lineSpace, area.height/2)
	}
	// A slide is seen from afar, so a small image may grow by half.
	const enlarged = 1.5
	width, height := block.Image.Fit(area.width/enlarged, (area.height-caption)/enlarged)
	width, height = width*enlarged, height*enlarged
	place := box{area.x + (area.width-width)/2, area.y + (area.height-caption-height)/2, width, height}
	fmt.Fprintf(&s.tree, `<p:pic><p:nvPicPr>%s<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr>%s</p:nvPr></p:nvPicPr>`+
		`<p:blipFill><a:blip r:embed="%s"/><a:stretch><a:fillRect/></a:stretch></p:blipFill><p:spPr>%s</p:spPr></p:pic>`,
		s.identify("Picture", document.Text(block.Spans)), holder, s.links.Add("image", "../"+s.media.AddImage(block.Image)), place.geometry())
	if caption > 0 {
		s.shape("Caption", "", box{area.x, place.y + height + 6, area.width, caption - 6}.geometry(), frame("t"), "",
			`<a:p><a:pPr algn="ctr"/>`+s.runs(block.Spans, captionSize, drawing.Fill(s.doc.Mood.Muted))+`</a:p>`)
	}
}
