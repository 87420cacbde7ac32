package termchat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ax/internal/app/chat"
	"ax/ui/term"
)

const (
	promptWidth   = 4 // the prompt, and room for the syllable that an IME is composing
	mostInputRows = 12
	spinnerFrames = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
)

var placeholders = map[string]string{
	"chat":   "Ask anything",
	"cowork": "Ask for a document, a table or a tidy folder",
	"code":   "Ask for a change to the code",
}

func (s *session) banner(state chat.State) []string {
	title := s.paint(mixed(term.Bold, s.accent), "ax") + "  " + s.paint(term.Bold, oneLine(cmp.Or(state.Title, "New chat")))
	return []string{
		s.fit(title + "  " + s.paint(grey, oneLine(state.Workspace))),
		s.fit(s.paint(grey, "    / commands · @ files · shift+tab changes tab · ctrl+j new line")),
	}
}

// view is the live area. It is never taller than the terminal, or its top would be left behind in the scrollback.
func (s *session) view() frame {
	input := s.inputBox()
	foot := []string{s.meter()}
	if !s.isAnswering() && (len(s.menu.offers) > 0 || s.menu.find != nil) {
		foot = s.offers()
	}
	var above []string
	if s.asking != nil {
		above = s.choices()
	} else {
		spinner := string([]rune(spinnerFrames)[int(time.Since(s.began)/tickInterval)%10])
		above = slices.Concat(s.scroll.live(s.painter, spinner), s.activity(spinner), []string{""})
	}
	above = last(above, s.height-len(input.lines)-len(foot)-1)
	lines := slices.Concat(above, input.lines, foot)
	lines = lines[:min(len(lines), max(s.height, len(above)+input.row+1))]
	for i := range lines {
		lines[i] = s.fit(lines[i])
	}
	return frame{lines, len(above) + input.row, input.lead}
}

func (s *session) activity(spinner string) []string {
	var line string
	switch elapsed := time.Since(s.began).Truncate(time.Second).String(); s.state.Status {
	case chat.Idle:
		return nil
	case chat.Paused:
		line = s.paint(term.Yellow, "‖ Paused") + s.paint(grey, "  enter goes on, with your words if any · ctrl+c drops the run")
	case chat.Pausing:
		line = s.paint(term.Yellow, spinner+" Pausing after this step…") + s.paint(grey, "  esc again stops it now")
	default:
		line = s.paint(s.accent, spinner+" Working…") + s.paint(grey, "  "+elapsed+" · esc pauses · type to steer")
	}
	lines := []string{"", line}
	if plan := s.scroll.plan; plan.Total > 0 {
		lines = append(lines, fmt.Sprintf("  %s %d/%d  %s", s.bar(s.accent, plan.Done, plan.Total), plan.Done, plan.Total, oneLine(plan.Detail)))
	}
	return lines
}

func (p painter) bar(colour term.Colour, done, total int) string {
	const cells = 8
	full := min(max((done*cells+total/2)/total, 0), cells)
	return p.paint(colour, strings.Repeat("━", full)) + p.paint(grey, strings.Repeat("─", cells-full))
}

func (s *session) inputBox() frame {
	field, colour, placeholder := s.field(), grey, placeholders[s.state.Tab]
	switch {
	case s.isAnswering() && s.asking.Approval:
		colour, placeholder = term.Yellow, "Choose, then enter · or write: no, and what to do instead"
	case s.isAnswering():
		colour, placeholder = term.Yellow, "Your answer"
	case s.menu.find != nil:
		placeholder = "Type to search"
	case s.state.Status != chat.Idle:
		placeholder = ""
	}
	rows, cursorRow := field.rows(s.width - promptWidth)
	room := max(1, min(mostInputRows, s.height/3))
	from := max(0, cursorRow-room+1)
	rule := s.paint(colour, strings.Repeat("─", s.width))
	box := frame{lines: []string{rule}, row: 1 + cursorRow - from}
	for i := from; i < min(len(rows), from+room); i++ {
		prompt := "  "
		if i == 0 {
			prompt = s.paint(s.accent, "> ")
		}
		if box.lines = append(box.lines, prompt+clean(field.text[rows[i].from:rows[i].to])); i == cursorRow {
			box.lead = s.fit(prompt + clean(field.text[rows[i].from:field.cursor]))
		}
	}
	if field.text == "" {
		box.lines[1] += s.paint(grey, placeholder)
	}
	box.lines = append(box.lines, rule)
	return box
}

// meter is the tabs on the left, and on the right the context used, the cost and the model.
func (s *session) meter() string {
	tabs := " "
	for _, tab := range chat.Tabs {
		if name := strings.ToUpper(tab[:1]) + tab[1:]; tab == s.state.Tab {
			tabs += s.paint(mixed(term.Bold, s.accent), "["+name+"]")
		} else {
			tabs += s.paint(grey, " "+name+" ")
		}
	}
	if mode := s.state.Options.Permissions; mode != "" && mode != "default" {
		tabs += "  " + s.paint(term.Yellow, oneLine(mode))
	}
	if time.Now().Before(s.hintEnds) {
		return s.spread(tabs, s.paint(term.Yellow, s.hint))
	}
	if s.asking != nil && !s.asking.ready && s.lastKey.After(s.asking.shown) {
		return s.spread(tabs, s.paint(term.Yellow, "stop typing for a moment to answer"))
	}
	talk := s.state.Talk
	var parts []string
	if talk.Window > 0 {
		percent, colour := 100*talk.Tokens/talk.Window, term.Green
		if percent >= 70 {
			colour = term.Yellow
		}
		parts = append(parts, s.bar(colour, talk.Tokens, talk.Window)+s.paint(grey, fmt.Sprintf(" %d%% of %s", percent, thousands(talk.Window))))
	}
	if talk.Cost > 0 {
		parts = append(parts, s.paint(grey, fmt.Sprintf("cost %.3f", talk.Cost)))
	} else if talk.Spent > 0 {
		parts = append(parts, s.paint(grey, thousands(talk.Spent)+" tokens"))
	}
	if model := cmp.Or(s.state.Options.Model, talk.Model); model != "" {
		parts = append(parts, s.paint(grey, oneLine(model)))
	}
	figures := strings.Join(parts, s.paint(grey, " · "))
	for n := len(parts) - 1; n > 0 && ansi.StringWidth(tabs+figures)+2 > s.width; n-- {
		figures = strings.Join(parts[:n], s.paint(grey, " · "))
	}
	return s.spread(tabs, figures)
}

func thousands(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1000), ".0") + "k"
}
