package utility

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type span struct{ first, last int }

func parseSpans(list string) (spans []span, err error) {
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstErr := parseCount(cmp.Or(from, "1"))
		last, lastErr := parseCount(cmp.Or(to, strconv.Itoa(math.MaxInt)))
		if firstErr != nil || lastErr != nil || first < 1 || last < first || from+to == "" {
			return nil, fmt.Errorf("%q is not a list of positions: write it like 1,3-5", list)
		}
		spans = append(spans, span{first, last})
	}
	return spans, nil
}

func cut(c *command) error {
	list := c.value("f", c.value("c", c.value("b", "")))
	if list == "" {
		return errors.New("give the fields with -f, or the characters with -c")
	}
	spans, err := parseSpans(list)
	if err != nil {
		return err
	}
	var delimiter []byte // an empty one splits into characters
	byBytes, onlyDelimited := c.has("b"), c.has("s")
	if c.has("f") {
		if delimiter = []byte(c.value("d", "\t")); utf8.RuneCount(delimiter) != 1 {
			return errors.New("the delimiter must be one character")
		}
	}
	var kept []byte
	return c.eachInputLine(func(line []byte) error {
		if !bytes.Contains(line, delimiter) {
			if onlyDelimited {
				return nil
			}
			return c.printLine(line)
		}
		pieces := bytes.SplitSeq(line, delimiter)
		if byBytes {
			pieces = slices.Chunk(line, 1)
		}
		kept = kept[:0]
		position := 0
		for piece := range pieces {
			position++
			if slices.ContainsFunc(spans, func(s span) bool { return s.first <= position && position <= s.last }) {
				kept = append(append(kept, piece...), delimiter...)
			}
		}
		return c.printLine(bytes.TrimSuffix(kept, delimiter))
	})
}

func paste(c *command) error {
	list, _ := unescapeAll(c.value("d", "\t"))
	delimiters := strings.Split(cmp.Or(list, "\x00"), "")
	before := func(column int) string {
		if column == 0 {
			return ""
		}
		return strings.Trim(delimiters[(column-1)%len(delimiters)], "\x00")
	}
	if c.has("s") {
		return c.eachInput(func(_ string, r io.Reader) error {
			defer c.print("\n")
			column := 0
			return eachLine(r, func(line []byte) error {
				c.print(before(column), string(chomp(line)))
				column++
				return nil
			})
		})
	}
	var columns []*bufio.Scanner
	for i, name := range orStdin(c.operands) {
		if first := slices.Index(c.operands, "-"); name == "-" && first >= 0 && first < i {
			columns = append(columns, columns[first])
			continue
		}
		file, err := c.open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		columns = append(columns, newScanner(file, '\n'))
	}
	for {
		var row []byte
		more := false
		for i, column := range columns {
			if row = append(row, before(i)...); column.Scan() {
				row, more = append(row, chomp(column.Bytes())...), true
			} else if err := scanError(column); err != nil {
				return err
			}
		}
		if !more {
			return nil
		}
		if err := c.printLine(row); err != nil {
			return err
		}
	}
}
