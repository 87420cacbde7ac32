// Package desktop is ax-desktop without its toolkit: it ties the launcher, the tray, the hotkeys and the daemon together.
package desktop

import (
	"context"
	"errors"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/app/live"
	"ax/ui/launcher"
	"ax/ui/tray"
	"ax/ui/web"
)

const (
	// beat is how often the desktop looks for what other processes have changed.
	beat = 3 * time.Second
	// grace is how long the steps under way may take once the user has quit.
	grace = 5 * time.Second
)

// System is what a GUI toolkit must supply.
type System interface {
	// Show and Hide are those of [launcher.Desk].
	Show(place func(screen image.Rectangle) image.Rectangle, opacity int)
	Hide()
	// Browse shows a page in the workspace's window. With orKeep, a window that is open only comes to the front.
	Browse(url string, orKeep bool)
	// Bind fails if another program has the keys.
	Bind(keys string, pressed func()) error
	Unbind(keys string)
	SetTray(tray.Menu)
	// Notify shows a notification, whose id a click gives to [Desktop.OpenNotified].
	Notify(id, title, text string) error
	Quit()
}

// Desktop must be closed.
type Desktop struct {
	Launcher *launcher.Launcher

	app     *app.App
	hub     *live.Hub
	system  System
	ctx     context.Context
	stop    context.CancelFunc
	closing sync.Once
	woken   chan struct{}
	stopped chan struct{}

	trayIsStale atomic.Bool
	browsed     atomic.Int64 // the process of the daemon that the workspace was last opened on

	mutex  sync.Mutex
	daemon *daemon.Daemon // nil while another process is the daemon

	// Only the goroutine of the beat touches these.
	keys      hotkeys
	services  map[string]service
	tray      tray.State
	autostart *bool           // as last set
	problems  map[string]bool // told of already
}

// New makes a desktop that does nothing until it is started.
func New(a *app.App, system System) (d *Desktop, err error) {
	d = &Desktop{app: a, hub: live.New(a), system: system, woken: make(chan struct{}, 1), stopped: make(chan struct{}), services: map[string]service{}}
	d.keys.pressed, d.keys.runs = map[string]time.Time{}, map[string]string{}
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.Launcher, err = launcher.New(d.hub, desk{system, d})
	return d, err
}

// Start needs the system's event loop to be running. It returns with the hotkeys bound and the tray filled.
func (d *Desktop) Start() {
	d.hub.Listen(d.hear)
	d.catchUp()
	go func() {
		defer close(d.stopped)
		for beats := time.Tick(beat); ; d.catchUp() {
			select {
			case <-d.ctx.Done():
				return
			case <-beats:
			case <-d.woken:
				time.Sleep(50 * time.Millisecond) // a burst of runs needs one look
			}
		}
	}()
}

func (d *Desktop) wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

// catchUp makes all agree with the configuration, the schedules and the runs. A problem is told once for as long as it lasts.
func (d *Desktop) catchUp() {
	problems := []error{d.Launcher.Refresh()}
	_, err := d.host()
	schedules, schedulesErr := d.app.StoredSchedules() // the daemon keeps them as their playbooks are
	problems = append(append(problems, err, schedulesErr, d.keepServices()), d.bindKeys(schedules)...)
	problems = append(problems, d.fillTray(schedules))
	told := d.problems
	d.problems = map[string]bool{}
	for _, problem := range problems {
		if problem == nil || d.ctx.Err() != nil {
			continue
		}
		if d.problems[problem.Error()] = true; !told[problem.Error()] {
			d.Launcher.Complain(problem)
			d.notify("", "ax", problem.Error())
		}
	}
}

// host gives the daemon's address, and becomes the daemon if there is none.
func (d *Desktop) host() (daemon.Address, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.daemon != nil {
		return d.daemon.Address, nil
	}
	if address, isRunning := daemon.Find(d.app); isRunning || d.ctx.Err() != nil {
		return address, nil
	}
	workspace, err := d.Launcher.Workspace()
	if err != nil { // the schedules do not need it
		workspace = d.Launcher.Settings().Workspace
	}
	started, err := daemon.Start(d.hub, daemon.Settings{Site: web.Site(workspace), Notify: d.notifyForDaemon, Grace: grace})
	if errors.Is(err, daemon.ErrRunning) { // one is just starting or stopping
		return daemon.Address{}, nil
	} else if err != nil {
		return daemon.Address{}, err
	}
	d.daemon = started
	go func() {
		if <-started.Done(); d.ctx.Err() == nil { // ax serve stop has closed the hub, without which nothing works
			d.quit()
		}
	}()
	return started.Address, nil
}

func (d *Desktop) browse(page string) error {
	address, err := d.host()
	if err == nil && address.URL == "" {
		err = errors.New("ax serve is starting or stopping: try again in a moment")
	}
	if err == nil {
		// A page that is signed in to this daemon may hold a draft.
		isSignedIn := d.browsed.Swap(int64(address.PID)) == int64(address.PID)
		d.system.Browse(web.Link(address, page), page == "" && isSignedIn)
	}
	return err
}

// OpenWorkspace shows the workspace in its window.
func (d *Desktop) OpenWorkspace() { d.showIfFailed(d.browse("")) }

// showIfFailed brings up the launcher with an error of something that was started from outside it.
func (d *Desktop) showIfFailed(err error) {
	if err != nil {
		d.Launcher.Show()
		d.Launcher.Complain(err)
	}
}

func (d *Desktop) quit() {
	d.Launcher.Hide()
	d.Close()
	d.system.Quit()
}

// Close lets the steps under way finish. Their runs can be resumed, and if this was the daemon, the next one does that.
func (d *Desktop) Close() {
	d.closing.Do(func() {
		d.stop()
		ctx, cancel := context.WithTimeout(context.Background(), grace)
		defer cancel()
		d.mutex.Lock()
		hosted := d.daemon
		d.mutex.Unlock()
		var closers sync.WaitGroup
		closers.Go(func() { d.Launcher.Close(ctx) })
		if hosted != nil {
			_ = hosted.Close() // its locks end with the process anyway
		} else {
			d.hub.Close(ctx)
		}
		closers.Wait()
		select {
		case <-d.stopped:
		case <-time.After(time.Second): // it may be waiting for the very thread that is closing
		}
	})
}
