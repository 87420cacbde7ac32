package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// echoer names a command that prints its arguments.
type echoer func(*desk) string

func builtin(*desk) string { return "echo" }

func external(d *desk) string {
	path, err := exec.LookPath("echo")
	if err != nil {
		d.check(fmt.Errorf("this row needs a program called echo, such as Git for Windows has: %w", err))
	}
	return "'" + filepath.ToSlash(path) + "'"
}

// repeat joins n copies of format, each given its number from 1.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

// saidAll checks that output has a line that ends in "said I" for each I from 1 to n, once.
func saidAll(n int, output string) error {
	times := make([]int, n+1)
	for line := range strings.Lines(output) {
		_, number, _ := strings.Cut(line, "said ")
		if i, err := strconv.Atoi(strings.TrimSpace(number)); err == nil && i >= 1 && i <= n && !strings.Contains(line, "echo") {
			times[i]++
		}
	}
	for i := 1; i <= n; i++ {
		if times[i] != 1 {
			return fmt.Errorf("it printed number %d %d times", i, times[i])
		}
	}
	return nil
}

func saysOnStdout(n int) func(stdout, stderr string) error {
	return func(stdout, _ string) error { return saidAll(n, stdout) }
}

func axSteps(n int, echo echoer) workload {
	return func(d *desk) job {
		return job{
			command: d.play("states:\n" + repeat(n, "  step%[1]d:\n    run: \""+echo(d)+" said %[1]d\"\n")),
			verify:  func(_, stderr string) error { return saidAll(n, stderr) },
		}
	}
}

const taskHead = "version: '3'\nsilent: true\ntasks:\n  default:\n"

func taskSteps(n int, echo echoer) workload {
	return func(d *desk) job {
		d.write("Taskfile.yml", taskHead+"    cmds:\n"+repeat(n, "      - \""+echo(d)+" said %d\"\n"))
		return job{command: []string{task.program}, verify: saysOnStdout(n)}
	}
}

func axItems(n int) workload {
	return func(d *desk) job {
		return job{verify: saysOnStdout(n), command: d.play(fmt.Sprintf(`states:
  each:
    for_each: 1..%d
    concurrency: 12
    run: echo said ${{ item }}
`, n))}
	}
}

// taskItems shares the items between two tasks, as Task refuses to call one 1,000 times.
func taskItems(n int) workload {
	return func(d *desk) job {
		var deps, tasks string
		numbers := strings.Fields(repeat(n, "%d "))
		for i, half := range [][]string{numbers[:n/2], numbers[n/2:]} {
			deps += fmt.Sprintf("      - for: [%s]\n        task: say%d\n        vars: {N: '{{.ITEM}}'}\n", strings.Join(half, ", "), i)
			tasks += fmt.Sprintf("  say%d:\n    cmds:\n      - echo said {{.N}}\n", i)
		}
		d.write("Taskfile.yml", taskHead+"    deps:\n"+deps+tasks)
		// Without grouping, the words of concurrent echoes interleave.
		return job{command: []string{task.program, "--concurrency", "12", "--output", "group"}, verify: saysOnStdout(n)}
	}
}

func axCounter(n int) workload {
	return func(d *desk) job {
		return job{verify: prints(fmt.Sprint("count: ", n)), command: d.play(fmt.Sprintf(`vars:
  count: 0
states:
  add:
    set:
      count: ${{ vars.count + 1 }}
    next:
      - if: vars.count < %d
        to: add
outputs:
  count: ${{ vars.count }}
`, n))}
	}
}

func langGraphCounter(n int) workload {
	return func(d *desk) job {
		return job{command: d.script("counter.py", strconv.Itoa(n)), verify: prints(fmt.Sprint("count: ", n))}
	}
}

// axHistory times the listing of n stored runs.
func axHistory(n int) workload {
	return func(d *desk) job {
		play := d.play("states: {say: {run: echo}}")
		for range n {
			d.check(d.command(play).Run())
		}
		return job{command: []string{d.ax, "runs", "-n", "0"}, verify: func(stdout, _ string) error {
			if listed := strings.Count(stdout, "succeeded"); listed != n {
				return fmt.Errorf("it listed %d runs", listed)
			}
			return nil
		}}
	}
}

// axResume times the resume of a run that failed after n shell steps, each of which is on record.
func axResume(n int) workload {
	return func(d *desk) job {
		output, err := d.command(d.play(fmt.Sprintf(`vars:
  count: 0
states:
  say:
    run: echo ${{ vars.count + 1 }}
  add:
    set:
      count: ${{ int(states.say.stdout) }}
    next:
      - if: vars.count < %d
        to: say
  gate:
    run: test -f open
outputs:
  count: ${{ vars.count }}
`, n))).CombinedOutput()
		runs, _ := filepath.Glob(d.path("home/runs/[0-9]*"))
		if err == nil || len(runs) != 1 || !strings.Contains(string(output), "Failed at gate") {
			d.check(fmt.Errorf("the run to resume did not stop at its gate: %s", output[max(0, len(output)-500):]))
			return job{}
		}
		d.write("open", "")
		journal := filepath.Join(runs[0], "journal")
		stopped, err := os.Stat(journal)
		d.check(err)
		return job{
			command: []string{d.ax, "resume", filepath.Base(runs[0])},
			before:  func() error { return os.Truncate(journal, stopped.Size()) },
			verify: func(stdout, stderr string) error {
				if !strings.Contains(stderr, "gate") || strings.Contains(stderr, "say") {
					return errors.New("it did not run just the step that had failed")
				}
				return prints(fmt.Sprint("count: ", n))(stdout, stderr)
			},
		}
	}
}
