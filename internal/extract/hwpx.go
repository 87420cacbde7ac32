package extract

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/internal/office"
)

type hwpxReader struct {
	*builder
	looks, numberings map[string]*office.Node
	counts            map[string]*counters
	notes             []string
	margins           [][2]string
}

func (b *builder) readHwpx() error {
	if manifest, _ := b.pkg.Read("META-INF/manifest.xml"); strings.Contains(manifest, "encryption-data") {
		return errors.New("the file is password-protected, or locked for distribution: save a copy without the lock")
	}
	r := &hwpxReader{builder: b, looks: map[string]*office.Node{}, numberings: map[string]*office.Node{}, counts: map[string]*counters{}}
	if b.pkg.Has("Contents/header.xml") {
		for n := range b.tree("Contents/header.xml").All("paraPr", "numbering") {
			if n.Name == "paraPr" {
				r.looks[n.Attr("id")] = n
			} else {
				r.numberings[n.Attr("id")] = n
			}
		}
	}
	b.where = counted("")
	for section := 0; b.pkg.Has(fmt.Sprintf("Contents/section%d.xml", section)); section++ {
		r.blocks(b.tree(fmt.Sprintf("Contents/section%d.xml", section)))
	}
	for i, note := range r.notes {
		b.add(Block{Where: fmt.Sprint("footnote ", i+1), Label: fmt.Sprintf("[^%d]:", i+1), Text: note, Aside: true})
	}
	shown := map[string]bool{}
	for _, margin := range r.margins {
		b.margin(margin[0], margin[1], shown)
	}
	return nil
}

func (r *hwpxReader) textOf(n *office.Node) string { return r.capture(func() { r.blocks(n) }) }

func (r *hwpxReader) blocks(parent *office.Node) {
	for p := range parent.All("p") {
		var text strings.Builder
		var objects []*office.Node
		for n := range p.All("t", "script", "footNote", "endNote", "header", "footer", "tbl", "pic", "chart", "ole", "subList", "default") {
			switch n.Name {
			case "t", "script":
				for _, mark := range n.Children {
					text.WriteString(mark.TextBefore() + hwpxMark(mark.Name))
				}
				text.WriteString(n.Text())
			case "footNote", "endNote":
				note := r.textOf(n)
				r.notes = append(r.notes, note)
				fmt.Fprintf(&text, "[^%d]", len(r.notes))
			case "header", "footer":
				margin := [2]string{strings.ToUpper(n.Name[:1]) + n.Name[1:], r.textOf(n)}
				r.margins = append(r.margins, margin)
			case "default": // the fallback for the object before it
			default:
				objects = append(objects, n)
			}
		}
		if strings.TrimSpace(text.String()) != "" {
			block := r.classify(p)
			block.Text = text.String()
			r.add(block)
		}
		for _, object := range objects {
			switch object.Name {
			case "subList":
				r.blocks(object)
			case "tbl":
				r.readTable(object)
			default:
				r.add(Block{Kind: Picture, Text: r.textOf(object.Child("caption"))})
			}
		}
	}
}

func hwpxMark(name string) string {
	switch name {
	case "tab":
		return "\t"
	case "lineBreak":
		return "\n"
	case "nbSpace", "fwSpace":
		return " "
	}
	return ""
}

func (r *hwpxReader) classify(p *office.Node) Block {
	heading := r.looks[p.Attr("paraPrIDRef")].First("heading")
	level, id := within(heading.Attr("level"), 0, listLevels-1), heading.Attr("idRef")
	switch heading.Attr("type") {
	case "OUTLINE":
		// Authors use the outline levels for the points of a report as much as for its headings.
		return Block{Kind: Heading, Role: Guessed, Level: level + 1}
	case "BULLET":
		return Block{Kind: Item, Level: level + 1}
	case "NUMBER":
		if r.counts[id] == nil {
			r.counts[id] = &counters{}
		}
		r.counts[id].next(level)
		formats, label := slices.Collect(r.numberings[id].All("paraHead")), ""
		if level < len(formats) {
			label = value.Shorten(formats[level].Text(), 100)
		}
		for i, format := range formats[:min(level+1, len(formats))] {
			number := within(format.Attr("start"), 1, 1<<30) + max(1, r.counts[id][i]) - 1
			label = strings.ReplaceAll(label, "^"+strconv.Itoa(i+1), numeral(number, format.Attr("numFormat")))
		}
		return Block{Kind: Item, Level: level + 1, Label: label}
	}
	return Block{}
}

func (r *hwpxReader) readTable(table *office.Node) {
	r.blocks(table.Child("caption"))
	if cells := slices.Collect(table.All("tc")); len(cells) == 1 { // a box around text
		r.blocks(cells[0])
		return
	}
	var rows [][]string
	for row := range table.All("tr") {
		var cells []string
		for cell := range row.All("tc") { // those that a merged cell covers are not stored
			column := within(cell.Child("cellAddr").Attr("colAddr"), 0, maxSpan)
			cells = append(append(cells, make([]string, max(0, column-len(cells)))...), r.textOf(cell))
		}
		if rows = append(rows, cells); !r.charge(16 * len(cells)) {
			return
		}
	}
	r.table(rows)
}
