package tools

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

// isDirect tells in one call, and not one for each folder, that a clean path exists and has no link in it.
func isDirect(path string) bool {
	if !filepath.IsAbs(path) || filepath.Clean(path) != path {
		return false
	}
	place, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS})
	return err == nil && unix.Close(place) == nil
}
