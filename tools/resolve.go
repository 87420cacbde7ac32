package tools

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"ax/internal/atomicfile"
)

const mostLinks = 40

// Resolve is the file that a tool working in dir means by path: absolute, as
// spelled on disk, and without links. It need not exist.
func Resolve(dir, path string) string {
	return Follow((&Call{Dir: dir}).Locate(path))
}

// Follow resolves the links in an absolute path as the OS would, so that ".."
// after a link leaves the link's target. Unlike [filepath.EvalSymlinks] it
// follows Windows junctions and links to files that do not exist yet. It stops,
// without a look, where a link leads to another host.
func Follow(path string) string {
	if isDirect(path) {
		return path
	}
	volume := filepath.VolumeName(path)
	done, rest := volume+separator, path[len(volume):]
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(filepath.ToSlash(rest), "/")
		next := filepath.Join(done, name)
		info, err := os.Lstat(next)
		if err != nil {
			if strings.Contains("/"+rest+"/", "/../") {
				done = next // an earlier command may yet make it, and the rest leads back to what exists
				continue
			}
			return filepath.Join(longNames(done), name, rest)
		}
		target := ""
		if mayLink(info.Mode()) && links < mostLinks {
			target, _ = os.Readlink(next)
		}
		if target == "" {
			done = next
			continue
		}
		links++
		other := filepath.VolumeName(target)
		if other != "" && !strings.HasSuffix(other, ":") && !strings.EqualFold(other, volume) {
			return filepath.Join(target, rest)
		}
		if rest = target[len(other):] + "/" + rest; other != "" {
			volume = other
		}
		if os.IsPathSeparator(rest[0]) {
			done = volume + separator
		}
	}
	return longNames(done)
}

// mayLink includes what Windows calls irregular, as its junctions are.
func mayLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// longNames spells out Windows's aliases, such as PROGRA~1.
func longNames(existing string) string {
	if runtime.GOOS == "windows" && strings.Contains(existing, "~") {
		if long, err := filepath.EvalSymlinks(existing); err == nil {
			return long
		}
	}
	return existing
}

// pin opens a folder whose path had no link in it when the guard judged it. Under
// the workspace it goes down a folder at a time, and fails at any that has become one.
func (c *Call) pin(dir string, create bool) (*os.Root, error) {
	top, below := dir, ""
	if rel, inside := c.inWorkspace(dir); inside {
		top, below = c.Confine.Workspace, rel
	}
	for create && !exists(top) && filepath.Dir(top) != top {
		top, below = filepath.Dir(top), filepath.Join(filepath.Base(top), below)
	}
	root, err := os.OpenRoot(top)
	if err == nil && Follow(top) != top {
		_ = root.Close()
		return nil, &fs.PathError{Op: "open", Path: top, Err: atomicfile.ErrReplaced}
	}
	for name := range strings.SplitSeq(below, separator) {
		if err != nil || name == "" || name == "." {
			break
		}
		outer := root
		root, err = enter(outer, name)
		if create && errors.Is(err, fs.ErrNotExist) {
			if err = outer.Mkdir(name, 0o777); err == nil || errors.Is(err, fs.ErrExist) {
				root, err = enter(outer, name)
			}
		}
		_ = outer.Close()
	}
	return root, err
}

func (c *Call) inWorkspace(path string) (rel string, inside bool) {
	if c.Confine == nil {
		return "", false
	}
	rel, err := filepath.Rel(c.Confine.Workspace, path)
	return rel, err == nil && filepath.IsLocal(rel)
}

func enter(outer *os.Root, name string) (*os.Root, error) {
	root, err := outer.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Confirm(outer, name, func() (fs.FileInfo, error) { return root.Stat(".") }); err != nil {
		_ = root.Close()
		return nil, err
	}
	return root, nil
}

// inParent calls act with the pinned folder that holds a path which reach returned.
func (c *Call) inParent(reached string, create bool, act func(folder *os.Root, name string) error) error {
	dir, name := filepath.Dir(reached), filepath.Base(reached)
	if dir == reached || c.Confine != nil && reached == c.Confine.Workspace {
		dir, name = reached, "."
	}
	folder, err := c.pin(dir, create)
	if err != nil {
		return err
	}
	defer folder.Close()
	return act(folder, name)
}

func (c *Call) openReached(reached string) (file *os.File, err error) {
	if c.Guard == nil {
		return open(reached)
	}
	err = c.inParent(reached, false, func(folder *os.Root, name string) error {
		if file, err = folder.OpenFile(name, readFlags, 0); err != nil {
			return err
		}
		if err = atomicfile.Confirm(folder, name, file.Stat); err != nil {
			_ = file.Close()
		}
		return err
	})
	return file, err
}
