// Package process starts a program so that it can be ended with all that it
// starts in turn: in a session of its own on Unix, and in a job on Windows.
package process

import (
	"os"
	"sync/atomic"
)

// Spec says what to start.
type Spec struct {
	Path  string
	Args  []string // with the program's name first
	Dir   string
	Env   []string    // all of it
	Files [3]*os.File // nil is the null device
	Extra []*os.File  // descriptors from 3 on; not on Windows

	Tethered bool // it must end if ax is killed, as on Windows every program does
	// Announce, if set, is given tokens for [EndSurvivors]: one before the start, so that
	// a crash at any moment leaves a way to find the program, and a surer one after it.
	Announce func(token string)
}

// null is the null device, which stays open once a program has needed it.
var null atomic.Pointer[os.File]

// standardFiles fills the gaps in files.
func standardFiles(files [3]*os.File) ([]*os.File, error) {
	for i := range files {
		if files[i] != nil {
			continue
		}
		if null.Load() == nil {
			opened, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
			if err != nil {
				return nil, err
			}
			if !null.CompareAndSwap(nil, opened) {
				opened.Close()
			}
		}
		files[i] = null.Load()
	}
	return files[:], nil
}
