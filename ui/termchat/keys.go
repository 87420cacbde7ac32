package termchat

import (
	"slices"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"ax/internal/app/chat"
)

const quitHint = "ctrl+c again to leave"

// field is the editor that the keys go to.
func (s *session) field() *editor {
	if s.isAnswering() {
		return &s.asking.answer
	}
	return &s.draft
}

func (s *session) input(event uv.Event) {
	s.pasting = s.pasting && time.Since(s.lastKey) < 5*pasteGap
	switch event := event.(type) {
	case uv.PasteEvent:
		s.field().paste(event.Content)
	case uv.KeyPressEvent:
		if event.Text != "" && event.Mod&(uv.ModCtrl|uv.ModAlt) == 0 {
			s.field().insert(event.Text)
		} else if key := event.Keystroke(); (key == "enter" || key == "tab") && s.isPasted() {
			s.field().insert(map[string]string{"enter": "\n", "tab": "\t"}[key])
		} else {
			s.press(key)
		}
	default:
		return
	}
	if s.lastKey = time.Now(); len(s.keys) == 0 {
		s.refreshMenu()
	}
}

// isPasted reports whether more input follows sooner than anyone types.
func (s *session) isPasted() bool {
	if !s.pasting && len(s.keys) == 0 {
		time.Sleep(pasteGap)
	}
	s.pasting = s.pasting || len(s.keys) > 0
	return s.pasting
}

func (s *session) press(key string) {
	if s.isAnswering() && s.answerKey(key) || !s.isAnswering() && s.menuKey(key) {
		return
	}
	field := s.field()
	switch key {
	case "enter":
		if strings.HasSuffix(field.text[:field.cursor], ` \`) { // with the space, as a Windows folder ends in \ too
			field.remove(field.cursor - 2)
			field.insert("\n")
		} else {
			s.send()
		}
	case "up", "ctrl+p":
		s.climb(-1)
	case "down", "ctrl+n":
		s.climb(1)
	case "tab", "shift+tab":
		next := chat.Tabs[(slices.Index(chat.Tabs, s.Chat.State().Tab)+1)%len(chat.Tabs)]
		s.complain(s.Chat.SetTab(next))
	case "esc":
		s.Chat.Pause()
	case "ctrl+c":
		s.interrupt()
	case "ctrl+d":
		s.quitting = field.text == ""
		field.edit(key)
	case "ctrl+r":
		s.menu.search(s.typed)
	case "ctrl+l":
		s.screen.clear()
	case "ctrl+o":
		if e := s.scroll.folded; e != nil {
			whole := s.painter
			whole.whole, s.scroll.folded = true, nil
			s.scroll.print(chat.Note, whole.entry(*e))
		}
	default:
		field.edit(key)
	}
}

func (s *session) climb(by int) {
	if field := s.field(); !field.climb(by, s.width-promptWidth) && field == &s.draft {
		s.history.step(by, field)
		s.menu.dismiss(field.text)
	}
}

func (s *session) interrupt() {
	switch field := s.field(); {
	case field.text != "":
		field.killed = field.text
		field.set("")
	case s.state.Status != chat.Idle:
		s.complain(s.Chat.Stop())
	case s.hint == quitHint && time.Now().Before(s.hintEnds):
		s.quitting = true
	default:
		s.say(quitHint)
	}
}

// send never answers a question: one may have come while the line was typed.
func (s *session) send() {
	line := s.draft.message()
	if s.asking != nil && s.asking.choiceFor(line) >= 0 { // nor is it a message for the model
		s.draft.set("")
		s.say("too soon to count: read it, then answer")
		return
	}
	if err := s.Chat.Tell(line); err != nil {
		s.complain(err)
		return
	}
	s.complain(s.history.add(strings.TrimRight(line, " \n")))
	s.draft.set("")
}
