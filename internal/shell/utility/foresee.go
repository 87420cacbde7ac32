package utility

import (
	"bufio"
	"io"
	"slices"
)

// Foresight is told what a command would change. The paths are absolute.
type Foresight interface {
	// Changes is for one file or folder.
	Changes(path string) error
	// Displaces is for a file or a whole folder that is moved or, if to is "", removed.
	Displaces(from, to string) error
}

// Foresee tells what the system's program of this name would change, and changes nothing.
// It tells nothing of a command line that the utility could not run, and fails only if seer does.
func Foresee(call *Call, name string, args []string, seer Foresight) (err error) {
	if !slices.Contains([]string{"rm", "rmdir", "mv", "cp", "mkdir", "touch", "tee", "sed"}, name) {
		return nil
	}
	quiet := *call
	quiet.Stderr = silent{call.Stderr} // the program says what is wrong
	c := &command{Call: &quiet, name: name, out: bufio.NewWriter(io.Discard)}
	understood := c.parse(define(name).options, args) == nil
	if !understood {
		return nil
	}
	tell := func(seen error) error {
		if err == nil {
			err = seen
		}
		return seen
	}
	switch name {
	case "mv":
		_ = c.eachTransfer(func(source *node, target string) error {
			return tell(seer.Displaces(c.Abs(source.path), c.Abs(target)))
		})
	case "cp":
		_ = c.eachTransfer(func(source *node, target string) error {
			source.pruned = !c.has("r") && !c.has("a")
			return c.walk(source, func(n *node) error { return tell(seer.Changes(c.Abs(copyOf(n, source, target)))) }, nil)
		})
	case "rm", "rmdir":
		_ = c.each(c.operands, func(name string) error { return tell(seer.Displaces(c.Abs(name), "")) })
	case "sed":
		if !c.has("e") && len(c.operands) > 0 {
			c.operands = c.operands[1:]
		}
		if !c.has("i") {
			return nil
		}
		fallthrough
	default:
		_ = c.each(c.operands, func(name string) error { return tell(seer.Changes(c.Abs(name))) })
	}
	return err
}

type silent struct{ Output }

func (silent) Write(data []byte) (int, error) { return len(data), nil }
