package termchat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ax/internal/app/chat"
)

const (
	// mostReplayed is how many entries of a resumed chat are printed.
	mostReplayed = 300
	// longestLive is the length of an unfinished block past which only its end is drawn, and as plain text.
	longestLive = 8 << 10
)

// scroll decides what goes into the terminal's scrollback. Each entry is printed once, when it has ended,
// and a reply block by block, so the work of a frame does not grow with the transcript.
type scroll struct {
	open    map[int]chat.Entry // those that have not ended
	printed map[int]int        // for a reply, the bytes printed; for a question, the lines; for the rest, only that it was
	plan    chat.Entry         // the latest, until its run ends
	folded  *chat.Entry        // the latest of which a part is hidden
	told    string             // the latest reply, which may have listed the plan
	asked   string             // the detail of the latest question, which may have held a call's diff
	before  chat.Kind          // of what was printed last
	lines   []string           // to print with the next frame
}

func newScroll() *scroll { return &scroll{open: map[int]chat.Entry{}, printed: map[int]int{}} }

// print queues lines, with an empty one above unless they go on with a run of calls.
func (s *scroll) print(kind chat.Kind, lines []string) {
	if len(lines) == 0 {
		return
	}
	isWork := func(k chat.Kind) bool { return k == chat.Call || k == chat.Step || k == chat.Gate }
	if !isWork(kind) || !isWork(s.before) {
		s.lines = append(s.lines, "")
	}
	s.lines, s.before = append(s.lines, lines...), kind
}

func (s *scroll) flush() (lines []string) {
	lines, s.lines = s.lines, nil
	return lines
}

func (s *scroll) take(p painter, entries []chat.Entry) {
	if skipped := len(entries) - mostReplayed; skipped > 0 && len(s.printed) == 0 && entries[0].ID == 0 {
		s.print(chat.Note, []string{p.paint(grey, fmt.Sprintf("  … %d earlier entries", skipped))})
		entries = entries[skipped:]
	}
	for _, e := range entries {
		_, wasOpen := s.open[e.ID]
		done, seen := s.printed[e.ID]
		isOpen := e.Status == chat.Running || e.Kind == chat.Question && e.Status == chat.Waiting
		if delete(s.open, e.ID); isOpen && (wasOpen || !seen) {
			s.open[e.ID] = e
		}
		switch e.Kind {
		case chat.Plan:
			s.plan = e
		case chat.Reply:
			s.told = e.Text
		case chat.Question:
			s.asked = e.Detail
		case chat.Outcome:
			s.plan = chat.Entry{}
		}
		switch {
		case seen && !wasOpen:
		case e.Kind == chat.Reply:
			if thought := s.open[e.ID-1]; thought.Kind == chat.Thinking { // it is over, though its turn is not
				delete(s.open, thought.ID)
				s.show(p, thought)
			}
			s.reply(p, e, min(done, len(e.Text)), isOpen)
		case isOpen:
		case e.Kind == chat.Question:
			s.show(p, e)
			s.lines = append(s.lines, p.answer(e)...)
		default:
			s.show(p, e)
		}
	}
	// One at a time, so that what stands above the choices is what they answer.
	if q, isAsked := s.question(); isAsked {
		s.show(p, q)
	}
}

func (s *scroll) show(p painter, e chat.Entry) {
	if _, seen := s.printed[e.ID]; seen {
		return
	}
	if e.Diff != "" && strings.Contains(s.asked, e.Diff) {
		e.Diff, s.asked = "", ""
	}
	lines := p.entry(e)
	if e.Kind == chat.Plan && strings.Contains(s.told, strings.TrimSpace(e.Text)) {
		lines = nil
	}
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, foldHint) }) {
		s.folded = &e
	}
	s.printed[e.ID] = len(lines)
	s.print(e.Kind, lines)
}

func (s *scroll) reply(p painter, e chat.Entry, from int, isOpen bool) {
	to := len(e.Text)
	if isOpen {
		to = from + settled(e.Text[from:])
	}
	s.print(chat.Reply, hang(replyMark(from), p.narrower(2).markdown(e.Text[from:to])))
	s.printed[e.ID] = to
}

func replyMark(from int) string {
	if from == 0 {
		return "● "
	}
	return "  "
}

func (s *scroll) unended() []chat.Entry {
	return slices.SortedFunc(maps.Values(s.open), func(a, b chat.Entry) int { return cmp.Compare(a.ID, b.ID) })
}

// question is the oldest that is open.
func (s *scroll) question() (chat.Entry, bool) {
	for _, e := range s.unended() {
		if e.Kind == chat.Question {
			return e, true
		}
	}
	return chat.Entry{}, false
}

// live draws what is under way.
func (s *scroll) live(p painter, spinner string) (lines []string) {
	inner := p.narrower(2)
	for _, e := range s.unended() {
		switch e.Kind {
		case chat.Reply:
			from := min(s.printed[e.ID], len(e.Text))
			if rest := e.Text[from:]; len(rest) > longestLive {
				lines = append(lines, hang("  ", inner.wrap(clean(rest[len(rest)-longestLive:])))...)
			} else {
				lines = append(append(lines, ""), hang(replyMark(from), inner.markdown(rest))...)
			}
		case chat.Thinking:
			end := oneLine(e.Text[max(0, len(e.Text)-12*p.width):])
			lines = append(append(lines, ""), hang(p.paint(grey, "∴ "), last(inner.wrap(p.paint(grey, end)), foldedThinking))...)
		case chat.Call, chat.Step:
			lines = append(lines, p.action(e, p.paint(p.accent, spinner)))
			lines = append(lines, p.below(p.texts(grey, last(outputLines(e.Text), 3)))...)
		case chat.Said:
			lines = append(lines, "", p.paint(grey, "> "+oneLine(e.Text)+"  (queued)"))
		}
	}
	return lines
}
