//go:build desktop

package main

import (
	"sync"

	"github.com/ebitengine/purego"
	"github.com/wailsapp/wails/v3/pkg/application"
)

const pageOptions = ""

func (*system) prepare(*application.Options) {}

// fade leaves opacity to the page.
func (*system) fade(int) {}

// pointerReader gives a function that finds the pointer, in points from the top left of the primary screen.
var pointerReader = sync.OnceValue(func() func() application.Point {
	library, err := purego.Dlopen("/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices", purego.RTLD_NOW)
	if err != nil {
		return func() application.Point { return application.Point{} }
	}
	var (
		newEvent func(source uintptr) uintptr
		location func(event uintptr) struct{ X, Y float64 }
		release  func(event uintptr)
	)
	purego.RegisterLibFunc(&newEvent, library, "CGEventCreate")
	purego.RegisterLibFunc(&location, library, "CGEventGetLocation")
	purego.RegisterLibFunc(&release, library, "CFRelease")
	return func() (at application.Point) {
		if event := newEvent(0); event != 0 {
			defer release(event)
			found := location(event)
			at.X, at.Y = int(found.X), int(found.Y)
		}
		return at
	}
})

// workArea is the free part of the screen that has the pointer.
func (s *system) workArea() (area application.Rect) {
	if screen := s.gui.Screen.ScreenNearestDipPoint(pointerReader()()); screen != nil {
		area = screen.WorkArea
	}
	return area
}
