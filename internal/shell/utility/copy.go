package utility

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// eachTransfer gives cp and mv each source, and the path that it goes to.
func (c *command) eachTransfer(do func(source *node, target string) error) error {
	if err := c.needs(2, -1); err != nil {
		return err
	}
	sources, last := c.operands[:len(c.operands)-1], c.operands[len(c.operands)-1]
	info, err := c.stat(last)
	into := err == nil && info.IsDir()
	if !into && len(sources) > 1 {
		return fmt.Errorf("%s is not a folder", last)
	}
	written := map[string]bool{}
	return c.each(sources, func(name string) error {
		source, err := c.nodeAt(name)
		if err != nil {
			return err
		}
		target := last
		if into {
			target = join(last, filepath.Base(name))
		} else if strings.HasSuffix(last, "/") && !source.info.IsDir() {
			return fmt.Errorf("%s is not a folder", last)
		}
		if written[target] && !source.info.IsDir() {
			return fmt.Errorf("%s would replace %s, which was just put there", name, target)
		}
		written[target] = true
		if source.info.IsDir() && c.isInside(target, source.info) {
			return fmt.Errorf("%s cannot go inside itself", name)
		}
		if c.has("v") {
			fmt.Fprintf(c.out, "'%s' -> '%s'\n", name, target)
		}
		return do(source, target)
	})
}

// isInside reports whether path is below the folder.
func (c *command) isInside(path string, folder fs.FileInfo) bool {
	path = filepath.Dir(filepath.Clean(c.Abs(path)))
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, folder) {
			return true
		} else if path == filepath.Dir(path) {
			return false
		}
	}
}

func (c *command) spares(target string) bool {
	_, err := c.lstat(target)
	return err == nil && c.has("n")
}

func copyFiles(c *command) error {
	return c.eachTransfer(func(source *node, target string) (err error) {
		if !c.has("r") && !c.has("a") {
			if source.info, err = c.stat(source.path); err != nil {
				return err
			} else if source.info.IsDir() {
				return fmt.Errorf("%s is a folder: copy it with -r", source.path)
			}
		}
		return c.copyTree(source, target, c.has("a") || c.has("p"))
	})
}

// copyOf is where a node under source goes.
func copyOf(n, source *node, target string) string {
	if n == source {
		return target
	}
	return join(target, strings.TrimPrefix(n.path, join(source.path, "")))
}

func (c *command) copyTree(source *node, target string, preserve bool) error {
	return c.walk(source, func(n *node) error {
		switch to := copyOf(n, source, target); {
		case n.info.IsDir():
			return c.change(to, func(path string) error {
				if info, err := os.Stat(path); err == nil && info.IsDir() {
					return nil
				}
				return os.Mkdir(path, n.info.Mode().Perm()|0o700)
			})
		case c.spares(to):
			n.pruned = true
			return nil
		case n.info.Mode()&fs.ModeSymlink != 0:
			link, err := os.Readlink(c.Abs(n.path))
			if n.pruned = true; err != nil {
				return err
			}
			return c.change(to, func(path string) error { return os.Symlink(link, path) })
		default:
			return c.copyContent(n.path, to, n.info)
		}
	}, func(n *node) error {
		if !preserve || n.pruned {
			return nil
		}
		return c.change(copyOf(n, source, target), func(path string) error {
			return errors.Join(os.Chtimes(path, time.Time{}, n.info.ModTime()), os.Chmod(path, n.info.Mode().Perm()))
		})
	})
}

func (c *command) copyContent(source, target string, info fs.FileInfo) error {
	if existing, err := c.stat(target); err == nil && os.SameFile(existing, info) {
		return fmt.Errorf("%s and %s are the same file", source, target)
	}
	return c.read(c.Abs(source), func(r io.Reader) error {
		file, err := c.Shell.Open(c.Call, target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
		if errors.Is(err, fs.ErrPermission) && c.has("f") && c.discard(target, os.Remove) == nil {
			file, err = c.Shell.Open(c.Call, target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
		}
		if err != nil {
			return err
		}
		_, err = io.Copy(file, r)
		return errors.Join(err, file.Close())
	})
}

func move(c *command) error {
	return c.eachTransfer(func(source *node, target string) error {
		if c.spares(target) {
			return nil
		}
		from, to := c.Abs(source.path), c.Abs(target)
		if err := c.Shell.Displace(from, to); err != nil {
			return err
		}
		err := os.Rename(from, to)
		const otherDrive = syscall.Errno(17) // ERROR_NOT_SAME_DEVICE
		if !errors.Is(err, syscall.EXDEV) && (runtime.GOOS != "windows" || !errors.Is(err, otherDrive)) {
			return err
		}
		// The source goes only once all of it has arrived.
		if err := c.copyTree(source, target, true); err != nil || c.status != 0 {
			return err
		}
		return os.RemoveAll(from)
	})
}
