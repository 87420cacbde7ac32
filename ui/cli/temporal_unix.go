//go:build unix

package cli

import (
	"context"
	"os/exec"
	"os/signal"
	"syscall"
)

const staysAsParent = false

// become replaces this process, so that a signal or a service manager reaches the worker itself.
func become(ctx context.Context, program *exec.Cmd) error {
	if signal.Reset(); ctx.Err() != nil {
		return ctx.Err()
	}
	return syscall.Exec(program.Path, program.Args, program.Environ())
}
