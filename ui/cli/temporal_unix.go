//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

const staysAsParent = false

// become replaces this process, so that a signal or a service manager reaches the worker itself.
func become(program *exec.Cmd) error {
	return syscall.Exec(program.Path, program.Args, program.Environ())
}
