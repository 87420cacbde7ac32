//go:build unix

package pasteboard

import (
	"context"
	"fmt"
	"os/exec"
	"time"
)

type signal func()

func (s signal) Write(data []byte) (int, error) {
	s()
	return len(data), nil
}

// watchOutput runs a program that prints whenever the clipboard changes.
func watchOutput(ctx context.Context, changed func(), args ...string) error {
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Stdout, command.WaitDelay = signal(changed), time.Second
	_ = command.Run()
	return fmt.Errorf("the clipboard is not being watched, as %s has ended (%s)", args[0], command.ProcessState)
}
