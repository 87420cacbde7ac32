package termchat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"ax/internal/app/chat"
	"ax/ui/term"
)

const mostOffered = 8

// offer is a line of the menu.
type offer struct {
	chat.Completion
	chat string // the id of a stored chat to open, in place of a line
}

// menu offers completions below the input or, while it searches, what find gives for the input.
type menu struct {
	offers   []offer
	at       int
	moved    bool   // the user has picked among them
	line     string // what they are for
	find     func(words string) []offer
	fetching bool
}

func (m *menu) search(find func(string) []offer) {
	*m = menu{find: find, line: "\n", fetching: m.fetching}
}

// dismiss keeps the menu away until the line changes.
func (m *menu) dismiss(line string) { *m = menu{line: line, fetching: m.fetching} }

func (m *menu) fill(line string, offers []offer) {
	m.line, m.offers, m.at, m.moved = line, offers, 0, false
}

func completions(c *chat.Chat, line string) (offers []offer) {
	if line == "" {
		return nil
	}
	for _, completion := range c.Complete(line) {
		offers = append(offers, offer{Completion: completion})
	}
	return offers
}

func (s *session) beforeCursor() string { return s.draft.text[:s.draft.cursor] }

// refreshMenu asks for completions in the background, one request at a time, as a large folder takes a while to list.
func (s *session) refreshMenu() {
	m, c, line := &s.menu, s.Chat, s.beforeCursor()
	switch {
	case line == m.line:
	case m.find != nil:
		m.fill(line, m.find(strings.ToLower(line)))
	case line == "":
		m.dismiss(line)
	case !m.fetching:
		m.fetching = true
		go func() {
			offers := completions(c, line)
			s.later(func() {
				if m.fetching = false; m.find == nil && m.line != s.beforeCursor() {
					m.fill(line, offers)
				}
				s.refreshMenu()
			})
		}()
	}
}

func (s *session) typed(words string) (offers []offer) {
	seen := map[string]bool{}
	for _, line := range slices.Backward(s.history.lines) {
		if !seen[line] && strings.Contains(strings.ToLower(line), words) {
			seen[line], offers = true, append(offers, offer{Completion: chat.Completion{Line: line, Label: line}})
		}
	}
	return offers
}

func (s *session) chats(words string) (offers []offer) {
	for _, state := range chat.List(s.Chat.App) {
		if strings.Contains(strings.ToLower(state.Title+" "+state.ID+" "+state.Workspace), words) {
			label, detail := cmp.Or(state.Title, state.ID), humanize.Time(state.Updated)+" · "+state.Workspace
			offers = append(offers, offer{chat.Completion{Label: label, Detail: detail}, state.ID})
		}
	}
	return offers
}

func (s *session) menuKey(key string) (taken bool) {
	m, line := &s.menu, s.beforeCursor()
	if m.line != line && m.find != nil {
		s.refreshMenu()
	} else if m.line != line && (key == "tab" || key == "enter") { // typed faster than the menu came
		m.fill(line, completions(s.Chat, line))
	}
	count := len(m.offers)
	switch {
	case count == 0 && m.find == nil:
		return key == "tab" && s.draft.text != ""
	case key == "esc" || key == "ctrl+c" && m.find != nil:
		m.dismiss(line)
	case count == 0:
		return key == "enter"
	case key == "down" || key == "ctrl+n" || key == "ctrl+r" && m.find != nil:
		m.at, m.moved = (m.at+1)%count, true
	case key == "up" || key == "ctrl+p":
		m.at, m.moved = (m.at+count-1)%count, true
	case key == "tab" || key == "enter" && (m.moved || m.find != nil || m.isUnfinished()):
		s.accept(m.offers[m.at])
	default:
		return false
	}
	return true
}

// isUnfinished reports whether the line ends in the mere start of a command's name or of an @file.
func (m *menu) isUnfinished() bool {
	word := m.line[strings.LastIndexAny(m.line, " \n")+1:]
	if !strings.HasPrefix(word, "@") && (word != m.line || !strings.HasPrefix(word, "/")) {
		return false
	}
	return !slices.ContainsFunc(m.offers, func(o offer) bool { return strings.TrimSpace(o.Line) == m.line })
}

func (s *session) accept(o offer) {
	rest := s.draft.text[s.draft.cursor:]
	if s.menu.find != nil {
		rest = ""
		s.menu.dismiss(o.Line)
	}
	s.draft.text, s.draft.cursor = rest, 0
	if s.draft.insert(o.Line); o.chat != "" {
		s.obey(chat.Signal{Name: "open", Text: o.chat})
	}
}

func (s *session) offers() (lines []string) {
	m := s.menu
	if len(m.offers) == 0 {
		return []string{s.paint(grey, "  nothing matches · esc closes")}
	}
	room := max(1, min(mostOffered, s.height-6))
	from := max(0, m.at-room+1)
	shown, column := m.offers[from:min(len(m.offers), from+room)], 0
	for _, o := range shown {
		column = max(column, min(ansi.StringWidth(oneLine(o.Label)), s.width/2))
	}
	for i, o := range shown {
		label := oneLine(o.Label)
		if o.Detail != "" {
			label = ansi.Truncate(label, column, "…")
		}
		detail := strings.Repeat(" ", max(0, column-ansi.StringWidth(label))+2) + oneLine(o.Detail)
		if from+i == m.at {
			lines = append(lines, s.paint(mixed(term.Bold, s.accent), "› "+label)+detail)
		} else {
			lines = append(lines, "  "+label+s.paint(grey, detail))
		}
	}
	return lines
}
