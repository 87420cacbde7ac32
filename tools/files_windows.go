package tools

import (
	"io"
	"os"
	"path/filepath"
)

func openIn(folder *os.File, name string) (io.ReadCloser, error) {
	return open(filepath.Join(folder.Name(), name))
}
