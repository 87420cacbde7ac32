package system

import (
	"context"
	"sync"
	"time"

	"ax/internal/shell"
	"ax/tools"
)

func processTool() *tools.Tool {
	process := tools.New(tools.Spec{
		Name: "process",
		Description: "Run a command in a POSIX shell, the same on every OS (on Windows too: not cmd or PowerShell; write paths with /). " +
			"It stops at the first failing command, and nothing keeps running afterwards.",
		Bucket: bucket,
		Effect: tools.Dangerous,
	}, runProcess)
	process.Result = sync.OnceValue(shell.ResultType)
	return process
}

type processArgs struct {
	Command string        `json:"command" command:"true"`
	Stdin   string        `json:"stdin,omitempty"`
	Timeout time.Duration `json:"timeout" default:"10m" doc:"such as 90s or 1h"`
}

func runProcess(ctx context.Context, call *tools.Call, args processArgs) (*shell.Result, error) {
	ctx, cancel, err := within(ctx, args.Timeout, "the command")
	if err != nil {
		return nil, err
	}
	defer cancel()
	return shell.Run(ctx, call, shell.Request{Parts: []string{args.Command}, Stdin: args.Stdin})
}
