package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/lazy"
	"ax/internal/suggest"
)

// commandFolder holds the playbooks that are commands and nothing else.
const commandFolder = "commands/"

// Command is a slash command.
type Command struct {
	Name        string   `json:"name"`
	Usage       string   `json:"usage,omitempty"` // what may follow the name
	Description string   `json:"description"`
	Korean      string   `json:"korean,omitempty"` // Description in Korean; the user's own playbooks have none
	Group       string   `json:"group"`
	Tabs        []string `json:"tabs,omitempty"`     // where it is offered; empty for all
	Playbook    string   `json:"playbook,omitempty"` // what it plays; empty if it only steers the chat

	inputs  *value.Type // of Playbook
	own     bool        // the user wrote it
	pace    pace
	do      action
	choices chooser
}

// action is what a command does with the text after its name. It returns Markdown to show.
type action func(c *Chat, ctx context.Context, rest string) (string, error)

// pace says when a command may run.
type pace int

const (
	atOnce     pace = iota // at any time, before Send returns
	background             // at any time; it may wait for a server
	alone                  // only while nothing else is under way
)

const commandName = `[\pL\pM\pN_-]+`

var (
	commandLine = lazy.Regexp(`(?s)^/(` + commandName + `)(?:\s+(.*))?$`)
	commandRef  = lazy.Regexp(`^(` + commandFolder + `)?` + commandName + `$`)
)

// cutCommand tells a slash command from a message that starts with a path.
func cutCommand(line string) (name, rest string, isCommand bool) {
	if parts := commandLine().FindStringSubmatch(line); parts != nil {
		return norm.NFC.String(parts[1]), parts[2], true
	}
	return "", "", false
}

// Commands is the table of slash commands, with the playbooks of a workspace among them.
func Commands(a *app.App, workspace string) []Command {
	commands := builtinCommands()
	for _, book := range a.Shelved(workspace, commandRef().MatchString) {
		name, isCommand := strings.CutPrefix(norm.NFC.String(book.Name), commandFolder)
		if book.Builtin && !isCommand {
			continue // a part of the agent loop
		}
		command := Command{Name: name, Group: "yours", own: true}
		at := slices.IndexFunc(commands, func(other Command) bool { return other.Name == name })
		switch {
		case at < 0:
			at, commands = len(commands), append(commands, command)
		case commands[at].do != nil, book.Builtin && commands[at].own:
			continue // /play reaches it
		case book.Builtin:
			command = commands[at]
		}
		command.Playbook, command.pace = book.Name, alone
		command.Description, command.inputs = describe(book.Source)
		command.Usage = usage(command.inputs)
		commands[at] = command
	}
	return commands
}

// described holds each playbook as it was last parsed, by its ID.
var described sync.Map

func describe(src dsl.Source) (description string, inputs *value.Type) {
	type parsed struct {
		text, description string
		inputs            *value.Type
	}
	held, _ := described.Load(src.ID)
	last, isHeld := held.(parsed)
	if !isHeld || last.text != src.Text {
		last.text = src.Text
		last.description, last.inputs = dsl.DescribeInputs(src)
		described.Store(src.ID, last)
	}
	return last.description, last.inputs
}

// tableLife keeps completion from reading the playbooks at every key.
const tableLife = 2 * time.Second

func (c *Chat) commands(life time.Duration) []Command {
	return c.table.get(life, func() []Command { return Commands(c.App, c.State().Workspace) })
}

func findCommand(commands []Command, name string) (Command, error) {
	at := slices.IndexFunc(commands, func(command Command) bool { return command.Name == name })
	if at < 0 {
		at = slices.IndexFunc(commands, func(command Command) bool { return strings.EqualFold(command.Name, name) })
	}
	if at >= 0 {
		return commands[at], nil
	}
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Name
	}
	hint := ": /help lists them"
	if nearest := suggest.Nearest(name, names); nearest != "" {
		hint = " (did you mean /" + nearest + "?)"
	}
	return Command{}, invalid("there is no command /%s%s", name, hint)
}

func invalid(format string, args ...any) error { return app.Invalid(fmt.Errorf(format, args...)) }

// command carries out a line that starts with a slash.
func (c *Chat) command(line, name, rest string) error {
	command, err := findCommand(c.commands(0), name)
	switch {
	case err != nil:
		return err
	case command.do == nil:
		return c.start(line, func(ctx context.Context) error { return c.playTyped(ctx, line, command.Playbook, rest, command.own) })
	case rest == "" && command.Usage != "" && command.Usage[0] != '[':
		return invalid("write it as: /%s %s", command.Name, command.Usage)
	}
	work := func(ctx context.Context) error {
		markdown, err := command.do(c, ctx, rest)
		if markdown != "" {
			c.note(c.App.Masked(markdown))
		}
		return err
	}
	if command.pace == alone || command.pace == background && !c.isActive() {
		c.name(line)
		return c.start(line, work)
	}
	c.change(func() { c.transcript.add(Entry{Kind: Said, Text: c.App.Masked(line)}) })
	aside := func() {
		if err := cmp.Or(work(context.Background()), c.keep()); err != nil {
			c.problem(err)
		}
	}
	if command.pace == background {
		go aside()
	} else {
		aside()
	}
	return nil
}

// isPath reports whether a line such as /tmp names a file, and no command.
func (c *Chat) isPath(line string) bool {
	_, err := findCommand(c.commands(tableLife), line[1:])
	return err != nil && exists(c.folder(), line)
}

func (c *Chat) isActive() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.active != nil
}

// recent holds a value for a while.
type recent[T any] struct {
	mutex sync.Mutex
	held  T
	made  time.Time
}

func (r *recent[T]) get(life time.Duration, build func() T) T {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if time.Since(r.made) >= life {
		r.held, r.made = build(), time.Now()
	}
	return r.held
}
