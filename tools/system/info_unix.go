//go:build linux || darwin

package system

import "golang.org/x/sys/unix"

func (i *systemInfo) readDisk(dir string) error {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	i.DiskMB, i.DiskFreeMB = disk.Blocks*uint64(disk.Bsize)>>20, disk.Bavail*uint64(disk.Bsize)>>20
	return err
}
