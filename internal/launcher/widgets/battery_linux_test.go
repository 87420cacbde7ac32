package widgets

import (
	"testing"
	"testing/fstest"
)

func TestAMouseIsNotTheBattery(t *testing.T) {
	supplies := fstest.MapFS{}
	for name, text := range map[string]string{
		"AC/type": "Mains", "BAT0/type": "Battery", "BAT0/capacity": "85", "BAT0/status": "Charging",
		"mouse/type": "Battery", "mouse/capacity": "5", "mouse/status": "Discharging", "mouse/scope": "Device",
	} {
		supplies[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	if got := readSupplies(supplies); got != (Battery{true, true, true, 85}) {
		t.Errorf("%+v", got)
	}
}
