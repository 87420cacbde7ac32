// Package html writes a document as one page that loads nothing and runs nothing.
package html

import (
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"io"
	"strings"

	"ax/internal/document"
	"ax/internal/document/plot"
)

//go:embed style.css
var styleSheet string

const chartWidth = 520

type page struct {
	strings.Builder
	doc    *document.Document
	lists  []*document.List // that are open, each with an open item
	quoted bool
}

// Write writes the page. name stands in the browser's tab if the document has no title.
func Write(w io.Writer, doc *document.Document, name string) error {
	p := &page{doc: doc}
	p.writeHead(name)
	if doc.Title != "" {
		fmt.Fprintf(p, "<header><h1>%s</h1>", html.EscapeString(doc.Title))
		if doc.Subtitle != nil {
			p.element("p", "", doc.Subtitle)
		}
		p.WriteString("</header>\n")
	}
	p.WriteString("<main>\n")
	if doc.Contents {
		p.writeContents()
	}
	for i := range doc.Blocks {
		block := &doc.Blocks[i]
		switch opens := block.Kind == document.Heading && block.Level == 1; {
		case i == 0 && opens:
			p.WriteString("<section>\n")
		case i == 0:
			p.WriteString("<section class=\"opening\">\n")
		case opens:
			p.nest(&document.Block{})
			p.WriteString("</section>\n<section>\n")
		}
		p.nest(block)
		p.writeBlock(block)
	}
	if p.nest(&document.Block{}); len(doc.Blocks) > 0 {
		p.WriteString("</section>\n")
	}
	p.WriteString("</main>\n</body>\n</html>\n")
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) writeHead(name string) {
	mood := p.doc.Mood
	fill, text := mood.HeaderColors()
	fmt.Fprintf(p, `<!DOCTYPE html>
<html lang="%s">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>%s</title>
<style>
`, p.doc.Say("en", "ko"), html.EscapeString(cmp.Or(p.doc.Title, name)))
	fmt.Fprintf(p, ":root{--page:#%s;--surface:#%s;--text:#%s;--muted:#%s;--line:#%s;--primary:#%s;--accent:#%s;--band:#%s;--header-fill:#%s;--header-text:#%s;\n",
		mood.Page, mood.Surface, mood.Text, mood.Muted, mood.Line, mood.Primary, mood.Accent, mood.Band, fill, text)
	fmt.Fprintf(p, "--title:%gpx;--radius:%gpx;--headings:%s;--body:%s}\n%s</style>\n</head>\n",
		mood.TitleSize*1.45, mood.CornerRadius, plot.FontStack(mood.Headings), plot.FontStack(mood.Body), styleSheet)
	fmt.Fprintf(p, "<body class=\"cover-%s heading-%s table-%s layout-%s\">\n", mood.Cover, mood.Heading, mood.Table, mood.Layout)
}

func (p *page) writeContents() {
	fmt.Fprintf(p, `<nav class="contents"><b>%s</b>`, p.doc.ContentsTitle())
	for _, heading := range p.doc.Outline() {
		class := ""
		if heading.Level > 1 {
			class = ` class="inner"`
		}
		fmt.Fprintf(p, "\n<a href=\"#%s\"%s>%s</a>", heading.Anchor, class, html.EscapeString(document.Text(heading.Spans)))
	}
	p.WriteString("</nav>\n")
}

// nest closes and opens the lists and the quote, so that the block can follow.
func (p *page) nest(block *document.Block) {
	keep := min(block.Depth, len(p.lists))
	if block.Kind == document.Item && keep == block.Depth && p.lists[keep-1] != block.List {
		keep--
	}
	// A quote inside a list does not wrap the list: its paragraphs are quoted one by one.
	quoted := block.Quoted && (p.quoted || keep == 0)
	if quoted != p.quoted {
		keep = 0
	}
	for ; len(p.lists) > keep; p.lists = p.lists[:len(p.lists)-1] {
		if p.lists[len(p.lists)-1].Ordered {
			p.WriteString("</li></ol>\n")
		} else {
			p.WriteString("</li></ul>\n")
		}
	}
	if quoted && !p.quoted {
		p.WriteString("<blockquote>\n")
	} else if p.quoted && !quoted {
		p.WriteString("</blockquote>\n")
	}
	if p.quoted = quoted; block.Kind != document.Item {
		return
	}
	if len(p.lists) == block.Depth {
		p.WriteString("</li>\n<li>")
	}
	for ; len(p.lists) < block.Depth; p.lists = append(p.lists, block.List) {
		if block.List.Ordered {
			fmt.Fprintf(p, "<ol start=\"%d\">\n<li>", block.Number)
		} else {
			p.WriteString("<ul>\n<li>")
		}
	}
}

func (p *page) writeBlock(block *document.Block) {
	switch block.Kind {
	case document.Heading:
		p.element(fmt.Sprint("h", min(block.Level+1, 6)), ` id="`+block.Anchor+`"`, block.Spans)
	case document.Paragraph:
		if block.Quoted && !p.quoted {
			p.element("blockquote", "", block.Spans)
		} else {
			p.element("p", "", block.Spans)
		}
	case document.Item:
		p.writeSpans(block.Spans)
	case document.Code:
		fmt.Fprintf(p, "<pre><code>%s</code></pre>\n", html.EscapeString(document.Text(block.Spans)))
	case document.Grid:
		p.writeTable(block.Table)
	case document.Figure:
		fmt.Fprintf(p, `<figure><img alt="%s" src="data:image/%s;base64,%s">`, html.EscapeString(document.Text(block.Spans)),
			strings.Replace(block.Image.Format, "svg", "svg+xml", 1), base64.StdEncoding.EncodeToString(block.Image.Data))
		if block.Spans != nil {
			p.element("figcaption", "", block.Spans)
		}
		p.WriteString("</figure>\n")
	case document.Plot:
		width := float64(chartWidth)
		if p.doc.Mood.Layout == document.Cards {
			width *= 0.8
		}
		fmt.Fprintf(p, "<figure>%s</figure>\n", plot.SVG(block.Chart, p.doc.Mood, width))
	case document.Rule:
		p.WriteString("<hr>\n")
	case document.PageBreak:
		p.WriteString("<div class=\"break\"></div>\n")
	}
}

func (p *page) writeTable(table *document.Table) {
	writeRow := func(tag string, row document.Row) {
		p.WriteString("<tr>")
		for i, cell := range row {
			p.element(tag, [...]string{"", ` class="center"`, ` class="right"`}[table.Aligns[i]], cell)
		}
		p.WriteString("</tr>")
	}
	p.WriteString(`<div class="table"><table><thead>`)
	writeRow("th", table.Rows[0])
	p.WriteString("</thead><tbody>")
	for _, row := range table.Rows[1:] {
		writeRow("td", row)
	}
	p.WriteString("</tbody></table></div>\n")
}

func (p *page) element(tag, attributes string, spans []document.Span) {
	p.WriteString("<" + tag + attributes + ">")
	p.writeSpans(spans)
	p.WriteString("</" + tag + ">\n")
}

func (p *page) writeSpans(spans []document.Span) {
	for _, span := range spans {
		text := strings.ReplaceAll(html.EscapeString(span.Text), "\n", "<br>\n")
		for bit, tag := range [...]string{"strong", "em", "del", "code"} {
			if span.Style&(1<<bit) != 0 {
				text = "<" + tag + ">" + text + "</" + tag + ">"
			}
		}
		if span.Link != "" {
			text = `<a href="` + html.EscapeString(span.Link) + `" rel="noreferrer">` + text + "</a>"
		}
		p.WriteString(text)
	}
}
