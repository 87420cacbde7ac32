//go:build unix

package utility

import (
	"io/fs"
	"syscall"
)

// mayAccess asks about one of the permission bits 4, 2 and 1.
func mayAccess(path string, _ fs.FileInfo, bit uint32) bool { return syscall.Access(path, bit) == nil }
