package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
	"ax/internal/local"
)

// An order is what a person wants of a shared run. It is a small journal in the run's folder, so that the
// signal that announces it carries only its name. A worker holds it until it has added a receipt.
const (
	orderRecord   journal.Kind = "order"
	receiptRecord journal.Kind = "receipt"
	// lastRecord, in a shared run's journal, holds what a [Report] has and an end record lacks.
	lastRecord journal.Kind = "last"
	// cancelRecord, there too, tells whoever takes over from a lost worker that only the cleaning up is left.
	cancelRecord journal.Kind = "cancel"

	// orderPatience outlasts the time that Temporal takes to give up on a lost worker.
	orderPatience = 30 * time.Second
)

type order struct {
	message
	Steer  string      `json:"steer,omitempty"`
	Resume *Resumption `json:"resume,omitempty"`
}

func (o order) kind() string {
	switch {
	case o.Cancel:
		return "cancel"
	case o.Pause:
		return "pause"
	case o.Reply != nil:
		return "answer"
	case o.Resume != nil:
		return "play"
	}
	return "steer"
}

type receipt struct {
	From    int64         `json:"from,omitempty"`   // where in the run's journal the session that it opened goes on
	Status  engine.Status `json:"status,omitempty"` // if it opened none
	Refusal string        `json:"refusal,omitempty"`
	Invalid bool          `json:"invalid,omitempty"`
}

type lastWords struct {
	Last       any  `json:"last"`
	HasOutputs bool `json:"has_outputs"`
}

func (a *App) orderFolder(id, name string) string {
	return filepath.Join(a.runFolder(id), "orders", name)
}

// errNotTaken means that an order has been withdrawn, and so has had no effect.
var errNotTaken = errors.New("nothing was done")

// playShared hands a run that has begun to the workers of a queue, and follows it.
func (s *Session) playShared(ctx context.Context, audience Audience) (Report, error) {
	a, id := s.app, cmp.Or(s.Origin.Run, NewRunID(s.header.Started))
	if _, err := os.Stat(a.homeRun(id)); err == nil {
		return Report{}, fmt.Errorf("run %s: %w", id, os.ErrExist)
	}
	s.Origin.Run = id
	if err := a.saveLink(id, link{s.header.Workspace, *s.Origin.Queue}); err != nil {
		return Report{}, err
	}
	if err := s.share(); err != nil {
		return Report{}, errors.Join(err, os.Remove(a.homeRun(id)))
	}
	s.Close()
	report, err := a.order(ctx, id, order{Resume: &Resumption{}}, audience)
	if errors.Is(err, errNotTaken) && report.Status == "" {
		return Report{}, errors.Join(err, os.RemoveAll(a.runFolder(id)), os.Remove(a.homeRun(id)))
	}
	return report, err
}

// order has a worker carry out an order. If someone is there, it asks them what the run then waits for.
func (a *App) order(ctx context.Context, id string, o order, audience Audience) (Report, error) {
	report, err := a.orderOnce(ctx, id, o, audience)
	for audience.Opened = nil; err == nil && audience.Prompt != nil && len(report.Waits.Questions) > 0; {
		q := report.Waits.Questions[0]
		parkedAt, _ := journal.Size(a.runFolder(id)) // following it tells what is wrong
		prompting, stop := a.whileParked(ctx, id, parkedAt)
		answer, unanswered := Consult(prompting, q, audience.Prompt)
		movedOn := prompting.Err() != nil
		switch stop(); {
		case unanswered == nil:
			report, err = a.orderOnce(ctx, id, order{message: message{Reply: &reply{q, answer}}}, audience)
		case ctx.Err() != nil:
			return a.orderOnce(cmp.Or(audience.Abort, context.Background()), id, order{message: message{Cancel: true}}, audience)
		case movedOn:
			report, err = a.follow(ctx, id, parkedAt, nil, audience)
		default:
			return report, nil
		}
		if err != nil {
			report.Status = engine.Interrupted
		}
	}
	return report, err
}

// whileParked ends when a run's journal grows, as it does at a time limit or an answer from elsewhere.
func (a *App) whileParked(ctx context.Context, id string, size int64) (context.Context, func()) {
	ctx, stop := context.WithCancel(ctx)
	go func() {
		defer stop()
		for now := size; now == size && ctx.Err() == nil; now, _ = journal.Size(a.runFolder(id)) {
			time.Sleep(pollInterval)
		}
	}()
	return ctx, stop
}

func (a *App) orderOnce(ctx context.Context, id string, o order, audience Audience) (Report, error) {
	c, taken, err := a.place(ctx, id, o)
	if err != nil {
		return Report{Run: id}, err
	}
	defer c.close()
	report := Report{Run: id, Result: engine.Result{Status: taken.Status}}
	switch {
	case taken.Invalid:
		return Report{Run: id}, Invalid(errors.New(taken.Refusal))
	case taken.Refusal != "":
		return Report{Run: id}, errors.New(taken.Refusal)
	case taken.From > 0:
		return a.follow(ctx, id, taken.From, c, audience)
	case taken.Status == engine.Succeeded:
		detail, err := a.Show(id)
		return Report{id, detail.Result, true, detail.Elapsed}, err
	}
	return report, nil
}

