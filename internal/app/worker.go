package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/config"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/store"
)

// Dispatcher reaches the workers on behalf of one session of a run. Its methods are those of [local.Crew].
type Dispatcher interface {
	Offer(ctx context.Context, errand string) error
	Alarm(ctx context.Context, at time.Time) error
}

// Worker interprets the shared runs of one workspace, and performs their steps.
// Its methods may be called again and side by side, on any worker: a lock decides who does the work, and the others wait.
type Worker struct {
	app        *App
	workspace  string
	dispatcher func(run string) Dispatcher
	leaving    context.Context
	abort      context.Context

	mutex    sync.Mutex
	sessions map[string]*errandSession // by the briefing's Session
	closing  sync.WaitGroup
}

// Work makes this App a worker's, for good. mode, if set, takes the place of the configuration's.
// The end of leaving hands runs over, and that of abort cuts short the steps under way.
func (a *App) Work(leaving, abort context.Context, workspace, mode string, dispatcher func(run string) Dispatcher) (*Worker, error) {
	load := a.Config
	a.Config = func() (config.Config, error) {
		settings, err := load()
		settings.Mode = cmp.Or(mode, settings.Mode)
		return settings, err
	}
	a.worker = &Worker{app: a, workspace: workspace, dispatcher: dispatcher, leaving: leaving, abort: abort, sessions: map[string]*errandSession{}}
	_, err := a.Open(workspace, Options{})
	return a.worker, cmp.Or(err, makeSharedFolder(workspace))
}

// open makes a session for a run, which cannot lift the worker's internal mode.
func (w *Worker) open(options Options) (*Session, error) {
	s, err := w.app.Open(w.workspace, options)
	if err == nil && !s.Internal() && cmp.Or(s.admin.Mode, s.config.Mode) != "external" {
		return nil, invalidf("the run is in external mode, and a worker is in internal mode: start every worker with --mode external, or leave that flag out of the run")
	}
	return s, err
}

// reopen makes the session that goes on with a run, while its journal is held.
func (a *App) reopen(h *header, options Options, records []journal.Record, how Resumption) (*Session, error) {
	if a.worker == nil {
		return a.Open(h.Workspace, options)
	}
	if stand, err := standOf(records); err != nil || how.unordered && !stand.isDue() {
		return nil, cmp.Or(err, journal.ErrHeld) // another worker was quicker
	}
	h.Workspace = a.worker.workspace // whoever started the run may know the folder by another path
	return a.worker.open(options)
}

// Stand is how a shared run's last session ended.
type Stand struct {
	Status  engine.Status `json:"status"`
	Wake    time.Time     `json:"wake,omitzero"` // when a waiting run goes on by itself
	Records int           `json:"records"`       // of two stands, the later one has more

	cancelling bool
	begun      bool // by a worker: the first session only records the playbook
}

func standOf(records []journal.Record) (Stand, error) {
	stand, sessions := Stand{Status: engine.Interrupted, Records: len(records)}, 0
	for _, r := range slices.Backward(records) {
		switch r.Kind {
		case journal.Session:
			sessions++
		case cancelRecord:
			stand.cancelling = true
		case journal.End:
			if stand.begun = true; sessions > 0 {
				return stand, nil
			}
			var ending local.Ending
			err := r.Into(&ending)
			if stand.Status = ending.Status; !ending.Waits.Paused {
				stand.Wake = ending.Waits.Until
			}
			return stand, err
		}
	}
	stand.begun = sessions > 1
	return stand, nil
}

func (s Stand) isDue() bool {
	return s.Status == engine.Interrupted || !s.Wake.IsZero() && !time.Now().Before(s.Wake)
}

// CancelOrder is the name of an order that needs no folder, for a workflow that is cancelled in Temporal itself.
const CancelOrder = "cancel"

