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

	"ax/internal/shell/utility"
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
	if flag != os.O_RDONLY {
		if err := s.change(c.Abs(path)); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(c.Abs(path), flag, perm)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: reason(err)}
	}
	return file, nil
}

// change must succeed before the file at an absolute path is made, altered or removed, or run as a program.
func (s *step) change(string) error {
	s.touch.Do(func() {
		s.output.mu.Lock()
		defer s.output.mu.Unlock()
		if s.touchErr = s.call.Touch(); s.touchErr != nil {
			s.abort(s.touchErr)
		}
	})
	return s.touchErr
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
