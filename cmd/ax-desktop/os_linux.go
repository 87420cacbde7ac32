//go:build desktop && gtk3

package main

import (
	"sync"
	"unsafe"

	"github.com/wailsapp/wails/v3/pkg/application"

	"ax/internal/launcher/x11"
)

// pageOptions keeps the page opaque. Without acceleration, which shows a window much sooner, WebKitGTK paints
// each frame over the last, and a translucent page would let that show through. So the whole window is faded.
const pageOptions = "?opaque"

type toolkit struct {
	setOpacity func(widget unsafe.Pointer, opacity float64)
	display    func() uintptr
	seat       func(display uintptr) uintptr
	pointer    func(seat uintptr) uintptr
	position   func(pointer, screen uintptr, x, y *int32)
	monitorAt  func(display uintptr, x, y int32) uintptr
	workArea   func(monitor uintptr, area *[4]int32)
}

// gtk is what Wails does not offer of the library that it has loaded.
var gtk = sync.OnceValues(func() (t toolkit, err error) {
	err = x11.Bind("libgtk-3.so.0", map[string]any{
		"gtk_widget_set_opacity": &t.setOpacity, "gdk_display_get_default": &t.display, "gdk_display_get_default_seat": &t.seat,
		"gdk_seat_get_pointer": &t.pointer, "gdk_device_get_position": &t.position,
		"gdk_display_get_monitor_at_point": &t.monitorAt, "gdk_monitor_get_workarea": &t.workArea,
	})
	return t, err
})

func (*system) prepare(*application.Options) {}

func (s *system) fade(percent int) {
	if t, err := gtk(); err == nil && s.launcher.NativeWindow() != nil {
		t.setOpacity(s.launcher.NativeWindow(), float64(percent)/100)
	}
}

// workArea is the free part of the screen that has the pointer. Wails knows the screens only as they were at the start.
func (*system) workArea() application.Rect {
	var x, y int32
	var area [4]int32
	if t, err := gtk(); err == nil {
		if pointer := t.pointer(t.seat(t.display())); pointer != 0 {
			t.position(pointer, 0, &x, &y)
		}
		t.workArea(t.monitorAt(t.display(), x, y), &area)
	}
	return application.Rect{X: int(area[0]), Y: int(area[1]), Width: int(area[2]), Height: int(area[3])}
}
