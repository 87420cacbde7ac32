package launcher_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/ui/launcher"
	"ax/ui/launcher/launchertest"
)

const (
	playbooks = ".ax-home/playbooks/"
	config    = ".ax-home/config.yaml"
	workspace = "Documents/ax workspace/"
)

// user does what the page would on a person's keys.
type user struct {
	t *testing.T
	*launchertest.Home
	l    *launcher.Launcher
	desk *launchertest.Desk
}

func newUser(t *testing.T, files map[string]string) user {
	return userOf(t, launchertest.NewHome(t, files, launchertest.Silent))
}

func userOf(t *testing.T, home *launchertest.Home) user {
	u := user{t: t, Home: home}
	u.l, u.desk = u.Launch()
	return u
}

func (u user) types(text string) launcher.View {
	return u.l.Handle(launcher.Event{Do: "type", Text: text})
}

func (u user) submits(values map[string]string) launcher.View {
	return u.l.Handle(launcher.Event{Do: "submit", Values: values})
}

func (u user) escapes() launcher.View { return u.l.Handle(launcher.Event{Do: "back"}) }

// awaits gives the first view of which something is so.
func (u user) awaits(what string, isSo func(launcher.View) bool) launcher.View {
	u.t.Helper()
	ctx, cancel := context.WithTimeout(u.t.Context(), time.Minute)
	defer cancel()
	v := u.l.View()
	for ; !isSo(v); v = u.l.Await(ctx, v.Version) {
		if ctx.Err() != nil {
			u.t.Fatalf("waited in vain for %s: %+v", what, v)
		}
	}
	return v
}

func rowAt(v launcher.View, title string) int {
	return slices.IndexFunc(v.Rows, func(row launcher.Row) bool { return row.Title == title && row.Tag != "Ask ax" })
}

// reads waits for words anywhere in the view.
func (u user) reads(words string) launcher.View {
	u.t.Helper()
	return u.awaits(words, func(v launcher.View) bool { return strings.Contains(fmt.Sprint(v), words) })
}

// does an action of a row, or with no title of the screen. With no label, it is Enter's.
func (u user) does(title, label string) launcher.View {
	u.t.Helper()
	e := launcher.Event{Do: "act"}
	u.awaits(title+": "+label, func(v launcher.View) bool {
		actions := v.Actions
		if e.Listing, e.Row = v.Listing, rowAt(v, title); e.Row >= 0 {
			actions = v.Rows[e.Row].Actions
		} else if title != "" {
			return false
		}
		e.Action = slices.IndexFunc(actions, func(a launcher.Action) bool { return label == "" || a.Label == label })
		return e.Action >= 0
	})
	return u.l.Handle(e)
}

// opens types a query, and presses Enter on a row.
func (u user) opens(query, title string) launcher.View {
	u.t.Helper()
	u.l.Show()
	u.types(query)
	return u.does(title, "")
}

func (u user) hasDone(deeds ...string) {
	u.t.Helper()
	if got := u.desk.Deeds(); !slices.Equal(got, deeds) {
		u.t.Fatalf("the desk did %q, and not %q; the notice is %q", got, deeds, u.l.View().Notice)
	}
}

func (u user) isHidden() bool { return u.desk.Window().Empty() }

func titles(v launcher.View) (all []string) {
	for _, row := range v.Rows {
		all = append(all, row.Title)
	}
	return all
}
