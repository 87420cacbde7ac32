package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"ax/tools"
)

// Each file is synced, and a disk syncs several in the time of one.
const filesAtOnce = 8

type copyArgs struct {
	From      string `json:"from" path:"read"`
	To        string `json:"to" path:"write" doc:"the new path, or a folder/ to put it in"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type moveArgs struct {
	From      string `json:"from" path:"write"`
	To        string `json:"to" path:"write" doc:"the new path, or a folder/ to put it in"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

type transferResult struct {
	Path    string   `json:"path"`
	Files   int      `json:"files"`
	Bytes   int64    `json:"bytes"`
	Skipped []string `json:"skipped,omitempty" doc:"links and devices"`
}

type moveResult struct {
	Path string `json:"path"`
}

// destination puts a file inside a folder that exists. A folder goes inside only
// if to ends in a slash, so that a second run does not nest a copy in the first.
func destination(call *tools.Call, from, to string, isFolder bool) string {
	info, err := call.Stat(to)
	if strings.HasSuffix(filepath.ToSlash(to), "/") || !isFolder && err == nil && info.IsDir() {
		return filepath.Join(to, filepath.Base(call.Locate(from)))
	}
	return to
}

func copyPath(ctx context.Context, call *tools.Call, args copyArgs) (*transferResult, error) {
	members, err := membersOf(ctx, call, args.From)
	if err != nil {
		return nil, err
	}
	to := destination(call, args.From, args.To, members[0].kind == folderEntry)
	if isWithin(call, args.From, to) {
		return nil, invalid("%s cannot be copied onto or into itself", call.Rel(args.From))
	}
	if members[0].kind == folderEntry {
		to = tools.Resolve(call.Dir, to)
	}
	defer lock(call, to)()
	return copyMembers(ctx, call, members, to, args.Overwrite)
}

func copyMembers(ctx context.Context, call *tools.Call, members []member, to string, overwrite bool) (*transferResult, error) {
	result := &transferResult{Path: call.Rel(to)}
	for _, m := range members {
		if m.kind == otherEntry {
			result.Skipped = append(result.Skipped, call.Rel(m.abs))
		} else if _, err := requireRoom(call, filepath.Join(to, m.rel), m.kind, overwrite); err != nil {
			return nil, err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for _, m := range members {
		switch target := filepath.Join(to, m.rel); {
		case ctx.Err() != nil:
			group.Go(ctx.Err)
			return nil, group.Wait()
		case m.kind == folderEntry:
			if err := call.Mkdir(target); err != nil {
				return nil, errors.Join(err, group.Wait())
			}
		case m.kind == fileEntry:
			result.Files, result.Bytes = result.Files+1, result.Bytes+m.info.Size()
			group.Go(func() error {
				return writeDated(call, target, m.info.ModTime(), func(fs.FileMode) fs.FileMode { return m.info.Mode().Perm() }, func(w io.Writer) error {
					_, err := pour(ctx, call, w, m.abs)
					return err
				})
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return result, nil
}

func move(ctx context.Context, call *tools.Call, args moveArgs) (*moveResult, error) {
	source, err := existing(call, args.From)
	if err != nil {
		return nil, err
	}
	to := destination(call, args.From, args.To, source.IsDir())
	defer lock(call, to)()
	old, err := lstat(call, to)
	switch from := call.Abs(args.From); {
	case errors.Is(err, fs.ErrNotExist) && source.IsDir() && isWithin(call, from, to):
		return nil, invalid("%s cannot be moved into itself", call.Rel(from))
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case os.SameFile(source, old) && from != call.Abs(to) && sameName(from, call.Abs(to)):
		// Only the letter case or the Unicode form changes.
		return &moveResult{call.Rel(to)}, renameAll(ctx, call, []renaming{{from, call.Abs(to)}})
	case os.SameFile(source, old), isWithin(call, from, to) && isWithin(call, to, from):
		return nil, invalid("%s and %s are the same", call.Rel(from), call.Rel(to))
	case old.IsDir() || source.IsDir():
		return nil, fmt.Errorf("%s already exists: choose another name, or end a folder's with / to move into it", call.Rel(to))
	case !args.Overwrite:
		return nil, fmt.Errorf("%s already exists: choose another name, or set overwrite", call.Rel(to))
	}
	if err = call.Rename(args.From, to); crossesDrives(err) && source.Mode()&fs.ModeSymlink == 0 {
		err = moveByCopying(ctx, call, args.From, to, args.Overwrite)
	}
	if err != nil {
		return nil, err
	}
	return &moveResult{call.Rel(to)}, nil
}

// existing is lstat, with a suggestion for a name that is missing.
func existing(call *tools.Call, path string) (fs.FileInfo, error) {
	info, err := lstat(call, path)
	if errors.Is(err, fs.ErrNotExist) {
		if file, hinted := call.Open(path); hinted != nil {
			err = hinted
		} else {
			_ = file.Close()
		}
	}
	return info, err
}

func crossesDrives(err error) bool {
	const notSameDevice = syscall.Errno(17)
	return errors.Is(err, syscall.EXDEV) || runtime.GOOS == "windows" && errors.Is(err, notSameDevice)
}

func moveByCopying(ctx context.Context, call *tools.Call, from, to string, overwrite bool) error {
	members, err := membersOf(ctx, call, from)
	if err != nil {
		return err
	}
	for _, m := range members {
		if m.kind == otherEntry {
			return fmt.Errorf("%s is a link or a device, which cannot move to another drive", call.Rel(m.abs))
		}
	}
	if _, err := copyMembers(ctx, call, members, to, overwrite); err != nil {
		return err
	}
	return removeMembers(ctx, call, members)
}
