package utility

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
)

const (
	lineLimit = 64 << 20
	heldLimit = 256 << 20 // of what a utility such as sort must have in memory
)

var (
	errLongLine = errors.New("a line is longer than 64 MB")
	errTooMuch  = errors.New("the input is too large for the one built into ax, which holds 256 MB")
	errEnough   = errors.New("no more input is needed")
)

// input is a file that a utility reads.
type input struct {
	command *command
	io.ReadCloser
}

func (in input) Read(p []byte) (int, error) {
	if err := in.command.stopped(); err != nil {
		return 0, err
	}
	return in.ReadCloser.Read(p)
}

// stopped passes on the output so far, and fails if the step has ended or nobody reads any more.
func (c *command) stopped() error {
	if err := cmp.Or(c.Context.Err(), c.out.Flush()); err != nil {
		return err
	}
	if c.Stdout.Broken() {
		return io.ErrClosedPipe
	}
	return nil
}

// open reads "-" as the standard input.
func (c *command) open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return input{c, io.NopCloser(c.Stdin)}, nil
	}
	file, err := c.Shell.Open(c.Call, name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return input{c, file}, nil
}

func (c *command) create(name string, flag int) (io.WriteCloser, error) {
	return c.Shell.Open(c.Call, name, os.O_WRONLY|os.O_CREATE|flag, 0o666)
}

func (c *command) read(name string, use func(io.Reader) error) error {
	file, err := c.open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file); !errors.Is(err, errEnough) {
		return err
	}
	return nil
}

func orStdin(names []string) []string {
	if len(names) == 0 {
		return []string{"-"}
	}
	return names
}

// each does something to every name, going on after an error unless the step or the output has ended.
func (c *command) each(names []string, do func(name string) error) error {
	for _, name := range names {
		err := do(name)
		if stopped := c.stopped(); stopped != nil {
			return stopped
		}
		c.report(err)
	}
	return nil
}

// eachInput reads the operands, or else the standard input.
func (c *command) eachInput(use func(name string, r io.Reader) error) error {
	return c.each(orStdin(c.operands), func(name string) error {
		return c.read(name, func(r io.Reader) error { return use(name, r) })
	})
}

// eachInputLine gives lines without their \n.
func (c *command) eachInputLine(use func(line []byte) error) error {
	return c.eachInput(func(_ string, r io.Reader) error {
		return eachLine(r, func(line []byte) error { return use(chomp(line)) })
	})
}

// newScanner yields pieces with the separator that ends them, if one does.
func newScanner(r io.Reader, separator byte) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 32<<10), lineLimit)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data, separator) + 1
		if end == 0 && atEOF {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		return end, data[:end], nil
	})
	return scanner
}

func scanError(scanner *bufio.Scanner) error {
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return errLongLine
	}
	return scanner.Err()
}

// eachLine gives lines with their \n, valid until use returns.
func eachLine(r io.Reader, use func(line []byte) error) error {
	scanner := newScanner(r, '\n')
	for scanner.Scan() {
		if err := use(scanner.Bytes()); err != nil {
			return err
		}
	}
	return scanError(scanner)
}

func chomp(line []byte) []byte { return bytes.TrimSuffix(line, []byte{'\n'}) }

// held is a queue of lines in memory.
type held struct {
	lines []string
	size  int
}

const lineOverhead = 48

func (h *held) push(line []byte) error {
	if h.size += len(line) + lineOverhead; h.size > heldLimit {
		return errTooMuch
	}
	h.lines = append(h.lines, string(line))
	return nil
}

func (h *held) pop() string {
	line := h.lines[0]
	h.lines, h.size = h.lines[1:], h.size-len(line)-lineOverhead
	return line
}
