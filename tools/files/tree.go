package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/atomicfile"
	"ax/internal/ctxio"
	"ax/tools"
)

// member is a file or a folder, or something inside it.
type member struct {
	abs  string
	rel  string // from the top, as stored; "" for the top itself
	kind entryKind
	info fs.FileInfo
}

// name is rel as other machines should see it.
func (m member) name() string { return norm.NFC.String(filepath.ToSlash(m.rel)) }

func invalid(format string, args ...any) error { return failure.New(failure.Input, format, args...) }

// lstat describes a folder's entry, without following it if it is a link.
func lstat(call *tools.Call, path string) (fs.FileInfo, error) {
	if err := call.Allow(call.Abs(path), tools.Reading); err != nil {
		return nil, err
	}
	info, err := os.Lstat(call.Locate(path))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", call.Rel(path), cause.Err)
	}
	return info, err
}

// membersOf lists path and all under it, each folder before its content. Unlike a
// [walker] it ignores nothing, and what it cannot read is an error. It follows no link below path.
func membersOf(ctx context.Context, call *tools.Call, path string) ([]member, error) {
	file, err := call.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if _ = file.Close(); err != nil {
		return nil, err
	}
	members := []member{{abs: call.Locate(path), info: info}}
	if info.IsDir() {
		members[0].kind = folderEntry
	}
	for i := 0; i < len(members) && ctx.Err() == nil; i++ {
		if members[i].kind == folderEntry {
			if members, err = appendEntries(call, members, members[i]); err != nil {
				return nil, err
			}
		}
		if len(members) > mostResults {
			return nil, failure.New(failure.Limit, "%s holds more than the limit of %d files", call.Rel(path), mostResults)
		}
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.rel, b.rel) })
	return members, ctx.Err()
}

func appendEntries(call *tools.Call, members []member, parent member) ([]member, error) {
	folder, err := call.ReadDir(parent.abs)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	for _, listed := range folder.Entries {
		m := member{abs: filepath.Join(parent.abs, listed.Name()), rel: filepath.Join(parent.rel, listed.Name())}
		if m.info, err = listed.Info(); err != nil {
			return nil, err
		}
		m.kind = kindOfEntry(call, m.abs, m.info.Mode())
		members = append(members, m)
	}
	return members, nil
}

// kindOfEntry takes every link, and a Windows junction, for an otherEntry.
func kindOfEntry(call *tools.Call, path string, mode fs.FileMode) entryKind {
	switch {
	case mode.IsDir():
		return folderEntry
	case mode&fs.ModeSymlink != 0, atomicfile.Special(mode):
		return otherEntry
	case !mode.IsRegular():
		if info, err := call.Stat(path); err != nil || info.IsDir() {
			return otherEntry
		}
	}
	return fileEntry
}

// isWithin reports whether path is folder or under it, once their links are followed.
func isWithin(call *tools.Call, folder, path string) bool {
	rel, err := filepath.Rel(tools.Resolve(call.Dir, folder), tools.Resolve(call.Dir, path))
	return err == nil && filepath.IsLocal(rel)
}

// requireRoom checks, before anything changes, that a file or a folder may be put at path.
func requireRoom(call *tools.Call, path string, kind entryKind, overwrite bool) (isNew bool, err error) {
	if err := call.Allow(call.Abs(path), tools.Writing); err != nil {
		return false, err
	}
	switch old, err := lstat(call, path); {
	case errors.Is(err, fs.ErrNotExist):
		return true, nil
	case err != nil:
		return false, err
	case kindOfEntry(call, path, old.Mode()) != kind:
		return false, fmt.Errorf("%s is in the way: it is not a %s", call.Rel(path), kindName(kind))
	case kind == fileEntry && !overwrite:
		return false, fmt.Errorf("%s already exists: choose another name, or set overwrite", call.Rel(path))
	}
	return false, nil
}

func kindName(kind entryKind) string { return [...]string{"file", "folder", "link"}[kind] }

// pour copies a file's content to w.
func pour(ctx context.Context, call *tools.Call, w io.Writer, path string) (int64, error) {
	file, err := call.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return 0, fmt.Errorf("%s: %w", call.Rel(path), atomicfile.ErrFolder)
	}
	return io.Copy(w, ctxio.Reader(ctx, file))
}

// writeDated writes a file with a time, and the mode that mode makes of the usual one.
func writeDated(call *tools.Call, path string, modified time.Time, mode func(usual fs.FileMode) fs.FileMode, write func(io.Writer) error) error {
	return call.WriteFile(path, func(w io.Writer) error {
		file, ok := w.(*os.File)
		if !ok {
			return write(w)
		}
		// Best effort: FAT and some network shares keep neither.
		if info, err := file.Stat(); err == nil {
			_ = file.Chmod(mode(info.Mode().Perm()))
		}
		err := write(w)
		_ = os.Chtimes(file.Name(), modified, modified)
		return err
	})
}
