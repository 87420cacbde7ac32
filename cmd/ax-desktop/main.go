//go:build desktop

// Command ax-desktop is the launcher, the tray and the workspace's window. All that it does is in ui/desktop;
// this is only the layer over Wails. docs/desktop.md gives the build tags of each system.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"

	"ax/internal/app"
	"ax/ui/desktop"
	"ax/ui/tray"
)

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
		d     *desktop.Desktop
		site  http.Handler
		ready = make(chan struct{})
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
	// A second instance ends in here, before it has touched anything.
	gui := application.New(application.Options{
		Name: "ax", Icon: tray.Icon(256, tray.Resting, false),
		SingleInstance: &application.SingleInstanceOptions{UniqueID: id, OnSecondInstanceLaunch: func(second application.SecondInstanceData) {
			has := func(name string) bool {
				return slices.Contains(second.Args, "--"+name) || slices.Contains(second.Args, "-"+name)
			}
			open(has("background"), has("workspace"))
		}},
		// The site stands in the place of Wails' own handlers, so that no page can call its runtime.
		Assets: application.AssetOptions{DisableLogging: true, Middleware: func(http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { site.ServeHTTP(w, r) })
		}},
		OnShutdown: func() { d.Close() },
		Linux:      application.LinuxOptions{ApplicationID: id, ProgramName: "ax", DisableQuitOnLastWindowClosed: true},
		Mac:        application.MacOptions{ActivationPolicy: application.ActivationPolicyAccessory},
		Windows: application.WindowsOptions{
			DisableQuitOnLastWindowClosed: true, WebviewUserDataPath: filepath.Join(a.Home, "webview"),
			AdditionalBrowserArgs: []string{"--disable-background-networking", "--disable-component-update"},
		},
	})
	s := &system{gui: gui}
	if d, err = desktop.New(a, s); err != nil {
		return err
	}
	var path string
	path, site = d.Launcher.Site()
	s.makeLauncher(path, d.Launcher)
	s.makeTray(d.Launcher.Toggle)
	gui.Event.OnApplicationEvent(events.Common.ApplicationStarted, func(*application.ApplicationEvent) {
		d.Start()
		close(ready)
		s.startNotifications(d.OpenNotified)
		open(background, workspace)
	})
	return gui.Run()
}
