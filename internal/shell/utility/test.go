package utility

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// condition evaluates test and [.
func condition(c *command) error {
	args := c.operands
	if c.name == "[" {
		if len(args) == 0 || args[len(args)-1] != "]" {
			return errors.New("missing ]")
		}
		args = args[:len(args)-1]
	}
	t := tester{command: c, args: args}
	holds := len(args) > 0 && t.either()
	if t.err == nil && len(t.args) > 0 {
		t.err = fmt.Errorf("unexpected %q: is a variable missing its quotes?", t.args[0])
	}
	if t.err == nil && !holds {
		return exitStatus(1)
	}
	return t.err
}

type tester struct {
	*command
	args []string
	err  error
}

func (t *tester) take(word string) bool {
	found := len(t.args) > 0 && t.args[0] == word
	if found {
		t.args = t.args[1:]
	}
	return found
}

func (t *tester) either() bool {
	holds := t.both()
	for t.take("-o") {
		holds = t.both() || holds
	}
	return holds
}

func (t *tester) both() bool {
	holds := t.primary()
	for t.take("-a") {
		holds = t.primary() && holds
	}
	return holds
}

// primary tries a comparison first, so that an operand which looks like an operator is still an operand.
func (t *tester) primary() bool {
	args := t.args
	binary := []string{"=", "==", "!=", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"}
	switch {
	case len(args) == 0:
		t.err = errors.New("missing operand")
		return false
	case len(args) >= 3 && slices.Contains(binary, args[1]) && (len(args) != 4 || args[0] != "!"):
		t.args = args[3:]
		return t.compare(args[0], args[1], args[2])
	case len(args) > 1 && t.take("!"):
		return !t.primary()
	case len(args) > 2 && t.take("("):
		holds := t.either()
		if !t.take(")") {
			t.err = errors.New("missing )")
		}
		return holds
	case len(args) > 1 && len(args[0]) == 2 && args[0][0] == '-' && strings.Contains("nzvtefdsrwxLhpSbc", args[0][1:]):
		t.args = args[2:]
		return t.unary(args[0][1], args[1])
	}
	t.args = args[1:]
	return args[0] != ""
}

func (t *tester) compare(x, operator, y string) bool {
	switch operator {
	case "=", "==":
		return x == y
	case "!=":
		return x != y
	case "<":
		return x < y
	case ">":
		return x > y
	case "-ot":
		return t.compare(y, "-nt", x)
	case "-nt", "-ef":
		a, errA := t.stat(x)
		b, errB := t.stat(y)
		if operator == "-ef" {
			return errA == nil && errB == nil && os.SameFile(a, b)
		}
		return errA == nil && (errB != nil || a.ModTime().After(b.ModTime()))
	}
	switch order := cmp.Compare(t.integer(x), t.integer(y)); operator {
	case "-eq":
		return order == 0
	case "-ne":
		return order != 0
	case "-lt":
		return order < 0
	case "-le":
		return order <= 0
	case "-gt":
		return order > 0
	default:
		return order >= 0
	}
}

func (t *tester) integer(text string) int64 {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		t.err = fmt.Errorf("%q is not a whole number", text)
	}
	return n
}

func (t *tester) unary(operator byte, operand string) bool {
	stat := t.stat
	switch operator {
	case 'n', 'z':
		return (operand == "") == (operator == 'z')
	case 'v':
		return t.Env.Get(operand).IsSet()
	case 't':
		return false // a step has no terminal
	case 'L', 'h':
		stat = t.lstat
	}
	info, err := stat(t.Abs(operand))
	if err != nil {
		return false
	}
	switch mode := info.Mode(); operator {
	case 'e':
		return true
	case 'f':
		return mode.IsRegular()
	case 'd':
		return mode.IsDir()
	case 's':
		return info.Size() > 0
	case 'L', 'h':
		return mode&fs.ModeSymlink != 0
	case 'p':
		return mode&fs.ModeNamedPipe != 0
	case 'S':
		return mode&fs.ModeSocket != 0
	case 'b', 'c':
		return mode&fs.ModeDevice != 0 && (mode&fs.ModeCharDevice != 0) == (operator == 'c')
	}
	if operator == 'x' && runtime.GOOS == "windows" && !info.IsDir() {
		_, err := t.Shell.Locate(t.Call, t.Abs(operand))
		return err == nil
	}
	return mayAccess(t.Abs(operand), info, 4>>strings.IndexByte("rwx", operator))
}
