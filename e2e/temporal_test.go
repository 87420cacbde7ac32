//go:build e2e && unix

package e2e

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ax/internal/app/temporal/devserver"
	"ax/internal/llm/llmtest"
)

// TestTemporal is about what only the second host has. cmd/ax holds it to the language's own sessions.
func TestTemporal(t *testing.T) {
	program, bin, err := devserver.ForTests()
	if err != nil {
		t.Fatal(err)
	}
	server := startTemporal(t, program, "")
	for name, test := range map[string]func(team){
		"messages": testMessages, "people": testPeople, "agent": testAgentWithAGate, "secrets": testSecretsStayOut, "rules": testWorkersRules,
		"tls": testTLSAndKey, "schedule": testTemporalSchedule, "lost": testLostWorker, "leaving": testLeavingWorker, "restart": testServerRestart,
		"loop": testLongLoop, "fanout": testFanOut, "stalled": testStalledWorker, "cancel": testCancelOutlastsItsWorker, "pause": testPauseAndPrune,
		"prompt": testPromptOnTemporal, "undo": testUndoAcrossWorkers, "checkpoint": testCheckpointAcrossWorkers,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(team{t, program, bin, t.TempDir(), t.TempDir(), name, server})
		})
	}
}

func testMessages(m team) {
	m.put("p.yaml", "states: {a: {run: echo hello}}")
	gone := llmtest.Start(nil)
	gone.Close()
	closed := strings.TrimPrefix(gone.URL, "http://")
	m.ax("play", "p.yaml", "--temporal", closed).ends(1, "cannot reach Temporal at "+closed)
	m.ax("worker", "--temporal", closed).ends(1, "cannot reach Temporal at "+closed)
	m.ax(m.on("play", "p.yaml", "--namespace", "other")...).ends(1, `has no namespace "other"`)
	m.ax("play", "p.yaml", "--queue", "q").ends(2, "--queue needs --temporal")
	m.ax(m.on("play", "p.yaml")...).ends(1, `no worker serves the queue "messages"`, "ax worker --temporal")

	stranger := m.elsewhere()
	stranger.dir = m.TempDir()
	stranger.worker("A")
	m.ax(m.on("play", "p.yaml")...).ends(1, "a worker of this queue has the workspace "+stranger.dir)
	m.ax("runs", "--json").ends(0, "[]")

	alone := m
	alone.bin = m.TempDir()
	if err := exec.Command("cp", filepath.Join(m.bin, "ax"), alone.bin).Run(); err != nil {
		m.Fatal(err)
	}
	alone.start([]string{"PATH="}, m.on("worker")...).ends(1, "needs the program ax-temporal")
	alone.start([]string{"PATH=" + m.bin}, "worker", "--temporal", closed).ends(1, "cannot reach Temporal")
}

func testPeople(m team) {
	m.elsewhere().worker("A")
	m.put("p.yaml", `
states:
  nap: {wait: 1s}
  late: {ask: Anyone, timeout: 1s, on_error: continue}
  size: {ask: Which size, with: {options: [small, large]}}
  work:
    run: echo ${{ states.size.answer }} ${{ states.late.error.kind }} >> log; test -f fixed || sleep 600
  long: {wait: 2h}
finally:
  tidy:
    run: echo ${{ run.status }} >> log
`)
	run := runIn(m.ax(m.on("play", "p.yaml")...).ends(3, "Anyone"))
	m.until("the question's time limit", func() bool { return strings.Contains(m.ax("show", run).ends(0), "Which size") })
	m.ax("answer", run, "medium").ends(2, "not one of")

	other := m.elsewhere()
	other.ax("show", run).ends(2, "no run is called")
	answering := other.ax(other.on("answer", run, "large")...)
	m.untilHolds("log", "large timeout")
	m.ax("runs").ends(0, "running")
	m.ax("cancel", "last").ends(0, "cancelled")
	answering.ends(130, "Cancelled")
	m.untilHolds("log", "cancelled")
	history := m.histories(run)[0]
	for _, want := range []string{"TIMER_FIRED", "WORKFLOW_EXECUTION_SIGNALED", `"answer-`, "ax.step"} {
		if !strings.Contains(history, want) {
			m.Errorf("the history has no %s", want)
		}
	}

	m.put("fixed", "")
	other.ax("resume", run).ends(3, "work  is in doubt")
	resumed := m.ax("resume", run, "--redo")
	m.until("the long wait to leave the worker", func() bool { return strings.Contains(m.ax("runs").ends(0), "until ") })
	_ = resumed.Process.Signal(os.Interrupt)
	resumed.ends(130, "Cancelled")
	if got := m.read("log"); got != "large timeout\ncancelled\nlarge timeout\ncancelled\n" {
		m.Errorf("the log is %q", got)
	}
}

