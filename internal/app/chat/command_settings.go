package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/config"
	"ax/internal/suggest"
	"ax/tools"
)

var (
	permissionModes = []string{"default", "accept-edits", "plan", "bypass", "deny"}
	networkModes    = []string{"internal", "external"}
)

// automatic leaves the choice of a model or a profile to ax.
const automatic = "auto"

func oneOf(what, given string, choices []string) (string, error) {
	if at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, given) }); at >= 0 {
		return choices[at], nil
	}
	return "", invalid("there is no %s %q%s", what, given, suggest.Hint(given, choices))
}

// choose sets something that has a few choices, if one is given, and says how it stands.
func (c *Chat) choose(what, given string, choices []string, setting func(*State) *string, unset string) (string, error) {
	if given != "" {
		chosen, err := oneOf(what, given, choices)
		if err != nil {
			return "", err
		}
		if chosen == automatic {
			chosen = ""
		}
		c.change(func() { *setting(&c.state) = chosen })
	}
	state := c.State()
	now := fmt.Sprintf("The %s is **%s**", what, Literal(cmp.Or(*setting(&state), unset)))
	switch {
	case given == "":
		return now + ". The choices: " + Literal(strings.Join(choices, ", ")) + ".", nil
	case state.Turn != nil && state.Status != Paused:
		return now + " from the next message on; the run under way keeps its own.", nil
	}
	return now + ".", nil
}

// SetTab moves the conversation to another tab, from the next message on.
func (c *Chat) SetTab(tab string) error {
	tab, err := oneOf("tab", tab, Tabs)
	if err != nil {
		return err
	}
	c.catchUp()
	c.change(func() { c.state.Tab = tab })
	return c.keep()
}

func (c *Chat) tab(_ context.Context, tab string) (string, error) {
	return c.choose("tab", tab, Tabs, func(s *State) *string { return &s.Tab }, "")
}

func (c *Chat) profile(_ context.Context, name string) (string, error) {
	return c.choose("profile", name, labels(c.profileChoices()), func(s *State) *string { return &s.Profile }, automatic)
}

// modelsWait is how long a server may take to list its models.
const modelsWait = 5 * time.Second

func (c *Chat) installedModels(ctx context.Context) (names []string) {
	state := c.State()
	if session, err := c.App.Open(state.Workspace, state.Options); err == nil {
		defer session.Close()
		names = session.Models(ctx)
	}
	return append(names, automatic)
}

func (c *Chat) model(ctx context.Context, name string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, modelsWait)
	defer cancel()
	setting := func(s *State) *string { return &s.Options.Model }
	if name == "" || name == automatic {
		return c.choose("model", name, c.installedModels(ctx), setting, automatic)
	}
	state := c.State()
	session, err := c.App.Open(state.Workspace, state.Options)
	if err != nil {
		return "", err
	}
	defer session.Close()
	var info app.Talk
	found, err := session.CallTool(ctx, "model_info", value.MapOf("model", name))
	if err = cmp.Or(err, value.Into(found, &info)); err != nil {
		return "", err
	}
	c.change(func() { c.state.Talk.Model, c.state.Talk.Window = info.Model, info.Window })
	return c.choose("model", info.Model, []string{info.Model}, setting, automatic)
}

func (c *Chat) permissions(_ context.Context, mode string) (string, error) {
	settings, err := c.App.Config()
	admin, adminErr := c.App.Admin()
	if err = cmp.Or(err, adminErr); err != nil {
		return "", err
	}
	now, err := c.choose("permission mode", mode, permissionModes, func(s *State) *string { return &s.Options.Permissions }, cmp.Or(settings.Permissions.Mode, "default"))
	if err != nil {
		return "", err
	}
	imposed := admin.Rules()
	if imposed.Mode != "" {
		now += " The administrator allows none looser than " + imposed.Mode + "."
	}
	if mode != "" {
		return now, nil
	}
	var rows [][]any
	list := func(verdict, whose string, rules []string) {
		for _, rule := range rules {
			rows = append(rows, []any{verdict, rule, whose})
		}
	}
	list("deny", "the administrator", imposed.Deny)
	list("deny", "config.yaml", settings.Permissions.Deny)
	list("ask", "the administrator", imposed.Ask)
	list("ask", "config.yaml", settings.Permissions.Ask)
	list("allow", "config.yaml", settings.Permissions.Allow)
	list("allow", "this folder", settings.Workspaces[tools.Follow(c.State().Workspace)].Allow)
	return now + "\n\n" + table([]string{"Verdict", "Rule", "From"}, rows, "There are no rules."), nil
}

