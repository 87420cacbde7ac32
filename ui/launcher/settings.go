package launcher

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ax/internal/config"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/fuzzy"
	"ax/internal/launcher/websearch"
)

// Hotkeys are offered for the launcher. None is one by which an input method is switched.
var Hotkeys = []string{"Alt+Space", "Ctrl+Alt+Space", "Ctrl+Shift+Space", "Ctrl+Alt+K", "Ctrl+Alt+L"}

// option is a value of a setting, with what it is called.
type option struct{ value, label string }

func options(label func(string) string, values ...string) (all []option) {
	for _, v := range values {
		all = append(all, option{v, label(v)})
	}
	return all
}

func asItIs(v string) string { return v }

// ShowSettings opens the launcher on its settings.
func (l *Launcher) ShowSettings() {
	l.swap(l.newSettings())
	l.Show()
}

// OfferHotkeys says that a key is taken, and lets the user choose among those that are free.
func (l *Launcher) OfferHotkeys(taken string, free []string) {
	s := l.newMenu(l.say("Hotkey"), func() (rows []Row) {
		for _, keys := range free {
			rows = append(rows, Row{Title: keys, Icon: "keyboard", Tone: "accent", Actions: []Action{{Label: l.say("Choose"), do: func() error {
				return l.finishWith(l.set("hotkey", keys))
			}}}})
		}
		return rows
	})
	fill := s.fill
	s.fill = func(v *View) { // the language may become known only after this
		fill(v)
		if v.Title = l.say("Hotkey"); v.Notice == "" {
			v.Notice = l.say("Another program has %s. Until you choose a key, %s opens the launcher.", taken, free[0])
		}
	}
	l.swap(s)
	l.Show()
}

// newMenu is a list that typing narrows.
func (l *Launcher) newMenu(title string, rows func() []Row) *screen {
	return &screen{kind: listKind, title: title, fill: func(v *View) {
		all := rows()
		names := make([]string, len(all))
		for i, row := range all {
			names[i] = row.Title
		}
		for _, at := range fuzzy.Filter(v.Text, names) {
			v.Rows = append(v.Rows, all[at])
		}
		v.Prompt = l.say("Search")
	}}
}

func (l *Launcher) newSettings() *screen {
	return l.newMenu(l.say("Settings"), func() []Row {
		var engines []option
		for _, engine := range websearch.Engines() {
			engines = append(engines, option{engine.Name, engine.Title})
		}
		settings := l.Settings()
		return []Row{
			l.oneOf("Theme", "theme", "theme", options(l.themeName, config.Themes()...), func(s config.Launcher) string { return s.Theme }),
			l.oneOf("Position", "window", "position", []option{{"center-top", l.say("Top")}, {"center", l.say("Centre")}, {"bottom", l.say("Bottom")}},
				func(s config.Launcher) string { return s.Position }),
			l.oneOf("Opacity", "picture", "opacity", options(func(v string) string { return v + "%" }, "100", "96", "90", "80", "70"),
				func(s config.Launcher) string { return fmt.Sprint(s.Opacity) }),
			l.oneOf("Hotkey", "keyboard", "hotkey", options(asItIs, Hotkeys...), func(s config.Launcher) string { return s.Hotkey }),
			l.oneOf("Language", "text", "language", []option{{"system", l.say("System")}, {"en", "English"}, {"ko", "한국어"}}, func(s config.Launcher) string { return s.Language }),
			l.oneOf("Web search", "web", "search_engine", engines, func(s config.Launcher) string { return s.SearchEngine }),
			{Title: l.say("Widgets"), Icon: "app", Tag: fmt.Sprint(len(settings.Widgets)), Actions: []Action{{Label: l.say("Open"), do: func() error {
				l.push(l.newMenu(l.say("Widgets"), l.widgetChoices))
				return nil
			}}}},
			l.onOrOff("Start at login", "playbook", "start_at_login", settings.StartAtLogin),
			l.onOrOff("Keep the clipboard's history", "clipboard", "clipboard.history", settings.Clipboard.On()),
			l.onOrOff("Expand snippets in other programs", "snippet", "expand_snippets", settings.ExpandSnippets),
			{Title: l.say("Edit config.yaml"), Icon: "document", Actions: []Action{{Label: l.say("Open"), do: l.openConfig}, l.revealAction(config.Path(l.app.Home))}},
		}
	})
}

func (l *Launcher) themeName(name string) string {
	named := map[string]string{"system": l.say("System"), "dark": l.say("Dark"), "light": l.say("Light"), "custom": l.say("Custom"), "oled": "OLED"}
	if label, isNamed := named[name]; isNamed {
		return label
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

func (l *Launcher) oneOf(title, icon, key string, all []option, current func(config.Launcher) string) Row {
	row := Row{Title: l.say(title), Icon: icon, Tag: current(l.Settings())}
	if at := slices.IndexFunc(all, func(o option) bool { return o.value == row.Tag }); at >= 0 {
		row.Tag = all[at].label
	}
	row.Actions = []Action{{Label: l.say("Change"), do: func() error {
		l.push(l.newMenu(row.Title, func() (rows []Row) {
			for _, o := range all {
				choice := l.choiceRow(o.label, func() error { return l.set(key, o.value) })
				choice.Icon, choice.Tone, choice.Checked = icon, "plain", o.value == current(l.Settings())
				rows = append(rows, choice)
			}
			return rows
		}))
		return nil
	}}}
	return row
}

func (l *Launcher) onOrOff(title, icon, key string, isOn bool) Row {
	row := Row{Title: l.say(title), Icon: icon, Tag: l.say("Off"), Checked: isOn}
	if isOn {
		row.Tag = l.say("On")
	}
	row.Actions = []Action{{Label: l.say("Change"), do: func() error { return l.set(key, fmt.Sprint(!isOn)) }}}
	return row
}

func (l *Launcher) widgetChoices() (rows []Row) {
	shown := l.Settings().Widgets
	for _, kind := range l.widgetKinds() {
		isShown := slices.Contains(shown, kind.name)
		rows = append(rows, Row{Title: kind.title, Icon: kind.name, Tone: kind.tone, Checked: isShown, Actions: []Action{{Label: l.say("Change"), do: func() error {
			names := slices.DeleteFunc(slices.Clone(shown), func(name string) bool { return name == kind.name })
			if !isShown {
				names = append(names, kind.name)
			}
			defer l.rewatch()
			return l.set("widgets", "["+strings.Join(names, ", ")+"]")
		}}}})
	}
	return rows
}

func (l *Launcher) openConfig() error {
	path := config.Path(l.app.Home)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	file.Close()
	return l.finishWith(l.desk.Open(finder.PathItem(path, false)))
}
