package pdf

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"ax/internal/document"
	"ax/internal/document/fonts"
	"ax/internal/document/plot"
)

// An A4 page, in points. Here y runs down from the top; PDF's own runs up.
const (
	pageWidth, pageHeight = 595.28, 841.89
	margin                = 62
	textWidth             = pageWidth - 2*margin
	top, bottom           = 72, pageHeight - 68
)

type page struct {
	content bytes.Buffer
	links   []link
}

type link struct {
	x, y, width, height float64
	target              string
}

// pen is how text is written.
type pen struct {
	typeface document.Typeface
	size     float64
	color    document.Color
}

func rgb(color document.Color) string {
	c := color.NRGBA()
	return fmt.Sprintf("%.3f %.3f %.3f", float64(c.R)/255, float64(c.G)/255, float64(c.B)/255)
}

func (l *layout) rect(color document.Color, x, y, width, height float64) {
	fmt.Fprintf(&l.page.content, "%s rg %.2f %.2f %.2f %.2f re f\n", rgb(color), x, pageHeight-y-height, width, height)
}

func (l *layout) wrap(p pen, spans []document.Span, width float64) [][]document.Span {
	return l.fonts.Measure(p.typeface).Wrap(spans, width/p.size)
}

// write draws one line, aligned in a width, with its middle at y.
func (l *layout) write(p pen, line []document.Span, align document.Align, x, y, width float64) {
	measure := l.fonts.Measure(p.typeface)
	if align != document.Left {
		x += (width - measure.Line(line)*p.size) * float64(align) / 2
	}
	baseline := y + p.size*0.35
	for i, span := range line {
		if i == len(line)-1 {
			span.Text = strings.TrimRight(span.Text, " \n")
		}
		ink, length := p, measure.Of(span.Text, span.Style)*p.size
		if span.Link != "" {
			if ink.color != document.White {
				ink.color = l.mood.Accent
			}
			l.rect(ink.color, x, baseline+p.size*0.18, length, 0.5)
			l.page.links = append(l.page.links, link{x, y - p.size*0.7, length, p.size * 1.4, span.Link})
		}
		if l.show(ink, span.Text, span.Style, x, baseline); span.Style&document.Struck != 0 {
			l.rect(ink.color, x, y, length, 0.6)
		}
		x += length
	}
}

// show draws text in one style. It slants italics, and thickens the bold of a font that has none.
func (l *layout) show(p pen, text string, style document.Style, x, baseline float64) {
	if text == "" {
		return
	}
	out, face, slant, thickened := &l.page.content, fonts.FaceOf(p.typeface, style), 0.0, false
	if style&document.Italic != 0 {
		slant = 0.2
	}
	color := rgb(p.color)
	fmt.Fprintf(out, "BT %s rg /F %g Tf 0 Tr 1 0 %g 1 %.2f %.2f Tm <", color, p.size, slant, x, pageHeight-baseline)
	for _, r := range text {
		glyph := l.fonts.Glyph(r, face)
		if glyph.Thin && !thickened {
			fmt.Fprintf(out, "> Tj %s RG %.2f w 2 Tr <", color, p.size/32)
		} else if thickened && !glyph.Thin {
			out.WriteString("> Tj 0 Tr <")
		}
		const digits = "0123456789ABCDEF"
		code := l.font.code(glyph)
		out.Write([]byte{digits[code>>12&15], digits[code>>8&15], digits[code>>4&15], digits[code&15]})
		thickened = glyph.Thin
	}
	out.WriteString("> Tj ET\n")
}

func (l *layout) picture(image *document.Image, x, y, width, height float64) {
	if !slices.Contains(l.images, image) {
		l.images = append(l.images, image)
	}
	fmt.Fprintf(&l.page.content, "q %.2f 0 0 %.2f %.2f %.2f cm /I%d Do Q\n", width, height, x, pageHeight-y-height, slices.Index(l.images, image))
}

func (l *layout) drawing(d *plot.Drawing, x, y float64) {
	out := &l.page.content
	for _, shape := range d.Shapes {
		fmt.Fprintf(out, "%s rg %[1]s RG %g w 1 j\n", rgb(shape.Color), shape.Stroke)
		operator := "m"
		for _, p := range shape.Points {
			fmt.Fprintf(out, "%.2f %.2f %s ", x+p.X, pageHeight-y-p.Y, operator)
			operator = "l"
		}
		if shape.Stroke > 0 {
			out.WriteString("S\n")
		} else {
			out.WriteString("f\n")
		}
	}
	for _, label := range d.Labels {
		l.show(pen{l.mood.Body, label.Size, label.Color}, label.Text, label.Style, x+label.Left(l.fonts.Measure(l.mood.Body)), y+label.Y)
	}
}
