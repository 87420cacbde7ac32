package pdf

import (
	"context"
	"strconv"

	"ax/internal/document"
	"ax/internal/document/fonts"
	"ax/internal/document/plot"
)

// Sizes, in points.
const (
	textSize = 10.5
	leading  = 17.5
	indent   = 18
	padding  = 9 // inside a quote or code
)

// place is where a heading is.
type place struct {
	page int // from 0
	y    float64
}

// layout fills pages from the top.
type layout struct {
	doc    *document.Document
	mood   *document.Mood
	fonts  *fonts.Set
	font   subset
	images []*document.Image
	places map[string]place // by anchor; from the pass before, until this one comes to them
	pages  []*page
	page   *page
	y      float64
}

func layOut(ctx context.Context, doc *document.Document, set *fonts.Set, places map[string]place) (*layout, error) {
	l := &layout{doc: doc, mood: doc.Mood, fonts: set, font: subset{codes: map[*fonts.Glyph]int{}}, places: places}
	l.newPage()
	if doc.Title != "" {
		l.addTitle()
	}
	if doc.Contents {
		l.addContents()
	}
	for i := 0; i < len(doc.Blocks) && set.Err() == nil; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var previous, next document.Block
		if i > 0 {
			previous = doc.Blocks[i-1]
		}
		if i+1 < len(doc.Blocks) {
			next = doc.Blocks[i+1]
		}
		if doc.Blocks[i].Kind == document.PageBreak && i+1 < len(doc.Blocks) && l.y > top {
			l.newPage()
		}
		l.addBlock(&previous, &doc.Blocks[i], &next)
	}
	small := pen{l.mood.Body, 8.5, l.mood.Muted}
	title := document.Plain(set.Measure(small.typeface).Shorten(doc.Title, 0, textWidth/small.size))
	for i, p := range l.pages {
		if l.page = p; i > 0 {
			l.write(small, title, document.Right, margin, 42, textWidth)
		}
		l.write(small, document.Plain(strconv.Itoa(i+1)+" / "+strconv.Itoa(len(l.pages))), document.Center, margin, pageHeight-38, textWidth)
	}
	return l, set.Err()
}

func (l *layout) newPage() {
	l.page, l.y = &page{}, top
	if l.pages = append(l.pages, l.page); l.mood.Page != document.White {
		l.rect(l.mood.Page, 0, 0, pageWidth+1, pageHeight+1)
	}
}

// need turns the page unless a height fits on it.
func (l *layout) need(height float64) {
	if l.y+height > bottom && l.y > top {
		l.newPage()
	}
}

// skip leaves space, except at the top of a page.
func (l *layout) skip(height float64) {
	if l.y > top {
		l.y += height
	}
}

func (l *layout) addLines(p pen, lines [][]document.Span, align document.Align, inset, height float64) {
	for _, line := range lines {
		l.need(height)
		l.write(p, line, align, margin+inset, l.y+height/2, textWidth-2*inset)
		l.y += height
	}
}

func (l *layout) titleAlign() document.Align {
	if l.mood.Cover == document.Centered {
		return document.Center
	}
	return document.Left
}

func (l *layout) addTitle() {
	large, small := pen{l.mood.Headings, l.mood.TitleSize, l.mood.Primary}, pen{l.mood.Body, 12, l.mood.Muted}
	title := l.wrap(large, document.Styled(document.Plain(l.doc.Title), document.Bold), textWidth)
	var subtitle [][]document.Span
	if l.doc.Subtitle != nil {
		subtitle = l.wrap(small, l.doc.Subtitle, textWidth)
	}
	banded := l.mood.Cover == document.Banded
	if banded {
		large.color, small.color, l.y = document.White, document.White, 52
		end := l.y + float64(len(title))*large.size*1.35 + float64(len(subtitle))*21 + 32
		l.rect(l.mood.Band, 0, 0, pageWidth+1, end)
		l.rect(l.mood.Accent, 0, end, pageWidth+1, 3.5)
	}
	l.addLines(large, title, l.titleAlign(), 0, large.size*1.35)
	l.addLines(small, subtitle, l.titleAlign(), 0, 21)
	if banded {
		l.y += 24
	} else {
		l.rect(l.mood.Accent, margin+(textWidth-54)*float64(l.titleAlign())/2, l.y+12, 54, 2.5)
	}
	l.y += 34
}

func (l *layout) addContents() {
	l.addLines(pen{l.mood.Headings, 14, l.mood.Primary}, [][]document.Span{{{Text: l.doc.ContentsTitle(), Style: document.Bold}}}, document.Left, 0, 32)
	p := pen{l.mood.Body, textSize, l.mood.Text}
	for _, heading := range l.doc.Outline() {
		entry, inset := document.Span{Text: document.OneLine(document.Text(heading.Spans))}, float64(heading.Level-1)*indent
		if heading.Level == 1 {
			entry.Style = document.Bold
			l.skip(5)
		}
		lines := l.wrap(p, []document.Span{entry}, textWidth-inset-40)
		l.addLines(p, lines, document.Left, inset, leading)
		end := inset + l.fonts.Measure(p.typeface).Line(lines[len(lines)-1])*p.size + 8
		l.rect(l.mood.Line, margin+end, l.y-5, textWidth-end-22, 0.5)
		l.write(p, document.Plain(strconv.Itoa(l.places[heading.Anchor].page+1)), document.Right, margin, l.y-leading/2, textWidth)
		l.page.links = append(l.page.links, link{margin, l.y - leading, textWidth, leading, "#" + heading.Anchor})
	}
	l.newPage()
}

