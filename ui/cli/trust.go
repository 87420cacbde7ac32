package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/ui/term"
)

func (c *cli) trust() *cobra.Command {
	var revoke bool
	command := &cobra.Command{
		Use: "trust", Short: "Let this workspace's .ax/ count, as it is now", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			if revoke {
				return c.revokeTrust()
			}
			trusted, err := c.app.Trust(c.workspace)
			if err != nil {
				return err
			}
			return c.print(trusted, func(out io.Writer, style term.Style) {
				fmt.Fprintf(out, "Trusted %s, until anything in it changes:\n", term.Safe(trusted.Folder))
				for _, file := range trusted.Files {
					line := term.Safe(file.Path)
					if file.Replaces != "" {
						line += style.Paint(term.Bold, " (replaces the "+file.Replaces+" playbook)")
					}
					fmt.Fprintln(out, " ", line)
				}
				for _, rule := range trusted.Deny {
					fmt.Fprintln(out, "  denies", term.Safe(rule))
				}
				for _, rule := range trusted.Ask {
					fmt.Fprintln(out, "  asks before", term.Safe(rule))
				}
			})
		},
	}
	command.Flags().BoolVar(&revoke, "revoke", false, "withdraw the trust")
	return command
}

func (c *cli) revokeTrust() error {
	revoked, err := c.app.Revoke(c.workspace)
	if err != nil {
		return err
	}
	line := "This workspace was not trusted."
	if revoked {
		line = "This workspace's .ax/ is no longer trusted."
	}
	return c.printLine(value.MapOf("revoked", revoked), line)
}
