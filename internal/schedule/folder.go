package schedule

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// MaxFiles is how many files a watch may match.
const MaxFiles = 100_000

// Pattern is the files that a watch is for. It finds them by looking, since a network share sends no events.
type Pattern struct {
	Folder string // absolute
	glob   string // within Folder, folded
}

// NewPattern reads a watch: a glob, a file, or a folder, which stands for the files directly in it.
func NewPattern(workspace, spec string) Pattern {
	resolve := func(path string) string {
		if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
			return filepath.Join(home, path[1:])
		} else if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(workspace, path)
	}
	spec = strings.ReplaceAll(spec, `\`, "/")
	if info, err := os.Stat(resolve(spec)); err == nil && info.IsDir() {
		return Pattern{resolve(spec), "*"}
	}
	if strings.HasSuffix(spec, "/") {
		spec += "*"
	}
	folder, glob := doublestar.SplitPattern(spec)
	return Pattern{resolve(folder), fold(glob)}
}

// fold lets *.csv match REPORT.CSV, and a name typed on one system match that saved by another.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// isTransient knows the files that programs keep beside a document, or write before they give it its name.
func isTransient(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") || name == "thumbs.db" || name == "desktop.ini" ||
		slices.Contains([]string{".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".download", ".opdownload", ".swp", ".laccdb"}, filepath.Ext(name))
}

// Matches reports whether a name, relative to the folder, is one that the watch is for.
func (p Pattern) Matches(name string) bool {
	name = fold(filepath.ToSlash(name))
	// Brackets are as often part of a name, as in [Sales] March.csv.
	fits := doublestar.MatchUnvalidated(p.glob, name) || strings.Contains(p.glob, "[") && doublestar.MatchUnvalidated(strings.ReplaceAll(p.glob, "[", `\[`), name)
	return fits && !isTransient(filepath.Base(name))
}

// Version tells one content of a file from another.
type Version struct{ Size, Modified int64 }

// VersionOf describes a file as it is now.
func VersionOf(info fs.FileInfo) Version { return Version{info.Size(), info.ModTime().UnixNano()} }

// Time is when the file was last written.
func (v Version) Time() time.Time { return time.Unix(0, v.Modified) }

// Scan lists the matching files by their names within the folder. With an error, the list may lack some.
func (p Pattern) Scan() (files map[string]Version, err error) {
	files, depth := map[string]Version{}, strings.Count(p.glob, "/")
	var unreadable error
	err = fs.WalkDir(os.DirFS(p.Folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && (name == "." || !os.IsPermission(err) && !os.IsNotExist(err)):
			unreadable = fmt.Errorf("cannot watch %s: %w", filepath.Join(p.Folder, name), cause(err))
		case err != nil, name == ".":
		case entry.IsDir():
			if strings.HasPrefix(entry.Name(), ".") || strings.Count(name, "/") >= depth && !strings.Contains(p.glob, "**") {
				return fs.SkipDir
			}
		case p.Matches(name):
			// A listing's sizes lag behind on Windows while a file is written. A browser holds a name with an empty file.
			if info, err := os.Stat(filepath.Join(p.Folder, name)); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
				files[name] = VersionOf(info)
			} else if err != nil && !os.IsNotExist(err) && !os.IsPermission(err) {
				unreadable = fmt.Errorf("cannot watch %s: %w", filepath.Join(p.Folder, name), cause(err))
			}
			if len(files) > MaxFiles {
				return fmt.Errorf("more than the limit of %d files match in %s: narrow the watch", MaxFiles, p.Folder)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return files, unreadable
}

func cause(err error) error {
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // only the outermost path is to go
		return inner.Err
	}
	return err
}
