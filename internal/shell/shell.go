// Package shell runs POSIX shell scripts in this process, the same on every OS.
//
// A script reaches the outside in three places only: [step.start] starts a
// program, [step.open] opens a file, and the checks in access.go precede all
// else that the interpreter or a built-in utility does with files.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/sandbox"
	"ax/internal/secret"
	"ax/internal/shell/process"
	"ax/tools"
)

// Request is a script and what goes into it.
type Request struct {
	Parts  []string // the script's text around its holes
	Values []any    // one for each hole
	Stdin  string
	// Background, if set, takes both streams in place of the result, and the programs end even if ax is killed.
	Background io.Writer
}

// Result is what a script left. Stdout and Stderr are text without its final
// newlines, or a [value.Unreadable] if the output went to the file named beside it.
type Result struct {
	Stdout     any    `json:"stdout"`
	Stderr     any    `json:"stderr"`
	ExitCode   int    `json:"exit_code"`
	StdoutFile string `json:"stdout_file,omitempty"`
	StderrFile string `json:"stderr_file,omitempty"`
}

// ResultType is [Result] as the checker sees it.
func ResultType() *value.Type {
	t := value.TypeFor[Result]()
	t.Field("stdout").Type, t.Field("stderr").Type = value.StringType, value.StringType
	return t
}

// waitDelay bounds each wait for what should already have ended: the
// interpreter once it is cancelled, and a pipe once its writers are killed.
const waitDelay = time.Second

// step is one run of a script. Pipelines and background jobs use it side by side.
type step struct {
	call    *tools.Call
	program *program
	abort   context.CancelCauseFunc
	output  *output
	box     *sandbox.Box // nil unless a model chose the script
	refused atomic.Bool  // it was kept from a file

	commands   atomic.Int64
	goroutines atomic.Int64 // how many there were when the script was still young
	touch      sync.Once
	touchErr   error

	mu         sync.Mutex
	ended      bool
	running    atomic.Int64    // programs and utilities, which may still change files
	trees      []*process.Tree // those that outlived their program
	pumps      []*pump         // those that outlived their program
	files      []*os.File      // opened by redirections, which exec may keep open
	jobs       map[string]*job
	lastFailed failedCommand
}

type failedCommand struct {
	name   string
	status int
}

// Run runs a script to its first failing command. It returns a result with
// any error but one that kept the script from starting; if ctx ends, the error
// is its cause. Nothing that the script started outlives the call.
func Run(ctx context.Context, call *tools.Call, request Request) (*Result, error) {
	program, err := compile(request.Parts)
	if err != nil {
		return nil, err
	}
	values, err := program.Bind(request.Values)
	if err != nil {
		return nil, failure.New(failure.Expression, "%v", err)
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	s := &step{call: call, program: program, abort: abort, output: newOutput(call, abort, secret.In(ctx).Stream())}
	s.output.background = request.Background

	if call.Confine != nil {
		if s.box, err = sandbox.Open(*call.Confine); err != nil {
			return nil, err
		}
		defer s.box.Close()
	}

	var stdin io.Reader
	if request.Stdin != "" {
		pipe, err := feed(request.Stdin)
		if err != nil {
			return nil, err
		}
		defer pipe.Close()
		stdin = pipe
	}
	runner, err := s.newRunner(call.Dir, s.newEnvironment(values), stdin, &s.output.stdout, &s.output.stderr)
	if err != nil {
		return nil, failure.New(failure.Input, "cannot run in the folder %s: %v", call.Dir, reason(err))
	}
	err = s.interpret(ctx, runner)
	stopped := context.Cause(ctx)
	abort(errStepOver)
	s.end()

	result, outputErr := s.output.finish()
	status, exited := errors.AsType[interp.ExitStatus](err)
	switch {
	case outputErr != nil:
		result.ExitCode, err = -1, outputErr
	case err == nil && stopped == nil:
	case stopped != nil:
		result.ExitCode, err = -1, stopped
	case exited:
		result.ExitCode, err = int(status), s.exitError(int(status))
	default:
		result.ExitCode = -1
	}
	return result, err
}

var errStepOver = errors.New("the step is over")

// EndSurvivors ends what is left of the processes that a killed ax reported
// through [tools.Call.Spawned]. It spares any process that only shares their number.
func EndSurvivors(processes []string) { process.EndSurvivors(processes) }

func (s *step) newRunner(dir string, env *environment, stdin io.Reader, stdout, stderr io.Writer) (*interp.Runner, error) {
	if s.box != nil {
		env = layer(env, []string{"TMPDIR=" + s.box.Pipes})
	}
	runner, err := interp.New(
		interp.Dir(dir),
		interp.Env(env),
		interp.StdIO(stdin, stdout, stderr),
		interp.Params("-e", "-o", "pipefail"),
		interp.CallHandler(s.route),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.exec }),
		interp.OpenHandler(s.redirect),
		interp.StatHandler(s.stat),
		interp.ReadDirHandler2(s.glob),
	)
	// The interpreter opens unchecked what looks like a pipe of its own, in the TMPDIR that it starts with.
	if err == nil && s.box != nil {
		runner.Reset()
		clear(env.variables)
	}
	return runner, err
}

// A runner copies every variable into its Vars as it ends; growing that map would be most of an echo's cost.
var spareVars = sync.Pool{New: func() any { return map[string]expand.Variable{} }}

// interpret runs the script apart, since a builtin can block where no context reaches it.
func (s *step) interpret(ctx context.Context, runner *interp.Runner) error {
	done := make(chan error, 1)
	aside(func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the shell stopped on an internal error: %v", cause)
			}
		}()
		runner.Vars = spareVars.Get().(map[string]expand.Variable)
		err := runner.Run(ctx, s.program.File)
		clear(runner.Vars)
		spareVars.Put(runner.Vars)
		done <- err
	})
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case <-done:
	case <-time.After(waitDelay):
	}
	return context.Cause(ctx)
}

// begin admits a command unless the step is over. The caller must then count it out of running.
func (s *step) begin() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.ended {
		s.running.Add(1)
	}
	return !s.ended
}

// end clears away what the script left. The step's context must have ended.
func (s *step) end() {
	s.mu.Lock()
	s.ended = true
	s.mu.Unlock()
	for deadline := time.Now().Add(2 * waitDelay); s.running.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}

	s.mu.Lock()
	trees, pumps, files := s.trees, s.pumps, s.files
	s.trees, s.pumps, s.files = nil, nil, nil
	s.mu.Unlock()
	process.End(trees...)
	deadline := time.Now().Add(waitDelay)
	for _, pump := range pumps {
		pump.endsWithin(time.Until(deadline))
		go pump.source.Close() // on Windows this waits for a read in progress
	}
	for _, file := range files {
		file.Close()
	}
}

func (s *step) exitError(status int) error {
	message := fmt.Sprintf("exit status %d", status)
	s.mu.Lock()
	if s.lastFailed.status == status {
		message = s.lastFailed.name + " ended with " + message
	}
	s.mu.Unlock()
	if lines := s.output.stderr.lastLines(); lines != "" {
		message += ": " + lines
	}
	if s.refused.Load() {
		return &failure.Error{Kind: failure.Denied, Message: message}
	}
	return &failure.Error{Kind: failure.Exit, Message: message}
}

// feed returns a pipe that yields text. Closing it ends the feeding.
func feed(text string) (*os.File, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		_, _ = io.WriteString(writer, text) // a script need not read its input
		writer.Close()
	}()
	return reader, nil
}
