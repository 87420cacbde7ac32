package system

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

func (i *systemInfo) readMachine() error {
	version := windows.RtlGetVersion()
	i.Version = fmt.Sprintf("%d.%d.%d", version.MajorVersion, version.MinorVersion, version.BuildNumber)
	var memory struct { // MEMORYSTATUSEX
		length, _ uint32
		total     uint64
		_         [6]uint64
	}
	memory.length = uint32(unsafe.Sizeof(memory))
	_, err := desktop.Call("kernel32.dll", "GlobalMemoryStatusEx", uintptr(unsafe.Pointer(&memory)))
	i.MemoryMB = memory.total >> 20
	return err
}

func (i *systemInfo) readDisk(dir string) error {
	path, err := windows.UTF16PtrFromString(dir + `\`)
	if err != nil {
		return err
	}
	var free, total uint64
	err = windows.GetDiskFreeSpaceEx(path, &free, &total, nil)
	i.DiskMB, i.DiskFreeMB = total>>20, free>>20
	return err
}
