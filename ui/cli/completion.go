package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/store"
)

const noFiles = cobra.ShellCompDirectiveNoFileComp

func (c *cli) completeRun(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 || c.prepare() != nil {
		return nil, noFiles
	}
	choices := []string{"last"}
	runs, _ := c.app.Runs(store.RunFilter{Limit: 20})
	for _, run := range runs {
		choices = append(choices, cobra.CompletionWithDesc(run.ID, run.Playbook+", "+run.Status))
	}
	return choices, noFiles | cobra.ShellCompDirectiveKeepOrder
}

// completePlaybook offers names, and leaves files to the shell when no name fits.
func (c *cli) completePlaybook(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if typed != "" && c.prepare() == nil {
		for _, book := range c.app.List(c.workspace) {
			if strings.HasPrefix(book.Name, typed) {
				choices = append(choices, cobra.CompletionWithDesc(book.Name, book.Description))
			}
		}
	}
	return choices, cobra.ShellCompDirectiveDefault
}

func (c *cli) completePlay(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 || c.prepare() != nil {
		return c.completePlaybook(command, args, typed)
	}
	session, err := c.load(args[0], app.Options{})
	if err != nil {
		return nil, noFiles
	}
	return completeKeys(session.Playbook.Inputs, typed)
}

func (c *cli) completeTool(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if c.prepare() != nil {
		return nil, noFiles
	}
	session, err := c.app.Open(c.workspace, app.Options{})
	if err != nil {
		return nil, noFiles
	}
	var choices []string
	for _, tool := range session.Registry.Sorted() {
		if len(args) > 0 && args[0] == tool.Name {
			return completeKeys(tool.Args(), typed)
		}
		choices = append(choices, cobra.CompletionWithDesc(tool.Name, tool.Description))
	}
	return choices, noFiles
}

func completeKeys(object *value.Type, typed string) (choices []string, directive cobra.ShellCompDirective) {
	if name, _, hasValue := strings.Cut(typed, "="); hasValue {
		if field := object.Field(name); field != nil {
			for _, choice := range field.Type.Choices() {
				choices = append(choices, name+"="+choice)
			}
		}
		return choices, cobra.ShellCompDirectiveDefault
	}
	for _, field := range object.Fields {
		choices = append(choices, cobra.CompletionWithDesc(field.Name+"=", field.Doc))
	}
	return choices, noFiles | cobra.ShellCompDirectiveNoSpace
}
