package fileops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

const errOtherDrive = windows.ERROR_NOT_SAME_DEVICE

func renameIfFree(from, to string) error {
	source, err := windows.UTF16PtrFromString(from)
	target, targetErr := windows.UTF16PtrFromString(to)
	if err = errors.Join(err, targetErr); err != nil {
		return err
	}
	return windows.MoveFileEx(source, target, 0)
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
