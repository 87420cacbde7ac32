package office

import (
	"fmt"
	"strings"

	"ax/internal/document"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// ReportChart is a chart of all the rows of a [Report], which stands beside its table.
type ReportChart struct {
	*document.Chart
	Columns    []int // that of the labels, then that of each series
	Calculated bool  // its cells have formulas, so its values are stand-ins
}

// The size of a chart on a sheet.
const (
	chartWidth = 520
	chartRows  = 15
)

// writeCharts adds the drawing of the sheet with a number.
func (b *bookWriter) writeCharts(pkg *opc.Writer, r *Report, number int) {
	var links, sheetLinks opc.Links
	var anchors strings.Builder
	for i, chart := range r.Charts {
		source := drawing.Source{Sheet: r.Name, HeaderRow: r.headerRow(), Calculated: chart.Calculated}
		for _, column := range chart.Columns {
			source.Columns = append(source.Columns, columnName(column))
		}
		b.charts++
		name := fmt.Sprintf("charts/chart%d.xml", b.charts)
		native := drawing.Chart{Chart: chart.Chart, Mood: b.mood, Width: chartWidth, Height: chartRows * rowHeight, TextSize: 9, Source: source}
		pkg.Part("xl/"+name, "drawingml.chart", native.XML())
		// Anchored by one corner, so that a filter does not squash it.
		fmt.Fprintf(&anchors, `<oneCellAnchor><from><col>%d</col><colOff>%d</colOff><row>%d</row><rowOff>0</rowOff></from><ext cx="%d" cy="%d"/>`+
			`<graphicFrame macro=""><nvGraphicFramePr><cNvPr id="%d" name="Chart %d" descr="%s"/><cNvGraphicFramePr/></nvGraphicFramePr><xfrm>%s</xfrm>%s</graphicFrame><clientData/></oneCellAnchor>`,
			len(r.Columns), drawing.EMU(20), r.headerRow()+i*(chartRows+1), drawing.EMU(native.Width), drawing.EMU(native.Height),
			i+2, i+1, opc.Escape(chart.Description()), drawing.Frame(0, 0, 0, 0), drawing.ChartGraphic(links.Add("chart", "../"+name)))
	}
	name := fmt.Sprintf("drawings/drawing%d.xml", number)
	pkg.Part("xl/"+name, "drawing", `<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing" `+drawing.Namespaces+`>`+anchors.String()+`</wsDr>`)
	pkg.Link("xl/"+name, &links)
	sheetLinks.Add("drawing", "../"+name)
	pkg.Link(sheetPart(number), &sheetLinks)
}