// Attend carries out an order, if one is named, and then sees the run through until it ends or waits.
// The end of ctx only ends the waiting for another worker.
func (w *Worker) Attend(ctx context.Context, id, order string) (Stand, error) {
	a := w.app
	if err := w.find(id); err != nil {
		return Stand{}, err
	}
	if err := w.obey(ctx, id, order); err != nil {
		return Stand{}, err
	}
	for {
		if err := a.awaitRelease(ctx, id, func() bool { return false }); err != nil {
			return Stand{}, err
		}
		records, err := journal.Read(a.runFolder(id))
		if err != nil {
			return Stand{}, err
		}
		stand, err := standOf(records)
		// The order to begin may have been withdrawn, and the user told that nothing was done.
		if err != nil || !stand.isDue() || !stand.begun && order != "" {
			return stand, err
		} else if ctx.Err() != nil {
			return stand, ctx.Err()
		}
		if _, err := a.Resume(context.WithoutCancel(ctx), id, Resumption{unordered: true, cancel: stand.cancelling}, Audience{}); err != nil && !errors.Is(err, journal.ErrHeld) {
			return Stand{}, err
		}
	}
}

func (w *Worker) find(id string) error {
	if _, err := journal.Size(w.app.runFolder(id)); !isName(id) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("a worker of this queue has the workspace %s, and run %s is not in that folder: unless it was withdrawn or pruned, give both the same one with -C, or use another --queue", w.workspace, id)
	}
	return nil
}

// obey returns only the faults of a session that the order opened. Any other goes into the receipt.
func (w *Worker) obey(ctx context.Context, id, name string) error {
	if name == CancelOrder {
		_, _ = w.carryOut(context.WithoutCancel(ctx), id, order{message: message{Cancel: true}}, Audience{}) // it may have ended
		return nil
	} else if !isName(name) {
		return nil
	}
	writer, records, err := journal.Await(ctx, w.app.orderFolder(id, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var o order
	if len(records) != 1 || records[0].Into(&o) != nil {
		return writer.Close()
	}
	sign := func(r receipt) error {
		_, _ = writer.Append(receiptRecord, "", value.Encode(nil, r)) // a failure sticks
		return writer.Close()
	}
	var opened bool
	var signErr error
	status, err := w.carryOut(context.WithoutCancel(ctx), id, o, Audience{Opened: func(string, string) {
		from, err := journal.Size(w.app.runFolder(id))
		opened, signErr = true, errors.Join(err, sign(receipt{From: from}))
	}})
	switch _, invalid := errors.AsType[InvalidError](err); {
	case opened:
		return cmp.Or(err, signErr)
	case err != nil:
		return sign(receipt{Refusal: w.app.Masked(err.Error()), Invalid: invalid})
	}
	return sign(receipt{Status: status})
}

func (w *Worker) carryOut(ctx context.Context, id string, o order, audience Audience) (engine.Status, error) {
	var report Report
	var err error
	switch a := w.app; {
	case o.Cancel:
		for report.Status = engine.Interrupted; err == nil && report.Status == engine.Interrupted; { // whoever took it may be lost
			report.Status, err = a.Cancel(ctx, id, audience)
		}
	case o.Pause:
		return a.Pause(ctx, id)
	case o.Reply != nil:
		// Or a late answer would resume a run that has failed or been cancelled since it was asked.
		_, err = a.question(id, QuestionID(o.Reply.Question))
		if _, gone := errors.AsType[InvalidError](err); gone {
			return "", invalidf("the question no longer waits for an answer: see ax show %s", id)
		}
		report, err = a.deliver(ctx, id, o.Reply, audience)
	case o.Resume != nil:
		report, err = a.Resume(ctx, id, *o.Resume, audience)
	default:
		err = a.Steer(id, o.Steer)
	}
	return report.Status, err
}

// onceStore is where once keys are kept. Workers take turns at one in the workspace,
// and close it each time, as SQLite cannot share an open database between machines.
func (a *App) onceStore() (db *store.Store, release func(), err error) {
	if a.worker == nil {
		db, err = a.Store()
		return db, func() {}, err
	}
	lock := flock.New(sharedFolder(a.worker.workspace, "once.lock"))
	if err := lock.Lock(); err != nil {
		return nil, func() {}, err
	}
	db, err = store.Open(sharedFolder(a.worker.workspace, "once.db"))
	return db, func() {
		if db != nil {
			db.Close()
		}
		lock.Close()
	}, err
}
