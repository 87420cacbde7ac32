package undo

import (
	"context"
	"errors"
	"fmt"

	"ax/engine/failure"
	"ax/tools"
)

type stepKey struct{}

// With hands a step to the checkpoint tool.
func With(ctx context.Context, step *Step) context.Context {
	return context.WithValue(ctx, stepKey{}, step)
}

type checkpointArgs struct {
	Action string `json:"action" enum:"save,restore,list" default:"save"`
	Name   string `json:"name,omitempty" doc:"if absent: a number to save, the latest to restore"`
	Path   string `json:"path" path:"read" default:"." doc:"the folder to save"`
}

type checkpointResult struct {
	Name  string `json:"name"`
	Files int    `json:"files" doc:"how many were saved"`
	Summary
	Checkpoints []string `json:"checkpoints"`
}

// Tools lists checkpoint.
func Tools() []*tools.Tool {
	return []*tools.Tool{tools.New(tools.Spec{
		Name: "checkpoint", Bucket: "workflow", Effect: tools.Write,
		Description: "Save a folder under a name, or restore one: take back all that this run has done to files since, commands included.",
	}, checkpoint)}
}

func checkpoint(ctx context.Context, call *tools.Call, args checkpointArgs) (result *checkpointResult, err error) {
	step, inRun := ctx.Value(stepKey{}).(*Step)
	if !inRun {
		return nil, failure.New(failure.Input, "a checkpoint belongs to a run: use it in a playbook")
	}
	result = &checkpointResult{Name: args.Name}
	names, err := step.recorder.checkpoints()
	switch {
	case err != nil:
		return nil, err
	case args.Action == "save":
		if result.Name == "" {
			result.Name = fmt.Sprint(len(names) + 1)
		}
		result.Files, err = save(call, step.recorder, result.Name, args.Path)
	case args.Action == "restore":
		if len(names) == 0 {
			return nil, failure.New(failure.Input, "the run has saved no checkpoint yet")
		} else if result.Name == "" {
			result.Name = names[len(names)-1]
		}
		err = restore(ctx, call, step, result)
	}
	if err != nil {
		return result, err
	}
	result.Checkpoints, err = step.recorder.checkpoints()
	return result, err
}

func (r *Recorder) checkpoints() (names []string, err error) {
	err = r.do(func() error {
		names = r.ledger.Checkpoints()
		return nil
	})
	return names, err
}

func save(call *tools.Call, r *Recorder, name, path string) (int, error) {
	if info, err := call.Stat(path); err != nil {
		return 0, err
	} else if !info.IsDir() {
		return 0, failure.New(failure.Input, "%s is not a folder", call.Rel(path))
	}
	return r.Checkpoint(name, tools.Follow(call.Dir), tools.Resolve(call.Dir, path))
}

func restore(ctx context.Context, call *tools.Call, step *Step, result *checkpointResult) error {
	r := step.recorder
	var plan *Plan
	err := r.do(func() (err error) {
		if r.ledger.busy {
			if err = r.settle(); err != nil {
				return err
			}
		}
		plan, err = r.ledger.Plan(result.Name, false)
		return err
	})
	if errors.Is(err, ErrNoCheckpoint) {
		return failure.New(failure.Input, "%v", err)
	} else if err != nil {
		return err
	}
	for _, m := range plan.moves {
		if err := call.Allow(m.path, tools.Writing); err != nil {
			return err
		}
	}
	if err := plan.Apply(ctx, step); err != nil {
		return err
	}
	result.Summary = plan.Summary(call.Dir)
	return result.Err()
}
