package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
)

const staysAsParent = true

// become runs a program as if it were this one. Ctrl+C reaches both, and its input ends when this process does.
func become(_ context.Context, program *exec.Cmd) error {
	program.Stdout, program.Stderr = os.Stdout, os.Stderr
	if _, err := program.StdinPipe(); err != nil {
		return err
	}
	err := program.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(exit.ExitCode())
	}
	return err
}
