package data

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var processMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// peakMemory is the most bytes that this process has held, or 0 if that is unknown.
func peakMemory() int64 {
	var counters struct { // PROCESS_MEMORY_COUNTERS
		_              [2]uint32
		peakWorkingSet uintptr
		_              [7]uintptr
	}
	_, _, _ = processMemoryInfo.Call(uintptr(windows.CurrentProcess()), uintptr(unsafe.Pointer(&counters)), unsafe.Sizeof(counters))
	return int64(counters.peakWorkingSet)
}
