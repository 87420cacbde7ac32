//go:build unix

package data

import (
	"runtime"
	"syscall"
)

// peakMemory is the most bytes that this process has held, or 0 if that is unknown.
func peakMemory() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss << 10
}
