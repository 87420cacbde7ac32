package pptx

import (
	"fmt"
	"strings"

	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// tree is the shapes of a slide, a layout or a master.
type tree struct {
	strings.Builder
	shapes int
}

const (
	inherited    = `<a:bodyPr/>`
	masterColors = `<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>`
)

func (t *tree) xml() string {
	return `<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>` + t.String() + `</p:spTree>`
}

func (b box) frame() string { return drawing.Frame(b.x, b.y, b.width, b.height) }

// geometry is empty for the zero box: a placeholder then takes its place from the layout.
func (b box) geometry() string {
	if b == (box{}) {
		return ""
	}
	return `<a:xfrm>` + b.frame() + `</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`
}

func (t *tree) identify(name, description string) string {
	t.shapes++
	return fmt.Sprintf(`<p:cNvPr id="%d" name="%s %d" descr="%s"/>`, t.shapes+1, name, t.shapes, opc.Escape(description))
}

// shape adds a placeholder or, without a holder, a text box.
func (t *tree) shape(name, holder, look, body, style, paragraphs string) {
	kind := `<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>`
	if holder == "" {
		kind = `<p:cNvSpPr txBox="1"/>`
	}
	fmt.Fprintf(t, `<p:sp><p:nvSpPr>%s%s<p:nvPr>%s</p:nvPr></p:nvSpPr><p:spPr>%s</p:spPr><p:txBody>%s<a:lstStyle>%s</a:lstStyle>%s</p:txBody></p:sp>`,
		t.identify(name, ""), kind, holder, look, body, style, paragraphs)
}

func (t *tree) ornament(place box, fill string) {
	fmt.Fprintf(t, `<p:sp><p:nvSpPr>%s<p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr>%s%s<a:ln><a:noFill/></a:ln></p:spPr></p:sp>`, t.identify("Ornament", ""), place.geometry(), fill)
}

func (t *tree) graphic(name, description, holder string, place box, graphic string) {
	fmt.Fprintf(t, `<p:graphicFrame><p:nvGraphicFramePr>%s<p:cNvGraphicFramePr/><p:nvPr>%s</p:nvPr></p:nvGraphicFramePr><p:xfrm>%s</p:xfrm>%s</p:graphicFrame>`,
		t.identify(name, description), holder, place.frame(), graphic)
}

func (t *tree) addFooter(footer, number string) {
	t.shape("Footer", footerHolder, "", inherited, "", footer)
	t.shape("Slide Number", numberHolder, "", inherited, "", slideNumber(number))
}
