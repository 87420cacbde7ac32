package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

var display = []*peer{displayPart("Xvfb"), displayPart("openbox"), displayPart("xcompmgr"), displayPart("dbus-daemon")}

func displayPart(program string) *peer {
	return &peer{name: program, program: program, mute: true, install: "`e2e/desktop.sh`, on Linux"}
}

// windowRow runs bench/window, which is a program of its own as it works only on Linux, and takes over its table's lines.
func windowRow(_ *lab, r row) error {
	command := exec.Command("go", "run", "ax/bench/window")
	command.Stderr = os.Stderr
	output, err := command.Output()
	_, body, found := strings.Cut(string(output), "---|\n")
	if err == nil && !found {
		return fmt.Errorf("it printed no table: %s", output)
	}
	for line := range strings.Lines(body) {
		if cells := strings.Split(strings.Trim(line, "| \n"), " | "); len(cells) == 5 {
			against := "an empty Wails window"
			if cells[2] == "–" {
				against = ""
			}
			printCells(r.name, cells[0], cells[1], against, cells[2], "", cells[3], cells[4])
		}
	}
	return err
}
