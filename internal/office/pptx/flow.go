package pptx

import (
	"math"
	"slices"

	"ax/internal/document"
)

// box is a place on a slide, in points.
type box struct{ x, y, width, height float64 }

// Sizes on a slide, in points, or in ems where they are below 2.
const (
	textSize     = 20
	lineSpace    = 1.35 // Malgun Gothic's is 1.33
	textSpace    = lineSpace * 1.1
	spaceBefore  = 10
	indent       = 28 // for each level of a list
	gap          = 14
	panelPadding = 12
	cellPadding  = 0.35 // above and below
	captionSize  = 12
	leastFigure  = 220
)

var measure document.Measure = document.Estimate

// piece is one shape: text, a panel of code or of a quote, a table, an image or a chart.
type piece struct {
	box
	blocks []document.Block
	size   float64 // of its text
	panel  bool

	// Of a table:
	rows            []document.Row
	widths, heights []float64
}

func (p *piece) kind() document.Kind { return p.blocks[0].Kind }
func (p *piece) isFigure() bool      { return isFigure(p.blocks[0]) }
func (p *piece) isText() bool        { return p.kind() <= document.Item && !p.panel }

func isFigure(block document.Block) bool {
	return block.Kind == document.Figure || block.Kind == document.Plot
}

// slide is a topic's share of one slide.
type slide struct {
	layout layout
	pieces []*piece
}

// layOut sets a topic beside its figure, or on one slide in smaller text, or else on as many as it takes.
func layOut(blocks []document.Block) []slide {
	if at := slices.IndexFunc(blocks, isFigure); at >= 0 && len(blocks) > 1 {
		rest := slices.Delete(slices.Clone(blocks), at, at+1)
		figure := &piece{box: rightBox, blocks: blocks[at : at+1]}
		isRemark := len(rest) == 1 && rest[0].Kind <= document.Item && len(measure.Wrap(rest[0].Spans, bodyBox.width/textSize)) <= 2
		if pages := fit(rest, leftBox); len(pages) == 1 && !isRemark && !slices.ContainsFunc(pages[0], func(p *piece) bool { return p.size < 12 }) {
			return []slide{{twoContents, append(pages[0], figure)}}
		} else if len(rest) == 1 && isFigure(rest[0]) {
			figure.box = leftBox
			return []slide{{titleOnly, []*piece{figure, {box: rightBox, blocks: rest}}}}
		}
	}
	var slides []slide
	for _, pieces := range fit(blocks, bodyBox) {
		s := slide{titleOnly, pieces}
		if slices.ContainsFunc(pieces, (*piece).isText) {
			s.layout = content
		}
		slides = append(slides, s)
	}
	return slides
}

// fit takes the largest of three sizes that needs no second page, or else the middle one.
func fit(blocks []document.Block, area box) [][]*piece {
	largest := flow(blocks, area, textSize)
	if len(largest) == 1 {
		return largest
	}
	middle := flow(blocks, area, textSize-2)
	if len(middle) == 2 {
		if smallest := flow(blocks, area, textSize-4); len(smallest) == 1 {
			return smallest
		}
	}
	return middle
}

// pager fills pages from the top.
type pager struct {
	area  box
	size  float64
	pages [][]*piece
	used  float64 // of the last page's height
}

func flow(blocks []document.Block, area box, size float64) [][]*piece {
	f := &pager{area: area, size: size, pages: [][]*piece{nil}}
	for i, block := range blocks {
		switch {
		case block.Kind == document.Grid:
			f.addTable(block)
		case isFigure(block):
			if f.room() < leastFigure {
				f.turn()
			}
			f.grow(f.start(&piece{blocks: []document.Block{block}}), leastFigure)
		default:
			if i+1 < len(blocks) && f.room() < f.keptTogether(&block, &blocks[i+1]) {
				f.turn()
			}
			f.addText(block)
		}
	}
	for _, pieces := range f.pages {
		f.place(pieces)
	}
	return f.pages
}

// keptTogether is the height that keeps a heading with the start of what it heads, and an item with its first sub-item.
func (f *pager) keptTogether(block, next *document.Block) float64 {
	height := func(b *document.Block) float64 {
		size := sizeOf(b, f.size)
		lines := measure.Wrap(b.Spans, (f.area.width-float64(b.Depth)*indent)/size)
		return float64(min(len(lines), 3))*size*textSpace + spaceBefore
	}
	switch {
	case block.Kind == document.Heading && isFigure(*next):
		return height(block) + gap + leastFigure
	case block.Kind == document.Heading && next.Kind == document.Grid:
		return height(block) + 9*f.size
	case block.Kind == document.Heading, block.Kind == document.Item && next.Depth > block.Depth:
		return height(block) + height(next)
	}
	return math.Inf(-1)
}

