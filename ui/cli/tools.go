package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/tools"
	"ax/ui/term"
)

func (c *cli) tools() *cobra.Command {
	var markdown bool
	command := &cobra.Command{
		Use: "tools [NAME]", Short: "List the tools, or describe one", Args: needs(0, 1), ValidArgsFunction: c.completeTool,
		RunE: func(_ *cobra.Command, args []string) error {
			session, err := c.open(app.Options{})
			if err != nil {
				return err
			}
			if markdown {
				writeReference(os.Stdout, session.Registry.Sorted())
				return nil
			}
			if len(args) == 1 {
				tool, err := session.Registry.Find(args[0])
				if err != nil {
					return app.Invalid(err)
				}
				return c.print(toolJSON(tool), func(out io.Writer, style term.Style) { writeTool(out, style, tool) })
			}
			described, rows := []any{}, [][]string{{"NAME", "BUCKET", "EFFECT", "DESCRIPTION"}}
			all, unlisted := session.Registry.All()
			if unlisted != nil {
				c.app.Notice(term.Safe(unlisted.Error()))
			}
			for _, tool := range all {
				described, rows = append(described, toolJSON(tool)), append(rows, []string{tool.Name, tool.Bucket, string(tool.Effect), tool.Description})
			}
			return c.print(described, func(out io.Writer, style term.Style) { style.Table(out, rows) })
		},
	}
	command.Flags().BoolVar(&markdown, "markdown", false, "write the reference of the built-in tools")
	return command
}

func toolJSON(tool *tools.Tool) value.Map {
	return value.From(tool.Spec).(value.Map).With("arguments", tool.Args().Schema()).With("result", tool.Result().Schema())
}

func writeTool(out io.Writer, style term.Style, tool *tools.Tool) {
	fmt.Fprintf(out, "%s  (%s, %s)\n%s\n", style.Paint(term.Bold, tool.Name), tool.Bucket, tool.Effect, term.Safe(tool.Description))
	for i, object := range []*value.Type{tool.Args(), tool.Result()} {
		rows := [][]string{{[]string{"ARGUMENT", "RESULT"}[i], "TYPE", "", ""}}
		for _, field := range object.Fields {
			kind, presence := describeField(field)
			rows = append(rows, []string{field.Name, kind, presence, field.Doc})
		}
		fmt.Fprintln(out)
		style.Table(out, rows)
	}
}

func (c *cli) tool() *cobra.Command {
	command := &cobra.Command{Use: "tool NAME [key=value ...]", Short: "Call one tool", Args: needs(1, unlimited), ValidArgsFunction: c.completeTool}
	readOptions := optionFlags(command)
	command.RunE = func(_ *cobra.Command, words []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		session, err := c.open(options)
		if err != nil {
			return err
		}
		tool, err := session.Registry.Find(words[0])
		if err != nil {
			return app.Invalid(err)
		}
		args, err := app.ParseArguments(tool.Args(), words[1:])
		if err == nil {
			_, err = tool.Validate(args)
		}
		if err != nil {
			return app.Invalid(err)
		}
		result, err := session.CallTool(c.ctx, tool.Name, args)
		if err != nil {
			return err
		}
		if _, hasText := textOf(result); c.json || !hasText {
			return printJSON(result)
		}
		return printResult(result)
	}
	return command
}
