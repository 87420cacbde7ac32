// Command eval gives small tasks to a real model, in ax's agent and in a bare
// loop with the same prompt and tools, and has programs judge the outcomes.
//
//	go run ./bench/eval -model ollama/qwen3:4b
//
// It uses the providers of your config.yaml, or the local Ollama. Each task gets
// a new folder and a new home, so that no lesson carries over.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"ax/internal/config"
)

//go:embed bare.yaml
var bareLoop string

const playbook = `inputs: {task: string, tab: string}
states:
  work:
    agent: ${{ inputs.task }}
    with: {tab: "${{ inputs.tab }}", max_iterations: 10, max_tokens: 400}
outputs:
  text: ${{ states.work.text }}
`

var (
	model   = flag.String("model", "", "the model, as PROVIDER/MODEL; else the configured one")
	only    = flag.String("only", "", "run only the tasks whose names match this `regexp`")
	loops   = flag.String("loops", "", "run only the loops, ax and bare, that match this `regexp`")
	limit   = flag.Duration("limit", 3*time.Minute, "the time for one task")
	verbose = flag.Bool("v", false, "show each run's progress")
)

// score is one loop's results.
type score struct {
	tasks, solved, falseDone, tokens int
	elapsed                          time.Duration
}

func main() {
	flag.Parse()
	if err := evaluate(); err != nil {
		log.Fatal(err)
	}
}

func evaluate() error {
	wantedTask, taskErr := regexp.Compile(*only)
	wantedLoop, loopErr := regexp.Compile(*loops)
	scratch, err := os.MkdirTemp("", "ax-eval-")
	if err := errors.Join(taskErr, loopErr, err); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ax := filepath.Join(scratch, "ax.exe")
	if out, err := exec.Command("go", "build", "-o", ax, "ax/cmd/ax").CombinedOutput(); err != nil {
		return fmt.Errorf("building ax: %w\n%s", err, out)
	}
	table := "\n| Loop | Solved | False \"done\" | Tokens | Time |\n|---|---|---|---|---|\n"
	for _, loop := range []string{"ax", "bare"} {
		var total score
		for _, t := range tasks {
			if !wantedTask.MatchString(t.name) || !wantedLoop.MatchString(loop) {
				continue
			}
			if err := attempt(ax, filepath.Join(scratch, loop, t.name), loop, t, &total); err != nil {
				return fmt.Errorf("%s: %w", t.name, err)
			}
		}
		table += fmt.Sprintf("| %s | %d of %d | %d | %d | %s |\n", loop, total.solved, total.tasks, total.falseDone, total.tokens, total.elapsed.Round(time.Second))
	}
	fmt.Print(table)
	return nil
}

func lay(root, loop string, t task) error {
	files := map[string]string{"task.yaml": playbook}
	for name, content := range t.files {
		files["work/"+name] = content
	}
	if loop == "bare" {
		files["home/playbooks/agent.yaml"] = bareLoop
	}
	if home, err := config.Home(); err == nil {
		settings, _ := os.ReadFile(config.Path(home)) // there need not be one
		files["home/config.yaml"] = string(settings)
	}
	err := os.MkdirAll(filepath.Join(root, "work"), 0o700)
	for name, content := range files {
		path := filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return err
}

// attempt counts a task as solved only if the run succeeded and the judge agrees.
func attempt(ax, root, loop string, t task, total *score) error {
	if err := lay(root, loop, t); err != nil {
		return err
	}
	call := func(result any, args ...string) error {
		var out bytes.Buffer
		command := exec.Command(ax, append(args, "--json")...)
		command.Dir, command.Stdout, command.Env = filepath.Join(root, "work"), &out, append(os.Environ(), "AX_HOME="+filepath.Join(root, "home"))
		if *verbose {
			command.Stderr = os.Stderr
		}
		_ = command.Run() // the JSON says how it went
		return json.Unmarshal(out.Bytes(), result)
	}
	var run struct {
		Status  string
		Outputs struct{ Text string }
		Error   struct{ Kind, Message string }
	}
	var stats struct{ Models []struct{ Tokens int } }
	began := time.Now()
	err := call(&run, "play", "../task.yaml", "task="+t.prompt, "tab="+t.tab, "--model", *model, "--permissions", "bypass", "--limit", "timeout="+limit.String())
	elapsed := time.Since(began)
	if err := errors.Join(err, call(&stats, "stats")); err != nil {
		return err
	}
	if len(stats.Models) == 0 && run.Error.Kind != "limit" {
		return fmt.Errorf("no model answered: %s", run.Error.Message)
	}
	for _, used := range stats.Models {
		total.tokens += used.Tokens
	}
	total.tasks, total.elapsed = total.tasks+1, total.elapsed+elapsed
	verdict, fault := "solved", t.judge(outcome{filepath.Join(root, "work"), run.Outputs.Text})
	switch {
	case run.Status != "succeeded":
		verdict = fmt.Sprintf("%s (%s), with the work right: %t", run.Status, run.Error.Kind, fault == nil)
	case fault != nil:
		verdict = "FALSE DONE: " + fault.Error()
		total.falseDone++
	default:
		total.solved++
	}
	fmt.Printf("%-4s  %-16s %4.0fs  %.120s\n", loop, t.name, elapsed.Seconds(), verdict)
	return nil
}
