package cli

import (
	"os"

	"github.com/spf13/cobra"

	"ax/dsl"
	"ax/internal/app"
	"ax/internal/mcp"
)

func (c *cli) mcp() *cobra.Command {
	command := &cobra.Command{
		Use: "mcp [FILE|FOLDER...]", Short: "Serve playbooks as MCP tools, over stdio", ValidArgsFunction: c.completePlaybook,
		Example: "  ax mcp\n  ax mcp reports/ --permissions accept-edits --allow 'process@git log *'",
	}
	readOptions := optionFlags(command)
	allow := command.Flags().StringArray("allow", nil, "let the served playbooks do this unasked, as a permission `RULE`")
	command.RunE = func(_ *cobra.Command, refs []string) error {
		protocol := os.Stdout
		os.Stdout, c.json = os.Stderr, false // a stray line would break the protocol
		options, err := readOptions()
		if err != nil {
			return err
		}
		options.Caller = &dsl.Permissions{Allow: *allow}
		offers, err := c.app.Offers(c.ctx, c.workspace, refs, options, c.abort)
		if err != nil {
			return err
		}
		return mcp.Serve(c.ctx, version(), offers, os.Stdin, protocol)
	}
	return command
}

// open gives a session whose MCP servers heed Ctrl+C, and end with the command.
func (c *cli) open(options app.Options) (*app.Session, error) {
	session, err := c.app.Open(c.workspace, options)
	if err == nil {
		session.Under(c.ctx)
		c.sessions = append(c.sessions, session)
	}
	return session, err
}
