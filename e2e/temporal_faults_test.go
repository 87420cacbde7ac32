//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"ax/internal/llm/llmtest"
)

// held is a script that notes its worker in a file, and then waits for the test.
func held(name string) string {
	return "echo $WORKER >> " + name + "; until test -f go; do sleep 0.2; done"
}

// testLostWorker kills the worker that interprets a run and has three of its steps, while another has a fourth.
func testLostWorker(m team) {
	var calls atomic.Int64
	model := llmtest.Start(func(llmtest.Request) llmtest.Reply {
		if calls.Add(1) == 1 {
			m.untilHolds("killed", "yes")
		}
		return llmtest.Reply{Text: "answered"}
	})
	defer model.Close()
	env := "OLLAMA_HOST=" + model.URL
	m.put("p.yaml", `
states:
  before:
    for_each: 1..10
    run: echo ${{ item }} $WORKER >> log
  all:
    parallel:
      risky: {run: "`+held("risky")+`"}
      safe: {run: "`+held("safe")+`", idempotent: true}
      model: {llm: Hello}
      far:
        states:
          joined: {run: until test -f joined; do sleep 0.2; done}
          stay:
            run: test $WORKER = B; `+held("far")+`
            retry: 100
  after:
    for_each: 11..20
    run: echo ${{ item }} $WORKER >> log
outputs: {said: "${{ states.all.model.text }}"}
`)
	first := m.elsewhere().worker("A", env)
	play := m.ax(m.on("play", "p.yaml")...)
	m.untilHolds("risky", "A")
	m.untilHolds("safe", "A")
	m.until("the model's call", func() bool { return calls.Load() == 1 })
	m.elsewhere().worker("B", env)
	m.put("joined", "")
	m.untilHolds("far", "B")

	_ = first.Process.Kill()
	killed := time.Now()
	m.put("killed", "yes")
	m.untilHolds("safe", "B")
	m.Logf("another worker had the step %s after the kill", time.Since(killed).Round(100*time.Millisecond))
	m.put("go", "")
	if output := play.ends(3, "all/risky  is in doubt"); strings.Count(output, "in doubt") != 1 {
		m.Errorf("more than one step is in doubt:\n%s", output)
	}
	m.ax("resume", "last", "--skip").ends(0, "said: answered")
	if got := m.read("risky") + m.read("safe") + m.read("far"); got != "A\nA\nB\nB\n" || calls.Load() != 2 {
		m.Errorf("the held steps ran on %q, and the model was called %d times", got, calls.Load())
	}
	if workers := m.eachOnce(20); workers["A"] != 10 || workers["B"] != 10 {
		m.Errorf("the workers did %v", workers)
	}
}

// testStalledWorker freezes the worker that interprets a run for longer than Temporal waits for it.
func testStalledWorker(m team) {
	m.put("p.yaml", `
states:
  first: {run: "`+held("first")+`", idempotent: true}
  after:
    for_each: 1..10
    run: echo ${{ item }} $WORKER >> log
`)
	stalled := m.elsewhere().worker("A")
	play := m.ax(m.on("play", "p.yaml")...)
	m.untilHolds("first", "A")
	_ = stalled.Process.Signal(syscall.SIGSTOP)
	m.elsewhere().worker("B")
	m.put("go", "")
	m.until("Temporal to give both activities to the other worker", func() bool {
		time.Sleep(2 * time.Second)
		pending := m.temporal("workflow", "describe", "--workflow-id", runIn(play.output.String()), "--output", "json")
		return len(regexp.MustCompile(`STATE_STARTED",[^}]*"attempt": ?[2-9]`).FindAllString(pending, -1)) == 2
	})
	_ = stalled.Process.Signal(syscall.SIGCONT)
	play.ends(0)
	if m.eachOnce(10); m.read("first") != "A\n" {
		m.Errorf("the held step ran on %q", m.read("first"))
	}
}

// testCancelOutlastsItsWorker kills the worker that is cleaning up after the cancel of a parked run.
func testCancelOutlastsItsWorker(m team) {
	m.put("p.yaml", `
states:
  sure: {ask: Sure}
finally:
  tidy: {run: "`+held("tidy")+`", idempotent: true}
`)
	first := m.elsewhere().worker("A")
	m.ax(m.on("play", "p.yaml")...).ends(3)
	cancel := m.ax("cancel", "last")
	m.untilHolds("tidy", "A")
	_ = first.Process.Kill()
	m.elsewhere().worker("B")
	m.put("go", "")
	cancel.ends(0, ": cancelled")
}

