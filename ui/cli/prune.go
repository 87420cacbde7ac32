package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/ui/term"
)

const defaultRetention = 30 * 24 * time.Hour

func (c *cli) prune() *cobra.Command {
	command := &cobra.Command{Use: "prune", Short: "Remove old runs, which can then no longer be resumed or undone", Args: needs(0, 0)}
	olderThan := command.Flags().String("older-than", "", "the `age`, such as 12h or 7d; the retention period, or else 30d, by default")
	dryRun := command.Flags().Bool("dry-run", false, "count, and remove nothing")
	shared := command.Flags().Bool("shared", false, "remove the workspace's runs on Temporal instead, for everyone")
	command.RunE = func(*cobra.Command, []string) error {
		settings, err := c.app.Config()
		if err != nil {
			return err
		}
		age := cmp.Or(max(settings.Retention, 0), defaultRetention)
		if *olderThan != "" {
			if age, err = value.ParseDuration(*olderThan); err != nil || age < 0 {
				return app.Invalid(fmt.Errorf("--older-than: %q is not an age such as 12h or 7d", *olderThan))
			}
		}
		var pruned app.Pruned
		if *shared {
			pruned, err = c.app.PruneShared(c.ctx, c.workspace, time.Now().Add(-age), *dryRun)
		} else {
			pruned, err = daemon.Prune(c.ctx, c.app, age, *dryRun)
		}
		amount := fmt.Sprintf("%s (%s)", term.Count(pruned.Runs, "run"), humanize.Bytes(uint64(pruned.Bytes)))
		if err != nil {
			return fmt.Errorf("removed %s, but: %w", amount, err)
		} else if *dryRun {
			return c.printLine(pruned, "Would remove "+amount)
		}
		return c.printLine(pruned, "Removed "+amount)
	}
	return command
}
