// Package sandbox confines the commands that a model chooses: their programs by
// the OS, where it has a sandbox, and ax's own shell by the same list of paths.
package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"ax/internal/shell/process"
	"ax/tools"
)

// Box is the confinement of one script. All of its paths are resolved.
type Box struct {
	Temp  string // its private folder
	Pipes string // a folder in which only ax can make files

	scratch   string // holds those two
	workspace string
	home      string
	hidden    []string // the home, and the runs that Temporal's workers keep in the workspace
	writable  []string
	readOnly  []string // within those
	mountable []string // those of readOnly that existed before the script
	pinned    []string // the folders between the two, which could otherwise be moved and replaced
	offline   bool
}

// Open prepares a confinement. The caller closes it once its programs have ended.
func Open(c tools.Confinement) (*Box, error) {
	b := &Box{offline: c.Offline}
	scratch, err := os.MkdirTemp("", "ax-")
	if err == nil {
		if err = b.layOut(scratch, c); err != nil {
			os.RemoveAll(scratch)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot prepare the sandbox: %w", err)
	}
	return b, nil
}

func (b *Box) layOut(scratch string, c tools.Confinement) error {
	scratch, err := filepath.Abs(scratch)
	if err != nil || !filepath.IsAbs(c.Workspace) || !filepath.IsAbs(c.Home) {
		return errors.New("its folders must be absolute")
	}
	b.scratch, b.workspace, b.home = tools.Follow(scratch), tools.Follow(c.Workspace), tools.Follow(c.Home)
	b.Temp, b.Pipes = filepath.Join(b.scratch, "tmp"), filepath.Join(b.scratch, "pipes")
	b.writable, b.hidden = []string{b.workspace, b.Temp}, []string{b.home}
	if runs := tools.Follow(filepath.Join(b.workspace, ".ax", "temporal")); exists(runs) {
		b.hidden = append(b.hidden, runs)
	}
	for _, cache := range buildCaches() {
		// In the workspace, it could be a model's link to anywhere.
		if resolved, err := filepath.EvalSymlinks(cache); err == nil && filepath.IsAbs(cache) && !under(cache, b.workspace) {
			b.writable = append(b.writable, resolved)
		}
	}
	if err := cmp.Or(os.Mkdir(b.Temp, 0o700), os.Mkdir(b.Pipes, 0o700), os.MkdirAll(b.home, 0o700)); err != nil {
		return err
	}

	git := filepath.Join(b.workspace, ".git")
	guarded := []string{b.Pipes, filepath.Join(b.workspace, ".ax"), filepath.Join(git, "hooks"), filepath.Join(git, "config")}
	if info, err := os.Lstat(git); err == nil && info.Mode().IsRegular() {
		guarded = append(guarded, git) // it says where the repository is
	} else if err == nil && info.IsDir() {
		_ = os.Mkdir(filepath.Join(git, "hooks"), 0o777) // only what exists can be mounted read-only
	}
	for _, path := range append(guarded, b.addWorktrees()...) {
		if resolved := tools.Follow(path); b.inWritable(resolved) {
			if b.readOnly = append(b.readOnly, resolved); exists(resolved) {
				b.mountable = append(b.mountable, resolved)
			}
		}
	}
	for _, path := range append([]string{b.home}, b.readOnly...) {
		for ; path != filepath.Dir(path) && b.inWritable(filepath.Dir(path)); path = filepath.Dir(path) {
			if parent := filepath.Dir(path); exists(parent) && !slices.Contains(b.writable, parent) {
				b.pinned = append(b.pinned, parent)
			}
		}
	}
	slices.Sort(b.pinned)
	b.pinned = slices.Compact(b.pinned)
	return nil
}

// Close removes the private folder.
func (b *Box) Close() error { return os.RemoveAll(b.scratch) }

// Start starts a program, in the OS's sandbox if that is [Available].
func (b *Box) Start(spec process.Spec) (*process.Tree, error) {
	if !Available() {
		return process.Start(spec)
	}
	return b.start(spec)
}

func closeAll(files []*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// Available reports whether this computer enforces all of a confinement.
func Available() bool { return Unavailable() == nil }

// Unavailable says why there is no sandbox, and is nil if there is one.
func Unavailable() error { return probed() }

var probed = sync.OnceValue(probe)

// probe tries a real confinement, since a system may have the program and forbid what it needs.
func probe() error {
	if _, err := launcher(); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "ax-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b, err := Open(tools.Confinement{Workspace: filepath.Join(folder, "work"), Home: filepath.Join(folder, "home"), Offline: true})
	if err != nil {
		return err
	}
	defer b.Close()
	if err := cmp.Or(os.Mkdir(b.workspace, 0o700), os.WriteFile(filepath.Join(b.home, "file"), nil, 0o600)); err != nil {
		return err
	}
	const script = `: >file && { ! (: <../home/file) && ! (: >../home/new) && ! (: >"$0/new"); } 2>/dev/null`
	spec, err := b.wrap(process.Spec{Path: "/bin/sh", Args: []string{"sh", "-c", script, b.Pipes}, Dir: b.workspace})
	if err != nil {
		return err
	}
	defer closeAll(spec.Extra)
	trial := exec.Cmd{Path: spec.Path, Args: spec.Args, Dir: spec.Dir, Env: []string{}, ExtraFiles: spec.Extra}
	if said, err := trial.CombinedOutput(); err != nil {
		return fmt.Errorf("%s does not work here (%w) %s", Mechanism, err, bytes.TrimSpace(said))
	}
	return nil
}
