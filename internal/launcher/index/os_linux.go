package index

import (
	"io/fs"
	"os"
)

// usualFolders is the whole home, as its folders have other names in each language.
func usualFolders() []string {
	if home, err := os.UserHomeDir(); err == nil {
		return []string{home}
	}
	return nil
}

func isPlaceholder(fs.FileInfo) bool { return false }
func isBundle(string) bool           { return false }
