package shell_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

// recorder is a run that notes what it is told. It has no lock, so the race
// detector checks that it hears from one goroutine at a time.
type recorder struct {
	touches   int
	refusal   error
	processes []string
	chunks    []string
}

func (r *recorder) Touch() error           { r.touches++; return r.refusal }
func (r *recorder) Spawned(process string) { r.processes = append(r.processes, process) }
func (r *recorder) Emit(e event.Event)     { r.chunks = append(r.chunks, e.Text) }

// request reads § as a hole.
func request(script string, values ...any) shell.Request {
	return shell.Request{Parts: strings.Split(script, "§"), Values: values}
}

// newCall has an empty PATH, and so runs the built-in utilities on every OS.
func newCall(t testing.TB) *tools.Call {
	return &tools.Call{Dir: t.TempDir(), Spill: t.TempDir(), Env: []string{"PATH="}, Run: &recorder{}}
}

func run(t testing.TB, call *tools.Call, script string, values ...any) (*shell.Result, error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	result, err := shell.Run(ctx, call, request(script, values...))
	if result == nil || ctx.Err() != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return result, err
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFailure(t testing.TB, err error, kind failure.Kind, text string) {
	t.Helper()
	if err == nil || failure.Of(err).Kind != kind || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one of kind %s with %q", err, kind, text)
	}
}
