package system

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/secret"
	"ax/internal/shell"
	"ax/tools"
)

const (
	mostRunning = 32
	mostListed  = 256
	keptOutput  = 1 << 20
	// startPatience is long enough to see a mistyped command fail.
	startPatience = 100 * time.Millisecond
	pollInterval  = 20 * time.Millisecond
)

// jobs are the background processes of a session.
type jobs struct {
	mutex sync.Mutex
	all   []*job
}

type job struct {
	id, command string
	output      shell.Tail
	masked      secret.Stream // a secret may be split between two reads
	stop        context.CancelCauseFunc

	done     chan struct{} // the fields below are set before it is closed
	exitCode int
	err      error
}

var errStopped = errors.New("it was stopped")

func (j *job) Write(p []byte) (int, error) {
	_, err := j.output.Write(j.masked.Next(p))
	return len(p), err
}

func (j *job) running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

type startArgs struct {
	Command string        `json:"command" command:"true"`
	WaitFor string        `json:"wait_for,omitempty" doc:"Text that it prints once it is ready"`
	Timeout time.Duration `json:"timeout" default:"30s" doc:"for wait_for"`
}

type outputArgs struct {
	ID       string        `json:"id"`
	After    int           `json:"after,omitempty" doc:"An earlier result's next"`
	WaitFor  string        `json:"wait_for,omitempty" doc:"Text to wait for"`
	WaitExit bool          `json:"wait_exit,omitempty"`
	Timeout  time.Duration `json:"timeout" default:"30s"`
	MaxBytes int           `json:"max_bytes" default:"16000"`
}

type stopArgs struct {
	ID string `json:"id"`
}

type jobState struct {
	ID       string `json:"id"`
	Status   string `json:"status" enum:"running,exited,stopped,gone"`
	ExitCode *int   `json:"exit_code" doc:"nil unless it has exited"`
}

type jobReport struct {
	jobState
	Output  string `json:"output" doc:"The end of stdout and stderr"`
	Skipped int    `json:"skipped" doc:"Bytes left out before output"`
	Next    int    `json:"next"`
}

type listedJob struct {
	jobState
	Command string `json:"command"`
}

type jobList struct {
	Processes []listedJob `json:"processes"`
}

const defaultShown = 16_000

func (js *jobs) tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(spec("process_start", tools.Dangerous, "Start a shell command, such as a server, in the background. It ends with the run."), js.start),
		tools.New(spec("process_output", tools.Read, "Read, or wait for, a background process's output."), js.read),
		tools.New(spec("process_stop", tools.Write, "Stop a background process."), js.stop),
		tools.New(spec("process_list", tools.Read, "List this run's background processes."), js.list),
	}
}

func (js *jobs) start(ctx context.Context, call *tools.Call, args startArgs) (*jobReport, error) {
	waiting, cancel, err := within(ctx, args.Timeout, "the wait")
	if err != nil {
		return nil, err
	}
	defer cancel()
	// The id is random, so that one from before a resume never names another process.
	j := &job{id: "p" + strings.ToLower(rand.Text()[:5]), command: args.Command, masked: secret.In(ctx).Stream(), done: make(chan struct{})}
	j.output.Limit = keptOutput
	lifetime, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	j.stop = stop
	if err = call.Touch(); err == nil {
		err = js.add(j)
	}
	if err != nil {
		stop(nil)
		return nil, err
	}
	detached := *call // the step ends first, and with it its place in the journal
	detached.Run, detached.Preserve, detached.PreserveAhead = nil, nil, nil
	go j.run(lifetime, &detached)

	if args.WaitFor != "" {
		err = j.await(waiting, 0, args.WaitFor)
	} else {
		select {
		case <-j.done:
		case <-time.After(startPatience):
		}
	}
	if !j.running() && j.err != nil {
		err = j.err
	}
	if err != nil {
		j.end() // or a retry would start a second one beside it
	}
	return j.report(0, defaultShown), err
}

