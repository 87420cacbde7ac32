package launcher

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/config"
	"ax/internal/launcher/apps"
	"ax/internal/launcher/calc"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/websearch"
)

const (
	mostRows  = 30
	mostChips = 8
	// longestQuery is where a text can only be a message.
	longestQuery = 500
	// appsLast is how long the list of programs is trusted.
	appsLast = 5 * time.Minute
)

// commandKind marks the launcher's own screens among the finder's items.
const commandKind = "command"

type command struct {
	title, icon string
	open        func() error
}

func (l *Launcher) commands() []command {
	return []command{
		{"Clipboard history", "clipboard", l.showClips},
		{"Snippets", "snippet", l.showSnippets},
		{"Quick notes", "note", l.showNotes},
		{"Open the workspace", "window", l.inWorkspace("").do},
		{"Settings", "settings", func() error { l.push(l.newSettings()); return nil }},
	}
}

func (l *Launcher) commandItems() (items []finder.Item) {
	for _, c := range l.commands() {
		items = append(items, finder.Item{Kind: commandKind, Title: l.say(c.title), Target: c.title, Aliases: []string{c.title}})
	}
	return items
}

func (l *Launcher) offerCommands() { l.finder.Offer(commandKind, l.commandItems()) }

func sameSettings(a, b config.Launcher) bool { return reflect.DeepEqual(a, b) }

// restock gives the finder the playbooks and programs as they are now.
func (l *Launcher) restock() {
	l.stock.Lock()
	defer l.stock.Unlock()
	folder, _ := l.folder() // without it there are still the user's own playbooks
	var playbooks []finder.Item
	for _, listed := range l.app.List(cmp.Or(folder, l.app.Home)) {
		if listed.Path != "" && isForUsers(listed.Name) {
			playbooks = append(playbooks, finder.Item{Kind: finder.Playbook, Title: listed.Name, Detail: listed.Description, Target: listed.Name, Aliases: []string{listed.Description}})
		}
	}
	l.finder.Offer(finder.Playbook, playbooks)
	l.mutex.Lock()
	l.playbooks = playbooks
	l.mutex.Unlock()
	if l.appsRead.IsZero() {
		l.finder.Offer(finder.App, finder.Apps(apps.Installed()))
	}
	if time.Since(l.appsRead) > appsLast {
		l.appsRead = time.Now()
		go func() { l.finder.Offer(finder.App, finder.Apps(apps.All(l.ctx))) }() // on Windows it takes seconds
	}
}

// isForUsers leaves out the parts of the agent that a user has ejected.
func isForUsers(name string) bool {
	folder, _, isNested := strings.Cut(name, "/")
	return !isNested || !slices.Contains([]string{"tabs", "gates", "profiles", "commands"}, folder)
}

// Favourites lists what the user has starred.
func (l *Launcher) Favourites() []finder.Item { return l.finder.Favourites() }

func (l *Launcher) home() *screen {
	return &screen{kind: listKind, fill: func(v *View) {
		v.Prompt = l.say("Search, run a playbook, or ask")
		line := strings.TrimSpace(v.Text)
		if line == "" {
			v.Rows, v.Widgets = l.suggestions(), l.widgets()
			v.Selected = max(0, slices.IndexFunc(v.Rows, func(row Row) bool { return row.Shape != "chip" }))
			return
		}
		ask := Action{Label: l.say("Ask ax"), Keys: "Ctrl+Enter", do: func() error { return l.tell(line) }}
		v.Actions = []Action{ask, l.largeAction(line)}
		if name, _, _ := strings.Cut(line, " "); strings.LastIndex(name, "/") == 0 {
			folder, _ := l.folder() // sending the line reports it
			v.Rows = l.commandRows(chat.New(l.app, folder, tab, app.Options{}), strings.TrimLeft(v.Text, " "), l.tell)
			return
		}
		asking := Row{Title: line, Tag: ask.Label, Icon: "agent", Tone: "accent", Actions: []Action{ask}}
		if len(line) > longestQuery {
			v.Rows = []Row{asking}
			return
		}
		web, isAsked := l.webRows(line)
		if v.Rows = l.sumRows(line); isAsked {
			v.Rows, web = append(v.Rows, web...), nil
		}
		v.Rows = slices.Concat(v.Rows, l.itemRows(l.find(line)), []Row{asking}, web)
	}}
}

