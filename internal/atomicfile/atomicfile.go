// Package atomicfile replaces files so that a crash leaves the old content or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	mostLinks = 40
	patience  = time.Second // virus scanners and indexers let go sooner; Excel never does
)

// The reasons to refuse a file. Each comes inside an [fs.PathError].
var (
	ErrReadOnly = errors.New("the file is read-only")
	ErrInUse    = errors.New("the file is open in another program: close it and try again")
	ErrFolder   = errors.New("it is a folder, not a file")
	ErrSpecial  = errors.New("it is a pipe, socket or device, not a file")
)

// Write replaces the file at path with what write produces, and makes its
// folder if need be. An existing file keeps its mode, and a link stays a link.
func Write(path string, write func(io.Writer) error) error {
	path, old, err := prepare(path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".ax-"+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		// Best effort: FAT and some network shares have neither owners nor modes.
		keepOwner(temp, old)
		_ = temp.Chmod(old.Mode())
	}
	if err = fill(temp, write); err == nil {
		err = whenFree(path, func() error { return os.Rename(temp.Name(), path) })
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// Append adds data to the end of the file at path, in place and in one write.
// It makes and refuses files as [Write] does.
func Append(path string, data []byte) error {
	path, _, err := prepare(path)
	if err != nil {
		return err
	}
	var file *os.File
	if err := whenFree(path, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		return err
	}); err != nil {
		return err
	}
	return fill(file, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Special reports whether opening a file of this mode could wait for ever.
// Irregular files are not special: on Windows, OneDrive's files are irregular.
func Special(mode fs.FileMode) bool {
	return mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0
}

func fill(file *os.File, write func(io.Writer) error) error {
	err := write(file)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// prepare follows links to the file that is to be written. old is nil if it is new.
func prepare(path string) (target string, old fs.FileInfo, err error) {
	for range mostLinks {
		old, err = os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil, os.MkdirAll(filepath.Dir(path), 0o777)
		case err != nil:
			return "", nil, err
		case old.Mode()&fs.ModeSymlink != 0:
			if path, err = follow(path); err != nil {
				return "", nil, err
			}
		case old.IsDir():
			return "", nil, refuse(path, ErrFolder)
		case Special(old.Mode()):
			return "", nil, refuse(path, ErrSpecial)
		case old.Mode()&0o200 == 0 || !mayWrite(path):
			return "", nil, refuse(path, ErrReadOnly)
		default:
			return path, old, nil
		}
	}
	return "", nil, refuse(path, errors.New("its links form a loop"))
}

// follow resolves a link, even one whose target does not exist yet.
func follow(link string) (string, error) {
	if target, err := filepath.EvalSymlinks(link); err == nil {
		return target, nil
	}
	target, err := os.Readlink(link)
	if err != nil || filepath.IsAbs(target) {
		return target, err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(link))
	return filepath.Join(dir, target), err
}

// whenFree tries again while another program holds the file.
func whenFree(path string, try func() error) error {
	for wait := patience / 64; ; wait *= 2 {
		if err := try(); !inUse(err) {
			return err
		}
		if wait >= patience {
			return refuse(path, ErrInUse)
		}
		time.Sleep(wait)
	}
}

func refuse(path string, reason error) error {
	return &fs.PathError{Op: "write", Path: path, Err: reason}
}
