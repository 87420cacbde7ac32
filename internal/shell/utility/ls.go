package utility

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func list(c *command) error {
	names := c.operands
	if len(names) == 0 {
		names = []string{"."}
	}
	var files, folders []*node
	for _, name := range names {
		n, err := c.nodeAt(name)
		if c.report(err); err != nil {
			continue
		}
		if target, err := c.stat(name); err == nil && target.IsDir() && !c.has("d") {
			folders = append(folders, n)
		} else {
			files = append(files, n)
		}
	}
	for _, n := range c.ordered(files) {
		c.printEntry(n.path, n)
	}
	started := len(files) > 0
	for folders = c.ordered(folders); len(folders) > 0 && c.Context.Err() == nil; started = true {
		folder := folders[0]
		if started {
			c.print("\n")
		}
		if len(names) > 1 || c.has("R") {
			c.print(folder.path, ":\n")
		}
		folders = append(c.listFolder(folder), folders[1:]...)
	}
	return nil
}

// listFolder returns the folders that are to be listed next.
func (c *command) listFolder(folder *node) (inner []*node) {
	children, err := c.children(folder)
	c.report(err)
	for _, name := range []string{".", ".."} {
		if n, err := c.nodeAt(join(folder.path, name)); err == nil && c.has("a") {
			children = append(children, n)
		}
	}
	for _, n := range c.ordered(children) {
		name := strings.TrimPrefix(n.path, join(folder.path, ""))
		if name[0] == '.' && !c.has("a") && !c.has("A") {
			continue
		}
		if c.printEntry(name, n); c.has("R") && n.info.IsDir() && n.depth > folder.depth {
			inner = append(inner, n)
		}
	}
	return inner
}

func (c *command) ordered(nodes []*node) []*node {
	byTime, bySize := c.has("t"), c.has("S")
	slices.SortFunc(nodes, func(a, b *node) int {
		order := 0
		if byTime {
			order = b.info.ModTime().Compare(a.info.ModTime())
		} else if bySize {
			order = cmp.Compare(b.info.Size(), a.info.Size())
		}
		return cmp.Or(order, strings.Compare(a.path, b.path))
	})
	if c.has("r") {
		slices.Reverse(nodes)
	}
	return nodes
}

func (c *command) printEntry(name string, n *node) {
	if c.has("l") {
		size := strconv.FormatInt(n.info.Size(), 10)
		for scaled, unit := float64(n.info.Size()), 0; c.has("h") && scaled >= 1024; unit++ {
			scaled /= 1024
			size = fmt.Sprintf("%.1f%c", scaled, "KMGTPE"[unit])
		}
		// The columns are the usual nine, though links and owners are not looked up.
		fmt.Fprintf(c.out, "%s 1 - - %10s %s ", n.info.Mode(), size, n.info.ModTime().Format("Jan _2 15:04"))
	}
	if n.info.IsDir() && (c.has("p") || c.has("F")) {
		name += "/"
	}
	c.print(name, "\n")
}
