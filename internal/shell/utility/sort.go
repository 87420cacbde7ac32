package utility

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// sortKey is a -k. Fields and characters count from 1; an end of 0 is the end of the line or of the field.
type sortKey struct {
	startField, startChar, endField, endChar int
	flags                                    string
}

func parseKey(text, inherited string) (key sortKey, err error) {
	bare := strings.Map(func(r rune) rune {
		if strings.ContainsRune("bfghnr", r) {
			key.flags += string(r)
			return -1
		}
		return r
	}, text)
	key.flags = cmp.Or(key.flags, inherited)
	position := func(text string) (field, char int) {
		fieldText, charText, _ := strings.Cut(text, ".")
		field, fieldErr := parseCount(fieldText)
		char, charErr := parseCount(cmp.Or(charText, "0"))
		err = cmp.Or(err, fieldErr, charErr)
		return field, char
	}
	start, end, hasEnd := strings.Cut(bare, ",")
	if key.startField, key.startChar = position(start); hasEnd {
		key.endField, key.endChar = position(end)
	}
	if err != nil || key.startField == 0 {
		return key, fmt.Errorf("unsupported key %q: write it like 2, 2,2 or 2,2nr", text)
	}
	return key, nil
}

// field finds the nth field. With no separator, a field has the blanks before it.
func field(line, separator string, n int) (start, end int) {
	for ; n > 0; n-- {
		if start = end; separator == "" {
			rest := strings.TrimLeft(line[start:], " \t")
			end = len(line)
			if i := strings.IndexAny(rest, " \t"); i >= 0 {
				end = len(line) - len(rest) + i
			}
			continue
		}
		before, _, found := strings.Cut(line[start:], separator)
		if end = start + len(before); n > 1 && found {
			end += len(separator)
		}
	}
	return start, end
}

// sortValue is one key of one line.
type sortValue struct {
	number float64
	text   string
}

func (k sortKey) of(line, separator string) sortValue {
	start, _ := field(line, separator, k.startField)
	if strings.Contains(k.flags, "b") {
		start = len(line) - len(strings.TrimLeft(line[start:], " \t"))
	}
	start, end := min(start+max(k.startChar-1, 0), len(line)), len(line)
	if k.endField > 0 {
		var lastStart int
		if lastStart, end = field(line, separator, k.endField); k.endChar > 0 {
			end = min(lastStart+k.endChar, len(line))
		}
	}
	text := line[start:max(start, end)]
	switch {
	case strings.ContainsAny(k.flags, "ngh"):
		return k.numeric(strings.TrimLeft(text, " \t"))
	case strings.Contains(k.flags, "f"):
		text = strings.ToUpper(text)
	}
	return sortValue{text: text}
}

func (k sortKey) numeric(text string) sortValue {
	if strings.Contains(k.flags, "g") {
		for end := len(text) - len(strings.TrimLeft(text, "+-.0123456789eE")); end > 0; end-- {
			if number, err := strconv.ParseFloat(text[:end], 64); err == nil {
				return sortValue{number: number}
			}
		}
		return sortValue{number: math.Inf(-1)}
	}
	const digits = "0123456789"
	rest := strings.TrimLeft(strings.TrimPrefix(text, "-"), digits)
	whole := text[:len(text)-len(rest)]
	if strings.HasPrefix(rest, ".") {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	number, _ := strconv.ParseFloat(text[:len(text)-len(rest)], 64)
	if strings.Contains(k.flags, "h") && rest != "" {
		number *= math.Pow(1024, float64(1+strings.Index("KMGTP", strings.ToUpper(rest[:1]))))
	} else if number >= 1<<53 {
		// Long ids that a float cannot tell apart differ in their digits.
		whole = strings.TrimLeft(whole, "0")
		return sortValue{number, fmt.Sprintf("%04d%s", len(whole), whole)}
	}
	return sortValue{number: number}
}

func sortLines(c *command) error {
	inherited := ""
	for _, flag := range strings.Split("bfghnr", "") {
		if c.has(flag) {
			inherited += flag
		}
	}
	keys := []sortKey{{startField: 1, flags: inherited}}
	if c.has("k") {
		keys = nil
	}
	for _, text := range c.values("k") {
		key, err := parseKey(text, inherited)
		if err != nil {
			return err
		}
		keys = append(keys, key)
	}
	var all held
	if err := c.eachInputLine(all.push); err != nil || c.status != 0 {
		return err
	}

	separator := c.value("t", "")
	values, order := make([]sortValue, 0, len(all.lines)*len(keys)), make([]int, len(all.lines))
	for i, line := range all.lines {
		order[i] = i
		for _, key := range keys {
			values = append(values, key.of(line, separator))
		}
	}
	signs := make([]int, len(keys))
	for i, key := range keys {
		signs[i] = direction(key.flags)
	}
	byKeys := func(i, j int) int {
		for k, sign := range signs {
			a, b := &values[i*len(keys)+k], &values[j*len(keys)+k]
			if a.number != b.number {
				return sign * cmp.Compare(a.number, b.number)
			} else if order := strings.Compare(a.text, b.text); order != 0 {
				return sign * order
			}
		}
		return 0
	}
	stable, sign := c.has("s") || c.has("u"), direction(inherited)
	slices.SortFunc(order, func(i, j int) int {
		if order := byKeys(i, j); order != 0 {
			return order
		} else if stable {
			return i - j
		}
		return sign * strings.Compare(all.lines[i], all.lines[j])
	})
	if c.has("u") {
		order = slices.CompactFunc(order, func(i, j int) bool { return byKeys(i, j) == 0 })
	}
	return c.printTo(c.value("o", ""), func() error {
		for _, i := range order {
			c.print(all.lines[i], "\n")
		}
		return nil
	})
}

func direction(flags string) int {
	if strings.Contains(flags, "r") {
		return -1
	}
	return 1
}

// printTo sends what print prints to the named file, if there is a name.
func (c *command) printTo(name string, print func() error) error {
	if name == "" {
		return print()
	}
	file, err := c.create(name, os.O_TRUNC)
	if err != nil {
		return err
	}
	c.out.Reset(file)
	defer c.out.Reset(c.Stdout)
	return errors.Join(print(), c.out.Flush(), file.Close())
}

func uniq(c *command) error {
	if err := c.needs(0, 1); err != nil {
		return err
	}
	same := bytes.Equal
	if c.has("i") {
		same = bytes.EqualFold
	}
	var last []byte
	count, counted, repeated, unique := 0, c.has("c"), c.has("d"), c.has("u")
	flush := func() error {
		if count == 0 || count == 1 && repeated || count > 1 && unique {
			return nil
		}
		if counted {
			fmt.Fprintf(c.out, "%7d ", count)
		}
		return c.printLine(last)
	}
	err := c.eachInputLine(func(line []byte) (err error) {
		if count == 0 || !same(line, last) {
			err = flush()
			last, count = append(last[:0], line...), 0
		}
		count++
		return err
	})
	return cmp.Or(err, flush())
}
