package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/config"
	"ax/internal/llm/llmtest"
	"ax/tools"
)

// patience bounds a wait. Only a test that fails waits this long.
const patience = 30 * time.Second

type probeArgs struct {
	N int `json:"n"`
}

// openWithProbe gives a session whose agent has file_write and probe, a read that calls run.
func openWithProbe(t *testing.T, bucket string, run func(n int), first llmtest.Reply) *Session {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("AX_HOME", home)
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if len(r.Messages) > 1 {
			return llmtest.Reply{Text: "Done."}
		}
		return first
	})
	must(t, os.WriteFile(config.Path(home), fmt.Appendf(nil, "model: test/scripted\nproviders: {test: {kind: ollama, url: '%s'}}", server.URL), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "main.yaml"), []byte("permissions: {mode: accept-edits}\nstates: {a: {agent: Work, with: {tools: [probe, file_write]}}}"), 0o600))
	a, err := New()
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	s, err := a.Open(dir, Options{})
	must(t, err)
	s.Registry["probe"] = tools.New(tools.Spec{Name: "probe", Bucket: bucket, Effect: tools.Read}, func(_ context.Context, _ *tools.Call, args probeArgs) (*probeArgs, error) {
		run(args.N)
		return &args, nil
	})
	must(t, s.Load("main.yaml"))
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func probeCall(n int) llmtest.Call {
	return llmtest.Call{Name: "probe", Arguments: fmt.Sprintf(`{"n":%d}`, n)}
}

var writeCall = llmtest.Call{Name: "file_write", Arguments: `{"path":"a.txt","content":"new"}`}

func playToSuccess(t *testing.T, s *Session) {
	t.Helper()
	if report, err := s.Play(t.Context(), value.Map{}, Audience{}); err != nil || report.Status != engine.Succeeded {
		t.Fatalf("%+v, %v", report, err)
	}
}

func TestAReadStartsWhileTheReplyStreams(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var started atomic.Bool
	s := openWithProbe(t, "files", func(int) { started.Store(ctx.Err() == nil); cancel() }, llmtest.Reply{Calls: []llmtest.Call{probeCall(1)}, Stall: true})
	if _, err := s.Play(ctx, value.Map{}, Audience{}); !started.Load() {
		t.Fatalf("the read waited for a reply that never ends: %v", err)
	}
}

func TestAnEarlyReadRunsOnceAndNeverOvertakesAWrite(t *testing.T) {
	var s *Session
	seen := make(chan string, 9)
	s = openWithProbe(t, "files", func(n int) {
		content, _ := os.ReadFile(filepath.Join(s.header.Workspace, "a.txt"))
		seen <- fmt.Sprint(n, " saw ", string(content))
	}, llmtest.Reply{Calls: []llmtest.Call{probeCall(1), writeCall, probeCall(2)}})
	playToSuccess(t, s)
	if got := []string{<-seen, <-seen}; len(seen) > 0 || !slices.Equal(got, []string{"1 saw ", "2 saw new"}) {
		t.Errorf("the reads were %q, and %d more", got, len(seen))
	}
}

func TestReadsRunSideBySide(t *testing.T) {
	for _, bucket := range []string{"files", "code"} { // those of code do not start early
		const width = 8
		var running atomic.Int32
		together := make(chan struct{})
		var reply llmtest.Reply
		for n := range width {
			reply.Calls = append(reply.Calls, probeCall(n))
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		playToSuccess(t, openWithProbe(t, bucket, func(int) {
			if running.Add(1) == width {
				close(together)
			}
			select {
			case <-together:
			case <-ctx.Done():
				t.Errorf("a read of %s waited in vain for the others", bucket)
			}
		}, reply))
		cancel()
	}
}

func TestTheGatesSeeWhatASkippedCallMayHaveWritten(t *testing.T) {
	n, scope := openForPermits(t)
	must(t, os.WriteFile(filepath.Join(scope.Dir, "half.json"), []byte("{"), 0o600))
	call := chosenCall{Name: "file_write", Arguments: value.MapOf("path", "half.json", "content", "{}")}
	args := value.From(toolCallArgs{Call: call, Offered: []string{"file_write"}}).(value.Map)
	var result toolCallResult
	must(t, value.Into(n.Skipped(engine.Effect{Name: toolCall, Args: args, Scope: scope}), &result))
	if !slices.Equal(result.Files, []string{"half.json"}) {
		t.Errorf("the files are %q", result.Files)
	}
}

func TestAFileThatCouldNotBeWrittenIsNotTheModelsWork(t *testing.T) {
	call := &tools.Call{Dir: tools.Follow(t.TempDir())}
	path, earlier := call.Abs("locked.json"), time.Now().Add(-time.Hour)
	must(t, os.WriteFile(path, []byte("{"), 0o600))
	must(t, os.Chtimes(path, earlier, earlier))
	changes := watchChanges(call, false, nil)
	must(t, call.Changing(path))
	if written, _ := changes(true); len(written) > 0 {
		t.Errorf("it wrote %q", written)
	}
}
