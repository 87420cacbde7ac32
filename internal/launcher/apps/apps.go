// Package apps lists the programs that the system's own menu shows, and starts them.
package apps

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// App is an installed program.
type App struct {
	Name    string
	Target  string   // what [Launch] takes
	Aliases []string // its other names
}

// Folders are those that [Installed] reads, the user's own first.
func Folders() []string {
	return slices.DeleteFunc(folders(), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// Installed lists the apps that have a file in [Folders].
func Installed() (found []App) {
	seen := map[string]bool{}
	for _, folder := range Folders() {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || name == "." {
				return nil
			}
			isApp := slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(name)))
			if isApp && !seen[name] { // the user's file overrides the system's, even to hide it
				seen[name] = true
				if app, shown := read(filepath.Join(folder, name)); shown {
					found = append(found, app)
				}
			}
			if entry.IsDir() && (isApp || strings.Count(name, "/") >= 3) {
				return fs.SkipDir
			}
			return nil
		})
	}
	return found
}

// All is [Installed] with, on Windows, the Store's apps, which take a second or so to list.
func All(ctx context.Context) []App {
	found := Installed()
	for _, app := range packaged(ctx) {
		if !slices.ContainsFunc(found, func(other App) bool { return other.Name == app.Name }) {
			found = append(found, app)
		}
	}
	return found
}
