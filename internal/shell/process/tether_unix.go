//go:build linux || darwin

package process

import (
	"os"
	"strconv"
	"syscall"
)

// tetherScript reads a line if it is released, and only the end of its input if ax has died.
const tetherScript = `read -r released && exit; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"`

// tether starts a watcher that ends a process group once ax has gone, even by SIGKILL, as a job does on Windows.
func tether(group int) (release func(), err error) {
	watched, held, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer watched.Close()
	files, err := standardFiles([3]*os.File{watched})
	var watcher *os.Process
	if err == nil {
		attributes := &os.ProcAttr{Dir: "/", Env: []string{"PATH=/usr/bin:/bin"}, Files: files, Sys: &syscall.SysProcAttr{Setsid: true}}
		watcher, err = os.StartProcess("/bin/sh", []string{"sh", "-c", tetherScript, strconv.Itoa(group)}, attributes)
	}
	if err != nil {
		held.Close()
		return nil, err
	}
	return func() {
		_, _ = held.WriteString("\n") // it fails only if the watcher has gone
		held.Close()
		_, _ = watcher.Wait()
	}, nil
}
