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
	ErrReplaced = errors.New("it was replaced while it was being opened")
)

// Folder is where a file is written. An [os.Root] is one.
type Folder interface {
	Name() string
	Lstat(name string) (fs.FileInfo, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Rename(from, to string) error
	Remove(name string) error
}

// Write replaces the file at path with what write produces, and makes its
// folder if need be. An existing file keeps its mode, and a link stays a link.
func Write(path string, write func(io.Writer) error) error {
	folder, name, err := prepare(path)
	if err != nil {
		return err
	}
	return WriteIn(folder, name, write)
}

// WriteIn is [Write] for a name directly in a folder. It refuses a link.
func WriteIn(folder Folder, name string, write func(io.Writer) error) (err error) {
	old, err := writable(folder, name)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	tempName := ".ax-" + rand.Text() + ".tmp"
	defer func() { // the user knows the file only by its own name
		if cause, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(cause.Path) == tempName {
			err = refuse(filepath.Join(folder.Name(), name), cause.Err)
		}
	}()
	temp, err := folder.OpenFile(tempName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		// Best effort: FAT and some network shares have neither owners nor modes.
		keepOwner(temp, old)
		_ = temp.Chmod(old.Mode())
	}
	if err = fill(temp, write); err == nil {
		err = whenFree(filepath.Join(folder.Name(), name), func() error { return folder.Rename(tempName, name) })
	}
	if err != nil {
		_ = folder.Remove(tempName)
	}
	return err
}

// Append adds data to the end of the file at path, in place and in one write.
// It makes and refuses files as [Write] does, and takes back a write that only partly fits.
func Append(path string, data []byte) error {
	folder, name, err := prepare(path)
	if err != nil {
		return err
	}
	return AppendIn(folder, name, data)
}

// AppendIn is [Append] for a name directly in a folder. It refuses a link.
func AppendIn(folder Folder, name string, data []byte) error {
	if _, err := writable(folder, name); err != nil {
		return err
	}
	var file *os.File
	if err := whenFree(filepath.Join(folder.Name(), name), func() (err error) {
		file, err = folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		return err
	}); err != nil {
		return err
	}
	return fill(file, func(w io.Writer) error {
		if err := Confirm(folder, name, file.Stat); err != nil {
			return err
		}
		written, err := w.Write(data)
		if err != nil && written > 0 {
			return errors.Join(err, cutEnd(folder, name, file, written))
		}
		return err
	})
}

// cutEnd opens the file anew, since Windows cannot shorten one that is open for appending.
func cutEnd(folder Folder, name string, appended *os.File, length int) error {
	end, err := appended.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	file, err := folder.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := Confirm(folder, name, file.Stat); err != nil {
		return err
	}
	if info, err := file.Stat(); err != nil || info.Size() != end { // what another has added since must stay
		return err
	}
	return file.Truncate(end - int64(length))
}

// Confirm checks that what was opened is the folder's own entry, and not the target of a link put in its place.
func Confirm(folder Folder, name string, opened func() (fs.FileInfo, error)) error {
	entry, err := folder.Lstat(name)
	if err != nil {
		return err
	}
	info, err := opened()
	if err == nil && !os.SameFile(entry, info) {
		return &fs.PathError{Op: "open", Path: filepath.Join(folder.Name(), name), Err: ErrReplaced}
	}
	return err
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

// writable describes the file that is to be replaced, which is nil if there is none.
func writable(folder Folder, name string) (fs.FileInfo, error) {
	path := filepath.Join(folder.Name(), name)
	old, err := folder.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case old.Mode()&fs.ModeSymlink != 0:
		return nil, refuse(path, ErrReplaced)
	case old.IsDir():
		return nil, refuse(path, ErrFolder)
	case Special(old.Mode()):
		return nil, refuse(path, ErrSpecial)
	case old.Mode()&0o200 == 0 || !mayWrite(path):
		return nil, refuse(path, ErrReadOnly)
	}
	return old, nil
}

// prepare follows links to the file that is to be written, and makes its folder.
func prepare(path string) (folder Folder, name string, err error) {
	for range mostLinks {
		old, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.MkdirAll(filepath.Dir(path), 0o777)
		}
		if old == nil || old.Mode()&fs.ModeSymlink == 0 {
			return byPath(filepath.Dir(path)), filepath.Base(path), err
		}
		if path, err = follow(path); err != nil {
			return nil, "", err
		}
	}
	return nil, "", refuse(path, errors.New("its links form a loop"))
}

// byPath is a folder that is not held open, and so need not be readable.
type byPath string

func (f byPath) Name() string                           { return string(f) }
func (f byPath) path(name string) string                { return filepath.Join(string(f), name) }
func (f byPath) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(f.path(name)) }
func (f byPath) Rename(from, to string) error           { return os.Rename(f.path(from), f.path(to)) }
func (f byPath) Remove(name string) error               { return os.Remove(f.path(name)) }

func (f byPath) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(f.path(name), flag, perm)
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
