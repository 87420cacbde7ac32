package temporal

import (
	"context"
	"errors"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"ax/internal/app"
)

const (
	heartbeat = time.Second
	// mostAttending is how many runs a worker may interpret or watch over. Such an activity mostly waits.
	mostAttending = 10_000
)

// activities hands Temporal's tasks to the app's worker.
type activities struct {
	app     *app.App
	worker  *app.Worker
	leaving context.Context
}

// Work serves the queue until leaving ends, and then until the steps under way have finished or abort ends.
func (c *Connection) Work(leaving, abort context.Context, workspace string, concurrency int, ready func()) error {
	abort, end := context.WithCancel(abort)
	defer end()
	w, err := c.app.Work(leaving, abort, workspace, c.queue.Mode, func(run string) app.Dispatcher { return newDispatcher(leaving, c.client, run) })
	if err != nil {
		return err
	}
	failed := make(chan error, 2)
	options := worker.Options{
		MaxConcurrentActivityExecutionSize: mostAttending, MaxHeartbeatThrottleInterval: heartbeat, WorkerStopTimeout: forever,
		DeadlockDetectionTimeout: 10 * time.Second, // a worker's own steps may well keep it from the processor for a second
		OnFatalError:             func(err error) { failed <- err },
	}
	a := activities{c.app, w, leaving}
	runs := worker.New(c.client, c.queue.Name, options)
	runs.RegisterWorkflowWithOptions(play, workflow.RegisterOptions{Name: playWorkflow})
	runs.RegisterWorkflowWithOptions(scheduled, workflow.RegisterOptions{Name: scheduledWorkflow})
	runs.RegisterActivityWithOptions(a.attend, activity.RegisterOptions{Name: attendActivity})
	runs.RegisterActivityWithOptions(a.begin, activity.RegisterOptions{Name: beginActivity})

	options.MaxConcurrentActivityExecutionSize, options.MaxConcurrentActivityTaskPollers, options.DisableWorkflowWorker = concurrency, min(concurrency, 8), true
	steps := worker.New(c.client, stepQueue(c.queue.Name), options)
	steps.RegisterActivityWithOptions(a.step, activity.RegisterOptions{Name: stepActivity})
	if err := errors.Join(steps.Start(), runs.Start()); err != nil {
		return err
	}
	ready()
	select {
	case <-leaving.Done():
	case err := <-failed:
		return err
	}
	var stopping sync.WaitGroup
	stopping.Go(runs.Stop)
	stopping.Go(steps.Stop)
	stopping.Wait()
	end()
	w.Wait()
	return nil
}

func (a activities) attend(ctx context.Context, run, order string) (stand app.Stand, err error) {
	err = a.beating(ctx, func(ctx context.Context) (err error) {
		stand, err = a.worker.Attend(ctx, run, order)
		return err
	})
	return stand, err
}

func (a activities) step(ctx context.Context, run, errand string) error {
	return a.beating(ctx, func(ctx context.Context) error { return a.worker.Perform(ctx, run, errand) })
}

func (a activities) begin(ctx context.Context, schedule, firing string, at time.Time) (run string, err error) {
	err = a.beating(ctx, func(context.Context) (err error) {
		run, err = a.worker.Begin(schedule, firing, at)
		return err
	})
	return run, err
}

// beating does work with heartbeats. Temporal may try again only if it was cut short: any other error needs a person.
func (a activities) beating(task context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(task)
	defer cancel()
	defer context.AfterFunc(a.leaving, cancel)()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	for tick := time.Tick(heartbeat); ; {
		select {
		case <-tick:
			if task.Err() == nil {
				activity.RecordHeartbeat(task)
			}
		case err := <-done:
			if err == nil {
				return nil
			}
			cut := errors.Is(err, errLeaving) || ctx.Err() != nil
			return temporal.NewApplicationErrorWithOptions(a.app.Masked(err.Error()), "worker", temporal.ApplicationErrorOptions{NonRetryable: !cut})
		}
	}
}
