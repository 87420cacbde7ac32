//go:build desktop

// Command empty is the least that Wails can show on a hotkey: a window of the launcher's kind and size, with a blank page.
package main

import (
	"log"

	"github.com/wailsapp/wails/v3/pkg/application"
)

func main() {
	gui := application.New(application.Options{Name: "empty"})
	window := gui.Window.NewWithOptions(application.WebviewWindowOptions{
		HTML: `<body style="background: #246">`, Width: 760, Height: 500,
		Hidden: true, Frameless: true, AlwaysOnTop: true, BackgroundType: application.BackgroundTypeTransparent,
		Linux: application.LinuxWindow{WindowIsTranslucent: true, WebviewGpuPolicy: application.WebviewGpuPolicyNever},
	})
	err := gui.GlobalShortcut.Register("Alt+E", func() {
		if window.IsVisible() {
			window.Hide()
		} else {
			window.Show().Focus()
		}
	})
	if err == nil {
		err = gui.Run()
	}
	if err != nil {
		log.Fatal(err)
	}
}
