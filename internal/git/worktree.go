package git

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"ax/engine/failure"
	"ax/internal/git/layout"
	"ax/internal/project"
	"ax/tools"
)

// branchPrefix starts the name of a worktree's branch.
const branchPrefix = "ax/"

// Worktree is one that was entered or left.
type Worktree struct {
	Dir    string `json:"dir" doc:"Where to work from now on; absolute"`
	Branch string `json:"branch" doc:"Empty once it is deleted"`
	Kept   bool   `json:"kept" doc:"The worktree's folder exists"`
	Text   string `json:"text"`
}

// at is the same repository, worked from the top of one of its trees.
func (r *Repo) at(top string) *Repo {
	call := *r.call
	call.Dir = top
	return &Repo{Internal: r.Internal, Wary: r.Wary, call: &call, top: top}
}

// Enter makes a worktree on a branch of its own, or goes back to the one of that name.
func (r *Repo) Enter(ctx context.Context, name, base string) (*Worktree, error) {
	name = cmp.Or(strings.TrimPrefix(name, branchPrefix), "work-"+strings.ToLower(rand.Text()[:5]))
	if name[0] == '-' || strings.ContainsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' && c != '_' }) {
		return nil, failure.New(failure.Input, "a worktree's name has only letters, digits, - and _, and %q has more", name)
	}
	if err := checkRef(base); err != nil {
		return nil, err
	}
	place, nested := layout.Split(r.call.Dir)
	if !nested {
		place.Checkout = r.top
		place.Rest, _ = filepath.Rel(r.top, r.call.Dir)
	}
	place.Name = name
	tree := &Worktree{Dir: place.Path(), Branch: branchPrefix + name, Kept: true}
	tree.Text = fmt.Sprintf("Now working in %s, on the branch %s. Changes that were not committed stay in the user's checkout.", tree.Dir, tree.Branch)
	if tools.Follow(place.Tree()) != place.Tree() {
		return nil, failure.New(failure.Denied, "%s is a link, and a worktree would land elsewhere", layout.Folder)
	} else if layout.Shared(place.Tree()) != "" {
		return tree, nil
	}
	start, err := r.read(ctx, "rev-parse", "--quiet", "--verify", cmp.Or(base, "HEAD")+"^{commit}")
	if err != nil && failure.Of(err).Kind == failure.Exit {
		return nil, failure.New(failure.Input, "%s is no commit, and a worktree needs one to start from", cmp.Or(base, "HEAD"))
	} else if err != nil {
		return nil, err
	}
	args := []string{"worktree", "add", "--quiet", "-b", tree.Branch, place.Tree(), start}
	if r.has(ctx, "refs/heads/"+tree.Branch) {
		if args = []string{"worktree", "add", "--quiet", place.Tree(), tree.Branch}; base != "" {
			return nil, failure.New(failure.Input, "the branch %s exists, and cannot start from %s: choose another name", tree.Branch, base)
		}
	}
	home := filepath.Dir(place.Tree())
	if err := cmp.Or(r.call.Touch(), os.MkdirAll(home, 0o777)); err != nil {
		return nil, err
	}
	if err := ignoreAll(home); err != nil {
		return nil, err
	}
	if _, err := r.at(place.Checkout).run(ctx, step{reach: staging, args: args}); err != nil {
		removeIfEmpty(home)
		return nil, err
	}
	// The time of the .git file tells later changes from the checking out.
	now := time.Now()
	return tree, cmp.Or(os.MkdirAll(tree.Dir, 0o777), os.Chtimes(filepath.Join(place.Tree(), ".git"), now, now))
}

// Exit removes the worktree that the repository was opened in, unless something in it would be lost.
func (r *Repo) Exit(ctx context.Context) (*Worktree, error) {
	place, ok := layout.Split(r.call.Dir)
	if !ok || r.top != place.Tree() {
		return nil, failure.New(failure.Input, "%s is not in a worktree that enter_worktree made", r.call.Dir)
	}
	inside, outside := r.at(place.Tree()), r.at(place.Checkout)
	tree := &Worktree{Dir: place.Original(), Kept: true}
	var err error
	if tree.Branch, err = inside.read(ctx, "branch", "--show-current"); err != nil {
		return nil, err
	}
	unsaved, err := inside.unsaved(ctx)
	if err != nil {
		return nil, err
	}
	if tree.Branch == "" {
		unsaved = append(unsaved, "commits that are on no branch")
	}
	if tree.Text = "Back in " + tree.Dir + ". "; len(unsaved) > 0 {
		tree.Text += fmt.Sprintf("The worktree %s is kept, as it holds work that is not committed: %s", place.Tree(), strings.Join(unsaved[:min(10, len(unsaved))], ", "))
		return tree, nil
	}
	if _, err := inside.run(ctx, step{reach: keeping, args: []string{"worktree", "remove", place.Tree()}, from: place.Checkout}); err != nil {
		tree.Text += fmt.Sprintf("The worktree %s is kept: %v", place.Tree(), err)
		return tree, context.Cause(ctx)
	}
	removeIfEmpty(filepath.Dir(place.Tree()))
	if tree.Kept = false; tree.Branch == branchPrefix+place.Name {
		if _, unmerged := outside.run(ctx, step{reach: keeping, args: []string{"branch", "--delete", tree.Branch}}); unmerged == nil {
			tree.Branch, tree.Text = "", tree.Text+"The worktree and its branch are removed: they held nothing new."
			return tree, nil
		}
	}
	tree.Text += "The worktree is removed, and its commits are on the branch " + tree.Branch + "."
	return tree, nil
}

// unsaved lists what no commit holds. That takes in ignored files, but for what a build makes again.
func (r *Repo) unsaved(ctx context.Context) (paths []string, err error) {
	listed, err := r.read(ctx, "status", "--porcelain", "--no-renames", "--ignored=matching", "--untracked-files=normal", "--ignore-submodules=dirty")
	for _, line := range lines(listed) {
		name := unquoted(line[3:])
		folders := strings.Split(path.Dir(name), "/")
		if line[:2] != "!!" || !slices.ContainsFunc(folders, project.IsOutput) && !slices.ContainsFunc(folders, project.IsDependencies) {
			paths = append(paths, name)
		}
	}
	return paths, err
}

// ignoreAll goes past undo, which would otherwise take the file back and leave the worktrees in git status.
func ignoreAll(home string) error {
	file, err := os.OpenFile(filepath.Join(home, ".gitignore"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString("*\n")
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name()) // an empty one would stay for good
	}
	return err
}

func removeIfEmpty(home string) {
	if entries, _ := os.ReadDir(home); len(entries) == 1 && os.Remove(filepath.Join(home, ".gitignore")) == nil {
		_ = os.Remove(home) // git does not see an empty folder
	}
}
