package widgets

import (
	"context"
	"io/fs"
	"os"
	"strconv"
	"strings"
)

// ReadBattery gives the mean of the batteries, if there are several.
func ReadBattery(context.Context) (Battery, error) {
	return readSupplies(os.DirFS("/sys/class/power_supply")), nil
}

func readSupplies(supplies fs.FS) (b Battery) {
	entries, _ := fs.ReadDir(supplies, ".")
	count, drains := 0, false
	for _, entry := range entries {
		read := func(name string) string {
			data, _ := fs.ReadFile(supplies, entry.Name()+"/"+name)
			return strings.TrimSpace(string(data))
		}
		percent, err := strconv.Atoi(read("capacity"))
		if err != nil || read("type") != "Battery" || read("scope") == "Device" { // such as a mouse's
			continue
		}
		status := read("status")
		count, b.Percent = count+1, b.Percent+percent
		b.Charging, drains = b.Charging || status == "Charging", drains || status == "Discharging"
	}
	if count > 0 {
		b.Present, b.PluggedIn, b.Percent = true, !drains, min(b.Percent/count, 100)
	}
	return b
}
