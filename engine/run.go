package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"ax/dsl"
	"ax/dsl/value"
)

// Status is how a run stands.
type Status string

// The statuses. A run is Interrupted when its process died or its host failed.
const (
	Running     Status = "running"
	Succeeded   Status = "succeeded"
	Failed      Status = "failed"
	Waiting     Status = "waiting"
	Cancelled   Status = "cancelled"
	Interrupted Status = "interrupted"
)

// Loader finds the playbooks that a playbook calls.
type Loader interface {
	Load(ref, from string) (*dsl.Playbook, error)
}

// Job is a run to perform.
type Job struct {
	ID        string
	Started   time.Time
	Workspace string
	Playbook  *dsl.Playbook
	Inputs    value.Map // already coerced to the playbook's input types
	Trigger   value.Map
	Model     string     // if set, takes the place of the playbook's
	Limits    dsl.Limits // those that are set take the place of the playbook's

	// What earlier sessions used that a replay will not count again.
	SpentTime  time.Duration
	SpentUsage Usage
}

// Result is how a run ended, or why it stopped.
type Result struct {
	Status  Status   `json:"status"`
	Outputs any      `json:"outputs,omitempty"`
	Last    any      `json:"-"` // the result of the last state that gave one
	Error   *Failure `json:"error,omitempty"`
	Waits   Parked   `json:"waits,omitzero"`
	Redo    []string `json:"redo,omitempty"` // the places to forget on resuming; see [Under]
}

// run is what all parts of one run share.
type run struct {
	Job
	host     Host
	loader   Loader
	meter    *meter
	spare    *meter // for finally, once a limit has been passed
	branches atomic.Int64

	mutex    sync.Mutex
	cleanups []string // the finally machines that ran on cancellation
}

// Run interprets a job until it ends or parks. An error is a fault of the host, and leaves the run resumable.
func Run(ctx context.Context, host Host, loader Loader, job Job) (Result, error) {
	defaults := dsl.Limits{Steps: DefaultSteps}
	limits := job.Limits.Over(job.Playbook.Limits).Over(defaults)
	r := &run{Job: job, host: host, loader: loader, meter: &meter{limits: limits, used: job.SpentUsage}, spare: &meter{limits: defaults}}
	root := &call{run: r, book: job.Playbook, inputs: job.Inputs, meter: r.meter}
	outputs, err := root.play(ctx, site{scope: Scope{Dir: job.Workspace}})

	if stop, ok := errors.AsType[*Failure](err); ok {
		return Result{Status: Failed, Error: stop, Redo: append(stop.redo, r.cleanups...)}, nil
	}
	if parked, ok := errors.AsType[*Parked](err); ok {
		return Result{Status: Waiting, Waits: *parked}, nil
	}
	if _, ok := errors.AsType[*interrupted](err); ok {
		return Result{Status: Cancelled, Redo: r.cleanups}, nil
	}
	if err != nil {
		return Result{Status: Interrupted}, err
	}
	return Result{Status: Succeeded, Outputs: outputs, Last: root.last}, nil
}
