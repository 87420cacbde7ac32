//go:build unix

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const killMark = "killed"

var (
	crashRounds = flag.Int("crash.rounds", 12, "how many runs TestCrash kills its way through")
	crashSeed   = flag.Int("crash.seed", 1, "the seed of TestCrash's first run")
)

// TestCrash kills runs at random points, resumes them, and compares what they did with an unbroken run.
func TestCrash(t *testing.T) {
	t.Parallel()
	unbroken := newOrdeal(t, nil)
	outputs := unbroken.finish().Outputs
	lanes := unbroken.lanes()
	if want := `{"counts":[1,2,3,4],"items":[{"all":[1,"fine","about-item1"]},`; !strings.HasPrefix(string(outputs), want) {
		t.Fatalf("the unbroken run gave %s", outputs)
	}
	if entries := strings.Count(unbroken.read("ledger"), "\n"); entries != 51 {
		t.Fatalf("the unbroken run made %d entries:\n%s", entries, unbroken.read("ledger"))
	}
	seed, rounds, tally := *crashSeed, *crashRounds, map[string]int{}
	if testing.Short() {
		rounds = 4
	}
	for round := range rounds {
		t.Run(fmt.Sprint("seed", seed+round), func(t *testing.T) {
			o := newOrdeal(t, rand.New(rand.NewPCG(uint64(seed+round), 0)))
			o.tally, o.lifetime = tally, unbroken.lifetime
			defer func() {
				if t.Failed() {
					t.Logf("the commands:\n%s\nthe ledger:\n%s", strings.Join(o.commands, "\n"), o.read("ledger"))
				}
			}()
			last := o.finish()
			if diff := cmp.Diff(lanes, o.lanes()); diff != "" {
				t.Errorf("work was lost (-) or repeated (+):\n%s", diff)
			}
			last.hasOutputs(t, string(outputs))
		})
	}
	if t.Log(tally); tally[killMark] == 0 {
		t.Error("no process was killed")
	}
}

// ordeal is one run, seen through by a person who knows only what ax prints and what the ledger says.
type ordeal struct {
	*desk
	random   *rand.Rand    // nil if nothing is killed
	lifetime time.Duration // of the shortest process of an unbroken run
	commands []string
	tally    map[string]int
}

func newOrdeal(t *testing.T, random *rand.Rand) *ordeal {
	o := &ordeal{desk: newDesk(t, crashFiles()), random: random, lifetime: patience, tally: map[string]int{}}
	o.model = o.crashModel
	return o
}

func (o *ordeal) finish() ending {
	play, resume := []string{"play", "main.yaml"}, []string{"resume", "last"}
	for args := play; len(o.commands) < 500; {
		e := o.session(args)
		switch {
		case e.code == 0:
			return e
		case e.code < 0:
			args = resume
		case len(e.Doubts) > 0 && e.code == 3:
			args = o.judge(e)
		case len(e.Questions) > 0 && e.code == 3:
			args = []string{"answer", e.Run, "yes"}
		case strings.Contains(e.stderr, "there is no run yet") && len(o.lanes()) == 0:
			args = play
		default:
			o.t.Fatalf("ax %v: exit code %d\n%s", args, e.code, e.stderr)
		}
	}
	o.t.Fatal("the run does not end")
	return ending{}
}

// session runs one command, and most often kills it: as it starts or replays, or soon after it has made a few entries.
func (o *ordeal) session(args []string) ending {
	entries := func() int { return strings.Count(o.read("ledger"), "\n") }
	before, began := entries(), time.Now()
	p := o.ax(args...)
	if o.random != nil {
		more, delay := 1+o.random.IntN(6), o.random.Int64N(int64(time.Millisecond))
		if o.random.IntN(4) == 0 {
			more, delay = 0, o.random.Int64N(int64(o.lifetime))
		}
		o.await("progress", func() bool { return isClosed(p.exited) || entries() >= before+more })
		time.Sleep(time.Duration(delay))
		p.signal(os.Kill)
	}
	e := p.wait()
	if p.awaitDescendants(); e.code < 0 {
		o.note(killMark)
		o.tally[killMark]++
	} else if o.random == nil {
		o.lifetime = min(o.lifetime, time.Since(began))
	}
	o.commands = append(o.commands, fmt.Sprintf("%v → %d %v", args, e.code, e.Doubts))
	return e
}

// judge looks in the ledger for the steps in doubt. It skips those that got there, and redoes those that did not.
func (o *ordeal) judge(e ending) []string {
	ledger := strings.Split(o.read("ledger"), "\n")
	var done []string
	for _, doubt := range e.Doubts {
		entry := regexp.MustCompile(`(?:echo|mark\.sh) (\S+ \S+)`).FindStringSubmatch(doubt.What)
		if entry == nil || strings.Contains(entry[1], " again") {
			o.t.Fatalf("this step should never be in doubt: %v", doubt)
		}
		if slices.Contains(ledger, entry[1]) {
			o.expectKillAfter(entry[1], ledger)
			done = append(done, "--id", doubt.State)
		}
	}
	choice, args := "skip some", append([]string{"--skip"}, done...)
	switch len(done) / 2 {
	case 0:
		choice, args = "redo", []string{"--redo"}
	case len(e.Doubts):
		choice, args = "skip", []string{"--skip"}
	}
	o.tally[choice]++
	return append([]string{"resume", e.Run}, args...)
}

// expectKillAfter fails unless a step was under way at a kill. One that its lane has gone past had finished.
func (o *ordeal) expectKillAfter(entry string, ledger []string) {
	lane, _, _ := strings.Cut(entry, " ")
	later := ledger[slices.Index(ledger, entry)+1:]
	if !slices.Contains(later, killMark) || slices.ContainsFunc(later, func(line string) bool { return strings.HasPrefix(line, lane+" ") }) {
		o.t.Fatalf("%q had finished, and yet is in doubt", entry)
	}
}

// lanes sorts the ledger by lane. It leaves out the one repeat that is allowed:
// a model call or an idempotent step that was the last thing in its lane at a kill.
func (o *ordeal) lanes() map[string][]string {
	lanes, cutShort := map[string][]string{}, map[string]string{}
	for line := range strings.Lines(o.read("ledger")) {
		lane, entry, _ := strings.Cut(strings.TrimSpace(line), " ")
		if lane == killMark {
			for name, entries := range lanes {
				cutShort[name] = entries[len(entries)-1]
			}
			continue
		}
		if cutShort[lane] != entry || !strings.HasPrefix(entry, "again") {
			lanes[lane] = append(lanes[lane], entry)
		}
		delete(cutShort, lane)
	}
	return lanes
}
