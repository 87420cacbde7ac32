package main

import (
	"cmp"
	"os"
	"path/filepath"

	"ax/internal/app/temporal/devserver"
)

var temporal = &peer{name: "temporal", program: cmp.Or(os.Getenv("AX_E2E_TEMPORAL"), "temporal"), install: "`eval \"$(e2e/temporal.sh)\"`"}

// onTemporal plays a workload's playbook on one worker and a development server, both on this machine and both untimed.
func onTemporal(local workload) workload {
	return func(d *desk) job {
		j := local(d)
		d.check(devserver.Build(filepath.Dir(d.ax), "CGO_ENABLED=0"))
		server, err := devserver.Start(temporal.program, "")
		if d.check(err); err != nil {
			return j
		}
		worker := d.command([]string{d.ax, "worker", "--temporal", server.Address})
		d.check(worker.Start())
		d.cleanup = append(d.cleanup, server.Kill, func() {
			if worker.Process != nil {
				_, _ = worker.Process.Kill(), worker.Wait() // it can only have ended already
			}
		})
		j.command = append(j.command, "--temporal", server.Address)
		return j
	}
}