// place writes an order, announces it, and waits for its receipt.
func (a *App) place(ctx context.Context, id string, o order) (c *courier, taken receipt, err error) {
	l, _ := a.linkOf(id)
	if o.Steer = a.Masked(o.Steer); o.Reply != nil {
		if o.Reply.Answer, err = a.concealed(id, o.Reply.Answer); err != nil {
			return nil, taken, err
		}
	}
	name := o.kind() + "-" + strings.ToLower(rand.Text()[:10])
	dir := a.orderFolder(id, name)
	if _, err := os.Stat(a.runFolder(id)); err != nil {
		return nil, taken, err
	}
	writer, err := journal.Create(dir)
	if err != nil {
		return nil, taken, err
	}
	defer os.RemoveAll(dir)
	_, _ = writer.Append(orderRecord, "", value.Encode(nil, o)) // a failure sticks
	if err := errors.Join(writer.Close(), a.markChanged(id)); err != nil {
		return nil, taken, err
	}
	c, err = a.sendCourier(ctx, Request{Do: SendOrder, Queue: l.Queue, Run: id, Order: name})
	for deadline := time.Now().Add(orderPatience); ; time.Sleep(pollInterval / 5) {
		records, readErr := journal.Read(dir)
		if len(records) > 1 || readErr != nil {
			if readErr == nil {
				readErr = records[1].Into(&taken)
			}
			if readErr != nil {
				c.close()
			}
			return c, taken, readErr
		}
		if err = cmp.Or(err, ctx.Err(), c.ended()); err == nil && time.Now().After(deadline) {
			err = fmt.Errorf("no worker of the queue %q has taken the run in %s: start one with: ax worker --temporal %s", l.Queue.Name, orderPatience, l.Queue.Address)
		}
		if err != nil && withdraw(dir) {
			c.close()
			return nil, taken, notTaken{err}
		} else if ctx.Err() != nil && (o.Cancel || o.Pause) { // these wait for the steps under way
			c.close()
			return nil, taken, fmt.Errorf("no longer waiting for the worker that has the %s: see ax show %s", o.kind(), id)
		}
	}
}

type notTaken struct{ error }

func (e notTaken) Unwrap() []error { return []error{e.error, errNotTaken} }

// withdraw gives an order an empty receipt, unless a worker has taken it.
func withdraw(dir string) bool {
	writer, records, err := journal.Open(dir)
	if err != nil {
		return !errors.Is(err, journal.ErrHeld)
	}
	defer writer.Close()
	if len(records) == 1 {
		_, _ = writer.Append(receiptRecord, "", value.Encode(nil, receipt{})) // its folder is removed next
	}
	return len(records) == 1
}

// follow shows a shared run from a place in its journal until it ends or needs a person. The end of ctx cancels it.
func (a *App) follow(ctx context.Context, id string, from int64, c *courier, audience Audience) (Report, error) {
	tail, abort := journal.TailFrom(a.runFolder(id), from), cmp.Or(audience.Abort, context.Background())
	report := Report{Run: id, Result: engine.Result{Status: engine.Interrupted}}
	if audience.Opened != nil {
		detail, err := a.Show(id)
		if err != nil {
			return report, err
		}
		audience.Opened(id, detail.Playbook)
	}
	cancelFailed := make(chan error, 1)
	cancelling := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(cancelling)
		c, _, err := a.place(abort, id, order{message: message{Cancel: true}})
		if c.close(); err != nil {
			cancelFailed <- fmt.Errorf("the run goes on, as it could not be cancelled: %w", err)
		}
	})
	defer func() {
		if !stop() && abort.Err() == nil {
			<-cancelling
		}
	}()
	for {
		gone := c.ended() // first, as the workflow ends after the journal does
		records, err := tail.Next()
		over := false
		for i := 0; i < len(records) && err == nil && !over; i++ {
			if over, err = report.take(&records[i], audience.Watch); over && report.Status == engine.Waiting && ctx.Err() != nil {
				over, report.Result = false, engine.Result{Status: engine.Interrupted} // it parked while the cancel was on its way
			}
		}
		if over || err != nil {
			return report, err
		} else if gone != nil {
			return report, gone
		}
		select {
		case <-time.After(pollInterval / 2):
		case err := <-cancelFailed:
			return report, err
		case <-abort.Done():
			return report, fmt.Errorf("no longer following the run, which the workers still have: see ax show %s", id)
		}
	}
}

// take shows or notes a record of a shared run, and reports whether there is nothing more to wait for.
func (r *Report) take(record *journal.Record, watch func(event.Event)) (over bool, err error) {
	switch record.Kind {
	case journal.Event, journal.Passing:
		e := event.Event{Time: record.Time}
		if err = record.Into(&e); err == nil && watch != nil {
			watch(e)
		}
	case lastRecord:
		var words lastWords
		err = record.Into(&words)
		r.Last, r.HasOutputs = words.Last, words.HasOutputs
	case journal.End:
		var ending local.Ending
		err = record.Into(&ending)
		if over = ending.Status != engine.Waiting || ending.Waits.NeedsPerson(); over {
			ending.Last, r.Elapsed = r.Last, ending.Elapsed
			r.Result = ending.Result
		}
	}
	return over, err
}
