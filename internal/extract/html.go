package extract

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

type htmlReader struct {
	*builder
	pending Block // its kind and label wait for text
	text    strings.Builder
	spaced  bool
	lists   []int // the next number at each level; 0 for bullets
}

func (b *builder) readHTML(content string) error {
	root, err := html.Parse(strings.NewReader(content))
	if err != nil {
		return fmt.Errorf("the page cannot be read: %w", err)
	}
	b.where = counted("")
	r := &htmlReader{builder: b}
	r.block(root, Block{})
	return nil
}

func attribute(n *html.Node, name string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func (r *htmlReader) flush() {
	if r.pending.Text = r.text.String(); strings.TrimSpace(r.pending.Text) != "" {
		r.add(r.pending)
		r.pending = Block{}
	}
	r.text.Reset()
	r.spaced = false
}

func (r *htmlReader) children(n *html.Node) {
	for child := range n.ChildNodes() {
		r.node(child)
	}
}

func (r *htmlReader) block(n *html.Node, as Block) {
	r.flush()
	r.pending = as
	r.children(n)
	r.flush()
	r.pending = Block{}
}

func (r *htmlReader) words(text string) {
	for _, c := range text {
		if unicode.IsSpace(c) && r.pending.Kind != Code {
			r.spaced = r.text.Len() > 0 && !strings.HasSuffix(r.text.String(), "\n")
			continue
		}
		if r.spaced {
			r.text.WriteByte(' ')
		}
		r.text.WriteRune(c)
		r.spaced = false
	}
}

func (r *htmlReader) node(n *html.Node) {
	if n.Type == html.TextNode {
		r.words(n.Data)
	}
	if _, hidden := attribute(n, "hidden"); hidden || n.Type != html.ElementNode {
		return
	}
	switch n.Data {
	case "head", "script", "style", "template", "noscript":
	case "br":
		r.text.WriteByte('\n')
		r.spaced = false
	case "img", "svg", "canvas", "video", "iframe", "object", "input", "select", "textarea":
		if r.pending.Kind != Heading && strings.TrimSpace(r.text.String()) == "" {
			description, _ := attribute(n, "alt")
			r.add(Block{Kind: Picture, Text: description})
		}
	case "h1", "h2", "h3", "h4", "h5", "h6":
		heading := Block{Kind: Heading, Level: int(n.Data[1] - '0')}
		// Pages also use headings for their size, as on a card that shows one figure.
		if !slices.Contains([]string{"body", "main", "article", "section"}, n.Parent.Data) {
			heading.Role = Guessed
		}
		r.block(n, heading)
	case "pre":
		r.block(n, Block{Kind: Code})
	case "ul", "ol":
		first := 0
		if start, _ := attribute(n, "start"); n.Data == "ol" {
			first = within(start, 1, 1<<30)
		}
		r.lists = append(r.lists, first)
		r.block(n, Block{})
		r.lists = r.lists[:len(r.lists)-1]
	case "li":
		item := Block{Kind: Item, Level: min(max(1, len(r.lists)), listLevels)}
		if last := len(r.lists) - 1; last >= 0 && r.lists[last] > 0 {
			item.Label = fmt.Sprint(r.lists[last], ".")
			r.lists[last]++
		}
		r.block(n, item)
	case "table":
		r.readTable(n)
	case "nav":
		r.flush()
		was := r.aside
		r.aside = true
		r.block(n, Block{})
		r.aside = was
	case "p", "div", "section", "article", "header", "footer", "main", "aside", "blockquote", "figure", "figcaption",
		"dt", "dd", "hr", "form", "address", "details", "summary", "caption", "tr", "td", "th":
		r.flush()
		r.children(n)
		r.flush()
	default:
		r.children(n)
	}
}

func (r *htmlReader) readTable(table *html.Node) {
	r.flush()
	var rows []*html.Node
	for n := range table.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case n.Data == "table" || n.Data == "h1" || n.Data == "h2": // it lays out the page, as in e-mail
			r.block(table, Block{})
			return
		case n.Data == "tr":
			rows = append(rows, n)
		}
	}
	for n := range table.ChildNodes() {
		if n.Data == "caption" {
			r.node(n)
		}
	}
	var grid [][]string
	var covered [maxSpan]int // by column, the first row that no cell from above reaches
	for i, row := range rows {
		var cells []string
		for cell := range row.ChildNodes() {
			if cell.Type != html.ElementNode {
				continue
			}
			for len(cells) < maxSpan && covered[len(cells)] > i {
				cells = append(cells, "")
			}
			across, _ := attribute(cell, "colspan")
			down, _ := attribute(cell, "rowspan")
			text := r.capture(func() { r.block(cell, Block{}) })
			for range within(across, 1, max(1, maxSpan-len(cells))) {
				if len(cells) < maxSpan {
					covered[len(cells)] = i + within(down, 1, len(rows))
				}
				cells, text = append(cells, text), ""
			}
		}
		if grid = append(grid, cells); !r.charge(16 * len(cells)) {
			return
		}
	}
	r.table(grid)
}
