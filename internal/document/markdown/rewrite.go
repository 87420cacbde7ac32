package markdown

import (
	"fmt"
	"slices"
	"strings"

	"ax/internal/document"
)

// edit replaces a stretch of the source, so that any viewer of Markdown shows what the other formats do.
type edit struct {
	start, end int
	text       string
	image      string // the path, as written
	chart      *document.Chart
	contents   bool
}

func (b *builder) escapeAt(at int) { b.edits = append(b.edits, edit{start: at, end: at, text: `\`}) }

// escapeTags marks what a viewer would take for HTML in a stretch of plain text.
func (b *builder) escapeTags(start, end int) {
	for {
		offset := strings.IndexByte(b.source[start:end], '<')
		if offset < 0 {
			return
		}
		at := start + offset
		rest, slashes := b.source[at+1:], at-len(strings.TrimRight(b.source[:at], `\`))
		isTag := rest != "" && (rest[0]|0x20 >= 'a' && rest[0]|0x20 <= 'z' || strings.IndexByte("/!?", rest[0]) >= 0)
		if isTag && slashes%2 == 0 && !strings.HasPrefix(rest, "br>") {
			b.escapeAt(at)
		}
		start = at + 1
	}
}

// Rewrite is the source as it was written, but with HTML and unsafe links as text, and charts as images.
// The functions give the paths to show, with forward slashes.
func (p *Parsed) Rewrite(imagePath func(written string) string, chartPath func(*document.Chart) string) string {
	escape := strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "`", "\\`").Replace
	link := func(path string) string {
		return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "#", "%23", "?", "%3F", "<", "%3C", ">", "%3E").Replace(path)
	}
	slices.SortStableFunc(p.edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	done := 0
	for _, e := range p.edits {
		if e.start < done {
			continue
		}
		out.WriteString(p.source[done:e.start])
		switch done = e.end; {
		case e.chart != nil:
			fmt.Fprintf(&out, "![%s](%s)\n", escape(e.chart.Description()), link(chartPath(e.chart)))
		case e.image != "":
			out.WriteString(link(imagePath(e.image)))
		case e.contents:
			for _, heading := range p.Outline() {
				title := document.OneLine(document.Text(heading.Spans))
				fmt.Fprintf(&out, "%s- [%s](#%s)\n", strings.Repeat("  ", heading.Level-1), escape(title), slug(title))
			}
		default:
			out.WriteString(e.text)
		}
	}
	return strings.TrimRight(out.String()+p.source[done:], "\n") + "\n"
}
