package code

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"ax/engine/failure"
	"ax/internal/project"
	"ax/internal/project/program"
	"ax/internal/undo"
	"ax/tools"
)

type buildArgs struct {
	Path    string        `json:"path" path:"read" default:"."`
	Compare bool          `json:"compare,omitempty" doc:"mark failures that predate this run"`
	Timeout time.Duration `json:"timeout" default:"10m"`
}

type testArgs struct {
	buildArgs
	Filter string `json:"filter,omitempty" doc:"a test's name"`
}

func (a buildArgs) full() testArgs { return testArgs{buildArgs: a} }
func (a testArgs) full() testArgs  { return a }

type taskResult struct {
	Passed   bool              `json:"passed"`
	Command  string            `json:"command" doc:"Empty if there was nothing to run"`
	Tests    int               `json:"tests" doc:"How many passed, where the runner says"`
	Failures []project.Failure `json:"failures"`
	Earlier  []project.Failure `json:"earlier" doc:"With compare: what failed before the run began"`
	Notes    []string          `json:"notes" doc:"What could not be done"`
	Text     string            `json:"text"`
}

// job is a project's command for a task.
type job struct {
	*project.Project
	command program.Command
}

func taskTool[A interface{ full() testArgs }](s Session, name string, task project.Task, description string) *tools.Tool {
	tool := tools.New(spec(name, tools.Dangerous, description), func(ctx context.Context, call *tools.Call, args A) (*taskResult, error) {
		return s.runTask(ctx, call, task, args.full())
	})
	tool.Subject = field("path")
	tool.Preview = tools.PreviewWith(func(ctx context.Context, call *tools.Call, args A) (tools.Preview, error) {
		return previewTask(ctx, call, task, args.full())
	})
	return tool
}

func previewTask(ctx context.Context, call *tools.Call, task project.Task, args testArgs) (tools.Preview, error) {
	jobs, err := jobsFor(ctx, call, task, args)
	var lines []string
	for _, j := range jobs {
		if lines = append(lines, j.command.String()); j.Dir != call.Dir {
			lines[len(lines)-1] += "  # in " + call.Rel(j.Dir)
		}
	}
	if args.Compare {
		lines = append(lines, "# and, if that fails, again in a copy of the earlier files")
	}
	return tools.Preview{Text: strings.Join(lines, "\n")}, err
}

func jobsFor(ctx context.Context, call *tools.Call, task project.Task, args testArgs) (jobs []job, err error) {
	if strings.HasPrefix(args.Filter, "-") || args.Timeout < 0 {
		return nil, failure.New(failure.Input, "filter is a test's name, not an option, and timeout is a time such as 90s")
	}
	if _, err := call.Stat(args.Path); err != nil {
		return nil, err
	}
	found := project.Around(call, args.Path)
	if len(found) == 0 {
		return nil, noProject(ctx, call, args.Path)
	}
	for _, p := range found {
		if command, ok := p.Command(task, args.Filter); ok {
			jobs = append(jobs, job{p, command})
		}
	}
	if len(jobs) == 0 && task != project.Build && task != project.Test {
		return nil, fmt.Errorf("this %s project has no %s tool set up or installed", found[0].Kind, task)
	}
	return jobs, nil
}

func noProject(ctx context.Context, call *tools.Call, path string) error {
	advice := "Use process to run its own commands"
	sources, _, _ := project.Walk(ctx, call, call.Locate(path))
	var below []string
	for _, p := range project.Under(call, path, sources) {
		below = append(below, call.Rel(p.Dir))
		advice = "Give as path one of: " + strings.Join(firstOf(slices.Compact(below), 10), ", ")
	}
	return failure.New(failure.Input, "%q is not in a Go, Node, Python, Rust, .NET, Maven or Gradle project. %s", call.Rel(path), advice)
}

