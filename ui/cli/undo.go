package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ax/internal/app"
	"ax/internal/undo"
	"ax/ui/term"
)

// mostListed keeps a thousand restored files from pushing what needs attention off the screen.
const mostListed = 40

func (c *cli) undo() *cobra.Command {
	var how app.Undoing
	command := &cobra.Command{
		Use: "undo RUN", Short: "Put back the files that a run changed", Args: needs(1, 1), ValidArgsFunction: c.completeRun,
		RunE: c.onRun(func(id string, _ []string) error {
			done, err := c.app.Undo(c.ctx, id, how)
			if err != nil {
				return err
			}
			if err := c.print(done, func(out io.Writer, style term.Style) { writeUndone(out, style, done, how) }); err != nil || len(done.Failed) == 0 {
				return err
			}
			return exitCode(exitFailed)
		}),
	}
	command.Flags().BoolVar(&how.DryRun, "dry-run", false, "show what would be put back, and change nothing")
	command.Flags().StringVar(&how.To, "to", "", "go back only as far as the `checkpoint` of this name")
	command.Flags().BoolVar(&how.Force, "force", false, "put back even the files that were changed since")
	return command
}

func writeUndone(out io.Writer, style term.Style, done app.Undone, how app.Undoing) {
	list := func(title string, colour term.Colour, lines []string, isComplete bool) {
		if len(lines) == 0 {
			return
		}
		fmt.Fprintln(out, style.Paint(colour, title))
		if !isComplete && len(lines) > mostListed {
			lines = append(lines[:mostListed:mostListed], fmt.Sprintf("and %d more (--json lists them)", len(lines)-mostListed))
		}
		for _, line := range lines {
			fmt.Fprintln(out, " ", term.Safe(strings.ReplaceAll(line, "\n", "\n    ")))
		}
	}
	reasons := func(paths []undo.Spared) (lines []string) {
		for _, p := range paths {
			lines = append(lines, p.Path+": "+p.Reason)
		}
		return lines
	}
	restored, removed := "Restored", "Removed"
	if how.DryRun {
		restored, removed = "Would restore", "Would remove"
	}
	list(restored, term.Green, done.Restored, how.DryRun)
	list(removed, term.Green, done.Removed, how.DryRun)
	list("Left alone", term.Yellow, reasons(done.Spared), true)
	list("Failed", term.Red, reasons(done.Failed), true)
	list("These may have done more than undo can know", term.Yellow, done.Commands, how.DryRun)

	hint := func(format string, args ...any) {
		fmt.Fprintln(out, style.Paint(term.Dim, fmt.Sprintf(format, args...)))
	}
	if len(done.Restored)+len(done.Removed)+len(done.Failed) == 0 {
		fmt.Fprintf(out, "Run %s has nothing to undo\n", done.Undoes)
	}
	if slices.ContainsFunc(done.Spared, func(s undo.Spared) bool { return s.Reason == undo.ChangedSince }) {
		hint("To put back the changed files too, add --force")
	}
	if done.Run != "" {
		hint("To take this back: ax undo %s", done.Run)
	}
}
