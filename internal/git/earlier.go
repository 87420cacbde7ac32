package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/internal/project"
)

// Rewind is a [project.Rewind] to the commit that HEAD was on at a time.
func (r *Repo) Rewind(since time.Time) project.Rewind {
	return func(ctx context.Context, changed []string, into string) error {
		commit, err := r.headAt(ctx, since)
		if err != nil {
			return err
		}
		listed, err := r.read(ctx, "ls-tree", "-r", "--name-only", commit)
		if err != nil {
			return err
		}
		slices.Sort(changed)
		var names []string
		for _, line := range lines(listed) {
			name := unquoted(line)
			if _, isChanged := slices.BinarySearch(changed, name); (isChanged || r.wentSince(name, since)) && r.mayRead(name) {
				names = append(names, name)
			}
		}
		return r.extract(ctx, commit, names, into)
	}
}

// headAt leaves out the commits that were made since, which may be the agent's.
func (r *Repo) headAt(ctx context.Context, since time.Time) (string, error) {
	moves, err := r.read(ctx, "log", "--walk-reflogs", "--max-count=200", "--date=unix", "--format=%H %gd", "HEAD", "--")
	commit := "HEAD"
	for _, move := range lines(moves) {
		var at int64
		if _, err := fmt.Sscanf(move, "%s HEAD@{%d}", &commit, &at); err != nil || at <= since.Unix() {
			break
		}
	}
	return commit, err
}

// wentSince reports whether a file is missing from a folder that has changed since.
func (r *Repo) wentSince(name string, since time.Time) bool {
	for path := r.call.Abs(name); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil {
			return path != r.call.Abs(name) && info.ModTime().After(since)
		}
	}
	return false
}

// extract goes through an index of its own, so that the user's stays as it is.
func (r *Repo) extract(ctx context.Context, commit string, names []string, into string) error {
	if len(names) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "ax-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	own := r.at(r.call.Dir)
	own.top, own.call.Env = r.top, append(slices.Clip(own.call.Env), "GIT_INDEX_FILE="+filepath.Join(scratch, "index"))
	files := filepath.Join(scratch, "files")
	for _, s := range []step{
		{reach: keeping, args: []string{"read-tree", "--no-sparse-checkout", commit}, settings: []string{"core.splitIndex=false"}},
		{reach: keeping, args: []string{"checkout-index", "-z", "--stdin", "--prefix=" + filepath.ToSlash(files) + "/"}, stdin: strings.Join(names, "\x00")},
	} {
		if _, err := own.run(ctx, s); err != nil {
			return err
		}
	}
	below, _ := filepath.Rel(r.top, r.call.Dir)
	target, err := os.OpenRoot(into)
	if err != nil {
		return err
	}
	defer target.Close()
	for _, name := range names {
		// Through a Root, as the copy has links to the user's files.
		from := filepath.Join(files, below, name)
		if info, err := os.Lstat(from); err == nil && info.Mode().IsRegular() {
			data, err := os.ReadFile(from)
			if err = cmp.Or(err, target.MkdirAll(filepath.Dir(name), 0o777), target.WriteFile(name, data, info.Mode().Perm())); err != nil {
				return err
			}
		}
	}
	return nil
}
