// Package utility has the common Unix commands, for a PC that has none.
// They follow GNU's where they go beyond POSIX, and refuse an option that they lack.
package utility

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
)

// Shell is the way from a utility to the outside.
type Shell interface {
	Open(c *Call, path string, flag int, perm os.FileMode) (io.ReadWriteCloser, error)
	// Change must succeed before any change to a file that does not go through Open. The path is absolute.
	Change(path string) error
	// Displace is Change for a file or a whole folder that is moved or, if to is "", removed.
	Displace(from, to string) error
	Stat(c *Call, path string, follow bool) (fs.FileInfo, error)
	ReadDir(c *Call, path string) ([]fs.DirEntry, error)
	// Run runs a program or a utility, and returns its status.
	Run(c *Call, args []string) int
	// Locate finds a program's file, which is "" for a utility.
	Locate(c *Call, name string) (string, error)
	// Exported lists what a program would inherit, as NAME=value.
	Exported(expand.Environ) []string
}

// Call is the setting of one command.
type Call struct {
	Context        context.Context
	Shell          Shell
	Dir            string
	Env            expand.Environ
	Stdin          io.Reader
	Stdout, Stderr Output
}

// Output is where a command writes.
type Output interface {
	io.Writer
	// Stat fails if it is not a file.
	Stat() (fs.FileInfo, error)
	// Broken reports whether a write has found that the next command of the pipeline has ended.
	Broken() bool
}

// Abs resolves a path. It leaves "" as it is, since that names no file.
func (c *Call) Abs(path string) string {
	switch {
	case path == "", filepath.IsAbs(path), filepath.VolumeName(path) != "":
		return path
	case os.IsPathSeparator(path[0]):
		return filepath.VolumeName(c.Dir) + path
	}
	// Not joined, which would settle a .. or a final / without asking the file system.
	return strings.TrimSuffix(c.Dir, string(filepath.Separator)) + string(filepath.Separator) + path
}

// command is a utility at work.
type command struct {
	*Call
	name   string
	out    *bufio.Writer // keeps its first error, so only a loop that must stop need look
	status int
	options
}

type definition struct {
	run func(*command) error
	// options lists what it takes, as in "n|lines= q|quiet", where = takes a value.
	// With a leading +, options end at the first operand; with only "-", there are none.
	options string
	trouble int // the status after an error, if not 1
}

// Has reports whether there is a utility of this name.
func Has(name string) bool { return define(name).run != nil }

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 32<<10) }}

// Run runs a utility, and returns its status.
func Run(call *Call, name string, args []string) (status int) {
	definition := define(name)
	c := &command{Call: call, name: name, out: writers.Get().(*bufio.Writer)}
	c.out.Reset(call.Stdout)
	defer func() {
		// In a pipeline this is a goroutine that nobody else could recover.
		if cause := recover(); cause != nil {
			c.report(fmt.Errorf("stopped on an internal error: %v", cause))
			status = 2
		}
		c.out.Reset(nil)
		writers.Put(c.out)
	}()
	err := c.parse(definition.options, args)
	if err != nil {
		c.report(err)
		return 2
	}
	err = definition.run(c)
	if flushErr := c.out.Flush(); flushErr != nil {
		err = flushErr
	}
	if exit, ok := errors.AsType[exitStatus](err); ok {
		return int(exit)
	}
	if c.report(err); c.status != 0 {
		return max(definition.trouble, 1)
	}
	return 0
}

// exitStatus ends a utility without a message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// report prints an error, if there is one, and makes the utility fail when it ends.
func (c *command) report(err error) {
	if err == nil {
		return
	}
	c.status = 1
	if c.Context.Err() != nil || c.Stdout.Broken() {
		return
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", strings.TrimPrefix(cause.Path, c.Dir+string(filepath.Separator)), cause.Err)
	}
	fmt.Fprintf(c.Stderr, "%s: %v\n", c.name, err)
}

func (c *command) print(texts ...string) {
	for _, text := range texts {
		_, _ = c.out.WriteString(text)
	}
}

// printLine prints a line and its end, and fails once nobody reads them.
func (c *command) printLine(line []byte) error {
	_, _ = c.out.Write(line)
	return c.out.WriteByte('\n')
}
