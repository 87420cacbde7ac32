package extract

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ax/internal/pdf"
)

// The reasons for which a PDF that is whole has no text to give.
var (
	ErrScanned = errors.New("the PDF is scanned, or holds only pictures: it has no text to read. Run OCR on it first")
	ErrNoCodes = errors.New("the PDF's fonts do not say which letters they show, so its text cannot be read. Run OCR on it, or use the original document")
)

type pdfPage struct {
	boxes  []box
	fields []string
	unread string // why it has no text, or not all of it
}

func (b *builder) readPDF(data []byte) error {
	file, err := pdf.Open(b.ctx, data)
	if err != nil {
		return err
	}
	pages, readable := make([]pdfPage, file.PageCount()), false
	var reason error
	for i := range pages {
		content, err := file.Content(i)
		if err != nil {
			return err
		}
		page := &pages[i]
		page.boxes, page.fields = boxesOf(content.Spans), content.Fields
		switch {
		case content.Unknown > 3 && content.Unknown*5 > content.Glyphs, content.Unknown > 0 && content.Unknown == content.Glyphs:
			page.boxes, page.unread, reason = nil, "its fonts do not say which letters they show", ErrNoCodes
		case content.Scan && content.Glyphs < 30, content.Glyphs == 0 && len(content.Spans) > 0: // a scanner may stamp a line
			page.unread, reason = "it is scanned or drawn, and needs OCR", cmp.Or(reason, ErrScanned)
		default:
			readable = readable || content.Glyphs > 0 || len(content.Fields) > 0
		}
	}
	if !readable && reason != nil {
		return reason
	}
	markMargins(pages)
	levels, marks, titles := headingLevels(pages), map[int][]pdf.Bookmark{}, map[string]bool{}
	for _, mark := range file.Bookmarks() {
		marks[mark.Page], titles[Squeeze(mark.Title)] = append(marks[mark.Page], mark), true
	}
	for i, page := range pages {
		where := fmt.Sprint("page ", i+1)
		b.where = at(where)
		if page.unread != "" {
			b.unread(where + " cannot be read: " + page.unread)
		} else {
			b.add(Block{Kind: Remark, Text: "PDF " + where})
		}
		b.addBoxes(page.boxes, levels, marks[i], titles)
		for _, field := range page.fields {
			b.add(Block{Text: field})
		}
	}
	return nil
}

// markMargins finds headers and footers: what tops or ends most pages, but for its digits.
func markMargins(pages []pdfPage) {
	key := func(x *box) string {
		return fmt.Sprint(math.Round(x.top), strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, x.text()))
	}
	edges := map[string][]*box{}
	for _, page := range pages {
		top, bottom := math.Inf(-1), math.Inf(1)
		for _, x := range page.boxes {
			if !x.picture {
				top, bottom = max(top, x.top), min(bottom, x.top)
			}
		}
		for i := range page.boxes {
			// Inside this far, in points, it is the text's own first or last line.
			const inset = 62
			if x := &page.boxes[i]; len(x.lines) == 1 && (x.top == top && top > 720+inset || x.top == bottom && bottom < inset) {
				edges[key(x)] = append(edges[key(x)], x)
			}
		}
	}
	for _, same := range edges {
		for _, x := range same {
			x.margin = len(same) > 1 && 2*len(same) >= len(pages) || strings.Trim(x.text(), "0123456789-/ ") == ""
		}
	}
}

// headingLevels ranks the sizes that are larger than the body's.
func headingLevels(pages []pdfPage) map[float64]int {
	letters := map[float64]int{}
	for _, page := range pages {
		for _, x := range page.boxes {
			letters[math.Round(x.size)] += len(x.text())
		}
	}
	sizes, body, levels := slices.Sorted(maps.Keys(letters)), 0.0, map[float64]int{}
	for _, size := range sizes {
		if letters[size] > letters[body] {
			body = size
		}
	}
	for _, size := range slices.Backward(sizes) {
		if size > body*1.15 {
			levels[size] = len(levels) + 1
		}
	}
	return levels
}

// Squeeze leaves out blanks and letter case, in which two spellings of one heading or phrase differ.
func Squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// tableOrContents tells a table from a list of the bookmarks' titles with their page numbers.
func (b *builder) tableOrContents(rows [][]string, titles map[string]bool) {
	if slices.ContainsFunc(rows, func(row []string) bool {
		return len(row) != 2 || !titles[Squeeze(row[0])] || strings.Trim(row[1], "0123456789") != ""
	}) {
		b.table(rows)
		return
	}
	for _, row := range rows {
		b.add(Block{Text: row[0] + " " + row[1], Aside: true})
	}
}

func (b *builder) addBoxes(boxes []box, levels map[float64]int, marks []pdf.Bookmark, titles map[string]bool) {
	marked := map[string]int{}
	for _, mark := range marks {
		marked[Squeeze(mark.Title)] = mark.Level
	}
	for len(boxes) > 0 {
		if rows, used := tableAt(boxes); used > 0 {
			b.tableOrContents(rows, titles)
			boxes = boxes[used:]
			continue
		}
		row := rowAt(boxes)
		boxes = boxes[len(row):]
		x, texts := row[0], make([]string, len(row))
		for i, cell := range row {
			texts[i] = cell.text()
		}
		block, separator := Block{Aside: x.margin}, " "
		if slices.ContainsFunc(row, func(x box) bool { return len(x.lines) > 1 }) {
			separator = "\n\n"
		}
		block.Text = strings.Join(texts, separator)
		switch key, level := Squeeze(block.Text), levels[math.Round(x.size)]; {
		case x.picture:
			block.Kind = Picture
		case x.margin:
		case marked[key] > 0 && (level > 0 || len(levels) == 0 || len(x.lines) == 1):
			block.Kind, block.Level, marked[key] = Heading, marked[key], 0
		case level > 0 && len(x.lines) <= 3 && utf8.RuneCountInString(block.Text) <= 120 && strings.ContainsFunc(key, unicode.IsLetter) && !hasBullet(block.Text):
			block.Kind, block.Level, block.Role = Heading, level, Guessed
		case hasBullet(block.Text):
			_, size := utf8.DecodeRuneInString(block.Text)
			block.Kind, block.Level, block.Text = Item, 1, block.Text[size:]
		}
		b.add(block)
	}
}
