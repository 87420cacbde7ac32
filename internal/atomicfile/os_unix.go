//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func inUse(error) bool { return false }

// mayWrite asks what a rename does not: it would replace another user's file.
func mayWrite(path string) bool {
	return !errors.Is(unix.Access(path, unix.W_OK), unix.EACCES)
}

func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = file.Chown(-1, int(stat.Gid))
	}
}
