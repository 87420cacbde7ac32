package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/ui/term"
	"ax/ui/termchat"
)

const defaultTab = "cowork"

func tabFlag(command *cobra.Command) *string {
	tab := command.Flags().String("tab", defaultTab, "the `tab`: chat, cowork or code")
	_ = command.RegisterFlagCompletionFunc("tab", cobra.FixedCompletions(chat.Tabs, cobra.ShellCompDirectiveNoFileComp))
	return tab
}

func (c *cli) chat() *cobra.Command {
	command := &cobra.Command{
		Use: "chat [MESSAGE]", Short: "Talk with a model, in the Chat, Cowork and Code tabs",
		Example: "  ax chat\n  ax chat --tab code 'Why does the build fail?'\n  ax chat --continue\n  ax chat --resume [ID]",
	}
	readOptions, tab, flags := optionFlags(command), tabFlag(command), command.Flags()
	resume := flags.BoolP("resume", "r", false, "go on with the chat whose ID follows, or pick one")
	latest := flags.BoolP("continue", "c", false, "go on with this workspace's latest chat")
	list := flags.Bool("list", false, "list the stored chats")
	command.MarkFlagsMutuallyExclusive("resume", "continue", "list")
	command.RunE = func(_ *cobra.Command, words []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		inTerminal := termchat.IsTerminal(os.Stdin, os.Stdout) && !c.json
		start := termchat.Start{Chat: chat.New(c.app, c.workspace, defaultTab, options), Abort: c.abort}
		start.Open = func(id string) (*chat.Chat, error) {
			opened, err := chat.Open(c.app, id)
			if err == nil {
				opened.Override(options)
			}
			return opened, err
		}
		switch {
		case *list:
			return c.listChats()
		case *resume && len(words) > 0:
			start.Chat, err = start.Open(words[0])
			words = words[1:]
		case *resume && !inTerminal:
			err = app.Invalid(errors.New("--resume needs an ID here: see ax chat --list"))
		case *resume:
			start.Pick = true
		case *latest:
			stored := chat.List(c.app)
			at := slices.IndexFunc(stored, func(state chat.State) bool { return state.Workspace == c.workspace })
			if at < 0 {
				return app.Invalid(fmt.Errorf("there is no chat in %s yet: see ax chat --list", c.workspace))
			}
			start.Chat, err = start.Open(stored[at].ID)
		}
		if err == nil && flags.Changed("tab") {
			err = start.Chat.SetTab(*tab)
		}
		if err != nil {
			return err
		}
		if start.Message = strings.Join(words, " "); !inTerminal {
			return c.chatPlainly(start)
		}
		ended, err := termchat.Run(c.ctx, start, os.Stdin, os.Stdout)
		if len(ended.State().Runs) > 0 {
			fmt.Println("\n" + term.StyleFor(os.Stdout).Paint(term.Dim, "To go on: ax chat --resume "+ended.State().ID))
		}
		return err
	}
	return command
}

func (c *cli) chatPlainly(start termchat.Start) error {
	ended, failed, err := termchat.RunPlain(c.ctx, start, os.Stdin, os.Stdout, c.json)
	switch state := ended.State(); {
	case err != nil:
		return err
	case state.Status == chat.Paused:
		fmt.Fprintln(os.Stderr, "The run waits for a person. To go on: ax chat --resume", state.ID)
		return exitCode(exitWaiting)
	case failed:
		return exitCode(exitFailed)
	}
	return nil
}

func (c *cli) listChats() error {
	stored := append([]chat.State{}, chat.List(c.app)...)
	return c.print(stored, func(out io.Writer, style term.Style) {
		rows := [][]string{{"CHAT", "UPDATED", "TAB", "TITLE", "WORKSPACE"}}
		for _, state := range stored {
			rows = append(rows, []string{state.ID, state.Updated.Local().Format(time.DateTime), state.Tab, state.Title, state.Workspace})
		}
		style.Table(out, rows)
	})
}
