package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/ui/term"
)

func (c *cli) audit() *cobra.Command {
	show := c.onRun(func(id string, _ []string) error {
		permits, err := c.app.Audit(id)
		if err != nil {
			return err
		}
		return c.print(permits, func(out io.Writer, style term.Style) {
			if len(permits) == 0 {
				fmt.Fprintf(out, "In run %s no model made a call, and nothing was refused.\n", id)
			}
			for _, p := range permits {
				fmt.Fprintf(out, "%s  %-7s  %s  %s\n", style.Paint(term.Dim, p.Time.Format(time.TimeOnly)), p.Outcome, style.Paint(term.Bold, term.Safe(p.State)), term.Safe(p.Tool+" "+p.Call))
				grounds := fmt.Sprintf("the %s's call, by %s", p.Caller, p.By)
				if strings.Contains(p.Note, p.By) {
					grounds = fmt.Sprintf("the %s's call", p.Caller)
				}
				if p.Note != "" {
					grounds += ": " + p.Note
				}
				fmt.Fprintf(out, "%19s%s\n", "", style.Paint(term.Dim, term.Safe(strings.Join(strings.Fields(grounds), " "))))
			}
		})
	})
	return &cobra.Command{
		Use: "audit [RUN]", Short: "Show what a run was allowed or refused, and by which rule, mode or person", Args: needs(0, 1), ValidArgsFunction: c.completeRun,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				args = []string{"last"}
			}
			return show(command, args)
		},
	}
}
