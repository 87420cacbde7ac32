package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"ax/engine/failure"
	"ax/internal/office"
)

// maxPage is lower than a file's limit, as a page's tree takes many times its size.
const maxPage = 64 << 20

var errMarkup = errors.New("the file is a web page or XML, and not one table: open it in Excel and save it as .xlsx")

// openPage reads the HTML that business systems export under the name .xls. As in Excel, its tables
// stand one under another, since a title or the header may have a table of its own.
func (t *Table) openPage(content string) error {
	if len(content) > maxPage {
		return failure.New(failure.Limit, "the file is a web page of more than %d MB: open it in Excel and save it as .xlsx", maxPage>>20)
	}
	root, err := html.Parse(strings.NewReader(content))
	if isArchive := strings.EqualFold(content[:min(len(content), 4)], "MIME"); err != nil || isArchive { // whose HTML is encoded
		return errMarkup
	}
	p, full := &page{}, 0
	for n := range root.Descendants() {
		if !isElement(n, "table") || slices.ContainsFunc(slices.Collect(n.Descendants()), func(inner *html.Node) bool { return isElement(inner, "table") }) {
			continue
		}
		before := len(p.rows)
		if err := p.readTable(n); err != nil {
			return err
		}
		if countWide(p.rows[before:]) > 1 {
			full++
		}
	}
	if full > 1 || p.size == 0 {
		return errMarkup
	}
	if err := p.fillDown(p.merges); err != nil {
		return err
	}
	t.rows, t.unit = p.each, "row"
	return t.findHeader()
}

type page struct {
	grid
	line, spanned int
	merges        []office.Merge
}

func isElement(n *html.Node, names ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(names, n.Data)
}

func (p *page) readTable(table *html.Node) error {
	covered := map[int]int{} // by column, the last line that a cell from above reaches
	first := len(p.merges)
	for row := range table.Descendants() {
		if !isElement(row, "tr") {
			continue
		}
		p.line++
		column := 0
		for cell := range row.ChildNodes() {
			if !isElement(cell, "td", "th") {
				continue
			}
			for ; covered[column] >= p.line; column++ {
				p.spanned++
			}
			across, down := span(cell, "colspan"), span(cell, "rowspan")
			if p.spanned += across; p.spanned > MaxCells {
				return failure.New(failure.Limit, "the table passes the limit of %d cells", MaxCells)
			}
			if err := p.set(p.line, column, spelledCell(shownText(cell))); err != nil {
				return err
			}
			if down > 1 {
				p.merges = append(p.merges, office.Merge{First: office.Address{Row: p.line, Column: column}, Last: office.Address{Row: p.line + down - 1}})
				for i := range across {
					covered[column+i] = p.line + down - 1
				}
			}
			column += across
		}
	}
	for i := first; i < len(p.merges); i++ {
		p.merges[i].Last.Row = min(p.merges[i].Last.Row, p.line)
	}
	return nil
}

func span(cell *html.Node, name string) int {
	for _, attribute := range cell.Attr {
		if n, _ := strconv.Atoi(strings.TrimSpace(attribute.Val)); attribute.Key == name {
			return min(max(n, 1), MaxColumns)
		}
	}
	return 1
}

func shownText(cell *html.Node) string {
	var text strings.Builder
	for n := range cell.Descendants() {
		if isElement(n, "br", "p", "div") {
			text.WriteByte('\n')
		} else if n.Type == html.TextNode && !isElement(n.Parent, "script", "style") {
			text.WriteString(strings.ReplaceAll(n.Data, "\n", " "))
		}
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}
