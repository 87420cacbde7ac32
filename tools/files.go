package tools

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"ax/internal/atomicfile"
)

// Abs resolves a path as the user or the model typed it.
func (c *Call) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(c.Dir, path)
}

// Rel is how results name a file: from Dir if it is inside, with forward slashes.
func (c *Call) Rel(path string) string {
	path = c.Abs(path)
	if rel, err := filepath.Rel(c.Dir, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Open opens a file or a folder for reading.
func (c *Call) Open(path string) (*os.File, error) {
	file, err := os.Open(c.Abs(path))
	return file, c.explain(path, err)
}

// WriteFile replaces a file, all at once or not at all, and makes its folder if need be.
func (c *Call) WriteFile(path string, write func(io.Writer) error) error {
	if err := c.Touch(); err != nil {
		return err
	}
	return c.explain(path, atomicfile.Write(c.Abs(path), write))
}

// explain words an error of the OS with the path as the caller knows it.
func (c *Call) explain(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", c.Rel(path), cause.Err)
	}
	return err
}
