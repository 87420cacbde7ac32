package utility

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// eachOperand is each, for a utility that needs at least one.
func (c *command) eachOperand(do func(name string) error) error {
	if err := c.needs(1, -1); err != nil {
		return err
	}
	return c.each(c.operands, do)
}

func remove(c *command) error {
	if c.has("f") && len(c.operands) == 0 {
		return nil
	}
	return c.eachOperand(func(name string) error {
		n, err := c.nodeAt(name)
		path, base := filepath.Clean(c.Abs(name)), filepath.Base(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) && c.has("f"):
			return nil
		case err != nil:
			return err
		case base == "." || base == ".." || path == filepath.Dir(path):
			return fmt.Errorf("refusing to remove %s", name)
		case n.info.IsDir() && !c.has("r") && !c.has("d"):
			return fmt.Errorf("%s is a folder: remove it with -r", name)
		case c.has("r"):
			err = c.discard(name, os.RemoveAll)
		default:
			err = c.discard(name, os.Remove)
		}
		if err == nil && c.has("v") {
			fmt.Fprintf(c.out, "removed '%s'\n", name)
		}
		return err
	})
}

func makeFolders(c *command) error {
	mkdir := os.Mkdir
	if c.has("p") {
		mkdir = os.MkdirAll
	}
	return c.eachOperand(func(name string) error {
		return c.change(name, func(path string) error { return mkdir(path, 0o777) })
	})
}

func removeFolders(c *command) error {
	return c.eachOperand(func(name string) error {
		if n, err := c.nodeAt(name); err == nil && !n.info.IsDir() {
			return fmt.Errorf("%s is not a folder", name)
		}
		return c.discard(name, os.Remove)
	})
}

func touch(c *command) error {
	when, err := c.chosenTime(time.Local)
	if err != nil {
		return err
	}
	return c.eachOperand(func(name string) error {
		if _, err := c.stat(name); err != nil {
			if c.has("c") {
				return nil
			}
			file, err := c.create(name, 0)
			if err != nil {
				return err
			}
			file.Close()
		}
		return c.change(name, func(path string) error { return os.Chtimes(path, when, when) })
	})
}

// changeMode reads its own options, since a mode such as -x looks like one.
func changeMode(c *command) error {
	recursive := len(c.operands) > 0 && c.operands[0] == "-R"
	if recursive {
		c.operands = c.operands[1:]
	}
	if err := c.needs(2, -1); err != nil {
		return err
	}
	spec := c.operands[0]
	if _, err := applyMode(spec, 0); err != nil {
		return err
	}
	return c.each(c.operands[1:], func(name string) error {
		info, err := c.stat(name)
		if err != nil {
			return err
		}
		return c.walk(&node{path: name, info: info, pruned: !recursive}, func(n *node) error {
			if n.info.Mode()&fs.ModeSymlink != 0 {
				return nil
			}
			mode, _ := applyMode(spec, n.info.Mode().Perm())
			return c.change(n.path, func(path string) error { return os.Chmod(path, mode) })
		}, nil)
	})
}

func applyMode(spec string, mode fs.FileMode) (fs.FileMode, error) {
	if octal, err := strconv.ParseUint(spec, 8, 9); err == nil {
		return fs.FileMode(octal), nil
	}
	masks := map[rune]fs.FileMode{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777, 'r': 0o444, 'w': 0o222, 'x': 0o111}
	union := func(letters string) (bits fs.FileMode) {
		for _, letter := range letters {
			bits |= masks[letter]
		}
		return bits
	}
	for clause := range strings.SplitSeq(spec, ",") {
		action := strings.TrimLeft(clause, "ugoa")
		if action == "" || !strings.Contains("+-=", action[:1]) || strings.Trim(action[1:], "rwx") != "" {
			return 0, fmt.Errorf("unsupported option or mode %q: write it like 644, +x or go-w", spec)
		}
		const usualUmask = 0o022
		who := union(clause[:len(clause)-len(action)])
		bits := union(action[1:]) & cmp.Or(who, 0o777&^usualUmask)
		switch action[0] {
		case '+':
			mode |= bits
		case '-':
			mode &^= bits
		default:
			mode = mode&^cmp.Or(who, 0o777) | bits
		}
	}
	return mode, nil
}

func makeTemporary(c *command) error {
	if err := c.needs(0, 1); err != nil {
		return err
	}
	template := append(c.operands, "tmp.XXXXXXXXXX")[0]
	end := strings.LastIndex(template, "XXX") + len("XXX")
	if end < len("XXX") {
		return fmt.Errorf("the template %q needs XXX", template)
	}
	prefix := strings.TrimRight(template[:end], "X")
	random := rand.Text()
	name := prefix + random[:min(end-len(prefix), len(random))] + template[end:] + c.value("suffix", "")
	if len(c.operands) == 0 || c.has("p") || c.has("t") {
		name = join(filepath.ToSlash(cmp.Or(c.value("p", ""), c.Env.Get("TMPDIR").Str, os.TempDir())), name)
	}
	if c.has("d") {
		if err := c.change(name, func(path string) error { return os.Mkdir(path, 0o700) }); err != nil {
			return err
		}
	} else if file, err := c.Shell.Open(c.Call, name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	} else {
		file.Close()
	}
	c.print(name, "\n")
	return nil
}
