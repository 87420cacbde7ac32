// Package widgets has the data of the launcher's performance, battery and pomodoro widgets.
package widgets

import (
	"context"
	"errors"
	"os"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
)

// Performance is how busy the computer is. CPU, Memory and Disk are percentages.
type Performance struct {
	CPU         float64 `json:"cpu"`
	Memory      float64 `json:"memory"`
	Disk        float64 `json:"disk"` // of the home folder's drive
	MemoryUsed  uint64  `json:"memory_used"`
	MemoryTotal uint64  `json:"memory_total"`
}

// ReadPerformance gives the CPU's load since the last call.
func ReadPerformance(ctx context.Context) (Performance, error) {
	home, homeErr := os.UserHomeDir()
	load, loadErr := cpu.PercentWithContext(ctx, 0, false)
	memory, memoryErr := mem.VirtualMemoryWithContext(ctx)
	drive, driveErr := disk.UsageWithContext(ctx, home)
	if err := errors.Join(homeErr, loadErr, memoryErr, driveErr); err != nil || len(load) == 0 {
		return Performance{}, err
	}
	return Performance{load[0], memory.UsedPercent, drive.UsedPercent, memory.Used, memory.Total}, nil
}

// Battery is the state of the computer's own battery, if it has one.
type Battery struct {
	Present   bool `json:"present"`
	Charging  bool `json:"charging"`
	PluggedIn bool `json:"plugged_in"`
	Percent   int  `json:"percent"`
}
