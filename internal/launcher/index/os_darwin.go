package index

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

func usualFolders() (folders []string) {
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range []string{"Desktop", "Documents", "Downloads", "Pictures"} {
			folders = append(folders, filepath.Join(home, name))
		}
	}
	return folders
}

// isPlaceholder tells a folder that listing would fetch from the cloud.
func isPlaceholder(info fs.FileInfo) bool {
	status, ok := info.Sys().(*syscall.Stat_t)
	return ok && status.Flags&unix.SF_DATALESS != 0
}

// isBundle tells a folder that the Finder shows as a file.
func isBundle(name string) bool {
	return slices.Contains([]string{".app", ".photoslibrary", ".pages", ".numbers", ".key", ".rtfd", ".xcodeproj"}, filepath.Ext(name))
}
