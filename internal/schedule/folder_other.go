//go:build !linux && !windows

package schedule

// Volume is the same for every path: here a share that is gone takes its folder with it.
func Volume(string) int64 { return 0 }

// BeingWritten cannot be known here, so a file counts as whole once it has stopped changing.
func BeingWritten(string) bool { return false }
