// Package app puts the parts together, and is all that a user interface needs:
// it finds and compiles playbooks, starts and resumes runs, and reads their history.
package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"ax/internal/config"
	"ax/internal/network"
	"ax/internal/store"
)

// App is one user's ax. It reads and opens nothing until that is needed.
type App struct {
	Home   string
	Config func() (config.Config, error)
	Admin  func() (config.Admin, error)
	System network.System
	Notice func(text string) // if set, is told what the user should know and that stops nothing

	worker  *Worker  // nil unless this process is one of Temporal's
	noticed sync.Map // workspaces
	mutex   sync.Mutex
	db      *store.Store
}

// New finds the user's home.
func New() (*App, error) {
	home, err := config.Home()
	if err != nil {
		return nil, err
	}
	return &App{
		Home: home, System: network.OS(),
		Config: whenChanged(config.Path(home), func(path string) (config.Config, error) {
			loaded, err := config.Load(path)
			return loaded, Invalid(err)
		}),
		// Read each time, so that a new policy binds the next run of a daemon that is already up.
		Admin: func() (config.Admin, error) {
			loaded, err := config.LoadAdmin()
			return loaded, Invalid(err)
		},
	}, nil
}

// whenChanged loads a file again only if it has changed, as a daemon outlives its settings.
func whenChanged[T any](path string, load func(string) (T, error)) func() (T, error) {
	var mutex sync.Mutex
	var seen os.FileInfo
	var latest func() (T, error)
	return func() (T, error) {
		mutex.Lock()
		defer mutex.Unlock()
		now, _ := os.Stat(path) // load reports what is wrong
		same := now == nil && seen == nil || now != nil && seen != nil && os.SameFile(now, seen) && now.ModTime().Equal(seen.ModTime()) && now.Size() == seen.Size()
		if latest == nil || !same {
			seen, latest = now, sync.OnceValues(func() (T, error) { return load(path) })
		}
		return latest()
	}
}

// Close releases what was opened.
func (a *App) Close() error {
	if a.db == nil {
		return nil
	}
	return a.db.Close()
}

// Store opens the database when it is first needed.
func (a *App) Store() (*store.Store, error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.db != nil {
		return a.db, nil
	}
	path := filepath.Join(a.Home, "ax.db")
	if info, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && info.Size() == 0 {
		if err := a.markAllChanged(); err != nil {
			return nil, err
		}
	}
	var err error
	a.db, err = store.Open(path)
	return a.db, err
}

// InvalidError is a fault in what the user gave. Nothing was run.
type InvalidError struct{ error }

func (e InvalidError) Unwrap() error { return e.error }

// Invalid marks an error as the user's. It leaves nil as it is.
func Invalid(err error) error {
	if err == nil {
		return nil
	}
	return InvalidError{err}
}

func invalidf(format string, args ...any) error { return InvalidError{fmt.Errorf(format, args...)} }

// Workspace resolves the folder that a command works in. An empty dir is the current one.
func Workspace(dir string) (string, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
		return "", invalidf("the workspace %s is not a folder", path)
	} else if err != nil {
		return "", err
	}
	return path, nil
}
