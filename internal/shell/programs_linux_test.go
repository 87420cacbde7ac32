package shell_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"ax/engine/failure"
	"ax/internal/shell"
	"ax/internal/shell/process"
	"ax/tools"
)

func systemCall(t testing.TB) *tools.Call {
	call := newCall(t)
	call.Env = nil
	return call
}

func TestPrograms(t *testing.T) {
	for script, want := range map[string]string{
		`sh -c 'echo "$1"' _ §`: "a; $b",
		`export A=1; B=2; mkdir d; cd d; sh -c 'echo $A$B ${PWD##*/}' # §`:     "1 d",
		`unset HOME; env | grep -c -e ^HOME= -e '^value ' || : §`:              "0",
		`yes § | head -1; seq 1000000 > big; cat big | head -1`:                "a; $b\n1",
		`sh -c 'trap "" PIPE; while echo y; do :; done; exit 1' | head -1 # §`: "y",
		`sh -c 'sleep 0.05; exit 3' | true || echo $? # §`:                     "3",
		`echo a; sh -c 'echo b; echo c >&2; echo d' 2>&1; echo e; cat # §`:     "a\nb\nc\nd\ne",
		`echo 'echo "$1"' > s; chmod +x s; ./s §`:                              "a; $b",
		`sh -c 'kill -9 $$' || echo $?; sh -c ': < /dev/tty' || echo none # §`: "137\nnone",
		`cat <(echo §)`: "a; $b",
		`echo 한글; /usr/bin/printf '\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4\n'; echo 끝 # §`: "한글\n안녕하세요\n끝",
	} {
		call := systemCall(t)
		result, err := run(t, call, script, "a; $b")
		if run := call.Run.(*recorder); err != nil || result.Stdout != want || run.touches != 1 || len(run.processes) == 0 {
			t.Errorf("%s: got %+v, %v, %+v", script, result, err, run)
		}
	}
	for _, script := range []string{"x=$(yes)", "x=$(</dev/zero)"} {
		_, err := run(t, systemCall(t), script)
		wantFailure(t, err, failure.Limit, "16 MB")
	}
	_, err := run(t, systemCall(t), "echo a > /dev/full")
	wantFailure(t, err, failure.Exit, "no space left")
}

// pidIn waits until a script has written a process's number to the file pid.
func pidIn(dir string) (pid int) {
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		data, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if _, err := fmt.Sscan(string(data), &pid); err == nil {
			break
		}
	}
	return pid
}

func isAlive(t *testing.T, pid int) bool {
	if pid == 0 {
		t.Fatal("the process never started")
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestLeftoversAreEnded(t *testing.T) {
	for _, script := range []string{
		`sh -c 'sleep 100 & echo $! > pid'`,
		`sh -c 'sleep 100 > /dev/null 2>&1 & echo $! > pid'`,
		`env -i sh -c 'sleep 100 & echo $! > pid'`,
		`sh -c 'echo $$ > pid; exec sleep 100' & until [ -s pid ]; do sleep 0.01; done`,
		`sh -c 'echo $$ > pid; exec sleep 100' & until [ -s pid ]; do sleep 0.01; done; kill $!; wait`,
	} {
		call := systemCall(t)
		result, err := run(t, call, script+"; echo end")
		if err != nil || result.Stdout != "end" || isAlive(t, pidIn(call.Dir)) {
			t.Errorf("%s: got %+v, %v, or the process lives", script, result, err)
		}
	}
}

func TestCancelEndsTheTree(t *testing.T) {
	for _, script := range []string{
		`sh -c 'sleep 100 & echo $! > pid; wait'`,
		`sh -c 'trap "" TERM; sleep 100 & echo $! > pid; wait' | cat`,
		`x=$(sh -c 'sleep 100 & echo $! > pid')`,
		`sh -c 'setsid sh -c "echo \$\$ > pid; exec sleep 100" & wait'`,
	} {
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

func TestEndSurvivors(t *testing.T) {
	for name, script := range map[string]string{"with its leader": "; wait", "without its leader": ""} {
		t.Run(name, func(t *testing.T) {
			args := []string{"sh", "-c", "sleep 100 & echo $! > pid" + script}
			dir := t.TempDir()
			tree, err := process.Start(process.Spec{Path: "/bin/sh", Args: args, Dir: dir, Env: os.Environ()})
			check(t, err)
			defer process.End(tree)

			// What would be there had the number been given out again.
			stranger := exec.Command("/bin/sh", args[1:]...)
			stranger.Dir, stranger.SysProcAttr = t.TempDir(), &syscall.SysProcAttr{Setsid: true}
			time.Sleep(20 * time.Millisecond) // Linux tells start times in hundredths of a second
			check(t, stranger.Start())
			defer func() { _ = syscall.Kill(-stranger.Process.Pid, syscall.SIGKILL) }()
			if script == "" {
				tree.Wait()
				check(t, stranger.Wait())
			}
			ours, theirs := pidIn(dir), pidIn(stranger.Dir)
			_, proof, _ := strings.Cut(tree.Token(), " ")

			shell.EndSurvivors([]string{"", "damaged", fmt.Sprint(stranger.Process.Pid, " ", proof), tree.Token()})
			if isAlive(t, ours) || !isAlive(t, theirs) {
				t.Errorf("ours lives: %v; the stranger's lives: %v", isAlive(t, ours), isAlive(t, theirs))
			}
		})
	}
}

func TestEndSurvivorsOfACrashInMidStart(t *testing.T) {
	var tokens []string
	dir := t.TempDir()
	spec := process.Spec{Path: "/bin/sh", Args: []string{"sh", "-c", "sleep 100 & echo $! > pid; wait"}, Dir: dir, Env: os.Environ()}
	spec.Announce = func(token string) { tokens = append(tokens, token) }
	tree, err := process.Start(spec)
	check(t, err)
	defer process.End(tree)
	child := pidIn(dir)
	if shell.EndSurvivors(tokens[:1]); isAlive(t, child) {
		t.Error("the token from before the start did not find it")
	}
}

func BenchmarkProgram(b *testing.B) {
	call, step := systemCall(b), request("/bin/true")
	for b.Loop() {
		call.Run = &recorder{}
		if _, err := shell.Run(b.Context(), call, step); err != nil {
			b.Fatal(err)
		}
	}
}
