// Command bench times ax beside its peers, and prints a Markdown table.
//
//	go run ./bench [-python PATH] [-runs N] [-only REGEXP] [-ax PATH] [-keep]
//	go run ./bench -sweep [-top N] [-only REGEXP] [-ax PATH] [-keep]
//
// Every figure is of a whole process, with the journal on and the defaults as
// shipped. The two sides of a row take turns, and each run's result is checked.
// To add a row, add an entry to [rows].
//
// The sweep times every tool and every command of ax alone, to find what is slow or grows
// faster than its input. It fails if one has no entry in [toolCases], [commandCases] or [unswept].
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == stopwatchArgument {
		os.Exit(stopwatch(os.Args[2], os.Args[3:]))
	}
	var o options
	flag.StringVar(&o.python, "python", "python3", "the Python that has LangGraph, pandas, openpyxl, python-docx and python-pptx")
	flag.StringVar(&o.ax, "ax", "", "time this `program`, and do not build one")
	flag.IntVar(&o.runs, "runs", 7, "timed runs of each side, after one to warm up")
	flag.StringVar(&o.only, "only", "", "run only the rows whose names match this `regexp`")
	flag.BoolVar(&o.keep, "keep", false, "keep the folder of workloads, to profile them")
	flag.BoolVar(&o.sweep, "sweep", false, "time every tool and command, through every interface")
	flag.IntVar(&o.top, "top", 30, "the lines of the sweep to print; 0 for all")
	flag.Parse()
	if err := bench(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type options struct {
	python, ax, only string
	runs, top        int
	keep, sweep      bool
}

func bench(o options) error {
	filter, err := regexp.Compile(o.only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool { return !filter.MatchString(r.name) })
	if len(chosen) == 0 && !o.sweep {
		var names []string
		for _, r := range rows() {
			names = append(names, r.name)
		}
		return fmt.Errorf("no row matches %q: the rows are %v", o.only, names)
	}
	if o.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	root, err := os.MkdirTemp("", "ax-bench-")
	if err != nil {
		return err
	}
	if o.keep {
		fmt.Fprintln(os.Stderr, "The workloads are in", root)
	} else {
		defer os.RemoveAll(root)
	}
	l, err := newLab(root, o.ax, o.python)
	if err != nil {
		return err
	}
	if o.sweep {
		return l.sweep(filter, o.top)
	}
	printHeading(o.runs)
	var failures []error
	for _, r := range chosen {
		if err := l.printRow(r, o.runs); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	fmt.Println()
	for _, note := range l.notes {
		fmt.Println("-", note)
	}
	return errors.Join(failures...)
}

func (l *lab) printRow(r row, runs int) error {
	switch {
	case slices.ContainsFunc(r.needs, func(p *peer) bool { return !l.has(p) }):
		printCells(r.name, r.lines[0].work, "", "", "", "", "", "skipped")
		return nil
	case r.apart != nil:
		return r.apart(l, r)
	}
	ours, theirs, err := l.measure(r, runs)
	for i := 0; i < len(r.lines) && err == nil; i++ {
		printLine(r, r.lines[i], ours, theirs)
	}
	return err
}
