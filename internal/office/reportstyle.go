package office

import (
	"fmt"
	"slices"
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

// Malgun Gothic comes with every Windows and has both Hangul and Latin letters.
const (
	fontFace = `<name val="Malgun Gothic"/><family val="2"/><charset val="129"/></font>`
	palette  = `<fonts count="4">` +
		`<font><sz val="10"/><color rgb="FF222222"/>` + fontFace +
		`<font><b/><sz val="10"/><color rgb="FFFFFFFF"/>` + fontFace +
		`<font><b/><sz val="10"/><color rgb="FF1F3864"/>` + fontFace +
		`<font><b/><sz val="15"/><color rgb="FF1F3864"/>` + fontFace +
		`</fonts><fills count="4"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>` +
		`<fill><patternFill patternType="solid"><fgColor rgb="FF1F3864"/></patternFill></fill>` +
		`<fill><patternFill patternType="solid"><fgColor rgb="FFE9EEF7"/></patternFill></fill>` +
		`</fills><borders count="3"><border><left/><right/><top/><bottom/><diagonal/></border>` +
		`<border><left/><right/><top/><bottom style="thin"><color rgb="FFD9DEE7"/></bottom><diagonal/></border>` +
		`<border><left/><right/><top style="thin"><color rgb="FF1F3864"/></top><bottom style="medium"><color rgb="FF1F3864"/></bottom><diagonal/></border>` +
		`</borders>`
	firstCustomFormat = 164
)

func (s *styleSheet) write(out partWriter) {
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
	fmt.Fprintf(out, palette+`<cellStyleXfs count="1">`+plain+`/></cellStyleXfs><cellXfs count="%d">`+plain+` xfId="0"/>`, len(s.used)+1)
	fills, borders := [4]int{headerRole: 2, totalRole: 3}, [4]int{bodyRole: 1, totalRole: 2}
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
