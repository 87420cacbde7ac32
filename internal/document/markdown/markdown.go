// Package markdown builds a document from Markdown, as people and small models write it.
// Nothing that was written is dropped: what cannot be shown is an error that names its line.
package markdown

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/document/chartdata"
)

// Limits of the source.
const (
	MaxBytes     = 8 << 20
	maxParagraph = 100 << 10 // the parser takes quadratic time on some runs of brackets and stars
	maxNesting   = 40
	maxCharts    = 500
)

// Images gives the image at a local path.
type Images func(path string) (*document.Image, error)

// Parsed is a document without a mood, and its source.
type Parsed struct {
	*document.Document
	Notes []string // what is shown otherwise than it was written

	source string
	edits  []edit
}

type builder struct {
	Parsed
	ctx    context.Context
	bytes  []byte
	images Images
	charts int
	err    error // the first
}

// Parse reads Markdown.
func Parse(ctx context.Context, source string, images Images) (*Parsed, error) {
	if len(source) > MaxBytes {
		return nil, failure.New(failure.Limit, "the text is larger than the limit of %d MB", MaxBytes>>20)
	}
	source = unwrap(document.Clean(source))
	b := &builder{Parsed: Parsed{Document: &document.Document{Korean: document.HasHangul(source)}, source: source}, ctx: ctx, bytes: []byte(source), images: images}
	b.readFrontMatter()
	at := 0
	for line := range strings.Lines(source) {
		b.allows(at, at+len(line))
		at += len(line)
	}
	if b.err == nil {
		b.addChildren(newParser(b.allows).Parse(b.bytes), document.Block{}, 0)
	}
	if b.err != nil {
		return nil, b.err
	}
	b.takeTitle()
	b.linkHeadings()
	if b.Title == "" && !slices.ContainsFunc(b.Blocks, func(block document.Block) bool { return block.Kind < document.Rule }) {
		return nil, failure.New(failure.Input, "there is nothing to write")
	}
	b.Contents = b.Contents || b.needsContents()
	return &b.Parsed, nil
}

// unwrap undoes two habits of small models: a fence around the whole text, and \n for every line end.
func unwrap(source string) string {
	trimmed := strings.TrimSpace(source)
	if !strings.Contains(trimmed, "\n") && strings.HasPrefix(trimmed, "#") &&
		slices.ContainsFunc([]string{`\n\n`, `\n#`, `\n- `, `\n|`}, func(sign string) bool { return strings.Contains(trimmed, sign) }) {
		return strings.ReplaceAll(trimmed, `\n`, "\n")
	}
	if first, rest, _ := strings.Cut(trimmed, "\n"); (first == "```markdown" || first == "```md") && strings.HasSuffix(rest, "\n```") {
		if inner := strings.TrimSuffix(rest, "```"); !strings.Contains(inner, "```") || !strings.HasPrefix(inner[strings.Index(inner, "```"):], "```\n") {
			return inner
		}
	}
	return source
}

// allows fails unless a stretch of the source is short enough to be read as one paragraph.
func (b *builder) allows(start, end int) bool {
	if end-start > maxParagraph {
		b.fail(start, failure.New(failure.Limit, "the paragraph is longer than the limit of %d KB: put blank lines in it", maxParagraph>>10))
	}
	return b.err == nil
}

func (b *builder) fail(at int, err error) {
	if b.err == nil {
		b.err = fmt.Errorf("line %d: %w", 1+strings.Count(b.source[:min(max(at, 0), len(b.source))], "\n"), err)
	}
}

// lineAt is the extent of the line around a position, without its end.
func (b *builder) lineAt(at int) (start, end int) {
	at = min(max(at, 0), len(b.source))
	rest, _, _ := strings.Cut(b.source[at:], "\n")
	return strings.LastIndexByte(b.source[:at], '\n') + 1, at + len(rest)
}

// addChildren adds a node's blocks. in holds the Depth and Quoted that they inherit.
func (b *builder) addChildren(parent ast.Node, in document.Block, nesting int) {
	if nesting > maxNesting || in.Depth > document.MaxDepth {
		b.fail(parent.Pos(), failure.New(failure.Limit, "lists and quotes nest too deeply; the limit for lists is %d levels", document.MaxDepth))
	}
	for node := parent.FirstChild(); node != nil && b.err == nil; node = node.NextSibling() {
		block := in
		switch node := node.(type) {
		case *ast.Paragraph:
			b.addParagraph(node, block)
		case *ast.Heading:
			block.Kind, block.Level, block.Depth = document.Heading, node.Level, 0
			b.addText(node, block)
		case *ast.Blockquote:
			block.Quoted = true
			b.addChildren(node, block, nesting+1)
		case *ast.List:
			b.addList(node, block, nesting+2)
		case *ast.CodeBlock:
			b.addCode(node, block)
		case *extast.Table:
			b.addTable(node, block)
		case *ast.ThematicBreak:
			b.Blocks = append(b.Blocks, document.Block{Kind: document.Rule})
		}
	}
}

