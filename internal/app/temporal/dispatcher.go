package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
)

const (
	// mostSteps and mostTimers are what one run has with Temporal at a time, which allows 2,000 pending activities.
	// A new history is asked for all of them again, so together they must be well below mostEvents.
	mostSteps  = 500
	mostTimers = 200
	// exchangePatience is how long an exchange waits. All is then asked again, which mends any answer that was lost.
	exchangePatience = 5 * time.Minute
	exchangeRetry    = 200 * time.Millisecond
)

// errLeaving stops an interpreter without ending its run, which another worker then takes up.
var errLeaving = errors.New("the worker is stopping")

// dispatcher is an interpreter's side of the exchange. It implements [app.Dispatcher].
type dispatcher struct {
	client        client.Client
	run           string
	leaving       context.Context
	steps, timers chan struct{}

	mutex   sync.Mutex
	waiting map[string]*waiter
	unsent  []job
	calls   int
	alarms  int
}

type waiter struct {
	job
	done chan error
}

func newDispatcher(leaving context.Context, c client.Client, run string) *dispatcher {
	return &dispatcher{
		client: c, run: run, leaving: leaving, waiting: map[string]*waiter{},
		steps: make(chan struct{}, mostSteps), timers: make(chan struct{}, mostTimers),
	}
}

func (d *dispatcher) Offer(ctx context.Context, errand string) error {
	return d.await(ctx, job{Name: errand}, d.steps, nil)
}

// Alarm keeps the time itself while the run has too many timers. The journal makes that durable too.
func (d *dispatcher) Alarm(ctx context.Context, at time.Time) error {
	d.mutex.Lock()
	d.alarms++
	name := "timer-" + strconv.FormatInt(at.UnixMilli(), 10) + "-" + strconv.Itoa(d.alarms)
	d.mutex.Unlock()
	return d.await(ctx, job{name, at}, d.timers, time.After(time.Until(at)))
}

func (d *dispatcher) await(ctx context.Context, j job, slots chan struct{}, needless <-chan time.Time) error {
	select {
	case slots <- struct{}{}:
		defer func() { <-slots }()
	case <-needless:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-d.leaving.Done():
		return errLeaving
	}
	w := &waiter{j, make(chan error, 1)}
	d.change(func() { d.waiting[j.Name], d.unsent = w, append(d.unsent, j) })
	defer d.change(func() { delete(d.waiting, j.Name) })
	select {
	case err := <-w.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.leaving.Done():
		return errLeaving
	}
}

// change edits the dispatcher, and then sees that an exchange is waiting, and that another carries what is new.
func (d *dispatcher) change(edit func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if edit(); len(d.waiting) > 0 && d.leaving.Err() == nil && (d.calls == 0 || d.calls == 1 && len(d.unsent) > 0) {
		go d.call(d.unsent)
		d.calls, d.unsent = d.calls+1, nil
	}
}

func (d *dispatcher) call(jobs []job) {
	reply, err := d.exchange(jobs)
	var fault error
	if err != nil {
		fault = d.lastingCause(err)
		time.Sleep(exchangeRetry)
	}
	d.change(func() {
		d.calls--
		for _, f := range reply.Finished {
			var err error
			if f.Fault != "" {
				err = errors.New(f.Fault)
			}
			d.finish(f.Name, err)
		}
		if err == nil && !reply.Closing {
			return
		}
		d.unsent = nil
		for name, w := range d.waiting {
			if fault != nil {
				d.finish(name, fault)
			} else {
				d.unsent = append(d.unsent, w.job)
			}
		}
	})
}

func (d *dispatcher) finish(name string, err error) {
	if w := d.waiting[name]; w != nil {
		w.done <- err
		delete(d.waiting, name)
	}
}

func (d *dispatcher) exchange(jobs []job) (reply exchanged, err error) {
	ctx, cancel := context.WithTimeout(d.leaving, exchangePatience)
	defer cancel()
	update, err := d.client.UpdateWorkflow(ctx, client.UpdateWorkflowOptions{
		WorkflowID: d.run, UpdateName: exchangeUpdate, Args: []any{jobs}, WaitForStage: client.WorkflowUpdateStageCompleted,
	})
	if err == nil {
		err = update.Get(ctx, &reply)
	}
	return reply, err
}

// lastingCause is nil for an error that may pass, such as a server that is down.
func (d *dispatcher) lastingCause(err error) error {
	if _, refused := errors.AsType[*serviceerror.PermissionDenied](err); refused {
		return fmt.Errorf("Temporal refuses the worker's updates: %w", err)
	}
	ctx, cancel := context.WithTimeout(d.leaving, callPatience)
	defer cancel()
	described, err := d.client.DescribeWorkflow(ctx, d.run, "")
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	going := []enums.WorkflowExecutionStatus{enums.WORKFLOW_EXECUTION_STATUS_RUNNING, enums.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW}
	if gone || err == nil && !slices.Contains(going, described.Status) {
		return errors.New("the run's workflow has been ended in Temporal")
	}
	return nil
}
