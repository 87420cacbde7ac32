package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/ui/term"
)

func (c *cli) check() *cobra.Command {
	return &cobra.Command{
		Use: "check FILE...", Short: "Find every fault in playbooks, without running them", Args: needs(1, unlimited), ValidArgsFunction: c.completePlaybook,
		RunE: func(_ *cobra.Command, refs []string) error {
			session, err := c.open(app.Options{})
			if err != nil {
				return err
			}
			if playbooks := slices.DeleteFunc(slices.Clone(refs), func(ref string) bool { return strings.HasSuffix(ref, app.FixtureSuffix) }); len(playbooks) > 0 {
				refs = playbooks // *.yaml names their fixtures too
			}
			var all source.Faults
			for _, ref := range refs {
				err := session.Load(ref)
				faults, isFaults := errors.AsType[source.Faults](err)
				if err != nil && !isFaults {
					faults = source.Faults{{File: ref, Pos: source.Pos{Line: 1, Column: 1}, Message: strings.TrimPrefix(err.Error(), ref+": ")}}
				}
				// Two playbooks may share a faulty child.
				all = append(all, slices.DeleteFunc(faults, func(f source.Fault) bool { return slices.Contains(all, f) })...)
			}
			if len(all) > 0 && !c.json {
				return app.Invalid(all)
			}
			err = c.printLine(value.MapOf("ok", len(all) == 0, "faults", value.From(all)), "No faults in "+term.Count(len(refs), "playbook"))
			if len(all) > 0 {
				return exitCode(exitInvalid)
			}
			return err
		},
	}
}

func (c *cli) graph() *cobra.Command {
	return &cobra.Command{
		Use: "graph FILE|NAME", Short: "Draw a playbook as a Mermaid flowchart", Args: needs(1, 1), ValidArgsFunction: c.completePlaybook,
		RunE: func(_ *cobra.Command, args []string) error {
			session, err := c.load(args[0], app.Options{})
			if err != nil {
				return err
			}
			chart := session.Playbook.Mermaid()
			return c.print(value.MapOf("mermaid", chart), func(out io.Writer, _ term.Style) { fmt.Fprint(out, chart) })
		},
	}
}

func (c *cli) schema() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of playbooks, for editors", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			session, err := c.open(app.Options{})
			if err != nil {
				return err
			}
			args := map[string]*value.Type{}
			for _, tool := range session.Registry.Sorted() {
				args[tool.Name] = tool.Args()
			}
			data, err := value.AppendJSON(nil, dsl.Schema(args))
			if err == nil {
				data, err = jsontext.AppendFormat(nil, data, jsontext.WithIndent("  "))
			}
			if err == nil {
				_, err = os.Stdout.Write(append(data, '\n'))
			}
			return err
		},
	}
}

func (c *cli) list() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List the playbooks that can be played by name", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			books := c.app.List(c.workspace)
			return c.print(books, func(out io.Writer, style term.Style) {
				rows := [][]string{{"NAME", "FROM", "DESCRIPTION"}}
				for _, book := range books {
					rows = append(rows, []string{book.Name, book.Origin, book.Description})
				}
				style.Table(out, rows)
			})
		},
	}
}

func (c *cli) eject() *cobra.Command {
	command := &cobra.Command{
		Use: "eject NAME", Short: "Copy a built-in playbook, such as agent, to edit it", Args: needs(1, 1), ValidArgsFunction: c.completePlaybook,
		Long: "Copies a built-in playbook into your ax home, where it takes the built-in's place, and prints the path.\nDelete the copy to go back to the built-in.",
	}
	force := command.Flags().Bool("force", false, "replace an earlier copy")
	command.RunE = func(_ *cobra.Command, args []string) error {
		path, err := c.app.Eject(args[0], *force)
		if err != nil {
			return err
		}
		return c.printLine(value.MapOf("name", args[0], "path", path), path)
	}
	return command
}
