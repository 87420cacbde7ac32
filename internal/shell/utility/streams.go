package utility

import (
	"bufio"
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// pass copies r to the output.
func (c *command) pass(r io.Reader) error {
	if err := c.out.Flush(); err != nil {
		return err
	}
	_, err := io.Copy(c.Stdout, r)
	return err
}

func cat(c *command) error {
	number, atStart := 0, true
	return c.eachInput(func(name string, r io.Reader) error {
		if c.isOutput(name) {
			return fmt.Errorf("%s: the input file is also the output", name)
		}
		if !c.has("n") {
			return c.pass(r)
		}
		return eachLine(r, func(line []byte) error {
			if atStart {
				number++
				fmt.Fprintf(c.out, "%6d\t", number)
			}
			atStart = line[len(line)-1] == '\n'
			_, err := c.out.Write(line)
			return err
		})
	})
}

// isOutput reports whether the output goes to this file, which could then be read without end.
func (c *command) isOutput(name string) bool {
	written, err := c.Stdout.Stat()
	if err != nil || !written.Mode().IsRegular() || written.Size() == 0 {
		return false
	}
	read, err := c.stat(name)
	return err == nil && os.SameFile(read, written)
}

func tac(c *command) error {
	return c.eachInput(func(_ string, r io.Reader) error {
		var all held
		if err := eachLine(r, all.push); err != nil {
			return err
		}
		slices.Reverse(all.lines)
		c.print(all.lines...)
		return nil
	})
}

// eachEnd is what head and tail share: the count, whether it had the given sign, and a title over each of several files.
func (c *command) eachEnd(sign string, use func(r io.Reader, count int, signed bool) error) error {
	text := c.value("c", c.value("n", "10"))
	count, err := parseCount(strings.TrimLeft(text, "+-"))
	if err != nil {
		return err
	}
	gap := ""
	return c.eachInput(func(name string, r io.Reader) error {
		if len(c.operands) > 1 && !c.has("q") {
			c.print(gap, "==> ", name, " <==\n")
			gap = "\n"
		}
		return use(r, count, strings.HasPrefix(text, sign))
	})
}

func head(c *command) error {
	return c.eachEnd("-", func(r io.Reader, count int, allBut bool) error {
		switch {
		case allBut:
			_, err := c.holdBack(r, count, c.out)
			return err
		case c.has("c"):
			return c.pass(io.LimitReader(r, int64(count)))
		case count == 0:
			return nil
		}
		return eachLine(r, func(line []byte) error {
			c.print(string(line))
			if count--; count == 0 {
				return errEnough
			}
			return nil
		})
	})
}

func tail(c *command) error {
	return c.eachEnd("+", func(r io.Reader, count int, from bool) error {
		switch {
		case !from:
			last, err := c.holdBack(r, count, io.Discard)
			c.print(last...)
			return err
		case c.has("c"):
			if _, err := io.Copy(io.Discard, io.LimitReader(r, int64(count-1))); err != nil {
				return err
			}
			return c.pass(r)
		}
		return eachLine(r, func(line []byte) (err error) {
			if count--; count <= 0 {
				_, err = c.out.Write(line)
			}
			return err
		})
	})
}

// holdBack copies r to early, but for its last count lines or bytes, which it returns.
func (c *command) holdBack(r io.Reader, count int, early io.Writer) ([]string, error) {
	if !c.has("c") {
		var last held
		err := eachLine(r, func(line []byte) error {
			err := last.push(line)
			if err == nil && len(last.lines) > count {
				_, err = io.WriteString(early, last.pop())
			}
			return err
		})
		return last.lines, err
	}
	var last bytes.Buffer
	for last.Len() <= heldLimit {
		_, err := io.CopyN(&last, r, 64<<10)
		_, _ = early.Write(last.Next(max(0, last.Len()-count))) // the next read reports it
		if errors.Is(err, io.EOF) {
			return []string{last.String()}, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, errTooMuch
}

func tee(c *command) error {
	flag := os.O_TRUNC
	if c.has("a") {
		flag = os.O_APPEND
	}
	var files []io.Writer
	for _, name := range c.operands {
		file, err := c.create(name, flag)
		if c.report(err); err == nil {
			defer func() { c.report(file.Close()) }()
			files = append(files, file)
		}
	}
	return c.read("-", func(r io.Reader) error { return c.pass(io.TeeReader(r, io.MultiWriter(files...))) })
}

// tally counts lines, words, characters and bytes, in wc's order.
type tally struct {
	counts [4]int
	inWord bool
}

func (t *tally) Write(p []byte) (int, error) {
	t.counts[0] += bytes.Count(p, []byte{'\n'})
	t.counts[3] += len(p)
	for _, b := range p {
		isSpace := b == ' ' || '\t' <= b && b <= '\r'
		if !isSpace && !t.inWord {
			t.counts[1]++
		}
		if t.inWord = !isSpace; b&0xC0 != 0x80 {
			t.counts[2]++
		}
	}
	return len(p), nil
}

func wc(c *command) error {
	var columns []int
	for i, name := range []string{"l", "w", "m", "c"} {
		if c.has(name) || len(c.given) == 0 && name != "m" {
			columns = append(columns, i)
		}
	}
	var total tally
	var rows []tally
	var names []string
	err := c.eachInput(func(name string, r io.Reader) error {
		var t tally
		_, err := io.Copy(&t, r)
		for i, n := range t.counts {
			total.counts[i] += n
		}
		rows, names = append(rows, t), append(names, name)
		return err
	})
	width := len(strconv.Itoa(total.counts[3]))
	switch {
	case len(c.operands) > 1:
		rows, names = append(rows, total), append(names, "total")
	case len(columns) == 1:
		width = 1
	case len(c.operands) == 0:
		width = 7
	}
	for i, row := range rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, fmt.Sprintf("%*d", width, row.counts[column]))
		}
		if len(c.operands) > 0 {
			cells = append(cells, names[i])
		}
		c.print(strings.Join(cells, " "), "\n")
	}
	return err
}

