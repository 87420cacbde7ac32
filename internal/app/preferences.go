package app

import (
	"bytes"
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/config"
)

// Preferences are the settings that a page may show. They hold no secret.
type Preferences struct {
	Path        string                      `json:"path"`
	Mode        string                      `json:"mode"`
	Model       string                      `json:"model"`
	Providers   []ShownProvider             `json:"providers"`
	Permissions dsl.Permissions             `json:"permissions"`
	Workspaces  map[string]config.Workspace `json:"workspaces"`
	AllowHosts  []string                    `json:"allow_hosts"`
	Admin       config.Admin                `json:"admin"`
	HostsPinned bool                        `json:"hosts_pinned"`
}

// ShownProvider is a model server, without its key.
type ShownProvider struct {
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	URL    string `json:"url"` // without a password or a query
	HasKey bool   `json:"has_key"`
}

// Preferences returns the settings in force.
func (a *App) Preferences() (Preferences, error) {
	settings, err := a.Config()
	admin, adminErr := a.Admin()
	shown := Preferences{
		Path: config.Path(a.Home), Mode: cmp.Or(admin.Mode, settings.Mode, "internal"), Model: settings.Model, Permissions: settings.Permissions,
		Workspaces: settings.Workspaces, AllowHosts: settings.AllowHosts, Admin: admin, HostsPinned: admin.AllowHosts != nil,
	}
	if shown.Permissions.Mode = cmp.Or(settings.Permissions.Mode, "default"); shown.HostsPinned {
		shown.AllowHosts = admin.AllowHosts
	}
	if dsl.IsLooser(shown.Permissions.Mode, admin.Permissions.Mode) {
		shown.Permissions.Mode = admin.Permissions.Mode
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Providers)) {
		provider, address := settings.Providers[name], ""
		if parsed, err := url.Parse(provider.URL); err == nil {
			parsed.User, parsed.RawQuery = nil, ""
			address = parsed.String()
		}
		shown.Providers = append(shown.Providers, ShownProvider{name, provider.Kind, address, provider.APIKey != ""})
	}
	return shown, cmp.Or(adminErr, err)
}

// Prefer changes settings by their dotted keys, in order; nil removes one. It refuses what the administrator has ruled out.
func (a *App) Prefer(changes value.Map) error {
	admin, err := a.Admin()
	if err != nil {
		return err
	}
	for key, v := range changes.All() {
		section, _, _ := strings.Cut(key, ".")
		mode, _ := v.(string)
		switch {
		case !slices.Contains([]string{"mode", "model", "providers", "permissions", "workspaces", "allow_hosts"}, section), key == "permissions":
			return invalidf("%s cannot be set here: edit %s", key, config.Path(a.Home))
		case key == "mode" && admin.Mode != "", key == "allow_hosts" && admin.AllowHosts != nil:
			return invalidf("the administrator has set %s", key)
		case key == "permissions.mode" && v != nil && dsl.IsLooser(mode, admin.Permissions.Mode):
			return invalidf("the administrator allows no mode looser than %s", admin.Permissions.Mode)
		}
	}
	for key, v := range changes.All() {
		if err := a.prefer(key, v); err != nil {
			return Invalid(err)
		}
	}
	return nil
}

func (a *App) prefer(key string, v any) error {
	if v == nil {
		return config.Unset(config.Path(a.Home), key)
	}
	if rules, isList := v.([]any); isList && strings.HasPrefix(key, "permissions.") {
		if err := a.checkRules(rules); err != nil {
			return err
		}
	}
	text, err := value.Text(v)
	if err != nil {
		return err
	}
	return config.Set(config.Path(a.Home), key, text)
}

// checkRules refuses a rule that names no tool, as that would stop every run.
func (a *App) checkRules(rules []any) error {
	var named dsl.Permissions
	if err := value.Into(rules, &named.Deny); err != nil {
		return err
	}
	s, err := a.Open(a.Home, Options{})
	if s == nil { // with a session, the error is about the old rules, which these may mend
		return err
	}
	defer s.Close()
	return s.checkRuleNames(named)
}

const checklistPlaybook = "gates/checklist"

// Checklists are what the reviewer holds work to.
type Checklists struct {
	Document []string `json:"document" yaml:"document"`
	Code     []string `json:"code" yaml:"code"`
}

// Checklists reads the lists in the playbook gates/checklist.
func (a *App) Checklists(workspace string) (lists Checklists, err error) {
	_, _, node, err := a.checklistNodes(workspace)
	if err == nil {
		err = Invalid(node.Decode(&lists))
	}
	return lists, err
}

// SetChecklists writes them to the user's copy of that playbook, and keeps the rest of it.
func (a *App) SetChecklists(workspace string, lists Checklists) error {
	sheet, root, node, err := a.checklistNodes(workspace)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(node.Encode(lists), encoder.Encode(root)); err != nil {
		return err
	}
	_, err = a.SaveSheet(workspace, checklistPlaybook, text.String(), sheet.Version)
	return err
}

func (a *App) checklistNodes(workspace string) (sheet Sheet, root, lists *yaml.Node, err error) {
	if sheet, err = a.Sheet(workspace, checklistPlaybook); err != nil {
		return sheet, nil, nil, err
	}
	root, rewritten := new(yaml.Node), invalidf("the lists are no longer at states.lists.value: edit the playbook %s", checklistPlaybook)
	if yaml.Unmarshal([]byte(sheet.Text), root) != nil || len(root.Content) == 0 {
		return sheet, nil, nil, rewritten
	}
	lists = root.Content[0]
	for _, key := range []string{"states", "lists", "value"} {
		at := slices.IndexFunc(lists.Content, func(n *yaml.Node) bool { return n.Value == key })
		if at%2 != 0 || lists.Kind != yaml.MappingNode {
			return sheet, nil, nil, rewritten
		}
		lists = lists.Content[at+1]
	}
	return sheet, root, lists, nil
}
