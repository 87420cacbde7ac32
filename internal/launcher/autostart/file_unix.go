//go:build unix

package autostart

import (
	"io"
	"os"

	"ax/internal/atomicfile"
)

// IsSet reports whether the entry is there.
func IsSet() bool {
	path, err := entryPath()
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}

func add(command []string) error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, entry(command))
		return err
	})
}

func remove() error {
	path, err := entryPath()
	if err != nil {
		return err
	}
	return os.Remove(path)
}
