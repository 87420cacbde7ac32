package tools

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Folder is an open folder and the entries that the call may read, in no particular order.
type Folder struct {
	Entries []fs.DirEntry

	call          *Call
	path, reached string // absolute: as it was named, and as it was opened
	file          *os.File
	root          *os.Root // only on Windows, and only under a guard
}

// ReadDir lists a folder, and keeps it open until [Folder.Close].
func (c *Call) ReadDir(path string) (*Folder, error) {
	reached, err := c.reach(path, Reading)
	if err != nil {
		return nil, err
	}
	f := &Folder{call: c, path: c.Abs(path), reached: reached}
	var root *os.Root
	if c.Guard == nil {
		f.file, err = open(reached)
	} else if root, err = c.pin(reached, false); err == nil {
		err = f.hold(root)
	}
	if err != nil {
		return nil, c.explain(path, err)
	}
	return f.list()
}

// ReadDir is a quicker [Call.ReadDir] for an entry that is a folder. It follows no link.
func (f *Folder) ReadDir(name string) (*Folder, error) {
	if err := f.admit(name); err != nil {
		return nil, err
	}
	inner, err := f.openFolder(name)
	if err != nil {
		return nil, f.call.explain(within(f.path, name), err)
	}
	return inner.list()
}

// Open is a quicker [Call.Open] for an entry that is a plain file. It follows no link. Close it exactly once.
func (f *Folder) Open(name string) (io.ReadCloser, error) {
	if err := f.admit(name); err != nil {
		return nil, err
	}
	file, err := f.openFile(name)
	if err != nil {
		return nil, f.call.explain(within(f.path, name), err)
	}
	return file, nil
}

// Close releases the folder. Its entries stay usable.
func (f *Folder) Close() error {
	if f.root != nil {
		_ = f.root.Close()
	}
	return f.file.Close()
}

func (f *Folder) list() (_ *Folder, err error) {
	if f.Entries, err = f.file.ReadDir(-1); err != nil {
		_ = f.Close()
		return nil, f.call.explain(f.path, err)
	}
	if f.call.Guard != nil {
		f.Entries = slices.DeleteFunc(f.Entries, func(entry fs.DirEntry) bool {
			return f.admit(entry.Name()) != nil || mayLink(entry.Type()) && f.call.hides(within(f.path, entry.Name()))
		})
	}
	return f, nil
}

func (f *Folder) admit(name string) error {
	if name == ".." || strings.ContainsAny(name, "/"+separator) {
		return f.call.explain(f.path, &fs.PathError{Err: fs.ErrInvalid})
	}
	if f.call.Guard == nil {
		return nil
	}
	if err := f.call.Guard.Allow(within(f.path, name), Reading); err != nil || f.reached == f.path {
		return err
	}
	return f.call.Guard.Allow(within(f.reached, name), Reading)
}

const separator = string(filepath.Separator)

// within is [filepath.Join] for a clean folder and a plain name.
func within(dir, name string) string { return strings.TrimSuffix(dir, separator) + separator + name }
