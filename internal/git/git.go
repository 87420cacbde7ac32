// Package git works a repository through the git program, and never discards uncommitted work.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ax/engine/failure"
	"ax/internal/git/layout"
	"ax/internal/project/program"
	"ax/tools"
)

// Repo is the repository around a call's folder. It serves one call.
type Repo struct {
	Internal bool // the run is in internal mode
	Wary     bool // its reads run nothing that the repository names

	call     *tools.Call
	top      string
	settings []setting // nil until they are needed
}

// setting is the name of one that is in force.
type setting struct {
	key   string
	local bool // the repository's own
}

// ErrNoRepository is the error of a folder that git does not keep.
var ErrNoRepository = errors.New("is not in a git repository")

// Open starts no program.
func Open(call *tools.Call) (*Repo, error) {
	own := *call
	own.Dir = tools.Follow(call.Dir)
	r := &Repo{call: &own, top: layout.Top(own.Dir), Wary: call.Confine != nil}
	if r.top == "" {
		return r, fmt.Errorf("%s %w", call.Dir, ErrNoRepository)
	}
	return r, nil
}

// reach is how much a command may do.
type reach int

const (
	reading reach = iota
	staging       // it changes the index or refs, and runs no hook
	working       // it changes files, with the user's hooks and filters
	keeping       // git's own bookkeeping, which the sandbox would stop: it runs outside, and starts nothing else
	calling       // as keeping, and it reaches a remote
)

// step is one git command.
type step struct {
	reach    reach
	args     []string
	settings []string // for -c
	from     string   // the folder, if not the call's
	stdin    string
	before   func(context.Context) error // may stop it
}

func (s step) String() string {
	return program.Command{Args: append([]string{"git"}, s.args...)}.String()
}

func (r *Repo) read(ctx context.Context, args ...string) (string, error) {
	return r.run(ctx, step{reach: reading, args: args})
}

// has reports whether a revision names a commit.
func (r *Repo) has(ctx context.Context, revision string) bool {
	_, err := r.read(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return err == nil
}

func (r *Repo) run(ctx context.Context, s step) (string, error) {
	if s.before != nil {
		if err := s.before(ctx); err != nil {
			return "", err
		}
	}
	if r.Wary && (s.reach == reading || s.reach == keeping) {
		off, err := r.filtersOff(ctx)
		if err != nil {
			return "", err
		}
		s.settings = slices.Concat(s.settings, off)
	}
	return r.start(ctx, s)
}

func (r *Repo) start(ctx context.Context, s step) (string, error) {
	call := *r.call
	command := program.Command{
		Args: []string{"git", "--no-pager"}, Dir: s.from, Stdin: s.stdin, Reads: s.reach == reading, Merge: s.reach != reading,
		Env: []string{"GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true", "GIT_OPTIONAL_LOCKS=0", "LANGUAGE=en"},
	}
	settings := append(s.settings, "core.quotepath=false", "color.ui=false", "core.fsmonitor=", "log.showSignature=false",
		"submodule.recurse=false", "gc.auto=0", "maintenance.auto=false")
	if s.reach != working && (r.Wary || s.reach != calling) {
		settings = append(settings, "core.hooksPath="+os.DevNull)
	}
	if s.reach == reading {
		command.Args = append(command.Args, "--work-tree="+r.top)
	}
	if s.reach == calling {
		command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL=http:https:ssh:git:file")
	} else if r.Wary || r.Internal {
		command.Env = append(command.Env, "GIT_ALLOW_PROTOCOL=none") // a partial clone would fetch what it lacks
	}
	if s.reach == calling && r.Internal {
		command.Env = append(command.Env, "no_proxy=*", "NO_PROXY=*")
	}
	switch {
	case s.reach >= keeping:
		call.Confine = nil
	case call.Confine != nil && s.reach != reading:
		whole := *call.Confine // a switch that could write only part of the checkout would leave it torn
		whole.Workspace, call.Confine = cmp.Or(r.top, whole.Workspace), &whole
	}
	for _, text := range settings {
		command.Args = append(command.Args, "-c", text)
	}
	command.Args = append(command.Args, s.args...)
	output, err := command.Run(ctx, &call)
	switch {
	case err != nil:
		return "", err
	case output.Cut:
		return "", failure.New(failure.Limit, "git %s printed more than 16 MB: name fewer paths", s.args[0])
	case output.Status != 0:
		return "", failure.New(failure.Exit, "git %s: %s", s.args[0], withoutHints(cmp.Or(output.Stderr, output.Stdout)))
	}
	return output.Stdout, nil
}

// withoutHints drops git's advice, which is often to force or to reset. It is why git is made to speak English.
func withoutHints(said string) string {
	return strings.Join(slices.DeleteFunc(lines(said), func(line string) bool { return strings.HasPrefix(line, "hint:") }), "\n")
}

func (r *Repo) loadSettings(ctx context.Context) ([]setting, error) {
	if r.settings != nil {
		return r.settings, nil
	}
	listed, err := r.start(ctx, step{reach: reading, args: []string{"config", "--list", "--show-scope", "--name-only"}})
	for _, line := range lines(listed) {
		scope, key, _ := strings.Cut(line, "\t")
		r.settings = append(r.settings, setting{key, scope == "local" || scope == "worktree"})
	}
	return r.settings, err
}

// filtersOff empties the repository's own filters, which even a status runs. The user's, such as Git LFS, stay.
func (r *Repo) filtersOff(ctx context.Context) (off []string, err error) {
	settings, err := r.loadSettings(ctx)
	for _, s := range settings {
		name, isFilter := strings.CutPrefix(s.key[:max(0, strings.LastIndexByte(s.key, '.'))], "filter.")
		if strings.HasPrefix(s.key, "lfs.extension.") {
			name, isFilter = "lfs", true
		}
		if !isFilter || !s.local {
			continue
		} else if strings.Contains(name, "=") {
			return nil, failure.New(failure.Denied, "the repository's filter %q cannot be turned off for reading", name)
		}
		for _, part := range []string{".clean=", ".smudge=", ".process=", ".required=false"} {
			off = append(off, "filter."+name+part)
		}
	}
	return off, err
}

// checkRef keeps a value from being read as an option, a refspec or a file in a commit.
func checkRef(ref string) error {
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "+") || strings.Contains(ref, ":") || strings.ContainsFunc(ref, unicode.IsControl) {
		return failure.New(failure.Input, "ref %q is not a branch, a commit or a range such as main..HEAD: options cannot be passed, and files go in paths", ref)
	}
	return nil
}

// pathspecs follow "--", and match nothing but what they spell.
func (r *Repo) pathspecs(paths []string) []string {
	specs := []string{"--"}
	for _, path := range paths {
		if path = r.relative(path); strings.ContainsAny(path, `:*?[\`) {
			path = ":(literal)" + path
		}
		specs = append(specs, path)
	}
	return specs
}

func (r *Repo) relative(path string) string {
	stored := r.call.Locate(path)
	return r.call.Rel(filepath.Join(tools.Follow(filepath.Dir(stored)), filepath.Base(stored)))
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// unquoted reads a path as git prints it.
func unquoted(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
