package files

import (
	"cmp"
	"math"
	"strings"

	"ax/engine/failure"
)

// lineRange counts from 1 and includes its last line.
type lineRange struct{ first, last int }

// newLineRange reads the arguments start_line and end_line, where 0 is an open end, as is an end of -1.
func newLineRange(start, end int) (lineRange, error) {
	if end == -1 {
		end = 0
	}
	r := lineRange{cmp.Or(start, 1), cmp.Or(end, math.MaxInt)}
	if r.first < 1 || r.last < r.first {
		return r, failure.New(failure.Input, "start_line %d and end_line %d are not a range: lines count from 1", start, end)
	}
	return r, nil
}

func (r lineRange) whole() bool { return r == lineRange{1, math.MaxInt} }

// span finds the range's offsets in s.
func (r lineRange) span(path, s string) (from, to int, err error) {
	if r.whole() {
		return 0, len(s), nil
	}
	s = withoutBareCR(s)
	lines := 0
	for ; to < len(s) && lines < r.last; lines++ {
		if lines+1 == r.first {
			from = to
		}
		to += lineLength(s[to:])
	}
	return from, to, r.within(path, lines)
}

// within fails if the range starts after a file's last line.
func (r lineRange) within(path string, lines int) error {
	if r.first > max(lines, 1) {
		return failure.New(failure.Input, "start_line is %d, but %s ends at line %d", r.first, path, lines)
	}
	return nil
}

// lineLength is the length of the first line of s, with its line end.
func lineLength(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i + 1
	}
	return len(s)
}

// withoutBareCR turns text whose lines all end in CR, as old Macs saved it,
// into text with LF. Offsets stay the same.
func withoutBareCR(s string) string {
	if strings.Contains(s, "\n") {
		return s
	}
	return strings.ReplaceAll(s, "\r", "\n")
}

// lineEnd is how most lines of s end, or "" if none does.
func lineEnd(s string) string {
	switch all := strings.Count(s, "\n"); {
	case all == 0 && strings.Contains(s, "\r"):
		return "\r"
	case all == 0:
		return ""
	case strings.Count(s, "\r\n")*2 > all:
		return "\r\n"
	}
	return "\n"
}

// withLineEnd ends every line of s with end; "" changes nothing.
func withLineEnd(s, end string) string {
	if end == "" {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", end)
}
