//go:build unix

package index

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// mapFile gives a private copy of a file, of which only the pages that are used are read.
func mapFile(file *os.File, size int) (data []byte, unmap func(), err error) {
	data, err = unix.Mmap(int(file.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	return data, func() { _ = unix.Munmap(data) }, err
}

func isHidden(fs.DirEntry) bool { return false }
