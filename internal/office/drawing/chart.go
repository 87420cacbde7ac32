package drawing

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ax/internal/document"
	"ax/internal/office/opc"
)

// Chart is a native chart. Its elements go in the order of ECMA-376, which Office insists on.
type Chart struct {
	*document.Chart
	Mood                    *document.Mood
	Width, Height, TextSize float64
	Source                  Source
}

// Source is where a chart's cells are: in columns under a header.
type Source struct {
	Sheet      string
	HeaderRow  int
	Columns    []string // the letter of the labels' column, then of each series'
	Workbook   string   // the id of the link to an embedded workbook; empty in a workbook itself
	Calculated bool     // the cells have formulas, so the chart's values are stand-ins
}

type chartWriter struct {
	strings.Builder
	*Chart
	format string
}

// XML is the chart's part.
func (c *Chart) XML() string {
	w := &chartWriter{Chart: c, format: fmt.Sprintf(`<c:numFmt formatCode="%s" sourceLinked="%d"/>`, c.ExcelFormat(), bit(c.Source.Workbook == ""))}
	w.WriteString(`<c:chartSpace xmlns:c="` + chartNamespace + `" ` + Namespaces + `><c:date1904 val="0"/><c:roundedCorners val="0"/><c:chart>`)
	if c.Title != "" {
		style := w.font(c.Mood.Text, c.TextSize*4/3, true)
		w.WriteString(`<c:title><c:tx><c:rich><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr` + style + `</a:defRPr></a:pPr><a:r><a:rPr` + style + `</a:rPr><a:t>` +
			opc.Escape(c.Title) + `</a:t></a:r></a:p></c:rich></c:tx><c:overlay val="0"/></c:title>`)
	}
	fmt.Fprintf(w, `<c:autoTitleDeleted val="%d"/><c:plotArea><c:layout/>`, bit(c.Title == ""))
	w.writePlot()
	w.WriteString(`<c:spPr><a:noFill/></c:spPr></c:plotArea>`)
	if c.IsRound() {
		w.WriteString(`<c:legend><c:legendPos val="r"/><c:overlay val="0"/></c:legend>`)
	} else if c.HasLegend() {
		w.WriteString(`<c:legend><c:legendPos val="b"/><c:overlay val="0"/></c:legend>`)
	}
	background := `<a:noFill/><a:ln><a:noFill/></a:ln>`
	if c.Source.Workbook == "" {
		background = Fill(c.Mood.Page) + stroke(c.Mood.Line, 0.75)
	}
	w.WriteString(`<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart><c:spPr>` + background + `</c:spPr>` + w.text(c.Mood.Text))
	if c.Source.Workbook != "" {
		w.WriteString(`<c:externalData r:id="` + c.Source.Workbook + `"><c:autoUpdate val="0"/></c:externalData>`)
	}
	return w.String() + `</c:chartSpace>`
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func stroke(color document.Color, width float64) string {
	return fmt.Sprintf(`<a:ln w="%d">%s<a:round/></a:ln>`, EMU(width), Fill(color))
}

// font is a run's attributes and content, to go between the start and the end of its tag.
func (w *chartWriter) font(color document.Color, size float64, bold bool) string {
	return fmt.Sprintf(` sz="%d" b="%d">%s<a:latin typeface="%s"/><a:ea typeface="%s"/>`, int(size)*100, bit(bold), Fill(color), w.Mood.Body.Latin, w.Mood.Body.Korean)
}

func (w *chartWriter) text(color document.Color) string {
	return `<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr` + w.font(color, w.TextSize, false) + `</a:defRPr></a:pPr><a:endParaRPr lang="en-US"/></a:p></c:txPr>`
}

func (w *chartWriter) writePlot() {
	const axes = `<c:axId val="1001"/><c:axId val="1002"/>`
	element, before, after := "barChart", `<c:barDir val="col"/><c:grouping val="clustered"/>`, `<c:gapWidth val="70"/><c:overlap val="-5"/>`+axes
	switch w.Type {
	case document.HorizontalBar:
		before = `<c:barDir val="bar"/><c:grouping val="clustered"/>`
	case document.Stacked:
		before, after = `<c:barDir val="col"/><c:grouping val="stacked"/>`, `<c:gapWidth val="70"/><c:overlap val="100"/>`+axes
	case document.Line:
		element, before, after = "lineChart", `<c:grouping val="standard"/>`, `<c:marker val="1"/>`+axes
	case document.Area:
		element, before, after = "areaChart", `<c:grouping val="stacked"/>`, axes
	case document.Pie:
		element, before, after = "pieChart", "", `<c:firstSliceAng val="0"/>`
	case document.Donut:
		element, before, after = "doughnutChart", "", `<c:firstSliceAng val="0"/><c:holeSize val="55"/>`
	}
	fmt.Fprintf(w, `<c:%s>%s<c:varyColors val="%d"/>`, element, before, bit(w.IsRound()))
	for i := range w.Series {
		w.writeSeries(i)
	}
	fmt.Fprintf(w, `%s</c:%s>`, after, element)
	if !w.IsRound() {
		w.writeAxes()
	}
}

func (w *chartWriter) writeSeries(index int) {
	series, color, source := w.Series[index], w.Mood.SeriesColor(index), w.Source
	sheet := opc.Escape("'" + strings.ReplaceAll(source.Sheet, "'", "''") + "'")
	column := func(letter string) string {
		return fmt.Sprintf(`<c:f>%s!$%s$%d:$%[2]s$%[4]d</c:f>`, sheet, letter, source.HeaderRow+1, source.HeaderRow+len(w.Labels))
	}
	fmt.Fprintf(w, `<c:ser><c:idx val="%d"/><c:order val="%[1]d"/><c:tx><c:strRef><c:f>%s!$%s$%d</c:f>`, index, sheet, source.Columns[index+1], source.HeaderRow)
	w.writeTexts([]string{series.Name})
	w.WriteString(`</c:strRef></c:tx>`)
	switch {
	case w.IsRound():
		w.writeSlices()
	case w.Type == document.Line:
		marker := `<c:symbol val="none"/>`
		if len(w.Labels) <= document.MostMarkers {
			marker = `<c:symbol val="circle"/><c:size val="6"/><c:spPr>` + Fill(color) + stroke(color, 0.75) + `</c:spPr>`
		}
		w.WriteString(`<c:spPr>` + stroke(color, 2.25) + `</c:spPr><c:marker>` + marker + `</c:marker>`)
		w.writeValueLabels("t")
	case w.Type == document.Area:
		w.WriteString(`<c:spPr>` + Fill(color) + `</c:spPr>`)
	default:
		w.WriteString(`<c:spPr>` + Fill(color) + `</c:spPr><c:invertIfNegative val="0"/>`)
		w.writeValueLabels("outEnd")
	}
	w.WriteString(`<c:cat><c:strRef>` + column(source.Columns[0]))
	w.writeTexts(w.Labels)
	fmt.Fprintf(w, `</c:strRef></c:cat><c:val><c:numRef>%s<c:numCache><c:formatCode>%s</c:formatCode><c:ptCount val="%d"/>`,
		column(source.Columns[index+1]), w.ExcelFormat(), len(series.Values))
	for i, v := range series.Values {
		if !math.IsNaN(v) && !source.Calculated {
			fmt.Fprintf(w, `<c:pt idx="%d"><c:v>%s</c:v></c:pt>`, i, strconv.FormatFloat(v, 'f', -1, 64))
		}
	}
	if w.WriteString(`</c:numCache></c:numRef></c:val>`); w.Type == document.Line {
		w.WriteString(`<c:smooth val="0"/>`)
	}
	w.WriteString(`</c:ser>`)
}

func (w *chartWriter) writeTexts(texts []string) {
	fmt.Fprintf(w, `<c:strCache><c:ptCount val="%d"/>`, len(texts))
	for i, text := range texts {
		fmt.Fprintf(w, `<c:pt idx="%d"><c:v>%s</c:v></c:pt>`, i, opc.Escape(text))
	}
	w.WriteString(`</c:strCache>`)
}

// labels is the content of a dLbls or, after its index, of a dLbl.
func (w *chartWriter) labels(format string, color document.Color, position string, shares bool) string {
	if position != "" {
		position = `<c:dLblPos val="` + position + `"/>`
	}
	text := strings.Replace(w.text(color), `<a:bodyPr/>`, `<a:bodyPr wrap="none"/>`, 1)
	return fmt.Sprintf(`%s<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>%s%s<c:showLegendKey val="0"/><c:showVal val="%d"/>`+
		`<c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="%d"/><c:showBubbleSize val="0"/>`, format, text, position, bit(!shares), bit(shares))
}

func (w *chartWriter) showsValues() bool {
	return w.ShowsValues(w.Width/w.TextSize, w.Height/w.TextSize) && !w.Source.Calculated
}

func (w *chartWriter) writeValueLabels(position string) {
	if w.showsValues() {
		w.WriteString(`<c:dLbls>` + w.labels(w.format, w.Mood.Text, position, false) + `</c:dLbls>`)
	}
}

// A pie's shares stand outside it. A ring's can only lie on it, so each takes the ink of its slice.
func (w *chartWriter) writeSlices() {
	const percent = `<c:numFmt formatCode="0%" sourceLinked="0"/>`
	for i := range w.Labels {
		fmt.Fprintf(w, `<c:dPt><c:idx val="%d"/><c:bubble3D val="0"/><c:spPr>%s%s</c:spPr></c:dPt>`, i, Fill(w.Mood.SeriesColor(i)), stroke(w.Mood.Page, 1.25))
	}
	w.WriteString(`<c:dLbls>`)
	position := "outEnd"
	for i := 0; w.Type == document.Donut && i < len(w.Labels); i++ {
		position = ""
		fmt.Fprintf(w, `<c:dLbl><c:idx val="%d"/>%s</c:dLbl>`, i, w.labels(percent, w.Mood.SeriesColor(i).Ink(), "", true))
	}
	w.WriteString(w.labels(percent, w.Mood.Text, position, true) + `<c:showLeaderLines val="0"/></c:dLbls>`)
}

func (w *chartWriter) writeAxes() {
	order, labelSide, valueSide, crosses := "minMax", "b", "l", "autoZero"
	if w.Type == document.HorizontalBar {
		// The first row goes on top, and the numbers stay at the foot.
		order, labelSide, valueSide, crosses = "maxMin", "l", "b", "max"
	}
	const noTicks = `<c:majorTickMark val="none"/><c:minorTickMark val="none"/>`
	fmt.Fprintf(w, `<c:catAx><c:axId val="1001"/><c:scaling><c:orientation val="%s"/></c:scaling><c:delete val="0"/><c:axPos val="%s"/>`+
		`<c:numFmt formatCode="General" sourceLinked="1"/>`+noTicks+`<c:tickLblPos val="low"/><c:spPr>%s</c:spPr>%s<c:crossAx val="1002"/><c:crosses val="autoZero"/>`+
		`<c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/><c:noMultiLvlLbl val="1"/></c:catAx>`,
		order, labelSide, stroke(w.Mood.Muted, 0.75), w.text(w.Mood.Text))
	// Left alone, Excel starts the axis of similar bars above zero, and their lengths then mislead.
	floor := `<c:min val="0"/>`
	for _, series := range w.Series {
		for _, v := range series.Values {
			if v < 0 || w.Type == document.Line || w.Source.Calculated {
				floor = ""
			}
		}
	}
	grid := `<c:majorGridlines><c:spPr>` + stroke(w.Mood.Line, 0.75) + `</c:spPr></c:majorGridlines>`
	if w.showsValues() {
		grid = ""
	}
	fmt.Fprintf(w, `<c:valAx><c:axId val="1002"/><c:scaling><c:orientation val="minMax"/>%s</c:scaling><c:delete val="0"/><c:axPos val="%s"/>`+
		`%s%s`+noTicks+`<c:tickLblPos val="nextTo"/><c:spPr><a:ln><a:noFill/></a:ln></c:spPr>%s`+
		`<c:crossAx val="1001"/><c:crosses val="%s"/><c:crossBetween val="between"/></c:valAx>`,
		floor, valueSide, grid, w.format, w.text(w.Mood.Muted), crosses)
}
