package index

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// mapFile reads the file, as Windows lets nobody replace one that is mapped.
func mapFile(file *os.File, size int) (data []byte, unmap func(), err error) {
	data = make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, func() {}, err
}

// usualFolders asks Windows, since OneDrive and company policies move them.
func usualFolders() (folders []string) {
	for _, id := range []*windows.KNOWNFOLDERID{windows.FOLDERID_Desktop, windows.FOLDERID_Documents, windows.FOLDERID_Downloads, windows.FOLDERID_Pictures, windows.FOLDERID_SkyDrive} {
		if path, err := windows.KnownFolderPath(id, windows.KF_FLAG_DONT_VERIFY); err == nil {
			folders = append(folders, path)
		}
	}
	if path := os.Getenv("OneDriveCommercial"); path != "" {
		folders = append(folders, path)
	}
	// Once the folder has been moved, files are often left in its old place.
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, "Documents"))
	}
	return folders
}

func hasAttribute(info fs.FileInfo, attributes uint32) bool {
	data, ok := info.Sys().(*syscall.Win32FileAttributeData)
	return ok && data.FileAttributes&attributes != 0
}

// isPlaceholder tells a folder that listing would fetch from the cloud.
func isPlaceholder(info fs.FileInfo) bool {
	return hasAttribute(info, windows.FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS|windows.FILE_ATTRIBUTE_OFFLINE)
}

// isHidden costs nothing: the attributes come with the listing.
func isHidden(e fs.DirEntry) bool {
	info, err := e.Info()
	return err == nil && hasAttribute(info, windows.FILE_ATTRIBUTE_HIDDEN)
}

func isBundle(string) bool { return false }
