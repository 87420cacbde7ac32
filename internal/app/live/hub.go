// Package live runs playbooks in the background of a process that stays up,
// such as the daemon or the desktop, and lets anyone there follow them.
package live

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/app"
)

// Request is a playbook to play.
type Request struct {
	Ref       string
	Workspace string
	Inputs    value.Map
	Options   app.Options
	Origin    app.Origin
	// Prepare, if set, gives the inputs once the playbook is loaded.
	Prepare func(*app.Session) (value.Map, error)
}

// Notice is something that happened to a run of this process. Event and Report are nil when it has just begun.
type Notice struct {
	Run      string
	Playbook string
	Event    *event.Event
	Report   *app.Report // the session has ended, with Err if the host failed
	Err      error
}

// Hub holds the runs of this process. Nobody is present to answer them, so a question parks its run.
type Hub struct {
	App *app.App

	mutex     sync.Mutex
	running   map[string]int // sessions: the next may open before the last has been counted out
	listeners map[*func(Notice)]bool
	keeper    *app.Keeper
	closed    bool
	sessions  sync.WaitGroup
}

// ErrClosed refuses a run while the process is ending.
var ErrClosed = errors.New("ax is shutting down")

// New makes a hub.
func New(a *app.App) *Hub {
	return &Hub{App: a, running: map[string]int{}, listeners: map[*func(Notice)]bool{}}
}

// SetKeeper puts the runs that start from now on in a daemon's hands, or with nil in nobody's.
func (h *Hub) SetKeeper(keeper *app.Keeper) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.keeper = keeper
}

// Listen tells hear of every run until stop is called. It is called from the runs' goroutines, and must not block.
func (h *Hub) Listen(hear func(Notice)) (stop func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.listeners[&hear] = true
	return func() {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		delete(h.listeners, &hear)
	}
}

func (h *Hub) tell(notice Notice) {
	h.mutex.Lock()
	listeners := make([]func(Notice), 0, len(h.listeners))
	for hear := range h.listeners {
		listeners = append(listeners, *hear)
	}
	h.mutex.Unlock()
	for _, hear := range listeners {
		hear(notice)
	}
}

// Play starts a run, and returns its id once it has begun.
func (h *Hub) Play(request Request) (string, error) {
	return h.start(func(ctx context.Context, audience app.Audience) (app.Report, error) {
		session, err := h.App.Open(request.Workspace, request.Options)
		if err != nil {
			return app.Report{}, err
		}
		defer session.Close()
		session.Origin = request.Origin
		if err := session.Load(request.Ref); err != nil {
			return app.Report{}, err
		}
		if request.Prepare != nil {
			if request.Inputs, err = request.Prepare(session); err != nil {
				return app.Report{}, err
			}
		}
		return session.Play(ctx, request.Inputs, audience)
	})
}

// Resume goes on with a run, and returns once it has.
func (h *Hub) Resume(id string, how app.Resumption) error {
	_, err := h.start(func(ctx context.Context, audience app.Audience) (app.Report, error) {
		return h.App.Resume(ctx, id, how, audience)
	})
	return err
}

// Answer answers a run's question, and returns once the run has taken the answer.
func (h *Hub) Answer(id, question, text string) error {
	_, err := h.start(func(ctx context.Context, audience app.Audience) (app.Report, error) {
		return h.App.Answer(ctx, id, question, text, audience)
	})
	return err
}

// Cancel ends a run, whichever process has it, and returns once it has cleaned up.
func (h *Hub) Cancel(ctx context.Context, id string) (engine.Status, error) {
	status, err := h.App.Cancel(ctx, id, app.Audience{})
	if err == nil {
		h.tell(Notice{Run: id, Report: &app.Report{Run: id, Result: engine.Result{Status: status}}})
	}
	return status, err
}

// Running lists the runs that this process holds.
func (h *Hub) Running() (ids []string) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for id := range h.running {
		ids = append(ids, id)
	}
	return ids
}

// Close refuses new runs, and waits for those under way until ctx ends. What is left is resumable once the process has gone.
func (h *Hub) Close(ctx context.Context) {
	h.mutex.Lock()
	h.closed = true
	h.mutex.Unlock()
	done := make(chan struct{})
	go func() {
		h.sessions.Wait()
		close(done)
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}

func (h *Hub) start(session func(context.Context, app.Audience) (app.Report, error)) (string, error) {
	h.mutex.Lock()
	if h.closed {
		h.mutex.Unlock()
		return "", ErrClosed
	}
	h.sessions.Add(1)
	keeper := h.keeper
	h.mutex.Unlock()

	type beginning struct {
		id  string
		err error
	}
	began := make(chan beginning, 1)
	go func() {
		defer h.sessions.Done()
		var run Notice
		report, err := guarded(session, app.Audience{
			Keeper: keeper,
			Opened: func(id, playbook string) {
				run = Notice{Run: id, Playbook: playbook}
				h.count(id, 1)
				h.tell(run)
				began <- beginning{id: id}
			},
			Watch: func(e event.Event) { h.tell(Notice{Run: run.Run, Playbook: run.Playbook, Event: &e}) },
		})
		if run.Run == "" {
			began <- beginning{report.Run, err}
			return
		}
		h.count(run.Run, -1)
		h.tell(Notice{Run: run.Run, Playbook: run.Playbook, Report: &report, Err: err})
	}()
	b := <-began
	return b.id, b.err
}

// guarded keeps one run's panic from ending the others.
func guarded(session func(context.Context, app.Audience) (app.Report, error), audience app.Audience) (report app.Report, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			report.Status, err = engine.Interrupted, fmt.Errorf("a fault in ax: %v", fault)
		}
	}()
	return session(context.Background(), audience)
}

func (h *Hub) count(id string, change int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.running[id] += change; h.running[id] == 0 {
		delete(h.running, id)
	}
}
