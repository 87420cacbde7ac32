package documents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/internal/document"
	"ax/internal/extract"
	"ax/internal/lazy"
)

func (c *checker) read(data []byte) error {
	read, err := extract.Read(c.ctx, c.name, data)
	if err == nil {
		c.document = *read
	}
	return err
}

// inspectDocument checks the text of a DOCX, PPTX, HWPX or PDF file.
func (c *checker) inspectDocument(data []byte) error {
	if err := c.read(data); err != nil {
		return err
	}
	hasText := len(c.document.Unread) > 0
	for _, block := range c.document.Blocks {
		hasText = hasText || block.Kind != extract.Remark && (block.Text != "" || block.Kind == extract.Picture)
		for _, found := range placeholders(block.Text, prose) {
			c.reportPlaceholder(block.Where, found)
		}
		// Prose may well speak of #REF!; a cell that holds nothing else, or Word's own words for a broken field, are faults.
		for _, cell := range block.Cells {
			if slices.Contains([]string{"#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#N/A"}, cell) {
				c.report("%s shows the error %s: correct the value", block.Where, cell)
			}
		}
		for _, broken := range []string{"Error! Reference source not found", "Error! Bookmark not defined", "Error: Reference source not found", "오류! 참조 원본을 찾을 수 없습니다", "오류! 책갈피가 정의되어 있지 않습니다"} {
			if strings.Contains(block.Text, broken) {
				c.report("%s shows %q: correct the reference", block.Where, broken)
			}
		}
	}
	if !hasText {
		return errors.New("the document has no text")
	}
	return nil
}

var headingNumber = lazy.Regexp(`^[#\s]*(?:(?:\d{1,2}(?:\.\d{1,2})*[.)]?\s|\d{1,2}[.)]|\(?(?:[IVX]+|[A-Za-z가나다라마바사아자차카타파하]|\d{1,2})[.)]|[Ⅰ-Ⅻ①-⑳]|제 ?\d+ ?[장절조부편]|(?i:chapter|section|part) \d+)\s*)?`)

// headingKey is a heading without its number, punctuation, blanks and letter case.
func headingKey(heading string) string {
	heading = norm.NFC.String(heading)
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, strings.ReplaceAll(text, "&", "and"))
	}
	if key := letters(headingNumber().ReplaceAllString(heading, "")); key != "" {
		return key
	}
	return letters(heading)
}

// inspectSections reports the planned sections that are missing, and the sections that are empty.
func (c *checker) inspectSections() {
	blocks, planned := c.document.Blocks, map[int]bool{}
	keys := make([]string, len(blocks))
	for i, block := range blocks {
		if len(c.sections) > 0 && !block.Aside && len(block.Text) < 400 && block.Kind != extract.Remark {
			keys[i] = headingKey(block.Text)
		}
	}
	for _, section := range c.sections {
		key, found := headingKey(section), -1
		// A heading may say more than the plan did, and a line of its own may serve as one.
		for _, matches := range []func(i int) bool{
			func(i int) bool { return blocks[i].Kind == extract.Heading && keys[i] == key },
			func(i int) bool {
				return blocks[i].Kind == extract.Heading && strings.Contains(keys[i], key) && !planned[i]
			},
			func(i int) bool { return blocks[i].Kind != extract.Item && keys[i] == key },
			func(i int) bool { return headingKey(blocks[i].Label) == key && blocks[i].Kind == extract.Heading },
		} {
			for i := 0; i < len(blocks) && found < 0; i++ {
				if matches(i) {
					found = i
				}
			}
		}
		if planned[found] = true; found < 0 && key != "" {
			c.report("the planned section %q is missing: add it, under that heading", value.Shorten(section, 60))
		}
	}
	headings := 0
	for i, block := range blocks {
		if block.Kind != extract.Heading {
			continue
		}
		if headings++; c.isEmptySection(i) && (c.needsContent(i, headings) || planned[i] && block.Role != extract.Title && headings > 1) {
			c.report("%s: the section %q is empty: write it, or remove its heading", block.Where, value.Shorten(block.Text, 60))
		}
	}
}

func (c *checker) isEmptySection(index int) bool {
	heading := c.document.Blocks[index]
	for _, block := range c.document.Blocks[index+1:] {
		switch {
		case block.Kind == extract.Heading:
			return block.Level <= heading.Level && (block.Role != extract.Guessed || heading.Role == extract.Guessed)
		case block.Kind == extract.Remark && len(c.document.Unread) == 0:
		case block.Aside && (block.Label != "" || c.document.Format == "pdf"):
		case block.Text != "" || block.Kind != extract.Paragraph:
			return false
		}
	}
	return true
}

// needsContent tells the heading of a section from a line that only has a heading's style.
func (c *checker) needsContent(index, number int) bool {
	heading := c.document.Blocks[index]
	key := headingKey(heading.Text)
	closes := document.StandsAlone(key)
	isSentence := utf8.RuneCountInString(heading.Text) > 70 || strings.ContainsAny(heading.Text[max(0, len(heading.Text)-1):], ".!;")
	if heading.Role != extract.Section || closes || key == "" || c.document.Format == "pptx" {
		return heading.Role == extract.Section && !closes && key != ""
	}
	// The first is the title; a date or a longer line straight under it is the subtitle.
	isSubtitle := number == 2 && c.followsHeading(index) && (strings.ContainsFunc(key, unicode.IsDigit) || len(strings.Fields(heading.Text)) > 3)
	return number > 1 && !isSubtitle && !isSentence
}

func (c *checker) followsHeading(index int) bool {
	for _, block := range slices.Backward(c.document.Blocks[:index]) {
		if block.Text != "" {
			return block.Kind == extract.Heading
		}
	}
	return false
}

const mostOutline = 200

func outlineOf(read *extract.Document) []string {
	var outline []string
	for _, block := range read.Blocks {
		if block.Kind == extract.Heading {
			outline = append(outline, strings.Repeat("#", block.Level)+" "+value.Shorten(block.Line(), 100))
		}
	}
	return capped(outline, mostOutline)
}

func capped(list []string, most int) []string {
	if len(list) > most {
		return append(list[:most], fmt.Sprint("and ", len(list)-most, " more"))
	}
	return list
}
