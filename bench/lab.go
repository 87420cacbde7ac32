package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// lab is the folder of workloads, and the programs to time in it.
type lab struct {
	root, self, ax, python string

	found map[*peer]bool
	notes []string
}

func newLab(root, given, python string) (*lab, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	if err := placeAx(root, given); err != nil {
		return nil, err
	}
	ax, err := exec.LookPath(filepath.Join(root, "ax"))
	if err == nil && filepath.Base(python) != python {
		python, err = filepath.Abs(python) // the jobs run in other folders
	}
	return &lab{root: root, self: self, ax: ax, python: python, found: map[*peer]bool{}}, err
}

// placeAx builds ax in root, or copies the given one there, as some rows put other programs beside it.
func placeAx(root, given string) error {
	if given != "" {
		name := "ax"
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		program, err := os.ReadFile(given)
		return cmp.Or(err, os.WriteFile(filepath.Join(root, name), program, 0o700))
	}
	build := exec.Command("go", "build", "-o", root+string(filepath.Separator), "ax/cmd/ax")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build ax: %w\n%s", err, output)
	}
	return nil
}

// job is a command to time.
type job struct {
	command []string
	stdin   string       // a file of the desk; may be empty
	before  func() error // untimed; may be nil
	verify  func(stdout, stderr string) error
	turn    func() time.Duration // nil if there is no model
}

// desk is the folder of one side of a row. It keeps the first error of setting up.
type desk struct {
	*lab
	dir     string
	records string   // where in dir a job's output and sample go
	env     []string // over the usual
	err     error
	cleanup []func()
}

func (d *desk) check(err error) { d.err = cmp.Or(d.err, err) }

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(name, content string) {
	d.check(os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
	d.check(os.WriteFile(d.path(name), []byte(content), 0o600))
}

// play returns the command that plays a playbook.
func (d *desk) play(playbook string) []string {
	d.write("playbook.yaml", playbook)
	return []string{d.ax, "play", "playbook.yaml"}
}

func (d *desk) command(args []string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Dir = d.dir
	// The environment is small and fixed: Task's time grows with its size, and a proxy or a tracer must stay out.
	command.Env = []string{"AX_HOME=" + d.path("home")}
	for _, name := range []string{"PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "TMPDIR", "TEMP", "PATHEXT", "USERPROFILE", "APPDATA"} {
		if text, isSet := os.LookupEnv(name); isSet {
			command.Env = append(command.Env, name+"="+text)
		}
	}
	command.Env = append(command.Env, d.env...)
	return command
}

// time runs a job once. Its output goes to files, so that no reader competes with it.
func (d *desk) time(j job) (s sample, err error) {
	if j.before != nil {
		if err := j.before(); err != nil {
			return s, err
		}
	}
	record := func(name string) string { return filepath.Join(d.records, name) }
	command := d.command(append([]string{d.self, stopwatchArgument, record("sample.json")}, j.command...))
	var files [2]*os.File
	for i, name := range []string{"stdout", "stderr"} {
		if files[i], err = os.Create(d.path(record(name))); err != nil {
			return s, err
		}
		defer files[i].Close()
	}
	if j.stdin != "" {
		input, err := os.Open(d.path(j.stdin))
		if err != nil {
			return s, err
		}
		defer input.Close()
		command.Stdin = input
	}
	command.Stdout, command.Stderr = files[0], files[1]
	err = command.Run()
	stdout, stderr := d.read(record("stdout")), d.read(record("stderr"))
	if err == nil {
		err = cmp.Or(d.err, j.verify(stdout, stderr), json.Unmarshal([]byte(d.read(record("sample.json"))), &s))
	}
	if err != nil {
		return s, fmt.Errorf("%.150s: %w\n%s", strings.Join(j.command, " "), err, stderr[max(0, len(stderr)-400):])
	}
	if j.turn != nil {
		s.Turn = j.turn()
	}
	return s, nil
}

func (d *desk) read(name string) string {
	data, err := os.ReadFile(d.path(name))
	d.check(err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// measure returns the medians of a row's sides. If there is no other side, or it is not installed, theirs is nil.
func (l *lab) measure(r row, runs int) (ours, theirs *sample, err error) {
	workloads := []workload{r.ours}
	if r.theirs != nil && (r.peer == nil || l.has(r.peer)) {
		workloads = append(workloads, r.theirs)
	}
	var desks []*desk
	var jobs []job
	for i, prepare := range workloads {
		d := &desk{lab: l, dir: filepath.Join(l.root, r.name, []string{"ours", "theirs"}[i])}
		d.check(os.MkdirAll(d.dir, 0o700))
		desks, jobs = append(desks, d), append(jobs, prepare(d))
		for _, cleanup := range d.cleanup {
			defer cleanup()
		}
		if d.err != nil {
			return nil, nil, d.err
		}
	}
	samples := make([][]sample, len(jobs))
	for range 1 + runs {
		for i, j := range jobs {
			s, err := desks[i].time(j)
			if err != nil {
				return nil, nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	if len(jobs) > 1 {
		theirs = medians(samples[1][1:])
	}
	return medians(samples[0][1:]), theirs, nil
}

func medians(samples []sample) *sample {
	return &sample{
		Wall: median(samples, func(s sample) time.Duration { return s.Wall }),
		CPU:  median(samples, func(s sample) time.Duration { return s.CPU }),
		Turn: median(samples, func(s sample) time.Duration { return s.Turn }),
		Peak: median(samples, func(s sample) int64 { return s.Peak }),
	}
}

func median[T ~int64](samples []sample, figure func(sample) T) T {
	figures := make([]T, len(samples))
	for i, s := range samples {
		figures[i] = figure(s)
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

// prints is the check of a job whose whole output is known.
func prints(want string) func(stdout, stderr string) error {
	return func(stdout, _ string) error {
		if got := strings.TrimSpace(stdout); got != want {
			return fmt.Errorf("it printed %.300q, and not %.300q", got, want)
		}
		return nil
	}
}
