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

func openIn(folder *os.File, name string) (io.ReadCloser, error) {
	for {
		switch fd, err := unix.Openat(int(folder.Fd()), name, readFlags|syscall.O_CLOEXEC, 0); {
		case err == nil:
			return bareFile(fd), nil
		case errors.Is(err, syscall.EINTR):
		default:
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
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
