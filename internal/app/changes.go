package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/tools"
)

const (
	// mostEntriesScanned keeps a command cheap even when the workspace is a whole home folder.
	mostEntriesScanned = 20_000
	// fileTimeLag is how far a file system's clock may be behind ours.
	fileTimeLag = 20 * time.Millisecond
)

var officeExtensions = []string{".docx", ".pptx", ".xlsx", ".hwpx", ".pdf"}

// watchChanges notes the files that a call changes, for the gates. A program
// writes behind ax's back, so after one the folder is searched for new documents,
// and for those of the earlier files that are gone.
func watchChanges(call *tools.Call, runsPrograms bool, earlier []string) (changes func() (written, removed []string)) {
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
	return func() (written, removed []string) {
		mutex.Lock()
		defer mutex.Unlock()
		// Paths arrive with their links followed, and the folder may be reached through one.
		folder := &tools.Call{Dir: tools.Follow(call.Dir)}
		ownMoved := false
		if runsPrograms {
			paths = append(paths, documentsSince(folder.Dir, began.Add(-fileTimeLag))...)
			for _, name := range earlier {
				if _, err := os.Stat(folder.Abs(name)); err != nil {
					paths, ownMoved = append(paths, folder.Abs(name)), true
				}
			}
		}
		seen := map[string]bool{}
		for _, path := range paths {
			name := folder.Rel(path)
			if info, err := os.Stat(path); seen[name] {
				continue
			} else if err != nil {
				removed = append(removed, name)
			} else if info.Mode().IsRegular() && (!runsPrograms || ownMoved || info.ModTime().After(began.Add(-fileTimeLag))) {
				// A user's file that a command only moved is not the model's work.
				written = append(written, name)
			}
			seen[name] = true
		}
		return written, removed
	}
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
