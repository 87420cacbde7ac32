// Command new gives requests to ax new on a real model, plays each playbook
// on sample files, and has a program judge whether it did what was asked.
//
//	go run ./bench/new -model ollama/qwen3:4b
//
// It uses the providers of your config.yaml, or the local Ollama. Each request gets a new folder and a new home.
package main

import (
	"bytes"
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

var (
	model   = flag.String("model", "", "the model, as PROVIDER/MODEL; else the configured one")
	style   = flag.String("style", "", "form or yaml; else as ax new chooses")
	tuning  = flag.Bool("tuning", false, "run the requests that are kept for tuning, and not those that are reported")
	only    = flag.String("only", "", "run only the requests whose names match this `regexp`")
	limit   = flag.Duration("limit", 2*time.Minute, "the time for one draft, and for one play")
	verbose = flag.Bool("v", false, "show each run's progress and each playbook")
)

func main() {
	flag.Parse()
	if err := evaluate(); err != nil {
		log.Fatal(err)
	}
}

func evaluate() error {
	wanted, patternErr := regexp.Compile(*only)
	scratch, err := os.MkdirTemp("", "ax-new-")
	if err := errors.Join(patternErr, err); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ax := filepath.Join(scratch, "ax.exe")
	if out, err := exec.Command("go", "build", "-o", ax, "ax/cmd/ax").CombinedOutput(); err != nil {
		return fmt.Errorf("building ax: %w\n%s", err, out)
	}
	requests := reported
	if *tuning {
		requests = forTuning
	}
	type score struct{ requests, valid, right int }
	scores := map[bool]*score{false: {}, true: {}} // by whether drafting asked the model
	for _, r := range requests {
		if !wanted.MatchString(r.name) {
			continue
		}
		o, began := office{ax, filepath.Join(scratch, r.name)}, time.Now()
		if err := o.furnish(); err != nil {
			return err
		}
		turns, isValid, fault := o.attempt(r)
		s, verdict := scores[turns > 0], "did what was asked"
		if s.requests++; isValid {
			s.valid++
		}
		if fault == nil {
			s.right++
		} else {
			verdict = fmt.Sprintf("valid: %t; %v", isValid, fault)
		}
		fmt.Printf("%-16s %d turns %4.0fs  %.160s\n", r.name, turns, time.Since(began).Seconds(), verdict)
	}
	fmt.Print("\n| Drafted | Requests | Valid | Did what was asked |\n|---|---|---|---|\n")
	for _, asked := range []bool{false, true} {
		s := scores[asked]
		fmt.Printf("| %s | %d | %d | %d |\n", map[bool]string{false: "with no turn of the model", true: "with the model"}[asked], s.requests, s.valid, s.right)
	}
	return nil
}

// office is a folder with the sample files, and a home.
type office struct{ ax, root string }

func (o office) path(name string) string { return filepath.Join(o.root, "work", name) }

func (o office) furnish() (err error) {
	files := map[string]string{}
	for name, content := range samples {
		files[o.path(name)] = content
	}
	if home, err := config.Home(); err == nil {
		settings, _ := os.ReadFile(config.Path(home)) // there need not be one
		files[config.Path(filepath.Join(o.root, "home"))] = string(settings)
	}
	for path, content := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	}
	return err
}

func (o office) call(result any, args ...string) error {
	var out bytes.Buffer
	command := exec.Command(o.ax, append([]string{"--json"}, args...)...)
	command.Dir, command.Stdout, command.Env = o.path(""), &out, append(os.Environ(), "AX_HOME="+filepath.Join(o.root, "home"))
	if *verbose {
		command.Stderr = os.Stderr
	}
	if err := command.Run(); err != nil {
		var failed struct{ Error struct{ Message string } }
		_ = json.Unmarshal(out.Bytes(), &failed) // the exit code says enough without it
		return fmt.Errorf("ax %s: %w: %s", args[0], err, failed.Error.Message)
	}
	return json.Unmarshal(out.Bytes(), result)
}

// attempt counts the model's turns in drafting, and plays the playbook with nobody there to approve anything.
func (o office) attempt(r request) (turns int, isValid bool, fault error) {
	const file = "made.yaml"
	options := []string{"--model", *model, "--limit", "timeout=" + limit.String()}
	var stats struct{ Models []struct{ Turns int } }
	fault = o.call(new(any), append([]string{"new", r.words, "--yes", "-o", file, "--style", *style}, options...)...)
	if exit, ok := errors.AsType[*exec.ExitError](fault); ok && exit.ExitCode() == 3 { // it had doubts, and the judge is to settle them
		fault = o.call(new(any), "answer", "last", "yes")
	}
	if err := o.call(&stats, "stats"); err != nil {
		return 0, false, err
	}
	for _, used := range stats.Models {
		turns += used.Turns
	}
	if fault != nil {
		return max(turns, 1), false, fault // a turn that timed out is not on record
	}
	if err := o.call(new(any), "check", file); err != nil {
		return turns, false, err
	}
	text, err := os.ReadFile(o.path(file))
	if *verbose {
		fmt.Fprintf(os.Stderr, "%s\n", text)
	}
	if fault = errors.Join(err, runsAt(text, r.cron)); fault == nil {
		fault = o.call(new(any), append([]string{"play", file}, options...)...)
	}
	if fault == nil {
		fault = r.judge(o)
	}
	return turns, true, fault
}
