package termchat

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ax/ui/term"
)

const (
	plain      term.Colour = ""
	italic     term.Colour = "3"
	underlined term.Colour = "4"
	struck     term.Colour = "9"
	magenta    term.Colour = "35"
	// grey stands in for faint text, which the Windows console cannot show.
	grey term.Colour = "90"

	reset = "\x1b[0m"
)

// painter turns text into lines for one terminal. Whatever it did not write itself goes through clean first.
type painter struct {
	term.Style
	accent term.Colour
	width  int
	whole  bool // nothing is folded away
}

func (p painter) paint(colour term.Colour, text string) string {
	if colour == plain {
		return text
	}
	return p.Paint(colour, text)
}

func (p painter) narrower(by int) painter {
	p.width = max(p.width-by, 2)
	return p
}

func mixed(a, b term.Colour) term.Colour {
	if a == plain || b == plain {
		return cmp.Or(a, b)
	}
	return a + ";" + b
}

// clean makes text harmless, and its width knowable.
func clean(text string) string {
	return strings.ReplaceAll(term.Safe(strings.ToValidUTF8(text, "\ufffd")), "\t", "    ")
}

func oneLine(text string) string { return strings.Join(strings.Fields(clean(text)), " ") }

func linesOf(text string) []string {
	if text = strings.TrimRight(clean(text), "\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// wrap breaks painted text between words. Each line opens and closes its own colours.
func (p painter) wrap(text string) []string {
	lines := strings.Split(ansi.Hardwrap(ansi.Wrap(text, p.width, ""), p.width, true), "\n")
	open := ""
	for i := range lines {
		lines[i] = open + lines[i]
		if at := strings.LastIndex(lines[i], "\x1b["); at < 0 || strings.HasPrefix(lines[i][at:], reset) {
			open = ""
		} else {
			open = lines[i][at : at+strings.IndexByte(lines[i][at:], 'm')+1]
			lines[i] += reset
		}
	}
	return lines
}

// exact breaks a line at the edge and drops nothing, not even a space.
func (p painter) exact(colour term.Colour, line string) []string {
	rows := strings.Split(ansi.Hardwrap(line, p.width, true), "\n")
	for i := range rows {
		rows[i] = p.paint(colour, rows[i])
	}
	return rows
}

func (p painter) fit(line string) string { return ansi.Truncate(line, p.width, "…") }

// spread puts two texts at the ends of a line. The right one gives way.
func (p painter) spread(left, right string) string {
	if gap := p.width - ansi.StringWidth(left) - ansi.StringWidth(right); gap >= 2 {
		return left + strings.Repeat(" ", gap) + right
	}
	return p.fit(left + "  " + right)
}

// hang puts a mark before the first line, and indents the rest to match.
func hang(mark string, lines []string) []string {
	margin := strings.Repeat(" ", ansi.StringWidth(mark))
	for i := range lines {
		if i == 0 {
			lines[i] = mark + lines[i]
		} else if lines[i] != "" {
			lines[i] = margin + lines[i]
		}
	}
	return lines
}

func last[T any](list []T, n int) []T { return list[max(0, len(list)-max(n, 0)):] }
