package desktop

import (
	"cmp"
	"strings"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app/live"
	host "ax/internal/desktop"
)

// aboutNoRun is the id of a notification that leads to the launcher itself.
const aboutNoRun = "ax"

func (d *Desktop) notify(run, title, text string) {
	fit := func(text string, limit int) string {
		return value.Shorten(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), ""), limit)
	}
	title, text = fit(title, 100), fit(text, 400)
	go func() {
		if d.system.Notify(cmp.Or(run, aboutNoRun), title, text) != nil {
			_ = host.Notify(d.ctx, title, text) // one that cannot be clicked; the tray shows what waits even without
		}
	}()
}

// notifyForDaemon turns the daemon's pointer to the command line into a click.
func (d *Desktop) notifyForDaemon(title, text string) {
	const pointer = "\nSee: ax show "
	run := ""
	if at := strings.LastIndex(text, pointer); at >= 0 {
		text, run = text[:at], text[at+len(pointer):]
	}
	d.notify(run, title, text)
}

// OpenNotified shows what a notification was about.
func (d *Desktop) OpenNotified(id string) {
	if run, err := d.app.FindRun(id); id != aboutNoRun && err == nil {
		d.showIfFailed(d.Launcher.ShowRun(run))
	} else {
		d.Launcher.Show()
	}
}

func (d *Desktop) hear(notice live.Notice) {
	if notice.Event != nil {
		return
	}
	if d.wake(); notice.Report != nil && notice.Report.Status != engine.Cancelled && d.ctx.Err() == nil {
		go d.tellOf(notice.Run)
	}
}

// tellOf notifies of a run that the user started here and is not watching. The daemon tells of its own.
func (d *Desktop) tellOf(id string) {
	if d.Launcher.IsShowing(id) {
		return
	}
	run, err := d.app.Standing(id)
	kind := value.Field[string](run.Trigger, "kind")
	if waitsForTime := run.Result.Status == engine.Waiting && !run.Result.Waits.NeedsPerson(); err != nil || waitsForTime || kind != "launcher" && kind != "hotkey" {
		return
	}
	d.notify(id, run.Playbook+": "+d.Launcher.Words().Status(run.Status), run.Note)
}