func (c *Chat) mode(_ context.Context, mode string) (string, error) {
	settings, err := c.App.Config()
	admin, adminErr := c.App.Admin()
	if err = cmp.Or(err, adminErr); err != nil {
		return "", err
	} else if admin.Mode != "" {
		return "The administrator has set the mode to **" + admin.Mode + "**.", nil
	}
	return c.choose("mode", mode, networkModes, func(s *State) *string { return &s.Options.Mode }, cmp.Or(settings.Mode, "internal"))
}

func (c *Chat) limit(_ context.Context, rest string) (string, error) {
	limits := c.State().Options.Limits
	if rest == "off" {
		limits, rest = dsl.Limits{}, ""
	}
	var changed dsl.Limits
	given, err := app.ParseArguments(value.TypeFor[dsl.Limits](), strings.Fields(rest))
	if err = cmp.Or(err, value.Into(given, &changed)); err != nil {
		return "", err
	} else if given.Len() != len(limitWords(changed)) {
		return "", invalid("a limit must be above zero; /limit off lifts them all")
	}
	limits = changed.Over(limits)
	c.change(func() { c.state.Options.Limits = limits })
	return "The limits of each run: " + cmp.Or(strings.Join(limitWords(limits), ", "), "none") + ".", nil
}

func limitWords(limits dsl.Limits) (words []string) {
	add := func(name string, isSet bool, limit any) {
		if isSet {
			words = append(words, name+"="+asText(limit))
		}
	}
	add("timeout", limits.Timeout > 0, limits.Timeout)
	add("steps", limits.Steps > 0, limits.Steps)
	add("tokens", limits.Tokens > 0, limits.Tokens)
	add("cost", limits.Cost > 0, limits.Cost)
	return words
}

func (c *Chat) theme(_ context.Context, name string) (string, error) {
	name, err := oneOf("theme", name, config.Themes())
	if err == nil {
		c.signal("theme", name)
	}
	return "", err
}

func (c *Chat) status(context.Context, string) (string, error) {
	s := c.State()
	settings, err := c.App.Config()
	admin, adminErr := c.App.Admin()
	used := fmt.Sprint(s.Talk.Tokens, " tokens")
	if s.Talk.Window > 0 {
		used = fmt.Sprintf("%d of %d tokens (%d%%)", s.Talk.Tokens, s.Talk.Window, 100*s.Talk.Tokens/s.Talk.Window)
	}
	return Markdown(value.MapOf(
		"Chat", s.ID, "Folder", s.Workspace, "Tab", s.Tab,
		"Model", cmp.Or(s.Options.Model, s.Talk.Model, settings.Model, automatic), "Profile", cmp.Or(s.Profile, automatic),
		"Permissions", cmp.Or(s.Options.Permissions, settings.Permissions.Mode, "default"), "Mode", cmp.Or(admin.Mode, s.Options.Mode, settings.Mode, "internal"),
		"Context", used, "Spent", fmt.Sprintf("%d tokens, at a cost of %.4f", s.Talk.Spent, s.Talk.Cost),
	)), cmp.Or(err, adminErr)
}

func (c *Chat) tools(ctx context.Context, word string) (string, error) {
	state := c.State()
	session, err := c.App.Open(state.Workspace, state.Options)
	if err != nil {
		return "", err
	}
	session.Under(ctx)
	defer session.Close()
	all, err := session.Registry.All()
	var rows [][]any
	for _, tool := range all {
		if tool.Bucket != "engine" && strings.Contains(searchKey(tool.Name+" "+tool.Bucket+" "+tool.Description), searchKey(word)) {
			rows = append(rows, []any{tool.Name, tool.Bucket, tool.Description})
		}
	}
	return table([]string{"Tool", "Group", "Does"}, rows, "No tool matches."), err
}

func (c *Chat) secrets(context.Context, string) (string, error) {
	listed, err := c.App.Secrets().List()
	if err != nil {
		return "", err
	}
	var rows [][]any
	for _, secret := range listed {
		rows = append(rows, []any{secret.Name, secret.Updated.Format(timeLayout)})
	}
	return table([]string{"Secret", "Set"}, rows, "There are none.") + "\n\nAdd one with `ax secret set NAME`, and never in a chat.", nil
}

func (c *Chat) doctor(ctx context.Context, _ string) (string, error) {
	var lines []string
	for _, found := range c.App.Diagnose(ctx, c.State().Workspace) {
		mark := "✓"
		if !found.OK {
			mark = "✗"
		}
		lines = append(lines, fmt.Sprintf("- %s **%s**: %s", mark, Literal(found.Subject), Literal(found.Detail)))
	}
	c.inform("/doctor", strings.Join(lines, "\n"))
	return strings.Join(lines, "\n"), nil
}
