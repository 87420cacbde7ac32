package extract

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ax/internal/pdf"
)

// A PDF has no paragraphs or tables, only text at places. Programs draw it in reading order,
// so lines that follow each other downwards make a box, boxes that follow each other to the
// right make a row, and rows that follow each other make a table.

// box is a paragraph, a cell or a picture.
type box struct {
	lines                    []string
	left, right, top, bottom float64 // top and bottom are baselines
	size                     float64
	picture, margin          bool
}

func (x box) text() string { return strings.Join(x.lines, "\n") }

// cellText is the lines as one. A narrow column may have broken a number between its digits.
func (x box) cellText() string {
	if whole := strings.Join(x.lines, ""); len(x.lines) == 2 && strings.Trim(whole, "0123456789,") == "" {
		if groups := strings.Split(whole, ",")[1:]; len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return len(group) != 3 }) && len(x.lines[1]) < len(x.lines[0])-2 {
			return whole
		}
	}
	return strings.Join(x.lines, " ")
}

func hasBullet(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune("•◦▪‣●∙", r) || strings.HasPrefix(text, "– ")
}

// isMarker reports whether a word is a list's bullet or number.
func isMarker(word string) bool {
	runes := []rune(word)
	if len(runes) == 1 {
		return !unicode.IsLetter(runes[0]) && !unicode.IsDigit(runes[0]) && runes[0] != '#'
	}
	inside := strings.Trim(word, "().")
	return len(runes) <= 4 && strings.ContainsAny(word[max(0, len(word)-1):], ".)") &&
		(utf8.RuneCountInString(inside) == 1 || strings.Trim(inside, "0123456789") == "")
}

func isBeside(a, b pdf.Span) bool {
	return !a.Picture && !b.Picture && math.Abs(a.Y-b.Y) < a.Size/2 && b.Left >= a.Right
}

func boxesOf(spans []pdf.Span) []box {
	var boxes []box
	drawn, imaged := false, false
	for i := 0; i < len(spans); i++ {
		s := spans[i]
		if s.Picture {
			drawn, imaged = true, s.Image
			continue
		}
		n := len(boxes)
		inRow := n > 0 && s.Left >= boxes[n-1].right && s.Y <= boxes[n-1].top+s.Size && s.Y >= boxes[n-1].bottom-s.Size
		if i+1 < len(spans) && !inRow && isMarker(s.Text) && isBeside(s, spans[i+1]) && spans[i+1].Left-s.Right < 3*s.Size {
			i++
			s.Text, s.Right, s.Size = s.Text+" "+spans[i].Text, spans[i].Right, spans[i].Size
		}
		// A line with a cell to its right belongs to a table, not to the wide paragraph above.
		startsRow := n > 0 && i+1 < len(spans) && isBeside(s, spans[i+1]) && spans[i+1].Left < boxes[n-1].right
		if n > 0 && !drawn && !startsRow && boxes[n-1].goesOn(s) && (i+1 == len(spans) || !isBeside(s, spans[i+1]) || boxes[n-1].top-s.Y < 1.5*s.Size && n > 1 && boxes[n-2].right <= s.Left) {
			x := &boxes[n-1]
			x.lines, x.left, x.right, x.bottom = append(x.lines, s.Text), min(x.left, s.Left), max(x.right, s.Right), s.Y
			continue
		}
		// Borders and shading are drawn between the cells of a table; a picture takes up room.
		if drawn && (n == 0 || boxes[n-1].bottom-s.Y > 60 || imaged && boxes[n-1].bottom-s.Y > 2.5*s.Size) {
			boxes = append(boxes, box{picture: true})
		}
		boxes, drawn = append(boxes, box{lines: []string{s.Text}, left: s.Left, right: s.Right, top: s.Y, bottom: s.Y, size: s.Size}), false
	}
	if drawn {
		boxes = append(boxes, box{picture: true})
	}
	return boxes
}

// goesOn reports whether a span is the box's next line.
func (x box) goesOn(s pdf.Span) bool {
	first, _, _ := strings.Cut(s.Text, " ")
	drop := x.bottom - s.Y
	aligned := math.Abs(s.Left-x.left) < 3*s.Size || math.Abs(s.Left+s.Right-x.left-x.right) < 2*s.Size || math.Abs(s.Right-x.right) < s.Size
	return drop > 0 && drop < 1.75*s.Size && math.Abs(s.Size-x.size) < 0.5 && aligned && !hasBullet(first) && !isMarker(first)
}

// rowAt is the first box and those that stand to its right.
func rowAt(boxes []box) []box {
	n, top, bottom := 1, boxes[0].top, boxes[0].bottom
	for ; n < min(len(boxes), maxSpan); n++ {
		x, before := boxes[n], boxes[n-1]
		if x.picture || before.picture || x.left < before.right || x.bottom > top+x.size || x.top < bottom-x.size {
			break
		}
		top, bottom = max(top, x.top), min(bottom, x.bottom)
	}
	return boxes[:n]
}

// tableAt reads a table from the first boxes, if they make one, and says how many it used.
func tableAt(boxes []box) (grid [][]string, used int) {
	var rows [][]box
	var columns []box
	for used < len(boxes) {
		row := rowAt(boxes[used:])
		if len(row) < 2 || row[0].margin {
			break
		}
		if len(rows) > 0 {
			above := rows[len(rows)-1][0]
			if drop := above.bottom - row[0].top; drop <= 0 || drop > 8*above.size {
				break
			}
		}
		if rows, used = append(rows, row), used+len(row); len(row) > len(columns) {
			columns = slices.Clone(row)
		}
	}
	if len(rows) < 2 {
		return nil, 0
	}
	for _, row := range rows {
		for i := 0; i < len(row) && len(row) == len(columns); i++ {
			columns[i].left, columns[i].right = min(columns[i].left, row[i].left), max(columns[i].right, row[i].right)
		}
	}
	for _, row := range rows {
		cells, next := make([]string, len(columns)), 0
		for i, x := range row {
			overlap := func(column int) float64 {
				return min(x.right, columns[column].right) - max(x.left, columns[column].left)
			}
			best := next
			for column := next; column <= len(columns)-len(row)+i; column++ {
				if overlap(column) > overlap(best) {
					best = column
				}
			}
			cells[best], next = x.cellText(), best+1
		}
		grid = append(grid, cells)
	}
	return grid, used
}
