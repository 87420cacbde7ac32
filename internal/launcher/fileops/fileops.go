// Package fileops is what the launcher can do to a file. None of it overwrites or destroys anything.
package fileops

import (
	"errors"
	"fmt"
	"io"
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
			return to, copyWhole(path, to)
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
		if err = copyWhole(path, to); err == nil {
			if err := os.RemoveAll(path); err != nil {
				return to, fmt.Errorf("it was copied to %s, but the original could not be removed: %w", to, err)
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

// copyWhole works beside its target, so that half a copy never has the real name.
func copyWhole(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	staging, err := os.MkdirTemp(filepath.Dir(to), ".ax-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "copy")
	if err := copyTree(from, staged); err != nil {
		return err
	}
	return renameIfFree(staged, to)
}

func copyTree(from, to string) error {
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case atomicfile.Special(info.Mode()):
		return &fs.PathError{Op: "copy", Path: from, Err: atomicfile.ErrSpecial}
	case info.IsDir():
		err = copyFolder(from, to, info.Mode().Perm()|0o700)
	default:
		err = copyFile(from, to, info.Mode().Perm())
	}
	_ = os.Chtimes(to, info.ModTime(), info.ModTime()) // some shares refuse
	return err
}

func copyFolder(from, to string, mode fs.FileMode) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.Mkdir(to, mode)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyTree(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
	}
	return err
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
