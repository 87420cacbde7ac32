package cli

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/ui/term"
)

func (c *cli) newPlaybook() *cobra.Command {
	command := &cobra.Command{
		Use: "new DESCRIPTION", Short: "Make a playbook from words, and schedule it if they say when", Args: needs(1, unlimited),
		Example: `  ax new "every Monday at 9, sum amount by region in sales.csv into out/weekly.xlsx"` + "\n" +
			`  ax new "매일 오후 6시에 보고서 폴더를 backup.zip으로 압축해줘"`,
	}
	readOptions := optionFlags(command)
	output := command.Flags().StringP("output", "o", "", "save it in this `file`, and not among your playbooks")
	style := command.Flags().String("style", "", "the `style` of drafting, form or yaml; else by the model's size")
	yes := command.Flags().BoolP("yes", "y", false, "save and schedule it without asking")
	command.RunE = func(_ *cobra.Command, args []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		session, err := c.load(chat.NewPlaybook, options)
		if err != nil {
			return err
		}
		inputs := value.MapOf("request", strings.Join(args, " "), "confirmed", *yes)
		if *output != "" {
			inputs = inputs.With("output", *output)
		}
		if *style != "" {
			inputs = inputs.With("style", *style)
		}
		return c.attend(term.NewPrompter(os.Stdin, os.Stderr), func(audience app.Audience) (app.Report, error) {
			watch := audience.Watch
			audience.Watch = func(e event.Event) {
				// Of the drafting, only the model's part takes long enough to watch.
				if e.Kind != event.StateSkipped && strings.HasPrefix(e.State, "_") {
					watch(e)
				}
			}
			return session.Play(c.ctx, inputs, audience)
		})
	}
	return command
}
