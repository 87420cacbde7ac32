package extract

import (
	"cmp"
	"strconv"
	"strings"

	"ax/internal/office"
)

// drawnText is the text of the paragraphs in a shape, a cell or a title.
func drawnText(parent *office.Node) string {
	var lines []string
	for p := range parent.All("p") {
		lines = append(lines, drawnLine(p))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func drawnLine(p *office.Node) string {
	var text strings.Builder
	for n := range p.All("t", "br", "Fallback") {
		switch n.Name {
		case "t":
			text.WriteString(n.CellText())
		case "br":
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// graphic adds a chart as the table of its data, a diagram as a list, and anything else as a picture.
func (b *builder) graphic(n *office.Node, links office.Links) {
	if chart := b.tree(links.Part(n.First("chart").Attr("id"))); chart != nil {
		b.chart(chart)
		return
	}
	b.add(Block{Kind: Picture, Text: n.First("docPr", "cNvPr").Attr("descr")})
	for p := range b.tree(links.Part(n.First("relIds").Attr("dm"))).All("p") {
		b.add(Block{Kind: Item, Level: 1, Text: drawnLine(p)})
	}
}

// Past this many points a chart is a plot of measurements, which nobody reads as a table.
const maxPoints = 500

func (b *builder) chart(chart *office.Node) {
	b.add(Block{Kind: Picture, Text: strings.TrimSuffix("chart: "+drawnText(chart.Child("chart", "title")), ": ")})
	rows := [][]string{{""}}
	for series := range chart.All("ser") {
		column := len(rows[0])
		if column == maxSpan {
			break
		}
		rows[0] = append(rows[0], series.Child("tx").First("v").Text())
		fill := func(points *office.Node, column int) {
			for point := range cmp.Or(points.First("lvl"), points).All("pt") {
				row := within(point.Attr("idx"), 0, maxPoints) + 1
				for len(rows) <= row {
					rows = append(rows, []string{strconv.Itoa(len(rows))})
				}
				rows[row] = append(rows[row], make([]string, max(0, column+1-len(rows[row])))...)
				rows[row][column] = point.Child("v").Text()
			}
		}
		fill(series.First("cat", "xVal"), 0)
		fill(series.First("val", "yVal"), column)
	}
	if len(rows) > 1 && len(rows) <= maxPoints+1 {
		b.table(rows)
	}
}
