package daemon

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/store"
)

// roleVariable turns the test program into a process for a test to kill.
const roleVariable = "AX_TEST_ROLE"

func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		os.Exit(m.Run())
	}
	a, err := app.New()
	if err == nil && role == "daemon" {
		// A minute of its clock passes in 60 ms.
		var origin int64
		_, _ = fmt.Sscan(os.Getenv("AX_TEST_ORIGIN"), &origin)
		now := func() time.Time { return time.Unix(origin, 0).Add(1000 * time.Since(time.Unix(origin, 0))) }
		_, err = Start(live.New(a), Settings{beat: testBeat, now: now, Notify: func(string, string) {}})
	} else if err == nil {
		dir, _ := os.Getwd()
		_, err = live.New(a).Play(live.Request{Ref: role, Workspace: dir})
	}
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // ends with the test
}

func (w *world) spawn(role string) (kill func()) {
	process := exec.Command(os.Args[0])
	process.Dir, process.Stderr = w.dir, os.Stderr
	process.Env = append(os.Environ(), roleVariable+"="+role, "AX_HOME="+w.app.Home, fmt.Sprint("AX_TEST_ORIGIN=", w.clock.Load().Unix()))
	_, err := process.StdinPipe()
	w.must(cmp.Or(err, process.Start()))
	kill = func() { _, _ = process.Process.Kill(), process.Wait() }
	w.Cleanup(kill)
	w.until("it is up", func() bool { return role != "daemon" || w.app.DaemonIsReady() })
	return kill
}

func TestKilledInMidRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("terminal.yaml", gated)
	killAtTerminal := w.spawn("terminal.yaml")
	w.expect("status", "running")
	killAtTerminal()
	s := w.add("p", "triggers: {webhook: go}\nstates:\n  first: {run: echo x >> log}\n"+strings.TrimPrefix(gated, "states:\n"))
	kill := w.spawn("daemon")
	hook, _ := HookOf(w.app, s)
	for range 2 {
		post(hook, "", "")
	}
	w.until("the first step is over", func() bool {
		runs, _ := w.app.Runs(store.RunFilter{Limit: 1})
		run, _ := w.app.Show(runs[0].ID)
		return run.Playbook == "p" && len(run.Timeline) > 0
	})
	kill()
	w.expect("status", "interrupted", "interrupted")
	w.write("go", "")
	w.start()
	w.idle()
	w.expect("status", "interrupted", "succeeded", "succeeded")
	if log, _ := os.ReadFile(filepath.Join(w.dir, "log")); string(log) != "x\nx\n" {
		t.Errorf("the first step ran so: %q", log)
	}
}

// What a crash can leave between a claim and the run's first record.
func TestAClaimWithNoRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.add("p", "triggers: {webhook: go}\n"+trivial)
	var ids []string
	for _, left := range []string{"", "lock", "journal"} {
		firing := newFiring(s.Cause(time.Now()))
		w.must(w.db.Fire(s.ID, nil, firing))
		if ids = append(ids, firing.Run); left != "" {
			folder := filepath.Join(w.app.Home, "runs", firing.Run)
			w.must(cmp.Or(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, left), []byte("torn"), 0o600)))
		}
	}
	w.start()
	w.expect("status", "succeeded", "succeeded", "succeeded")
	w.expect("id", ids...)
}

func TestKilledAtAnyMoment(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	s := w.add("p", "triggers: [{webhook: go, overlap: allow}, {watch: in}, {schedule: '* * * * *', overlap: allow}]\nstates:\n  a: {wait: 20ms}\n  b: {value: 1}\n")
	random, want := rand.New(rand.NewPCG(1, 2)), []string{}
	for round := range 12 {
		name := fmt.Sprintf("in/%d.csv", round)
		w.write(name, "1")
		want = append(want, name)
		kill, killed := w.spawn("daemon"), make(chan bool)
		hook, _ := HookOf(w.app, s)
		for n, code := 0, http.StatusAccepted; code == http.StatusAccepted && n < 8; n++ {
			body := fmt.Sprint("request ", round, ".", n)
			if code, _ = post(hook, "text/plain", body); code == http.StatusAccepted {
				want = append(want, body)
			}
			if n == 0 {
				time.AfterFunc(time.Duration(random.IntN(80_000))*time.Microsecond, func() { kill(); close(killed) })
			}
		}
		<-killed
	}
	w.start()
	got := map[string]int{}
	w.until("all have run", func() bool {
		clear(got)
		for _, id := range w.field("id") {
			run, _ := w.app.Standing(id)
			cause, _ := value.Text(cmp.Or(run.Trigger.Get("path"), run.Trigger.Get("body"), run.Trigger.Get("time")))
			got[cause]++
		}
		firings, _ := w.db.Firings()
		return len(firings) == 0 && !slices.ContainsFunc(want, func(cause string) bool { return got[cause] == 0 })
	})
	for cause, times := range got {
		if times != 1 {
			t.Errorf("%s fired %d times", cause, times)
		}
	}
	if statuses := slices.Compact(w.field("status")); len(statuses) != 1 || statuses[0] != "succeeded" || !slices.Contains(w.field("kind"), "schedule") {
		t.Errorf("the runs are %v; told %q", statuses, w.notices(""))
	}
}
