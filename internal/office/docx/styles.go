package docx

import (
	"fmt"
	"strings"

	"ax/internal/document"
)

// Sizes of text, in points.
const (
	textSize  = 10.5
	tableSize = 9.5
	indent    = 18 // for each level of a list
)

// twips converts points to the unit of Word's lengths.
func twips(points float64) int { return int(points * 20) }

func color(c document.Color) string { return `<w:color w:val="` + string(c) + `"/>` }

func size(points float64) string {
	return fmt.Sprintf(`<w:sz w:val="%d"/><w:szCs w:val="%[1]d"/>`, int(points*2))
}

func shade(c document.Color) string {
	return `<w:shd w:val="clear" w:color="auto" w:fill="` + string(c) + `"/>`
}

func font(t document.Typeface) string {
	return fmt.Sprintf(`<w:rFonts w:ascii="%s" w:hAnsi="%[1]s" w:eastAsia="%s" w:cs="%[1]s"/>`, t.Latin, t.Korean)
}

// spacing gives a least height of line, as Word adds a third to a multiple of Malgun Gothic's own.
func spacing(before, after, line float64) string {
	return fmt.Sprintf(`<w:spacing w:before="%d" w:after="%d" w:line="%d" w:lineRule="atLeast"/>`, twips(before), twips(after), twips(line))
}

func edge(side string, c document.Color, width float64, space int) string {
	return fmt.Sprintf(`<w:%s w:val="single" w:sz="%d" w:space="%d" w:color="%s"/>`, side, int(width*8), space, c)
}

func borders(edges string) string { return `<w:pBdr>` + edges + `</w:pBdr>` }

// panel shades a paragraph, with padding, which only borders can give.
func panel(fill, left document.Color, padding int) string {
	return borders(edge("top", fill, 0.5, padding*2/3)+edge("left", left, 3, padding)+edge("bottom", fill, 0.5, padding*2/3)+edge("right", fill, 3, padding)) + shade(fill)
}

// inset keeps a panel within the margins.
func inset(padding float64) string {
	return fmt.Sprintf(`<w:ind w:left="%d" w:right="%[1]d"/>`, twips(padding+3))
}

const (
	keepWithNext = `<w:keepNext/><w:keepLines/>`
	bold         = `<w:b/><w:bCs/>`
	centered     = `<w:jc w:val="center"/>`
)

type styleSheet struct {
	strings.Builder
	mood *document.Mood
}

// paragraph adds a style. Word knows its own styles by name, and shows them in the user's language.
func (s *styleSheet) paragraph(id, name, paragraph, run string) {
	next := ""
	if strings.HasPrefix(paragraph, keepWithNext) {
		next = `<w:next w:val="Normal"/>`
	}
	fmt.Fprintf(s, `<w:style w:type="paragraph" w:styleId="%s"><w:name w:val="%s"/><w:basedOn w:val="Normal"/>%s<w:qFormat/><w:pPr>%s</w:pPr><w:rPr>%s</w:rPr></w:style>`,
		id, name, next, paragraph, run)
}

