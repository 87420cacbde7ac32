package shell

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"ax/dsl/script"
	"ax/engine/failure"
	"ax/internal/shell/utility"
)

// ownPrefix takes a command away from the interpreter and from PATH, and gives it to us.
const ownPrefix = "ax builtin "

// route sees every simple command before the interpreter runs it.
func (s *step) route(ctx context.Context, args []string) ([]string, error) {
	if err := s.checkDepth(); err != nil {
		s.abort(err)
		return nil, err
	}
	if onWindows {
		args = withSlashes(args)
	}
	hc := interp.HandlerCtx(ctx)
	if job := s.jobOf(hc.Env); job != nil && job.killed.Err() != nil {
		return []string{"exit", strconv.Itoa(killedStatus)}, nil
	}
	if s.program.functions[args[0]] {
		return slices.DeleteFunc(args, func(arg string) bool { return arg == script.EndOfOptions }), nil
	}
	if len(args) > 1 && (args[0] == "command" || args[0] == "builtin") && isReplaced(args[1]) {
		args = args[1:]
	}
	switch name := args[0]; {
	case isReplaced(name):
		args[0] = ownPrefix + name
	case name == "command" && len(args) == 3 && args[1] == "-v" && utility.Has(args[2]):
		return []string{ownPrefix + "which", args[2]}, nil
	case name == "trap" && len(args) > 2:
		// The interpreter refuses signals, and none ever reaches a script.
		conditions := slices.DeleteFunc(args[2:], func(c string) bool {
			return slices.Contains([]string{"HUP", "INT", "QUIT", "TERM", "1", "2", "3", "15"}, strings.TrimPrefix(c, "SIG"))
		})
		if len(conditions) == 0 {
			return []string{":"}, nil
		}
		if i := slices.Index(conditions, "0"); i >= 0 {
			conditions[i] = "EXIT"
		}
		return args[:2+len(conditions)], nil
	}
	return args, nil
}

// isReplaced names the interpreter's builtins that fall short: its echo and
// printf ignore a closed pipe and a full disk, its test expands its arguments
// again and reads any word as the number 0, and it has no kill.
func isReplaced(name string) bool {
	return name == "echo" || name == "printf" || name == "test" || name == "[" || name == "kill"
}

// checkDepth catches endless recursion, whether it deepens one stack or, through pipes and &, starts goroutines.
func (s *step) checkDepth() error {
	const (
		interval      = 128
		frameLimit    = 20_000 // a shell function takes 8 to 15
		parallelLimit = 5_000
	)
	count := s.commands.Add(1)
	if count%interval != 0 {
		return nil
	}
	goroutines := int64(runtime.NumGoroutine())
	s.goroutines.CompareAndSwap(0, goroutines)
	if runtime.Callers(frameLimit, make([]uintptr, 1)) > 0 || goroutines-s.goroutines.Load() > parallelLimit {
		return failure.New(failure.Limit, "the script nests more than 1,000 calls or jobs, and was stopped: does a function call itself without end?")
	}
	return nil
}

// exec runs every command that is neither a function nor the interpreter's builtin.
func (s *step) exec(ctx context.Context, args []string) error {
	if !s.begin() {
		return errStepOver
	}
	defer s.running.Add(-1)
	hc := interp.HandlerCtx(ctx)
	commandCtx := ctx
	job := s.jobOf(hc.Env)
	if job != nil {
		var cancel context.CancelFunc
		commandCtx, cancel = context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(job.killed, cancel)()
	}
	call := s.newCall(commandCtx, hc)

	var status int
	switch args[0] {
	case nameJobCommand:
		s.nameJob(args[1], args[2])
	case ownPrefix + "kill":
		var handled bool
		if handled, status = s.killJobs(hc, args[1:]); !handled {
			status = s.command(call, append([]string{"kill"}, args[1:]...))
		}
	default:
		status = s.command(call, args)
	}

	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case commandCtx.Err() != nil:
		return hc.Builtin(ctx, []string{"exit", strconv.Itoa(killedStatus)})
	case status == 0:
		return nil
	case call.Stdout.Broken():
		// The next command of the pipeline has read all that it wants. This side ends, and has not failed.
		return hc.Builtin(ctx, []string{"exit", "0"})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastFailed = failedCommand{strings.TrimPrefix(args[0], ownPrefix), status}
	return interp.ExitStatus(status)
}

func (s *step) newCall(ctx context.Context, hc interp.HandlerContext) *utility.Call {
	call := &utility.Call{
		Context: ctx, Shell: host{s}, Dir: hc.Dir, Env: hc.Env,
		Stdin: hc.Stdin, Stdout: s.destinationFor(hc.Stdout), Stderr: s.destinationFor(hc.Stderr),
	}
	if hc.Stdin == nil {
		call.Stdin = noInput{}
	}
	return call
}

// command runs a program or a utility, and returns its status.
func (s *step) command(c *utility.Call, args []string) int {
	name, own := strings.CutPrefix(args[0], ownPrefix)
	if s.call.Guard != nil {
		if err := s.call.AllowCommand(c.Dir, append([]string{name}, args[1:]...), s.private); err != nil {
			s.refused.Store(true)
			fmt.Fprintf(c.Stderr, "%s: %v\n", name, err)
			return 126
		}
	}
	if own {
		return utility.Run(c, name, args[1:])
	}
	path, err := locate(c.Dir, c.Env, args[0])
	switch {
	case err != nil && strings.ContainsAny(args[0], `/\`):
		fmt.Fprintf(c.Stderr, "%s: %v\n", args[0], reason(err))
		return 127
	case err != nil:
		fmt.Fprintf(c.Stderr, "%s: command not found\n", args[0])
		return 127
	case path == "":
		return utility.Run(c, args[0], args[1:])
	}
	if err := s.foresee(c, args); err != nil {
		fmt.Fprintf(c.Stderr, "%s: %v\n", name, err)
		return 126
	}
	return s.runProgram(c, path, args)
}

// locate finds a program's file, which is "" for a utility of ours. Those come
// first on Windows, where find and sort on PATH are other programs altogether.
func locate(dir string, env expand.Environ, name string) (string, error) {
	if onWindows && utility.Has(name) {
		return "", nil
	}
	path, err := "", os.ErrNotExist
	// The interpreter reads an empty PATH as the current folder.
	if env.Get("PATH").Str != "" || strings.ContainsAny(name, `/\`) {
		path, err = interp.LookPathDir(dir, env, name)
	}
	if err != nil && utility.Has(name) {
		return "", nil
	}
	return path, err
}

// host is the step as utilities see it.
type host struct{ *step }

func (h host) Open(c *utility.Call, path string, flag int, perm os.FileMode) (io.ReadWriteCloser, error) {
	return h.open(c, path, flag, perm)
}

func (h host) Change(path string) error { return h.change(path) }

func (h host) Displace(from, to string) error { return h.displace(from, to) }

func (h host) Stat(c *utility.Call, path string, follow bool) (fs.FileInfo, error) {
	return h.stat(c.Context, c.Abs(path), follow)
}

func (h host) ReadDir(c *utility.Call, path string) ([]fs.DirEntry, error) {
	return h.readDir(c.Context, c.Abs(path))
}

func (h host) Run(c *utility.Call, args []string) int { return h.command(c, args) }

func (host) Locate(c *utility.Call, name string) (string, error) { return locate(c.Dir, c.Env, name) }

func (host) Exported(env expand.Environ) []string { return exported(env) }
