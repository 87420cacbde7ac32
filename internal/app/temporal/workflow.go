// Package temporal runs playbooks on the workers of a Temporal task queue. Only ax-temporal links it.
//
// A run is one workflow, named by the run's id. Its effects are activities, its waits are timers, and what people
// say to it comes as signals. The interpreter is an activity too: it lives on one worker, keeps the run's journal in
// the shared workspace, and asks the workflow for steps and timers through an update. So the workflow knows nothing
// of the language, stays deterministic from release to release, and has only names in its history.
//
// Any activity may be started again at any time, as a lock in the workspace makes the second one wait for the first.
// That is how a run crosses continue-as-new without a replay: the interpreter and the steps under way carry on,
// the new history starts activities that watch over them, and the interpreter asks again for what it still lacks.
package temporal

import (
	"errors"
	"slices"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"ax/engine"
	"ax/internal/app"
)

// The names that histories hold.
const (
	playWorkflow      = "ax.play"
	scheduledWorkflow = "ax.scheduled"
	attendActivity    = "ax.interpret"
	stepActivity      = "ax.step"
	beginActivity     = "ax.begin"
	orderSignal       = "order"
	exchangeUpdate    = "exchange"
)

const (
	// mostEvents keeps a history quick to load, and its updates below Temporal's 2,000.
	mostEvents = 4000
	// lostAfter is the silence from which a worker counts as lost.
	lostAfter = 5 * time.Second
	forever   = 10 * 365 * 24 * time.Hour
)

// stepQueue keeps steps apart, or the interpreters that wait for them could fill a worker.
func stepQueue(queue string) string { return queue + "/steps" }

type playInput struct {
	Run    string   `json:"run"`
	Orders []string `json:"orders,omitempty"` // those that the last history had not seen through
}

// job is an errand to offer or, if it has a time, a timer.
type job struct {
	Name string    `json:"name"`
	At   time.Time `json:"at,omitzero"`
}

type finished struct {
	Name  string `json:"name"`
	Fault string `json:"fault,omitempty"`
}

type exchanged struct {
	Finished []finished `json:"finished,omitempty"`
	Closing  bool       `json:"closing,omitempty"` // this history is over, and with it all that was asked of it
}

// run is the state of one history.
type run struct {
	id      string
	orders  []string // one for each attending activity; empty for one that only watches
	stand   app.Stand
	fault   error
	closing bool

	underWay  map[string]bool
	finished  []finished
	exchanges int
}

func play(outer workflow.Context, in playInput) (engine.Status, error) {
	// A cancellation is an order like any other, as the playbook's finally must still run.
	ctx, _ := workflow.NewDisconnectedContext(outer)
	r := &run{id: in.Run, underWay: map[string]bool{}}
	err := workflow.SetUpdateHandler(ctx, exchangeUpdate, func(handler workflow.Context, jobs []job) (exchanged, error) {
		return r.exchange(handler, jobs)
	})
	if err != nil {
		return "", err
	}
	for _, order := range in.Orders {
		r.attend(ctx, order)
	}
	signals, cancelled := workflow.GetSignalChannel(ctx, orderSignal), false
	for {
		if outer.Err() != nil && !cancelled {
			cancelled = true
			r.attend(ctx, app.CancelOrder)
		}
		for order := ""; signals.ReceiveAsync(&order); {
			r.attend(ctx, order)
		}
		attending := len(r.orders)
		if attending == 0 && r.stand.Status == "" && r.fault == nil {
			r.attend(ctx, "")
			continue
		}
		if over := attending == 0 && (r.fault != nil || r.stand.Status != engine.Waiting); over || isFull(ctx) {
			return r.close(ctx, over)
		}
		hasNews := func() bool {
			return signals.Len() > 0 || outer.Err() != nil && !cancelled || len(r.orders) != attending || isFull(ctx)
		}
		if attending > 0 || r.stand.Wake.IsZero() {
			err = workflow.Await(ctx, hasNews)
		} else if early, _ := workflow.AwaitWithTimeout(ctx, max(r.stand.Wake.Sub(workflow.Now(ctx)), time.Second), hasNews); !early {
			r.attend(ctx, "")
		}
		if err != nil {
			return "", err
		}
	}
}

