// Package tray is the tray's icon and menu, as plain values that any toolkit can show.
package tray

import (
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/launcher/finder"
	"ax/internal/store"
	"ax/ui/launcher/words"
)

const (
	mostRuns       = 8
	mostFavourites = 10
	longestLabel   = 60
)

// Menu is all that the tray shows.
type Menu struct {
	Items   []Item
	Tooltip string
	Badge   Badge
}

// Item is a line of a menu. One without a label is a separator.
type Item struct {
	Label              string
	Checkable, Checked bool
	Items              []Item // a submenu
	Do                 func() // nil greys it out
}

// State is what the menu is made from.
type State struct {
	Layout     []string // the parts, as tray.menu names them
	Words      words.Language
	Hotkey     string      // empty if the launcher has none
	Runs       []store.Run // running or waiting
	Favourites []finder.Item

	Schedules, Paused int // how many there are, and how many of those are paused
	External          bool
	ModePinned        bool // by the administrator
}

// Desk does what is chosen.
type Desk interface {
	ShowLauncher()
	ShowWorkspace(page string)
	ShowRun(id string)
	ShowSettings()
	Launch(finder.Item)
	PauseSchedules(paused bool)
	SetMode(mode string)
	Quit()
}

// Build makes the menu.
func Build(s State, desk Desk) Menu {
	menu := Menu{Tooltip: "ax"}
	for _, part := range s.Layout {
		if part != "separator" {
			menu.Items = append(menu.Items, s.part(part, desk)...)
		} else if n := len(menu.Items); n > 0 && menu.Items[n-1].Label != "" {
			menu.Items = append(menu.Items, Item{})
		}
	}
	if n := len(menu.Items); n > 0 && menu.Items[n-1].Label == "" {
		menu.Items = menu.Items[:n-1]
	}
	needing, others := s.splitRuns()
	if len(needing) > 0 {
		menu.Badge, menu.Tooltip = Waiting, "ax: "+s.Words.Say("%d waiting for you", len(needing))
	} else if running := slices.DeleteFunc(others, func(r store.Run) bool { return r.Status != "running" }); len(running) > 0 {
		menu.Badge, menu.Tooltip = Running, "ax: "+s.Words.Say("%d running", len(running))
	}
	return menu
}

func (s State) part(name string, desk Desk) []Item {
	say := s.Words.Say
	switch name {
	case "launcher":
		label := say("Open the launcher")
		if s.Hotkey != "" {
			label += " (" + s.Hotkey + ")"
		}
		return []Item{{Label: label, Do: desk.ShowLauncher}}
	case "workspace":
		return []Item{{Label: say("Open the workspace"), Do: func() { desk.ShowWorkspace("") }}}
	case "runs":
		return s.runItems(desk)
	case "favourites":
		return s.favouriteItems(desk)
	case "schedules":
		allPaused := s.Schedules > 0 && s.Paused == s.Schedules
		pause := Item{Label: say("Pause schedules"), Checkable: true, Checked: allPaused}
		if s.Schedules > 0 {
			pause.Do = func() { desk.PauseSchedules(!allPaused) }
		}
		return []Item{pause}
	case "mode":
		return []Item{s.modeItem(desk)}
	case "settings":
		return []Item{{Label: say("Settings"), Do: desk.ShowSettings}}
	case "quit":
		return []Item{{Label: say("Quit ax"), Do: desk.Quit}}
	}
	return nil
}

func (s State) splitRuns() (needing, others []store.Run) {
	for _, run := range s.Runs {
		if run.NeedsPerson {
			needing = append(needing, run)
		} else {
			others = append(others, run)
		}
	}
	return needing, others
}

func (s State) runItems(desk Desk) (items []Item) {
	runs := slices.Concat(s.splitRuns())
	for _, run := range runs[:min(len(runs), mostRuns)] {
		label := s.Words.Status(run.Status) + ": " + run.Title()
		if run.NeedsPerson {
			label = fmt.Sprintf("%s: %s — %s", s.Words.Status("waiting"), run.Title(), run.Note)
		}
		items = append(items, Item{Label: fitted(label), Do: func() { desk.ShowRun(run.ID) }})
	}
	if len(runs) > mostRuns {
		items = append(items, Item{Label: s.Words.Say("%d more…", len(runs)-mostRuns), Do: func() { desk.ShowWorkspace("runs") }})
	}
	return items
}

func (s State) favouriteItems(desk Desk) (items []Item) {
	for _, favourite := range s.Favourites {
		if favourite.Kind == finder.Playbook && len(items) < mostFavourites {
			items = append(items, Item{Label: fitted("▶ " + favourite.Title), Do: func() { desk.Launch(favourite) }})
		}
	}
	return items
}

func (s State) modeItem(desk Desk) Item {
	choice := func(mode, label string) Item {
		item := Item{Label: label, Checkable: true, Checked: s.External == (mode == "external")}
		if !s.ModePinned {
			item.Do = func() { desk.SetMode(mode) }
		}
		return item
	}
	item := Item{Label: s.Words.Say("Mode: internal"), Items: []Item{
		choice("internal", s.Words.Say("Internal: nothing leaves the company's network")),
		choice("external", s.Words.Say("External: the web and cloud models too")),
	}}
	if s.External {
		item.Label = s.Words.Say("Mode: external")
	}
	if s.ModePinned {
		item.Items = append(item.Items, Item{Label: s.Words.Say("Set by your administrator")})
	}
	return item
}

// fitted is one short line, without what a system's menu would take for the end of a text.
func fitted(label string) string {
	return value.Shorten(strings.Join(strings.Fields(strings.ToValidUTF8(strings.ReplaceAll(label, "\x00", " "), "")), " "), longestLabel)
}
