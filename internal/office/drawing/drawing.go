// Package drawing writes the DrawingML that Word, PowerPoint and Excel share: themes and charts.
package drawing

import (
	"fmt"
	"strings"

	"ax/internal/document"
	"ax/internal/office/opc"
)

// The namespaces, as attributes.
const (
	Namespaces     = `xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="` + opc.Relation + `"`
	chartNamespace = "http://schemas.openxmlformats.org/drawingml/2006/chart"
)

// EMU converts points to DrawingML's unit.
func EMU(points float64) int { return int(points * 12700) }

// Frame is the content of an xfrm element, from points.
func Frame(x, y, width, height float64) string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, EMU(x), EMU(y), EMU(width), EMU(height))
}

// Fill is a solid fill.
func Fill(color document.Color) string {
	return `<a:solidFill><a:srgbClr val="` + string(color) + `"/></a:solidFill>`
}

// ChartGraphic shows the chart that a link leads to.
func ChartGraphic(link string) string {
	return `<a:graphic><a:graphicData uri="` + chartNamespace + `"><c:chart xmlns:c="` + chartNamespace + `" r:id="` + link + `"/></a:graphicData></a:graphic>`
}

// Theme offers a mood's colours and fonts in the program's own pickers.
// Its second pair of colours are Primary and Surface, and that of links is Accent.
func Theme(mood *document.Mood) string {
	colors := []document.Color{mood.Text, mood.Page, mood.Primary, mood.Surface}
	if mood.Page.IsDark() {
		colors = []document.Color{mood.Page, mood.Text, mood.Surface, mood.Primary}
	}
	colors = append(append(colors, mood.Series[:]...), mood.Accent, mood.Muted)
	var b strings.Builder
	b.WriteString(`<a:theme ` + Namespaces + ` name="ax"><a:themeElements><a:clrScheme name="ax">`)
	for i, name := range strings.Fields("dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink") {
		fmt.Fprintf(&b, `<a:%s><a:srgbClr val="%s"/></a:%[1]s>`, name, colors[i])
	}
	const font = `<a:%s><a:latin typeface="%s"/><a:ea typeface="%s"/><a:cs typeface=""/><a:font script="Hang" typeface="%[3]s"/></a:%[1]s>`
	b.WriteString(`</a:clrScheme><a:fontScheme name="ax">`)
	fmt.Fprintf(&b, font, "majorFont", mood.Headings.Latin, mood.Headings.Korean)
	fmt.Fprintf(&b, font, "minorFont", mood.Body.Latin, mood.Body.Korean)
	const plain = `<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>`
	thrice := func(list, item string) string {
		return "<a:" + list + ">" + strings.Repeat(item, 3) + "</a:" + list + ">"
	}
	b.WriteString(`</a:fontScheme><a:fmtScheme name="ax">` + thrice("fillStyleLst", plain) + thrice("lnStyleLst", `<a:ln w="9525">`+plain+`</a:ln>`) +
		thrice("effectStyleLst", `<a:effectStyle><a:effectLst/></a:effectStyle>`) + thrice("bgFillStyleLst", plain) + `</a:fmtScheme></a:themeElements></a:theme>`)
	return b.String()
}
