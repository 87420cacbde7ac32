package widgets

import (
	"context"
	"unsafe"

	"ax/internal/desktop"
)

// ReadBattery gives the figure that the taskbar shows.
func ReadBattery(context.Context) (Battery, error) {
	const charging, noBattery = 8, 128
	var status struct {
		line, flags, percent, _ byte
		_, _                    uint32
	}
	if _, err := desktop.Call("kernel32.dll", "GetSystemPowerStatus", uintptr(unsafe.Pointer(&status))); err != nil || status.flags&noBattery != 0 || status.percent > 100 {
		return Battery{}, err
	}
	return Battery{true, status.flags&charging != 0, status.line == 1, int(status.percent)}, nil
}
