package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"time"
)

// target is a goal for a line.
type target struct {
	text      string
	met       func(ours, theirs *sample) bool
	needsPeer bool
	ofMemory  bool
}

func faster(times float64) target {
	return target{fmt.Sprintf("%gx faster", times), func(ours, theirs *sample) bool { return ratio(theirs, ours) >= times }, true, false}
}

func atMost(times float64) target {
	return target{fmt.Sprintf("at most %gx the time", times), func(ours, theirs *sample) bool { return ratio(ours, theirs) <= times }, true, false}
}

// aboutTenfold is for ten times the work.
func aboutTenfold() target { return atMost(12) }

func timeUnder(limit time.Duration) target {
	return target{"under " + duration(limit), func(ours, _ *sample) bool { return ours.Wall < limit }, false, false}
}

func memoryUnder(limit int64) target {
	return target{fmt.Sprintf("under %d MB", limit), func(ours, _ *sample) bool { return ours.Peak < limit*megabyte }, false, true}
}

func lessMemory() target {
	return target{"less memory", func(ours, theirs *sample) bool { return ours.Peak < theirs.Peak }, true, true}
}

const megabyte = 1_000_000

func ratio(a, b *sample) float64 { return float64(a.Wall) / float64(b.Wall) }

func printHeading(runs int) {
	fmt.Printf("Medians of %d runs on %s/%s, %d cores, %s. In brackets: CPU time, peak memory.\n\n",
		runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Println("| Row | Work | ax | Against | Its time | ax is | Target | Result |\n|---|---|---|---|---|---|---|---|")
}

// printLine prints one line. If the peer is missing, theirs is nil.
func printLine(r row, l line, ours, theirs *sample) {
	if l.perTurn {
		ours = &sample{Wall: ours.Turn}
		if theirs != nil {
			theirs = &sample{Wall: cmp.Or(theirs.Turn, theirs.Wall)}
		}
	}
	var against, figures, comparison string
	switch {
	case r.peer != nil && theirs == nil:
		against, figures = r.peer.name, "not installed"
	case r.peer != nil && ours.Wall <= theirs.Wall:
		against, figures, comparison = r.peer.name, theirs.String(), fmt.Sprintf("%.2fx faster", ratio(theirs, ours))
	case r.peer != nil:
		against, figures, comparison = r.peer.name, theirs.String(), fmt.Sprintf("%.2fx slower", ratio(ours, theirs))
	case theirs != nil:
		against, figures, comparison = "ax", theirs.String(), fmt.Sprintf("%.2fx the time", ratio(ours, theirs))
	}
	var goals, verdicts []string
	for _, t := range l.targets {
		goals, verdicts = append(goals, t.text), append(verdicts, t.verdict(ours, theirs))
	}
	printCells(r.name, l.work, ours.String(), against, figures, comparison, strings.Join(goals, "; "), strings.Join(verdicts, "; "))
}

func printCells(cells ...string) {
	for _, cell := range cells {
		fmt.Print("| ", cmp.Or(cell, "–"), " ")
	}
	fmt.Println("|")
}

func (t target) verdict(ours, theirs *sample) string {
	switch {
	case t.needsPeer && theirs == nil, t.ofMemory && ours.Peak == 0:
		return "not measured"
	case t.met(ours, theirs):
		return "met"
	}
	return "**missed**"
}

func (s *sample) String() string {
	switch {
	case s.Peak > 0:
		return fmt.Sprintf("%s (%s, %d MB)", duration(s.Wall), duration(s.CPU), s.Peak/megabyte)
	case s.CPU > 0:
		return fmt.Sprintf("%s (%s)", duration(s.Wall), duration(s.CPU))
	}
	return duration(s.Wall)
}

func duration(d time.Duration) string {
	if d >= 999*time.Millisecond {
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}
