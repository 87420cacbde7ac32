package project

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ax/internal/git/layout"
	"ax/internal/project/program"
	"ax/tools"
)

const mostCopiedBytes = 1 << 30

// Rewind writes into a folder the earlier content of the changed files that had one, and of those that have gone.
// They are named from the call's folder, with forward slashes.
type Rewind func(ctx context.Context, changed []string, into string) error

// Began is the time since which a folder's changes are a run's: a worktree's files are not new for being checked out.
func Began(dir string, run time.Time) time.Time {
	if place, ok := layout.Split(dir); ok {
		if info, err := os.Stat(filepath.Join(place.Tree(), ".git")); err == nil && info.ModTime().After(run) {
			return info.ModTime()
		}
	}
	return run
}

// Earlier runs a command again in a copy of the call's folder as it was at a time, and returns what failed then.
func (p *Project) Earlier(ctx context.Context, call *tools.Call, command program.Command, limit time.Duration, since time.Time, rewind Rewind) ([]Failure, error) {
	below, err := filepath.Rel(call.Dir, p.Dir)
	if err != nil || !filepath.IsLocal(below) {
		return nil, errors.New("the project is outside the working folder")
	}
	scratch, err := os.MkdirTemp("", "ax-earlier-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	copied := *call
	copied.Dir = filepath.Join(tools.Follow(scratch), filepath.Base(call.Dir))
	if err := copyAsOf(ctx, call, since, rewind, copied.Dir); err != nil {
		return nil, err
	}
	if copied.Guard = nil; call.Confine != nil { // the copy has only what the guard let through
		confined := *call.Confine
		confined.Workspace, copied.Confine = copied.Dir, &confined
	}
	then := *p
	then.Dir = filepath.Join(copied.Dir, below)
	if f := list(&copied, then.Dir); f.first(p.kind.markers...) == "" && !f.hasPythonTests() {
		return nil, nil // the project is new
	}
	if modules := (folder{call: call, dir: p.Dir}).installed("node_modules"); modules != "" {
		_ = os.Symlink(modules, filepath.Join(then.Dir, "node_modules")) // unless it is there
	}
	command.Dir = then.Dir
	outcome, err := then.Run(ctx, &copied, command, limit)
	return outcome.Failures, err
}

func copyAsOf(ctx context.Context, call *tools.Call, since time.Time, rewind Rewind, into string) error {
	sources, ignored, err := Walk(ctx, call, call.Dir)
	if err = cmp.Or(err, os.Mkdir(into, 0o700)); err != nil {
		return err
	}
	var changed []string
	budget := int64(mostCopiedBytes)
	for i, source := range slices.Concat(sources, ignored) {
		name := call.Rel(source.Path)
		target := filepath.Join(into, name)
		if i < len(sources) && source.ChangedSince(since) {
			changed = append(changed, name)
			continue
		}
		switch err = cmp.Or(context.Cause(ctx), os.MkdirAll(filepath.Dir(target), 0o777)); {
		case err != nil, source.IsDir() && IsOutput(source.Name()):
		case source.IsDir():
			err = os.Symlink(source.Path, target)
		case source.Type()&fs.ModeSymlink != 0:
			link, _ := os.Readlink(source.Path)
			err = os.Symlink(link, target)
		case source.Type().IsRegular():
			err = copyFile(call, source.Path, target, &budget)
		}
		if err != nil {
			return err
		}
	}
	return rewind(ctx, changed, into)
}

func copyFile(call *tools.Call, from, to string, budget *int64) error {
	source, err := call.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	} else if *budget -= info.Size(); *budget < 0 {
		return errors.New("the folder holds more than 1 GB")
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return cmp.Or(err, target.Close())
}

// MarkOld marks the failures that were among the earlier ones, each of which answers for one.
func MarkOld(now, earlier []Failure) {
	counts := map[Failure]int{}
	for _, f := range earlier {
		counts[f.identity()]++
	}
	for i, f := range now {
		if counts[f.identity()] > 0 {
			counts[f.identity()]--
			now[i].Old = true
		}
	}
}

// identity leaves out what an edit elsewhere, or another run, would change.
func (f Failure) identity() Failure {
	if f.Test != "" {
		return Failure{File: path.Dir(f.File), Test: f.Test}
	}
	return Failure{File: f.File, Message: patterns().varying.ReplaceAllString(f.Message, "")}
}
