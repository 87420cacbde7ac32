//go:build unix

package fileops

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const errOtherDrive = unix.EXDEV

func renameIfFree(from, to string) error {
	if err := renameExclusively(from, to); !errors.Is(err, unix.EINVAL) && !errors.Is(err, unix.ENOTSUP) && !errors.Is(err, unix.ENOSYS) {
		return err
	}
	// This file system cannot refuse to replace, so look first.
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}
