package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/internal/project/program"
	"ax/tools"
)

// Failure is one thing that a build, a test or a linter found.
type Failure struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Test    string `json:"test"`
	Message string `json:"message"`
	Old     bool   `json:"old" doc:"With compare: it was there before the run began"`
}

func (f Failure) String() string {
	place := f.File
	if f.File != "" && f.Line > 0 {
		place = fmt.Sprint(f.File, ":", f.Line)
	}
	return strings.Join(slices.DeleteFunc([]string{place, f.Test, f.Message}, func(part string) bool { return part == "" }), ": ")
}

// Outcome is what came of one command.
type Outcome struct {
	Failures []Failure // none if it succeeded
	Tests    int       // how many passed, where the runner says
	Empty    bool      // the runner found no test
}

// Run runs a command of the project's. Its error means that the command could not run, not that it failed.
func (p *Project) Run(ctx context.Context, call *tools.Call, command program.Command, limit time.Duration) (Outcome, error) {
	late := fmt.Errorf("`%s` did not end within %s", command, limit)
	timed, cancel := context.WithTimeoutCause(ctx, limit, late)
	defer cancel()
	output, err := command.Run(timed, call)
	if err != nil && !errors.Is(err, late) {
		return Outcome{}, err
	}
	printed := patterns().escapes.ReplaceAllString(output.Stdout, "")
	r := reader{project: p, call: call, ctx: ctx}
	printed = r.read(printed)
	outcome := Outcome{Tests: r.passed}
	if r.passed+len(r.failures) == 0 && !patterns().someTests.MatchString(printed) {
		outcome.Empty = patterns().noTests.MatchString(printed) || p.Kind == "dotnet" && output.Status == 0
	}
	switch {
	case err != nil:
		outcome.Failures, outcome.Empty = append(r.failures, Failure{Message: late.Error()}), false
	case output.Status == 0 || outcome.Empty && output.Status == map[string]int{"python": 5, "node": 1}[p.Kind]:
	case len(r.failures) > 0:
		outcome.Failures = r.failures
	case output.Status == 127 || patterns().unavailable.MatchString(printed):
		return Outcome{}, fmt.Errorf("`%s` lacks a program or a package that it could not fetch: %s", command, tail(printed, 4))
	default:
		printed = strings.ReplaceAll(printed, call.Dir+string(filepath.Separator), "")
		outcome.Failures, outcome.Empty = []Failure{{Message: cmp.Or(tail(printed, 15), fmt.Sprint("exit status ", output.Status))}}, false
	}
	return outcome, nil
}

func tail(printed string, count int) string {
	lines := slices.DeleteFunc(strings.Split(printed, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return shorten(strings.Join(lines[max(0, len(lines)-count):], "\n"), 1500)
}

func shorten(text string, limit int) string {
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit], "") + "…"
	}
	return text
}
