package undo

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/tools/files"
)

// The limits of one folder that is saved or watched. MostBytes bounds one file too.
const (
	MostEntries = 100_000
	MostBytes   = 1 << 30
)

// tree is a listing of all that is under a folder, parents first.
type tree struct {
	found   []sighting
	ignored []string
	bytes   int64
	cut     bool // it stopped at MostEntries

	skip func(path string) bool // nil unless what git ignores is left out
}

// listAll leaves nothing out.
func listAll(root string) *tree {
	t := &tree{}
	t.enter(root, files.Ignorer{}, true)
	return t
}

// listWatched leaves out what git ignores now, and what skip names.
func listWatched(w watch, skip func(path string) bool) *tree {
	t := &tree{skip: skip}
	if glance(w.Root).Kind == folder {
		t.enter(w.Root, files.IgnorerAt(w.Dir, w.Root), true)
	}
	return t
}

func (t *tree) tooLarge() bool { return t.cut || t.bytes > MostBytes }

func (t *tree) enter(dir string, rules files.Ignorer, isRoot bool) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.ignored = append(t.ignored, dir)
		return
	}
	if t.skip != nil && !isRoot && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		rules = rules.In(dir)
	}
	for _, e := range entries {
		if t.cut = len(t.found) >= MostEntries; t.cut {
			return
		}
		path := filepath.Join(dir, e.Name())
		isOfficeLock := strings.HasPrefix(e.Name(), "~$")
		if t.skip != nil && (e.Name() == ".git" || isOfficeLock || t.skip(path) || rules.Ignores(path, e.IsDir())) {
			t.ignored = append(t.ignored, path)
			continue
		}
		s := describe(path)
		t.found, t.bytes = append(t.found, sighting{Path: path, State: s}), t.bytes+s.Size
		if s.Kind == folder {
			t.enter(path, rules, false)
		}
	}
}
