package index

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"

	"ax/internal/launcher/fuzzy"
)

const noParent = math.MaxUint32

type kind = uint8

const (
	removed kind = iota
	isFile
	isFolder
)

// table holds the entries in columns, so that a search reads little and a load parses nothing.
// Entries are only appended, and a folder comes before what is in it.
type table struct {
	signs    []fuzzy.Sign
	folders  []folder
	parents  []uint32 // indexes of folders
	nameEnds []uint32
	keyEnds  []uint32
	keys     fuzzy.Key
	names    []byte // a root's is its whole path
	kinds    []kind

	live int
}

type folder struct {
	modified     int64 // when it was listed; 0 if it has not been
	entry, depth uint32
}

func span(ends []uint32, entry uint32) (from, to uint32) {
	if entry > 0 {
		from = ends[entry-1]
	}
	return from, ends[entry]
}

func (t *table) name(entry uint32) []byte {
	from, to := span(t.nameEnds, entry)
	return t.names[from:to]
}

func (t *table) key(entry uint32) fuzzy.Key {
	from, to := span(t.keyEnds, entry)
	return t.keys[from:to]
}

func (t *table) path(entry uint32) string { return string(t.appendPath(make([]byte, 0, 128), entry)) }

func (t *table) appendPath(path []byte, entry uint32) []byte {
	if parent := t.parents[entry]; parent != noParent {
		if path = t.appendPath(path, t.folders[parent].entry); path[len(path)-1] != filepath.Separator {
			path = append(path, filepath.Separator)
		}
	}
	return append(path, t.name(entry)...)
}

// folderOf is the index in folders of an entry that is one.
func (t *table) folderOf(entry uint32) uint32 {
	at, _ := slices.BinarySearchFunc(t.folders, entry, func(f folder, entry uint32) int { return cmp.Compare(f.entry, entry) })
	return uint32(at)
}

func (t *table) add(parent uint32, name string, k kind) (entry uint32) {
	entry, shown, depth := uint32(len(t.kinds)), name, uint32(0)
	if parent == noParent {
		shown = filepath.Base(name)
	} else {
		depth = t.folders[parent].depth + 1
	}
	from := len(t.keys)
	t.keys, t.names = t.keys.Append(shown), append(t.names, name...)
	t.keyEnds, t.nameEnds = append(t.keyEnds, uint32(len(t.keys))), append(t.nameEnds, uint32(len(t.names)))
	t.signs = append(t.signs, fuzzy.SignOf(t.keys[from:], shown, int(depth)))
	t.parents, t.kinds = append(t.parents, parent), append(t.kinds, k)
	if t.live++; k == isFolder {
		t.folders = append(t.folders, folder{entry: entry, depth: depth})
	}
	return entry
}

// compacted is a copy without the removed entries.
func (t *table) compacted() *table {
	fresh, moved := &table{}, make([]uint32, len(t.folders))
	for entry, k := range t.kinds {
		if k == removed {
			continue
		}
		parent := t.parents[entry]
		if parent != noParent {
			parent = moved[parent]
		}
		if fresh.add(parent, string(t.name(uint32(entry))), k); k == isFolder {
			old, now := t.folderOf(uint32(entry)), len(fresh.folders)-1
			moved[old], fresh.folders[now].modified = uint32(now), t.folders[old].modified
		}
	}
	return fresh
}
