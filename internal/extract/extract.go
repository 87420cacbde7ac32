// Package extract is the one reader of documents: DOCX, XLSX, PPTX, PDF, HWPX, HTML and text.
//
// Every format yields the same flat list of blocks, each with its place. Markdown, paging,
// searching, comparing and checking are written once, on that list.
package extract

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/pdf"
	"ax/internal/text"
)

// Kind is what a block is.
type Kind uint8

// The kinds.
const (
	Paragraph Kind = iota
	Heading
	Item
	Row
	Code
	Picture // its text is its description, if it has one
	Remark  // the reader's own words: where a page starts, or what could not be read
)

// Role is the part that a heading plays.
type Role uint8

// The roles.
const (
	Section Role = iota // it should have content
	Title               // it may stand alone: a title, a sheet's name, a slide that divides a deck
	Guessed             // it only looks like a heading
)

// Block is a paragraph, a row of a table or the like.
type Block struct {
	Kind   Kind
	Role   Role
	Aside  bool // a header, a footer, a note or a table of contents: not the body of a section
	Header bool // a row that names the columns
	Opens  bool // the first row of a table
	Level  int  // of a heading or an item, from 1
	Where  string
	Label  string // what the program puts in front: an item's number, a note's mark, a sheet row's number
	Text   string
	Cells  []string
	Source string // in a text file, the line as it is written
}

// Document is what a file says.
type Document struct {
	Format string // docx, xlsx, pptx, pdf, hwpx, html or text
	Blocks []Block
	Unread []string // what is in the file, but could not be read as text
}

// Limits on what is taken from one file. Shared texts and forms let a small file repeat itself without end.
const (
	maxText   = 256 << 20
	maxBlocks = 3_000_000
)

// Read reads a file's content, which decides the format; the name only tells kinds of text apart.
func Read(ctx context.Context, name string, data []byte) (*Document, error) {
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	if err := office.Locked(data); err != nil {
		return nil, err
	}
	b := &builder{ctx: ctx}
	var err error
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case office.IsZip(data) || office.IsCompound(data):
		err = b.readPackage(data)
	case strings.HasPrefix(string(data[:min(len(data), 20)]), "HWP Document File"):
		err = errors.New("the file is in the old binary .hwp format: save it as .hwpx")
	case pdf.Is(data) && (extension == ".pdf" || data[0] == '%'):
		b.Format = "pdf"
		err = b.readPDF(data)
	default:
		err = b.readText(data, extension)
	}
	if b.fail(err); b.err != nil {
		return nil, b.err
	}
	return &b.Document, nil
}

func (b *builder) readPackage(data []byte) (err error) {
	if b.pkg, err = office.Open(data); err != nil {
		return err
	}
	kind, main, err := b.pkg.Kind()
	switch kind {
	case "document":
		b.Format = "docx"
		b.readDocx(main)
	case "presentation":
		b.Format = "pptx"
		err = b.readSlides(main)
	case "workbook":
		b.Format = "xlsx"
		err = b.readWorkbook()
	case "hwpx":
		b.Format = "hwpx"
		err = b.readHwpx()
	}
	return err
}

