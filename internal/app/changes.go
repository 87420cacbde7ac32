package app

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/internal/undo"
	"ax/tools"
)

const (
	// mostEntriesScanned keeps a command cheap even when the workspace is a whole home folder.
	mostEntriesScanned = 20_000
	// fileTimeLag is how far a file system's clock may be behind ours.
	fileTimeLag = 20 * time.Millisecond
)

var officeExtensions = []string{".docx", ".pptx", ".xlsx", ".hwpx", ".pdf"}

// watchChanges notes the files that a call changes, for the gates. It also
// tells which of the earlier files are gone. A program writes behind ax's back,
// so after one the folder is searched for new documents.
func watchChanges(call *tools.Call, runsPrograms bool, earlier []string) (changes func(failed bool) (written, removed []string)) {
	var mutex sync.Mutex
	var paths []string
	preserve, began := call.Preserve, time.Now()
	call.Preserve = func(path string) error {
		mutex.Lock()
		paths = append(paths, path)
		if mutex.Unlock(); preserve == nil {
			return nil
		}
		return preserve(path)
	}
	return func(failed bool) (written, removed []string) {
		mutex.Lock()
		defer mutex.Unlock()
		// Paths arrive with their links followed, and the folder may be reached through one.
		folder := &tools.Call{Dir: tools.Follow(call.Dir)}
		for _, name := range earlier {
			if _, err := os.Stat(folder.Abs(name)); err != nil {
				removed = append(removed, name)
			}
		}
		ownMoved, since := len(removed) > 0, began.Add(-fileTimeLag)
		if runsPrograms {
			paths = append(paths, documentsSince(folder.Dir, since)...)
		}
		mayMove := runsPrograms || failed || slices.ContainsFunc(paths, func(path string) bool {
			_, err := os.Stat(path)
			return err != nil
		})
		seen := map[string]bool{}
		for _, path := range paths {
			// A user's file that was only moved, or could not be written, is not the model's work.
			if info, err := os.Stat(path); err == nil && !seen[path] && info.Mode().IsRegular() && (!mayMove || ownMoved || info.ModTime().After(since)) {
				seen[path], written = true, append(written, folder.Rel(path))
			}
		}
		return written, removed
	}
}

// writtenSince lists the files in the call's folder that the run's steps have written since a time.
func (s *Session) writtenSince(ctx context.Context, call *tools.Call, since time.Time) (written []string, err error) {
	folder := &tools.Call{Dir: tools.Follow(call.Dir)}
	changed, err := undo.Earlier(ctx, folder.Dir, time.Now())
	for _, file := range changed {
		path := file.Path
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.ModTime().After(since.Add(-fileTimeLag)) && filepath.IsLocal(folder.Rel(path)) {
			written = append(written, folder.Rel(path))
		}
	}
	slices.Sort(written)
	return slices.Compact(written), err
}

func documentsSince(dir string, since time.Time) (paths []string) {
	scanned := 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch scanned++; {
		case scanned > mostEntriesScanned:
			return fs.SkipAll
		case err != nil, path == dir:
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case slices.Contains(officeExtensions, strings.ToLower(filepath.Ext(path))) && !strings.HasPrefix(entry.Name(), "~$"):
			if info, err := entry.Info(); err == nil && info.ModTime().After(since) {
				paths = append(paths, path)
			}
		}
		return nil // what cannot be listed was not written by the command either
	})
	return paths
}
