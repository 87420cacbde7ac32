package launcher

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/fuzzy"
	"ax/internal/launcher/snippets"
	"ax/internal/store"
)

const (
	mostNotes  = 500
	timeLayout = "2006-01-02 15:04"
)

func oneLine(text string) string {
	return strings.Join(strings.Fields(value.Shorten(strings.TrimSpace(text), 200)), " ")
}

func (l *Launcher) deleteAction(remove func() error) Action {
	return Action{Label: l.say("Delete"), Keys: "Ctrl+Shift+Delete", Danger: true, do: remove}
}

// showClips opens the clipboard's history.
func (l *Launcher) showClips() error {
	history, err := l.app.Clips()
	if err != nil {
		return err
	}
	l.push(&screen{kind: splitKind, title: l.say("Clipboard history"), prompt: l.say("Search"), fill: func(v *View) {
		found, err := history.List(v.Text, mostOptions)
		if err != nil {
			v.Notice = err.Error()
		}
		for _, clip := range found {
			v.Rows = append(v.Rows, l.clipRow(history, clip))
		}
		v.Actions = []Action{{Label: l.say("Clear the history"), Danger: true, do: history.Clear}}
		if !l.Settings().Clipboard.On() {
			v.Status = l.say("The history is switched off")
		}
	}})
	return nil
}

func (l *Launcher) clipRow(history *clips.History, clip clips.Clip) Row {
	with := func(use func(clips.Content) error) func() error {
		return func() error {
			content, err := history.Get(clip.ID)
			if err != nil {
				return err
			}
			return use(content)
		}
	}
	row := Row{Title: oneLine(clip.Preview), Detail: clip.Copied.Format(timeLayout), Preview: clip.Preview, Icon: "text", key: fmt.Sprint(clip.ID, clip.Copied.UnixNano())}
	row.Actions = []Action{{Label: l.say("Copy"), do: with(func(content clips.Content) error { return l.finishWith(l.desk.Copy(content)) })}}
	if clip.IsImage {
		row.Title, row.Icon = l.say("Image, %d × %d", clip.Width, clip.Height), "picture"
		row.picture = func(whole bool) ([]byte, error) {
			if !whole {
				return clip.Thumbnail, nil
			}
			content, err := history.Get(clip.ID)
			return content.PNG, err
		}
	} else {
		large := l.largeAction("")
		large.do = with(func(content clips.Content) error { return l.largeAction(content.Text).do() })
		row.Actions = append(row.Actions, large, Action{Label: l.say("Save as a snippet"), do: with(func(content clips.Content) error {
			return l.editSnippet(store.Snippet{Text: content.Text})
		})})
	}
	row.Actions = append(row.Actions, l.deleteAction(func() error { return history.Remove(clip.ID) }))
	return row
}

func (l *Launcher) showSnippets() error {
	l.push(&screen{kind: splitKind, title: l.say("Snippets"), prompt: l.say("Search"), fill: func(v *View) {
		all, err := l.store.Snippets()
		if err != nil {
			v.Notice = err.Error()
		}
		names := make([]string, len(all))
		for i, snippet := range all {
			names[i] = snippet.Name + " " + snippet.Keyword
		}
		for _, at := range fuzzy.Filter(v.Text, names) {
			snippet := all[at]
			v.Rows = append(v.Rows, Row{Title: snippet.Name, Tag: snippet.Keyword, Preview: snippet.Text, Icon: "snippet", Tone: "accent", Actions: []Action{
				{Label: l.say("Copy"), do: func() error { return l.finishWith(l.copyText(snippets.Fill(snippet.Text, time.Now()))) }},
				{Label: l.say("Edit"), Keys: "Ctrl+E", do: func() error { return l.editSnippet(snippet) }},
				l.largeAction(snippets.Fill(snippet.Text, time.Now())),
				l.deleteAction(func() error { return l.store.RemoveSnippet(snippet.Name) }),
			}})
		}
		add := Action{Label: l.say("New snippet"), do: func() error { return l.editSnippet(store.Snippet{}) }}
		v.Rows = append(v.Rows, Row{Title: add.Label, Icon: "note", Actions: []Action{add}})
	}})
	return nil
}

func (l *Launcher) editSnippet(old store.Snippet) error {
	name, keyword, text := l.say("Name"), l.say("Keyword"), l.say("Text")
	var f *form
	f = l.newForm(l.say("Snippets"), "", l.say("Save"), []value.Property{
		{Name: name, Type: value.StringType},
		{Name: keyword, Type: value.StringType, Optional: true, Doc: l.say("Typed in any program, it turns into the text, if that is switched on.")},
		{Name: text, Type: value.StringType, Doc: l.say("{date} and {time} are filled in. Shift+Enter starts a line.")},
	}, func(given value.Map) error {
		field := func(name string) string { return value.Field[string](given, name) }
		edited := store.Snippet{Name: snippets.CleanName(field(name)), Keyword: strings.TrimSpace(field(keyword)), Text: field(text)}
		if err := l.replaceSnippet(old, edited); err != nil {
			return err
		}
		l.drop(f.screen)
		return nil
	})
	f.keep(map[string]string{name: old.Name, keyword: old.Keyword, text: old.Text})
	l.push(f.screen)
	return nil
}

func (l *Launcher) replaceSnippet(old, edited store.Snippet) error {
	if edited.Name == old.Name {
		return snippets.Save(l.store, edited)
	}
	all, err := l.store.Snippets()
	for _, other := range all {
		if strings.EqualFold(other.Name, edited.Name) && other.Name != old.Name {
			err = errors.New(l.say("There is already a snippet called %s.", other.Name))
		}
	}
	if err == nil && old.Name != "" {
		err = l.store.RemoveSnippet(old.Name) // first, as it holds the keyword
	}
	if err != nil {
		return err
	}
	if err = snippets.Save(l.store, edited); err != nil && old.Name != "" {
		return errors.Join(err, l.store.PutSnippet(old))
	}
	return err
}

func (l *Launcher) showNotes() error {
	s := &screen{kind: splitKind, title: l.say("Quick notes"), prompt: l.say("Write a note, or search")}
	s.stays = func() bool { return s.text != "" }
	s.fill = func(v *View) {
		typed := strings.TrimSpace(v.Text)
		if typed != "" {
			v.Rows = []Row{{Title: l.say("Save this note"), Preview: typed, Icon: "check", Tone: "green", Actions: []Action{{Label: l.say("Save"), do: func() error {
				if _, err := l.store.AddQuickNote(typed, time.Now()); err != nil {
					return err
				}
				l.retype("")
				return nil
			}}}}}
		}
		notes, err := l.store.QuickNotes(mostNotes)
		if err != nil {
			v.Notice = err.Error()
		}
		for _, note := range notes {
			if len(v.Rows) < mostOptions && strings.Contains(strings.ToLower(note.Text), strings.ToLower(typed)) {
				v.Rows = append(v.Rows, Row{
					Title: oneLine(note.Text), Detail: note.Added.Format(timeLayout), Preview: note.Text, Icon: "note", Tone: "yellow", key: fmt.Sprint(note.ID),
					Actions: []Action{l.copyAction("Copy", note.Text), l.largeAction(note.Text), l.deleteAction(func() error { return l.store.RemoveQuickNote(note.ID) })},
				})
			}
		}
	}
	l.push(s)
	return nil
}
