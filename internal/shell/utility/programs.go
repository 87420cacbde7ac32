package utility

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
)

func truth(c *command) error {
	if c.name == "false" {
		return exitStatus(1)
	}
	return nil
}

// start runs another command, with no input, and returns its status.
func (c *command) start(args []string) int {
	if c.stopped() != nil {
		return 1
	}
	call := *c.Call
	call.Stdin = strings.NewReader("")
	return c.Shell.Run(&call, args)
}

func fillIn(words []string, placeholder, text string) []string {
	filled := make([]string, len(words))
	for i, word := range words {
		filled[i] = strings.ReplaceAll(word, placeholder, text)
	}
	return filled
}

// batch runs a command on as many items at a time as fit.
type batch struct {
	*command
	words, items []string
	most, size   int
	ran, failed  bool
}

func (b *batch) add(item string) {
	const room = 7000 // cmd.exe takes a line of 8,191 characters
	if b.size+len(item) > room {
		b.flush()
	}
	if b.items, b.size = append(b.items, item), b.size+len(item)+len(`"" `); len(b.items) >= b.most {
		b.flush()
	}
}

func (b *batch) flush() {
	if len(b.items) > 0 {
		b.run(slices.Concat(b.words, b.items))
	}
	b.items, b.size = nil, 0
}

func (b *batch) run(args []string) {
	b.ran, b.failed = true, b.start(args) != 0 || b.failed
}

func xargs(c *command) error {
	most, err := c.count("n", math.MaxInt)
	if err != nil {
		return err
	}
	b := batch{command: c, words: c.operands, most: most}
	if len(b.words) == 0 {
		b.words = []string{"echo"}
	}
	if _, err := c.Shell.Locate(c.Call, b.words[0]); err != nil && !c.has("I") {
		c.report(fmt.Errorf("%s: command not found", b.words[0]))
		return exitStatus(127)
	}
	add := b.add
	if c.has("I") {
		add = func(item string) { b.run(fillIn(b.words, c.value("I", ""), item)) }
	}
	separator, _ := unescapeAll(c.value("d", "\n"))
	if c.has("0") {
		separator = "\x00"
	} else if len(separator) != 1 {
		return errors.New("the delimiter must be one ASCII character")
	}
	err = c.read("-", func(r io.Reader) error { return c.eachItem(newScanner(r, separator[0]), separator, add) })
	if b.flush(); err == nil && !b.ran && !c.has("r") && !c.has("I") {
		b.run(b.words)
	}
	if err == nil && b.failed {
		return exitStatus(123)
	}
	return err
}

func (c *command) eachItem(scanner *bufio.Scanner, separator string, use func(string)) error {
	for scanner.Scan() {
		items := []string{strings.TrimSuffix(scanner.Text(), separator)}
		if !c.has("0") && !c.has("d") {
			var err error
			if items, err = splitItems(strings.TrimSuffix(items[0], "\r"), c.has("I")); err != nil {
				return err
			}
		}
		for _, item := range items {
			use(item)
		}
	}
	return scanError(scanner)
}

// splitItems reads a line's quotes and backslashes and, unless it is to stay whole, splits it at blanks.
func splitItems(line string, whole bool) (items []string, err error) {
	for {
		if line = strings.TrimLeft(line, " \t"); line == "" {
			return items, nil
		}
		var item strings.Builder
		for line != "" && (whole || line[0] != ' ' && line[0] != '\t') {
			piece, rest := line[:1], line[1:]
			if piece == `'` || piece == `"` {
				var closed bool
				if piece, rest, closed = strings.Cut(rest, piece); !closed {
					return nil, errors.New("a quote is not closed: use -0 or -d to take quotes as they are")
				}
			} else if piece == `\` && rest != "" {
				piece, rest = rest[:1], rest[1:]
			}
			item.WriteString(piece)
			line = rest
		}
		items = append(items, item.String())
	}
}

func env(c *command) error {
	var pairs []string
	if !c.has("i") {
		pairs = c.Shell.Exported(c.Env)
	}
	for _, name := range c.values("u") {
		unset := expand.ListEnviron(name + "=")
		pairs = slices.DeleteFunc(pairs, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return unset.Get(name).IsSet() // which knows where case does not count
		})
	}
	args := c.operands
	for len(args) > 0 && strings.Contains(args[0], "=") {
		pairs, args = append(pairs, args[0]), args[1:]
	}
	call := *c.Call
	call.Env = expand.ListEnviron(pairs...)
	if len(args) == 0 {
		args = []string{"printenv"}
	} else if path, _ := c.Shell.Locate(c.Call, args[0]); !call.Env.Get("PATH").IsSet() {
		args[0] = cmp.Or(path, args[0])
	}
	return exitStatus(c.Shell.Run(&call, args))
}

func printEnv(c *command) error {
	if len(c.operands) == 0 {
		for _, pair := range c.Shell.Exported(c.Env) {
			c.print(pair, "\n")
		}
	}
	for _, name := range c.operands {
		if v := c.Env.Get(name); v.Exported && v.IsSet() {
			c.print(v.Str, "\n")
		} else {
			c.status = 1
		}
	}
	return nil
}

func which(c *command) error {
	return c.eachOperand(func(name string) error {
		if path, err := c.Shell.Locate(c.Call, name); err == nil {
			c.print(cmp.Or(filepath.ToSlash(path), name), "\n")
		} else {
			c.status = 1
		}
		return nil
	})
}
