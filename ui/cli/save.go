package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app/distil"
	"ax/tools"
	"ax/ui/term"
)

func (c *cli) save() *cobra.Command {
	var output, name string
	var dryRun bool
	command := &cobra.Command{
		Use: "save RUN [RUN...]", Short: "Turn a run that worked into a playbook", Args: needs(1, unlimited), ValidArgsFunction: c.completeRun,
		RunE: func(_ *cobra.Command, args []string) (err error) {
			ids := make([]string, len(args))
			for i, arg := range args {
				if ids[i], err = c.app.FindRun(arg); err != nil {
					return err
				}
			}
			workspace, path := &tools.Call{Dir: c.workspace}, ""
			if output != "" {
				if path = workspace.Abs(output); name == "" {
					name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
				}
			}
			draft, err := distil.Runs(c.app, ids, name)
			if err != nil {
				return err
			}
			if dryRun {
				return c.print(draft, func(out io.Writer, _ term.Style) {
					fmt.Fprint(out, term.Safe(draft.YAML+"# "+strings.Join(draft.Notes, "\n# ")+"\n"))
				})
			}
			if path, err = distil.Save(c.app, draft, path); err != nil {
				return err
			}
			ref := workspace.Rel(path)
			if output == "" {
				ref = strings.TrimSuffix(filepath.Base(path), ".yaml")
				draft.Name = ref
			}
			return c.print(value.MapOf("name", draft.Name, "path", path, "notes", value.From(draft.Notes)), func(out io.Writer, style term.Style) {
				fmt.Fprintln(out, "Saved", term.Safe(workspace.Rel(path)))
				for _, note := range draft.Notes {
					fmt.Fprintln(out, " ", term.Safe(note))
				}
				fmt.Fprintln(out, style.Paint(term.Dim, "To play it: ax play "+term.Safe(ref)))
			})
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write this `file`, and not one in your playbook folder")
	command.Flags().StringVar(&name, "name", "", "call the playbook by this `name`")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "print the playbook, and save nothing")
	return command
}
