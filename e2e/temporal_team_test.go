//go:build e2e && unix

package e2e

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"ax/internal/app/temporal/devserver"
)

// team is a workspace, a Temporal queue of its own, and a user and workers that each have their own home.
type team struct {
	*testing.T
	program, bin, dir, home, queue string
	server                         *devserver.Server
}

func startTemporal(t *testing.T, program, database string) *devserver.Server {
	server, err := devserver.Start(program, database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server
}

// elsewhere is the same team on a machine that has seen none of its runs.
func (m team) elsewhere() team {
	m.home = m.TempDir()
	return m
}

func (m team) put(path, text string) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.dir, path)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		m.Fatal(err)
	}
}

func (m team) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(m.dir, name))
	return string(data)
}

func (m team) on(args ...string) []string {
	return append(args, "--temporal", m.server.Address, "--queue", m.queue)
}

// transcript is a process's output, which may be read while it runs.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}

type axProcess struct {
	*exec.Cmd
	team   team
	output *transcript
}

func (m team) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(m.Context(), filepath.Join(m.bin, "ax"), args...)
	command.Dir, command.Env = m.dir, append(os.Environ(), "AX_HOME="+m.home, "AX_SECRET_KEY="+strings.Repeat("ab", 32))
	return command
}

func (m team) start(env []string, args ...string) axProcess {
	p := axProcess{m.command(args...), m, new(transcript)}
	p.Env, p.Stdout, p.Stderr, p.WaitDelay = append(p.Env, env...), p.output, p.output, time.Second
	if err := p.Start(); err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = p.Wait() })
	return p
}

// ends waits for the process, which must end with the code and have printed each of the texts.
func (p axProcess) ends(code int, texts ...string) string {
	p.team.Helper()
	patience := time.AfterFunc(4*time.Minute, func() { _ = p.Process.Kill() })
	defer patience.Stop()
	_ = p.Wait()
	output := p.output.String()
	tail := output[max(0, len(output)-3000):]
	if got := p.ProcessState.ExitCode(); got != code {
		p.team.Fatalf("%v: exit code %d, want %d\n%s", p.Args[1:], got, code, tail)
	}
	for _, text := range texts {
		if !strings.Contains(output, text) {
			p.team.Errorf("%v did not print %q:\n%s", p.Args[1:], text, tail)
		}
	}
	return output
}

// atTerminal runs ax in a terminal, and returns how to type into that.
func (m team) atTerminal(args ...string) (p axProcess, keys io.Writer) {
	p = axProcess{m.command(args...), m, new(transcript)}
	line := "exec " + strings.Join(p.Args, " ")
	program, pathErr := exec.LookPath("script")
	p.Path, p.Args = program, []string{"script", "-qefc", line, os.DevNull}
	p.Stdout, p.Stderr, p.WaitDelay = p.output, p.output, time.Second
	keys, err := p.StdinPipe()
	if err := cmp.Or(pathErr, err, p.Start()); err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = p.Wait() })
	return p, keys
}

func (p axProcess) shows(text string) {
	p.team.Helper()
	p.team.until(text, func() bool { return strings.Contains(p.output.String(), text) })
}

func (m team) ax(args ...string) axProcess { return m.start(nil, args...) }

// worker starts one with this team's home. Its steps see its name as $WORKER.
func (m team) worker(name string, env ...string) axProcess {
	p := m.start(append(env, "WORKER="+name), m.on("worker")...)
	p.shows("working for")
	return p
}

func (m team) until(what string, holds func() bool) {
	m.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			m.Fatal("waited in vain for", what)
		}
	}
}

func (m team) untilHolds(name, text string) {
	m.Helper()
	m.until(text+" in "+name, func() bool { return strings.Contains(m.read(name), text) })
}

func runIn(output string) string {
	return regexp.MustCompile(`\d{8}-\d{6}-\w{5}`).FindString(output)
}

func (m team) temporal(args ...string) string {
	m.Helper()
	output, err := m.server.Ask(args...)
	if err != nil {
		m.Fatal(err)
	}
	return output
}

// histories reads a run's histories back, newest first, each followed by its payloads in the clear.
func (m team) histories(run string) (histories []string) {
	m.Helper()
	for execution := ""; ; {
		text := m.temporal("workflow", "show", "--workflow-id", run, "--run-id", execution, "--output", "json")
		var history struct {
			Events []struct {
				Started struct {
					Before string `json:"continuedExecutionRunId"`
				} `json:"workflowExecutionStartedEventAttributes"`
			}
		}
		if err := json.Unmarshal([]byte(text), &history); err != nil || len(history.Events) == 0 {
			m.Fatalf("%v: %.500s", err, text)
		}
		parts := []string{text}
		for _, match := range regexp.MustCompile(`"data": ?"([^"]*)"`).FindAllStringSubmatch(text, -1) {
			payload, _ := base64.StdEncoding.DecodeString(match[1])
			parts = append(parts, cmp.Or(string(payload), match[1]))
		}
		if histories, execution = append(histories, strings.Join(parts, "\n")), history.Events[0].Started.Before; execution == "" {
			return histories
		}
	}
}

// eachOnce checks that the log has a line for each number from 1 to n, and none twice. It returns the workers that wrote them.
func (m team) eachOnce(n int) map[string]int {
	m.Helper()
	times, workers := map[string]int{}, map[string]int{}
	for line := range strings.Lines(m.read("log")) {
		number, worker, _ := strings.Cut(strings.TrimSpace(line), " ")
		times[number]++
		if workers[worker]++; times[number] > 1 {
			m.Errorf("step %s was repeated", number)
		}
	}
	if len(times) != n {
		m.Errorf("%d steps were done, want %d", len(times), n)
	}
	return workers
}
