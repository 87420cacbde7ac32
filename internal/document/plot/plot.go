// Package plot lays a chart out as shapes and labels, once, for SVG, PNG and PDF to draw.
package plot

import (
	"math"

	"ax/internal/document"
)

// Point is a place on a drawing, with y downwards.
type Point struct{ X, Y float64 }

// Shape is a filled polygon or, with a Stroke, an open line of that width.
type Shape struct {
	Points []Point
	Color  document.Color
	Stroke float64
}

// Label is a line of text. Y is its baseline, and Align says which part of it is at X.
type Label struct {
	Point
	Text  string
	Size  float64
	Style document.Style
	Align document.Align
	Color document.Color
}

// Left is where the text starts.
func (l *Label) Left(m document.Measure) float64 {
	return l.X - m.Of(l.Text, l.Style)*l.Size*float64(l.Align)/2
}

// Drawing is a chart, laid out. Labels lie above shapes.
type Drawing struct {
	Width, Height float64
	Shapes        []Shape
	Labels        []Label
}

// Sizes of text, in points.
const (
	textSize  = 9
	titleSize = 12
	lineSpace = 1.35
	middle    = 0.35 // ems from the middle of a line of text down to its baseline
)

type painter struct {
	Drawing
	chart       *document.Chart
	colors      *document.Colors
	measure     document.Measure
	top, bottom float64 // of the space that is left
}

// Height is the height that suits a chart of a width.
func Height(chart *document.Chart, width float64) float64 {
	if chart.Type == document.HorizontalBar {
		return min(max(width*0.4, 70+18*float64(len(chart.Labels)*len(chart.Series))), width*1.25)
	}
	return width * 0.52
}

// Draw lays out a valid chart.
func Draw(chart *document.Chart, colors *document.Colors, measure document.Measure, width float64) *Drawing {
	p := &painter{Drawing: Drawing{Width: width, Height: Height(chart, width)}, chart: chart, colors: colors, measure: measure}
	p.top, p.bottom = 4, p.Height-2
	if chart.Title != "" {
		for _, line := range measure.Wrap(document.Styled(document.Plain(measure.Shorten(chart.Title, document.Bold, 1.8*width/titleSize)), document.Bold), width/titleSize) {
			p.top += titleSize * lineSpace
			p.Labels = append(p.Labels, Label{Point{width / 2, p.top - 4}, document.Text(line), titleSize, document.Bold, document.Center, colors.Text})
		}
		p.top += 6
	}
	if chart.IsRound() {
		p.drawSlices()
	} else {
		p.drawLegend()
		p.drawAxes()
	}
	return &p.Drawing
}

func (p *painter) widthOf(text string) float64 { return p.measure.Of(text, 0) * textSize }

// label centres text on y.
func (p *painter) label(x, y float64, text string, align document.Align, color document.Color) {
	p.Labels = append(p.Labels, Label{Point{x, y + middle*textSize}, text, textSize, 0, align, color})
}

func (p *painter) fill(color document.Color, points ...Point) {
	p.Shapes = append(p.Shapes, Shape{Points: points, Color: color})
}

func (p *painter) line(color document.Color, width float64, points ...Point) {
	p.Shapes = append(p.Shapes, Shape{points, color, width})
}

func (p *painter) box(color document.Color, a, b Point) {
	p.fill(color, a, Point{b.X, a.Y}, b, Point{a.X, b.Y})
}

func (p *painter) key(x, y float64, index int, text string) {
	p.box(p.colors.SeriesColor(index), Point{x, y - 3.5}, Point{x + 7, y + 3.5})
	p.label(x+11, y, text, document.Left, p.colors.Text)
}

// drawLegend names the series in centred rows at the foot.
func (p *painter) drawLegend() {
	if !p.chart.HasLegend() {
		return
	}
	const keyWidth = 26
	rows, widths := [][]string{nil}, []float64{0}
	for _, series := range p.chart.Series {
		name := p.measure.Shorten(series.Name, 0, p.Width/3/textSize-3)
		if widths[len(rows)-1]+p.widthOf(name)+keyWidth > p.Width {
			rows, widths = append(rows, nil), append(widths, 0)
		}
		last := len(rows) - 1
		rows[last], widths[last] = append(rows[last], name), widths[last]+p.widthOf(name)+keyWidth
	}
	p.bottom -= float64(len(rows))*14 + 4
	index := 0
	for r, row := range rows {
		x := (p.Width - widths[r] + 15) / 2
		for _, name := range row {
			p.key(x, p.bottom+11+float64(r)*14, index, name)
			x, index = x+p.widthOf(name)+keyWidth, index+1
		}
	}
}

// arc runs clockwise between two fractions of a turn from the top.
func arc(center Point, radius, from, to float64) []Point {
	steps := int(math.Abs(to-from)*(12+radius*1.5)) + 1
	points := make([]Point, steps+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/float64(steps)))
		points[i] = Point{center.X + radius*sin, center.Y - radius*cos}
	}
	return points
}

func (p *painter) drawSlices() {
	values, decimals := p.chart.Series[0].Values, p.chart.Decimals()
	share := document.Chart{Percent: true}
	total, legend, widest := 0.0, make([]string, len(values)), 0.0
	for i, v := range values {
		legend[i] = p.measure.Shorten(p.chart.Labels[i], 0, p.Width*0.3/textSize)
		if !math.IsNaN(v) {
			total, legend[i] = total+v, legend[i]+" · "+p.chart.Format(v, decimals)
		}
		widest = max(widest, p.widthOf(legend[i]))
	}
	radius := min(p.bottom-p.top-8, p.Width-widest-50) / 2
	center, hole := Point{(p.Width - widest - 40) / 2, (p.top + p.bottom) / 2}, 0.0
	if p.chart.Type == document.Donut {
		hole = radius * 0.55
	}
	var edges []float64
	at := 0.0
	for i, v := range values {
		p.key(center.X+radius+28, center.Y+(float64(i)-float64(len(values)-1)/2)*16, i, legend[i])
		if !(v > 0) {
			continue
		}
		color, end := p.colors.SeriesColor(i), at+v/total
		p.fill(color, append(arc(center, radius, at, end), arc(center, hole, end, at)...)...)
		if v/total >= 0.05 {
			place := arc(center, max(radius*0.66, (radius+hole)/2), (at+end)/2, 1)[0]
			p.label(place.X, place.Y, share.Format(v/total, 0), document.Center, color.Ink())
		}
		edges, at = append(edges, at), end
	}
	for i := 0; len(edges) > 1 && i < len(edges); i++ {
		p.line(p.colors.Page, 1.2, center, arc(center, radius, edges[i], 1)[0])
	}
}