// room is the height that a new piece could have.
func (f *pager) room() float64 {
	if f.used == 0 {
		return f.area.height
	}
	return f.area.height - f.used - gap
}

func (f *pager) turn() {
	if f.used > 0 {
		f.pages, f.used = append(f.pages, nil), 0
	}
}

func (f *pager) start(p *piece) *piece {
	f.used = f.area.height - f.room()
	f.pages[len(f.pages)-1] = append(f.pages[len(f.pages)-1], p)
	return p
}

func (f *pager) grow(p *piece, height float64) { p.height, f.used = p.height+height, f.used+height }

// place stacks a page's pieces. Figures share the height that is left over; without any, text at the end takes it.
func (f *pager) place(pieces []*piece) {
	spare, figures := f.area.height+gap, 0.0
	for _, p := range pieces {
		if spare -= p.height + gap; p.isFigure() {
			figures++
		}
	}
	y := f.area.y
	for i, p := range pieces {
		if p.isFigure() || figures == 0 && p.isText() && i == len(pieces)-1 {
			p.height += spare / max(figures, 1)
		}
		p.x, p.y, p.width = f.area.x, y, f.area.width
		y += p.height + gap
	}
}

// sizeOf is the size of a block's text in a piece of a size.
func sizeOf(block *document.Block, size float64) float64 {
	if block.Kind == document.Item && block.Depth > 1 {
		return size - 2
	}
	return size
}

func (f *pager) addText(block document.Block) {
	next := piece{size: f.size, panel: block.Quoted || block.Kind == document.Code}
	width, padding := f.area.width-float64(block.Depth)*indent, 0.0
	if next.panel {
		width, padding = width-3*panelPadding, 2*panelPadding
	}
	switch block.Kind {
	case document.Code:
		next.size, block.Depth = f.size-6, 0
	case document.Heading:
		block.Spans = document.Styled(block.Spans, document.Bold)
	}
	size := sizeOf(&block, next.size)
	lines, line := measure.Wrap(block.Spans, width/size), size*textSpace
	for len(lines) > 0 {
		var p *piece
		room, before := f.room(), padding
		if page := f.pages[len(f.pages)-1]; len(page) > 0 {
			if last := page[len(page)-1]; last.kind() <= document.Item && block.Kind <= document.Item && last.panel == next.panel {
				p, room, before = last, f.area.height-f.used, spaceBefore
				if block.Kind == document.Heading {
					before *= 2
				}
			}
		}
		// Only text that no slide could hold is cut.
		count := min(len(lines), int((room-before)/line))
		if count < len(lines) && f.used > 0 && (count < 3 || float64(len(lines))*line+padding <= f.area.height) {
			f.turn()
			continue
		}
		if p == nil {
			fresh := next
			p = f.start(&fresh)
		}
		part := block
		part.Spans, lines = join(lines[:count]), lines[count:]
		p.blocks = append(p.blocks, part)
		if f.grow(p, before+float64(count)*line); len(lines) > 0 {
			f.turn()
		}
		if block.Kind == document.Item {
			block.Kind = document.Paragraph
		}
	}
}

// addTable repeats the header on each page, and cuts a row only if no page could hold it.
func (f *pager) addTable(block document.Block) {
	widths, size := block.Table.Fit(measure, f.area.width, f.size-3)
	line, padding := size*lineSpace, 2*size*cellPadding
	if f.size == textSize {
		padding *= 1.6 // there is room to spare
	}
	header := block.Table.Rows[0]
	_, headerLines := block.Table.Wrap(header, measure, widths, size, document.Bold)
	headerHeight := min(float64(headerLines)*line+padding, f.area.height/2)
	var p *piece
	open := func() {
		p = f.start(&piece{blocks: []document.Block{block}, size: size, widths: widths, rows: []document.Row{header}, heights: []float64{headerHeight}})
		f.grow(p, headerHeight)
	}
	if f.room() < headerHeight+float64(min(len(block.Table.Rows)-1, 3))*(line+padding) {
		f.turn()
	}
	open()
	for _, row := range block.Table.Rows[1:] {
		cells, lines := block.Table.Wrap(row, measure, widths, size, 0)
		for from := 0; from < lines; {
			count := min(lines-from, int((f.area.height-f.used-padding)/line))
			fitsNoPage := float64(lines-from)*line+padding > f.area.height-headerHeight
			if count < lines-from && len(p.rows) > 1 && (count < 3 || !fitsNoPage) {
				f.turn()
				open()
				continue
			}
			count = max(count, 1)
			part := make(document.Row, len(cells))
			for c, cell := range cells {
				part[c] = join(cell[min(from, len(cell)):min(from+count, len(cell))])
			}
			p.rows, p.heights = append(p.rows, part), append(p.heights, float64(count)*line+padding)
			f.grow(p, float64(count)*line+padding)
			from += count
		}
	}
}
