package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// size scales every input of the sweep. See [newOffice].
type size int

const (
	small   size = 1
	usual   size = 100
	tenfold size = 1000
)

const (
	// steepGrowth is well past the 10 that ten times the input should cost, as each figure is of one run.
	steepGrowth = 20
	// noise is the least CPU time that the usual input is taken to cost.
	noise = 5 * time.Millisecond
)

// swept is a line of the sweep's table.
type swept struct {
	name    string
	samples map[string]map[size]sample // by route
	own     string                     // the route whose CPU time and memory are shown
}

func (s *swept) add(route string, n size, taken sample) {
	if s.samples[route] == nil {
		s.samples[route] = map[size]sample{}
	}
	s.samples[route][n] = taken
}

func (s *swept) worst() (longest time.Duration) {
	for _, bySize := range s.samples {
		longest = max(longest, bySize[tenfold].Wall)
	}
	return longest
}

// growth is what the tenfold input costs against the usual one, in CPU time beyond that of the small one.
func (s *swept) growth() float64 {
	own := s.samples[s.own]
	return max(0, float64(own[tenfold].CPU-own[small].CPU)/float64(max(noise, own[usual].CPU-own[small].CPU)))
}

// sweep times every tool by every route, and every command.
func (l *lab) sweep(filter *regexp.Regexp, top int) error {
	if err := l.checkCoverage(); err != nil {
		return err
	}
	lines := map[string]*swept{}
	var failures []error
	record := func(name, own, route string, n size, taken sample, err error) {
		if err != nil {
			failures = append(failures, fmt.Errorf("%s, by %s at size %d: %.600s", name, route, n, strings.TrimSpace(err.Error())))
			return
		}
		if lines[name] == nil {
			lines[name] = &swept{name, map[string]map[size]sample{}, own}
		}
		lines[name].add(route, n, taken)
	}
	for _, n := range []size{small, usual, tenfold} {
		fmt.Fprintln(os.Stderr, "Sweeping at size", n)
		err := l.inOffice(n, func(o *office) {
			for _, c := range toolCases() {
				for _, r := range routes {
					if !filter.MatchString(c.tool) || n == usual && r.name != byPlaybook {
						continue
					}
					if taken, err := o.call(c, r); !errors.Is(err, errNoWay) {
						record(c.tool, byPlaybook, r.name, n, taken, err)
					}
				}
			}
			for _, c := range commandCases() {
				if name := "ax " + c.name; filter.MatchString(name) {
					taken, err := o.runCommand(c)
					record(name, byCLI, byCLI, n, taken, err)
				}
			}
		})
		if err != nil {
			return errors.Join(append(failures, err)...)
		}
	}
	if len(lines)+len(failures) == 0 {
		return fmt.Errorf("no tool or command matches %q", filter)
	}
	printSweep(slices.Collect(maps.Values(lines)), top)
	return errors.Join(failures...)
}

// printSweep puts first what grows too fast, and then the slowest.
func printSweep(lines []*swept, top int) {
	slices.SortFunc(lines, func(a, b *swept) int {
		return cmp.Or(cmp.Compare(max(b.growth(), steepGrowth), max(a.growth(), steepGrowth)), cmp.Compare(b.worst(), a.worst()))
	})
	fmt.Print("Milliseconds of one call: on a small input / on ten times the usual one. Growth is the CPU time that the tenfold input\n" +
		"adds, against what the usual one adds; 10 is linear. It, the CPU time and the memory are a playbook's, or the command's.\n\n" +
		"| What | CLI | Playbook | API | MCP | CPU | MB | Growth |\n|---|---|---|---|---|---|---|---|\n")
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.0f", d.Seconds()*1000) }
	for i, s := range lines {
		if i == top && top > 0 {
			fmt.Printf("\n%d more took at most %s each.\n", len(lines)-i, duration(s.worst()))
			break
		}
		fmt.Print("| ", s.name)
		for _, r := range routes {
			figures := []string{"–", "–"}
			for j, n := range []size{small, tenfold} {
				if taken, ran := s.samples[r.name][n]; ran {
					figures[j] = milliseconds(taken.Wall)
				}
			}
			fmt.Print(" | ", strings.Replace(strings.Join(figures, " / "), "– / –", "–", 1))
		}
		own, growth := s.samples[s.own][tenfold], fmt.Sprintf("%.0f", s.growth())
		if s.growth() > steepGrowth {
			growth = "**" + growth + "**"
		}
		fmt.Printf(" | %s | %d | %s |\n", milliseconds(own.CPU), own.Peak/megabyte, growth)
	}
	fmt.Print("\nA dash: the tool needs a run's earlier steps or a playbook, or its arguments are too long for a command line. Not timed:\n\n")
	for _, reason := range slices.Sorted(maps.Keys(unswept)) {
		fmt.Printf("- %s: %s\n", strings.Join(unswept[reason], ", "), reason)
	}
}

// unswept is the tools and commands that have no case, by the reason.
var unswept = map[string][]string{
	"they need a desktop, and would act on the user's": {"clipboard", "large_type", "notify", "open_item"},
	"they wait for a person":                           {"ask_user", "draft_confirm", "launcher_pick"},
	"they change what starts at login":                 {"ax serve install", "ax serve uninstall"},
	"the temporal rows time it, with its server":       {"ax worker"},
	"the MCP column times it":                          {"ax mcp"},
	"the CLI column times it":                          {"ax tool"},
}

// checkCoverage holds the cases to the tools and commands that ax says it has.
func (l *lab) checkCoverage() error {
	d := &desk{lab: l, dir: l.root}
	listed, err := d.command([]string{l.ax, "tools", "--json"}).Output()
	var tools []struct{ Name string }
	d.check(cmp.Or(err, json.Unmarshal(listed, &tools)))
	present := d.commandsUnder("")
	for _, tool := range tools {
		present = append(present, tool.Name)
	}
	covered := slices.Concat(slices.Collect(maps.Values(unswept))...)
	for _, c := range toolCases() {
		covered = append(covered, c.tool)
	}
	for _, c := range commandCases() {
		covered = append(covered, "ax "+c.name)
	}
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
	}
	if missing := without(present, covered); len(missing) > 0 {
		d.check(fmt.Errorf("the sweep has neither a case nor a reason for: %s", strings.Join(missing, ", ")))
	}
	if stale := without(covered, present); len(stale) > 0 {
		d.check(fmt.Errorf("the sweep names what ax does not have: %s", strings.Join(stale, ", ")))
	}
	return d.err
}

// commandsUnder reads the help of a command, and of each that it lists.
func (d *desk) commandsUnder(parent string) (names []string) {
	help, err := d.command(append(append([]string{d.ax}, strings.Fields(parent)...), "--help")).Output()
	d.check(err)
	listing := false
	for line := range strings.Lines(string(help)) {
		words := strings.Fields(line)
		if !strings.HasPrefix(line, "  ") {
			listing = strings.HasSuffix(line, "Commands:\n") || parent == "" && strings.HasSuffix(line, ":\n") && words[0] != "Usage:" && words[0] != "Flags:"
		} else if listing && words[0] != "help" && words[0] != "completion" { // cobra's own
			name := strings.TrimSpace(parent + " " + words[0])
			names = append(append(names, "ax "+name), d.commandsUnder(name)...)
		}
	}
	return names
}