func isFull(ctx workflow.Context) bool {
	info := workflow.GetInfo(ctx)
	return info.GetCurrentHistoryLength() >= mostEvents || info.GetContinueAsNewSuggested()
}

// close ends this history, and with it the workflow if the run is over.
func (r *run) close(ctx workflow.Context, over bool) (engine.Status, error) {
	r.closing = true
	switch err := workflow.Await(ctx, func() bool { return workflow.AllHandlersFinished(ctx) }); {
	case err != nil:
		return "", err
	case !over:
		return "", workflow.NewContinueAsNewError(ctx, playWorkflow, playInput{r.id, slices.DeleteFunc(slices.Clone(r.orders), func(order string) bool { return order == "" })})
	case r.fault != nil:
		return "", temporal.NewNonRetryableApplicationError(messageOf(r.fault), string(engine.Interrupted), nil)
	case r.stand.Status == engine.Failed:
		return "", temporal.NewNonRetryableApplicationError("the run failed: see ax show "+r.id, string(engine.Failed), nil)
	}
	return r.stand.Status, nil
}

// retried makes Temporal start an activity again whenever its worker is lost. The errand's journal decides whether work is repeated.
func retried(ctx workflow.Context, queue string) workflow.Context {
	return workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: queue, StartToCloseTimeout: forever, HeartbeatTimeout: lostAfter,
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: 200 * time.Millisecond, MaximumInterval: 2 * time.Second},
	})
}

func (r *run) attend(ctx workflow.Context, order string) {
	r.orders, r.fault = append(r.orders, order), nil
	attended := workflow.ExecuteActivity(retried(ctx, workflow.GetInfo(ctx).TaskQueueName), attendActivity, r.id, order)
	workflow.Go(ctx, func(ctx workflow.Context) {
		var stand app.Stand
		if err := attended.Get(ctx, &stand); err != nil {
			r.fault = err
		} else if stand.Records >= r.stand.Records {
			r.stand = stand
		}
		at := slices.Index(r.orders, order)
		r.orders = slices.Delete(r.orders, at, at+1)
	})
}

// exchange starts jobs, and waits for any job to finish. It gives way to the next exchange, as Temporal lets only ten wait.
func (r *run) exchange(ctx workflow.Context, jobs []job) (exchanged, error) {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	r.exchanges++
	turn := r.exchanges
	for _, j := range jobs {
		if !r.underWay[j.Name] && !r.closing {
			r.start(ctx, j)
		}
	}
	err := workflow.Await(ctx, func() bool { return len(r.finished) > 0 || r.exchanges != turn || r.closing })
	reply := exchanged{r.finished, r.closing}
	r.finished = nil
	return reply, err
}

func (r *run) start(ctx workflow.Context, j job) {
	var end workflow.Future
	if r.underWay[j.Name] = true; j.At.IsZero() {
		end = workflow.ExecuteActivity(retried(ctx, stepQueue(workflow.GetInfo(ctx).TaskQueueName)), stepActivity, r.id, j.Name)
	} else {
		end = workflow.NewTimer(ctx, j.At.Sub(workflow.Now(ctx)))
	}
	workflow.Go(ctx, func(ctx workflow.Context) {
		fault := messageOf(end.Get(ctx, nil))
		r.finished = append(r.finished, finished{j.Name, fault})
		delete(r.underWay, j.Name)
	})
}

// messageOf is an error without what Temporal has wrapped it in.
func messageOf(err error) string {
	if own, ok := errors.AsType[*temporal.ApplicationError](err); ok {
		return own.Message()
	} else if err != nil {
		return err.Error()
	}
	return ""
}

// scheduled is one firing of a schedule. It lasts as long as its run, so that Temporal skips a firing that would overlap it.
func scheduled(ctx workflow.Context, schedule string) (status engine.Status, err error) {
	info := workflow.GetInfo(ctx)
	var id string
	err = workflow.ExecuteActivity(retried(ctx, info.TaskQueueName), beginActivity, schedule, info.WorkflowExecution.ID, info.WorkflowStartTime).Get(ctx, &id)
	if err != nil {
		return status, err
	}
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{WorkflowID: id, WaitForCancellation: true})
	err = workflow.ExecuteChildWorkflow(ctx, playWorkflow, playInput{Run: id}).Get(ctx, &status)
	return status, err
}
