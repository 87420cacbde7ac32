package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return string(bytes.TrimSpace(id))
})

// describe reads /proc/PID/stat, as proc_pid_stat(5) lays it out. The entry is empty if the process has gone.
func describe(pid int) entry {
	// This is on the path of every start, where os.ReadFile would double the system calls.
	file, err := syscall.Open("/proc/"+strconv.Itoa(pid)+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return entry{}
	}
	defer syscall.Close(file)
	var buffer [1024]byte
	n, _ := syscall.Read(file, buffer[:])
	line := buffer[:max(n, 0)]
	fields := strings.Fields(string(line[bytes.LastIndexByte(line, ')')+1:]))
	const state, parent, session, startTime = 0, 1, 3, 19
	if len(fields) <= startTime {
		return entry{}
	}
	p := entry{pid: pid, birth: bootID() + "/" + fields[startTime], zombie: fields[state] == "Z"}
	p.parent, _ = strconv.Atoi(fields[parent])
	p.session, _ = strconv.Atoi(fields[session])
	return p
}

func listProcesses() (table []entry) {
	names, _ := os.ReadDir("/proc")
	for _, name := range names {
		if pid, err := strconv.Atoi(name.Name()); err == nil {
			if p := describe(pid); p.pid != 0 {
				table = append(table, p)
			}
		}
	}
	return table
}

func environmentOf(pid int) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return data
}
