package project

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/engine/failure"
	"ax/internal/git/layout"
	"ax/tools"
	"ax/tools/files"
)

const mostSources = 200_000

// Source is an entry of a project's tree.
type Source struct {
	fs.DirEntry
	Path string // absolute
}

// Walk lists the files under a folder that the call may read, and apart from them what is ignored, without entering it.
func Walk(ctx context.Context, call *tools.Call, root string) (sources, ignored []Source, err error) {
	var visit func(dir string, rules files.Ignorer) error
	visit = func(dir string, rules files.Ignorer) error {
		listed, err := call.ReadDir(dir)
		if err != nil {
			return context.Cause(ctx) // a folder that cannot be read is left out
		}
		_ = listed.Close()
		if dir != root && slices.ContainsFunc(listed.Entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
			rules = rules.In(dir)
		}
		slices.SortFunc(listed.Entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		for _, entry := range listed.Entries {
			name, found := entry.Name(), Source{entry, filepath.Join(dir, entry.Name())}
			switch {
			case name == ".git" || name == layout.Folder:
			case IsDependencies(name) || name == "__pycache__" || rules.Ignores(found.Path, entry.IsDir()):
				ignored = append(ignored, found)
			case entry.IsDir():
				err = visit(found.Path, rules)
			case len(sources) == mostSources:
				err = failure.New(failure.Limit, "%s has more than %d files", call.Rel(root), mostSources)
			default:
				sources = append(sources, found)
			}
			if err != nil {
				return err
			}
		}
		return context.Cause(ctx)
	}
	err = visit(root, files.IgnorerAt(call.Dir, root))
	return sources, ignored, err
}

// ChangedSince reports whether the file was written, or put in its place, after a time.
func (s Source) ChangedSince(since time.Time) bool {
	info, err := s.Info()
	return err != nil || info.ModTime().After(since)
}
