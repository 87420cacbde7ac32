package utility

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// splitName cuts a path, less its final slashes, after the last slash.
func splitName(path string) (folder, name string) {
	path = filepath.ToSlash(path)
	trimmed := strings.TrimRight(path, "/")
	if trimmed == "" && path != "" {
		return "/", "/"
	}
	cut := strings.LastIndex(trimmed, "/") + 1
	return trimmed[:cut], trimmed[cut:]
}

func baseName(c *command) error {
	suffix := c.value("s", "")
	if len(c.given) == 0 {
		if err := c.needs(1, 2); err != nil {
			return err
		}
		c.operands, suffix = c.operands[:1], strings.Join(c.operands[1:], "")
	}
	return c.eachOperand(func(path string) error {
		_, name := splitName(path)
		c.print(cmp.Or(strings.TrimSuffix(name, suffix), name), "\n")
		return nil
	})
}

func folderName(c *command) error {
	return c.eachOperand(func(path string) error {
		folder, _ := splitName(path)
		trimmed := strings.TrimRight(folder, "/")
		if trimmed == filepath.VolumeName(trimmed) && folder != "" {
			trimmed += "/"
		}
		c.print(cmp.Or(trimmed, "."), "\n")
		return nil
	})
}

func realPath(c *command) error {
	return c.eachOperand(func(name string) error {
		path, err := filepath.EvalSymlinks(c.Abs(name))
		if errors.Is(err, fs.ErrNotExist) {
			// The last part need not exist.
			folder, last := splitName(c.Abs(name))
			path, err = filepath.EvalSymlinks(folder)
			path = filepath.Join(path, last)
		}
		if err == nil {
			c.print(filepath.ToSlash(path), "\n")
		}
		return err
	})
}
