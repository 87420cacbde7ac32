package fileops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

const errOtherDrive = windows.ERROR_NOT_SAME_DEVICE

// exactly spells a path so that Windows neither limits its length nor drops a final dot, which would name another file.
func exactly(path string) (*uint16, error) {
	if volume := filepath.VolumeName(path); filepath.IsAbs(path) && len(volume) == len("C:") {
		path = `\\?\` + filepath.Clean(path)
	} else if len(volume) > len(`\\`) && !strings.ContainsAny(volume[:3], "?.") {
		path = `\\?\UNC` + filepath.Clean(path)[1:]
	}
	return windows.UTF16PtrFromString(path)
}

func renameIfFree(from, to string) error {
	source, err := exactly(from)
	target, targetErr := exactly(to)
	if err = errors.Join(err, targetErr); err != nil {
		return err
	}
	return windows.MoveFileEx(source, target, 0)
}

// copyFile leaves it to Windows, which keeps a file's encryption, its attributes and the mark that it came from the internet.
func copyFile(from, to string, _ fs.FileMode) error {
	const failIfTaken = 1
	source, err := exactly(from)
	target, targetErr := exactly(to)
	if err = errors.Join(err, targetErr); err != nil {
		return err
	}
	if _, err := desktop.Call("kernel32.dll", "CopyFileW", uintptr(unsafe.Pointer(source)), uintptr(unsafe.Pointer(target)), failIfTaken); err != nil {
		return &fs.PathError{Op: "copy", Path: from, Err: err}
	}
	copied, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return nil // one that is read-only cannot be flushed
	}
	return errors.Join(copied.Sync(), copied.Close())
}

// Reveal shows a file in its folder.
func Reveal(_ context.Context, path string) error {
	name, err := windows.UTF16PtrFromString(filepath.Clean(path))
	if err != nil {
		return err
	}
	return desktop.WithShell(func() error {
		item, err := desktop.Call("shell32.dll", "ILCreateFromPathW", uintptr(unsafe.Pointer(name)))
		if err != nil {
			return fmt.Errorf("cannot show %s: %w", path, err)
		}
		defer func() { _, _ = desktop.Call("shell32.dll", "ILFree", item) }()
		if result, _ := desktop.Call("shell32.dll", "SHOpenFolderAndSelectItems", item, 0, 0, 0); int32(result) < 0 {
			return fmt.Errorf("cannot show %s: %w", path, windows.Errno(result))
		}
		return nil
	})
}

// fileOperation is SHFILEOPSTRUCTW, as 64-bit Windows lays it out.
type fileOperation struct {
	window   uintptr
	function uint32
	from, to *uint16
	flags    uint16
	aborted  int32
	_, _     uintptr
}

// Trash moves a file or a folder to the Recycle Bin. On a share or a removable drive, which have none, it fails.
func Trash(_ context.Context, path string) error {
	const remove, silent, noConfirmation, allowUndo, noErrorWindow, warnIfForGood = 3, 0x4, 0x10, 0x40, 0x400, 0x4000
	if strings.HasSuffix(path, ".") || strings.HasSuffix(path, " ") { // the shell would take the file without that ending
		return fmt.Errorf("%q was not deleted, as the Recycle Bin takes no name that ends in a dot or a space", filepath.Base(path))
	}
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Lstat(path)
	}
	if err != nil {
		return err
	}
	from, drive := windows.StringToUTF16(path), make([]uint16, windows.MAX_LONG_PATH)
	if strings.ContainsAny(path, "*?") || windows.GetVolumePathName(&from[0], &drive[0], uint32(len(drive))) != nil || windows.GetDriveType(&drive[0]) != windows.DRIVE_FIXED {
		return fmt.Errorf("%s was not deleted, as its drive has no Recycle Bin", filepath.Base(path))
	}
	from = append(from, 0) // the list of names ends with an empty one
	operation := &fileOperation{function: remove, from: &from[0], flags: silent | noConfirmation | allowUndo | noErrorWindow | warnIfForGood}
	return desktop.WithShell(func() error {
		if code, _ := desktop.Call("shell32.dll", "SHFileOperationW", uintptr(unsafe.Pointer(operation))); uint32(code) != 0 || operation.aborted != 0 {
			return fmt.Errorf("%s was not deleted: it may be open in another program (code %#x)", filepath.Base(path), code)
		}
		return nil
	})
}