func (s Session) runTask(ctx context.Context, call *tools.Call, task project.Task, args testArgs) (*taskResult, error) {
	jobs, err := jobsFor(ctx, call, task, args)
	if err != nil {
		return nil, err
	}
	result, empty := &taskResult{}, task == project.Test
	var commands []string
	for _, j := range jobs {
		outcome, err := j.Run(ctx, call, j.command, args.Timeout)
		if errors.Is(err, program.ErrMissing) && len(result.Notes) < len(jobs)-1 {
			result.Notes = append(result.Notes, fmt.Sprintf("The %s part was not run: %v.", j.Kind, err))
			continue
		} else if err != nil {
			return nil, err
		}
		if len(outcome.Failures) > 0 && args.Compare {
			earlier, err := s.earlierFailures(ctx, call, j, args.Timeout)
			if err != nil {
				result.Notes = append(result.Notes, fmt.Sprintf("Whether this failed before the run is not known: %v.", err))
			}
			project.MarkOld(outcome.Failures, earlier)
			result.Earlier = append(result.Earlier, earlier...)
		}
		commands, empty = append(commands, j.command.String()), empty && outcome.Empty
		result.Failures, result.Tests = append(result.Failures, outcome.Failures...), result.Tests+outcome.Tests
	}
	result.Command, result.Passed = strings.Join(commands, "; "), len(result.Failures) == 0 && !empty
	result.Text = strings.Join(slices.Concat(result.summary(task), result.Notes), "\n")
	return result, context.Cause(ctx)
}

func (s Session) earlierFailures(ctx context.Context, call *tools.Call, j job, limit time.Duration) ([]project.Failure, error) {
	since, rewind, err := s.history(call)
	if err != nil {
		return nil, err
	}
	return j.Earlier(ctx, call, j.command, limit, since, rewind)
}

// history gives the files as they were when the run began.
func (s Session) history(call *tools.Call) (since time.Time, rewind project.Rewind, err error) {
	if s.Started().IsZero() {
		return since, nil, errors.New("this call is outside any run")
	}
	since = project.Began(call.Dir, s.Started())
	return since, func(ctx context.Context, changed []string, into string) error {
		here := &tools.Call{Dir: tools.Follow(call.Dir)}
		saved, err := undo.Earlier(ctx, here.Dir, since)
		if err != nil {
			return err
		}
		known := map[string]bool{}
		for _, file := range saved {
			known[here.Rel(file.Path)] = true
		}
		// What a command changed has no saved copy, and only git may know it.
		unsaved := slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return known[name] })
		if repo, missing := s.open(call); missing == nil {
			repo.Wary = true
			err = repo.Rewind(since)(ctx, unsaved, into)
		} else if len(unsaved) > 0 {
			err = fmt.Errorf("there is no earlier copy of %s", unsaved[0])
		}
		if err != nil {
			return err
		}
		target, err := os.OpenRoot(into)
		if err != nil {
			return err
		}
		defer target.Close()
		for _, file := range saved {
			if name := here.Rel(file.Path); file.Content != nil {
				err = errors.Join(err, target.MkdirAll(path.Dir(name), 0o777), target.WriteFile(name, file.Content, file.Mode))
			}
		}
		return err
	}, nil
}

func (r *taskResult) summary(task project.Task) []string {
	switch {
	case r.Command == "" && task == project.Build:
		return []string{"Nothing to build."}
	case r.Passed && r.Tests > 0:
		return []string{counted(r.Tests, "test") + " passed."}
	case r.Passed:
		return []string{"Passed: " + r.Command}
	case len(r.Failures) == 0:
		return []string{"No tests were found."}
	}
	var lines []string
	for _, f := range r.Failures {
		if lines = append(lines, f.String()); f.Old {
			lines[len(lines)-1] += " (it failed before this run too)"
		}
	}
	return append([]string{fmt.Sprintf("%s from %s", counted(len(lines), "failure"), r.Command)}, firstOf(lines, 10)...)
}
