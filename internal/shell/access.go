package shell

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"ax/engine/failure"
	"ax/internal/atomicfile"
	"ax/internal/sandbox"
	"ax/tools"
)

// watched reports whether anybody cares which files the script uses.
func (s *step) watched() bool { return s.box != nil || s.call.Guard != nil || s.call.Preserve != nil }

// private reports whether a resolved path goes away with the script.
func (s *step) private(path string) bool { return s.box != nil && s.box.Private(path) }

// resolve finds the file that an absolute path leads to or, unless follow, the link that it ends in.
func (s *step) resolve(path string, follow bool) (string, error) {
	folder, name := filepath.Split(path)
	if follow || name == "" || name == "." || name == ".." {
		folder, name = path, ""
	}
	if s.box == nil {
		return filepath.Join(tools.Follow(folder), name), nil
	}
	folder, err := s.box.Resolve(folder)
	return filepath.Join(folder, name), err
}

// allow holds a path to the confinement and the permission rules.
func (s *step) allow(typed, resolved string, access tools.Access) error {
	if s.box != nil {
		if err := s.box.Check(resolved, access); err != nil || s.box.Private(resolved) {
			return s.refuse(typed, err)
		}
	}
	return s.refuse(typed, s.call.Allow(typed, access))
}

// refuse notes a refusal, if err is one, and words it so that only its command fails.
func (s *step) refuse(path string, err error) error {
	if err == nil {
		return nil
	}
	s.refused.Store(true)
	return &fs.PathError{Op: "open", Path: path, Err: err}
}

// reach must succeed before a file is read or written, and returns its resolved path.
func (s *step) reach(path string, access tools.Access) (resolved string, err error) {
	if resolved = path; s.watched() && path != "" {
		if resolved, err = s.resolve(path, true); err == nil {
			err = s.allow(path, resolved, access)
		}
	}
	if err == nil && access == tools.Writing {
		err = s.preserve(resolved)
	}
	return resolved, err
}

// look must succeed before a script learns whether a file is there. Rules are about content, so only the confinement counts.
func (s *step) look(path string) error {
	if s.box == nil {
		return nil
	}
	resolved, err := s.resolve(path, false)
	if err == nil && s.box.Check(resolved, tools.Reading) != nil {
		return &fs.PathError{Op: "stat", Path: path, Err: fs.ErrPermission}
	}
	return err
}

func (s *step) stat(_ context.Context, path string, follow bool) (fs.FileInfo, error) {
	if err := s.look(path); err != nil {
		return nil, err
	} else if follow {
		return os.Stat(path)
	}
	return os.Lstat(path)
}

func (s *step) readDir(_ context.Context, path string) ([]fs.DirEntry, error) {
	if _, err := s.reach(path, tools.Reading); err != nil {
		return nil, err
	}
	return os.ReadDir(path)
}

// glob passes over a folder that is refused. On an error the interpreter would skip the whole command, and go on.
func (s *step) glob(ctx context.Context, path string) ([]fs.DirEntry, error) {
	entries, err := s.readDir(ctx, path)
	if errors.Is(err, fs.ErrPermission) || err != nil && failure.Of(err).Kind == failure.Denied {
		return nil, nil
	}
	return entries, err
}

// change must succeed before a utility alters a file other than through [step.open].
func (s *step) change(path string) error {
	if err := s.mayChangeInProcess(path); err != nil {
		return err
	}
	_, err := s.reach(path, tools.Writing)
	return err
}

// mayChangeInProcess leaves changes by name to confined programs, one of which could swap in a link after the check.
func (s *step) mayChangeInProcess(path string) error {
	if s.box != nil && sandbox.Available() {
		return s.refuse(path, failure.New(failure.Denied, "in the sandbox this needs the system's own program, which is not on PATH"))
	}
	return nil
}

// displace must succeed before a file or a whole folder is moved or, if to is "", removed.
func (s *step) displace(from, to string) error {
	if !s.watched() || from == "" {
		return s.touchOnce()
	}
	source, err := s.resolve(from, false)
	target := ""
	if err == nil && to != "" {
		target, err = s.resolve(to, false)
	}
	if err := cmp.Or(err, s.mayChangeInProcess(from)); err != nil {
		return err
	}
	var changing []string
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rest := path[len(source):]
		if changing = appendDisplaced(changing, source, target, path, entry); to != "" {
			// What may not be read must not get a name under which it may.
			err = cmp.Or(s.allow(from+rest, path, tools.Reading), s.allow(to+rest, target+rest, tools.Writing))
		}
		return cmp.Or(err, s.allow(from+rest, path, tools.Writing))
	})
	if err != nil {
		return err
	}
	return s.preserveAll(changing)
}

// appendDisplaced adds what undo must hear of an entry under source, which goes to target or, if that is "", away.
func appendDisplaced(changing []string, source, target, path string, entry fs.DirEntry) []string {
	if entry.IsDir() && path == source {
		changing = append(changing, path+string(filepath.Separator)) // undo saves it all at once
	}
	if changing = append(changing, path); target != "" {
		changing = append(changing, target+path[len(source):])
	}
	return changing
}

func (s *step) preserveAll(paths []string) (err error) {
	for i := 0; i < len(paths) && err == nil; i++ {
		err = s.preserve(paths[i])
	}
	return err
}

// preserve lets undo keep a file that is about to change.
func (s *step) preserve(path string) error {
	if err := s.touchOnce(); err != nil || s.call.Preserve == nil || s.private(path) {
		return err
	}
	if info, err := os.Lstat(path); err == nil && atomicfile.Special(info.Mode()) {
		return nil // a device or a pipe has nothing to keep
	}
	s.output.mu.Lock()
	defer s.output.mu.Unlock()
	return s.call.Changing(path)
}

// touchOnce must succeed before any file changes or any program starts.
func (s *step) touchOnce() error {
	s.touch.Do(func() {
		s.output.mu.Lock()
		defer s.output.mu.Unlock()
		if s.touchErr = s.call.Touch(); s.touchErr != nil {
			s.abort(s.touchErr)
		}
	})
	return s.touchErr
}
