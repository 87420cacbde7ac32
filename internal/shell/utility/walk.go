package utility

import (
	"io/fs"
	"strings"
)

// node is a file met on a walk.
type node struct {
	path   string // from what the user typed, with forward slashes after that
	info   fs.FileInfo
	depth  int
	pruned bool // set by a visitor, to keep out of a folder
}

func join(folder, name string) string { return strings.TrimSuffix(folder, "/") + "/" + name }

// children lists a folder by name, without following links.
func (c *command) children(folder *node) ([]*node, error) {
	entries, err := c.Shell.ReadDir(c.Call, folder.path)
	var nodes []*node
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil { // or it has just been removed
			nodes = append(nodes, &node{path: join(folder.path, entry.Name()), info: info, depth: folder.depth + 1})
		}
	}
	return nodes, err
}

// walk calls before and after, which may be nil, around what each folder holds.
// It reports a folder that cannot be read and goes on, but stops on a visitor's error.
func (c *command) walk(n *node, before, after func(*node) error) error {
	err := c.Context.Err()
	if err == nil && before != nil {
		err = before(n)
	}
	if err == nil && n.info.IsDir() && !n.pruned {
		children, readErr := c.children(n)
		c.report(readErr)
		for i := 0; i < len(children) && err == nil; i++ {
			err = c.walk(children[i], before, after)
		}
	}
	if err == nil && after != nil {
		err = after(n)
	}
	return err
}

func (c *command) stat(path string) (fs.FileInfo, error) { return c.Shell.Stat(c.Call, path, true) }

func (c *command) lstat(path string) (fs.FileInfo, error) { return c.Shell.Stat(c.Call, path, false) }

// discard removes a file or a folder, once the shell allows it.
func (c *command) discard(name string, remove func(path string) error) error {
	if err := c.Shell.Displace(c.Abs(name), ""); err != nil {
		return err
	}
	return remove(c.Abs(name))
}

func (c *command) nodeAt(path string) (*node, error) {
	info, err := c.lstat(path)
	return &node{path: path, info: info}, err
}

// change does something to a file, once the shell allows it.
func (c *command) change(name string, do func(path string) error) error {
	path := c.Abs(name)
	if err := c.Shell.Change(path); err != nil {
		return err
	}
	return do(path)
}
