package utility

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ax/internal/atomicfile"
)

func sed(c *command) error {
	scripts := c.values("e")
	if len(scripts) == 0 {
		if len(c.operands) == 0 {
			return errors.New("missing script")
		}
		scripts, c.operands = c.operands[:1], c.operands[1:]
	}
	script := strings.Join(scripts, "\n")
	if !c.has("i") {
		return c.edit(script, orStdin(c.operands), c.out)
	}
	if _, err := parseSed(script, c.has("E")); err != nil || len(c.operands) == 0 {
		return cmp.Or(err, errors.New("-i needs a file"))
	}
	return c.each(c.operands, func(name string) error { return c.editInPlace(script, name) })
}

func (c *command) editInPlace(script, name string) error {
	path, err := filepath.EvalSymlinks(c.Abs(name))
	if err != nil {
		return err
	}
	if suffix := c.value("i", ""); suffix != "" {
		info, err := os.Stat(path)
		if err == nil {
			err = c.copyContent(name, name+suffix, info)
		}
		if err != nil {
			return err
		}
	}
	if err := c.Shell.Change(path); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		return cmp.Or(c.edit(script, []string{path}, out), out.Flush())
	})
}

// editor runs a sed program over some files.
type editor struct {
	*command
	out   *bufio.Writer
	quiet bool

	pull        func() (string, bool)
	ahead       string // the next line, if it has been read; a line is never empty, as it has its end
	number      int
	space, hold []byte
	ended       bool // the line in space had a newline
	owesNewline bool
	appended    []string
	replaced    bool
}

func (c *command) edit(script string, names []string, out *bufio.Writer) error {
	program, err := parseSed(script, c.has("E"))
	if err != nil {
		return err
	}
	var readErr error
	pull, stop := iter.Pull(func(yield func(string) bool) {
		wanted := true
		for i := 0; i < len(names) && wanted; i++ {
			readErr = errors.Join(readErr, c.read(names[i], func(r io.Reader) error {
				return eachLine(r, func(line []byte) error {
					if wanted = yield(string(line)); !wanted {
						return errEnough
					}
					return nil
				})
			}))
		}
	})
	e := editor{command: c, out: out, quiet: c.has("n"), pull: pull}
	for err == nil && e.advance(0) {
		err = e.cycle(program)
		e.flushAppended()
	}
	if stop(); errors.Is(err, errEnough) {
		err = nil
	}
	return cmp.Or(err, readErr)
}

func (e *editor) isLast() bool {
	if e.ahead == "" {
		e.ahead, _ = e.pull()
	}
	return e.ahead == ""
}

// advance reads a line into the space, after the first keep bytes.
func (e *editor) advance(keep int) bool {
	if e.isLast() {
		return false
	}
	var line string
	line, e.ended = strings.CutSuffix(e.ahead, "\n")
	e.space = append(e.space[:keep], line...)
	e.ahead, e.replaced = "", false
	e.number++
	return true
}

// write leaves out the final newline only where the input had none.
func (e *editor) write(text []byte, newline bool) {
	if e.owesNewline {
		_ = e.out.WriteByte('\n') // out keeps its first error
	}
	_, _ = e.out.Write(text)
	if e.owesNewline = !newline; newline {
		_ = e.out.WriteByte('\n')
	}
}

func (e *editor) autoPrint() {
	if !e.quiet {
		e.write(e.space, e.ended)
	}
}

func (e *editor) flushAppended() {
	for _, text := range e.appended {
		e.write([]byte(text), true)
	}
	e.appended = nil
}

func (e *editor) matches(a *address) bool {
	if a.pattern != nil {
		return a.pattern.Match(e.space)
	}
	return a.line == e.number || a.last && e.isLast()
}

func (e *editor) selects(c *sedCommand) bool {
	switch {
	case c.from == nil:
		return true
	case c.to == nil:
		return e.matches(c.from)
	case c.active && c.to.line > 0:
		c.active = e.number < c.to.line
		return e.number <= c.to.line
	case c.active:
		c.active = !e.matches(c.to)
		return true
	case e.matches(c.from):
		c.active = c.to.pattern != nil || c.to.line > e.number || c.to.last && !e.isLast()
		return true
	}
	return false
}

// cycle runs the program on one line.
func (e *editor) cycle(program []*sedCommand) error {
	for next := 0; next < len(program); {
		c := program[next]
		next++
		if len(e.space)+len(e.hold) > heldLimit || len(e.appended) > heldLimit/lineOverhead {
			return errTooMuch
		}
		if e.selects(c) == c.negated {
			if c.verb == '{' {
				next = c.target
			}
			continue
		}
		switch c.verb {
		case 'b', 't':
			if c.verb == 'b' || e.replaced {
				next, e.replaced = c.target, e.replaced && c.verb == 'b'
			}
			if err := e.Context.Err(); err != nil {
				return err
			}
		case 'c':
			if !c.active {
				e.write([]byte(c.text), true)
			}
			return nil
		case 'd':
			return nil
		case 'D':
			var more bool
			if _, e.space, more = bytes.Cut(e.space, []byte{'\n'}); !more || e.Context.Err() != nil {
				return nil
			}
			next = 0
		case 'n', 'N':
			if c.verb == 'n' || e.isLast() {
				e.autoPrint()
			}
			e.flushAppended()
			keep := 0
			if c.verb == 'N' {
				e.space = append(e.space, '\n')
				keep = len(e.space)
			}
			if !e.advance(keep) {
				return nil
			}
		case 'q':
			e.autoPrint()
			return errEnough
		case 'Q':
			return errEnough
		default:
			e.apply(c)
		}
	}
	e.autoPrint()
	return nil
}

// apply runs the commands that never change what runs next.
func (e *editor) apply(c *sedCommand) {
	switch c.verb {
	case 's':
		e.substitute(c)
	case 'y':
		e.space = []byte(c.mapping.Replace(string(e.space)))
	case 'p':
		e.write(e.space, e.ended)
	case 'P':
		first, _, _ := bytes.Cut(e.space, []byte{'\n'})
		e.write(first, true)
	case '=':
		e.write([]byte(strconv.Itoa(e.number)), true)
	case 'i':
		e.write([]byte(c.text), true)
	case 'a':
		e.appended = append(e.appended, c.text)
	case 'h':
		e.hold = append(e.hold[:0], e.space...)
	case 'H':
		e.hold = append(append(e.hold, '\n'), e.space...)
	case 'g':
		e.space = append(e.space[:0], e.hold...)
	case 'G':
		e.space = append(append(e.space, '\n'), e.hold...)
	case 'x':
		e.space, e.hold = e.hold, e.space
	}
}

func (e *editor) substitute(c *sedCommand) {
	most := c.nth
	if c.global {
		most = -1
	}
	matches := c.pattern.FindAllSubmatchIndex(e.space, most)
	if len(matches) < c.nth {
		return
	}
	var result bytes.Buffer
	copied := 0
	for _, match := range matches[c.nth-1:] {
		result.Write(e.space[copied:match[0]])
		for _, piece := range c.replacement {
			result.WriteString(piece.text)
			if piece.group >= 0 && match[2*piece.group] >= 0 {
				result.Write(e.space[match[2*piece.group]:match[2*piece.group+1]])
			}
		}
		copied = match[1]
	}
	result.Write(e.space[copied:])
	if e.space, e.replaced = result.Bytes(), true; c.print {
		e.write(e.space, e.ended)
	}
}
