//go:build desktop

package main

import (
	"image"
	"runtime"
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
	tray     *application.SystemTray
	menu     *application.Menu

	// The launcher's. Only the main thread touches them.
	size    image.Point
	opacity int

	mutex     sync.Mutex
	workspace *application.WebviewWindow         // nil while it is closed
	notifier  *notifications.NotificationService // nil if the system has none for us
}

// noDevices is for every window: without a list, Wails grants a page on Windows all that it asks for.
func noDevices() map[application.PermissionType]application.Permission {
	return map[application.PermissionType]application.Permission{
		application.PermissionCamera: application.PermissionDeny, application.PermissionMicrophone: application.PermissionDeny,
		application.PermissionGeolocation: application.PermissionDeny,
	}
}

// makeLauncher loads the page into a hidden window, so that the hotkey has only to show it.
func (s *system) makeLauncher(path string, l *launcher.Launcher) {
	s.size = image.Pt(launcher.Width, launcher.Height)
	s.launcher = s.gui.Window.NewWithOptions(application.WebviewWindowOptions{
		Title: "ax", URL: path + pageOptions, Width: launcher.Width, Height: launcher.Height,
		Hidden: true, Frameless: true, AlwaysOnTop: true, BackgroundType: application.BackgroundTypeTransparent,
		DefaultContextMenuDisabled: true, Permissions: noDevices(),
		Linux:   application.LinuxWindow{WindowIsTranslucent: true, WebviewGpuPolicy: application.WebviewGpuPolicyNever},
		Windows: application.WindowsWindow{HiddenOnTaskbar: true, DisableFramelessWindowDecorations: true},
		Mac: application.MacWindow{
			Backdrop: application.MacBackdropTransparent, CornerRadius: 12, WindowClass: application.MacWindowClassPanel,
			PanelPreferences:   application.MacPanelPreferences{FloatingPanel: true, NonActivating: true},
			CollectionBehavior: application.MacWindowCollectionBehaviorCanJoinAllSpaces | application.MacWindowCollectionBehaviorFullScreenAuxiliary,
		},
	})
	s.launcher.OnWindowEvent(events.Common.WindowLostFocus, func(*application.WindowEvent) {
		// The news may be old. And Windows sends it also when the keyboard passes from the window to its own web view.
		if !s.launcher.IsFocused() {
			l.Blur()
		}
	})
	s.launcher.RegisterHook(events.Common.WindowClosing, func(event *application.WindowEvent) {
		event.Cancel()
		go l.Hide()
	})
}

func (s *system) Show(place func(screen image.Rectangle) image.Rectangle, opacity int) {
	application.InvokeSync(func() {
		if area := s.workArea(); !area.IsEmpty() {
			at := place(image.Rect(area.X, area.Y, area.X+area.Width, area.Y+area.Height))
			// Windows sizes a window in pixels, so there it is sized for each screen's scale.
			if at.Size() != s.size || runtime.GOOS == "windows" {
				s.launcher.SetBounds(application.Rect{X: at.Min.X, Y: at.Min.Y, Width: at.Dx(), Height: at.Dy()})
			} else {
				s.launcher.SetPosition(at.Min.X, at.Min.Y)
			}
			s.size = at.Size()
		}
		if opacity != s.opacity {
			s.opacity = opacity
			s.fade(opacity)
		}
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
	s.workspace = s.gui.Window.NewWithOptions(application.WebviewWindowOptions{Title: "ax", URL: url, Width: 1200, Height: 800, MinWidth: 480, MinHeight: 400, Permissions: noDevices()})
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
