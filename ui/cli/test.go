package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/fixture"
	"ax/tools"
	"ax/ui/term"
)

func (c *cli) test() *cobra.Command {
	var run string
	var how fixture.Recording
	command := &cobra.Command{
		Use: "test [PATH...]", Short: "Play playbooks against their fixtures, offline",
		RunE: func(_ *cobra.Command, paths []string) error {
			switch {
			case run != "" && len(paths) > 0:
				return app.Invalid(errors.New("--record takes no path: name the fixture with -o"))
			case run != "":
				return c.recordFixture(run, how)
			case how != fixture.Recording{}:
				return app.Invalid(errors.New("-o and --force go with --record RUN"))
			}
			results, err := fixture.Test(c.ctx, c.app, c.workspace, paths...)
			if err != nil {
				return err
			}
			code := 0
			for _, result := range results {
				code = max(code, map[fixture.Status]int{fixture.Failed: exitFailed, fixture.Invalid: exitInvalid}[result.Status])
			}
			if err := c.print(results, func(out io.Writer, style term.Style) { writeTested(out, style, results) }); err != nil || code == 0 {
				return err
			}
			return exitCode(code)
		},
	}
	command.Flags().StringVar(&run, "record", "", "write the fixture of this `run` beside its playbook")
	command.Flags().StringVarP(&how.Path, "output", "o", "", "with --record, write this `file`")
	command.Flags().BoolVar(&how.Overwrite, "force", false, "with --record, replace the fixture")
	_ = command.RegisterFlagCompletionFunc("record", c.completeRun) // the flag is there
	return command
}

func (c *cli) recordFixture(run string, how fixture.Recording) error {
	id, err := c.app.FindRun(run)
	if err != nil {
		return err
	}
	workspace := &tools.Call{Dir: c.workspace}
	if how.Path != "" {
		how.Path = workspace.Abs(how.Path)
	}
	path, err := fixture.Record(c.app, id, how)
	if err != nil {
		return err
	}
	return c.printLine(value.MapOf("run", id, "fixture", path), "Wrote "+term.Safe(workspace.Rel(path))+". It holds what the run read: look it over before you share it.")
}

func writeTested(out io.Writer, style term.Style, results []fixture.Result) {
	passed := 0
	for _, result := range results {
		if result.Status == fixture.Passed {
			passed++
			fmt.Fprintf(out, "%s    %s  %s\n", style.Paint(term.Green, "ok"), term.Safe(result.Fixture), style.Paint(term.Dim, term.Count(result.Steps, "step")))
			continue
		}
		fmt.Fprintf(out, "%s  %s\n", style.Paint(term.Red, "FAIL"), term.Safe(result.Fixture))
		if result.Fault != "" {
			fmt.Fprintln(out, term.Safe(result.Fault))
		}
		for _, problem := range result.Problems {
			fmt.Fprintln(out, term.Safe(fmt.Sprintf("%s:%d: %s", problem.File, problem.Line, problem.Message)))
			for line := range strings.Lines(problem.Diff) {
				line = term.Safe(strings.TrimSuffix(line, "\n"))
				if colour, isMarked := map[byte]term.Colour{'-': term.Red, '+': term.Green}[line[0]]; isMarked {
					line = style.Paint(colour, line)
				}
				fmt.Fprintln(out, "   ", line)
			}
		}
	}
	fmt.Fprintf(out, "%d of %s passed\n", passed, term.Count(len(results), "fixture"))
}
