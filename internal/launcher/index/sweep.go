package index

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/internal/launcher/fuzzy"
)

// reach is how much a sweep looks at.
type reach int

const (
	activeFolders  reach = iota // those that changed last, if they have changed again
	changedFolders              // all whose time has changed
	everyFolder                 // FAT and some shares do not keep a folder's time
)

const (
	mostActive = 500
	coarseTime = 2 * time.Second // a file system's clock may tick no faster
)

// sweep brings the index up to date, the folders that changed last first. It calls changed after each that did.
func (x *Index) sweep(ctx context.Context, how reach, changed func()) error {
	t, began := x.table, time.Now()
	order := make([]uint32, len(t.folders))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortStableFunc(order, func(a, b uint32) int { return cmp.Compare(t.folders[b].modified, t.folders[a].modified) })
	if how == activeFolders {
		order = order[:min(len(order), mostActive)]
	}
	// Folders that are found on the way go first, so that a new one fills at once; but not before a root has had its turn.
	for found := uint32(len(t.folders)); len(order) > 0 || int(found) < len(t.folders); {
		next := found
		if int(found) == len(t.folders) || len(order) > 0 && t.folders[order[0]].depth == 0 {
			next, order = order[0], order[1:]
		} else {
			found++
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if x.refresh(next, how == everyFolder) {
			changed()
		}
	}
	if how != activeFolders {
		x.swept = began
	}
	return nil
}

// refresh lists a folder again if it has changed. One that cannot be reached for now keeps its entries.
func (x *Index) refresh(number uint32, always bool) (changed bool) {
	t := x.table
	f := t.folders[number]
	if t.kinds[f.entry] == removed || f.depth >= mostDepth || f.modified == 0 && t.live >= x.most {
		return false
	}
	path, stat := t.path(f.entry), os.Lstat
	if f.depth == 0 {
		stat = os.Stat
	}
	var modified int64
	var entries []fs.DirEntry
	info, err := stat(path)
	if err == nil {
		if modified = info.ModTime().UnixNano(); modified == f.modified && !always || !info.IsDir() || isPlaceholder(info) {
			return false
		}
		if time.Since(info.ModTime()).Abs() < coarseTime {
			modified-- // it may change again within the same tick, so look once more
		}
		entries, err = os.ReadDir(path)
	}
	if err != nil && !errors.Is(err, fs.ErrPermission) && (f.depth > 0 || !errors.Is(err, fs.ErrNotExist)) {
		return false
	}
	return x.replace(number, path, entries, modified)
}

func (x *Index) replace(number uint32, path string, entries []fs.DirEntry, modified int64) (changed bool) {
	t := x.table
	x.findChildren()
	known := make(map[string]uint32, len(x.children[number]))
	for _, entry := range x.children[number] {
		known[string(t.name(entry))] = entry
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return x.leavesOut(path, e) })
	x.mutex.Lock()
	defer x.mutex.Unlock()
	children := make([]uint32, 0, len(entries))
	for _, e := range entries {
		k := isFile
		if e.IsDir() && !isBundle(e.Name()) {
			k = isFolder
		}
		if entry, ok := known[e.Name()]; ok && t.kinds[entry] == k {
			children = append(children, entry)
			delete(known, e.Name())
		} else if t.live < x.most {
			children, changed = append(children, t.add(number, e.Name(), k)), true
		} else {
			modified = 0 // to be listed again when there is room
		}
	}
	x.findChildren()
	for _, entry := range known {
		x.remove(entry)
		changed = true
	}
	x.unsaved = x.unsaved || changed || t.folders[number].modified != modified
	x.children[number], t.folders[number].modified = children, modified
	return changed
}

// findChildren gives every folder its list in x.children.
func (x *Index) findChildren() {
	t, isFirst := x.table, x.children == nil
	x.children = append(x.children, make([][]uint32, len(t.folders)-len(x.children))...)
	if !isFirst {
		return
	}
	for entry, parent := range t.parents {
		if parent != noParent && t.kinds[entry] != removed {
			x.children[parent] = append(x.children[parent], uint32(entry))
		}
	}
}

func (x *Index) remove(entry uint32) {
	t := x.table
	if t.kinds[entry] == isFolder {
		number := t.folderOf(entry)
		for _, child := range x.children[number] {
			x.remove(child)
		}
		x.children[number], t.folders[number].modified = nil, 0
	}
	t.kinds[entry], t.signs[entry] = removed, fuzzy.Sign{}
	t.live--
}

func (x *Index) leavesOut(parent string, e fs.DirEntry) bool {
	name := e.Name()
	if name[0] == '.' || strings.HasPrefix(name, "~$") || name == "node_modules" || name == "__pycache__" || isHidden(e) {
		return true
	}
	for _, pattern := range x.scope.Exclude {
		if matches, _ := filepath.Match(plain(pattern), plain(name)); matches {
			return true
		}
	}
	return e.IsDir() && slices.Contains(x.scope.Folders, filepath.Join(parent, name)) // it is listed as a root
}

func plain(name string) string { return strings.ToLower(norm.NFC.String(name)) }
