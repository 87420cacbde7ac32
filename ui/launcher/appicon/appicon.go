// Package appicon finds the picture by which the system shows a program.
package appicon

import (
	"errors"
	"sync"
)

var errNone = errors.New("it has no icon")

var known sync.Map // target → func() ([]byte, error)

// Of gives the icon of an app's target, as PNG or SVG. Each is read once.
func Of(target string) ([]byte, error) {
	once, _ := known.LoadOrStore(target, sync.OnceValues(func() ([]byte, error) { return read(target) }))
	return once.(func() ([]byte, error))()
}
