package autostart

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives the program a console with no window, which the commands that it starts then share.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
