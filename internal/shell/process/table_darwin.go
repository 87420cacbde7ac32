package process

import (
	"strconv"

	"golang.org/x/sys/unix"
)

func entryOf(info *unix.KinfoProc) entry {
	const zombie = 5 // SZOMB in sys/proc.h
	pid := int(info.Proc.P_pid)
	session, _ := unix.Getsid(pid)
	return entry{
		pid: pid, parent: int(info.Eproc.Ppid), session: session,
		birth: strconv.FormatInt(info.Proc.P_starttime.Nano(), 10), zombie: info.Proc.P_stat == zombie,
	}
}

// describe gives an empty entry if the process has gone.
func describe(pid int) entry {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}
	}
	return entryOf(info)
}

func listProcesses() (table []entry) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for i := range all {
		if all[i].Proc.P_pid > 0 {
			table = append(table, entryOf(&all[i]))
		}
	}
	return table
}

func environmentOf(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}