func styles(doc *document.Document, mood *document.Mood) string {
	s := &styleSheet{mood: mood}
	line, mono := 15.5, font(document.Typeface{Latin: "Consolas", Korean: "Malgun Gothic"})
	if doc.Korean {
		line = 18
	}
	// Automatic spacing would open a gap in 3월 and in AI를.
	s.WriteString(`<w:styles ` + namespace + `><w:docDefaults><w:rPrDefault><w:rPr>` + font(mood.Body) + size(textSize) + `<w:lang w:val="en-US" w:eastAsia="ko-KR"/></w:rPr></w:rPrDefault>` +
		`<w:pPrDefault><w:pPr><w:widowControl/><w:autoSpaceDE w:val="0"/><w:autoSpaceDN w:val="0"/></w:pPr></w:pPrDefault></w:docDefaults>` +
		`<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr>` + spacing(0, 7, line) + `</w:pPr><w:rPr>` + color(mood.Text) + `</w:rPr></w:style>` +
		`<w:style w:type="character" w:default="1" w:styleId="DefaultParagraphFont"><w:name w:val="Default Paragraph Font"/><w:semiHidden/></w:style>` +
		`<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr>` + color(mood.Accent) + `<w:u w:val="single"/></w:rPr></w:style>` +
		`<w:style w:type="character" w:styleId="HTMLCode"><w:name w:val="HTML Code"/><w:rPr>` + mono + `</w:rPr></w:style>`)
	s.addTitles(doc.Subtitle != nil)
	s.addHeadings()
	s.paragraph("ListBullet", "List Bullet", `<w:numPr><w:numId w:val="1"/></w:numPr>`+spacing(0, 3, line), "")
	s.paragraph("ListNumber", "List Number", `<w:numPr><w:numId w:val="2"/></w:numPr>`+spacing(0, 3, line), "")
	s.paragraph("Quote", "Quote", panel(mood.Surface, mood.Accent, 9)+spacing(8, 10, line)+inset(9), "")
	s.paragraph("HTMLPreformatted", "HTML Preformatted", panel(mood.Surface, mood.Surface, 9)+spacing(8, 12, 13)+inset(9), mono+`<w:noProof/>`+size(9))
	s.paragraph("Figure", "Figure", spacing(8, 8, 12)+centered, "")
	s.paragraph("Caption", "caption", spacing(0, 12, 12)+centered, color(mood.Muted)+size(9))
	s.paragraph("TOCHeading", "TOC Heading", keepWithNext+spacing(28, 8, 18), font(mood.Headings)+bold+color(mood.Primary)+size(14))
	pageTab := fmt.Sprintf(`<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="%d"/></w:tabs>`, twips(textWidth))
	s.paragraph("TOC1", "toc 1", pageTab+spacing(5, 1, line), bold)
	s.paragraph("TOC2", "toc 2", pageTab+spacing(0, 1, line)+`<w:ind w:left="320"/>`, "")
	s.paragraph("Header", "header", spacing(0, 0, 10)+`<w:jc w:val="right"/>`, color(mood.Muted)+size(8.5))
	s.paragraph("Footer", "footer", spacing(0, 0, 10)+centered, color(mood.Muted)+size(8.5))
	s.addTable()
	return s.String() + `</w:styles>`
}

func (s *styleSheet) addTitles(hasSubtitle bool) {
	mood := s.mood
	title, subtitle, ink, muted := spacing(0, 4, 12), "", mood.Primary, mood.Muted
	closing := borders(edge("bottom", mood.Accent, 1.5, 10)) + spacing(0, 20, 12)
	var align string
	switch mood.Cover {
	case document.Banded:
		// Neighbours with the same borders share one box.
		box := panel(mood.Band, mood.Band, 21)
		title, closing, align, ink, muted = box+spacing(0, 0, 12), box+spacing(0, 20, 12), inset(21), document.White, document.White
	case document.Centered:
		align = centered
	}
	if subtitle = closing; !hasSubtitle {
		title = closing
	}
	s.paragraph("Title", "Title", keepWithNext+title+align, font(mood.Headings)+bold+color(ink)+size(mood.TitleSize))
	s.paragraph("Subtitle", "Subtitle", subtitle+align, color(muted)+size(12))
}

func (s *styleSheet) addHeadings() {
	mood := s.mood
	for i, points := range []float64{16, 12.5, 11, 10.5, 10.5, 10.5} {
		var frame, place string
		switch {
		case i > 0:
		case mood.Heading == document.Underline:
			frame = borders(edge("bottom", mood.Accent, 0.5, 3))
		case mood.Heading == document.Overline:
			frame = borders(edge("top", mood.Primary, 2.25, 5))
		case mood.Heading == document.SideBar:
			frame, place = borders(edge("left", mood.Accent, 4.5, 7)), `<w:ind w:left="230"/>`
		case mood.Heading == document.Tinted:
			tint := mood.Surface.Mix(mood.Band, 0.05) // in a quote's own colour, the two would merge
			frame, place = panel(tint, tint, 6), inset(6)
		}
		if i == 0 && mood.Cover == document.Centered {
			place += centered
		}
		s.paragraph(fmt.Sprint("Heading", i+1), fmt.Sprint("heading ", i+1),
			keepWithNext+frame+spacing(points*1.25, points/2, 12)+place+fmt.Sprintf(`<w:outlineLvl w:val="%d"/>`, i),
			font(mood.Headings)+bold+color(mood.Primary)+size(points))
	}
}

