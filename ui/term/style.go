// Package term shows runs in a terminal, or as plain lines in a pipe.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Style words and colours text for one destination.
type Style struct {
	Terminal bool
	colour   bool
}

// StyleFor looks at where output goes.
func StyleFor(out io.Writer) Style {
	file, ok := out.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	return Style{Terminal: terminal, colour: terminal && os.Getenv("NO_COLOR") == ""}
}

// Colour is an SGR parameter.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Paint colours text, where there is colour.
func (s Style) Paint(colour Colour, text string) string {
	if !s.colour || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// Mark is the start of a line: a symbol in a terminal, and a word in a pipe, whose reader may not have UTF-8.
type Mark struct {
	symbol, word string
	colour       Colour
}

// The marks.
var (
	Good    = Mark{"✓", "ok   ", Green}
	Bad     = Mark{"✗", "FAIL ", Red}
	Waiting = Mark{"?", "wait ", Yellow}
	began   = Mark{"›", "start", Cyan}
	skipped = Mark{"-", "skip ", Dim}
	again   = Mark{"↻", "retry", Yellow}
	spoke   = Mark{"·", "model", Dim}
	noted   = Mark{"·", "note ", Cyan}
	called  = Mark{"→", "call ", Cyan}
	found   = Mark{"!", "found", Yellow}
	printed = Mark{" ", "     ", Dim}
)

// Mark renders a mark.
func (s Style) Mark(m Mark) string {
	if !s.Terminal {
		return m.word
	}
	return s.Paint(m.colour, m.symbol)
}

// Safe keeps text from a command, a file or a model from moving the cursor or hiding a part of itself.
func Safe(text string) string {
	unsafe := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r)
	}
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unsafe(r) {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// fit cuts a line to a width in cells, keeping its start or its end.
func fit(line string, width int, keepEnd bool) string {
	if uniseg.StringWidth(line) <= width {
		return line
	}
	runes := []rune(line)
	for len(runes) > 0 && (len(runes) > width || uniseg.StringWidth(string(runes)) >= width) {
		if keepEnd {
			runes = runes[1:]
		} else {
			runes = runes[:len(runes)-1]
		}
	}
	if keepEnd {
		return "…" + string(runes)
	}
	return string(runes) + "…"
}

// Duration rounds a time to what a person cares about.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Round(time.Millisecond).Milliseconds())
	case d < time.Minute:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Table writes rows in columns, counting Hangul as two cells. The first row is the heading.
func (s Style) Table(out io.Writer, rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(Safe(cell)), " ")
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
	}
	for n, row := range rows {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell)+2)
		}
		if line = strings.TrimRight(line, " "); s.Terminal {
			line = fit(line, widthOf(out), false)
		}
		if n == 0 {
			line = s.Paint(Dim, line)
		}
		fmt.Fprintln(out, line)
	}
}

func widthOf(out io.Writer) int {
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}
