package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ax/engine"
	"ax/internal/journal"
)

// Pruned is what pruning removed, or would.
type Pruned struct {
	Runs  int   `json:"runs"`
	Bytes int64 `json:"bytes"`
}

// Prune removes the runs that have stopped and were last touched before a time, except for those to keep.
func (a *App) Prune(ctx context.Context, before time.Time, keep map[string]bool, dryRun bool) (pruned Pruned, failed error) {
	db, err := a.indexed()
	if err != nil {
		return pruned, err
	}
	old, err := db.Prunable(before)
	if err != nil {
		return pruned, err
	}
	for batch := range slices.Chunk(slices.DeleteFunc(old, func(id string) bool { return keep[id] }), 500) {
		var gone []string
		for _, id := range batch {
			size, removed, err := a.pruneRun(id, before, dryRun)
			if failed == nil {
				failed = err // one run that is in use must not keep the others
			}
			if removed && err == nil {
				gone, pruned.Runs, pruned.Bytes = append(gone, id), pruned.Runs+1, pruned.Bytes+size
			}
		}
		if !dryRun {
			err = db.ForgetRuns(gone)
		}
		if err = errors.Join(err, ctx.Err()); err != nil {
			return pruned, err
		}
	}
	return pruned, failed
}

func (a *App) pruneRun(id string, before time.Time, dryRun bool) (size int64, removed bool, err error) {
	folder := a.runFolder(id)
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		if dryRun {
			return 0, true, nil
		}
		return 0, true, os.RemoveAll(a.homeRun(id)) // the link to a shared run
	} else if a.IsShared(id) {
		return 0, false, nil // it is the whole team's
	}
	return pruneFolder(folder, before, dryRun, func() bool {
		_, err := os.Stat(filepath.Join(a.changedFolder(), id)) // a mark means that it has been resumed since the history was read
		return err == nil
	})
}

// PruneShared removes, for everyone, a workspace's shared runs that have stopped and were last touched before a time.
func (a *App) PruneShared(ctx context.Context, workspace string, before time.Time, dryRun bool) (pruned Pruned, failed error) {
	db, err := a.Store()
	if err != nil {
		return pruned, err
	}
	runs, err := os.ReadDir(sharedRun(workspace, ""))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return pruned, err
	}
	for i := 0; i < len(runs) && ctx.Err() == nil; i++ {
		id := runs[i].Name()
		folder := sharedRun(workspace, id)
		size, removed, err := pruneFolder(folder, before, dryRun, func() bool {
			records, _ := journal.Read(folder) // a damaged run does not go on
			stand, _ := standOf(records)
			return stand.Status == engine.Waiting
		})
		if removed && err == nil {
			if pruned.Runs, pruned.Bytes = pruned.Runs+1, pruned.Bytes+size; !dryRun && a.IsShared(id) {
				err = errors.Join(os.Remove(a.homeRun(id)), db.ForgetRuns([]string{id}))
			}
		}
		failed = cmp.Or(failed, err)
	}
	return pruned, cmp.Or(failed, ctx.Err())
}

func pruneFolder(folder string, before time.Time, dryRun bool, goesOn func() bool) (size int64, removed bool, err error) {
	err = journal.Inspect(folder, func(held bool) error {
		if held || goesOn() {
			return nil
		}
		path := filepath.Join(folder, "journal")
		if info, err := os.Stat(path); err == nil && !info.ModTime().Before(before) {
			return nil
		}
		if size, removed = sizeOf(folder), true; dryRun {
			return nil
		}
		return os.RemoveAll(path) // from here on nobody can resume it; Windows cannot remove the lock while it is held
	})
	if removed && !dryRun && err == nil {
		err = os.RemoveAll(folder)
	}
	return size, removed, err
}

func sizeOf(folder string) (size int64) {
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
