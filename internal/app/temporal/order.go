package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
)

const (
	// workerPatience covers a worker that is just starting, or finding a restarted server.
	workerPatience = 5 * time.Second
	// longestPoll is how long a worker that is alive may go without asking for a task.
	longestPoll = 75 * time.Second
	checkEvery  = 5 * time.Second
)

// Send signals an order to a run's workflow, which it starts if there is none.
func (c *Connection) Send(ctx context.Context, run, order string) (client.WorkflowRun, error) {
	err := c.CheckWorkers(ctx)
	for deadline := time.Now().Add(workerPatience); err != nil && ctx.Err() == nil && time.Now().Before(deadline); err = c.CheckWorkers(ctx) {
		time.Sleep(100 * time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, callPatience)
	defer cancel()
	return c.client.SignalWithStartWorkflow(ctx, run, orderSignal, order, client.StartWorkflowOptions{ID: run, TaskQueue: c.queue.Name}, playWorkflow, playInput{Run: run})
}

// CheckWorkers says so if the queue has none.
func (c *Connection) CheckWorkers(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkEvery)
	defer cancel()
	described, err := c.client.DescribeTaskQueue(ctx, c.queue.Name, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return fmt.Errorf("cannot reach Temporal at %s: %w", c.queue.Address, err)
	}
	if !slices.ContainsFunc(described.GetPollers(), func(p *taskqueue.PollerInfo) bool { return time.Since(p.GetLastAccessTime().AsTime()) < longestPoll }) {
		return fmt.Errorf("no worker serves the queue %q at %s: start one with: ax worker --temporal %[2]s --queue %[1]s", c.queue.Name, c.queue.Address)
	}
	return nil
}

// Watch waits for a workflow to end, and returns its fault. It tells of a server or workers that are missing meanwhile.
func (c *Connection) Watch(ctx context.Context, workflow client.WorkflowRun, notice func(string)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for tick, told := time.Tick(checkEvery), false; ctx.Err() == nil; {
			<-tick
			err := c.CheckWorkers(ctx)
			if err != nil && !told && ctx.Err() == nil {
				notice("the run waits, and loses nothing: " + err.Error())
			}
			told = err != nil
		}
	}()
	for ; ctx.Err() == nil; time.Sleep(exchangeRetry) {
		err := workflow.Get(ctx, nil)
		if _, terminated := errors.AsType[*temporal.TerminatedError](err); terminated {
			return errors.New("the run's workflow has been terminated in Temporal")
		} else if _, ended := errors.AsType[*temporal.WorkflowExecutionError](err); ended {
			return errors.New(messageOf(err))
		} else if err == nil || ctx.Err() != nil {
			break
		}
	}
	return nil
}
