package extract

import (
	"strconv"
	"strings"
)

// readLines makes a block of each line, which keeps its spelling. In Markdown it tells headings and code apart.
func (b *builder) readLines(content string, markdown bool) {
	number, fence := 0, ""
	for line := range strings.Lines(content) {
		number++
		trimmed := strings.TrimSpace(line)
		block := Block{Where: "line " + strconv.Itoa(number), Text: trimmed, Source: line}
		title := strings.TrimLeft(trimmed, "#")
		switch level := len(trimmed) - len(title); {
		case !markdown:
		case fence != "":
			if block.Kind = Code; strings.HasPrefix(trimmed, fence) && strings.Trim(trimmed, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```") && !strings.Contains(strings.TrimLeft(trimmed, "`"), "`"), strings.HasPrefix(trimmed, "~~~"),
			number == 1 && trimmed == "---" && strings.Contains(content, "\n---"):
			block.Kind, fence = Code, strings.TrimSuffix(trimmed, strings.TrimLeft(trimmed, trimmed[:1]))
		case level >= 1 && level <= 6 && strings.HasPrefix(title, " ") && !strings.HasPrefix(line, "    ") && line[0] != '\t':
			block.Kind, block.Level, block.Text = Heading, level, strings.Trim(title, " *")
			if rest := strings.TrimRight(block.Text, "#"); strings.HasSuffix(rest, " ") {
				block.Text = rest
			}
		case strings.HasPrefix(trimmed, "- ") || strings.HasPrefix(trimmed, "* "):
			block.Kind, block.Level = Item, 1
		case len(trimmed) >= 3 && (strings.Trim(trimmed, "=") == "" || strings.Trim(trimmed, "-") == ""):
			block.Text = ""
			b.underline(trimmed[0])
		}
		if b.add(block); b.err != nil {
			return
		}
	}
}

// underline makes a heading of the last line, if it stands alone.
func (b *builder) underline(mark byte) {
	n := len(b.Blocks)
	if n == 0 || n > 1 && b.Blocks[n-2].Text != "" {
		return
	}
	if last := &b.Blocks[n-1]; last.Kind == Paragraph && last.Text != "" && !strings.ContainsAny(last.Text[:1], "-*+>|!") {
		last.Kind, last.Role, last.Level = Heading, Guessed, 1+strings.IndexByte("=-", mark)
	}
}