func compare(c *command) error {
	if err := c.needs(1, 2); err != nil {
		return err
	}
	names := append(c.operands[:len(c.operands):len(c.operands)], "-")[:2]
	var readers [2]*bufio.Reader
	for i, name := range names {
		file, err := c.open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		readers[i] = bufio.NewReader(file)
	}
	for position, line := 1, 1; ; position++ {
		a, errA := readers[0].ReadByte()
		b, errB := readers[1].ReadByte()
		switch {
		case errA == nil && errB == nil && a == b:
			if a == '\n' {
				line++
			}
			continue
		case errA != nil && errA != io.EOF, errB != nil && errB != io.EOF:
			return errors.Join(errA, errB)
		case errA != nil && errB != nil:
			return nil
		case c.has("s"):
		case errA != nil:
			fmt.Fprintln(c.Stderr, "cmp: EOF on", names[0])
		case errB != nil:
			fmt.Fprintln(c.Stderr, "cmp: EOF on", names[1])
		default:
			fmt.Fprintf(c.out, "%s %s differ: byte %d, line %d\n", names[0], names[1], position, line)
		}
		return exitStatus(1)
	}
}

func base64Code(c *command) error {
	width, err := c.count("w", 76)
	if err = errors.Join(err, c.needs(0, 1)); err != nil {
		return err
	}
	return c.eachInput(func(_ string, r io.Reader) error {
		if c.has("d") {
			return c.pass(base64.NewDecoder(base64.StdEncoding, r))
		}
		lines := &wrapper{out: c.out, width: width}
		encoder := base64.NewEncoder(base64.StdEncoding, lines)
		_, err := io.Copy(encoder, r)
		if encoder.Close(); lines.column > 0 && width > 0 {
			c.print("\n")
		}
		return err
	})
}

// wrapper breaks lines at width, unless that is 0.
type wrapper struct {
	out           *bufio.Writer
	width, column int
}

func (w *wrapper) Write(p []byte) (n int, err error) {
	for _, b := range p {
		err = w.out.WriteByte(b)
		if w.column++; w.column == w.width {
			w.column, err = 0, w.out.WriteByte('\n')
		}
	}
	return len(p), err
}

func checksum(c *command) error {
	newHash := map[string]func() hash.Hash{"md5sum": md5.New, "sha1sum": sha1.New, "sha256sum": sha256.New, "sha512sum": sha512.New}[c.name]
	return c.eachInput(func(name string, r io.Reader) error {
		sum := newHash()
		if _, err := io.Copy(sum, r); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "%x  %s\n", sum.Sum(nil), name)
		return nil
	})
}