func (l *layout) addBlock(previous, block, next *document.Block) {
	switch block.Kind {
	case document.Heading:
		l.addHeading(block, next)
	case document.Paragraph, document.Item, document.Code:
		l.addText(previous, block, next)
	case document.Grid:
		l.addTable(block.Table)
	case document.Figure:
		width, height := block.Image.Fit(textWidth, pageHeight*0.65)
		l.skip(6)
		l.need(l.leastHeight(block))
		l.picture(block.Image, margin+(textWidth-width)/2, l.y, width, height)
		if l.y += height + 4; block.Spans != nil {
			caption := pen{l.mood.Body, 9, l.mood.Muted}
			l.addLines(caption, l.wrap(caption, block.Spans, textWidth), document.Center, 0, 14)
		}
		l.y += 10
	case document.Plot:
		d := plot.Draw(block.Chart, &l.mood.Colors, l.fonts.Measure(l.mood.Body), textWidth)
		l.skip(4)
		l.need(d.Height)
		l.drawing(d, margin, l.y)
		l.y += d.Height + 12
	case document.Rule:
		// A heading parts the sections well enough.
		if (next.Kind != document.Heading || next.Level > 1) && l.y < bottom-leading {
			l.rect(l.mood.Line, margin, l.y+8, textWidth, 0.75)
			l.y += 22
		}
	}
}

// leastHeight is how much of a block must fit on a page for it to start there.
func (l *layout) leastHeight(block *document.Block) float64 {
	switch block.Kind {
	case document.Figure:
		_, height := block.Image.Fit(textWidth, pageHeight*0.65)
		return height + 18
	case document.Plot:
		return plot.Height(block.Chart, textWidth)
	case document.Grid:
		// A short table stays whole.
		if rows := len(block.Table.Rows); rows <= 8 {
			return float64(rows) * rowHeight
		}
		return 4 * rowHeight
	case document.Heading:
		return 6 * leading
	}
	return 2 * leading
}

func (l *layout) addHeading(block, next *document.Block) {
	p := pen{l.mood.Headings, [...]float64{16, 12.5, 11, textSize, textSize, textSize}[block.Level-1], l.mood.Primary}
	look, align, inset := "", document.Left, 0.0
	if block.Level == 1 {
		look, align = l.mood.Heading, l.titleAlign()
	}
	if look == document.SideBar || look == document.Tinted {
		inset = 11
	}
	lines := l.wrap(p, document.Styled(block.Spans, document.Bold), textWidth-2*inset)
	height := float64(len(lines)) * p.size * 1.4
	l.skip(p.size * 0.9)
	l.need(height + 24 + l.leastHeight(next))
	l.places[block.Anchor] = place{len(l.pages) - 1, l.y}
	after := p.size * 0.4
	switch look {
	case document.Underline:
		l.rect(l.mood.Accent, margin, l.y+height+4, textWidth, 0.6)
		after += 6
	case document.Overline:
		l.rect(l.mood.Primary, margin, l.y, textWidth, 2)
		l.y += 8
	case document.SideBar:
		l.rect(l.mood.Accent, margin, l.y+2, 4, height-4)
	case document.Tinted:
		l.rect(l.mood.Surface, margin, l.y, textWidth, height+10)
		l.y, after = l.y+5, after+7
	}
	l.addLines(p, lines, align, inset, p.size*1.4)
	l.y += after
}

func (l *layout) addText(previous, block, next *document.Block) {
	p, height := pen{l.mood.Body, textSize, l.mood.Text}, leading
	left, right, after := float64(block.Depth)*indent, 0.0, 7.0
	if next.Depth > 0 && block.Depth > 0 {
		after = 3
	}
	isCode := block.Kind == document.Code
	inPanel := block.Quoted || isCode
	if inPanel {
		left, right = left+padding+3, padding
	}
	if isCode {
		p.size, height = 9, 13.5
	}
	// advance moves down, over the panel if there is one. Its strips overlap, or viewers would show seams.
	advance := func(height float64) {
		if inPanel {
			l.rect(l.mood.Surface, margin, l.y, textWidth, height+0.5)
		}
		if block.Quoted {
			l.rect(l.mood.Accent, margin, l.y, 3, height+0.5)
		}
		l.y += height
	}
	lines := l.wrap(p, block.Spans, textWidth-left-right)
	if l.need(float64(min(len(lines), 2))*height + right); inPanel && (isCode || !previous.Quoted) {
		l.skip(3)
		advance(padding - 2)
	}
	for i, line := range lines {
		// The last line does not go over to the next page alone.
		if l.need(height); i == len(lines)-2 && i > 1 {
			l.need(2 * height)
		}
		advance(height)
		if i == 0 && block.Kind == document.Item {
			l.write(pen{p.typeface, p.size, l.mood.Accent}, document.Plain(block.Marker()), document.Right, margin, l.y-height/2, left-6)
		}
		l.write(p, line, document.Left, margin+left, l.y-height/2, 0)
	}
	if inPanel && (isCode || !next.Quoted) {
		advance(padding - 2)
		l.y += 12
	} else {
		advance(after)
	}
}
