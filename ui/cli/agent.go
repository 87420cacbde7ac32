package cli

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/store"
	"ax/ui/term"
)

func (c *cli) steer() *cobra.Command {
	return &cobra.Command{
		Use: "steer RUN TEXT", Short: "Tell a run's agent something before its next turn", Args: needs(2, unlimited), ValidArgsFunction: c.completeRun,
		RunE: c.onRun(func(id string, words []string) error {
			if err := c.app.Steer(id, strings.Join(words, " ")); err != nil {
				return err
			}
			return c.printLine(value.MapOf("run", id), "The agent will read it before its next turn.")
		}),
	}
}

func (c *cli) pause() *cobra.Command {
	return &cobra.Command{
		Use: "pause RUN", Short: "Park a run once the steps under way have finished", Args: needs(1, 1), ValidArgsFunction: c.completeRun,
		RunE: c.onRun(func(id string, _ []string) error {
			status, err := c.app.Pause(c.ctx, id)
			if err != nil {
				return err
			}
			return c.printLine(value.MapOf("run", id, "status", status), fmt.Sprintf("run %s: %s", id, status))
		}),
	}
}

func (c *cli) stats() *cobra.Command {
	return &cobra.Command{
		Use: "stats", Short: "Show what the gates found and got fixed, and what models used", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			tallies, err := c.app.Stats()
			if err != nil {
				return err
			}
			var gates, models []store.Tally
			gateRows, modelRows := [][]string{{"GATE", "MODEL", "CHECKED", "FOUND", "FIXED"}}, [][]string{{"MODEL", "TURNS", "TOKENS", "COST"}}
			for _, t := range tallies {
				if t.Gate == "" {
					models, modelRows = append(models, t), append(modelRows, []string{t.Model, strconv.Itoa(t.Turns), strconv.Itoa(t.Tokens), fmt.Sprintf("%.4f", t.Cost)})
				} else {
					gates, gateRows = append(gates, t), append(gateRows, []string{t.Gate, cmp.Or(t.Model, "(none)"), strconv.Itoa(t.Checked), share(t.Found, t.Checked), share(t.Fixed, t.Found)})
				}
			}
			return c.print(value.MapOf("gates", value.From(gates), "models", value.From(models)), func(out io.Writer, style term.Style) {
				style.Table(out, gateRows)
				fmt.Fprintln(out)
				style.Table(out, modelRows)
			})
		},
	}
}

func share(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%d (%.0f%%)", part, 100*float64(part)/float64(whole))
}
