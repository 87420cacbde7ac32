//go:build desktop

package main

import (
	"image"
	"sync"

	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/events"
	"github.com/wailsapp/wails/v3/pkg/services/notifications"

	"ax/ui/launcher"
)

// system is a [desktop.System] made of Wails.
type system struct {
	gui      *application.App
	launcher *application.WebviewWindow
	size     image.Point // the launcher's; touched only on the main thread
	tray     *application.SystemTray
	menu     *application.Menu

	mutex     sync.Mutex
	workspace *application.WebviewWindow         // nil while it is closed
	notifier  *notifications.NotificationService // nil if the system has none for us
}

// makeLauncher loads the page into a hidden window, so that the hotkey has only to show it.
func (s *system) makeLauncher(path string, l *launcher.Launcher) {
	s.size = image.Pt(launcher.Width, launcher.Height)
	s.launcher = s.gui.Window.NewWithOptions(application.WebviewWindowOptions{
		Title: "ax", URL: path + pageOptions, Width: launcher.Width, Height: launcher.Height,
		Hidden: true, Frameless: true, AlwaysOnTop: true, BackgroundType: application.BackgroundTypeTransparent,
		DefaultContextMenuDisabled: true,
		Linux:                      application.LinuxWindow{WindowIsTranslucent: true, WebviewGpuPolicy: application.WebviewGpuPolicyNever},
		Windows:                    application.WindowsWindow{HiddenOnTaskbar: true, DisableFramelessWindowDecorations: true},
		Mac: application.MacWindow{
			Backdrop: application.MacBackdropTransparent, CornerRadius: 12, WindowClass: application.MacWindowClassPanel,
			PanelPreferences:   application.MacPanelPreferences{FloatingPanel: true, NonActivating: true},
			CollectionBehavior: application.MacWindowCollectionBehaviorCanJoinAllSpaces | application.MacWindowCollectionBehaviorFullScreenAuxiliary,
		},
	})
	s.launcher.OnWindowEvent(events.Common.WindowLostFocus, func(*application.WindowEvent) { l.Blur() })
	s.launcher.RegisterHook(events.Common.WindowClosing, func(event *application.WindowEvent) {
		event.Cancel()
		go l.Hide()
	})
}

func (s *system) Show(place func(screen image.Rectangle) image.Rectangle, opacity int) {
	application.InvokeSync(func() {
		if screen := s.gui.Screen.GetPrimary(); screen != nil {
			area := screen.WorkArea
			at := place(image.Rect(area.X, area.Y, area.X+area.Width, area.Y+area.Height))
			if at.Size() != s.size {
				s.launcher.SetSize(at.Dx(), at.Dy())
			}
			s.launcher.SetPosition(at.Min.X, at.Min.Y)
			s.size = at.Size()
		}
		s.fade(opacity)
		s.launcher.Show()
		s.launcher.Focus()
	})
}

func (s *system) Hide() { s.launcher.Hide() }

func (s *system) Browse(url string, orKeep bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.workspace != nil {
		if !orKeep {
			s.workspace.SetURL(url)
		}
		s.workspace.UnMinimise()
		s.workspace.Focus()
		return
	}
	s.workspace = s.gui.Window.NewWithOptions(application.WebviewWindowOptions{Title: "ax", URL: url, Width: 1200, Height: 800, MinWidth: 480, MinHeight: 400})
	s.workspace.OnWindowEvent(events.Common.WindowClosing, func(*application.WindowEvent) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.workspace = nil
	})
}

func (s *system) Bind(keys string, pressed func()) error {
	return s.gui.GlobalShortcut.Register(keys, pressed)
}

func (s *system) Unbind(keys string) { _ = s.gui.GlobalShortcut.Unregister(keys) } // it fails only for keys that are not bound

func (s *system) Quit() { s.gui.Quit() }
