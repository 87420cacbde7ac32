package termchat

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"

	"ax/ui/term"
)

// A paste past either size stands in the input as a label.
const (
	mostPastedLines = 10
	mostPastedBytes = 2000
)

// editor is the text being typed. The cursor moves by whole characters as people see them.
type editor struct {
	text   string
	cursor int
	pastes []string // each label, then its text
	killed string
}

func (e *editor) set(text string) {
	e.text = term.Safe(text)
	e.cursor = len(e.text)
}

func (e *editor) insert(text string) {
	text = term.Safe(text)
	e.text, e.cursor = e.text[:e.cursor]+text+e.text[e.cursor:], e.cursor+len(text)
}

func (e *editor) paste(text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; lines > mostPastedLines || len(text) > mostPastedBytes {
		label := fmt.Sprintf("[paste %d: %s]", len(e.pastes)/2+1, term.Count(lines, "line"))
		e.pastes, text = append(e.pastes, label, text), label
	}
	e.insert(text)
}

// message is the text, with its pastes in place.
func (e *editor) message() string { return strings.NewReplacer(e.pastes...).Replace(e.text) }

func (e *editor) lineStart() int { return strings.LastIndexByte(e.text[:e.cursor], '\n') + 1 }

func (e *editor) lineEnd() int {
	rest, _, _ := strings.Cut(e.text[e.cursor:], "\n")
	return e.cursor + len(rest)
}

func (e *editor) left() int {
	for i := 0; i < len(e.pastes); i += 2 {
		if strings.HasSuffix(e.text[:e.cursor], e.pastes[i]) {
			return e.cursor - len(e.pastes[i])
		}
	}
	at := e.lineStart()
	if at == e.cursor {
		return max(at-1, 0)
	}
	for {
		character, rest, _, _ := uniseg.FirstGraphemeClusterInString(e.text[at:e.cursor], -1)
		if rest == "" {
			return at
		}
		at += len(character)
	}
}

func (e *editor) right() int {
	character, _, _, _ := uniseg.FirstGraphemeClusterInString(e.text[e.cursor:], -1)
	return e.cursor + len(character)
}

func inWord(r rune) bool { return !unicode.IsSpace(r) }
func (e *editor) wordLeft() int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.text[:e.cursor], unicode.IsSpace), inWord))
}

func (e *editor) wordRight() int {
	return len(e.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(e.text[e.cursor:], unicode.IsSpace), inWord))
}

// remove deletes from the cursor to a place on either side of it.
func (e *editor) remove(to int) (removed string) {
	from, to := min(e.cursor, to), max(e.cursor, to)
	removed = e.text[from:to]
	e.text, e.cursor = e.text[:from]+e.text[to:], from
	return removed
}

// edit applies a key that only moves the cursor or changes the text.
func (e *editor) edit(key string) {
	switch key {
	case "left", "ctrl+b":
		e.cursor = e.left()
	case "right", "ctrl+f":
		e.cursor = e.right()
	case "ctrl+left", "alt+left", "alt+b":
		e.cursor = e.wordLeft()
	case "ctrl+right", "alt+right", "alt+f":
		e.cursor = e.wordRight()
	case "home", "find", "ctrl+a":
		e.cursor = e.lineStart()
	case "end", "select", "ctrl+e":
		e.cursor = e.lineEnd()
	case "backspace", "ctrl+h":
		e.remove(e.left())
	case "delete", "ctrl+d":
		e.remove(e.right())
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		e.killed = e.remove(e.wordLeft())
	case "alt+d", "ctrl+delete":
		e.killed = e.remove(e.wordRight())
	case "ctrl+u":
		e.killed = e.remove(e.lineStart())
	case "ctrl+k":
		e.killed = e.remove(e.lineEnd())
	case "ctrl+y":
		e.insert(e.killed)
	case "ctrl+j", "alt+enter", "shift+enter", "ctrl+enter":
		e.insert("\n")
	}
}

// span is the part of the text that one row shows.
type span struct{ from, to int }

// rows lays the text out, and finds the cursor's row.
func (e *editor) rows(width int) (rows []span, cursorRow int) {
	from, used := 0, 0
	for at := 0; at < len(e.text); {
		character, _, cells, _ := uniseg.FirstGraphemeClusterInString(e.text[at:], -1)
		if character == "\t" {
			cells = len(clean(character))
		}
		if character == "\n" {
			rows, from, used = append(rows, span{from, at}), at+1, 0
		} else if used += cells; used > width && at > from {
			end := at
			if space := strings.LastIndexByte(e.text[from:at], ' '); space > 0 {
				end = from + space + 1
			}
			rows, from, used = append(rows, span{from, end}), end, uniseg.StringWidth(clean(e.text[end:at]))+cells
		}
		at += len(character)
	}
	rows = append(rows, span{from, len(e.text)})
	for i, row := range rows {
		if row.from <= e.cursor {
			cursorRow = i
		}
	}
	return rows, cursorRow
}

// climb moves the cursor a row up or down, and reports whether there is one.
func (e *editor) climb(by, width int) bool {
	rows, at := e.rows(width)
	if at+by < 0 || at+by >= len(rows) {
		return false
	}
	column, target := ansi.StringWidth(e.text[rows[at].from:e.cursor]), rows[at+by]
	e.cursor = target.from + len(ansi.Truncate(e.text[target.from:target.to], column, ""))
	if next := at + by + 1; next < len(rows) && e.cursor == rows[next].from {
		e.cursor = e.left()
	}
	return true
}
