package pdf

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is text that runs on along one line, or the place of a picture.
// Its coordinates are points along and up from the direction of the writing.
type Span struct {
	Text        string
	Left, Right float64
	Y, Size     float64
	Picture     bool // an image or a drawing
	Image       bool
}

// Gaps, in units of the font's size.
const (
	wordGap   = 0.17
	scriptGap = 0.45 // word processors leave a quarter between Hangul and digits, where there is no space
	columnGap = 0.9
)

// More paths than this between two lines are a drawing, not a rule under a heading.
const mostRules = 3

const (
	maxLineGlyphs = 4096
	maxSpans      = 500_000 // on a page
)

// typesetter joins glyphs into spans.
type typesetter struct {
	Content
	glyphs     []Span // of the current line, as they were drawn
	paths      int    // painted since the last glyph
	imaged     bool   // one of them was an image
	usesSpaces bool   // the page parts words with glyphs, not only with gaps
}

func (g Span) isBlank() bool { return g.Text == " " || g.Text == "" }

// overprints reports whether g is other again, as some programs make bold.
func (g Span) overprints(other Span) bool {
	return g.Text == other.Text && math.Abs(g.Left-other.Left) < min(g.Size, g.Right-g.Left)/4 && math.Abs(g.Y-other.Y) < g.Size/10
}

func (t *typesetter) add(g Span) {
	if n := len(t.glyphs); n == 0 || n == maxLineGlyphs || math.Abs(g.Y-t.glyphs[n-1].Y) > max(g.Size, t.glyphs[n-1].Size)/2 {
		t.endLine()
	}
	t.paths, t.imaged = 0, false
	t.glyphs, t.usesSpaces = append(t.glyphs, g), t.usesSpaces || g.Text == " "
}

func (t *typesetter) endLine() {
	for glyphs := inReadingOrder(t.glyphs); len(glyphs) > 0; {
		if glyphs[0].isBlank() {
			glyphs = glyphs[1:]
		} else {
			glyphs = glyphs[t.join(glyphs):]
		}
	}
	if t.paths > mostRules {
		t.Spans = append(t.Spans, Span{Picture: true, Image: t.imaged})
	}
	t.glyphs, t.paths, t.imaged = t.glyphs[:0], 0, false
}

// inReadingOrder sorts a line that was drawn one font at a time, unless that would mix texts that lie on each other.
func inReadingOrder(glyphs []Span) []Span {
	byLeft := func(a, b Span) int { return cmp.Compare(a.Left, b.Left) }
	if slices.IsSortedFunc(glyphs, byLeft) {
		return glyphs
	}
	sorted := slices.Clone(glyphs)
	slices.SortStableFunc(sorted, byLeft)
	clashes := 0
	for i, g := range sorted[1:] {
		if before := sorted[i]; !g.isBlank() && !before.isBlank() && !g.overprints(before) && g.Left < (before.Left+before.Right)/2 {
			clashes++
		}
	}
	if clashes > 0 {
		return glyphs
	}
	return sorted
}

// join makes a span of the first glyphs, and says how many it took.
func (t *typesetter) join(glyphs []Span) (count int) {
	span, last := glyphs[0], Span{}
	var text []byte
	for ; count < len(glyphs); count++ {
		g := glyphs[count]
		size, gap := max(g.Size, span.Size), g.Left-span.Right
		if count > 0 && (gap > columnGap*size || g.Left < last.Left-size/2) {
			break
		}
		if count > 0 && g.overprints(last) {
			continue
		}
		least := wordGap
		if t.usesSpaces && gap > wordGap*size && isHangul(g.Text) != isHangul(last.Text) {
			least = scriptGap
		}
		if (gap > least*size || g.Text == " ") && count > 0 && !bytes.HasSuffix(text, []byte(" ")) {
			text = append(text, ' ')
		}
		if span.Right = max(span.Right, g.Right); !g.isBlank() {
			// A raised note mark must not read as one more digit.
			if g.Size < 0.85*span.Size && g.Y-last.Y > g.Size/4 && last.Text >= "0" && last.Text <= "9" {
				text = append(text, '^')
			}
			if g.Size > span.Size {
				span.Size, span.Y = g.Size, g.Y
			}
			if text, t.Glyphs = append(text, inWritingOrder(g.Text)...), t.Glyphs+1; g.Text == unknown {
				t.Unknown++
			}
		}
		last = g
	}
	span.Text = inWritingOrder(strings.TrimSpace(string(text)))
	t.Spans = append(t.Spans, span)
	return count
}

// inWritingOrder turns round the stretches of Hebrew and Arabic, which were joined from left to right.
// The letters of one glyph are in order already, so they are turned twice.
func inWritingOrder(text string) string {
	isLeftward := func(r rune) bool {
		return r >= 0x590 && unicode.In(r, unicode.Hebrew, unicode.Arabic) && !unicode.IsDigit(r)
	}
	if !strings.ContainsFunc(text, isLeftward) {
		return text
	}
	runes := []rune(text)
	for from := 0; from < len(runes); from++ {
		to := from
		for i := from; isLeftward(runes[from]) && i < len(runes) && !unicode.IsDigit(runes[i]) && (isLeftward(runes[i]) || !unicode.IsLetter(runes[i])); i++ {
			if isLeftward(runes[i]) {
				to = i
			}
		}
		slices.Reverse(runes[from : to+1])
		from = to
	}
	return string(runes)
}

func isHangul(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.Is(unicode.Hangul, r)
}
