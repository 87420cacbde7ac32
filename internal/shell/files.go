package shell

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/interp"

	"ax/internal/sandbox"
	"ax/internal/shell/utility"
	"ax/tools"
)

// open opens every file that a script or a built-in utility reads or writes.
func (s *step) open(c *utility.Call, path string, flag int, perm os.FileMode) (io.ReadWriteCloser, error) {
	switch {
	// The OS would give the streams of ax itself.
	case path == "/dev/stdin", path == "/dev/fd/0":
		return standardStream{Reader: c.Stdin, Writer: io.Discard}, nil
	case path == "/dev/stdout", path == "/dev/fd/1":
		return standardStream{Reader: noInput{}, Writer: c.Stdout}, nil
	case path == "/dev/stderr", path == "/dev/fd/2":
		return standardStream{Reader: noInput{}, Writer: c.Stderr}, nil
	case path == "/dev/null", onWindows && strings.EqualFold(path, os.DevNull):
		return os.OpenFile(os.DevNull, flag&(os.O_WRONLY|os.O_RDWR), 0)
	}
	file, err := s.openFile(c.Abs(path), flag, perm)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: reason(err)}
	}
	return file, nil
}

func (s *step) openFile(path string, flag int, perm os.FileMode) (*os.File, error) {
	var resolved string
	var err error
	if flag&os.O_WRONLY == 0 {
		resolved, err = s.reach(path, tools.Reading)
	}
	if flag != os.O_RDONLY && err == nil {
		resolved, err = s.reach(path, tools.Writing)
	}
	switch {
	case err != nil:
		return nil, err
	case s.box == nil:
		return os.OpenFile(path, flag, perm)
	}
	file, err := sandbox.OpenFile(resolved, flag, perm)
	if err == nil && flag == os.O_RDONLY {
		return s.box.Detach(file, resolved)
	}
	return file, err
}

// redirect opens a file for the interpreter.
func (s *step) redirect(ctx context.Context, path string, flag int, _ os.FileMode) (io.ReadWriteCloser, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	opened, err := s.open(s.newCall(ctx, interp.HandlerCtx(ctx)), path, flag, 0o666)
	if file, ok := opened.(*os.File); ok && err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.files) == cap(s.files) {
			s.files = slices.DeleteFunc(s.files, isClosed)
		}
		s.files = append(s.files, file)
	}
	return opened, err
}

func isClosed(file *os.File) bool {
	raw, err := file.SyscallConn()
	return err != nil || raw.Control(func(uintptr) {}) != nil
}

type standardStream struct {
	io.Reader
	io.Writer
}

func (standardStream) Close() error { return nil }

type noInput struct{}

func (noInput) Read([]byte) (int, error) { return 0, io.EOF }

// reason drops the operation and the absolute path from an error of the OS.
func reason(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
