package plot

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/vector"

	"ax/internal/document"
	"ax/internal/document/fonts"
)

const (
	margin       = 10 // around a chart that is a picture of its own
	pixelsAPoint = 3
)

type canvas struct {
	*image.RGBA
	raster vector.Rasterizer
}

// PNG draws a chart with this machine's fonts.
func PNG(chart *document.Chart, mood *document.Mood, width float64) ([]byte, error) {
	korean := document.HasHangul(chart.Title)
	for _, label := range chart.Labels {
		korean = korean || document.HasHangul(label)
	}
	set := fonts.Open(korean)
	defer set.Close()
	measure := set.Measure(mood.Body)
	d := Draw(chart, &mood.Colors, measure, width)
	c := canvas{RGBA: image.NewRGBA(image.Rect(0, 0, int(d.Width+2*margin)*pixelsAPoint, int(d.Height+2*margin)*pixelsAPoint))}
	draw.Draw(c.RGBA, c.Rect, image.NewUniform(mood.Page.NRGBA()), image.Point{}, draw.Src)
	for _, shape := range d.Shapes {
		if shape.Stroke == 0 {
			c.polygon(shape.Color, shape.Points)
		} else {
			c.stroke(shape)
		}
	}
	for _, label := range d.Labels {
		x := label.Left(measure)
		for _, r := range label.Text {
			glyph := set.Glyph(r, fonts.FaceOf(mood.Body, label.Style))
			c.glyph(label.Color, glyph.Outline, Point{x, label.Y}, label.Size/fonts.Em)
			x += float64(glyph.Advance) * label.Size / fonts.Em
		}
	}
	if err := set.Err(); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err := png.Encode(&out, c.RGBA)
	return out.Bytes(), err
}

// paint fills the path that trace draws, which lies within the bounds of points.
func (c *canvas) paint(color document.Color, points []Point, trace func(pixel func(Point) (x, y float32))) {
	var bounds image.Rectangle
	for _, p := range points {
		x, y := int((p.X+margin)*pixelsAPoint), int((p.Y+margin)*pixelsAPoint)
		bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
	}
	if bounds = bounds.Intersect(c.Rect); bounds.Empty() {
		return
	}
	c.raster.Reset(bounds.Dx(), bounds.Dy())
	trace(func(p Point) (x, y float32) {
		return float32((p.X+margin)*pixelsAPoint - float64(bounds.Min.X)), float32((p.Y+margin)*pixelsAPoint - float64(bounds.Min.Y))
	})
	c.raster.ClosePath()
	c.raster.Draw(c.RGBA, bounds, image.NewUniform(color.NRGBA()), image.Point{})
}

func (c *canvas) polygon(color document.Color, points []Point) {
	c.paint(color, points, func(pixel func(Point) (x, y float32)) {
		c.raster.MoveTo(pixel(points[0]))
		for _, point := range points[1:] {
			c.raster.LineTo(pixel(point))
		}
	})
}

func (c *canvas) stroke(shape Shape) {
	for i := 1; i < len(shape.Points); i++ {
		from, to := shape.Points[i-1], shape.Points[i]
		turn := math.Atan2(to.X-from.X, from.Y-to.Y) / (2 * math.Pi)
		c.polygon(shape.Color, append(arc(to, shape.Stroke/2, turn-0.25, turn+0.25), arc(from, shape.Stroke/2, turn+0.25, turn+0.75)...))
	}
}

func (c *canvas) glyph(color document.Color, outline sfnt.Segments, origin Point, scale float64) {
	bounds := outline.Bounds()
	place := func(x, y int) Point { return Point{origin.X + float64(x)*scale, origin.Y + float64(y)*scale} }
	c.paint(color, []Point{place(int(bounds.Min.X), int(bounds.Min.Y)), place(int(bounds.Max.X), int(bounds.Max.Y))}, func(pixel func(Point) (x, y float32)) {
		for _, segment := range outline {
			var x, y [3]float32
			for i, arg := range segment.Args {
				x[i], y[i] = pixel(place(int(arg.X), int(arg.Y)))
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				c.raster.MoveTo(x[0], y[0])
			case sfnt.SegmentOpLineTo:
				c.raster.LineTo(x[0], y[0])
			case sfnt.SegmentOpQuadTo:
				c.raster.QuadTo(x[0], y[0], x[1], y[1])
			case sfnt.SegmentOpCubeTo:
				c.raster.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
			}
		}
	})
}
