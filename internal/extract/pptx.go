package extract

import (
	"cmp"
	"fmt"
	"strings"

	"ax/internal/office"
)

func (b *builder) readSlides(main string) error {
	slides, err := b.pkg.Slides(main)
	for i, part := range slides {
		b.readSlide(i+1, part)
	}
	return err
}

// placeholderOf is the kind of placeholder that a shape fills: "" for none, and "obj" for a slide's content.
func placeholderOf(shape *office.Node) string {
	if holder := shape.Child("nvSpPr", "nvPr", "ph"); holder != nil {
		return cmp.Or(holder.Attr("type"), "obj")
	}
	return ""
}

func (b *builder) readSlide(number int, part string) {
	slide, links, where := b.tree(part), b.links(part), fmt.Sprint("slide ", number)
	b.where = at(where)
	heading := Block{Kind: Heading, Level: 2, Role: Title, Label: fmt.Sprint("Slide ", number)}
	if show := slide.Attr("show"); show == "0" || show == "false" {
		heading.Label += " (hidden)"
	}
	var title *office.Node
	for shape := range slide.All("sp") {
		switch kind := placeholderOf(shape); {
		case title == nil && (kind == "title" || kind == "ctrTitle"):
			title, heading.Text = shape, drawnText(shape)
		case kind == "obj":
			heading.Role = Section
		}
	}
	if heading.Text != "" {
		heading.Label += ":"
	}
	b.add(heading)
	for n := range slide.All("sp", "pic", "graphicFrame", "p", "Fallback") {
		switch kind := placeholderOf(n); {
		case n == title, n.Name == "Fallback", kind == "sldNum":
		case n.Name == "p":
			b.add(Block{Text: drawnLine(n)})
		case kind == "ftr" || kind == "dt":
			b.add(Block{Label: "> Footer:", Text: drawnText(n), Aside: true})
		case n.Name == "sp":
			b.readShape(n, kind == "obj" || kind == "body" && strings.Contains(drawnText(n), "\n"))
		case n.First("tbl") != nil:
			var rows [][]string
			for row := range n.All("tr") {
				var cells []string
				for cell := range row.All("tc") {
					cells = append(cells, drawnText(cell))
				}
				rows = append(rows, cells)
			}
			b.table(rows)
		default:
			b.graphic(n, links)
		}
	}
	for shape := range b.linked(links, "notesSlide").All("sp") {
		if kind := placeholderOf(shape); kind == "body" || kind == "" {
			b.add(Block{Where: "the notes of " + where, Label: "> Notes:", Text: drawnText(shape), Aside: true})
		}
	}
}

// readShape adds a shape's paragraphs. Those of a placeholder for content have bullets unless they say not.
func (b *builder) readShape(shape *office.Node, bulleted bool) {
	var counts counters
	for p := range shape.All("p") {
		block, look := Block{Text: drawnLine(p)}, p.Child("pPr")
		if strings.TrimSpace(block.Text) == "" {
			continue
		}
		level, numbers := within(look.Attr("lvl"), 0, listLevels-1), look.Child("buAutoNum")
		if counts.next(level); numbers != nil {
			block.Label = fmt.Sprint(within(numbers.Attr("startAt"), 1, 1<<15)+counts[level]-1, ".")
		} else {
			counts[level] = 0
		}
		if numbers != nil || look.Child("buChar") != nil || bulleted && look.Child("buNone") == nil {
			block.Kind, block.Level = Item, level+1
		}
		b.add(block)
	}
}
