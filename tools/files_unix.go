//go:build unix

package tools

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// bareFile is a descriptor without the poller and finalizer of an os.File,
// which cost a sixth of the time of a search through many small files.
type bareFile int

func (f *Folder) openAt(name string, flags int) (int, error) {
	for {
		switch fd, err := unix.Openat(int(f.file.Fd()), name, flags|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0); {
		case err == nil:
			return fd, nil
		case !errors.Is(err, syscall.EINTR):
			return 0, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}

func (f *Folder) openFile(name string) (io.ReadCloser, error) {
	fd, err := f.openAt(name, readFlags)
	return bareFile(fd), err
}

func (f *Folder) openFolder(name string) (*Folder, error) {
	fd, err := f.openAt(name, os.O_RDONLY|syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	inner := &Folder{call: f.call, path: within(f.path, name), reached: within(f.reached, name)}
	inner.file = os.NewFile(uintptr(fd), inner.reached)
	return inner, nil
}

// hold takes a folder over from its root. It opens it again, since a listing
// made through a root would stat every entry.
func (f *Folder) hold(root *os.Root) (err error) {
	defer root.Close()
	if f.file, err = root.Open("."); err != nil {
		return err
	}
	defer f.file.Close()
	fd, err := f.openAt(".", os.O_RDONLY|syscall.O_DIRECTORY)
	if err == nil {
		f.file = os.NewFile(uintptr(fd), f.reached)
	}
	return err
}

func (f bareFile) Read(p []byte) (int, error) {
	for {
		n, err := syscall.Read(int(f), p)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil && n == 0 && len(p) > 0:
			return 0, io.EOF
		default:
			return max(n, 0), err
		}
	}
}

func (f bareFile) Close() error { return syscall.Close(int(f)) }
