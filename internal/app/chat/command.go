package chat

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"ax/dsl/value"
	"ax/internal/app"
)

// Command is a slash command.
type Command struct {
	Name        string   `json:"name"`
	Usage       string   `json:"usage,omitempty"` // what may follow the name
	Description string   `json:"description"`
	Group       string   `json:"group"`
	Tabs        []string `json:"tabs,omitempty"` // where it is offered; empty for all
}

// Completion is one way to go on with a line.
type Completion struct {
	Line   string `json:"line"` // the whole line, completed
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
}

var commandLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^/([\pL\pN_-]+)(?:\s+(.*))?$`) })

// cutCommand tells a slash command from a message that starts with a path.
func cutCommand(line string) (name, rest string, isCommand bool) {
	if parts := commandLine().FindStringSubmatch(line); parts != nil {
		return parts[1], parts[2], true
	}
	return "", "", false
}

// Commands is the table of slash commands, with the playbooks of a workspace among them.
func Commands(a *app.App, workspace string) (commands []Command) {
	for _, listed := range a.List(workspace) {
		if listed.Path != "" {
			commands = append(commands, Command{Name: listed.Name, Description: listed.Description, Group: "playbooks"})
		}
	}
	return commands
}

// Complete offers the slash commands, their arguments and the @files that fit the end of a line.
func (c *Chat) Complete(line string) []Completion { return nil }

// SetTab moves the conversation to another tab, from the next message on.
func (c *Chat) SetTab(tab string) error {
	if !slices.Contains(Tabs, tab) {
		return app.Invalid(fmt.Errorf("there is no tab %q", tab))
	}
	c.change(func() { c.state.Tab = tab })
	return nil
}

func (c *Chat) command(name, rest string) error {
	return c.start("/"+name+" "+rest, func(ctx context.Context) error {
		session, err := c.session(name)
		if err != nil {
			return err
		}
		return c.play(ctx, session, value.Map{}, turn{Steps: true})
	})
}