func testAgentWithAGate(m team) {
	write := func(content string) llmtest.Reply {
		return llmtest.Reply{Calls: []llmtest.Call{{Name: "file_write", Arguments: `{"path": "total.json", "content": "` + content + `"}`}}}
	}
	replies := []llmtest.Reply{write("{broken"), {Text: "Done."}, write("[42]"), {Text: "Mended."}}
	var turns atomic.Int64
	model := llmtest.Start(func(llmtest.Request) llmtest.Reply { return replies[min(turns.Add(1)-1, 3)] })
	defer model.Close()
	env := "OLLAMA_HOST=" + model.URL
	m.put("p.yaml", `
permissions: {mode: accept-edits}
states:
  ready: {ask: Ready}
  work:
    agent: Write total.json
    with: {profile: balanced}
    verify: [{file: total.json}]
outputs: {text: "${{ states.work.text }}", files: "${{ states.work.files }}", turns: "${{ states.work.iterations }}"}
`)
	m.elsewhere().worker("A", env)
	m.elsewhere().worker("B", env)
	var outputs []string
	for _, play := range [][]string{{"play", "p.yaml"}, m.on("play", "p.yaml")} {
		os.Remove(filepath.Join(m.dir, "total.json"))
		turns.Store(0)
		run := runIn(m.ax(play...).ends(3))
		m.ax("steer", run, "use a list").ends(0)
		output := m.start([]string{env}, "answer", run, "yes", "--json").ends(0, "repaired", "Mended.", "steered: use a list")
		outputs = append(outputs, fmt.Sprint(regexp.MustCompile(`"outputs":.*`).FindString(output), turns.Load(), m.read("total.json")))
	}
	if outputs[0] != outputs[1] || !strings.HasSuffix(outputs[1], "[42]") {
		m.Errorf("the hosts gave %q", outputs)
	}
}

func (m team) storeSecret(name, text string) {
	m.Helper()
	set := m.command("secret", "set", name)
	set.Stdin = strings.NewReader(text)
	if output, err := set.CombinedOutput(); err != nil {
		m.Fatalf("%v: %s", err, output)
	}
}

func testSecretsStayOut(m team) {
	const token, ordinary = "zebra-7f3a9c1e5d", "quarterly-figures"
	keeper := m.elsewhere()
	keeper.storeSecret("TOKEN", token)
	m.storeSecret("TOKEN", token)
	keeper.worker("A")
	m.put("p.yaml", `
inputs: {given: {type: string}}
states:
  use:
    run: echo ${{ secrets.TOKEN }} ${{ inputs.given }} `+token+` | tee used; printf %s ${{ secrets.TOKEN }} | base64
  ask: {ask: Which key}
  big: {value: "${{ repeat('`+ordinary+`', 200000) }}"}
  size: {run: wc -c, with: {stdin: "${{ states.big }}"}}
  leak: {run: "echo ${{ states.ask.answer }} >&2; exit 1"}
`)
	shown := m.ax(m.on("play", "p.yaml", "given="+token)...).ends(3, "*** *** ***")
	shown += m.ax("answer", "last", token).ends(1, "3400000")
	if got := m.read("used"); got != strings.Join([]string{token, token, token}, " ")+"\n" {
		m.Errorf("the step got %q", got)
	}
	history := m.histories(runIn(shown))[0]
	if !strings.Contains(history, `"answer-`) || strings.Contains(history, ordinary) {
		m.Error("the history's payloads were not read, or hold a run's data")
	}
	places := map[string]string{"the history": history, "the screen": shown}
	_ = filepath.WalkDir(filepath.Join(m.dir, ".ax"), func(path string, _ os.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		places[path] = string(data)
		return nil
	})
	for place, text := range places {
		for _, form := range []string{token, base64.RawStdEncoding.EncodeToString([]byte(token)), hex.EncodeToString([]byte(token))} {
			if strings.Contains(text, form) {
				m.Errorf("%s holds %s", place, form)
			}
		}
	}
}

func testWorkersRules(m team) {
	page := llmtest.Start(func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Calls: []llmtest.Call{{Name: "file_write", Arguments: `{"path": "new.txt", "content": "x"}`}}}
	})
	defer page.Close()
	strict := m.elsewhere()
	strict.put(filepath.Join(strict.home, "config.yaml"), `permissions: {mode: default, deny: ["file_read@private.txt"]}`)
	strict.worker("A", "OLLAMA_HOST="+page.URL)
	m.put("private.txt", "salaries")
	m.put("read.yaml", "states: {a: {tool: file_read, with: {path: private.txt}}}")
	m.put("fetch.yaml", "states: {a: {tool: http_tool, with: {url: '"+page.URL+"'}}}")
	m.ax("play", "read.yaml").ends(0, "salaries")
	m.ax(m.on("play", "read.yaml", "--permissions", "bypass")...).ends(1, "file_read@private.txt")
	m.ax("audit", "last").ends(0, "refused")
	m.ax(m.on("play", "fetch.yaml")...).ends(1, "internal mode does not connect")
	m.ax(m.on("play", "fetch.yaml", "--mode", "external")...).ends(2, "a worker is in internal mode")

	// Neither a flag nor an answer loosens the worker's mode and rules.
	m.ax(m.on("do", "Write new.txt", "--permissions", "bypass")...).ends(3, "Allow file_write")
	m.ax("answer", "last", "always").ends(2, "answer yes for this once")

	// Nor does a worker loosen the run's.
	m.queue += "-external"
	m.elsewhere().start(nil, m.on("worker", "--mode", "external")...).shows("working for")
	m.ax(m.on("play", "fetch.yaml")...).ends(1, "internal mode does not connect")
}

