// Package desktop reaches the user's clipboard, notifications and apps, on each system.
package desktop

import (
	"cmp"
	"context"
	"os"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/shell"
)

// Program ignores a playbook's env, through which a model could choose what runs outside the sandbox.
func Program(args []string, env ...string) shell.Program {
	return shell.Program{Args: args, Env: append(os.Environ(), env...)}
}

// Run waits for a helper that should be quick, and returns its output.
func Run(ctx context.Context, program shell.Program, stdin string) (string, error) {
	const patience = 15 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, patience, failure.New(failure.Timeout, "%s did not finish within %s", program.Args[0], patience))
	defer cancel()
	output, err := program.Launch(ctx, stdin, false)
	return string(output), err
}

// Notify shows a notification.
func Notify(ctx context.Context, title, message string) error {
	fit := func(text string, limit int) string { return value.Shorten(strings.ReplaceAll(text, "\x00", ""), limit) }
	return notify(ctx, cmp.Or(fit(title, 200), "ax"), fit(message, 2000))
}
