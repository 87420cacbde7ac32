// Package layout knows where a repository and ax's worktrees of it lie, without starting git.
package layout

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/tools"
)

// Folder holds ax's worktrees, at the top of a checkout. It ignores itself.
const Folder = ".ax-worktrees"

// Top finds the top of the checkout or the worktree that holds dir, and is "" if there is none.
func Top(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Shared is the repository outside top that its .git file leads to. As anyone who can write in top
// could make that file, it is "" unless the repository names the worktree too, or is that of a submodule.
func Shared(top string) string {
	link := filepath.Join(top, ".git")
	own := pathIn(link, "gitdir: ")
	if own == "" {
		return ""
	}
	if filepath.Base(filepath.Dir(own)) == "worktrees" && pathIn(filepath.Join(own, "gitdir"), "") == tools.Follow(link) {
		return filepath.Dir(filepath.Dir(own))
	}
	for outer := Top(filepath.Dir(top)); outer != "" && outer != filepath.Dir(outer); outer = Top(filepath.Dir(outer)) {
		if rel, err := filepath.Rel(filepath.Join(outer, ".git", "modules"), own); err == nil && filepath.IsLocal(rel) {
			return own
		}
	}
	return ""
}

// pathIn reads a small file that holds one path.
func pathIn(file, prefix string) string {
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	data, _ := os.ReadFile(file)
	path, found := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if volume := filepath.VolumeName(path); !found || len(volume) > len("C:") && !strings.EqualFold(filepath.Clean(volume), filepath.VolumeName(file)) {
		return "" // a look at another host's share would send it the user's credentials
	}
	return tools.Resolve(filepath.Dir(file), path)
}

// Place is a path in one of ax's worktrees.
type Place struct {
	Checkout string // the top of the user's checkout
	Name     string
	Rest     string // from the worktree's top
}

// Split goes by the text of an absolute path alone.
func Split(path string) (place Place, inWorktree bool) {
	if !strings.Contains(strings.ToLower(path), Folder) {
		return place, false
	}
	names := strings.Split(filepath.ToSlash(path), "/")
	at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, Folder) })
	if at < 0 || at == len(names)-1 || names[at+1] == "" || names[at+1][0] == '.' {
		return place, false
	}
	return Place{filepath.Clean(strings.Join(names[:at], "/") + "/"), names[at+1], filepath.Join(names[at+2:]...)}, true
}

// Tree is the top of the worktree.
func (p Place) Tree() string { return filepath.Join(p.Checkout, Folder, p.Name) }

// Path is the place itself.
func (p Place) Path() string { return filepath.Join(p.Tree(), p.Rest) }

// Original is the same place in the checkout.
func (p Place) Original() string { return filepath.Join(p.Checkout, p.Rest) }

// Counterparts lists the places that stand for a resolved folder in the worktrees of its checkout.
func Counterparts(dir string) (places []Place) {
	top := Top(dir)
	if top == "" {
		return nil
	}
	rest, _ := filepath.Rel(top, dir)
	entries, _ := os.ReadDir(filepath.Join(top, Folder))
	for _, entry := range entries {
		if p := (Place{top, entry.Name(), rest}); tools.Follow(p.Path()) == p.Path() && Shared(p.Tree()) != "" {
			places = append(places, p)
		}
	}
	return places
}