func (s *styleSheet) addTable() {
	mood := s.mood
	fill, ink := mood.HeaderColors()
	s.paragraph("TableText", "Table Text", spacing(0, 0, 14), size(tableSize))
	s.paragraph("TableHeading", "Table Heading", `<w:keepNext/>`+spacing(0, 0, 14), bold+color(ink)+size(tableSize))
	line := func(side string) string { return edge(side, mood.Line, 0.5, 0) }
	lines, underHeader, stripes := line("bottom")+line("insideH"), "", ""
	switch mood.Table {
	case document.Boxed:
		lines = line("top") + line("left") + line("bottom") + line("right") + line("insideH") + line("insideV")
	case document.Ruled:
		underHeader = `<w:tcBorders>` + edge("bottom", mood.Accent, 1.25, 0) + `</w:tcBorders>`
	case document.Striped:
		lines, stripes = line("bottom"), `<w:tblStylePr w:type="band2Horz"><w:tcPr>`+shade(mood.Surface)+`</w:tcPr></w:tblStylePr>`
	}
	s.WriteString(`<w:style w:type="table" w:default="1" w:styleId="TableNormal"><w:name w:val="Normal Table"/><w:semiHidden/><w:tblPr><w:tblInd w:w="0" w:type="dxa"/>` + cellMargins(0, 5.4) + `</w:tblPr></w:style>` +
		`<w:style w:type="table" w:customStyle="1" w:styleId="Report"><w:name w:val="Report"/><w:basedOn w:val="TableNormal"/>` +
		`<w:tblPr><w:tblStyleRowBandSize w:val="1"/><w:tblBorders>` + lines + `</w:tblBorders></w:tblPr>` +
		`<w:tblStylePr w:type="firstRow"><w:tcPr>` + underHeader + shade(fill) + `</w:tcPr></w:tblStylePr>` + stripes + `</w:style>`)
}

func cellMargins(upright, sideways float64) string {
	return fmt.Sprintf(`<w:tblCellMar><w:top w:w="%d" w:type="dxa"/><w:left w:w="%d" w:type="dxa"/><w:bottom w:w="%[1]d" w:type="dxa"/><w:right w:w="%[2]d" w:type="dxa"/></w:tblCellMar>`,
		twips(upright), twips(sideways))
}

// numbering defines bullets as list 1 and numbers as list 2. lists are the further ones, each of which starts anew.
func numbering(mood *document.Mood, lists string) string {
	var b strings.Builder
	b.WriteString(`<w:numbering ` + namespace + `>`)
	for id, format := range []string{"bullet", "decimal"} {
		fmt.Fprintf(&b, `<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="hybridMultilevel"/>`, id)
		for level := range document.MaxDepth {
			mark, look := fmt.Sprintf("%%%d.", level+1), ""
			if format == "bullet" {
				mark, look = document.Bullet(level+1), `<w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:hint="default"/>`
			}
			fmt.Fprintf(&b, `<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/>`+
				`<w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr><w:rPr>%s</w:rPr></w:lvl>`, level, format, mark, twips(indent)*(level+1), twips(indent), look+color(mood.Accent))
		}
		b.WriteString(`</w:abstractNum>`)
	}
	return b.String() + `<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>` + lists + `</w:numbering>`
}

// fontTable tells a program that lacks a font what kind to put in its place.
func fontTable(mood *document.Mood) string {
	var b strings.Builder
	add := func(name, charset, family string) {
		if entry := fmt.Sprintf(`<w:font w:name="%s"><w:charset w:val="%s"/><w:family w:val="%s"/></w:font>`, name, charset, family); !strings.Contains(b.String(), entry) {
			b.WriteString(entry)
		}
	}
	for _, typeface := range []document.Typeface{mood.Body, mood.Headings} {
		family := "swiss"
		if typeface.Serif {
			family = "roman"
		}
		add(typeface.Latin, "00", family)
		add(typeface.Korean, "81", family)
	}
	add("Consolas", "00", "modern")
	return `<w:fonts ` + namespace + `>` + b.String() + `</w:fonts>`
}
