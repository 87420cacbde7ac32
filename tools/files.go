package tools

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/atomicfile"
	"ax/internal/suggest"
)

// A name that is not there is compared with at most this many of its folder's,
// so that filling a huge folder does not take quadratic time.
const mostNamesCompared = 2000

// Abs resolves a path as the user or the model typed it.
func (c *Call) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// Rel is how results name a file: from Dir if it is inside, with forward slashes.
func (c *Call) Rel(path string) string {
	path = c.Abs(path)
	if rel, err := filepath.Rel(c.Dir, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Locate is [Call.Abs] in the spelling on disk: a Mac stores Hangul names
// decomposed (NFD), and people type them composed (NFC).
func (c *Call) Locate(path string) string { return onDisk(c.Abs(path)) }

// Stat describes a file or a folder, following links.
func (c *Call) Stat(path string) (fs.FileInfo, error) {
	stored, err := c.reachQuietly(path, Reading)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(stored)
	return info, c.explain(path, err)
}

// RealPath is the absolute path of an existing file, without links.
func (c *Call) RealPath(path string) (string, error) {
	stored, err := c.reachQuietly(path, Reading)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(stored)
	return resolved, c.explain(path, err)
}

// Open opens a file or a folder for reading. It refuses pipes and devices.
func (c *Call) Open(path string) (*os.File, error) {
	stored, err := c.reach(path, Reading)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(stored)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w%s", c.explain(path, err), c.hint(c.Locate(path)))
	case err != nil:
		return nil, c.explain(path, err)
	case atomicfile.Special(info.Mode()):
		return nil, fmt.Errorf("%s: %w", c.Rel(path), atomicfile.ErrSpecial)
	}
	file, err := c.openReached(stored)
	return file, c.explain(path, err)
}

// ReadFile reads a whole file. One of more than limit bytes is a [failure.Limit].
func (c *Call) ReadFile(path string, limit int64) ([]byte, error) {
	file, err := c.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, c.explain(path, err)
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s: %w", c.Rel(path), atomicfile.ErrFolder)
	}
	if info.Size() <= limit {
		data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if n, err := data.ReadFrom(io.LimitReader(file, limit+1)); n <= limit {
			return data.Bytes(), c.explain(path, err)
		}
	}
	return nil, failure.New(failure.Limit, "%s is larger than the limit of %.4g MB", c.Rel(path), float64(limit)/(1<<20))
}

// explain words an error of the OS with the path as the caller knows it.
func (c *Call) explain(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", c.Rel(path), cause.Err)
	}
	if cause, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("%s: %w", c.Rel(path), cause.Err)
	}
	return err
}

// hint suggests a name for the first part of path that is missing.
func (c *Call) hint(path string) string {
	for !exists(filepath.Dir(path)) && filepath.Dir(path) != path {
		path = filepath.Dir(path)
	}
	dir, name := filepath.Split(path)
	names := slices.DeleteFunc(namesIn(dir), func(name string) bool { return c.hides(filepath.Join(dir, name)) })
	for i := range names {
		names[i] = norm.NFC.String(names[i])
	}
	slices.Sort(names)
	if nearest := suggest.Nearest(norm.NFC.String(name), names); nearest != "" && !exists(path) {
		return fmt.Sprintf(" (did you mean %q?)", c.Rel(filepath.Join(dir, nearest)))
	}
	return ""
}

// onDisk respells the parts of an absolute path that exist in another Unicode form.
func onDisk(path string) string {
	hasOneSpelling := func(s string) bool { return norm.NFC.IsNormalString(s) && norm.NFD.IsNormalString(s) }
	if hasOneSpelling(path) || exists(path) || filepath.Dir(path) == path {
		return path
	}
	dir, name := onDisk(filepath.Dir(path)), filepath.Base(path)
	if hasOneSpelling(name) {
		return filepath.Join(dir, name)
	}
	composed := norm.NFC.String(name)
	for _, spelling := range []string{name, composed, norm.NFD.String(name)} {
		if exists(filepath.Join(dir, spelling)) {
			return filepath.Join(dir, spelling)
		}
	}
	// A Mac's file that was renamed on Windows mixes the two.
	for _, stored := range namesIn(dir) {
		if norm.NFC.String(stored) == composed {
			return filepath.Join(dir, stored)
		}
	}
	return filepath.Join(dir, name)
}

// Without O_NONBLOCK, a pipe put in a file's place would hang the open.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK

func open(path string) (*os.File, error) { return os.OpenFile(path, readFlags, 0) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func namesIn(dir string) []string {
	folder, err := open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(mostNamesCompared)
	return names
}
