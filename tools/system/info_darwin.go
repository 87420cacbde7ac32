package system

import "golang.org/x/sys/unix"

func (i *systemInfo) readMachine() (err error) {
	if i.Version, err = unix.Sysctl("kern.osproductversion"); err != nil {
		return err
	}
	memory, err := unix.SysctlUint64("hw.memsize")
	i.MemoryMB = memory >> 20
	return err
}
