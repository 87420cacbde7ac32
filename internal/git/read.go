package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/engine/failure"
)

// Request is one action on a repository.
type Request struct {
	Action  string   `json:"action" enum:"status,diff,log,show,blame,branch,switch,add,unstage,commit,merge,cherry_pick,revert,stash,unstash,tag,delete_branch,fetch,pull,push,init"`
	Ref     string   `json:"ref,omitempty" doc:"branch, commit, range or remote; branch and tag create it"`
	Paths   []string `json:"paths,omitempty" path:"read"`
	Message string   `json:"message,omitempty"`
	Staged  bool     `json:"staged,omitempty"`
	Limit   int      `json:"limit" default:"20"`
}

// Result holds what the action has to tell, and leaves the rest empty.
type Result struct {
	Text    string   `json:"text"`
	Branch  string   `json:"branch" doc:"The current one, from status and after a change"`
	Files   []Change `json:"files"`
	Commits []Commit `json:"commits" doc:"From log and show; after a change, the one at HEAD"`
	Names   []string `json:"names" doc:"The branches or the tags"`
}

// Change is a file that differs.
type Change struct {
	Path   string `json:"path"`
	Status string `json:"status" enum:"modified,added,deleted,renamed,untracked,conflict"`
	Staged bool   `json:"staged"`
}

// Commit is one entry of the log.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Subject string    `json:"subject"`
}

func (c Commit) String() string {
	return fmt.Sprintf("%.8s %s %s: %s", c.Hash, c.Date.Format(time.DateOnly), c.Author, c.Subject)
}

// Reads reports whether the request changes nothing.
func (q Request) Reads() bool {
	return slices.Contains([]string{"status", "diff", "log", "show", "blame"}, q.Action) || q.Ref == "" && (q.Action == "branch" || q.Action == "tag")
}

func (r *Repo) look(ctx context.Context, q Request) (*Result, error) {
	switch q.Action {
	case "status":
		return r.Status(ctx, q.Paths)
	case "diff":
		return r.describeDiff(ctx, q)
	case "log":
		return r.log(ctx, q)
	case "show":
		return r.show(ctx, q)
	case "blame":
		if len(q.Paths) != 1 {
			return nil, failure.New(failure.Input, "blame needs one file in paths")
		}
		text, err := r.read(ctx, slices.Concat([]string{"blame", "--no-textconv", "--date=short"}, strings.Fields(q.Ref), []string{"--", r.relative(q.Paths[0])})...)
		return &Result{Text: readable(text)}, err
	}
	listed, err := r.read(ctx, q.Action, "--list", "--no-column", "--format=%(HEAD) %(refname:short)")
	result := &Result{Text: cmp.Or(listed, "None.")}
	for _, line := range lines(listed) {
		if strings.Contains(line[2:], " ") { // no ref has a space: it says that HEAD is on no branch
			continue
		}
		if result.Names = append(result.Names, line[2:]); line[0] == '*' {
			result.Branch = line[2:]
		}
	}
	return result, err
}

// Status lists what is not committed under the call's folder, or under paths.
func (r *Repo) Status(ctx context.Context, paths []string) (*Result, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	listed, err := r.read(ctx, append([]string{"status", "--porcelain", "--branch", "--no-renames", "--untracked-files=normal", "--ignore-submodules=dirty"}, r.pathspecs(paths)...)...)
	if err != nil {
		return nil, err
	}
	head, listed, _ := strings.Cut(listed, "\n")
	head = strings.TrimPrefix(strings.TrimPrefix(head, "## "), "No commits yet on ")
	result, text := &Result{}, []string{"On " + head}
	if !strings.HasPrefix(head, "HEAD (") {
		result.Branch, _, _ = strings.Cut(head, "...")
	}
	for _, line := range lines(listed) {
		path := r.call.Rel(filepath.Join(r.top, unquoted(line[3:])))
		for _, change := range changesOf(line[:2], path) {
			if result.Files, text = append(result.Files, change), append(text, change.Status+": "+path); change.Staged {
				text[len(text)-1] += " (staged)"
			}
		}
	}
	if len(result.Files) == 0 {
		text = append(text, "Nothing to commit.")
	}
	result.Text = strings.Join(text, "\n")
	return result, nil
}

func changesOf(code, path string) (changes []Change) {
	switch {
	case code == "??":
		return []Change{{path, "untracked", false}}
	case strings.Contains(code, "U") || code == "AA" || code == "DD":
		return []Change{{path, "conflict", false}}
	}
	for i, letter := range code {
		if letter != ' ' {
			changes = append(changes, Change{path, cmp.Or(map[rune]string{'A': "added", 'D': "deleted"}[letter], "modified"), i == 0})
		}
	}
	return changes
}

func (r *Repo) log(ctx context.Context, q Request) (*Result, error) {
	if q.Limit < 1 {
		return nil, failure.New(failure.Input, "limit must be at least 1")
	}
	listed, err := r.read(ctx, append([]string{"log", fmt.Sprint("--max-count=", q.Limit), "--format=%H%x09%aI%x09%an%x09%s", cmp.Or(q.Ref, "HEAD")}, r.pathspecs(q.Paths)...)...)
	if err != nil && (q.Ref != "" || failure.Of(err).Kind != failure.Exit || r.has(ctx, "HEAD")) {
		return nil, err
	}
	result := &Result{}
	var text []string
	for _, line := range lines(readable(listed)) {
		if fields := strings.SplitN(line, "\t", 4); len(fields) == 4 {
			date, _ := time.Parse(time.RFC3339, fields[1])
			commit := Commit{fields[0], fields[2], date, fields[3]}
			result.Commits, text = append(result.Commits, commit), append(text, commit.String())
		}
	}
	result.Text = cmp.Or(strings.Join(text, "\n"), "No commits.")
	return result, nil
}

func (r *Repo) show(ctx context.Context, q Request) (*Result, error) {
	commit := cmp.Or(q.Ref, "HEAD") + "^{commit}"
	result, err := r.log(ctx, Request{Ref: commit, Limit: 1})
	if err != nil {
		return nil, err
	}
	patch, err := r.patch(ctx, "show", []string{"--format=%b", "--diff-merges=first-parent", commit}, q.Paths)
	if err != nil {
		return nil, err
	}
	result.Text, result.Files = result.Text+"\n"+patch.String(), patch.changes(false)
	return result, nil
}

func (r *Repo) describeDiff(ctx context.Context, q Request) (*Result, error) {
	patch, err := r.Diff(ctx, q.Ref, q.Staged, q.Paths)
	if err != nil {
		return nil, err
	}
	return &Result{Text: cmp.Or(patch.String(), "No changes."), Files: patch.changes(q.Staged)}, nil
}
