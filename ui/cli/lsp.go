package cli

import (
	"os"

	"github.com/spf13/cobra"

	"ax/ui/lsp"
)

func (c *cli) lsp() *cobra.Command {
	command := &cobra.Command{
		Use: "lsp", Short: "Serve faults, completion and hover to an editor, over stdio", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			protocol := os.Stdout
			os.Stdout, c.json = os.Stderr, false // a stray line would break the protocol
			return lsp.Serve(c.ctx, c.app, c.workspace, version(), os.Stdin, protocol)
		},
	}
	command.Flags().Bool("stdio", true, "the only transport; some editors pass this")
	return command
}
