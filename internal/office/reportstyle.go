package office

import (
	"fmt"
	"slices"

	"ax/internal/document"
)

// role is a row's part in a report. It is also the index of its font.
type role int

const (
	bodyRole role = iota
	headerRole
	totalRole
	titleRole
)

type style struct {
	role   role
	format string
	align  string
	wrap   bool
}

// styleSheet numbers the styles in use. Number 0 is Excel's default.
type styleSheet struct{ used []style }

func (s *styleSheet) id(wanted style) int {
	if !slices.Contains(s.used, wanted) {
		s.used = append(s.used, wanted)
	}
	return slices.Index(s.used, wanted) + 1
}

const firstCustomFormat = 164

// palette is the fonts, fills and borders of a mood.
func palette(mood *document.Mood) string {
	// The Korean fonts come with Windows, and have Latin letters too.
	font := func(weight string, size int, color document.Color, typeface document.Typeface) string {
		return fmt.Sprintf(`<font>%s<sz val="%d"/><color rgb="FF%s"/><name val="%s"/><family val="2"/><charset val="129"/></font>`, weight, size, color, typeface.Korean)
	}
	fill := func(color document.Color) string {
		return `<fill><patternFill patternType="solid"><fgColor rgb="FF` + string(color) + `"/></patternFill></fill>`
	}
	edge := func(side, weight string, color document.Color) string {
		return fmt.Sprintf(`<%s style="%s"><color rgb="FF%s"/></%[1]s>`, side, weight, color)
	}
	headerFill, headerText := mood.HeaderColors()
	sides := `<left/><right/>`
	if mood.Table == document.Boxed {
		sides = edge("left", "thin", mood.Line) + edge("right", "thin", mood.Line)
	}
	return `<fonts count="4">` + font("", 10, mood.Text, mood.Body) + font("<b/>", 10, headerText, mood.Body) +
		font("<b/>", 10, mood.Primary, mood.Body) + font("<b/>", 15, mood.Primary, mood.Headings) +
		`</fonts><fills count="4"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
		fill(headerFill) + fill(mood.Surface) + `</fills><borders count="4"><border><left/><right/><top/><bottom/><diagonal/></border>` +
		`<border>` + sides + `<top/>` + edge("bottom", "thin", mood.Line) + `<diagonal/></border>` +
		`<border>` + sides + edge("top", "thin", mood.Band) + edge("bottom", "medium", mood.Band) + `<diagonal/></border>` +
		`<border>` + sides + `<top/>` + edge("bottom", "medium", mood.Accent) + `<diagonal/></border></borders>`
}

func (s *styleSheet) write(out partWriter, mood *document.Mood) {
	var formats []string
	for _, used := range s.used {
		if used.format != "" && !slices.Contains(formats, used.format) {
			formats = append(formats, used.format)
		}
	}
	out.put(`<styleSheet xmlns="` + mainNamespace + `">`)
	if len(formats) > 0 {
		fmt.Fprintf(out, `<numFmts count="%d">`, len(formats))
		for i, code := range formats {
			fmt.Fprintf(out, `<numFmt numFmtId="%d" formatCode="%s"/>`, firstCustomFormat+i, escape(code))
		}
		out.put(`</numFmts>`)
	}
	const plain = `<xf numFmtId="0" fontId="0" fillId="0" borderId="0"`
	out.put(palette(mood))
	fmt.Fprintf(out, `<cellStyleXfs count="1">`+plain+`/></cellStyleXfs><cellXfs count="%d">`+plain+` xfId="0"/>`, len(s.used)+1)
	fills, borders := [4]int{headerRole: 2, totalRole: 3}, [4]int{bodyRole: 1, totalRole: 2, headerRole: 3}
	for _, used := range s.used {
		format, indent := 0, 1
		if used.format != "" {
			format = firstCustomFormat + slices.Index(formats, used.format)
		}
		if used.role == titleRole {
			indent = 0
		} else if used.align == "right" {
			indent = 2 // clear of the header's filter button
		}
		fmt.Fprintf(out, `<xf numFmtId="%d" fontId="%d" fillId="%d" borderId="%d" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1">`+
			`<alignment horizontal="%s" vertical="center" wrapText="%t" indent="%d"/></xf>`,
			format, used.role, fills[used.role], borders[used.role], used.align, used.wrap, indent)
	}
	out.put(`</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`)
}
