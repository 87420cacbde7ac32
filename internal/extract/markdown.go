package extract

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Markdown is the whole document.
func (d *Document) Markdown() string { return d.Pages(0)[0] }

// Pages is the Markdown in parts of about size characters at most, and in one part if size is 0.
// Parts end between blocks where they can, and a table that goes on repeats its header.
func (d *Document) Pages(size int) []string {
	var pages []string
	var page strings.Builder
	used, header := 0, ""
	turn := func() {
		pages, used = append(pages, page.String()), 0
		page.Reset()
	}
	for i, block := range d.Blocks {
		text := d.markdownOf(block)
		length := utf8.RuneCountInString(text)
		needs := length
		if block.Kind == Heading || block.Opens {
			needs += size / 10 // so that it is not the last on its page
		}
		if block.Kind != Row || block.Opens {
			header = ""
		}
		if size > 0 && used > 0 && used+needs > size && (length <= size || used > size/2) {
			if turn(); utf8.RuneCountInString(header) < size/2 {
				page.WriteString(header)
				used = utf8.RuneCountInString(header)
			}
		} else if i > 0 && block.Source == "" && !joins(d.Blocks[i-1], block) {
			page.WriteByte('\n')
			used++
		}
		if block.Header {
			header += text
		}
		for size > 0 && length > size {
			end := cutPoint(text, max(size-used, size/2))
			page.WriteString(text[:end])
			length, text = length-utf8.RuneCountInString(text[:end]), text[end:]
			turn()
		}
		page.WriteString(text)
		used += length
	}
	return append(pages, page.String())
}

// cutPoint is where to cut text so that at most count characters come first: after a space, if one is near.
func cutPoint(text string, count int) int {
	end := 0
	for range count {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if space := strings.LastIndexAny(text[:end], " \n"); space > end/2 {
		return space + 1
	}
	return end
}

func joins(previous, next Block) bool {
	return previous.Kind == next.Kind && (next.Kind == Item || next.Kind == Row && !next.Opens)
}

// Line is the block's text after its label, on one line.
func (b Block) Line() string { return strings.Join(strings.Fields(b.Label+" "+b.Text), " ") }

func (d *Document) markdownOf(b Block) string {
	switch {
	case b.Source != "":
		return b.Source
	case b.Kind == Heading:
		return strings.Repeat("#", min(b.Level, 6)) + " " + b.Line() + "\n"
	case b.Kind == Item:
		indent, marker := strings.Repeat("   ", b.Level-1), cmp.Or(b.Label, "-")
		if rest := strings.TrimLeft(marker, "0123456789"); marker != "-" && (rest == marker || rest != "." && rest != ")") {
			marker = "- " + marker
		}
		return indent + marker + " " + strings.ReplaceAll(b.Text, "\n", "\n   "+indent) + "\n"
	case b.Kind == Row:
		cells := b.Cells
		if d.Format == "xlsx" {
			cells = append([]string{b.Label}, cells...)
		}
		return markdownRow(cells, b.Opens)
	case b.Kind == Code:
		fence := "```"
		if strings.Contains(b.Text, fence) {
			fence = "~~~~"
		}
		return fence + "\n" + strings.Trim(b.Text, "\n") + "\n" + fence + "\n"
	case b.Kind == Picture:
		return "![" + cmp.Or(b.Line(), "picture") + "]()\n"
	case b.Kind == Remark:
		return "<!-- " + b.Text + " -->\n"
	case b.Label != "":
		return b.Label + " " + b.Text + "\n"
	case strings.HasPrefix(strings.TrimLeft(b.Text, "#"), " "):
		return `\` + b.Text + "\n"
	}
	return b.Text + "\n"
}

func markdownRow(cells []string, opens bool) string {
	var out strings.Builder
	for _, cell := range cells {
		if strings.ContainsAny(cell, "|\r\n") {
			cell = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n", "<br>", "\r", "<br>").Replace(cell)
		}
		out.WriteString("| ")
		out.WriteString(cell)
		out.WriteByte(' ')
	}
	if out.WriteString("|\n"); opens {
		out.WriteString(strings.Repeat("| --- ", len(cells)) + "|\n")
	}
	return out.String()
}
