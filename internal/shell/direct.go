package shell

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/interp"

	"ax/internal/sandbox"
	"ax/internal/shell/process"
)

// Program is started with no shell and no sandbox, so a model must never choose it.
type Program struct {
	Args []string // with its name first
	Dir  string
	Env  []string // all of it; of two pairs with one name, the last counts
}

// WithoutCredentials leaves out the NAME=value pairs that a model's commands do not get.
func WithoutCredentials(pairs []string) []string {
	kept := new(sandbox.Box).Environment(pairs)
	return slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool { return !slices.Contains(kept, pair) })
}

// Installed reports whether a program is on PATH.
func Installed(name string) bool {
	_, err := interp.LookPathDir(os.TempDir(), inheritedEnvironment(), name)
	return err == nil
}

func (p Program) start(files [3]*os.File, tethered bool) (*process.Tree, error) {
	env, dir := layer(nil, p.Env), cmp.Or(p.Dir, os.TempDir())
	path, err := interp.LookPathDir(dir, env, p.Args[0])
	if err != nil {
		return nil, fmt.Errorf("%s: command not found", p.Args[0])
	}
	tree, err := process.Start(process.Spec{Path: path, Args: p.Args, Dir: dir, Env: exported(env), Files: files, Tethered: tethered})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Args[0], reason(err))
	}
	return tree, nil
}

// Service is a running program that ax talks to. It cannot outlive ax.
type Service struct {
	Stdin, Stdout *os.File

	tree   *process.Tree
	exited chan struct{}
	status int
}

// Serve starts the program, and copies its stderr for as long as it runs.
func (p Program) Serve(stderr io.Writer) (*Service, error) {
	var ours, theirs [3]*os.File
	var err error
	for i := 0; i < len(ours) && err == nil; i++ {
		if ours[i], theirs[i], err = os.Pipe(); i == 0 {
			ours[i], theirs[i] = theirs[i], ours[i]
		}
	}
	s := &Service{Stdin: ours[0], Stdout: ours[1], exited: make(chan struct{})}
	if err == nil {
		s.tree, err = p.start(theirs, true)
	}
	for i := range theirs {
		if theirs[i].Close(); err != nil {
			ours[i].Close()
		}
	}
	if err != nil {
		return nil, err
	}
	log := &pump{source: ours[2], done: make(chan struct{})}
	go func() {
		defer close(log.done)
		defer log.source.Close()
		_, _ = io.Copy(stderr, log.source)
	}()
	go func() {
		s.status = s.tree.Wait()
		if !s.tree.Release() {
			process.End(s.tree) // its children would hold the pipes open
		}
		log.endsWithin(waitDelay)
		close(s.exited)
	}()
	return s, nil
}

// Exited waits a while for the program's end, and returns its status.
func (s *Service) Exited(patience time.Duration) (status int, ok bool) {
	select {
	case <-s.exited:
		return s.status, true
	case <-time.After(patience):
		return 0, false
	}
}

// Stop closes the program's input and, if that does not end it in time, ends it with all that it started.
func (s *Service) Stop(patience time.Duration) {
	go s.Stdin.Close() // on Windows this waits for a write in progress
	if _, ok := s.Exited(patience); !ok {
		process.End(s.tree)
		s.Exited(2 * waitDelay)
	}
	go s.Stdout.Close()
}

// Launch runs a program of the desktop, and returns its output. What it starts lives on, as a viewer or the
// clipboard's owner must. If it still runs when ctx ends, the error is the cause, and it is ended unless linger is set.
func (p Program) Launch(ctx context.Context, stdin string, linger bool) ([]byte, error) {
	// Files, since whatever lives on would hold a pipe open, and die of its closing.
	var files [3]*os.File
	for i := range files {
		file, err := os.CreateTemp("", "ax-")
		if err != nil {
			return nil, err
		}
		if os.Remove(file.Name()) != nil {
			defer os.Remove(file.Name())
		}
		defer file.Close()
		files[i] = file
	}
	if _, err := files[0].WriteString(stdin); err != nil {
		return nil, err
	}
	if _, err := files[0].Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	tree, err := p.start(files, false)
	if err != nil {
		return nil, err
	}
	exited := make(chan int, 1)
	go func() { exited <- tree.Wait() }()
	select {
	case <-ctx.Done():
		if !linger {
			process.End(tree)
		}
		return nil, context.Cause(ctx)
	case status := <-exited:
		if tree.Release(); status != 0 {
			said, _ := io.ReadAll(io.NewSectionReader(files[2], 0, tailSize))
			return nil, fmt.Errorf("%s ended with exit status %d: %s", p.Args[0], status, strings.TrimSpace(readable(said)))
		}
	}
	output, err := io.ReadAll(io.NewSectionReader(files[1], 0, memoryLimit+1))
	if len(output) > memoryLimit {
		return nil, fmt.Errorf("%s printed more than %d MB", p.Args[0], memoryLimit>>20)
	}
	return output, err
}
