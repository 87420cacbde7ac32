package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/internal/office"
)

type docxReader struct {
	*builder
	links     office.Links // of the part being read
	styles    map[string]*office.Node
	numbering *numbering
	notes     map[string]int // the numbers of the notes that were referred to, by kind and id
}

func (b *builder) readDocx(main string) {
	links := b.links(main)
	r := &docxReader{builder: b, links: links, styles: map[string]*office.Node{}, notes: map[string]int{}}
	for style := range b.linked(links, "styles").All("style") {
		r.styles[style.Attr("styleId")] = style
	}
	r.numbering = newNumbering(b.linked(links, "numbering"))
	b.where = counted("")
	r.blocks(b.tree(main))

	b.aside, r.links = true, nil
	for _, kind := range []string{"footnote", "endnote"} {
		for note := range b.linked(links, kind+"s").All(kind) {
			if number := r.notes[kind+"Reference"+note.Attr("id")]; number > 0 {
				b.add(Block{Where: fmt.Sprint(kind, " ", number), Label: fmt.Sprintf("[^%d]:", number), Text: r.textOf(note)})
			}
		}
	}
	for comment := range b.linked(links, "comments").All("comment") {
		b.add(Block{Where: "a comment", Label: "> Comment by " + comment.Attr("author") + ":", Text: r.textOf(comment)})
	}
	for _, kind := range []string{"Header", "Footer"} {
		shown := map[string]bool{}
		for _, part := range links.Parts(strings.ToLower(kind)) {
			b.margin(kind, r.textOf(b.tree(part)), shown)
		}
	}
}

// margin adds a header or a footer, unless it was shown or has nothing but a page number.
func (b *builder) margin(kind, text string, shown map[string]bool) {
	if !shown[text] && strings.Trim(text, "0123456789-/ \t\n") != "" {
		shown[text] = true
		b.add(Block{Where: "the " + strings.ToLower(kind), Label: "> " + kind + ":", Text: text, Aside: true})
	}
}

func (r *docxReader) textOf(n *office.Node) string { return r.capture(func() { r.blocks(n) }) }

func (r *docxReader) blocks(parent *office.Node) {
	for n := range parent.All("p", "tbl", "Fallback", "altChunk") {
		switch n.Name {
		case "p":
			r.paragraph(n)
		case "tbl":
			r.readTable(n)
		case "altChunk":
			r.unread("the document holds another file, which Word merges in when it saves it")
		}
	}
}

func (b *builder) unread(what string) {
	b.Unread = append(b.Unread, what)
	b.add(Block{Kind: Remark, Text: what})
}

func (r *docxReader) readTable(table *office.Node) {
	if cells := slices.Collect(table.All("tc")); len(cells) == 1 { // a box around text
		r.blocks(cells[0])
		return
	}
	var rows [][]string
	for row := range table.All("tr") {
		if row.Child("trPr", "del") != nil {
			continue
		}
		cells := make([]string, within(row.Child("trPr", "gridBefore").Attr("val"), 0, maxSpan))
		for cell := range row.All("tc") {
			cells = append(cells, r.textOf(cell))
			cells = append(cells, make([]string, within(cell.Child("tcPr", "gridSpan").Attr("val"), 1, maxSpan)-1)...)
		}
		if rows = append(rows, cells); !r.charge(16 * len(cells)) {
			return
		}
	}
	r.table(rows)
}

// within reads a number from a file, and holds it to a range.
func within(text string, least, most int) int {
	n, _ := strconv.Atoi(text)
	return min(max(n, least), most)
}

// property looks for a paragraph's property on it, then in its style and those that this is based on.
func (r *docxReader) property(p *office.Node, path ...string) string {
	found, style := p.Child("pPr").Child(path...), r.styles[p.Child("pPr", "pStyle").Attr("val")]
	for range 16 {
		if found != nil || style == nil {
			break
		}
		found, style = style.Child("pPr").Child(path...), r.styles[style.Child("basedOn").Attr("val")]
	}
	return found.Attr("val")
}

func (r *docxReader) paragraph(p *office.Node) {
	var text strings.Builder
	var drawings []*office.Node
	for n := range p.All("t", "tab", "ptab", "br", "cr", "noBreakHyphen", "footnoteReference", "endnoteReference",
		"drawing", "pict", "object", "pPr", "del", "moveFrom", "Fallback", "rt") {
		if hidden := n.Parent.Child("rPr", "vanish"); hidden != nil && hidden.Attr("val") != "0" && hidden.Attr("val") != "false" {
			continue
		}
		switch n.Name {
		case "t":
			text.WriteString(n.Text())
		case "tab", "ptab":
			text.WriteByte('\t')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "footnoteReference", "endnoteReference":
			r.notes[n.Name+n.Attr("id")] = len(r.notes) + 1
			fmt.Fprintf(&text, "[^%d]", len(r.notes))
		case "drawing", "pict", "object":
			drawings = append(drawings, n)
		}
	}
	block := r.classify(p)
	if block.Text = text.String(); strings.TrimSpace(block.Text) != "" {
		r.add(block)
	}
	for _, drawing := range drawings {
		if drawing.First("txbxContent") != nil {
			r.blocks(drawing)
		} else {
			r.graphic(drawing, r.links)
		}
	}
}

func (r *docxReader) classify(p *office.Node) Block {
	var block Block
	id := p.Child("pPr", "pStyle").Attr("val")
	name := strings.ToLower(strings.ReplaceAll(r.styles[id].Child("name").Attr("val"), " ", ""))
	if name == "" {
		name = strings.ToLower(id)
	}
	level := within(r.property(p, "numPr", "ilvl"), 0, listLevels-1)
	label, listed := r.numbering.next(r.property(p, "numPr", "numId"), level)
	outline := r.property(p, "outlineLvl")
	switch number := within(strings.TrimPrefix(name, "heading"), 0, 9); {
	case name == "title":
		block.Kind, block.Level, block.Role = Heading, 1, Title
	case strings.HasPrefix(name, "toc"):
		block.Aside = true
	case strings.HasPrefix(name, "heading") && number > 0:
		block.Kind, block.Level = Heading, number
	case outline != "" && outline != "9":
		block.Kind, block.Level = Heading, within(outline, 0, 8)+1
	case listed:
		// Word's own List Bullet 2 and the like are lists of one level, set further in.
		block.Kind, block.Level = Item, max(level+1, within(strings.TrimPrefix(strings.TrimPrefix(name, "listbullet"), "listnumber"), 1, listLevels))
	}
	block.Label = label
	return block
}
