package termchat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/ui/term"
)

// calm is how long the keyboard must rest, with a question on the screen, before keys go to the question.
const calm = 700 * time.Millisecond

// asking is the question on the screen.
type asking struct {
	chat.Entry
	shown    time.Time
	ready    bool
	numbered bool
	answer   editor
}

func ask(e chat.Entry) *asking {
	q := &asking{Entry: e, shown: time.Now()}
	options, _ := value.From(e.Choices).([]any)
	q.numbered = app.IsNumbered(engine.Question{Options: options})
	if !e.Approval {
		q.answer.set(e.Default)
	}
	return q
}

// isAnswering reports whether keys go to the question. Until then they were meant for the message, and go there.
func (s *session) isAnswering() bool {
	q := s.asking
	if q != nil && !q.ready {
		q.ready = time.Since(q.shown) >= calm && time.Since(s.lastKey) >= calm
	}
	return q != nil && q.ready
}

// chosen is the choice that the answer so far names, or -1. At first it is none, so Enter alone approves nothing.
func (q *asking) chosen() int { return q.choiceFor(q.answer.text) }

func (q *asking) choiceFor(typed string) int {
	typed = strings.TrimSpace(typed)
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(q.Choices) && q.numbered {
		return n - 1
	}
	return slices.IndexFunc(q.Choices, func(choice string) bool {
		return strings.EqualFold(term.Safe(choice), typed) || q.Approval && typed == choice[:1]
	})
}

func (s *session) answerKey(key string) (taken bool) {
	q := s.asking
	switch count, at := len(q.Choices), q.chosen(); {
	case key == "enter":
		text := q.answer.message()
		if at >= 0 {
			text = q.Choices[at]
		}
		if strings.TrimSpace(text) == "" && count > 0 {
			s.say("choose first: a number, or ↑ and ↓")
			break
		} else if at >= 0 || !strings.HasPrefix(text, "/") {
			s.complain(s.Chat.Answer(q.ID, text))
		} else {
			s.complain(s.Chat.Send(text)) // a command or a path
		}
		q.answer.set("")
	case count > 0 && (key == "down" || key == "tab"):
		q.answer.set(q.Choices[(at+1)%count])
	case count > 0 && key == "up":
		q.answer.set(q.Choices[(max(at, 0)+count-1)%count])
	default:
		return false
	}
	return true
}

// choices draws what can be answered. The question itself is in the scrollback, whole.
func (s *session) choices() (lines []string) {
	q, at := s.asking, s.asking.chosen()
	bar := s.paint(term.Yellow, "│ ")
	if height := s.scroll.printed[q.ID]; height > s.height-len(q.Choices)-8 {
		lines = append(lines, bar, bar+s.paint(term.Bold, oneLine(q.Title)), bar+s.paint(term.Yellow, fmt.Sprintf("It is %d lines long: scroll up to read all of it.", height)))
	} else if len(q.Choices) > 0 {
		lines = append(lines, bar)
	}
	from := max(0, at-mostOffered+1)
	for i := from; i < min(len(q.Choices), from+mostOffered); i++ {
		label := oneLine(q.Choices[i])
		if q.numbered {
			label = fmt.Sprintf("%d. %s", i+1, label)
		}
		switch {
		case !q.ready:
			label = s.paint(grey, "  "+label)
		case i == at:
			label = s.paint(mixed(term.Bold, s.accent), "› "+label)
		default:
			label = "  " + label
		}
		lines = append(lines, bar+label)
	}
	if more := len(q.Choices) - from - mostOffered; more > 0 {
		lines = append(lines, bar+s.paint(grey, fmt.Sprintf("  … %d more", more)))
	}
	return lines
}
