//go:build desktop

// Command ax-desktop is the launcher, the tray and the workspace's window. All that it does is in ui/desktop;
// this is only the layer over Wails. docs/desktop.md gives the build tags of each system.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"

	"ax/internal/app"
	"ax/ui/desktop"
	"ax/ui/tray"
)

// longestLoad is how long the schedules and the tray wait for a web view that may never come.
const longestLoad = 15 * time.Second

func main() {
	background := flag.Bool("background", false, "show nothing but the tray's icon")
	workspace := flag.Bool("workspace", false, "open the workspace, and not the launcher")
	flag.Parse()
	if err := run(*background, *workspace); err != nil {
		report(err)
		os.Exit(1)
	}
}

func run(background, workspace bool) error {
	if err := app.CheckCaller("desktop"); err != nil {
		return err
	}
	a, err := app.New()
	if err != nil {
		return err
	}
	defer a.Close()

	var (
		s             = new(system)
		d             *desktop.Desktop
		site          http.Handler
		loaded, ready = make(chan struct{}), make(chan struct{})
		markLoaded    = sync.OnceFunc(func() { close(loaded) })
	)
	open := func(background, workspace bool) {
		<-ready
		switch {
		case workspace:
			d.OpenWorkspace()
		case !background:
			d.Launcher.Show()
		}
	}
	id := fmt.Sprintf("ax.desktop.h%.8x", sha256.Sum256([]byte(a.Home))) // one instance for each home
	options := application.Options{
		Name: "ax", Icon: tray.Icon(256, tray.Resting, false),
		SingleInstance: &application.SingleInstanceOptions{UniqueID: id, OnSecondInstanceLaunch: func(second application.SecondInstanceData) {
			has := func(name string) bool {
				return slices.Contains(second.Args, "--"+name) || slices.Contains(second.Args, "-"+name)
			}
			open(has("background"), has("workspace"))
		}},
		// The site stands in the place of Wails' own handlers, so that no page can call its runtime.
		Assets: application.AssetOptions{DisableLogging: true, Middleware: func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				markLoaded()
				site.ServeHTTP(w, r)
			})
		}},
		ErrorHandler: func(err error) {
			if fatal := new(application.FatalError); errors.As(err, &fatal) { // Wails then exits, as when there is no web view
				report(err)
			}
		},
		OnShutdown: func() { d.Close() },
		Linux:      application.LinuxOptions{ApplicationID: id, ProgramName: "ax", DisableQuitOnLastWindowClosed: true},
		Mac:        application.MacOptions{ActivationPolicy: application.ActivationPolicyAccessory},
		Windows: application.WindowsOptions{
			DisableQuitOnLastWindowClosed: true, WebviewUserDataPath: filepath.Join(a.Home, "webview"),
			AdditionalBrowserArgs: []string{"--disable-background-networking", "--disable-component-update"},
		},
	}
	s.prepare(&options)
	gui := application.New(options) // a second instance ends in here, before it has touched anything
	s.gui = gui
	if d, err = desktop.New(a, s); err != nil {
		return err
	}
	var path string
	path, site = d.Launcher.Site()
	s.makeLauncher(path, d.Launcher)
	s.makeTray(d.Launcher.Toggle)
	gui.Event.OnApplicationEvent(events.Common.ApplicationStarted, func(*application.ApplicationEvent) {
		// Wails makes its windows in the background, and one that is shown before that stays hidden.
		select {
		case <-loaded:
		case <-time.After(longestLoad):
		}
		d.Start()
		close(ready)
		s.startNotifications(d.OpenNotified)
		open(background, workspace)
	})
	return gui.Run()
}
