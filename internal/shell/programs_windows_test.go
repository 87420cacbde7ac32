package shell_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

// TestMain also serves as the program $HELPER.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || strings.HasPrefix(os.Args[1], "-") {
		os.Exit(m.Run())
	}
	switch os.Args[1] {
	case "arguments":
		fmt.Print(strings.Join(os.Args[2:], "|"))
	case "cp949":
		fmt.Print("\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4\r\n")
	case "exit":
		status, _ := strconv.Atoi(os.Args[2])
		os.Exit(status)
	case "sleep":
		time.Sleep(100 * time.Second)
	case "abandon", "await":
		child := exec.Command(os.Args[0], "sleep")
		child.Stdout = os.Stdout
		if child.Start() != nil || os.WriteFile("pid", fmt.Append(nil, child.Process.Pid), 0o666) != nil {
			os.Exit(1)
		}
		if os.Args[1] == "await" {
			_ = child.Wait()
		}
	}
}

func systemCall(t *testing.T) *tools.Call {
	self, err := os.Executable()
	check(t, err)
	call := newCall(t)
	call.Dir, call.Env = filepath.Join(call.Dir, "내 문서"), []string{"HELPER=" + self}
	check(t, os.Mkdir(call.Dir, 0o777))
	for name, content := range map[string]string{
		"pass on.cmd": "@\"%HELPER%\" arguments %*\r\n",
		"fail.bat":    "@exit /b 7\r\n",
		"a b.txt":     "text\r\n",
		"script.sh":   "#!/bin/sh\r\necho \"[$1]\"\r\n",
		"script.py":   "print('a script of another language')\r\n",
	} {
		check(t, os.WriteFile(filepath.Join(call.Dir, name), []byte(content), 0o666))
	}
	return call
}

func TestPrograms(t *testing.T) {
	const text = `한 글 & (b) ^ \`
	for script, want := range map[string]string{
		`"$HELPER" arguments § 'a"b' ''`:                      text + `|a"b|`,
		`'./pass on.cmd' § x`:                                 text + "|x",
		`./script.sh §`:                                       "[" + text + "]",
		`./fail || echo $? # §`:                               "7",
		`"$HELPER" exit 256 || echo $? # §`:                   "255",
		`cmd /c 'type "a b.txt"' # §`:                         "text",
		`cmd /c type 'a b.txt' # §`:                           "text",
		`echo 한글; "$HELPER" cp949; echo 끝 # §`:                "한글\n안녕하세요\r\n끝",
		`echo "[$("$HELPER" cp949)]" # §`:                     "[안녕하세요]",
		`export Mixed=1; cmd /c 'echo %MIXED%'; echo § > NUL`: "1",
	} {
		call := systemCall(t)
		result, err := run(t, call, script, text)
		if run := call.Run.(*recorder); err != nil || result.Stdout != want || run.touches != 1 || len(run.processes) == 0 {
			t.Errorf("%s: got %+v, %v, %+v", script, result, err, run)
		}
	}
	_, err := run(t, systemCall(t), `'./pass on.cmd' §`, "%PATH%")
	wantFailure(t, err, failure.Exit, "as code")
	_, err = run(t, systemCall(t), "./script.py")
	wantFailure(t, err, failure.Exit, "put its interpreter first")
}

// pidIn waits until the helper has written its child's number to the file pid.
func pidIn(dir string) (pid uint32) {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		data, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if _, err := fmt.Sscan(string(data), &pid); err == nil {
			break
		}
	}
	return pid
}

func isAlive(t *testing.T, pid uint32) bool {
	if pid == 0 {
		t.Fatal("the process never started")
	}
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, pid)
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	const milliseconds = 5000 // a process leaves its job a moment before it has ended
	event, _ := windows.WaitForSingleObject(handle, milliseconds)
	return event != windows.WAIT_OBJECT_0
}

func TestLeftoversAreEnded(t *testing.T) {
	for _, script := range []string{`"$HELPER" abandon`, `"$HELPER" await & until [ -s pid ]; do sleep 0.01; done`} {
		call := systemCall(t)
		result, err := run(t, call, script+"; echo end")
		if err != nil || result.Stdout != "end" || isAlive(t, pidIn(call.Dir)) {
			t.Errorf("%s: got %+v, %v, or the process lives", script, result, err)
		}
	}
}

func TestCancelEndsTheTree(t *testing.T) {
	for _, script := range []string{`"$HELPER" await | cat`, `x=$("$HELPER" abandon)`, `cmd /c '"%HELPER%" await'`} {
		call, cause := systemCall(t), errors.New("cancelled")
		ctx, cancel := context.WithCancelCause(t.Context())
		go func() {
			pidIn(call.Dir)
			cancel(cause)
		}()
		result, err := shell.Run(ctx, call, request("echo before; "+script))
		if !errors.Is(err, cause) || result.Stdout != "before" || isAlive(t, pidIn(call.Dir)) {
			t.Errorf("%s: got %+v, %v, or the process lives", script, result, err)
		}
	}
}