// find searches, or lists a folder if the text is a path.
func (l *Launcher) find(text string) []finder.Item {
	items, isPath := typedPath(text)
	if !isPath {
		items = l.finder.Search(text, mostRows)
	}
	return slices.DeleteFunc(items, func(item finder.Item) bool { return l.gone[item.Target] })
}

// suggestions are the rows of an empty box.
func (l *Launcher) suggestions() (rows []Row) {
	group := func(name string, members []Row) {
		for _, row := range members {
			if row.Group = name; !slices.ContainsFunc(rows, func(earlier Row) bool { return earlier.Shape == "" && earlier.key == row.key }) {
				rows = append(rows, row)
			}
		}
	}
	recent := slices.DeleteFunc(l.finder.Recent(mostRows), func(item finder.Item) bool { return item.Kind == commandKind })
	for _, item := range recent[:min(len(recent), mostChips)] {
		row := l.itemRow(item)
		row.Shape, row.Tone = "chip", chipTone(item)
		row.Actions = append(row.Actions, Action{Label: l.say("Remove from recent"), do: func() error { return l.finder.Forget(item) }})
		rows = append(rows, row)
	}
	var ongoing []Row
	var chatRuns []string
	for _, c := range slices.Backward(l.chats) {
		if state := c.State(); state.Title != "" {
			resume := Action{Label: l.say("Open"), do: func() error { l.converse(c); return nil }}
			ongoing = append(ongoing, Row{Title: state.Title, Tag: l.say("Chat"), Icon: "agent", Tone: "accent", Actions: []Action{resume}, key: state.ID})
			chatRuns = append(chatRuns, state.Runs...)
		}
	}
	for _, r := range l.runs[:min(len(l.runs), 4)] {
		if !slices.Contains(chatRuns, r.ID) {
			show := Action{Label: l.say("Open"), do: func() error { return l.ShowRun(r.ID) }}
			ongoing = append(ongoing, Row{Title: r.Playbook, Detail: r.Note, Tag: l.Words().Status(r.Status), Icon: "playbook", Tone: "yellow", Actions: []Action{show}, key: r.ID})
		}
	}
	group(l.say("Continue"), ongoing)
	group(l.say("Favourites"), l.itemRows(l.finder.Favourites()))
	group(l.say("Playbooks"), l.itemRows(l.playbooks[:min(len(l.playbooks), mostRows)]))
	group("ax", l.itemRows(l.commandItems()))
	return rows
}

func (l *Launcher) sumRows(line string) []Row {
	result, err := calc.Evaluate(line)
	switch {
	case errors.Is(err, calc.ErrNotASum):
		return nil
	case err != nil:
		return []Row{{Title: err.Error(), Icon: "sum", Tone: "red", Tag: l.say("Calculator")}}
	}
	actions := []Action{l.copyAction("Copy the result", result.Plain), l.largeAction(result.Text)}
	return []Row{{Title: result.Text, Detail: line, Shape: "answer", Icon: "sum", Tone: "yellow", Tag: l.say("Calculator"), Actions: actions}}
}

// webRows offers the web, and reports whether the line asks for it. In internal mode a public engine is not offered unasked.
func (l *Launcher) webRows(line string) (rows []Row, isAsked bool) {
	open := func(link func() (string, error)) []Action {
		return []Action{{Label: l.say("Open in the browser"), do: func() error {
			address, err := link()
			if err != nil {
				return err
			}
			return l.finishWith(l.desk.OpenLink(address))
		}}}
	}
	if (strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://")) && !strings.ContainsAny(line, " \"") {
		return []Row{{Title: line, Tag: l.say("Link"), Icon: "web", Tone: "blue", Actions: open(func() (string, error) { return line, nil })}}, true
	}
	engine, query, isAsked := websearch.Parse(line, l.Settings().SearchEngine)
	if !isAsked && l.internal.Load() && engine.Prefix != "" {
		return nil, false
	}
	return []Row{{Title: query, Tag: l.say("Search %s", engine.Title), Icon: "web", Tone: "blue", Actions: open(func() (string, error) {
		internal, network, err := l.app.Reach()
		if err != nil {
			return "", err
		}
		return engine.Link(l.ctx, query, internal, network)
	})}}, isAsked
}
