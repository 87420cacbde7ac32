package sandbox

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ax/engine/failure"
	"ax/tools"
)

// Resolve follows the links in an absolute path that a script gave, and fails if it cannot be sure where that leads.
func (b *Box) Resolve(path string) (string, error) {
	if err := b.checkText(path); err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" && filepath.IsAbs(path) {
		path, _ = filepath.Abs(path) // Windows settles .. and drops final dots before it looks at the disk
	}
	// mkdir -p would make a missing folder that a later .. leaves again.
	if up := strings.LastIndex(path, "/../"); !filepath.IsAbs(path) || up >= 0 && !exists(path[:up+len("/..")]) {
		return "", &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	resolved := tools.Follow(path)
	if err := b.checkText(resolved); err != nil {
		return "", err
	}
	if tools.Follow(resolved) != resolved {
		return "", &fs.PathError{Op: "open", Path: path, Err: errors.New("too many links")}
	}
	return resolved, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// inside goes by the text alone, and so errs towards no.
func inside(path, folder string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// under also knows a folder by another spelling or mount, and so errs towards yes.
func under(path string, folders ...string) bool {
	var known []fs.FileInfo
	for _, folder := range folders {
		if inside(path, folder) || runtime.GOOS == "darwin" && inside(strings.ToLower(path), strings.ToLower(folder)) {
			return true
		}
		if info, err := os.Stat(folder); err == nil {
			known = append(known, info)
		}
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && slices.ContainsFunc(known, func(k fs.FileInfo) bool { return os.SameFile(k, info) }) {
			return true
		}
	}
	return false
}

func (b *Box) inWritable(path string) bool {
	return slices.ContainsFunc(b.writable, func(folder string) bool { return inside(path, folder) })
}

// Private reports whether a resolved path goes away with the box.
func (b *Box) Private(path string) bool { return inside(path, b.scratch) }

// checkText refuses a path at which even a look would send the user's Windows credentials to another computer.
func (b *Box) checkText(path string) error {
	volume := filepath.VolumeName(path)
	if len(volume) > len("C:") && !strings.EqualFold(filepath.Clean(volume), filepath.VolumeName(b.workspace)) {
		return failure.New(failure.Denied, "a model's command cannot use a network or device path")
	}
	return nil
}

// Check refuses an access by ax itself, on a script's behalf, to a resolved path.
func (b *Box) Check(path string, access tools.Access) error {
	switch {
	case under(path, b.hidden...):
		return failure.New(failure.Denied, "a model's command cannot use ax's own folder")
	case slices.Contains([]string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}, path):
		return nil
	case !b.inWritable(path) && (inside(path, "/proc") || inside(path, "/dev")): // they hold the memory and the files of ax
		return failure.New(failure.Denied, "a model's command cannot use devices or other processes")
	case access == tools.Reading:
		return nil
	case !b.inWritable(path):
		return failure.New(failure.Denied, "a model's command can write only in the workspace and in $TMPDIR")
	case under(path, b.readOnly...):
		return failure.New(failure.Denied, "a model's command cannot change .ax, .git/hooks or .git/config")
	}
	return nil
}

// Detach returns, in place of a file open for reading at a resolved path, one that a program may
// inherit. On Linux a program can open its input anew, for writing, past its read-only view of the disk.
func (b *Box) Detach(file *os.File, path string) (*os.File, error) {
	info, err := file.Stat()
	switch {
	case runtime.GOOS != "linux" || !Available():
		return file, nil
	case err == nil && !info.IsDir() && (b.Private(path) || b.Check(path, tools.Writing) == nil):
		return file, nil
	}
	defer file.Close()
	if err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	duplicate, err := os.CreateTemp(b.Pipes, "")
	if err != nil {
		return nil, err
	}
	defer duplicate.Close()
	defer os.Remove(duplicate.Name())
	if _, err := io.Copy(duplicate, file); err != nil {
		return nil, err
	}
	return os.Open(duplicate.Name())
}
