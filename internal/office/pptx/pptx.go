// Package pptx writes a document as a PowerPoint deck.
//
// The document is cut into topics (outline.go), and each topic flows on to as many slides as it needs (flow.go).
// Only the reader has the fonts, so the flow goes by an estimate that errs on the wide side. The look is in
// the master and its layouts, whose placeholders the slides fill. Elements go in the order of ECMA-376.
package pptx

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/office"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

const (
	mainPart        = "ppt/presentation.xml"
	masterPath      = "slideMasters/slideMaster1.xml"
	notesMasterPath = "notesMasters/notesMaster1.xml"
	masterID        = int64(1) << 31 // the least that the format allows
	firstSlideID    = 256
	maxSlides       = 5000
)

type deck struct {
	ctx      context.Context
	doc      *document.Document
	pkg      *opc.Writer
	media    office.Media
	links    opc.Links
	footer   string // its paragraph
	slides   []string
	hasNotes bool
}

// Write writes the deck, and counts its slides.
func Write(ctx context.Context, out io.Writer, doc *document.Document) (slides int, err error) {
	pkg := opc.NewWriter(out, mainPart)
	d := &deck{ctx: ctx, doc: doc, pkg: pkg, media: office.Media{Package: pkg, Folder: "ppt"}}
	d.footer = `<a:p>` + (&slideWriter{deck: d}).runs(document.Plain(measure.Shorten(doc.Title, 0, footerBox.width/10)), 0, "") + `</a:p>`
	masterLink := d.addMaster()
	for _, t := range outline(doc) {
		pages := []slide{{layout: t.layout}}
		if t.layout == content && len(t.blocks) > 0 {
			pages = layOut(t.blocks)
		}
		if len(d.slides)+len(pages) > maxSlides {
			return 0, failure.New(failure.Limit, "the deck passes the limit of %d slides", maxSlides)
		}
		for i, page := range pages {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			part := t
			if len(pages) > 1 {
				part.title = strings.TrimSpace(fmt.Sprintf("%s (%d/%d)", t.title, i+1, len(pages)))
			}
			d.addSlide(part, page)
			t.notes = nil
		}
	}
	notes := ""
	if d.hasNotes {
		var links opc.Links
		d.addTheme(2, doc.Mood.OnPaper(), &links)
		notes = `<p:notesMasterIdLst><p:notesMasterId r:id="` + d.addPart(notesMasterPath, "notesMaster", notesMaster(), &links) + `"/></p:notesMasterIdLst>`
	}
	d.links.Add("theme", "theme/theme1.xml")
	d.addPart("tableStyles.xml", "tableStyles", tableStyles(doc.Mood), nil)
	d.addPart("presProps.xml", "presProps", `<p:presentationPr `+namespaces+`/>`, nil)
	d.addPart("viewProps.xml", "viewProps", `<p:viewPr `+namespaces+`/>`, nil)
	pkg.Part(mainPart, "presentationml.presentation.main", fmt.Sprintf(`<p:presentation %s><p:sldMasterIdLst><p:sldMasterId id="%d" r:id="%s"/></p:sldMasterIdLst>%s`+
		`<p:sldIdLst>%s</p:sldIdLst><p:sldSz cx="%d" cy="%d"/><p:notesSz cx="6858000" cy="9144000"/><p:defaultTextStyle>%s</p:defaultTextStyle></p:presentation>`,
		namespaces, masterID, masterLink, notes, strings.Join(d.slides, ""), drawing.EMU(slideWidth), drawing.EMU(slideHeight), defaultStyle()))
	pkg.Link(mainPart, &d.links)
	pkg.Title(doc.Title)
	return len(d.slides), pkg.Close()
}

// addPart adds a part that the presentation links to, and returns the link's id.
func (d *deck) addPart(path, kind, xml string, links *opc.Links) string {
	d.addInnerPart(path, kind, xml, links)
	return d.links.Add(kind, path)
}

func (d *deck) addInnerPart(path, kind, xml string, links *opc.Links) {
	if d.pkg.Part("ppt/"+path, "presentationml."+kind, xml); links != nil {
		d.pkg.Link("ppt/"+path, links)
	}
}

func (d *deck) addTheme(number int, mood *document.Mood, from *opc.Links) {
	path := fmt.Sprintf("theme/theme%d.xml", number)
	d.pkg.Part("ppt/"+path, "theme", drawing.Theme(mood))
	from.Add("theme", "../"+path)
}

func (l layout) path() string { return fmt.Sprintf("slideLayouts/slideLayout%d.xml", l+1) }

func (d *deck) addMaster() (link string) {
	var links, toMaster opc.Links
	toMaster.Add("slideMaster", "../"+masterPath)
	for l := range layoutCount {
		d.addInnerPart(l.path(), "slideLayout", l.xml(d.doc.Mood, d.footer), &toMaster)
		links.Add("slideLayout", "../"+l.path())
	}
	d.addTheme(1, d.doc.Mood, &links)
	return d.addPart(masterPath, "slideMaster", master(d.doc.Mood, d.footer), &links)
}

func (d *deck) addSlide(t topic, page slide) {
	number, s := len(d.slides)+1, &slideWriter{deck: d}
	path := fmt.Sprintf("slides/slide%d.xml", number)
	s.links.Add("slideLayout", "../"+page.layout.path())
	if t.layout == content {
		if t.title != "" {
			s.addFitted("Title", titleHolder, document.Plain(t.title), document.Bold, titleBox, titleSize)
		}
		s.addPieces(page)
		s.addFooter(d.footer, strconv.Itoa(number))
	} else {
		title, subtitle, size := t.layout.headline(d.doc.Mood)
		if s.addFitted("Title", title, document.Plain(t.title), document.Bold, headlineBox, size); t.blocks != nil {
			s.addFitted("Subtitle", subtitle, t.blocks[0].Spans, 0, taglineBox, textSize)
		}
	}
	if t.notes != nil {
		var paragraphs strings.Builder
		for line := range strings.SplitSeq(strings.Join(t.notes, "\n"), "\n") {
			paragraphs.WriteString(`<a:p>` + s.runs(document.Plain(line), 0, "") + `</a:p>`)
		}
		var links opc.Links
		links.Add("notesMaster", "../"+notesMasterPath)
		links.Add("slide", "../"+path)
		notesPath := fmt.Sprintf("notesSlides/notesSlide%d.xml", number)
		d.addInnerPart(notesPath, "notesSlide", `<p:notes `+namespaces+`>`+notesTree(box{}, box{}, paragraphs.String())+masterColors+`</p:notes>`, &links)
		s.links.Add("notesSlide", "../"+notesPath)
		d.hasNotes = true
	}
	link := d.addPart(path, "slide", `<p:sld `+namespaces+`><p:cSld>`+s.xml()+`</p:cSld>`+masterColors+`</p:sld>`, &s.links)
	d.slides = append(d.slides, fmt.Sprintf(`<p:sldId id="%d" r:id="%s"/>`, firstSlideID+len(d.slides), link))
}
