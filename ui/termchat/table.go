package termchat

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"ax/ui/term"
)

// narrowestColumn is as far as a column is squeezed, before the table becomes a list of records.
const narrowestColumn = 10

func (p page) table(table *extast.Table) []string {
	header := table.FirstChild()
	nodes := []ast.Node{header}
	if body := header.NextSibling(); body != nil {
		nodes = slices.AppendSeq(nodes, body.Children())
	}
	rows, widths := make([][]string, len(nodes)), make([]int, header.ChildCount())
	for r, node := range nodes {
		colour := plain
		if r == 0 {
			colour = term.Bold
		}
		rows[r] = make([]string, len(widths))
		for c, cell := range slices.Collect(node.Children())[:min(node.ChildCount(), len(widths))] {
			rows[r][c] = lineBreaks().Replace(p.inline(cell, colour))
			for line := range strings.SplitSeq(rows[r][c], "\n") {
				widths[c] = max(widths[c], ansi.StringWidth(line), 1)
			}
		}
	}
	if !squeeze(widths, p.width-3*len(widths)-1) {
		return p.records(rows)
	}
	var aligns []extast.Alignment
	for cell := range header.Children() {
		aligns = append(aligns, cell.(*extast.TableCell).Alignment)
	}
	lines := []string{p.rule(widths, "┌", "┬", "┐")}
	for r, row := range rows {
		if lines = append(lines, p.row(row, widths, aligns)...); r == 0 && len(rows) > 1 {
			lines = append(lines, p.rule(widths, "├", "┼", "┤"))
		}
	}
	return append(lines, p.rule(widths, "└", "┴", "┘"))
}

// squeeze narrows the widest columns until all fit, and reports whether they can.
func squeeze(widths []int, room int) bool {
	total := 0
	for i := range widths {
		widths[i] = min(widths[i], max(room, narrowestColumn))
		total += widths[i]
	}
	for ; total > room; total-- {
		widest := slices.Index(widths, slices.Max(widths))
		if widths[widest] <= narrowestColumn {
			return false
		}
		widths[widest]--
	}
	return true
}

func (p painter) rule(widths []int, left, middle, right string) string {
	parts := make([]string, len(widths))
	for i, width := range widths {
		parts[i] = strings.Repeat("─", width+2)
	}
	return p.paint(grey, left+strings.Join(parts, middle)+right)
}

func (p painter) row(cells []string, widths []int, aligns []extast.Alignment) (lines []string) {
	wrapped, height := make([][]string, len(cells)), 0
	for c, cell := range cells {
		p.width = widths[c]
		wrapped[c] = p.wrap(cell)
		height = max(height, len(wrapped[c]))
	}
	bar := p.paint(grey, "│")
	for n := range height {
		line := bar
		for c := range cells {
			text := ""
			if n < len(wrapped[c]) {
				text = wrapped[c][n]
			}
			spare, before := max(0, widths[c]-ansi.StringWidth(text)), 0
			switch aligns[c] {
			case extast.AlignRight:
				before = spare
			case extast.AlignCenter:
				before = spare / 2
			}
			line += strings.Repeat(" ", before+1) + text + strings.Repeat(" ", spare-before+1) + bar
		}
		lines = append(lines, line)
	}
	return lines
}

func (p painter) records(rows [][]string) (lines []string) {
	if len(rows) == 1 {
		return p.wrap(strings.Join(rows[0], ", "))
	}
	for _, row := range rows[1:] {
		lines = append(lines, "")
		for c, cell := range row {
			lines = append(lines, p.wrap(rows[0][c]+": "+cell)...)
		}
	}
	return lines[1:]
}
