package pptx

import (
	"fmt"
	"strings"

	"ax/internal/document"
	"ax/internal/office/drawing"
)

// layout numbers the slide layouts, in the order of their parts.
type layout int

const (
	cover layout = iota
	content
	section
	twoContents
	titleOnly
	layoutCount
)

// A 16:9 slide, in points.
const (
	slideWidth, slideHeight = 960, 540
	titleSize               = 28
)

var (
	titleBox    = box{56, 28, 848, 66}
	bodyBox     = box{56, 122, 848, 372}
	leftBox     = box{56, 122, 380, 372}
	rightBox    = box{456, 122, 448, 372}
	footerBox   = box{56, 504, 700, 22}
	numberBox   = box{824, 504, 80, 22}
	headlineBox = box{88, 130, 784, 160}
	taglineBox  = box{88, 330, 784, 110}
)

// The placeholders.
const (
	titleHolder    = `<p:ph type="title"/>`
	headlineHolder = `<p:ph type="ctrTitle"/>`
	subtitleHolder = `<p:ph type="subTitle" idx="1"/>`
	textHolder     = `<p:ph type="body" idx="1"/>`
	bodyHolder     = `<p:ph idx="1"/>`
	leftHolder     = `<p:ph sz="half" idx="1"/>`
	rightHolder    = `<p:ph sz="half" idx="2"/>`
	footerHolder   = `<p:ph type="ftr" sz="quarter" idx="11"/>`
	numberHolder   = `<p:ph type="sldNum" sz="quarter" idx="12"/>`
)

const namespaces = drawing.Namespaces + ` xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"`

// themeFill is a fill in one of the theme's colours: tx1 is the mood's Text, tx2 Primary, bg1 Page and bg2 Surface.
func themeFill(name string) string {
	return `<a:solidFill><a:schemeClr val="` + name + `"/></a:solidFill>`
}

func background(fill string) string {
	return `<p:bg><p:bgPr>` + fill + `<a:effectLst/></p:bgPr></p:bg>`
}

func colorMap(dark bool) string {
	back, fore := "lt", "dk"
	if dark {
		back, fore = fore, back
	}
	return fmt.Sprintf(`<p:clrMap bg1="%s1" tx1="%s1" bg2="%[1]s2" tx2="%[2]s2" accent1="accent1" accent2="accent2" accent3="accent3" `+
		`accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>`, back, fore)
}

func frame(anchor string) string {
	return `<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="` + anchor + `"><a:normAutofit/></a:bodyPr>`
}

// plainStyle is a list style for text without bullets.
func plainStyle(align string, size float64, fill string) string {
	return fmt.Sprintf(`<a:lvl1pPr marL="0" indent="0" algn="%s"><a:buNone/><a:defRPr sz="%d">%s</a:defRPr></a:lvl1pPr>`, align, int(size*100), fill)
}

// listStyle is the levels of running text. Korean breaks between words only if latinLnBrk is off.
func listStyle(mood *document.Mood) string {
	var b strings.Builder
	for level := 1; level <= document.MaxDepth; level++ {
		size := sizeOf(&document.Block{Kind: document.Item, Depth: level}, textSize)
		fmt.Fprintf(&b, `<a:lvl%dpPr marL="%d" indent="%d" algn="l" latinLnBrk="0"><a:lnSpc><a:spcPct val="110000"/></a:lnSpc><a:spcBef><a:spcPts val="%d"/></a:spcBef>`+
			`<a:buClr><a:srgbClr val="%s"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="%s"/>`+
			`<a:defRPr sz="%d">%s<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/></a:defRPr></a:lvl%[1]dpPr>`,
			level, drawing.EMU(indent)*level, -drawing.EMU(indent), spaceBefore*100, mood.Accent, document.Bullet(level), int(size*100), themeFill("tx1"))
	}
	return b.String()
}

func (t *tree) prompt(name, holder string, place box, body, style string) {
	t.shape(name, holder, place.geometry(), body, style, `<a:p><a:r><a:rPr lang="en-US"/><a:t>`+name+`</a:t></a:r></a:p>`)
}

