package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"time"

	"mvdan.cc/sh/v3/interp"

	"ax/internal/shell/process"
	"ax/internal/shell/utility"
)

// orderDelay is how long the next command waits for the output of a program
// whose children hold its pipes. What comes later is still kept.
const orderDelay = 100 * time.Millisecond

// runProgram runs an executable file, and returns its status.
func (s *step) runProgram(c *utility.Call, path string, args []string) int {
	const cannotRun = 126
	files, pumps, err := s.connect(c)
	var tree *process.Tree
	if err == nil {
		tree, err = s.start(process.Spec{Path: path, Args: args, Dir: c.Dir, Env: exported(c.Env), Files: files})
	}
	for _, pump := range pumps {
		pump.sink.Close()
		aside(pump.run) // only now, while the program loads
	}
	if errors.Is(err, syscall.ENOEXEC) {
		return s.runScript(c, path, args)
	} else if err != nil {
		if errors.Is(err, syscall.EINVAL) && strings.Contains(strings.Join(args, ""), "\x00") {
			err = errors.New("an argument holds a NUL character")
		}
		fmt.Fprintf(c.Stderr, "%s: %v\n", args[0], reason(err))
		return cannotRun
	}

	ended := make(chan struct{})
	stop := context.AfterFunc(c.Context, func() {
		process.End(tree)
		close(ended)
	})
	stockPipes()
	status := tree.Wait()
	var late []*pump
	for _, pump := range pumps {
		// Nothing leaves a job, so once it is empty the output is only slow in coming.
		if !pump.wait(c.Context) && (!onWindows || !tree.Release() || !pump.endsWithin(waitDelay)) {
			late = append(late, pump)
			pump.seam()
		}
	}
	if !stop() {
		<-ended
	}
	if len(late) > 0 || !tree.Release() {
		s.mu.Lock()
		s.trees, s.pumps = append(s.trees, tree), append(s.pumps, late...)
		s.mu.Unlock()
	}
	return status
}

// start starts every program that a script runs.
func (s *step) start(spec process.Spec) (*process.Tree, error) {
	if err := s.touchOnce(); err != nil {
		return nil, err
	}
	spec.Tethered = s.output.background != nil
	launch := process.Start
	if s.box != nil {
		launch = s.box.Start
	}
	spec.Announce = func(token string) {
		s.output.mu.Lock()
		defer s.output.mu.Unlock()
		s.call.Spawned(token)
	}
	return launch(spec)
}

// connect makes a program's three standard files; a nil one is the null device.
// Output to a pipe goes through us too, as on Windows nothing else tells that its reader has gone.
func (s *step) connect(c *utility.Call) (files [3]*os.File, pumps []*pump, err error) {
	files[0], _ = c.Stdin.(*os.File)
	stdout, stderr := s.destinationFor(c.Stdout), s.destinationFor(c.Stderr)
	for i, to := range []*destination{stdout, stderr} {
		file, isFile := to.writer.(*os.File)
		switch {
		case i == 1 && stderr.writer == stdout.writer:
			file = files[1]
		case !isFile || to.isPipe():
			pump, err := newPump(to)
			if err != nil {
				return files, pumps, err
			}
			file, pumps = pump.sink, append(pumps, pump)
		}
		files[i+1] = file
	}
	return files, pumps, nil
}

// runScript runs a file that has no #! line, as shells do.
func (s *step) runScript(c *utility.Call, path string, args []string) int {
	err := s.interpretFile(c, path, args[1:])
	status, exited := errors.AsType[interp.ExitStatus](err)
	if err != nil && !exited {
		fmt.Fprintf(c.Stderr, "%s: not a program or a shell script: %v\n", args[0], reason(err))
		return 126
	}
	return int(status)
}

func (s *step) interpretFile(c *utility.Call, path string, args []string) error {
	file, err := s.open(c, path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	source, err := io.ReadAll(io.LimitReader(file, memoryLimit+1))
	file.Close()
	if err != nil || len(source) > memoryLimit || bytes.IndexByte(source, 0) >= 0 {
		return cmp.Or[error](err, syscall.ENOEXEC)
	}
	program, err := compile([]string{string(source)})
	if err != nil {
		return err
	}
	runner, err := s.newRunner(c.Dir, layer(nil, exported(c.Env)), c.Stdin, c.Stdout, c.Stderr)
	if err != nil {
		return err
	}
	runner.Params = args
	return runner.Run(c.Context, program.File)
}

// pump copies a program's output to where it is wanted.
type pump struct {
	source, sink *os.File
	to           *destination
	done         chan struct{}
}

var pumpBuffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func newPump(to *destination) (*pump, error) {
	source, sink, err := takePipe()
	if err != nil {
		return nil, err
	}
	p := &pump{source: source, sink: sink, to: to, done: make(chan struct{})}
	p.seam()
	return p, nil
}

func (p *pump) seam() {
	if stream, ok := p.to.writer.(*stream); ok {
		stream.seam()
	}
}

func (p *pump) run() {
	defer close(p.done)
	defer p.source.Close() // after a failed write, this is how the program learns of it
	if _, ok := p.to.writer.(*strings.Builder); ok && onWindows {
		// A $( ) is text, in which a code page and the final \r would be in the way.
		data, _ := io.ReadAll(io.LimitReader(p.source, memoryLimit+1))
		if len(data) <= memoryLimit {
			data = []byte(strings.ReplaceAll(decode(data), "\r\n", "\n"))
		}
		_, _ = p.to.Write(data) // the destination itself acts on a failure
		return
	}
	buffer := pumpBuffers.Get().(*[64 << 10]byte)
	defer pumpBuffers.Put(buffer)
	_, _ = io.CopyBuffer(p.to, struct{ io.Reader }{p.source}, buffer[:]) // as above
	p.seam()
}

// wait reports whether the output has ended. A pipeline and a $( ) need all of it.
func (p *pump) wait(ctx context.Context) bool {
	if _, ok := p.to.writer.(*stream); ok {
		return p.endsWithin(orderDelay)
	}
	select {
	case <-p.done:
		return true
	case <-ctx.Done():
		return p.endsWithin(waitDelay / 2)
	}
}

func (p *pump) endsWithin(limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-p.done:
		return true
	case <-timer.C:
		return false
	}
}
