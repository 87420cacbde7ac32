package system

import (
	"cmp"

	"golang.org/x/sys/unix"
)

func (i *systemInfo) readMachine() error {
	var kernel unix.Utsname
	var memory unix.Sysinfo_t
	err := cmp.Or(unix.Uname(&kernel), unix.Sysinfo(&memory))
	i.Version, i.MemoryMB = unix.ByteSliceToString(kernel.Release[:]), uint64(memory.Totalram)*uint64(memory.Unit)>>20 //nolint:unconvert // it has 32 bits on some CPUs
	return err
}
