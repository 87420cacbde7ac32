package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/chat"
)

func (c *cli) do() *cobra.Command {
	command := &cobra.Command{
		Use: "do TASK [-]", Short: "Have an agent do one task, unattended",
		Example: "  ax do 'Sum @sales.csv by region into totals.xlsx' --permissions accept-edits\n  git diff | ax do --tab chat 'Write a commit message'",
	}
	readOptions, readQueue, tab := optionFlags(command), queueFlags(command), tabFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "show what would run, and change nothing")
	command.RunE = func(_ *cobra.Command, words []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		if !slices.Contains(chat.Tabs, *tab) {
			return app.Invalid(fmt.Errorf("--tab: %q is not one of: %s", *tab, strings.Join(chat.Tabs, ", ")))
		}
		inputs, err := c.task(words)
		if err != nil {
			return err
		}
		session, err := c.load(chat.Playbook, options)
		if err != nil {
			return err
		}
		if session.Origin.Queue, err = readQueue(); err != nil {
			return err
		}
		if inputs = inputs.With("tab", *tab); *dryRun {
			return c.preview(session, inputs)
		}
		return c.attend(nil, func(audience app.Audience) (app.Report, error) {
			report, err := session.Play(c.ctx, inputs, audience)
			report.Last, report.HasOutputs = report.Outputs, false // so that only the answer is printed
			return report, err
		})
	}
	return command
}

// task joins the words and what is piped in. Only the words can name an @file: what is piped beside them is data.
func (c *cli) task(words []string) (value.Map, error) {
	demanded := len(words) > 0 && words[len(words)-1] == "-"
	if demanded {
		words = words[:len(words)-1]
	}
	task := strings.TrimSpace(strings.Join(words, " "))
	piped, err := readTaskInput(c.ctx, os.Stdin, demanded, task == "")
	switch isEmpty := strings.TrimSpace(piped) == ""; {
	case err != nil:
		return value.Map{}, err
	case task == "" && isEmpty:
		return value.Map{}, app.Invalid(errors.New("TASK is missing: give it as an argument, or pipe it in"))
	case task == "":
		return chat.TaskInputs(c.workspace, strings.TrimSpace(piped)), nil
	case isEmpty:
		return chat.TaskInputs(c.workspace, task), nil
	}
	inputs := chat.TaskInputs(c.workspace, task)
	return inputs.With("task", value.Field[string](inputs, "task")+"\n\n"+chat.Fenced("", piped)), nil
}
