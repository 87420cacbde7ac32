package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const stopwatchArgument = "stopwatch"

// sample is what one run took.
type sample struct {
	Wall, CPU time.Duration
	Peak      int64         // bytes; 0 where the OS does not say
	Turn      time.Duration // of a model's turn, if there were any
}

// stopwatch runs a command, and writes its sample to a file. It is a process of
// its own since Linux counts a parent's peak memory as its child's too.
func stopwatch(report string, args []string) int {
	command := exec.Command(args[0], args[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	began := time.Now()
	err := command.Run()
	wall := time.Since(began)
	if err == nil {
		state := command.ProcessState
		data, _ := json.Marshal(sample{Wall: wall, CPU: state.UserTime() + state.SystemTime(), Peak: peakMemory(state)})
		err = os.WriteFile(report, data, 0o600)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}
