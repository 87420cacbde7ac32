//go:build linux

// Command window times the launcher from its hotkey to its painted window, beside an empty Wails window,
// and measures what ax-desktop uses while it is hidden.
//
//	e2e/desktop.sh && go run ./bench/window [-runs N] [-idle DURATION]
//
// Both run on one private X display, and take turns. The clock starts as the keys go to the X server,
// and stops when a strip of the screen is, pixel for pixel, what it is once the window has come to rest.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ax/e2e/session"
)

const (
	target   = 1.3
	rest     = 400 * time.Millisecond
	patience = 20 * time.Second
)

// strip is a part of the screen that both windows cover, and where the launcher has icons and text.
var strip = image.Rect(0, 0, 160, 40).Add(image.Pt(session.Width/2-360, session.Height/2-140))

func main() {
	runs := flag.Int("runs", 15, "timed showings of each window")
	idle := flag.Duration("idle", 15*time.Second, "how long to watch the hidden launcher")
	flag.Parse()
	if err := bench(max(1, *runs), *idle); err != nil {
		fmt.Fprintln(os.Stderr, "window:", err)
		os.Exit(1)
	}
}

// side is a program with its key, and the look of its window.
type side struct {
	pkg     string
	key     rune
	group   int
	painted []byte
	times   []time.Duration
	cpu     time.Duration // the mean of a showing
}

func bench(runs int, idle time.Duration) error {
	desk, err := session.Start()
	if err != nil {
		return err
	}
	defer desk.Close()
	desk.Env = append(desk.Env, "OLLAMA_HOST="+os.Getenv("OLLAMA_HOST"))
	x, err := desk.Screen()
	if err != nil {
		return err
	}
	defer x.Close()
	if err := furnish(desk); err != nil {
		return err
	}
	ours, theirs := &side{pkg: "ax/cmd/ax-desktop", key: ' '}, &side{pkg: "ax/bench/window/empty", key: 'e'}
	bare := x.Pixels(strip)
	for _, s := range []*side{ours, theirs} {
		if err := s.start(desk, x, bare); err != nil {
			return fmt.Errorf("%s: %w\n%s", s.pkg, err, desk.Log())
		}
	}
	for range runs {
		for _, s := range []*side{ours, theirs} {
			before := cpuTime(s.group)
			took, err := pressUntil(x, s.key, s.painted)
			if err != nil {
				return fmt.Errorf("%s: %w", s.pkg, err)
			}
			s.times, s.cpu = append(s.times, took), s.cpu+(cpuTime(s.group)-before)/time.Duration(runs)
			time.Sleep(rest)
			if _, err := pressUntil(x, s.key, bare); err != nil {
				return fmt.Errorf("%s: %w", s.pkg, err)
			}
			time.Sleep(rest)
		}
	}
	before := cpuTime(ours.group)
	time.Sleep(idle)
	share := 100 * float64(cpuTime(ours.group)-before) / float64(idle)
	ratio := float64(ours.median()) / float64(theirs.median())
	verdict := map[bool]string{true: "met", false: "**missed**"}
	fmt.Printf("Medians of %d showings, under Xvfb. In brackets: the least, and the CPU time.\n\n| Work | ax | An empty Wails window | Target | Result |\n|---|---|---|---|---|\n", runs)
	fmt.Printf("| hotkey to painted window | %s, %.2fx | %s | at most %gx | %s |\n", ours, ratio, theirs, target, verdict[ratio <= target])
	fmt.Printf("| CPU while hidden for %s, with the web view's processes | %.2f%% | – | under 1%% | %s |\n", idle, share, verdict[share < 1])
	return nil
}

// furnish fills the launcher's window with rows, and gives its index something to keep.
func furnish(desk *session.Session) (err error) {
	for i := range 12 {
		err = errors.Join(err, desk.Write(fmt.Sprintf(".config/ax/playbooks/report-%d.yaml", i), "description: Sum up the week\nstates:\n  sum:\n    run: echo done\n"))
	}
	for i := range 2000 {
		err = errors.Join(err, desk.Write(fmt.Sprintf("Documents/%d/report %d.txt", i%100, i), ""))
	}
	return err
}

// start launches the program, and learns how its window looks at rest. It leaves it hidden.
func (s *side) start(desk *session.Session, x *session.Screen, bare []byte) error {
	program, err := session.Build(desk.Dir, s.pkg)
	if err != nil {
		return err
	}
	command, err := desk.Launch(program, "--background")
	if err != nil {
		return err
	}
	s.group = command.Process.Pid
	for deadline := time.Now().Add(3 * patience); bytes.Equal(x.Pixels(strip), bare); time.Sleep(2 * time.Second) {
		if time.Now().After(deadline) {
			return errors.New("no window came")
		}
		x.PressAlt(s.key)
	}
	for latest := x.Pixels(strip); !bytes.Equal(latest, s.painted); latest = x.Pixels(strip) {
		s.painted = latest
		time.Sleep(2 * time.Second)
	}
	_, err = pressUntil(x, s.key, bare)
	return err
}

func pressUntil(x *session.Screen, key rune, want []byte) (time.Duration, error) {
	began := time.Now()
	for x.PressAlt(key); !bytes.Equal(x.Pixels(strip), want); time.Sleep(500 * time.Microsecond) {
		if time.Since(began) > patience {
			return 0, errors.New("the screen never came to look as it should")
		}
	}
	return time.Since(began), nil
}

func (s *side) String() string {
	return fmt.Sprintf("%s (%s, %s)", s.median(), slices.Min(s.times).Round(time.Millisecond), s.cpu.Round(time.Millisecond))
}

func (s *side) median() time.Duration {
	return slices.Sorted(slices.Values(s.times))[len(s.times)/2].Round(100 * time.Microsecond)
}

// cpuTime is what the processes of a group have used so far, with their children that have ended.
func cpuTime(group int) (used time.Duration) {
	const tick = 10 * time.Millisecond
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		// After the name come the state, the parent and the group; the four times are the 12th to the 15th.
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 14 && fields[2] == strconv.Itoa(group) {
			for _, field := range fields[11:15] {
				ticks, _ := strconv.Atoi(field)
				used += time.Duration(ticks) * tick
			}
		}
	}
	return used
}
