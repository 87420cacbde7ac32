// Package fileops is what the launcher can do to a file. None of it overwrites or destroys anything.
package fileops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ax/internal/atomicfile"
)

// Copy copies a file or a folder into a folder. If the name is taken there, the copy is "name (2)".
func Copy(path, folder string) (string, error) {
	info, err := checkPlaces(path, folder)
	if err != nil {
		return "", err
	}
	for number := 1; ; number++ {
		to := filepath.Join(folder, numbered(filepath.Base(path), info.IsDir(), number))
		if _, err := os.Lstat(to); err != nil {
			_, err = copyWhole(path, to)
			return to, err
		}
	}
}

// Move moves a file or a folder into a folder. It fails if the name is taken there.
func Move(path, folder string) (string, error) {
	if _, err := checkPlaces(path, folder); err != nil {
		return "", err
	}
	to := filepath.Join(folder, filepath.Base(path))
	err := renameIfFree(path, to)
	if errors.Is(err, errOtherDrive) {
		var copied originals
		if copied, err = copyWhole(path, to); err == nil {
			if err := copied.remove(); err != nil {
				return to, fmt.Errorf("it was copied to %s, but not all of the original was removed: %w", to, err)
			}
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s was not moved: %s already has something of that name", filepath.Base(path), folder)
	} else if err != nil {
		return "", fmt.Errorf("%s was not moved: %w", filepath.Base(path), err)
	}
	return to, nil
}

func checkPlaces(path, folder string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if target, err := os.Stat(folder); err != nil || !target.IsDir() || !filepath.IsAbs(folder) {
		return nil, fmt.Errorf("%s is not the full path of a folder", folder)
	}
	above := folder
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		above = resolved
	}
	for ; above != filepath.Dir(above); above = filepath.Dir(above) {
		if other, err := os.Stat(above); err == nil && os.SameFile(info, other) {
			return nil, fmt.Errorf("%s cannot be put inside itself", filepath.Base(path))
		}
	}
	return info, nil
}

func numbered(name string, isFolder bool, number int) string {
	extension := filepath.Ext(name)
	if number == 1 {
		return name
	} else if isFolder || extension == name {
		extension = ""
	}
	return fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), number, extension)
}

// original is something that was copied, as it was then.
type original struct {
	path string
	info fs.FileInfo
}

// originals lists a folder after what it holds.
type originals []original

// remove leaves whatever was written or added since it was copied, as the copy lacks that.
func (all originals) remove() (first error) {
	for _, o := range all {
		now, err := os.Lstat(o.path)
		if err == nil && !now.IsDir() && (now.Size() != o.info.Size() || !now.ModTime().Equal(o.info.ModTime())) {
			err = fmt.Errorf("%s has changed meanwhile", o.path)
		} else if err == nil {
			err = os.Remove(o.path)
		}
		if first == nil && !errors.Is(err, fs.ErrNotExist) {
			first = err
		}
	}
	return first
}

// copyWhole works beside its target, so that half a copy never has the real name.
func copyWhole(from, to string) (copied originals, err error) {
	if _, err := os.Lstat(to); err == nil {
		return nil, fs.ErrExist
	}
	staging, err := os.MkdirTemp(filepath.Dir(to), ".ax-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "copy")
	if err := copied.copyTree(from, staged); err != nil {
		return nil, err
	}
	return copied, renameIfFree(staged, to)
}

func (all *originals) copyTree(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	defer func() { *all = append(*all, original{from, info}) }()
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case atomicfile.Special(info.Mode()):
		return &fs.PathError{Op: "copy", Path: from, Err: atomicfile.ErrSpecial}
	case info.IsDir():
		err = all.copyFolder(from, to, info.Mode().Perm()|0o700)
	default:
		err = copyFile(from, to, info.Mode().Perm())
	}
	_ = os.Chtimes(to, info.ModTime(), info.ModTime()) // some shares refuse
	return err
}

func (all *originals) copyFolder(from, to string, mode fs.FileMode) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, mode)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = all.copyTree(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
	}
	return err
}
