package schedule

import (
	"errors"
	"slices"

	"golang.org/x/sys/unix"
)

// Volume names the kind of file system that a path is on. A share that is not mounted leaves an empty folder on another.
func Volume(path string) int64 {
	var info unix.Statfs_t
	_ = unix.Statfs(path, &info)
	return int64(uint32(info.Type))
}

// BeingWritten reports whether some program is known to have a file open for writing.
func BeingWritten(path string) bool {
	// Over a network, a lease is refused for other reasons too.
	if !slices.Contains([]int64{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC}, Volume(path)) {
		return false
	}
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd)
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