func master(mood *document.Mood, footer string) string {
	var t tree
	title, ink, align := titleBox, themeFill("tx2"), "l"
	switch {
	case mood.Layout == document.Cards:
		t.ornament(box{0, 0, slideWidth, 96}, drawing.Fill(mood.Band))
		title.y, ink = 15, drawing.Fill(document.White)
	case mood.Heading == document.Underline:
		t.ornament(box{56, 98, 848, 1}, drawing.Fill(mood.Accent))
	case mood.Heading == document.Overline:
		t.ornament(box{56, 22, 848, 4}, themeFill("tx2"))
	case mood.Heading == document.SideBar:
		t.ornament(box{0, 0, slideWidth, 10}, drawing.Fill(mood.Band))
		t.ornament(box{36, 44, 7, 34}, drawing.Fill(mood.Accent))
	case mood.Heading == document.Tinted:
		t.ornament(box{36, 24, 888, 74}, themeFill("bg2"))
	default:
		t.ornament(box{56, 96, 48, 4}, drawing.Fill(mood.Accent))
	}
	if mood.Cover == document.Centered {
		align = "ctr"
	}
	t.prompt("Title", titleHolder, title, frame("ctr"), "")
	t.prompt("Text", textHolder, bodyBox, frame("t"), "")
	t.shape("Footer", footerHolder, footerBox.geometry(), frame("ctr"), plainStyle("l", 10, drawing.Fill(mood.Muted)), footer)
	t.shape("Slide Number", numberHolder, numberBox.geometry(), frame("ctr"), plainStyle("r", 10, drawing.Fill(mood.Muted)), slideNumber("‹#›"))
	var layouts strings.Builder
	for l := range layoutCount {
		fmt.Fprintf(&layouts, `<p:sldLayoutId id="%d" r:id="rId%d"/>`, masterID+1+int64(l), l+1)
	}
	return fmt.Sprintf(`<p:sldMaster %s><p:cSld>%s%s</p:cSld>%s<p:sldLayoutIdLst>%s</p:sldLayoutIdLst><p:hf hdr="0" dt="0"/><p:txStyles>`+
		`<p:titleStyle><a:lvl1pPr algn="%s" latinLnBrk="0"><a:buNone/><a:defRPr sz="%d" b="1">%s<a:latin typeface="+mj-lt"/><a:ea typeface="+mj-ea"/></a:defRPr></a:lvl1pPr></p:titleStyle>`+
		`<p:bodyStyle>%s</p:bodyStyle><p:otherStyle>%s</p:otherStyle></p:txStyles></p:sldMaster>`,
		namespaces, background(themeFill("bg1")), t.xml(), colorMap(mood.Page.IsDark()), layouts.String(), align, titleSize*100, ink, listStyle(mood), defaultStyle())
}

func defaultStyle() string {
	return `<a:lvl1pPr latinLnBrk="0"><a:defRPr sz="1800">` + themeFill("tx1") + `<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/></a:defRPr></a:lvl1pPr>`
}

func slideNumber(shown string) string {
	return `<a:p><a:fld id="{7A1C4B52-3E0D-4F6A-9B27-5D8E1F30C4A6}" type="slidenum"><a:rPr lang="en-US"/><a:t>` + shown + `</a:t></a:fld></a:p>`
}

// headline is the placeholders and the size of the title of a cover or a section.
func (l layout) headline(mood *document.Mood) (title, subtitle string, size float64) {
	if l == cover {
		return headlineHolder, subtitleHolder, mood.TitleSize + 16
	}
	return titleHolder, textHolder, 36
}

func (l layout) xml(mood *document.Mood, footer string) string {
	var t tree
	attributes, back := "", ""
	if l == cover || l == section {
		attributes, back = ` showMasterSp="0"`, t.addHeadline(l, mood)
	} else {
		t.prompt("Title", titleHolder, box{}, inherited, "")
		switch l {
		case content:
			t.prompt("Content", bodyHolder, box{}, inherited, "")
		case twoContents:
			t.prompt("Left", leftHolder, leftBox, inherited, "")
			t.prompt("Right", rightHolder, rightBox, inherited, "")
		}
		t.addFooter(footer, "‹#›")
	}
	return fmt.Sprintf(`<p:sldLayout %s%s type="%s" preserve="1"><p:cSld name="%s">%s%s</p:cSld>%s</p:sldLayout>`, namespaces, attributes,
		[...]string{"title", "obj", "secHead", "twoObj", "titleOnly"}[l],
		[...]string{"Title Slide", "Title and Content", "Section Header", "Two Content", "Title Only"}[l], back, t.xml(), masterColors)
}

