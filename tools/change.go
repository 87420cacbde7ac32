package tools

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ax/internal/atomicfile"
)

// WriteFile replaces a file, all at once or not at all, and makes its folder if need be.
func (c *Call) WriteFile(path string, write func(io.Writer) error) error {
	reached, err := c.reachToChange(path)
	switch {
	case err != nil:
		return err
	case c.Guard == nil:
		return c.explain(path, atomicfile.Write(reached, write))
	}
	return c.explain(path, c.inParent(reached, true, func(folder *os.Root, name string) error { return atomicfile.WriteIn(folder, name, write) }))
}

// AppendFile adds to the end of a file, and makes it and its folder if need be.
func (c *Call) AppendFile(path string, data []byte) error {
	reached, err := c.reachToChange(path)
	switch {
	case err != nil:
		return err
	case c.Guard == nil:
		return c.explain(path, atomicfile.Append(reached, data))
	}
	return c.explain(path, c.inParent(reached, true, func(folder *os.Root, name string) error { return atomicfile.AppendIn(folder, name, data) }))
}

func (c *Call) reachToChange(path string) (string, error) {
	reached, err := c.reach(path, Writing)
	if err != nil {
		return "", err
	}
	return reached, c.Changing(reached)
}

// Mkdir makes a folder, with those above it. One that exists is no error.
func (c *Call) Mkdir(path string) error {
	reached, err := c.reachToChange(path)
	if err != nil {
		return err
	}
	return c.explain(path, c.makeFolder(reached))
}

func (c *Call) makeFolder(reached string) error {
	if c.Guard == nil {
		return os.MkdirAll(reached, 0o777)
	}
	folder, err := c.pin(reached, true)
	if err != nil {
		return err
	}
	return folder.Close()
}

// Remove deletes a file, an empty folder, or a link but not its target.
func (c *Call) Remove(path string) error {
	entry, err := c.reachEntry(path)
	if err == nil {
		err = c.Changing(entry)
	}
	if err != nil {
		return err
	}
	return c.explain(path, c.inParent(entry, false, (*os.Root).Remove))
}

// Foretell tells undo of the many paths that are about to be renamed or removed, so that it saves them with one sync.
func (c *Call) Foretell(paths []string) (err error) {
	if c.PreserveAhead == nil {
		return nil
	}
	entries := make([]string, len(paths))
	for i, path := range paths {
		if entries[i], err = c.reachEntry(path); err != nil {
			return err
		}
	}
	return c.PreserveAhead(entries)
}

// Rename moves a file, a link or a whole folder, replacing a file at to, and makes to's folder if need be.
// It moves nothing unless all that is in a folder may be changed, in both places.
func (c *Call) Rename(from, to string) error {
	source, err := c.reachEntry(from)
	if err != nil {
		return err
	}
	target, err := c.reachEntry(to)
	if err != nil {
		return err
	}
	var changed []string
	if err := filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		below := strings.TrimPrefix(path, source)
		for _, side := range []string{c.Abs(from), c.Abs(to)} {
			if err == nil {
				_, err = c.reachEntry(side + below)
			}
		}
		if err == nil && entry.IsDir() && below == "" {
			changed = append(changed, path+string(filepath.Separator)) // undo saves it all at once
		}
		changed = append(changed, path, target+below)
		return err
	}); err != nil {
		return c.explain(from, err)
	}
	for _, path := range changed {
		if err := c.Changing(path); err != nil {
			return err
		}
	}
	if err := c.makeFolder(filepath.Dir(target)); err != nil {
		return c.explain(to, err)
	}
	return c.explain(from, c.move(source, target))
}

func (c *Call) move(source, target string) error {
	from, fromInside := c.inWorkspace(source)
	to, toInside := c.inWorkspace(target)
	if !fromInside || !toInside {
		return os.Rename(source, target)
	}
	workspace, err := os.OpenRoot(c.Confine.Workspace)
	if err != nil {
		return err
	}
	defer workspace.Close()
	return workspace.Rename(from, to)
}

// reachEntry is reach for a change to a folder's entry, which may itself be a link.
func (c *Call) reachEntry(path string) (string, error) {
	if _, err := c.reach(path, Writing); err != nil {
		return "", err
	}
	stored := c.Locate(path)
	entry := filepath.Join(Follow(filepath.Dir(stored)), filepath.Base(stored))
	return entry, c.Allow(entry, Writing)
}
