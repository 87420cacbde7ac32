package atomicfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func inUse(err error) bool {
	// A rename over an open file says only that access is denied.
	_, renaming := errors.AsType[*os.LinkError](err)
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		renaming && errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// mayWrite has nothing to add: the mode shows the read-only attribute, and the rename obeys access lists.
func mayWrite(string) bool { return true }

// keepOwner leaves the new file with its folder's access list.
func keepOwner(*os.File, fs.FileInfo) {}
