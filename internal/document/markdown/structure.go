package markdown

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"ax/internal/document"
)

// readFrontMatter takes the title from YAML at the top, and hides that from the parser. Other YAML stays text.
func (b *builder) readFrontMatter() {
	rest, opened := strings.CutPrefix(b.source, "---\n")
	head, _, closed := strings.Cut(rest, "\n---\n")
	if !opened || !closed || len(head) > 2000 {
		return
	}
	var front struct{ Title, Subtitle, Author, Date string }
	decoder := yaml.NewDecoder(strings.NewReader(head))
	if decoder.KnownFields(true); decoder.Decode(&front) != nil || front.Title == "" {
		return
	}
	b.Title = document.OneLine(front.Title)
	if parts := slices.DeleteFunc([]string{front.Subtitle, front.Author, front.Date}, func(s string) bool { return s == "" }); len(parts) > 0 {
		b.Subtitle = document.Plain(document.OneLine(strings.Join(parts, " · ")))
	}
	for i := range len("---\n") + len(head) + len("\n---") {
		b.bytes[i] = '\n'
	}
}

// takeTitle makes the opening heading the title if it has no peer, and a short line under it the subtitle.
func (b *builder) takeTitle() {
	isPeer := func(block document.Block) bool { return block.Kind == document.Heading && block.Level == 1 }
	if len(b.Blocks) == 0 || !isPeer(b.Blocks[0]) {
		return
	}
	title, rest := document.OneLine(document.Text(b.Blocks[0].Spans)), b.Blocks[1:]
	if b.Title != "" && b.Title != title || slices.IndexFunc(rest, isPeer) > 0 {
		return
	}
	b.Title, b.Blocks = title, rest
	if len(rest) > 1 && b.Subtitle == nil && document.IsSubtitle(&rest[0]) {
		b.Subtitle, b.Blocks = rest[0].Spans, rest[1:]
	}
	if len(b.Blocks) > 0 && b.Blocks[0].Kind == document.Rule {
		b.Blocks = b.Blocks[1:]
	}
}

// linkHeadings numbers the levels from 1, gives each heading its anchor, and points links such as #next-steps at those.
func (b *builder) linkHeadings() {
	top, anchors := 6, map[string]string{}
	for i := len(b.Blocks) - 1; i >= 0; i-- {
		if block := &b.Blocks[i]; block.Kind == document.Heading {
			top, block.Anchor = min(top, block.Level), fmt.Sprintf("_Toc%06d", i+1)
			anchors[slug(document.Text(block.Spans))] = "#" + block.Anchor
		}
	}
	resolve := func(spans []document.Span) {
		for i, span := range spans {
			if name, ok := strings.CutPrefix(span.Link, "#"); ok {
				name, _ = url.PathUnescape(name)
				spans[i].Link = anchors[slug(name)]
			}
		}
	}
	resolve(b.Subtitle)
	for i := range b.Blocks {
		block := &b.Blocks[i]
		resolve(block.Spans)
		switch block.Kind {
		case document.Heading:
			block.Level -= top - 1
		case document.Grid:
			for _, cell := range slices.Concat(block.Table.Rows...) {
				resolve(cell)
			}
		}
	}
}

// slug is a heading's anchor on GitHub.
func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// needsContents reports whether the document runs to about five pages, in sections, and has no list of its own.
func (b *builder) needsContents() bool {
	outline := b.Outline()
	for _, heading := range outline {
		if slices.Contains([]string{"contents", "table-of-contents", "목차", "차례"}, slug(document.Text(heading.Spans))) {
			return false
		}
	}
	const linesAPage, bytesALine, figureLines = 38, 100, 14
	lines := 0
	for _, block := range b.Blocks {
		switch block.Kind {
		case document.Grid:
			lines += len(block.Table.Rows) + 2
		case document.Figure, document.Plot:
			lines += figureLines
		default:
			lines += 1 + len(document.Text(block.Spans))/bytesALine
		}
	}
	return len(outline) >= 4 && lines > 4*linesAPage
}
