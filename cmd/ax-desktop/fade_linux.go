//go:build desktop && gtk3

package main

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// pageOptions keeps the page opaque. Without acceleration, which shows a window much sooner, WebKitGTK paints
// each frame over the last, and a translucent page would let that show through. So the whole window is faded.
const pageOptions = "?opaque"

var setOpacity = sync.OnceValue(func() (set func(widget unsafe.Pointer, opacity float64)) {
	if gtk, err := purego.Dlopen("libgtk-3.so.0", purego.RTLD_NOW); err == nil { // Wails has loaded it
		purego.RegisterLibFunc(&set, gtk, "gtk_widget_set_opacity")
	}
	return set
})

func (s *system) fade(percent int) {
	if set, window := setOpacity(), s.launcher.NativeWindow(); set != nil && window != nil {
		set(window, float64(percent)/100)
	}
}