func testPauseAndPrune(m team) {
	m.elsewhere().worker("A")
	m.put("p.yaml", "states:\n  first: {run: '"+held("log")+"'}\n  second: {run: echo second >> log}\n")
	play := m.ax(m.on("play", "p.yaml")...)
	m.untilHolds("log", "A")
	pause := m.ax("pause", "last")
	run := runIn(play.output.String())
	m.until("the run to take the pause", func() bool { // its inbox is made for that, and emptied by it
		messages, err := os.ReadDir(filepath.Join(m.dir, ".ax", "temporal", "runs", run, "inbox"))
		return err == nil && len(messages) == 0
	})
	_ = pause.Process.Signal(os.Interrupt)
	pause.ends(130)
	m.put("go", "")
	play.ends(3)
	m.ax("runs", "prune", "--shared", "--older-than", "0s").ends(0, "Removed 0 runs")
	if m.ax("runs").ends(0, "paused"); m.read("log") != "A\n" {
		m.Errorf("the paused run wrote %q", m.read("log"))
	}
	m.ax("resume", run).ends(0)
	m.untilHolds("log", "A\nsecond\n")

	other := m.elsewhere()
	other.ax(other.on("runs")...).ends(0, run)
	other.ax("runs", "prune", "--older-than", "0s").ends(0, "Removed 0 runs")
	m.ax("show", run).ends(0)
	other.ax("runs", "prune", "--shared", "--older-than", "0s").ends(0, "Removed 1 run")
	other.ax("runs", "--json").ends(0, "[]")
	m.ax("show", run).ends(1, "has been pruned")
}

func testPromptOnTemporal(m team) {
	m.elsewhere().worker("A")
	m.put("p.yaml", `
states:
  size: {ask: Which size, with: {options: [small, large]}}
  late: {ask: Anyone, timeout: 2s, on_error: continue}
  last: {ask: "Keep it ${{ states.size.answer }}", with: {options: [gladly, hardly]}}
finally:
  tidy: {run: "echo ${{ run.status }} >> log"}
`)
	play, keys := m.atTerminal(m.on("play", "p.yaml")...)
	play.shows("large")
	_, _ = io.WriteString(keys, "large\n")
	play.shows("hardly") // the prompt has given way at the time limit
	_, _ = io.WriteString(keys, "\x03")
	if play.ends(130, "Keep it large", "Cancelled"); m.read("log") != "cancelled\n" {
		m.Errorf("the log is %q", m.read("log"))
	}
}

func testUndoAcrossWorkers(m team) {
	m.put("log", "before\n")
	m.put("p.yaml", "states:\n  each:\n    for_each: 1..40\n    concurrency: 4\n    run: echo ${{ item }} $WORKER >> log; echo x > $WORKER; sleep 0.05\n")
	m.elsewhere().worker("A")
	m.elsewhere().worker("B")
	m.ax(m.on("play", "p.yaml")...).ends(0)
	written := m.read("log")
	if m.ax("undo", "last").ends(0, "Removed\n  A\n  B\n"); m.read("log") != "before\n" {
		m.Errorf("the undo left %q", m.read("log"))
	}
	if m.ax("undo", "last").ends(0); m.read("log") != written {
		m.Errorf("the undo of the undo left %q", m.read("log"))
	}
}

func testTemporalSchedule(m team) {
	m.put("p.yaml", "inputs: {word: {type: string}}\nstates:\n  a:\n    run: echo ${{ inputs.word }} ${{ trigger.kind }} >> log\n")
	added := m.ax(m.on("schedule", "add", "p.yaml", "word=007", "--cron", "@every 2s")...).ends(0, "no worker serves the queue")
	m.elsewhere().worker("A")
	id := regexp.MustCompile(`ax-\w{8}`).FindString(added)
	m.untilHolds("log", "007 schedule\n007 schedule\n")
	m.until("the list", func() bool { return strings.Contains(m.ax(m.on("schedule", "list")...).ends(0), id) })
	m.ax(m.on("schedule", "remove", id)...).ends(0)
	m.ax(m.on("schedule", "remove", id)...).ends(1, "has no schedule")
	m.ax(m.on("runs")...).ends(0, "succeeded")
	// Cron takes either the day or the weekday, so this comes within a week, and not only on a Friday the 13th.
	weekly := m.ax(m.on("schedule", "add", "p.yaml", "word=x", "--cron", "30 9 13 * FRI", "--timezone", "Asia/Seoul", "--json")...).ends(0, "T00:30:00Z")
	next, err := time.Parse(time.RFC3339, regexp.MustCompile(`\d{4}-[\d-]+T[\d:]+Z`).FindString(weekly))
	if err != nil || time.Until(next) > 7*24*time.Hour {
		m.Errorf("the next time is %v: %v", next, err)
	}
}
