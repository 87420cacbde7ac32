// Package daemon is the process that stays up: it fires schedules, watches and webhooks,
// wakes runs that are due, and goes on with those that a crash interrupted.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/store"
)

// Settings shape a daemon. Every field may be left out.
type Settings struct {
	Port   int                        // by default that of the last start or, if it is taken, any
	Site   func(*Daemon) http.Handler // serves all but /hooks/, and checks the token itself
	Notify func(title, text string)   // a desktop notification by default
	Log    io.Writer
	Grace  time.Duration // how long Close lets the steps under way take; 20 seconds by default

	now  func() time.Time
	beat time.Duration // between two looks at the clock, the store and the watched folders
}

// Daemon is a running daemon.
type Daemon struct {
	Address Address
	Hub     *live.Hub

	settings     Settings
	db           *store.Store
	owner, ready *flock.Flock
	server       *http.Server
	leaving      context.Context
	leave        func()
	closed       chan struct{}
	close        func() error
	workers      sync.WaitGroup
	notices      notices
	opening      sync.Map // run → *job, for the hub's listener, which must not wait for mutex

	mutex    sync.Mutex // guards the rest
	revision int
	entries  map[string]*entry
	listed   []Schedule // as they were read; never changed
	queue    []*job
	jobs     map[string]*job      // queued or active, by run
	active   int                  // how many of jobs
	stuck    map[string]time.Time // when to try again the runs that could not be resumed
}

// Start makes this process the daemon of the hub's home, or fails with [ErrRunning].
func Start(hub *live.Hub, settings Settings) (*Daemon, error) {
	a := hub.App
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	if settings.now == nil {
		settings.now = time.Now
	}
	settings.beat, settings.Grace = cmp.Or(settings.beat, time.Second), cmp.Or(settings.Grace, 20*time.Second)
	d := &Daemon{
		Hub: hub, settings: settings, db: db, owner: flock.New(file(a, ownerLock)), ready: a.DaemonReadyLock(),
		closed: make(chan struct{}), jobs: map[string]*job{}, stuck: map[string]time.Time{},
		notices: notices{waiting: make(chan notice, 32), sent: map[notice]time.Time{}},
	}
	listener, err := d.occupy()
	if err != nil {
		return nil, errors.Join(err, d.owner.Close())
	}
	d.leaving, d.leave = context.WithCancel(context.Background())
	hub.SetKeeper(&app.Keeper{Leaving: d.leaving})
	stopHearing := hub.Listen(d.hear)
	d.close = sync.OnceValue(func() error {
		defer close(d.closed)
		defer stopHearing()
		return d.shutDown()
	})
	site := http.NotFoundHandler()
	if settings.Site != nil {
		site = settings.Site(d)
	}
	d.server = &http.Server{ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, hooksPath) {
			d.serveHook(w, r)
		} else {
			site.ServeHTTP(w, r)
		}
	})}
	recovered := make(chan struct{})
	go d.deliver()
	go func() {
		<-recovered // a request meanwhile waits in the listener
		if err := d.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			d.logf("the server has stopped: %v", err)
		}
	}()
	d.workers.Go(func() {
		d.guard("recovering", d.recoverRuns)
		close(recovered)
		d.workers.Go(d.followPlaybooks)
		d.workers.Go(func() { d.every(time.Hour, "pruning", d.retain) })
		d.every(settings.beat, "keeping time", d.tick)
	})
	return d, nil
}

// Close stops the daemon and closes its hub. It cancels no run: each parks after the steps under way, and goes on at the next start.
func (d *Daemon) Close() error { return d.close() }

// Done is closed once the daemon has stopped, as it also does on ax serve stop.
func (d *Daemon) Done() <-chan struct{} { return d.closed }

func (d *Daemon) shutDown() error {
	d.mutex.Lock()
	d.leave()
	d.mutex.Unlock()
	grace, cancel := context.WithTimeout(context.Background(), d.settings.Grace)
	defer cancel()
	requests, cancelRequests := context.WithTimeout(grace, 200*time.Millisecond) // a stream of events never ends by itself
	defer cancelRequests()
	if d.server.Shutdown(requests) != nil {
		_ = d.server.Close()
	}
	d.Hub.Close(grace)
	go func() {
		d.workers.Wait()
		cancel()
	}()
	<-grace.Done()
	return errors.Join(d.ready.Close(), d.owner.Close())
}

// every does a piece of work now, and then at each multiple of an interval. No long timer is trusted, as it stands still in sleep.
func (d *Daemon) every(interval time.Duration, what string, work func() error) {
	for {
		d.guard(what, work)
		for next := time.Now().Truncate(interval).Add(interval); ; {
			if !d.pause(min(time.Until(next), time.Minute)) {
				return
			}
			if left := time.Until(next); left <= 0 || left > interval { // the clock may have been set back
				break
			}
		}
	}
}

// pause reports whether the daemon is still to go on.
func (d *Daemon) pause(duration time.Duration) bool {
	select {
	case <-time.After(duration):
	case <-d.leaving.Done():
	}
	return d.leaving.Err() == nil
}

// guard keeps an error or a fault in one piece of work from ending the daemon.
func (d *Daemon) guard(what string, work func() error) {
	defer func() {
		if fault := recover(); fault != nil {
			d.notify("ax serve: a fault in ax while "+what, fmt.Sprint(fault))
		}
	}()
	if err := work(); err != nil && d.leaving.Err() == nil {
		d.notify("ax serve: an error while "+what, err.Error())
	}
}

func (d *Daemon) tick() error {
	if os.Remove(file(d.Hub.App, stopFile)) == nil {
		go d.Close()
		return nil
	}
	due, err := d.Hub.App.Due(time.Now())
	d.mutex.Lock()
	defer d.mutex.Unlock()
	defer d.dispatch()
	err = errors.Join(err, d.reload(), d.fireDue(d.settings.now()))
	for _, run := range due {
		if d.jobs[run] == nil && time.Now().After(d.stuck[run]) {
			standing, _ := d.Hub.App.Standing(run) // the job reports what is wrong
			d.enqueue(&job{Firing: store.Firing{Run: run, Schedule: scheduleOf(standing)}, begun: true})
		}
	}
	return err
}
