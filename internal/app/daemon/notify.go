package daemon

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/tools"
	"ax/tools/system"
)

// quiet is how long the same news is not told again, so that a schedule that fails each minute does not bury the user.
const quiet = time.Hour

type notice struct{ title, text string }

type notices struct {
	waiting chan notice
	mutex   sync.Mutex // guards the log too
	sent    map[notice]time.Time
}

func (d *Daemon) logf(format string, args ...any) {
	if d.settings.Log != nil {
		d.notices.mutex.Lock()
		defer d.notices.mutex.Unlock()
		fmt.Fprintln(d.settings.Log, time.Now().Format(time.DateTime), strings.TrimSpace(fmt.Sprintf(format, args...)))
	}
}

func (d *Daemon) notify(title, text string) {
	if n := (notice{title, strings.TrimSpace(text)}); d.isNews(n) {
		d.send(n)
	}
}

// notifyOf tells how a run ended.
func (d *Daemon) notifyOf(run app.Standing, ending, why string) {
	n := notice{run.Playbook + " " + ending, why}
	if d.isNews(n) {
		d.send(notice{n.title, why + "\nSee: ax show " + run.ID})
	} else {
		d.logf("%s: run %s %s: %s", run.Playbook, run.ID, ending, why)
	}
}

func (d *Daemon) isNews(n notice) bool {
	d.notices.mutex.Lock()
	defer d.notices.mutex.Unlock()
	now := d.settings.now().Round(0)
	maps.DeleteFunc(d.notices.sent, func(_ notice, at time.Time) bool { return now.Sub(at) > quiet })
	if _, wasSent := d.notices.sent[n]; wasSent {
		return false
	}
	d.notices.sent[n] = now
	return true
}

func (d *Daemon) send(n notice) {
	d.logf("%s: %s", n.title, strings.ReplaceAll(n.text, "\n", "\n  "))
	select {
	case d.notices.waiting <- n:
	default: // nobody reads that many, and the log has them
	}
}

// deliver shows notices one at a time, away from the work, since showing one starts a program.
func (d *Daemon) deliver() {
	show := d.settings.Notify
	if show == nil {
		var once sync.Once
		show = func(title, text string) {
			_, err := tools.NewRegistry(system.Tools())["notify"].Run(context.Background(), &tools.Call{Dir: d.Hub.App.Home}, value.MapOf("title", title, "message", text))
			if err != nil {
				once.Do(func() { d.logf("notifications go to this log alone: %v", err) })
			}
		}
	}
	for {
		select {
		case n := <-d.notices.waiting:
			show(n.title, n.text)
		case <-d.closed:
			return
		}
	}
}
