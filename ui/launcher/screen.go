package launcher

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
)

// screen is one step of the launcher, such as the search, a form or a run. Esc goes back to the one beneath.
type screen struct {
	kind   kind
	title  string
	prompt string
	text   string // what the box holds

	// fill adds the rest to a view that has the above. It runs under the launcher's lock.
	fill func(*View)
	// stays reports whether the screen outlasts a loss of focus; nil means never. It too runs under the lock.
	stays func() bool
	// follow, if set, runs in the background until the screen is left.
	follow func(context.Context)
	// form takes the events of fields.
	form *form
	// shows, if set, reports whether the screen is that of a run.
	shows func(run string) bool

	// isAlone marks a screen that a playbook put up while the window was closed. Leaving it closes the window again.
	isAlone bool

	leave context.CancelFunc
}

func (l *Launcher) top() *screen { return l.stack[len(l.stack)-1] }

// navigate changes the stack of screens, and draws the one that is then on top.
func (l *Launcher) navigate(change func(stack []*screen) []*screen) {
	l.mutex.Lock()
	before := l.stack
	l.stack = change(slices.Clone(before))
	for _, s := range before {
		if s.leave != nil && !slices.Contains(l.stack, s) {
			s.leave()
		}
	}
	for _, s := range l.stack {
		if s.follow != nil && s.leave == nil {
			var ctx context.Context
			ctx, s.leave = context.WithCancel(l.ctx)
			go s.follow(ctx)
		}
	}
	l.turn++
	l.notice, l.flash = "", ""
	l.draw()
	l.mutex.Unlock()
	l.place()
}

func (l *Launcher) push(s *screen) {
	l.navigate(func(stack []*screen) []*screen { return append(stack, s) })
}

// isIrreplaceable tells a form, a note or a playbook's list, which is lost if it is left. A run or a chat can be opened again.
func (s *screen) isIrreplaceable() bool { return s.kind != talkKind && s.stays != nil && s.stays() }

// cleared gives a new search, with those of the screens that must not be lost.
func (l *Launcher) cleared(stack []*screen) []*screen {
	return append([]*screen{l.home()}, slices.DeleteFunc(slices.Clone(stack), func(s *screen) bool { return !s.isIrreplaceable() })...)
}

// swap puts a screen in the place of all that can be left.
func (l *Launcher) swap(s *screen) {
	l.navigate(func(stack []*screen) []*screen { return append(l.cleared(stack), s) })
}

// drop takes a screen away, with those above it.
func (l *Launcher) drop(s *screen) {
	l.navigate(func(stack []*screen) []*screen {
		if at := slices.Index(stack, s); at > 0 {
			return stack[:at]
		}
		return stack
	})
}

// retype puts a text in the box.
func (l *Launcher) retype(text string) {
	l.navigate(func(stack []*screen) []*screen {
		stack[len(stack)-1].text = text
		return stack
	})
}

// empty clears a screen's box, whether or not it is still on top.
func (l *Launcher) empty(s *screen) {
	l.navigate(func(stack []*screen) []*screen {
		s.text = ""
		return stack
	})
}

// back leaves the top screen. In the search it empties the box, and then closes the window.
func (l *Launcher) back() {
	l.mutex.Lock()
	top, depth := l.top(), len(l.stack)-1
	typed := top.text
	l.mutex.Unlock()
	switch {
	case top.isAlone:
		l.Hide()
	case depth > 0:
		l.drop(top)
	case typed != "":
		l.retype("")
	default:
		l.Hide()
	}
}

// redraw draws a screen again, if it is on top.
func (l *Launcher) redraw(s *screen) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.top() == s {
		l.draw()
	}
}

// draw makes the view of the top screen. The lock must be held.
func (l *Launcher) draw() {
	s, before := l.top(), l.view
	v := View{
		Look: l.look(), Kind: s.kind, Turn: l.turn, Depth: len(l.stack) - 1,
		Title: s.title, Prompt: s.prompt, Text: s.text, Listing: before.Listing, Notice: l.notice,
	}
	if s.fill != nil {
		s.fill(&v)
	}
	v.Status, v.Busy = cmp.Or(l.flash, v.Status), v.Busy && l.visible // a hidden page should not animate
	if v.Turn != before.Turn || v.Text != before.Text || !sameRows(v.Rows, before.Rows) || !sameActions(v.Actions, before.Actions) {
		v.Listing++
	}
	for i, row := range v.Rows {
		if row.picture != nil {
			v.Rows[i].Image = fmt.Sprintf("picture/%x", sha256.Sum256([]byte(row.key)))
		}
	}
	l.publish(v)
}

// publish hands a view to the page. The lock must be held.
func (l *Launcher) publish(v View) {
	v.Version = l.view.Version + 1
	l.view = v
	close(l.changed)
	l.changed = make(chan struct{})
}

// Handle takes an event of the page, and returns the view that follows from it.
func (l *Launcher) Handle(e Event) View {
	l.mutex.Lock()
	s, turn := l.top(), l.turn
	work := l.resolve(e, s)
	l.mutex.Unlock()
	if work == nil {
		return l.View()
	}
	err := work()
	l.mutex.Lock()
	if l.turn == turn && e.Do == "act" {
		l.notice = ""
		l.draw()
		if e.Row >= 0 && s.kind != talkKind { // the user's place is kept, as after starring a row
			l.view.Selected = min(e.Row, len(l.view.Rows)-1)
		}
	}
	l.mutex.Unlock()
	l.Complain(err)
	return l.View()
}

// resolve finds what an event asks for, to be done without the lock. It gives nil for one that is done already, or out of date.
func (l *Launcher) resolve(e Event, s *screen) func() error {
	switch {
	case e.Do == "type" && s.kind != largeKind && (e.Turn == 0 || e.Turn == l.turn):
		s.text, l.notice, l.flash = e.Text, "", ""
		l.draw()
	case e.Do == "back":
		return func() error { l.back(); return nil }
	case e.Do == "submit" && s.form != nil:
		s.form.keep(e.Values)
		return s.form.submit
	case e.Do == "browse" && s.form != nil:
		s.form.keep(e.Values)
		return func() error { s.form.browse(e.Name); return nil }
	case e.Do == "widget":
		if at := slices.IndexFunc(l.view.Widgets, func(w Widget) bool { return w.Name == e.Name }); at >= 0 {
			return item(l.view.Widgets[at].Actions, e.Action).do
		}
	case e.Do == "act" && e.Listing == l.view.Listing && e.Row < 0:
		return item(l.view.Actions, e.Action).do
	case e.Do == "act" && e.Listing == l.view.Listing:
		return item(item(l.view.Rows, e.Row).Actions, e.Action).do
	}
	return nil
}

// item is list[at], or the zero value if there is none.
func item[T any](list []T, at int) (found T) {
	if at >= 0 && at < len(list) {
		return list[at]
	}
	return found
}

// View returns what the page should show now.
func (l *Launcher) View() View {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.view
}

// Await returns the first view after a version, or the present one when ctx ends.
func (l *Launcher) Await(ctx context.Context, version int) View {
	l.mutex.Lock()
	current, changed := l.view.Version, l.changed
	l.mutex.Unlock()
	if current <= version {
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return l.View()
}
