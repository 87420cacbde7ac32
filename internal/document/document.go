// Package document is the one model of a document, which package markdown
// builds and every format's writer renders, and the moods that they share.
//
// The model is flat, as Word's and PowerPoint's are: a list item or a quoted
// paragraph is a block that knows its depth, not a child of another block.
// Lengths are in points.
package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Document is what a writer renders. Its text is in NFC, and has no control character but \n.
type Document struct {
	Title    string // may be empty
	Subtitle []Span
	Blocks   []Block
	Contents bool // a list of contents follows the title
	Korean   bool // it has Hangul, so the words that writers add are Korean
	Mood     *Mood
}

// Kind is what a block is.
type Kind uint8

// The kinds of block.
const (
	Paragraph Kind = iota
	Heading
	Item
	Code
	Grid
	Figure
	Plot
	Rule
	PageBreak
)

// MaxDepth is how deep lists nest, as in Word and PowerPoint.
const MaxDepth = 9

// Block is one piece of a document, from top to bottom.
type Block struct {
	Kind   Kind
	Spans  []Span // the text; a Figure's caption
	Level  int    // of a Heading, from 1
	Anchor string // of a Heading: letters, digits and _
	Depth  int    // how many lists it is in; an Item's own counts
	Quoted bool
	List   *List // of an Item
	Number int   // of an Item in an ordered list
	Table  *Table
	Image  *Image
	Chart  *Chart
}

// List is what the items of one list share.
type List struct {
	Ordered bool
	Start   int
}

// Marker is the bullet or the number before an Item.
func (b *Block) Marker() string {
	if b.List.Ordered {
		return strconv.Itoa(b.Number) + "."
	}
	return Bullet(b.Depth)
}

// Bullet is the mark of a list at a depth from 1.
func Bullet(depth int) string { return [...]string{"–", "•"}[depth%2] }

// Style is a set of ways to show text.
type Style uint8

// The styles.
const (
	Bold Style = 1 << iota
	Italic
	Struck
	Mono
)

// Span is a run of text in one style. A \n in it breaks the line.
type Span struct {
	Text  string
	Style Style
	Link  string // a URL that is safe to follow, or # and a heading's anchor
}

// Plain makes spans of text without a style.
func Plain(text string) []Span { return []Span{{Text: text}} }

// Text joins spans.
func Text(spans []Span) string {
	if len(spans) == 1 {
		return spans[0].Text
	}
	var b strings.Builder
	for _, span := range spans {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Styled is a copy of spans with a style added.
func Styled(spans []Span, style Style) []Span {
	styled := make([]Span, len(spans))
	for i, span := range spans {
		span.Style |= style
		styled[i] = span
	}
	return styled
}

// Outline lists the headings that a list of contents shows.
func (d *Document) Outline() []*Block {
	var headings []*Block
	for i := range d.Blocks {
		if b := &d.Blocks[i]; b.Kind == Heading && b.Level <= 2 {
			headings = append(headings, b)
		}
	}
	return headings
}

// Say picks the words in the document's language.
func (d *Document) Say(english, korean string) string {
	if d.Korean {
		return korean
	}
	return english
}

// ContentsTitle is the heading of the list of contents.
func (d *Document) ContentsTitle() string { return d.Say("Contents", "목차") }

// Language is the document's BCP 47 tag.
func (d *Document) Language() string { return d.Say("en-US", "ko-KR") }

// HasHangul reports whether text has a Korean letter.
func HasHangul(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= 0x1100 && unicode.Is(unicode.Hangul, r) })
}

// IsSubtitle reports whether a block under a title is a line such as a date or an author, not the start of the text.
func IsSubtitle(b *Block) bool {
	text := Text(b.Spans)
	sentence, ended := strings.CutSuffix(text, ".")
	isDate := strings.TrimRight(sentence, "0123456789") != sentence // as in 2026. 3. 1.
	return b.Kind == Paragraph && !b.Quoted && Measure(Estimate).Of(text, 0) < 70 && strings.Count(text, "\n") < 3 &&
		(!ended || isDate) && !strings.HasSuffix(text, ":") && !strings.HasSuffix(text, ",")
}

// StandsAlone reports whether a heading needs nothing under it, as the one that closes a deck does not.
func StandsAlone(heading string) bool {
	key := strings.ToLower(strings.Join(strings.Fields(heading), ""))
	if slices.Contains([]string{"end", "theend", "끝", "이상", "e.o.d", "eod"}, strings.Trim(key, ".-!")) {
		return true
	}
	words := []string{"thank", "question", "q&a", "qanda", "qna", "감사합", "감사드", "감사해", "고맙", "질의", "질문", "unreleased", "contents", "목차"}
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(key, word) })
}
