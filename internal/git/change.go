package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ax/engine/failure"
)

// Stages reports whether the request changes only the index or a ref, and runs no hook.
func (q Request) Stages() bool {
	return slices.Contains([]string{"add", "unstage", "branch", "tag", "init"}, q.Action)
}

// check refuses an argument that is missing, or that the action would ignore.
func (q Request) check() error {
	is := func(actions ...string) bool { return slices.Contains(actions, q.Action) }
	problem := ""
	switch {
	case q.Ref == "" && is("switch", "merge", "cherry_pick", "revert", "delete_branch"):
		problem = "needs ref"
	case len(q.Paths) == 0 && is("add", "unstage"):
		problem = `needs paths; ["."] is everything`
	case strings.TrimSpace(q.Message) == "" && is("commit"):
		problem = "needs message"
	case len(q.Paths) > 0 && !q.Reads() && !is("add", "unstage", "commit", "stash"):
		problem = "takes no paths"
	case q.Ref != "" && is("commit", "stash"):
		problem = "takes no ref: it works on the current branch"
	case strings.Contains(q.Ref, "..") && !is("diff", "log"), strings.Contains(q.Ref, " ") && is("blame"):
		problem = "takes one branch or commit"
	default:
		return checkRef(q.Ref)
	}
	return failure.New(failure.Input, "%s %s", q.Action, problem)
}

// Preview lists the commands that a request would run.
func (r *Repo) Preview(ctx context.Context, q Request) (string, error) {
	if err := q.check(); err != nil || q.Reads() {
		return step{args: slices.Concat([]string{q.Action}, strings.Fields(q.Ref), q.Paths)}.String(), err
	}
	steps, err := r.plan(ctx, q)
	var text []string
	for _, s := range steps {
		text = append(text, s.String())
	}
	if q.Calls() && err == nil {
		remote, _ := r.remoteFor(ctx, q)
		text = append(text, "# "+remote.String())
	}
	return strings.Join(text, "\n"), err
}

// Do carries out a request.
func (r *Repo) Do(ctx context.Context, q Request) (*Result, error) {
	if err := q.check(); err != nil {
		return nil, err
	} else if q.Reads() {
		return r.look(ctx, q)
	}
	steps, err := r.plan(ctx, q)
	if err != nil {
		return nil, err
	}
	var said []string
	for _, s := range steps {
		var text string
		if text, err = r.run(ctx, s); err != nil {
			break
		}
		said = append(said, lines(withoutHints(readable(text)))...)
	}
	r.top = cmp.Or(r.top, r.call.Dir)
	result, statusErr := r.Status(ctx, nil)
	if statusErr != nil {
		return nil, cmp.Or(err, statusErr)
	}
	if head, err := r.log(ctx, Request{Limit: 1}); err == nil {
		result.Commits = head.Commits
	}
	if slices.ContainsFunc(result.Files, func(c Change) bool { return c.Status == "conflict" }) {
		result.Text += "\nEdit the files in conflict, add them, and commit."
	}
	result.Text = strings.Join(append(said, result.Text), "\n")
	return result, err
}

func (r *Repo) plan(ctx context.Context, q Request) ([]step, error) {
	one := func(reach reach, args ...string) []step { return []step{{reach: reach, args: args}} }
	var message []string
	if q.Message != "" {
		message = []string{"--message=" + q.Message}
	}
	switch q.Action {
	case "init":
		if r.top != "" {
			return nil, failure.New(failure.Input, "this folder is in the repository %s already", r.top)
		}
		return one(staging, "init", "--quiet"), nil
	case "add":
		return one(staging, append([]string{"add"}, r.pathspecs(q.Paths)...)...), nil
	case "unstage":
		return one(staging, append([]string{"reset", "--quiet"}, r.pathspecs(q.Paths)...)...), nil
	case "branch":
		return one(staging, "branch", "--no-track", q.Ref), nil
	case "tag":
		return one(staging, slices.Concat([]string{"tag"}, message, []string{q.Ref})...), nil
	case "delete_branch":
		return one(keeping, "branch", "--delete", q.Ref), nil
	case "switch":
		return r.planSwitch(ctx, q.Ref)
	case "commit":
		return r.planCommit(ctx, message, q.Paths), nil
	case "merge":
		return []step{r.merge(q.Ref, message...)}, nil
	case "cherry_pick":
		return []step{r.sparing(q.Ref+"^", q.Ref, "cherry-pick", q.Ref)}, nil
	case "revert":
		return []step{r.sparing(q.Ref, q.Ref+"^", "revert", "--no-edit", q.Ref)}, nil
	case "stash":
		args := append([]string{"stash", "push", "--include-untracked"}, message...)
		if len(q.Paths) > 0 {
			args = append(args, r.pathspecs(q.Paths)...)
		}
		return one(working, args...), nil
	case "unstash":
		entry := cmp.Or(q.Ref, "stash@{0}")
		return []step{r.sparing(entry+"^", entry, "stash", "pop", "--quiet", entry)}, nil
	}
	return r.planRemote(ctx, q)
}

func (r *Repo) planSwitch(ctx context.Context, branch string) (steps []step, err error) {
	if !r.has(ctx, "refs/heads/"+branch) {
		if !r.has(ctx, "refs/remotes/origin/"+branch) {
			return nil, failure.New(failure.Input, "there is no branch %q: the action branch creates one", branch)
		}
		steps = []step{{reach: keeping, args: []string{"branch", "--track", branch, "refs/remotes/origin/" + branch}}}
	}
	return append(steps, step{reach: working, args: []string{"switch", "--no-guess", "--no-overwrite-ignore", branch}}), nil
}

// planCommit commits the paths alone, and leaves what else is staged as it is.
func (r *Repo) planCommit(ctx context.Context, message, paths []string) []step {
	commit := step{reach: working, args: append([]string{"commit"}, message...)}
	if len(paths) == 0 {
		return []step{commit}
	}
	if !r.has(ctx, "MERGE_HEAD") && !r.has(ctx, "CHERRY_PICK_HEAD") { // git ends those only as a whole
		commit.args = append(commit.args, r.pathspecs(paths)...)
	}
	return []step{{reach: staging, args: append([]string{"add"}, r.pathspecs(paths)...)}, commit}
}

func (r *Repo) merge(ref string, options ...string) step {
	return r.sparing("HEAD", ref, slices.Concat([]string{"merge", "--no-edit", "--no-autostash", "--no-overwrite-ignore"}, options, []string{ref})...)
}

// sparing is a step that brings in the files added between two commits. Git would write over an ignored file in their way.
func (r *Repo) sparing(from, to string, args ...string) step {
	return step{reach: working, args: args, before: func(ctx context.Context) error {
		if !r.has(ctx, from) || !r.has(ctx, to) {
			return nil // git says what is wrong
		}
		added, err := r.read(ctx, "diff-tree", "-r", "--name-only", "--no-renames", "--diff-filter=A", from, to, "--", ":/")
		var present []string
		for _, line := range lines(added) {
			for name := unquoted(line); name != "."; name = path.Dir(name) {
				if info, err := os.Lstat(filepath.Join(r.top, name)); err == nil && (!info.IsDir() || name == unquoted(line)) {
					present = append(present, ":(top,literal)"+name)
				}
			}
		}
		for some := range slices.Chunk(present, 100) {
			untracked, err := r.read(ctx, append([]string{"ls-files", "--others", "--"}, some...)...)
			if err != nil || untracked != "" {
				return cmp.Or(err, fmt.Errorf("git %s would overwrite files that git does not keep: move them first\n%s", args[0], untracked))
			}
		}
		return err
	}}
}
