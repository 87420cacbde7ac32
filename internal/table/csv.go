package table

import (
	"slices"
	"strings"

	"ax/engine/failure"
)

// csvFile splits text into cells that point into it. Unlike encoding/csv it allocates
// nothing a row, takes padding around quotes and lone CRs, and refuses an unclosed quote
// while allowing a stray one.
type csvFile struct {
	content   string
	separator byte
}

func (t *Table) openCSV(content string) error {
	file := csvFile{content: strings.TrimSuffix(content, "\x1a")}
	if end := strings.IndexAny(file.content, "\r\n"); end > 0 {
		if first := strings.Trim(file.content[:end], `" `); len(first) >= 5 && strings.EqualFold(first[:4], "sep=") {
			file.separator, file.content = first[4], file.content[end:]
		}
	}
	switch given := t.options.Separator; {
	case given == `\t` || strings.EqualFold(given, "tab"):
		file.separator = '\t'
	case len(given) == 1 && !strings.ContainsAny(given, "\"\r\n"):
		file.separator = given[0]
	case given != "":
		return failure.New(failure.Input, `separator: %q is not one character such as ";", or "tab"`, given)
	case file.separator == 0:
		file.separator = file.findSeparator()
	}
	t.rows, t.separator = file.each, file.separator
	err := t.findHeader()
	if len(file.content) >= aheadFrom {
		t.rows = readAhead(t.rows)
	}
	return err
}

// findSeparator picks the separator that splits the most of the first rows, and then the most evenly.
// A file of one column gets the newline.
func (f csvFile) findSeparator() byte {
	best, bestScore := byte('\n'), 0
	for _, f.separator = range []byte("\t;,|") {
		rows, split, firstWidth := 0, 0, 0
		widths := map[int]int{}
		// Under the wrong separator the text need not parse.
		_ = f.each(func(_ int, row []Cell) bool {
			if rows++; rows == 1 {
				firstWidth = len(row)
			}
			if len(row) > 1 && (rows == 1 || !slices.ContainsFunc(row, func(c Cell) bool { return strings.Contains(c.Text, "\t") })) {
				split++
				widths[len(row)]++
			}
			return rows < sampleRows
		})
		even := 0
		for _, count := range widths {
			even = max(even, count)
		}
		if score := split*(sampleRows+1) + even; score > bestScore && (firstWidth > 1 || split > 1 && split*3 > rows) {
			best, bestScore = f.separator, score
		}
	}
	if best == ',' && f.isOneColumnOfNumbers() {
		return '\n'
	}
	return best
}

// isOneColumnOfNumbers recognises a lone name over numbers such as 1,200,000, whose commas separate nothing.
func (f csvFile) isOneColumnOfNumbers() bool {
	f.separator = '\n'
	rows, fits := 0, true
	err := f.each(func(_ int, row []Cell) bool {
		if rows++; rows == 1 {
			fits = !strings.Contains(row[0].Text, ",")
		} else {
			fits = readNumber(row[0]).ok[pointStyle]
		}
		return fits && rows < sampleRows
	})
	return fits && err == nil
}

func (f csvFile) each(visit func(int, []Cell) bool) error {
	var ends [256]bool
	ends['\n'], ends['\r'], ends[f.separator] = true, true, true
	s, at, line := f.content, 0, 1
	var row []Cell
	for at < len(s) {
		start, filled := line, 0
		row = row[:0]
		for more := true; more; {
			end := at
			for end < len(s) && !ends[s[end]] {
				end++
			}
			cell := Cell{Text: s[at:end]}
			if !isPlain(cell.Text) {
				if inside, closed := plainlyQuoted(s[at:], &ends); closed {
					cell.Text, end = inside, at+len(inside)+2
				} else if cell, end, closed = readCell(s, at, end, &ends); closed {
					line += strings.Count(s[at:end], "\n")
				} else {
					return failure.New(failure.Input, "line %d: a quote opens and is never closed", line)
				}
			}
			if row = append(row, cell); len(row) > MaxColumns {
				return failure.New(failure.Limit, "line %d has more than the limit of %d columns", start, MaxColumns)
			}
			filled += len(cell.Text)
			more = end < len(s) && s[end] != '\n' && s[end] != '\r'
			if at = end + 1; !more && at < len(s) && s[end] == '\r' && s[at] == '\n' {
				at++
			}
		}
		if line++; filled > 0 && !visit(start, row) {
			break
		}
	}
	return nil
}