func (j *job) run(ctx context.Context, call *tools.Call) {
	defer close(j.done)
	defer j.stop(nil)
	// Without the wait, a command that ends in & would be ended at once.
	result, err := shell.Run(ctx, call, shell.Request{Parts: []string{j.command + "\n\nwait"}, Background: j})
	_, _ = j.output.Write(j.masked.End())
	if j.exitCode, j.err = -1, err; result != nil {
		j.exitCode = result.ExitCode
	}
	if said, _, _ := j.output.Since(0, 1000); err != nil && said != "" {
		j.err = fmt.Errorf("%w: %s", err, strings.TrimSpace(said))
	}
}

func (js *jobs) add(j *job) error {
	js.mutex.Lock()
	defer js.mutex.Unlock()
	if running := slices.DeleteFunc(slices.Clone(js.all), func(j *job) bool { return !j.running() }); len(running) >= mostRunning {
		return failure.New(failure.Limit, "%d background processes are running, which is the limit: stop one first", mostRunning)
	}
	if len(js.all) >= mostListed {
		oldest := slices.IndexFunc(js.all, func(j *job) bool { return !j.running() })
		js.all = slices.Delete(js.all, oldest, oldest+1)
	}
	js.all = append(js.all, j)
	return nil
}

func (js *jobs) snapshot() []*job {
	js.mutex.Lock()
	defer js.mutex.Unlock()
	return slices.Clone(js.all)
}

func (js *jobs) find(id string) (*job, error) {
	for _, j := range js.snapshot() {
		if j.id == id {
			return j, nil
		}
	}
	return nil, fmt.Errorf("there is no background process %q. One that was started before the run stopped or waited is gone: start it again", id)
}

// await waits until text is printed or, if text is empty, until the end.
func (j *job) await(ctx context.Context, after int, text string) error {
	for seen := ""; ; {
		running := j.running()
		var more string
		more, _, after = j.output.Since(after, keptOutput)
		switch seen = seen[max(0, len(seen)-len(text)):] + more; {
		case text == "" && !running, text != "" && strings.Contains(seen, text):
			return nil
		case !running:
			return failure.New(failure.Exit, "the process ended without printing %q", text)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-j.done:
		case <-time.After(pollInterval):
		}
	}
}

func (j *job) state() jobState {
	switch {
	case j.running():
		return jobState{j.id, "running", nil}
	case errors.Is(j.err, errStopped):
		return jobState{j.id, "stopped", nil}
	}
	return jobState{j.id, "exited", &j.exitCode}
}

func (j *job) report(after, limit int) *jobReport {
	r := &jobReport{jobState: j.state()}
	r.Output, r.Skipped, r.Next = j.output.Since(after, limit)
	return r
}

func (j *job) end() {
	j.stop(errStopped)
	<-j.done
}

func (js *jobs) read(ctx context.Context, _ *tools.Call, args outputArgs) (*jobReport, error) {
	j, err := js.find(args.ID)
	if err != nil {
		return nil, err
	}
	ctx, cancel, err := within(ctx, args.Timeout, "the wait")
	if err != nil {
		return nil, err
	}
	defer cancel()
	if args.WaitFor != "" {
		err = j.await(ctx, args.After, args.WaitFor)
	}
	if args.WaitExit && err == nil {
		err = j.await(ctx, args.After, "")
	}
	return j.report(args.After, max(0, args.MaxBytes)), err
}

func (js *jobs) stop(_ context.Context, _ *tools.Call, args stopArgs) (*jobState, error) {
	j, err := js.find(args.ID)
	if err != nil {
		// What a finally wants is already so after a resume.
		return &jobState{ID: args.ID, Status: "gone"}, nil
	}
	j.end()
	return new(j.state()), nil
}

func (js *jobs) list(context.Context, *tools.Call, struct{}) (*jobList, error) {
	var list jobList
	for _, j := range js.snapshot() {
		list.Processes = append(list.Processes, listedJob{j.state(), value.Shorten(j.command, 200)})
	}
	return &list, nil
}

func (js *jobs) stopAll() {
	var group sync.WaitGroup
	for _, j := range js.snapshot() {
		group.Go(j.end)
	}
	group.Wait()
}
