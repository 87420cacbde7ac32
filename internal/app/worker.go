package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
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
	abort      context.Context

	mutex    sync.Mutex
	sessions map[string]*errandSession // by the briefing's Session
	closing  sync.WaitGroup
}

// Work makes this App a worker's, for good. mode, if set, takes the place of the configuration's.
// The end of abort cuts short the steps under way.
func (a *App) Work(abort context.Context, workspace, mode string, dispatcher func(run string) Dispatcher) (*Worker, error) {
	load := a.Config
	a.Config = func() (config.Config, error) {
		settings, err := load()
		settings.Mode = cmp.Or(mode, settings.Mode)
		return settings, err
	}
	a.worker = &Worker{app: a, workspace: workspace, dispatcher: dispatcher, abort: abort, sessions: map[string]*errandSession{}}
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
}

func standOf(records []journal.Record) (Stand, error) {
	stand := Stand{Status: engine.Interrupted, Records: len(records)}
	for _, r := range slices.Backward(records) {
		switch r.Kind {
		case journal.Session:
			return stand, nil
		case journal.End:
			var ending local.Ending
			err := r.Into(&ending)
			if stand.Status = ending.Status; !ending.Waits.Paused {
				stand.Wake = ending.Waits.Until
			}
			return stand, err
		}
	}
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
		if stand, err := standOf(records); err != nil || !stand.isDue() {
			return stand, err
		}
		if _, err := a.Resume(context.WithoutCancel(ctx), id, Resumption{unordered: true}, Audience{}); err != nil && !errors.Is(err, journal.ErrHeld) {
			return Stand{}, err
		}
	}
}

func (w *Worker) find(id string) error {
	if _, err := journal.Size(w.app.runFolder(id)); !isName(id) || errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("a worker of this queue has the workspace %s, and run %s was not started in that folder: give both the same one with -C, or use another --queue", w.workspace, id)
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
		report, err = a.deliver(ctx, id, o.Reply, audience)
	case o.Resume != nil:
		report, err = a.Resume(ctx, id, *o.Resume, audience)
	default:
		err = a.Steer(id, o.Steer)
	}
	return report.Status, err
}

const backgroundStart = "process_start"

// crew implements [local.Crew] for a session that a worker interprets.
type crew struct {
	Dispatcher
	session *Session
	name    string
	lingers atomic.Bool // a background process has been started, which parking would end
}

// enlist has the workers perform the effects of a session on a worker, before its run starts.
func (s *Session) enlist() {
	if w := s.app.worker; w != nil {
		c := &crew{Dispatcher: w.dispatcher(s.header.ID), session: s, name: rand.Text()}
		s.host.Crew, s.host.Abort, s.host.MayDoze = c, w.abort, func() bool { return !c.lingers.Load() }
		s.host.Watch = func(e event.Event) { local.KeepPassing(s.writer, e) }
	}
}

// Takes leaves out what is instant and belongs to the run as a whole.
func (c *crew) Takes(effect engine.Effect) bool {
	if effect.Name == backgroundStart || effect.Name == toolCall && value.Field[value.Map](effect.Args, "call").Get("name") == backgroundStart {
		c.lingers.Store(true)
	}
	return effect.Name == engine.Shell || !strings.HasPrefix(effect.Name, "$") && !slices.Contains([]string{steeringNode, planApproval, permissionMode}, effect.Name)
}

func (c *crew) Briefing() any {
	s := c.session
	return briefing{c.name, s.header.Nonce, s.header.Started, s.options, s.policy().PlanApproved}
}

// dismiss comes before the end record of a session.
func (s *Session) dismiss(result engine.Result) error {
	if s.app.worker == nil {
		return nil
	}
	return cmp.Or(s.host.RecallErrands(), s.record(lastRecord, lastWords{result.Last, s.Playbook.Outputs != nil}))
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
