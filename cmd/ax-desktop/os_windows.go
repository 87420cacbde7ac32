//go:build desktop

package main

import (
	"github.com/wailsapp/wails/v3/pkg/application"
	"github.com/wailsapp/wails/v3/pkg/w32"
	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

const pageOptions = ""

// report uses a box, since the program has no console.
func report(err error) {
	text, _ := windows.UTF16PtrFromString(err.Error())
	_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("ax"), windows.MB_ICONERROR)
}

func (s *system) prepare(options *application.Options) {
	// The user has just started this process, so only it can let an earlier instance take the keyboard.
	const anyProcess = 0xffffffff
	_, _ = desktop.Call("user32.dll", "AllowSetForegroundWindow", anyProcess)
	// The hotkey's Alt goes up in the launcher. That must not enter the window's menu, which would swallow what is typed next.
	options.Windows.WndProcInterceptor = func(window uintptr, message uint32, command, _ uintptr) (result uintptr, isHandled bool) {
		isForMenu := message == w32.WM_SYSCOMMAND && command&0xfff0 == w32.SC_KEYMENU
		return 0, isForMenu && window == uintptr(s.launcher.NativeWindow())
	}
}

// fade leaves opacity to the page.
func (*system) fade(int) {}

// workArea is the free part of the screen that has the pointer.
func (s *system) workArea() (area application.Rect) {
	x, y, _ := w32.GetCursorPos() // the origin is on the primary screen
	if screen := s.gui.Screen.ScreenNearestPhysicalPoint(application.Point{X: x, Y: y}); screen != nil {
		area = screen.WorkArea
	}
	return area
}
