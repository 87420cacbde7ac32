// Command bench times ax beside its peers, and prints a Markdown table.
//
//	go run ./bench [-python PATH] [-runs N] [-only REGEXP] [-keep]
//
// Every figure is of a whole process, with the journal on and the defaults as
// shipped. The two sides of a row take turns, and each run's result is checked.
// To add a row, add an entry to [rows].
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
	python := flag.String("python", "python3", "the Python that has LangGraph, pandas, openpyxl, python-docx and python-pptx")
	runs := flag.Int("runs", 7, "timed runs of each side, after one to warm up")
	only := flag.String("only", "", "run only the rows whose names match this `regexp`")
	keep := flag.Bool("keep", false, "keep the folder of workloads, to profile them")
	flag.Parse()
	if err := bench(*python, *only, *runs, *keep); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(python, only string, runs int, keep bool) error {
	filter, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(rows(), func(r row) bool { return !filter.MatchString(r.name) })
	if len(chosen) == 0 {
		var names []string
		for _, r := range rows() {
			names = append(names, r.name)
		}
		return fmt.Errorf("no row matches %q: the rows are %v", only, names)
	}
	if runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	root, err := os.MkdirTemp("", "ax-bench-")
	if err != nil {
		return err
	}
	if keep {
		fmt.Fprintln(os.Stderr, "The workloads are in", root)
	} else {
		defer os.RemoveAll(root)
	}
	l, err := newLab(root, python)
	if err != nil {
		return err
	}
	printHeading(runs)
	var failures []error
	for _, r := range chosen {
		ours, theirs, err := l.measure(r, runs)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, err))
			continue
		}
		for _, line := range r.lines {
			printLine(r, line, ours, theirs)
		}
	}
	fmt.Println()
	for _, note := range l.notes {
		fmt.Println("-", note)
	}
	return errors.Join(failures...)
}
