package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/launcher/websearch"
)

// Launcher is the launcher section. Read it through [Launcher.WithDefaults].
type Launcher struct {
	Hotkey         string    `json:"hotkey,omitempty"`
	Hotkeys        []Hotkey  `json:"hotkeys,omitempty"`
	Workspace      string    `json:"workspace,omitempty"` // where its runs work
	Folders        []string  `json:"folders,omitempty"`   // to index; none means the user's usual ones
	Exclude        []string  `json:"exclude,omitempty"`   // patterns of names
	Position       string    `json:"position,omitempty" enum:"center-top,center,bottom"`
	Opacity        int       `json:"opacity,omitempty"` // percent
	Theme          string    `json:"theme,omitempty" enum:"system,dark,light,oled,nord,monokai,catppuccin,sepia,custom"`
	Language       string    `json:"language,omitempty" enum:"system,en,ko"`
	Widgets        []string  `json:"widgets,omitempty" enum:"performance,pomodoro,note,weather,calendar,battery"`
	SearchEngine   string    `json:"search_engine,omitempty"` // a name, or a URL with {query}
	Clipboard      Clipboard `json:"clipboard,omitzero"`
	ExpandSnippets bool      `json:"expand_snippets,omitempty"`
	Calendars      []string  `json:"calendars,omitempty"` // ICS files, or folders of them
	Weather        Weather   `json:"weather,omitzero"`
	StartAtLogin   bool      `json:"start_at_login,omitempty"`
	Favourites     []string  `json:"favourites,omitempty"` // playbooks, apps and paths
}

// Hotkey binds a key to one playbook, app or file.
type Hotkey struct {
	Key      string    `json:"key"`
	Playbook string    `json:"playbook,omitempty"`
	Inputs   value.Map `json:"inputs,omitempty"`
	App      string    `json:"app,omitempty"`
	File     string    `json:"file,omitempty"`
}

// Clipboard bounds the clipboard's history.
type Clipboard struct {
	History *bool `json:"history,omitempty"`
	Items   int   `json:"items,omitempty"`
	Days    int   `json:"days,omitempty"`
}

// On reports whether copies are recorded.
func (c Clipboard) On() bool { return c.History == nil || *c.History }

// Weather is what the weather widget shows.
type Weather struct {
	Place  string `json:"place,omitempty"`  // a town, or "latitude, longitude"
	Server string `json:"server,omitempty"` // an Open-Meteo server other than the public one
}

// Tray is the tray section.
type Tray struct {
	Menu []string `json:"menu,omitempty" enum:"runs,favourites,launcher,workspace,schedules,mode,settings,separator,quit"`
}

// WithDefaults fills in the menu.
func (t Tray) WithDefaults() Tray {
	if len(t.Menu) == 0 {
		t.Menu = strings.Fields("launcher workspace separator runs favourites separator schedules mode settings separator quit")
	}
	return t
}

// WithDefaults fills in what was left out, and spells out ~ in paths.
func (l Launcher) WithDefaults() Launcher {
	l.Hotkey, l.Position, l.Opacity = cmp.Or(l.Hotkey, "Alt+Space"), cmp.Or(l.Position, "center-top"), cmp.Or(l.Opacity, 96)
	l.Theme, l.SearchEngine = cmp.Or(l.Theme, "system"), cmp.Or(l.SearchEngine, "google")
	l.Language = cmp.Or(l.Language, "system")
	l.Clipboard.Items, l.Clipboard.Days = cmp.Or(l.Clipboard.Items, 200), cmp.Or(l.Clipboard.Days, 30)
	l.Workspace, l.Hotkeys = fromHome(l.Workspace), slices.Clone(l.Hotkeys)
	for i := range l.Hotkeys {
		l.Hotkeys[i].File = fromHome(l.Hotkeys[i].File)
	}
	for _, paths := range []*[]string{&l.Folders, &l.Calendars, &l.Favourites} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = fromHome(path)
		}
	}
	return l
}

func fromHome(path string) string {
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	return path
}

// check finds the faults that the types cannot express.
func (l Launcher) check() error {
	l = l.WithDefaults()
	switch {
	case l.Opacity < 30 || l.Opacity > 100:
		return fmt.Errorf("launcher.opacity is a percentage from 30 to 100, not %d", l.Opacity)
	case l.Clipboard.Items < 1 || l.Clipboard.Items > 2000:
		return fmt.Errorf("launcher.clipboard.items is from 1 to 2000, not %d", l.Clipboard.Items)
	case l.Clipboard.Days < 1 || l.Clipboard.Days > 3650:
		return fmt.Errorf("launcher.clipboard.days is from 1 to 3650, not %d", l.Clipboard.Days)
	}
	for _, h := range l.Hotkeys {
		if targets := slices.DeleteFunc([]string{h.Playbook, h.App, h.File}, func(s string) bool { return s == "" }); len(targets) != 1 {
			return fmt.Errorf("launcher.hotkeys: give %s one of playbook, app and file", h.Key)
		}
	}
	for _, path := range slices.Concat(l.Folders, l.Calendars) {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("launcher: %q must be a full path, or start with ~/", path)
		}
	}
	for _, pattern := range l.Exclude {
		if _, err := filepath.Match(pattern, ""); err != nil || strings.ContainsAny(pattern, `/\`) {
			return fmt.Errorf("launcher.exclude: %q is not a pattern for a name, such as *.bak or build", pattern)
		}
	}
	if _, err := websearch.Named(l.SearchEngine); err != nil {
		return fmt.Errorf("launcher.search_engine: %w", err)
	}
	return nil
}

// Themes lists the colour themes, in the order in which they are offered.
func Themes() []string { return value.TypeFor[Launcher]().Field("theme").Type.Choices() }
