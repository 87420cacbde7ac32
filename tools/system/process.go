// Package system is the bucket of tools that work with the computer itself.
package system

import (
	"context"
	"sync"
	"time"

	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

// Tools lists the bucket.
func Tools() []*tools.Tool {
	process := tools.New(tools.Spec{
		Name: "process",
		Description: "Run a command in a POSIX shell, the same on every OS (on Windows too: not cmd or PowerShell; write paths with /). " +
			"It stops at the first failing command, and nothing keeps running afterwards.",
		Bucket: "system",
		Effect: tools.Dangerous,
	}, runProcess)
	process.Result = sync.OnceValue(shell.ResultType)
	return []*tools.Tool{process}
}

type processArgs struct {
	Command string        `json:"command" command:"true"`
	Stdin   string        `json:"stdin,omitempty"`
	Timeout time.Duration `json:"timeout" default:"10m" doc:"such as 90s or 1h"`
}

func runProcess(ctx context.Context, call *tools.Call, args processArgs) (*shell.Result, error) {
	if args.Timeout <= 0 {
		return nil, failure.New(failure.Input, "timeout must be more than 0, such as 90s")
	}
	late := failure.New(failure.Timeout, "the command was stopped after %s: give a longer timeout if it needs one", args.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, args.Timeout, late)
	defer cancel()
	return shell.Run(ctx, call, shell.Request{Parts: []string{args.Command}, Stdin: args.Stdin})
}
