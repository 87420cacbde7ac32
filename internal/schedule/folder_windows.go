package schedule

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Volume is the same for every path: here a share that is gone gives an error, not an empty folder.
func Volume(string) int64 { return 0 }

// BeingWritten reports whether some program has a file open for writing, on any computer.
func BeingWritten(path string) bool {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return false
	}
	file, err := windows.CreateFile(name, windows.GENERIC_READ, windows.FILE_SHARE_READ|windows.FILE_SHARE_DELETE, nil, windows.OPEN_EXISTING, 0, 0)
	if err == nil {
		_ = windows.CloseHandle(file)
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
