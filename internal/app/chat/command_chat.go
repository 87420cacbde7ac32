package chat

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ax/dsl/value"
)

const (
	mostListed = 30
	timeLayout = "2006-01-02 15:04"
)

func (c *Chat) clear(context.Context, string) (string, error) {
	c.signal("open", "")
	return "", nil
}

func (c *Chat) quit(context.Context, string) (string, error) {
	c.signal("quit", "")
	return "", nil
}

func (c *Chat) listChats(_ context.Context, words string) (string, error) {
	var rows [][]any
	for _, state := range List(c.App) {
		if len(rows) < mostListed && (words == "" || state.ID != c.State().ID && c.mentions(state, searchKey(words))) {
			rows = append(rows, []any{state.ID, state.Updated.Format(timeLayout), state.Title})
		}
	}
	return table([]string{"Chat", "Last used", "Title"}, rows, "No conversation was found."), nil
}

func (c *Chat) mentions(state State, key string) bool {
	other, err := Open(c.App, state.ID)
	return err == nil && strings.Contains(searchKey(other.Markdown()), key)
}

func (c *Chat) open(_ context.Context, name string) (string, error) {
	other, err := Open(c.App, name)
	if err == nil {
		c.signal("open", other.State().ID)
	}
	return "", err
}

func (c *Chat) delete(ctx context.Context, name string) (string, error) {
	other, err := Open(c.App, name)
	if err != nil {
		return "", err
	}
	state := other.State()
	if state.ID == c.State().ID {
		return "", invalid("this conversation is open: leave it with /clear first")
	}
	if agreed, err := c.agrees(ctx, fmt.Sprintf("Delete %q for good?", cmp.Or(state.Title, state.ID)), ""); !agreed {
		return "", err
	}
	if err := Delete(c.App, state.ID); err != nil {
		return "", err
	}
	return "Deleted. Its runs stay in the history.", nil
}

func (c *Chat) title(_ context.Context, text string) (string, error) {
	title := c.titleOf(text)
	c.change(func() { c.state.Title = title })
	return "This conversation is now called " + Literal(title) + ".", nil
}

// name titles a chat by its first message, and until then by its first command.
func (c *Chat) name(line string) {
	title := c.titleOf(line)
	c.change(func() {
		if c.state.Title == "" || strings.HasPrefix(c.state.Title, "/") && !strings.HasPrefix(title, "/") {
			c.state.Title = title
		}
	})
}

func (c *Chat) titleOf(line string) string {
	return value.Shorten(strings.Join(strings.Fields(c.App.Masked(line)), " "), 60)
}

// takeBack returns the conversation to where it stood before the last message, and gives that.
func (c *Chat) takeBack() (said string, err error) {
	c.change(func() {
		last := c.state.Last
		switch {
		case c.state.Turn != nil:
			err = invalid("a run is paused: /resume or /stop it first")
		case last == nil:
			err = invalid("there is no message to take back")
		default:
			spent := c.state.Talk
			c.state.Talk, c.state.Holder, c.state.Last, said = last.Before, last.Holder, nil, last.Said
			told := slices.DeleteFunc(slices.Clone(last.Told), func(found string) bool { return slices.Contains(c.state.Known, found) })
			c.state.Known = append(told, c.state.Known...)
			c.state.Dropped = append(slices.Clip(c.state.Dropped), last.Run)
			c.state.Talk.Spent, c.state.Talk.Cost = spent.Spent, spent.Cost
		}
	})
	return said, err
}

func (c *Chat) retry(ctx context.Context, _ string) (string, error) {
	said, err := c.takeBack()
	if err != nil {
		return "", err
	}
	name, rest, isCommand := cutCommand(said)
	if !isCommand {
		return "", c.say(ctx, said)
	}
	command, err := findCommand(c.commands(tableLife), name)
	if err != nil {
		return "", err
	} else if command.do != nil {
		return command.do(c, ctx, rest)
	}
	return "", c.playTyped(ctx, said, command.Playbook, rest, command.own)
}

func (c *Chat) rewind(context.Context, string) (string, error) {
	said, err := c.takeBack()
	if err != nil {
		return "", err
	}
	c.signal("draft", said)
	return "The model has forgotten that message. Files are as it left them: /undo puts them back.", nil
}

func (c *Chat) copy(_ context.Context, what string) (string, error) {
	text := c.lastAnswer()
	switch {
	case what != "" && what != "code":
		return "", invalid("write it as: /copy, or /copy code")
	case text == "":
		return "", invalid("there is no answer to copy yet")
	case what == "code":
		blocks := regexp.MustCompile("(?ms)^```+[^\n]*\n(.*?)\n```+ *$").FindAllStringSubmatch(text, -1)
		if len(blocks) == 0 {
			return "", invalid("the last answer has no block of code")
		}
		text = blocks[len(blocks)-1][1]
	}
	c.signal("copy", text)
	return "", nil
}

func (c *Chat) lastAnswer() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.lastReply("")
}

// Markdown is what was asked and answered, or nothing if there is no answer yet.
func (c *Chat) Markdown() string {
	var parts []string
	var said string // held back, as a command that only steers the chat is no part of it
	for _, entry := range c.Entries() {
		switch _, _, isCommand := cutCommand(entry.Text); {
		case entry.Kind == Said && isCommand:
			said = "## You\n\n" + Literal(entry.Text)
		case entry.Kind == Said:
			parts, said = append(parts, "## You\n\n"+Literal(entry.Text)), ""
		case entry.Kind == Reply:
			parts, said = append(parts, said, "## ax\n\n"+entry.Text), ""
		case entry.Kind == Outcome && len(entry.Files) > 0:
			parts = append(parts, "Files: "+Literal(strings.Join(entry.Files, ", ")))
		}
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) == 0 {
		return ""
	}
	return "# " + Literal(cmp.Or(c.State().Title, "Conversation")) + "\n\n" + strings.Join(parts, "\n\n") + "\n"
}
