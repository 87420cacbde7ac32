package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/store"
	"ax/ui/term"
)

func (c *cli) runs() *cobra.Command {
	var filter store.RunFilter
	command := &cobra.Command{
		Use: "runs", Short: "List runs, newest first", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			statuses := value.From([]engine.Status{engine.Running, engine.Succeeded, engine.Failed, engine.Waiting, engine.Cancelled, engine.Interrupted})
			if _, err := (&value.Type{Enum: statuses.([]any)}).Coerce(filter.Status); err != nil && filter.Status != "" {
				return app.Invalid(fmt.Errorf("--status: %w", err))
			}
			runs, err := c.app.Runs(filter)
			if err != nil {
				return err
			}
			return c.print(runs, func(out io.Writer, style term.Style) {
				rows := [][]string{{"RUN", "STATUS", "PLAYBOOK", "STARTED", "TOOK", ""}}
				for _, r := range runs {
					rows = append(rows, []string{r.ID, r.Status, r.Playbook, r.Started.Format("2006-01-02 15:04"), term.Duration(r.Elapsed), cmp.Or(r.Note, r.Task)})
				}
				style.Table(out, rows)
			})
		},
	}
	command.Flags().IntVarP(&filter.Limit, "number", "n", 50, "how many to list; 0 for all")
	command.Flags().StringVar(&filter.Status, "status", "", "only runs with this `status`")
	command.AddCommand(c.prune())
	return command
}

func (c *cli) show() *cobra.Command {
	return &cobra.Command{
		Use: "show RUN", Short: "Show a run's timeline", Args: needs(1, 1), ValidArgsFunction: c.completeRun,
		RunE: c.onRun(func(id string, _ []string) error {
			run, err := c.app.Show(id)
			if err != nil {
				return err
			}
			if c.json {
				return printJSON(value.Merge(
					value.From(run.Run).(value.Map), resultJSON(id, run.Result), value.MapOf("inputs", run.Inputs, "timeline", value.From(run.Timeline)),
				))
			}
			return c.print(nil, func(out io.Writer, style term.Style) { writeRun(out, style, run) })
		}),
	}
}

func writeRun(out io.Writer, style term.Style, run app.Detail) {
	fmt.Fprintf(out, "%s  run %s  %s\n", style.Paint(term.Bold, term.Safe(run.Playbook)), run.ID, run.Status)
	fmt.Fprintln(out, style.Paint(term.Dim, "started "+run.Started.Format(time.DateTime)+" in "+run.Workspace))
	_ = writeFields(out, "  ", run.Inputs)
	for _, e := range run.Timeline {
		fmt.Fprintln(out, style.Paint(term.Dim, e.Time.Format(time.TimeOnly)), strings.ReplaceAll(style.Line(e), "\n", "\n         "))
	}
	fmt.Fprintln(out, ending(style, app.Report{Run: run.ID, Result: run.Result, Elapsed: run.Elapsed}))
	outputs, isMap := run.Result.Outputs.(value.Map)
	if !isMap && run.Result.Outputs != nil {
		outputs = value.MapOf("outputs", run.Result.Outputs)
	}
	_ = writeFields(out, "  ", outputs)
}
