package files

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"ax/engine/failure"
	"ax/tools"
)

const (
	mostMapLines   = 200
	mostMapEntries = 200_000
)

type mapArgs struct {
	Path  string `json:"path" path:"read" default:"."`
	Depth int    `json:"depth" default:"3"`
}

type mapResult struct {
	Text  string `json:"text"`
	Files int    `json:"files"`
	Bytes int64  `json:"bytes"`
}

// node is an entry of the map. A folder's totals cover every depth.
type node struct {
	entry
	files    int
	bytes    int64
	children []*node
	shown    int // how many of the children
}

func folderMap(ctx context.Context, call *tools.Call, args mapArgs) (*mapResult, error) {
	if args.Depth < 1 {
		return nil, failure.New(failure.Input, "depth must be 1 or more")
	}
	var (
		mutex      sync.Mutex
		nodes      []*node
		incomplete bool
	)
	visit := func(e entry) bool {
		n := &node{entry: e}
		if e.kind == fileEntry {
			if info, err := call.Stat(e.abs); err == nil {
				n.files, n.bytes = 1, info.Size()
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		nodes = append(nodes, n)
		incomplete = len(nodes) > mostMapEntries
		return !incomplete
	}
	w := walker{call: call, newVisitor: func() func(entry) bool { return visit }}
	if err := w.walk(ctx, args.Path); err != nil {
		return nil, err
	}
	root := buildTree(nodes)
	root.choose(args.Depth)
	var out strings.Builder
	root.print(&out, call.Rel(args.Path), "")
	if incomplete {
		fmt.Fprintf(&out, "(stopped after %d entries: the totals are too low)\n", mostMapEntries)
	}
	if unread := w.unread(); unread != "" {
		fmt.Fprintf(&out, "(could not read %s)\n", unread)
	}
	return &mapResult{out.String(), root.files, root.bytes}, nil
}

func buildTree(nodes []*node) *node {
	if len(nodes) == 1 && nodes[0].depth == 0 {
		return nodes[0]
	}
	slices.SortFunc(nodes, func(a, b *node) int { return compareEntries(a.entry, b.entry) })
	folders := map[string]*node{".": {entry: entry{kind: folderEntry}}}
	for _, n := range nodes {
		parent := folders[path.Dir(n.rel)]
		parent.children = append(parent.children, n)
		if n.kind == folderEntry {
			folders[n.rel] = n
		}
	}
	for _, n := range slices.Backward(nodes) {
		parent := folders[path.Dir(n.rel)]
		parent.files += n.files
		parent.bytes += n.bytes
	}
	return folders["."]
}

// choose shares out the lines: shallow entries first, and evenly among the folders of a level.
func (n *node) choose(depth int) {
	left := mostMapLines - 1
	for level := []*node{n}; depth > 0 && len(level) > 0; depth-- {
		var next []*node
		for _, folder := range level {
			slices.SortStableFunc(folder.children, func(a, b *node) int { return rank(a) - rank(b) })
		}
		for grew := true; grew; {
			grew = false
			for _, folder := range level {
				cost := 1
				if folder.shown == 0 {
					cost++ // its "… more" line
				}
				if folder.shown+1 == len(folder.children) {
					cost--
				}
				if folder.shown < len(folder.children) && cost <= left {
					next = append(next, folder.children[folder.shown])
					folder.shown++
					left -= cost
					grew = true
				}
			}
		}
		level = next
	}
}

// rank puts folders first, so that a cut hides files rather than whole subtrees.
func rank(n *node) int {
	if n.kind == folderEntry {
		return 0
	}
	return 1
}

func (n *node) print(out *strings.Builder, name, indent string) {
	size := humanize.Bytes(uint64(n.bytes))
	switch n.kind {
	case fileEntry:
		fmt.Fprintf(out, "%s%s (%s)\n", indent, name, size)
	case folderEntry:
		fmt.Fprintf(out, "%s%s/ (%s, %s)\n", indent, strings.TrimSuffix(name, "/"), english.Plural(n.files, "file", ""), size)
	case otherEntry:
		fmt.Fprintf(out, "%s%s (link or device)\n", indent, name)
	}
	for _, child := range n.children[:n.shown] {
		child.print(out, path.Base(child.rel), indent+"  ")
	}
	if hidden := len(n.children) - n.shown; hidden > 0 && n.shown > 0 {
		fmt.Fprintf(out, "%s  … %d more\n", indent, hidden)
	}
}
