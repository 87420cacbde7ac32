package document

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Clean gives text the form that a [Document] holds, but for tabs, which stay.
func Clean(text string) string {
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n")
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\uFEFF', '\uFFFE', '\uFFFF':
			return -1
		}
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text))
}

// OneLine is [Clean] for a label.
func OneLine(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// Measure is the width of a character in ems.
type Measure func(r rune, style Style) float64

// Estimate is a [Measure] for fonts that only the reader has. It errs on the wide side.
func Estimate(r rune, style Style) float64 {
	width := 0.56
	switch {
	case r >= 0x1F000:
		return 1.3
	case r >= 0x1100 && (r < 0x1E00 || r > 0x2022):
		return 1
	case style&Mono != 0:
		return 0.61
	case strings.ContainsRune(" .,:;!|'ijlI", r):
		width = 0.31
	case strings.ContainsRune(`ftr()[]-/"`, r):
		width = 0.39
	case strings.ContainsRune("mwMW@%—", r):
		width = 0.92
	case unicode.IsUpper(r):
		width = 0.7
	}
	if style&Bold != 0 {
		return width * 1.08
	}
	return width
}

// Of is the width of text on one line, in ems.
func (m Measure) Of(text string, style Style) float64 {
	width := 0.0
	for _, r := range text {
		if r != '\n' {
			width += m(r, style)
		}
	}
	return width
}

// Line is the width of one line of [Measure.Wrap], in ems.
func (m Measure) Line(spans []Span) float64 {
	width := 0.0
	for _, span := range slices.Backward(spans) {
		if width == 0 {
			span.Text = strings.TrimRight(span.Text, " \n")
		}
		width += m.Of(span.Text, span.Style)
	}
	return width
}

// Shorten cuts text to a width in ems, with an ellipsis.
func (m Measure) Shorten(text string, style Style, width float64) string {
	if m.Of(text, style) <= width {
		return text
	}
	width -= m('…', style)
	for i, r := range text {
		if width -= m(r, style); width < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// place is a position in spans.
type place struct{ span, offset int }

// Wrap breaks spans into at least one line of a width in ems. Korean breaks between words, like English.
// Lines keep their trailing spaces and \n, so that joining them gives the text back.
func (m Measure) Wrap(spans []Span, width float64) [][]Span {
	var lines [][]Span
	var start, chance place // where the line starts, and where it could last have ended
	var used, sinceChance float64
	var previous rune
	end := func(at place) {
		lines, start, chance = append(lines, between(spans, start, at)), at, at
	}
	for i, span := range spans {
		for offset, r := range span.Text {
			here := place{i, offset}
			if previous == '\n' {
				end(here)
				used, sinceChance = 0, 0
			} else if breaksBetween(previous, r) {
				chance, sinceChance = here, 0
			}
			if previous = r; r == '\n' {
				continue
			}
			advance := m(r, span.Style)
			if r != ' ' && used+advance > width && chance != start {
				end(chance)
				used = sinceChance
			}
			if r != ' ' && used+advance > width && used > 0 {
				end(here)
				used, sinceChance = 0, 0
			}
			used, sinceChance = used+advance, sinceChance+advance
		}
	}
	end(place{len(spans), 0})
	return lines
}

func breaksBetween(before, after rune) bool {
	if before == ' ' || after < utf8.RuneSelf || before == 0 {
		return before == ' ' && after != ' '
	}
	// Chinese and Japanese have no spaces.
	return (after < 0xAC00 || after > 0xD7A3) && unicode.In(after, unicode.Han, unicode.Hiragana, unicode.Katakana) && !unicode.In(before, unicode.Ps, unicode.Pi)
}

func between(spans []Span, from, to place) []Span {
	var part []Span
	for i := from.span; i <= to.span && i < len(spans); i++ {
		span := spans[i]
		if i == to.span {
			span.Text = span.Text[:to.offset]
		}
		if i == from.span {
			span.Text = span.Text[from.offset:]
		}
		if span.Text != "" {
			part = append(part, span)
		}
	}
	return part
}
