package plot

import (
	"fmt"
	"html"
	"strings"

	"ax/internal/document"
)

// FontStack is a typeface for CSS, with fonts that other systems have.
func FontStack(typeface document.Typeface) string {
	others := "'Apple SD Gothic Neo','NanumBarunGothic','Noto Sans CJK KR','NanumGothic',sans-serif"
	if typeface.Serif {
		others = "'AppleMyungjo','NanumMyeongjo','Noto Serif CJK KR',serif"
	}
	return fmt.Sprintf("'%s','%s',%s", typeface.Latin, typeface.Korean, others)
}

// SVG draws a chart as an svg element, which is also a whole file. Its text stays text.
func SVG(chart *document.Chart, mood *document.Mood, width float64) string {
	d := Draw(chart, &mood.Colors, document.Estimate, width)
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%.0fpt" viewBox="%d %[2]d %.0[1]f %.0[3]f" font-family="%s"><title>%s</title>`,
		d.Width+2*margin, -margin, d.Height+2*margin, FontStack(mood.Body), html.EscapeString(chart.Description()))
	fmt.Fprintf(&b, `<rect x="%d" y="%[1]d" width="100%%" height="100%%" fill="#%s"/>`, -margin, mood.Page)
	for _, shape := range d.Shapes {
		b.WriteString(`<polyline points="`)
		for _, point := range shape.Points {
			fmt.Fprintf(&b, "%.1f,%.1f ", point.X, point.Y)
		}
		if shape.Stroke > 0 {
			fmt.Fprintf(&b, `" fill="none" stroke="#%s" stroke-width="%g" stroke-linejoin="round"/>`, shape.Color, shape.Stroke)
		} else {
			fmt.Fprintf(&b, `" fill="#%s"/>`, shape.Color)
		}
	}
	for _, label := range d.Labels {
		weight := ""
		if label.Style&document.Bold != 0 {
			weight = ` font-weight="bold"`
		}
		fmt.Fprintf(&b, `<text x="%.1f" y="%.1f" font-size="%g" text-anchor="%s" fill="#%s"%s>%s</text>`,
			label.X, label.Y, label.Size, [...]string{"start", "middle", "end"}[label.Align], label.Color, weight, html.EscapeString(label.Text))
	}
	b.WriteString("</svg>")
	return b.String()
}