// plainlyQuoted is the short cut for the likes of "1,200": one line, with nothing to take off but its quotes.
func plainlyQuoted(s string, ends *[256]bool) (inside string, ok bool) {
	end := 1
	for s[0] == '"' && end < len(s) && s[end] != '"' && s[end] != '\n' {
		end++
	}
	return s[1:end], s[0] == '"' && end+1 < len(s) && s[end] == '"' && ends[s[end+1]] && isPlain(s[1:end])
}

// readCell reads the cell at s[at:], which ends at end unless it is quoted, and returns where it does end.
func readCell(s string, at, end int, ends *[256]bool) (cell Cell, next int, closed bool) {
	if unpadded := strings.TrimLeft(s[at:end], " "); strings.HasPrefix(unpadded, `"`) {
		inside, after, closed := cutQuoted(s[end-len(unpadded)+1:])
		if !closed {
			return cell, end, false
		}
		if !ends[' '] {
			after = strings.TrimLeft(after, " ")
		}
		// Otherwise the quotes are part of the text, as in: "Big" box.
		if after == "" || ends[after[0]] {
			return unguarded(spelledCell(inside)), len(s) - len(after), true
		}
	}
	return unguarded(spelledCell(s[at:end])), end, true
}

// unguarded undoes ="007", with which exports keep Excel from dropping zeros, and the apostrophe that keeps it from calculating.
func unguarded(cell Cell) Cell {
	if text, guarded := strings.CutPrefix(cell.Text, "'"); guarded && strings.IndexAny(text, formulaStarts) == 0 && !strings.HasSuffix(text, "'") {
		return Cell{Text: text, kind: literal}
	}
	if text := cell.Text; len(text) >= 3 && text[:2] == `="` && strings.IndexByte(text[2:], '"') == len(text)-3 {
		return Cell{Text: text[2 : len(text)-1], kind: literal}
	}
	return cell
}

// cutQuoted splits s at its closing quote.
func cutQuoted(s string) (inside, after string, closed bool) {
	for at := 0; ; at += 2 {
		next := strings.IndexByte(s[at:], '"')
		if next < 0 {
			return "", "", false
		}
		doubled := at > 0
		if at += next; strings.HasPrefix(s[at+1:], `"`) {
			continue
		}
		if doubled {
			return strings.ReplaceAll(s[:at], `""`, `"`), s[at+1:], true
		}
		return s[:at], s[at+1:], true
	}
}

// checkLength refuses a line that an unquoted separator seems to have pushed out of its columns.
// Other extra cells, such as a remark at the end, get columns of their own.
func (t *Table) checkLength(line int, row []Cell) error {
	if t.separator == 0 || len(row) <= t.fields {
		return nil
	}
	for i := 1; i < len(row); i++ {
		before, text := row[i-1].Text, row[i].Text
		if before == "" || text == "" {
			continue
		}
		splitNumber := t.separator == ',' && isDigit(before[len(before)-1]) && isDigit(text[0]) &&
			(digitCount(text) == 3 || countFilled(row[t.fields:]) > 0)
		if splitNumber || i >= t.fields && shapeOf(row[i]) != wordShape {
			return t.Errorf(line, "%d cells under %d column names: if %q is one value, put it in quotes; otherwise name the column",
				len(row), t.fields, before+string(t.separator)+text)
		}
	}
	return nil
}
