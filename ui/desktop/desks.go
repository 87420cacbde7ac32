package desktop

import (
	"cmp"
	"reflect"
	"runtime"

	"ax/dsl/value"
	"ax/internal/app"
	host "ax/internal/desktop"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/pasteboard"
	"ax/ui/tray"
)

// desk is the desktop as the launcher and the tray see it.
type desk struct {
	System
	d *Desktop
}

func (k desk) Open(item finder.Item) error      { return finder.Open(k.d.ctx, item) }
func (k desk) OpenLink(url string) error        { return host.Open(k.d.ctx, url) }
func (k desk) OpenWorkspace(page string) error  { return k.d.browse(page) }
func (k desk) Copy(content clips.Content) error { return pasteboard.Write(k.d.ctx, content) }
func (k desk) Announce(run, title, text string) { k.d.notify(run, title, text) }
func (k desk) Changed()                         { k.d.wake() }

func (k desk) ShowLauncher()             { k.d.Launcher.Show() }
func (k desk) ShowSettings()             { k.d.Launcher.ShowSettings() }
func (k desk) ShowWorkspace(page string) { k.d.showIfFailed(k.d.browse(page)) }
func (k desk) ShowRun(id string)         { k.d.showIfFailed(k.d.Launcher.ShowRun(id)) }
func (k desk) Quit()                     { k.d.quit() }

// anyoneCanClick holds where the menu is on the session bus. A command that a model chose could use it there.
const anyoneCanClick = runtime.GOOS == "linux"

func (k desk) Launch(item finder.Item) {
	say := k.d.Launcher.Words().Say
	k.confirmIf(anyoneCanClick, say("Run %s?", item.Title), say("Run"), func() error { return k.d.Launcher.Launch(item) })
}

func (k desk) PauseSchedules(paused bool) {
	say := k.d.Launcher.Words().Say
	k.confirmIf(anyoneCanClick && !paused, say("Let the schedules run again?"), say("Resume"), func() error { return k.d.app.PauseSchedules("", paused) })
}

func (k desk) SetMode(mode string) {
	say := k.d.Launcher.Words().Say
	k.confirmIf(mode == "external", say("Let data leave the company's network?"), say("External: the web and cloud models too"),
		func() error { return k.d.app.Prefer(value.MapOf("mode", mode)) })
}

func (k desk) confirmIf(mustAsk bool, question, yes string, do func() error) {
	if !mustAsk {
		k.change(do())
		return
	}
	k.change(nil)
	k.d.Launcher.Confirm(question, yes, func() { k.change(do()) })
}

// change follows a click on a tick. The toolkit has flipped that by itself, so the menu is set again even if nothing came of it.
func (k desk) change(err error) {
	k.d.trayIsStale.Store(true)
	k.d.wake()
	k.d.showIfFailed(err)
}

func (d *Desktop) fillTray(schedules []app.Schedule) error {
	settings, _ := d.app.Config() // the launcher has told what is wrong with these
	admin, _ := d.app.Admin()
	runs, err := d.app.Unfinished()
	for i := range runs {
		runs[i].Elapsed = 0 // which the menu does not show
	}
	state := tray.State{
		Layout: settings.Tray.WithDefaults().Menu, Words: d.Launcher.Words(), Hotkey: d.keys.launcher, Runs: runs, Favourites: d.Launcher.Favourites(),
		Schedules: len(schedules), External: cmp.Or(admin.Mode, settings.Mode) == "external", ModePinned: admin.Mode != "",
	}
	for _, s := range schedules {
		if s.Paused {
			state.Paused++
		}
	}
	if d.trayIsStale.Swap(false) || !reflect.DeepEqual(state, d.tray) {
		d.tray = state
		d.Launcher.SetRuns(runs)
		d.system.SetTray(tray.Build(state, desk{d.system, d}))
	}
	return err
}