// addHeadline returns the layout's background.
func (t *tree) addHeadline(l layout, mood *document.Mood) (back string) {
	ink, muted, align, rule := themeFill("tx2"), drawing.Fill(mood.Muted), "l", box{88, 306, 84, 5}
	switch {
	case l == section:
		back = background(themeFill("bg2"))
	case mood.Cover == document.Banded:
		back, ink, muted = background(drawing.Fill(mood.Band)), drawing.Fill(document.White), drawing.Fill(mood.Band.Mix(document.White, 0.85))
	case mood.Cover == document.Centered:
		t.ornament(box{40, 36, 880, 1}, drawing.Fill(mood.Accent))
		t.ornament(box{40, 503, 880, 1}, drawing.Fill(mood.Accent))
	default:
		t.ornament(box{0, 0, 22, slideHeight}, drawing.Fill(mood.Band))
	}
	if mood.Cover == document.Centered {
		align, rule = "ctr", box{420, 308, 120, 1.5}
	}
	if l == cover && mood.Cover == document.Banded {
		t.ornament(rule, themeFill("accent2"))
	} else {
		t.ornament(rule, drawing.Fill(mood.Accent))
	}
	title, subtitle, size := l.headline(mood)
	t.prompt("Title", title, headlineBox, frame("b"), plainStyle(align, size, ink))
	t.prompt("Subtitle", subtitle, taglineBox, frame("t"), plainStyle(align, textSize, muted))
	return back
}

const tableStyleID = "{3F9B6C14-8A52-4D7E-B1C0-6E2A9D45F781}"

func tableStyles(mood *document.Mood) string {
	edges := func(color document.Color, width float64, sides string) (xml string) {
		for side := range strings.FieldsSeq(sides) {
			xml += fmt.Sprintf(`<a:%s><a:ln w="%d">%s</a:ln></a:%[1]s>`, side, drawing.EMU(width), drawing.Fill(color))
		}
		return xml
	}
	cells := func(edges, fill string) string {
		return `<a:tcStyle><a:tcBdr>` + edges + `</a:tcBdr><a:fill>` + fill + `</a:fill></a:tcStyle>`
	}
	lines, underHeader, stripes := "bottom insideH", "", ""
	switch mood.Table {
	case document.Boxed:
		lines = "left right top bottom insideH insideV"
	case document.Ruled:
		underHeader = edges(mood.Accent, 1.5, "bottom")
	case document.Striped:
		lines, stripes = "bottom", `<a:band2H>`+cells("", themeFill("bg2"))+`</a:band2H>`
	}
	fill, ink := mood.HeaderColors()
	const font = `<a:fontRef idx="minor"><a:prstClr val="black"/></a:fontRef>`
	return `<a:tblStyleLst ` + drawing.Namespaces + ` def="` + tableStyleID + `"><a:tblStyle styleId="` + tableStyleID + `" styleName="Report">` +
		`<a:wholeTbl><a:tcTxStyle>` + font + `<a:schemeClr val="tx1"/></a:tcTxStyle>` + cells(edges(mood.Line, 0.75, lines), `<a:noFill/>`) + `</a:wholeTbl>` + stripes +
		`<a:firstRow><a:tcTxStyle b="on">` + font + `<a:srgbClr val="` + string(ink) + `"/></a:tcTxStyle>` + cells(underHeader, drawing.Fill(fill)) + `</a:firstRow></a:tblStyle></a:tblStyleLst>`
}

// notesTree is a page of notes: the slide above its text. On the master they have their places.
func notesTree(picture, text box, paragraphs string) string {
	var t tree
	fmt.Fprintf(&t, `<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr></p:nvSpPr><p:spPr>%s</p:spPr></p:sp>`, t.identify("Slide", ""), picture.geometry())
	t.shape("Notes", textHolder, text.geometry(), inherited, "", paragraphs)
	return `<p:cSld>` + t.xml() + `</p:cSld>`
}

func notesMaster() string {
	return `<p:notesMaster ` + namespaces + `>` + notesTree(box{54, 60, 432, 243}, box{54, 324, 432, 340}, `<a:p/>`) + colorMap(false) +
		`<p:notesStyle>` + plainStyle("l", 12, themeFill("tx1")) + `</p:notesStyle></p:notesMaster>`
}
