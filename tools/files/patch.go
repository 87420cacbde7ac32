package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"ax/dsl/value"
	"ax/internal/text"
	"ax/tools"
)

type patchArgs struct {
	Patch string `json:"patch" doc:"a unified diff, of one file or several"`
	Path  string `json:"path,omitempty" path:"write" doc:"if the diff names no file"`
}

type patchResult struct {
	Changed []string `json:"changed" doc:"the files that were written"`
	Deleted []string `json:"deleted"`
}

// draft is a file as the patch so far leaves it. Its bytes are nil where it does not exist.
type draft struct {
	tools.Change
	encoding      text.Encoding
	exists        bool
	before, after []byte
	like          fs.FileInfo // the file that it was renamed from
}

// drafts holds each file once, however the patch spells its path.
type drafts struct {
	call *tools.Call
	list []*draft
}

func patchedPaths(args value.Map) (uses []tools.PathUse) {
	files, _ := parsePatch(value.Field[string](args, "patch"), value.Field[string](args, "path"))
	for _, f := range files {
		for _, path := range slices.Compact([]string{f.from, f.to}) {
			if path != noFile {
				uses = append(uses, tools.PathUse{Path: path, Access: tools.Writing})
			}
		}
	}
	return uses
}

func patch(ctx context.Context, call *tools.Call, args patchArgs) (*patchResult, error) {
	list, err := draftAll(ctx, call, args)
	if err != nil {
		return nil, err
	}
	result := &patchResult{}
	for done, d := range list {
		if err := d.swap(call, d.before, d.after); err != nil {
			for _, d := range slices.Backward(list[:done]) {
				if failed := d.swap(call, d.after, d.before); failed != nil {
					err = errors.Join(err, fmt.Errorf("%s could not be put back: %w", d.Path, failed))
				}
			}
			return nil, err
		}
		if d.exists {
			result.Changed = append(result.Changed, d.Path)
		} else {
			result.Deleted = append(result.Deleted, d.Path)
		}
	}
	return result, nil
}

func previewPatch(ctx context.Context, call *tools.Call, args patchArgs) (preview tools.Preview, err error) {
	list, err := draftAll(ctx, call, args)
	for _, d := range list {
		preview.Changes = append(preview.Changes, d.Change)
	}
	return preview, err
}

// draftAll works out every file's new bytes, and lists the deletions last.
func draftAll(ctx context.Context, call *tools.Call, args patchArgs) ([]*draft, error) {
	files, err := parsePatch(args.Patch, args.Path)
	if err != nil {
		return nil, err
	}
	all := &drafts{call: call}
	for _, f := range files {
		if err := all.apply(ctx, f); err != nil {
			return nil, fmt.Errorf("no file was changed: %w", err)
		}
	}
	var written, deleted []*draft
	for _, d := range all.list {
		if !d.exists {
			if d.before != nil {
				deleted = append(deleted, d)
			}
			continue
		}
		if d.after, err = d.encoding.Encode(d.After); err != nil {
			return nil, fmt.Errorf("no file was changed, as the encoding of %s cannot hold the new text: %w", d.Path, err)
		}
		written = append(written, d)
	}
	return append(written, deleted...), nil
}

func (s *drafts) open(path string) (*draft, error) {
	if path == noFile {
		return &draft{}, nil
	}
	for _, d := range s.list {
		if tools.Resolve(s.call.Dir, d.Path) == tools.Resolve(s.call.Dir, path) {
			return d, nil
		}
	}
	d := &draft{Change: tools.Change{Path: s.call.Rel(path)}}
	s.list = append(s.list, d)
	var err error
	if d.before, err = s.call.ReadFile(path, mostEdited); errors.Is(err, fs.ErrNotExist) {
		return d, nil
	} else if err != nil {
		return nil, err
	}
	if d.Before, d.encoding, err = decode(d.Path, d.before, ""); err != nil {
		return nil, err
	}
	if again, err := d.encoding.Encode(d.Before); err != nil || !bytes.Equal(again, d.before) {
		return nil, fmt.Errorf("%s cannot be saved again as %s without changing other text", d.Path, d.encoding)
	}
	d.After, d.exists = d.Before, true
	return d, nil
}

func (s *drafts) apply(ctx context.Context, f *filePatch) error {
	from, err := s.open(f.from)
	if err != nil {
		return err
	}
	to, err := s.open(f.to)
	if err != nil {
		return err
	}
	if f.from != noFile && f.to != noFile && !f.renames && !from.exists {
		from = to
	} else if f.from != noFile && f.to != noFile && !f.renames && !to.exists {
		to = from
	}
	switch {
	case f.from != noFile && !from.exists && len(f.hunks) > 0 && len(f.hunks[0].old()) == 0 && f.hunks[0].line == 0:
		// A new file, without /dev/null.
	case f.from != noFile && !from.exists:
		_, err := existing(s.call, f.from)
		return cmp.Or(err, fmt.Errorf("%s is gone by then", from.Path))
	case to != from && to.exists:
		return fmt.Errorf("%s already exists: give path if it is the one file to change", to.Path)
	}
	patched, err := applyHunks(ctx, from.After, f.hunks)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(from.Path, to.Path), err)
	}
	if f.to == noFile && patched != "" && !f.blind {
		return fmt.Errorf("%s holds lines that the patch does not remove: use file_delete", from.Path)
	}
	if from != to && from.exists {
		to.like, _ = s.call.Stat(f.from)
	}
	from.After, from.exists = "", false
	to.After, to.exists, to.encoding = patched, true, from.encoding
	return nil
}

// swap replaces the bytes that the file is known to have.
func (d *draft) swap(call *tools.Call, known, wanted []byte) error {
	defer lock(call, d.Path)()
	if now, err := call.ReadFile(d.Path, mostEdited); errors.Is(err, fs.ErrNotExist) != (known == nil) || !bytes.Equal(now, known) {
		return fmt.Errorf("%s was changed by another program meanwhile: read it and try again", d.Path)
	}
	if wanted == nil {
		return call.Remove(d.Path)
	}
	return call.WriteFile(d.Path, func(w io.Writer) error {
		if file, ok := w.(interface{ Chmod(fs.FileMode) error }); ok && d.like != nil {
			_ = file.Chmod(d.like.Mode().Perm()) // not every disk has modes
		}
		_, err := w.Write(wanted)
		return err
	})
}
