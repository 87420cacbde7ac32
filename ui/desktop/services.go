package desktop

import (
	"context"
	"os"

	"ax/internal/autostart"
	"ax/internal/launcher/channel"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/expander"
	"ax/internal/launcher/pasteboard"
)

// service is something that runs while a setting is on. Calling it stops it.
type service = context.CancelFunc

// keep starts or stops a service. One that fails says why in the launcher, and is tried again when it is next switched on.
func (d *Desktop) keep(name string, isOn bool, run func(context.Context) error) {
	stop, isRunning := d.services[name]
	if isRunning && !isOn {
		stop()
		delete(d.services, name)
	} else if isOn && !isRunning {
		ctx, stop := context.WithCancel(d.ctx)
		d.services[name] = stop
		go func() {
			if err := run(ctx); ctx.Err() == nil {
				d.Launcher.Complain(err)
			}
		}()
	}
}

func (d *Desktop) keepServices() error {
	loaded, err := d.app.Config()
	d.keep("tools", true, func(ctx context.Context) error { return channel.Serve(ctx, d.app.Home, d.Launcher.Tools()) })
	if err != nil { // defaults must not record what the broken file may forbid; the launcher tells of the fault
		return nil
	}
	settings := loaded.Launcher
	d.keep("clipboard", settings.Clipboard.On(), d.recordClips)
	d.keep("snippets", settings.ExpandSnippets, func(ctx context.Context) error {
		db, err := d.app.Store()
		if err != nil {
			return err
		}
		return expander.Run(ctx, db.Snippets)
	})
	return d.keepAutostart(settings.StartAtLogin)
}

func (d *Desktop) recordClips(ctx context.Context) error {
	if _, err := d.app.Clips(); err != nil {
		return nil // opening the history says why; until then it is nothing to trouble the user with
	}
	return pasteboard.Watch(ctx, func(content clips.Content) {
		if history, err := d.app.Clips(); err == nil { // each time, for the bounds now in force
			_ = history.Add(content) // one that is too large is left out
		}
	})
}

// keepAutostart writes the entry at each start, as the program may have moved.
func (d *Desktop) keepAutostart(isOn bool) error {
	// The entry starts the usual home, so another leaves it alone.
	if d.autostart != nil && *d.autostart == isOn || os.Getenv("AX_HOME") != "" {
		return nil
	}
	program, err := os.Executable()
	if d.autostart = &isOn; err != nil {
		return err
	}
	return autostart.Set(isOn, program, "--background")
}
