// Package process starts a program so that it can be ended with all that it
// starts in turn: in a session of its own on Unix, and in a job on Windows.
package process

import "os"

// Spec says what to start.
type Spec struct {
	Path  string
	Args  []string // with the program's name first
	Dir   string
	Env   []string    // all of it
	Files [3]*os.File // nil is the null device
	Extra *os.File    // if set, descriptor 3; not on Windows

	Tethered bool // it must end if ax is killed, as on Windows every program does
	// Announce, if set, is given tokens for [EndSurvivors]: one before the start, so that
	// a crash at any moment leaves a way to find the program, and a surer one after it.
	Announce func(token string)
}

// standardFiles fills the gaps in files. The caller closes null, which may be nil, after the start.
func standardFiles(files [3]*os.File) (filled []*os.File, null *os.File, err error) {
	for i := range files {
		if files[i] != nil {
			continue
		}
		if null == nil {
			if null, err = os.OpenFile(os.DevNull, os.O_RDWR, 0); err != nil {
				return nil, nil, err
			}
		}
		files[i] = null
	}
	return files[:], null, nil
}
