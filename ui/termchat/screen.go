package termchat

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// frame is the live area, which stands below the scrollback and is drawn anew as it changes.
type frame struct {
	lines []string
	row   int    // of the cursor
	lead  string // that row's text before the cursor
}

// screen draws on the terminal's main screen and leaves the mouse alone, so its own scrollback, search and selection work.
type screen struct {
	out   io.Writer
	shown frame
	width int
}

// eraseDown starts one cell in, as some terminals copy the screen to the scrollback when it is erased from its corner.
const eraseDown = "\r\x1b[C\x1b[J\r\x1b[2K"

// draw prints finished lines for good, and a frame below them, in one write.
func (s *screen) draw(finished []string, next frame, width int) error {
	old, resized := s.shown, width != s.width
	if len(finished) == 0 && !resized && next.row == old.row && next.lead == old.lead && slices.Equal(next.lines, old.lines) {
		return nil
	}
	var b strings.Builder
	b.WriteString(ansi.SetModeSynchronizedOutput + ansi.HideCursor)
	moveUp(&b, old.rowsAbove(width))
	if len(finished) > 0 || resized {
		b.WriteString(eraseDown)
		old.lines = nil
	}
	for _, line := range finished {
		b.WriteString(line + "\r\n")
	}
	// A terminal that takes some character for wider than we do must not wrap, or the count of rows would be off.
	b.WriteString(ansi.ResetModeAutoWrap)
	for i, line := range next.lines {
		if i > 0 {
			b.WriteString("\r\n")
		}
		if i >= len(old.lines) || old.lines[i] != line {
			b.WriteString("\r\x1b[2K" + line)
		}
	}
	below := len(next.lines) - 1 - next.row
	if len(old.lines) > len(next.lines) {
		b.WriteString("\r\n" + eraseDown)
		below++
	}
	moveUp(&b, below)
	// Writing the text again leaves the real cursor, and so the IME's syllable, where the terminal's own widths say.
	b.WriteString("\r" + next.lead + ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeSynchronizedOutput)
	s.shown, s.width = next, width
	_, err := io.WriteString(s.out, b.String())
	return err
}

// rowsAbove counts the rows above the cursor, after a terminal that has become narrower has wrapped them.
func (f frame) rowsAbove(width int) int {
	rows := ansi.StringWidth(f.lead) / width
	for _, line := range f.lines[:f.row] {
		rows += 1 + strings.Count(ansi.Hardwrap(line, width, true), "\n")
	}
	return rows
}

func moveUp(b *strings.Builder, rows int) {
	if rows > 0 {
		fmt.Fprintf(b, "\x1b[%dA", rows)
	}
}

func (s *screen) clear() {
	_, _ = io.WriteString(s.out, "\x1b[H\x1b[2J") // the next draw reports a terminal that has gone
	s.shown = frame{}
}