// testLeavingWorker stops a worker in order, and then ends the workflow in Temporal itself.
func testLeavingWorker(m team) {
	m.put("p.yaml", `
states:
  first: {run: "`+held("first")+`"}
  second: {run: "echo $WORKER >> second; sleep 600"}
finally:
  tidy: {run: "echo ${{ run.status }} >> second"}
`)
	leaving := m.elsewhere().worker("A")
	play := m.ax(m.on("play", "p.yaml")...)
	m.untilHolds("first", "A")
	m.elsewhere().worker("B")
	_ = leaving.Process.Signal(syscall.SIGTERM)
	leaving.shows("stopping")
	time.Sleep(time.Second) // for its polls to end
	m.put("go", "")
	leaving.ends(0)
	m.untilHolds("second", "B")
	m.temporal("workflow", "cancel", "--workflow-id", runIn(play.output.String()))
	play.ends(130)
	if got := m.read("first") + m.read("second"); got != "A\nB\ncancelled\n" {
		m.Errorf("the steps wrote %q", got)
	}
}

// testCheckpointAcrossWorkers has one worker save a checkpoint and change files, and another restore it.
func testCheckpointAcrossWorkers(m team) {
	m.put("p.yaml", `
states:
  save: {tool: checkpoint}
  first: {run: "echo $WORKER > made; until test -f $AX_HOME/go; do sleep 0.2; done"}
  second: {run: echo $WORKER | tee more}
  back: {tool: checkpoint, with: {action: restore}}
outputs: {by: "${{ states.second.stdout }}", removed: "${{ states.back.removed }}"}
`)
	first := m.elsewhere()
	leaving := first.worker("A")
	play := m.ax(m.on("play", "p.yaml", "--json")...)
	m.untilHolds("made", "A")
	_ = leaving.Process.Signal(syscall.SIGTERM)
	leaving.shows("stopping")
	m.elsewhere().worker("B")
	m.put(filepath.Join(first.home, "go"), "")
	leaving.ends(0)
	play.ends(0, `"by":"B`, `"removed":["made","more"]`)
}

func testServerRestart(m team) {
	m.server = startTemporal(m.T, m.program, filepath.Join(m.TempDir(), "temporal.db"))
	m.put("p.yaml", `
states:
  all:
    parallel:
      long: {run: "`+held("long")+`"}
      nap: {wait: 5s}
      each:
        for_each: 1..120
        concurrency: 4
        run: echo ${{ item }} $WORKER >> log; sleep 0.02
`)
	m.elsewhere().worker("A")
	m.elsewhere().worker("B")
	play := m.ax(m.on("play", "p.yaml")...)
	m.untilHolds("log", "\n20 ")
	m.server.Kill()
	if done := strings.Count(m.read("log"), "\n"); done == 120 {
		m.Fatal("the run was over before the server was killed")
	}
	if err := m.server.Restart(); err != nil {
		m.Fatal(err)
	}
	m.untilHolds("log", "\n120 ")
	m.put("go", "")
	play.ends(0, "Succeeded")
	if workers := m.eachOnce(120); len(workers) != 2 || strings.Count(m.read("long"), "\n") != 1 {
		m.Errorf("the workers did %v, and the long step ran on %q", workers, m.read("long"))
	}
}

// testLongLoop keeps a step under way while the history is continued.
func testLongLoop(m team) {
	m.put("p.yaml", `
states:
  both:
    parallel:
      long: {run: "`+held("long")+`"}
      count: {playbook: ./count.yaml}
`)
	m.put("count.yaml", `
vars: {n: 0}
states:
  add: {set: {n: "${{ vars.n + 1 }}"}}
  note:
    run: echo ${{ vars.n }} $WORKER >> log
    next: [{if: vars.n < 450, to: add}]
  done: {run: touch go}
`)
	m.elsewhere().worker("A")
	m.elsewhere().worker("B")
	run := runIn(m.ax(m.on("play", "p.yaml")...).ends(0))
	m.eachOnce(450)
	journal, _ := os.ReadFile(filepath.Join(m.dir, ".ax", "temporal", "runs", run, "journal"))
	// One session starts the run and one plays it: a third would be a replay.
	histories, sessions := len(m.histories(run)), strings.Count(string(journal), "\tsession\t")
	if histories < 2 || sessions != 2 || strings.Count(m.read("long"), "\n") != 1 {
		m.Errorf("%d histories, %d sessions, and the long step ran on %q", histories, sessions, m.read("long"))
	}
}

func testFanOut(m team) {
	if testing.Short() {
		m.Skip("5,000 items take minutes")
	}
	m.put("p.yaml", `
states:
  each:
    for_each: 1..5000
    concurrency: 1000
    run: echo ${{ item }} $WORKER >> log; echo ${{ item }}
outputs: {sum: "${{ sum(map(states.each, int(.stdout))) }}"}
`)
	m.elsewhere().worker("A")
	m.elsewhere().worker("B")
	began := time.Now()
	m.ax(m.on("play", "p.yaml")...).ends(0, "sum: 12502500")
	workers := m.eachOnce(5000)
	if m.Logf("5,000 items took %s: %v", time.Since(began).Round(time.Second), workers); workers["A"] < 500 || workers["B"] < 500 {
		m.Error("the work was not shared")
	}
}