func (b *builder) readText(data []byte, extension string) error {
	content, _, err := text.Decode(data)
	if err != nil {
		return fmt.Errorf("the file is no DOCX, XLSX, PPTX, PDF, HWPX, HTML or text document, or is encrypted: %w", err)
	}
	start := strings.ToLower(strings.TrimSpace(content[:min(len(content), 512)]))
	switch {
	case strings.HasPrefix(start, `{\rtf`):
		return errors.New("the file is in the old RTF format: save it as .docx")
	case extension == ".html" || extension == ".htm" || extension == ".xhtml",
		extension != ".txt" && extension != ".md" && (strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html")):
		b.Format = "html"
		return b.readHTML(content)
	}
	switch extension {
	case ".docx", ".xlsx", ".pptx", ".hwpx", ".pdf":
		return fmt.Errorf("the file is not the %s that its name promises: it holds plain text", strings.ToUpper(extension[1:]))
	}
	b.Format = "text"
	b.readLines(content, extension == ".md" || extension == ".markdown")
	return nil
}

// builder gathers blocks. It keeps its first error, after which it adds and opens nothing.
type builder struct {
	Document
	ctx   context.Context
	pkg   *office.Package
	err   error
	size  int
	where func(Kind) string // the place of a block that names none
	aside bool
	seen  map[string]bool // the parts that were opened
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// charge counts text against the limit, and reports whether to go on.
func (b *builder) charge(bytes int) bool {
	if b.size += bytes; b.size > maxText || len(b.Blocks) > maxBlocks {
		b.fail(failure.New(failure.Limit, "the document passes the limit of %d MB of text or %d paragraphs", maxText>>20, maxBlocks))
	}
	b.fail(b.ctx.Err())
	return b.err == nil
}

func (b *builder) add(block Block) {
	for i, cell := range block.Cells {
		block.Cells[i] = norm.NFC.String(cell)
	}
	if block.Kind == Row {
		block.Text = strings.Trim(strings.Join(block.Cells, " | "), " |")
	} else if block.Text = norm.NFC.String(block.Text); block.Kind != Code {
		block.Text = strings.TrimSpace(block.Text)
	}
	if block.Text == "" && block.Source == "" && block.Kind != Picture && !block.Opens && (block.Kind != Heading || block.Label == "") {
		return
	}
	if !b.charge(len(block.Text) + len(block.Label) + len(block.Cells)) {
		return
	}
	if block.Where == "" && b.where != nil {
		block.Where = b.where(block.Kind)
	}
	block.Aside = block.Aside || b.aside
	b.Blocks = append(b.Blocks, block)
}

func at(where string) func(Kind) string { return func(Kind) string { return where } }

// counted numbers the paragraphs that have text, and the tables.
func counted(prefix string) func(Kind) string {
	paragraphs, tables := 0, 0
	return func(kind Kind) string {
		switch kind {
		case Row:
			tables++
			return fmt.Sprint(prefix, "table ", tables)
		case Picture:
			return fmt.Sprint(prefix, "paragraph ", max(1, paragraphs))
		}
		paragraphs++
		return fmt.Sprint(prefix, "paragraph ", paragraphs)
	}
}

// capture returns as plain text the blocks that read adds, for a cell or a note, which cannot hold blocks.
func (b *builder) capture(read func()) string {
	start, where := len(b.Blocks), b.where
	b.where = nil
	read()
	var lines []string
	for _, block := range b.Blocks[start:] {
		if block.Kind != Picture || block.Text != "" {
			lines = append(lines, strings.TrimSpace(block.Label+" "+block.Text))
		}
	}
	b.Blocks, b.where = b.Blocks[:start], where
	return strings.Join(lines, "\n")
}

// maxSpan is far above the columns of any table on a page.
const maxSpan = 256

// table adds rows, of which the first is taken for the header.
func (b *builder) table(rows [][]string) {
	width, where, start := 0, "", len(b.Blocks)
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 || !b.charge(16*width*len(rows)) {
		return
	}
	if b.where != nil {
		where = b.where(Row)
	}
	for i, row := range rows {
		b.add(Block{Kind: Row, Opens: i == 0, Header: i == 0, Where: fmt.Sprint(where, ", row ", i+1), Cells: append(row, make([]string, width-len(row))...)})
	}
	if len(b.Blocks) == start+1 && b.Blocks[start].Text == "" { // it only lays out pictures, or is to be filled in by hand
		b.Blocks[start] = Block{Kind: Picture, Where: where, Aside: b.aside}
	}
}

// tree parses a part. Each is read once, so that links cannot multiply the work; nil stands for nothing to read.
func (b *builder) tree(part string) *office.Node {
	key := strings.ToLower(part)
	if part == "" || b.err != nil || b.seen[key] {
		return nil
	}
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	b.seen[key] = true
	root, err := b.pkg.Tree(part, "")
	b.fail(err)
	return root
}

// linked parses the first part of a kind.
func (b *builder) linked(links office.Links, kind string) *office.Node {
	for _, part := range links.Parts(kind) {
		return b.tree(part)
	}
	return nil
}

func (b *builder) links(part string) office.Links {
	links, err := b.pkg.Links(part)
	b.fail(err)
	return links
}
