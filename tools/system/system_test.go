package system_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/network"
	"ax/tools"
	"ax/tools/system"
)

// bench is the bucket in a folder of its own, in internal mode.
type bench struct {
	*testing.T
	session *system.Session
	call    *tools.Call
	touched bool
	broken  error // what the journal fails with
}

func newBench(t *testing.T, allowed ...string) *bench {
	hosts, err := network.ParseHosts(allowed)
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{T: t, session: &system.Session{}}
	b.call = &tools.Call{Dir: t.TempDir(), Run: b, Network: network.New(network.OS(), network.Policy{Hosts: hosts}, network.ForTools)}
	t.Cleanup(b.session.Close)
	return b
}

func (b *bench) Touch() error {
	b.touched = true
	return b.broken
}

func (*bench) Spawned(string)   {}
func (*bench) Emit(event.Event) {}

func (b *bench) tool(name string) *tools.Tool {
	return tools.NewRegistry(system.Tools(), b.session.Tools())[name]
}

func (b *bench) try(name string, args ...any) (value.Map, error) {
	output, err := b.tool(name).Run(b.Context(), b.call, value.From(value.MapOf(args...)).(value.Map))
	result, _ := output.(value.Map)
	return result, err
}

func (b *bench) run(name string, args ...any) value.Map {
	b.Helper()
	result, err := b.try(name, args...)
	if err != nil {
		b.Fatalf("%s: %v", name, err)
	}
	return result
}

func (b *bench) fails(kind failure.Kind, text, name string, args ...any) {
	b.Helper()
	if _, err := b.try(name, args...); err == nil || failure.Of(err).Kind != kind || !strings.Contains(err.Error(), text) {
		b.Errorf("%s %.200v: got %#v, want %s with %q", name, args, failure.Of(err), kind, text)
	}
}

func (b *bench) equal(got, want any) {
	b.Helper()
	if !value.Equal(value.From(got), value.From(want)) {
		b.Errorf("got %#v, want %#v", got, want)
	}
}

func (b *bench) write(name, content string) {
	if err := os.WriteFile(filepath.Join(b.call.Dir, name), []byte(content), 0o755); err != nil {
		b.Fatal(err)
	}
}

func (b *bench) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(b.call.Dir, name))
	return string(data)
}

var errJournal = errors.New("the disk is full")

func TestABackgroundProcess(t *testing.T) {
	b := newBench(t)
	started := b.run("process_start", "command", "echo 준비됨; until [ -e go ]; do sleep 0.01; done; echo later >&2; exit 4", "wait_for", "준비")
	id := started.Get("id")
	b.equal([]any{started.Get("status"), started.Get("output"), b.touched}, []any{"running", "준비됨\n", true})
	b.fails(failure.Timeout, "the wait", "process_output", "id", id, "wait_for", "never", "timeout", "30ms")
	b.write("go", "")
	ended := b.run("process_output", "id", id, "wait_exit", true, "after", started.Get("next"))
	b.equal([]any{ended.Get("status"), ended.Get("exit_code"), ended.Get("output")}, []any{"exited", 4, "later\n"})
	b.fails(failure.Exit, "ended without printing", "process_output", "id", id, "wait_for", "never")

	other := b.run("process_start", "command", "sleep 100 &")
	b.equal(other.Get("status"), "running")
	b.equal(b.run("process_stop", "id", other.Get("id")).Get("status"), "stopped")
	listed := value.Field[[]any](b.run("process_list"), "processes")
	b.equal(listed[1], value.MapOf("id", other.Get("id"), "status", "stopped", "exit_code", nil, "command", "sleep 100 &"))

	resumed := newBench(t)
	resumed.fails(failure.Tool, "is gone", "process_output", "id", id)
	resumed.equal(resumed.run("process_stop", "id", id).Get("status"), "gone")
}

func TestAStartThatFailsLeavesNothing(t *testing.T) {
	b := newBench(t)
	b.fails(failure.Exit, "no-such-program: command not found", "process_start", "command", "no-such-program", "wait_for", "ready")
	b.fails(failure.Timeout, "", "process_start", "command", "sleep 100", "wait_for", "ready", "timeout", "30ms")
	for _, listed := range value.Field[[]any](b.run("process_list"), "processes") {
		if listed.(value.Map).Get("status") == "running" {
			t.Errorf("still running: %v", listed)
		}
	}
}

func TestBackgroundOutputIsBounded(t *testing.T) {
	b := newBench(t)
	id := b.run("process_start", "command", "seq 1 500000; echo 끝").Get("id")
	result := b.run("process_output", "id", id, "wait_exit", true, "max_bytes", 1<<30)
	output := value.Field[string](result, "output")
	if len(output) > 1<<20 || !strings.HasSuffix(output, "500000\n끝\n") || value.Field[int](result, "skipped")+len(output) != result.Get("next") {
		t.Errorf("kept %d bytes, skipped %v of %v", len(output), result.Get("skipped"), result.Get("next"))
	}
}

func TestEnvironmentHidesCredentials(t *testing.T) {
	t.Setenv("AXT_PLAIN", "값")
	t.Setenv("AXT_API_KEY", "hunter2")
	t.Setenv("AXT_DATABASE", "postgres://kim:hunter2@db/x")
	b := newBench(t)
	b.call.Env = []string{"AXT_STATE=1", "AXT_TOKEN=hunter2"}
	b.equal(b.run("env_tool", "name", "axt_*"), value.MapOf(
		"variables", value.MapOf("AXT_PLAIN", "값", "AXT_STATE", "1"), "hidden", []any{"AXT_API_KEY", "AXT_DATABASE", "AXT_TOKEN"}))
	for _, name := range []string{"", "AXT_API_KEY"} {
		if shown, _ := value.Text(b.run("env_tool", "name", name)); strings.Contains(shown, "hunter2") || !strings.Contains(shown, "AXT_API_KEY") {
			t.Errorf("for %q, a credential is shown or not named", name)
		}
	}
}

func TestSystemInfo(t *testing.T) {
	b := newBench(t)
	info := b.run("system_info")
	host, _ := os.Hostname()
	b.equal([]any{info.Get("os"), info.Get("host"), info.Get("cpus")}, []any{runtime.GOOS, host, runtime.NumCPU()})
	sizes := []int{100, value.Field[int](info, "disk_free_mb"), value.Field[int](info, "disk_mb")}
	if !slices.IsSorted(sizes) || value.Field[int](info, "memory_mb") < 100 || info.Get("version") == "" || time.Since(value.Field[time.Time](info, "time")) > time.Hour {
		t.Errorf("implausible: %v", info)
	}
}
