package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/launcher/clips"
	"ax/internal/launcher/fileops"
	"ax/internal/launcher/finder"
	"ax/ui/launcher/appicon"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// fileIcon names the icon of a kind of file that opens in a viewer, and is empty for any other.
func fileIcon(path string) string {
	switch extension(path) {
	case ".pdf", ".doc", ".docx", ".hwp", ".hwpx", ".odt", ".rtf", ".txt", ".md", ".log", ".json", ".html", ".htm", ".eml":
		return "document"
	case ".xls", ".xlsx", ".ods", ".csv", ".tsv":
		return "table"
	case ".ppt", ".pptx", ".odp":
		return "slides"
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg", ".heic":
		return "picture"
	}
	return ""
}

// fromHome shortens a path in the user's home folder.
func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, isInside := strings.CutPrefix(path, home); err == nil && isInside && (rest == "" || os.IsPathSeparator(rest[0])) {
		return "~" + rest
	}
	return path
}

func chipTone(item finder.Item) string {
	switch {
	case item.IsProgram(), item.Kind == finder.Playbook:
		return "blue"
	case item.Kind == finder.Folder:
		return "green"
	}
	return "purple"
}

func (l *Launcher) itemRows(items []finder.Item) (rows []Row) {
	for _, item := range items {
		rows = append(rows, l.itemRow(item))
	}
	return rows
}

func (l *Launcher) itemRow(item finder.Item) Row {
	row := Row{Title: item.Title, Detail: fromHome(item.Detail), Tone: chipTone(item), Favourite: item.Favourite, key: item.Kind + " " + item.Target}
	open := Action{Label: l.say("Open"), do: func() error { return l.Launch(item) }}
	star := Action{Label: l.say("Add to favourites"), Keys: "Ctrl+D", do: func() error {
		defer l.desk.Changed()
		return l.finder.SetFavourite(item, !item.Favourite)
	}}
	if item.Favourite {
		star.Label = l.say("Remove from favourites")
	}
	row.Actions = []Action{open, star}
	switch item.Kind {
	case finder.Playbook:
		row.Icon, row.Tone, row.Tag, row.Actions[0].Label = "playbook", "accent", l.say("Playbook"), l.say("Run")
	case finder.App:
		row.Icon, row.Tag = "app", l.say("App")
		row.picture = func(bool) ([]byte, error) { return appicon.Of(item.Target) }
	case commandKind:
		row.Icon, row.Tone = l.commandFor(item).icon, "plain"
	case finder.Folder:
		row.Icon, row.Tag, row.Actions = "folder", l.say("Folder"), append(row.Actions, l.fileActions(item)...)
	default:
		row.Icon, row.Tag, row.Actions = fileIcon(item.Target), l.say("File"), append(row.Actions, l.fileActions(item)...)
		if item.IsProgram() {
			row.Icon = "app"
		}
	}
	return row
}

func (l *Launcher) commandFor(found finder.Item) command {
	all := l.commands()
	return item(all, max(0, slices.IndexFunc(all, func(c command) bool { return c.title == found.Target })))
}

// Launch does what Enter does with an item, and counts the use.
func (l *Launcher) Launch(item finder.Item) (err error) {
	switch item.Kind {
	case finder.Playbook:
		err = l.Ask(item.Target)
	case commandKind:
		err = l.commandFor(item).open()
	default:
		if err = l.desk.Open(item); err == nil {
			err = l.finder.Used(item) // before the window closes, so that the chips are ready for next time
			l.finish()
			return err
		}
		if _, statErr := os.Lstat(item.Target); item.Kind != finder.App && errors.Is(statErr, fs.ErrNotExist) {
			return errors.New(l.say("%s is no longer there.", item.Target))
		}
	}
	if err != nil {
		return err
	}
	l.Show()
	return l.finder.Used(item)
}

// LaunchApp opens a program by its name.
func (l *Launcher) LaunchApp(name string) error {
	app, isKnown := l.finder.Named(finder.App, name)
	if !isKnown {
		return fmt.Errorf("no app is called %q", name)
	}
	return l.Launch(app)
}

func (l *Launcher) finishWith(err error) error {
	if err == nil {
		l.finish()
	}
	return err
}

func (l *Launcher) copyText(text string) error { return l.desk.Copy(clips.Content{Text: text}) }

func (l *Launcher) copyAction(label, text string) Action {
	return Action{Label: l.say(label), Keys: "Ctrl+Shift+C", do: func() error { return l.finishWith(l.copyText(text)) }}
}

func (l *Launcher) inWorkspace(page string) Action {
	return Action{Label: l.say("Open in the workspace"), Keys: "Ctrl+O", do: func() error { return l.finishWith(l.desk.OpenWorkspace(page)) }}
}

func (l *Launcher) revealAction(path string) Action {
	return Action{Label: l.say("Show in its folder"), Keys: "Ctrl+Shift+F", do: func() error { return l.finishWith(fileops.Reveal(l.ctx, path)) }}
}

func (l *Launcher) fileActions(item finder.Item) []Action {
	path := item.Target
	vanished := func() error {
		l.mutex.Lock()
		l.gone[path] = true
		l.mutex.Unlock()
		return l.finder.Forget(item)
	}
	into := func(label string, carry func(folder string) error) Action {
		return Action{Label: label, do: func() error {
			l.push(l.newChooser(label+" "+item.Title, true, carry))
			return nil
		}}
	}
	return []Action{
		l.revealAction(path),
		l.copyAction("Copy the path", path),
		into(l.say("Copy to…"), func(folder string) error {
			copied, err := fileops.Copy(path, folder)
			if err == nil {
				l.report("Copied to %s", copied)
			}
			return err
		}),
		into(l.say("Move to…"), func(folder string) error {
			moved, err := fileops.Move(path, folder)
			if err != nil || moved == path {
				return err
			}
			defer l.report("Moved to %s", moved)
			if item.Favourite {
				err = l.finder.SetFavourite(finder.PathItem(moved, item.Kind == finder.Folder), true)
			}
			return errors.Join(err, vanished())
		}),
		{Label: l.say("Move to the trash"), Keys: "Ctrl+Shift+Delete", Danger: true, do: func() error {
			if err := fileops.Trash(l.ctx, path); err != nil {
				return err
			}
			defer l.report("%s is in the trash", item.Title)
			return vanished()
		}},
	}
}
