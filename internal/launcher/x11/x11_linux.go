// Package x11 loads the X libraries when they are first needed, without cgo.
package x11

import (
	"errors"
	"fmt"

	"github.com/ebitengine/purego"
)

// Bind points each Go function variable at the library's function of that name.
func Bind(library string, functions map[string]any) error {
	handle, err := purego.Dlopen(library, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return fmt.Errorf("the library %s is needed: %w", library, err)
	}
	for name, function := range functions {
		purego.RegisterLibFunc(function, handle, name)
	}
	return nil
}

// Display is a connection to the X server, for one goroutine at a time.
type Display struct {
	Handle uintptr

	close func(display uintptr) int32
	sync  func(display uintptr, discard int32) int32
}

// Open connects to the display that DISPLAY names.
func Open() (*Display, error) {
	var d Display
	var open func(name uintptr) uintptr
	if err := Bind("libX11.so.6", map[string]any{"XOpenDisplay": &open, "XCloseDisplay": &d.close, "XSync": &d.sync}); err != nil {
		return nil, err
	}
	if d.Handle = open(0); d.Handle == 0 {
		return nil, errors.New("there is no X display to connect to")
	}
	return &d, nil
}

// Sync waits until the server has done all that was asked, and drops the events that have come.
func (d *Display) Sync() { d.sync(d.Handle, 1) }

// Close ends the connection.
func (d *Display) Close() { d.close(d.Handle) }