func (b *builder) addParagraph(node *ast.Paragraph, block document.Block) {
	lines := node.Source()
	for _, line := range lines {
		if text := strings.TrimSpace(string(line.Bytes(b.bytes))); strings.Contains(text, "|") && strings.Contains(text, "---") && strings.Trim(text, "|-: ") == "" {
			b.fail(line.Start, failure.New(failure.Input, "this line of --- must have as many cells as the table's header, on the line above it"))
		}
	}
	if len(lines) == 1 && lines[0].Stop-lines[0].Start < 24 {
		switch strings.ToLower(strings.Join(strings.Fields(string(lines[0].Bytes(b.bytes))), "")) {
		case `\pagebreak`, `\newpage`, "[pagebreak]", "<!--pagebreak-->":
			b.Blocks = append(b.Blocks, document.Block{Kind: document.PageBreak})
			b.edits = append(b.edits, edit{start: lines[0].Start, end: lines[0].Stop, text: "---\n"})
			return
		case "[toc]", "[목차]":
			b.Contents = true
			b.edits = append(b.edits, edit{start: lines[0].Start, end: lines[0].Stop, contents: true})
			return
		}
	}
	b.addText(node, block)
}

// addText adds a node's text, with each image in it as a block of its own.
func (b *builder) addText(node ast.Node, block document.Block) {
	line := inline{builder: b}
	flush := func() {
		if block.Spans = line.take(); len(block.Spans) > 0 {
			b.Blocks = append(b.Blocks, block)
			block.Kind = document.Paragraph
		}
	}
	line.figure = func(image *document.Image, caption string) {
		flush()
		figure := document.Block{Kind: document.Figure, Image: image, Depth: block.Depth}
		if caption != "" {
			figure.Spans = document.Plain(caption)
		}
		b.Blocks = append(b.Blocks, figure)
	}
	line.addChildren(node, document.Span{}, 0)
	flush()
}

func (b *builder) addList(node *ast.List, in document.Block, nesting int) {
	list := &document.List{Ordered: node.IsOrdered(), Start: node.Start}
	in.Depth++
	// Bullets indented by two spaces under "1. " are too shallow for CommonMark, but meant to nest.
	if previous, ok := node.PreviousSibling().(*ast.List); ok && previous.IsOrdered() && !list.Ordered && b.indent(node) >= b.indent(previous)+2 {
		in.Depth++
	}
	number := node.Start
	for item := range node.Children() {
		first := len(b.Blocks)
		b.addChildren(item, in, nesting)
		if first == len(b.Blocks) || b.Blocks[first].Kind != document.Paragraph || b.Blocks[first].Depth != in.Depth {
			b.Blocks = slices.Insert(b.Blocks, first, in)
		}
		block := &b.Blocks[first]
		block.Kind, block.List, block.Number = document.Item, list, number
		if status, ok := extension.TaskStatusOf(item); ok {
			box := "□ "
			if status == extension.TaskStatusCompleted {
				box = "■ "
			}
			block.Spans = append(document.Plain(box), block.Spans...)
		}
		number++
	}
}

func (b *builder) indent(node ast.Node) int {
	start, end := b.lineAt(node.Pos())
	return end - start - len(strings.TrimLeft(b.source[start:end], " "))
}

func (b *builder) addCode(node *ast.CodeBlock, block document.Block) {
	code := strings.TrimRight(node.Value.Str(b.bytes), "\n")
	words := strings.Fields(node.Info.Value(b.bytes))
	if len(words) == 0 || !strings.EqualFold(words[0], "chart") {
		block.Kind, block.Spans = document.Code, []document.Span{{Text: strings.ReplaceAll(code, "\t", "    "), Style: document.Mono}}
		b.Blocks = append(b.Blocks, block)
		return
	}
	chart, err := chartdata.Parse(b.ctx, strings.Join(words[1:], " "), code)
	if b.charts++; b.charts > maxCharts {
		err = failure.New(failure.Limit, "a document has at most %d", maxCharts)
	}
	if err != nil {
		b.fail(node.Pos(), fmt.Errorf("chart: %w", err))
		return
	}
	block.Kind, block.Chart = document.Plot, chart
	b.Blocks = append(b.Blocks, block)
	lines := node.Value.Segments()
	end := min(lines[len(lines)-1].Stop, len(b.source))
	if start, stop := b.lineAt(end); start == end && strings.Trim(b.source[start:stop], "`~> \t") == "" {
		end = stop
	}
	b.edits = append(b.edits, edit{start: node.Pos(), end: end, chart: chart})
}
