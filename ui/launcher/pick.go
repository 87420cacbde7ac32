package launcher

import (
	"context"
	"fmt"
	"slices"

	"ax/dsl/value"
	"ax/internal/launcher/channel"
	"ax/internal/launcher/fuzzy"
)

const (
	// mostOptions is how many of a list are drawn at once. Typing finds the others.
	mostOptions = 100
	// longestLarge is more than a screen can show large.
	longestLarge = 4000
)

// Tools is the launcher as playbooks reach it.
func (l *Launcher) Tools() channel.Desktop {
	return channel.Desktop{Pick: l.pick, LargeType: func(_ context.Context, text string) error {
		l.pushLarge(text)
		l.Show()
		return nil
	}}
}

// pick gives the option that the user chose, or [channel.Dismissed] after Esc.
func (l *Launcher) pick(ctx context.Context, asked channel.Pick) (int, error) {
	chosen, left := make(chan int, 1), make(chan struct{})
	s := &screen{kind: listKind, prompt: asked.Prompt, stays: func() bool { return true }}
	s.follow = func(ctx context.Context) {
		<-ctx.Done()
		close(left)
	}
	s.fill = func(v *View) {
		fits := fuzzy.Filter(v.Text, asked.Options)
		for _, at := range fits[:min(len(fits), mostOptions)] {
			row := l.choiceRow(asked.Options[at], func() error {
				select {
				case chosen <- at:
				default:
				}
				l.drop(s)
				return nil
			})
			row.key = fmt.Sprint(at)
			v.Rows = append(v.Rows, row)
		}
		v.Status = asked.Prompt
	}
	wasVisible := l.isVisible()
	l.push(s)
	l.Show()
	select {
	case <-left:
	case <-ctx.Done():
		l.drop(s)
	}
	if !wasVisible {
		l.Hide()
	}
	select {
	case at := <-chosen:
		return at, nil
	default:
		return channel.Dismissed, ctx.Err()
	}
}

func (l *Launcher) largeAction(text string) Action {
	return Action{Label: l.say("Large type"), Keys: "Shift+Enter", do: func() error { l.pushLarge(text); return nil }}
}

func (l *Launcher) pushLarge(text string) {
	l.navigate(func(stack []*screen) []*screen {
		stack = slices.DeleteFunc(stack, func(s *screen) bool { return s.kind == largeKind })
		return append(stack, &screen{kind: largeKind, text: value.Shorten(text, longestLarge), isAlone: !l.visible})
	})
}

// Confirm opens the launcher to ask before something is done. No answer is chosen, and a loss of focus declines.
func (l *Launcher) Confirm(question, yes string, do func()) {
	l.push(&screen{kind: listKind, prompt: question, isAlone: true, fill: func(v *View) {
		v.Status, v.Selected = question, -1
		v.Rows = []Row{
			l.choiceRow(l.say("Cancel"), func() error { l.Hide(); return nil }),
			l.choiceRow(yes, func() error { l.Hide(); do(); return nil }),
		}
	}})
	l.Show()
}
