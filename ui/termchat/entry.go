package termchat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/app/chat"
	"ax/ui/term"
)

// How many lines of each are shown until the user asks for all.
const (
	foldedOutput   = 5
	foldedThinking = 2
	foldedDiff     = 24
	foldedMessage  = 20
)

const foldHint = "(ctrl+o shows all)"

// entry draws an entry that has ended, or a question that has just been put.
func (p painter) entry(e chat.Entry) []string {
	inner := p.narrower(2)
	switch e.Kind {
	case chat.Said:
		lines := inner.folded(inner.wrap(p.paint(term.Bold, clean(e.Text))), foldedMessage)
		if e.Status == chat.Skipped {
			lines = append(lines, p.paint(grey, "(the run ended before it read this)"))
		}
		return hang(p.paint(p.accent, "> "), lines)
	case chat.Reply:
		return hang("● ", inner.markdown(e.Text))
	case chat.Thinking:
		thought := oneLine(e.Text)
		if p.whole {
			thought = strings.TrimSpace(clean(e.Text))
		}
		return hang(p.paint(grey, "∴ "), inner.folded(inner.wrap(p.paint(grey, byline(e)+thought)), foldedThinking))
	case chat.Call, chat.Step:
		return append([]string{p.action(e, p.verdict(e.Status))}, p.results(e)...)
	case chat.Plan:
		return append([]string{p.paint(p.accent, "● ") + p.paint(term.Bold, "Plan")}, hang("  ", inner.wrap(strings.TrimSpace(clean(e.Text))))...)
	case chat.Gate:
		return append([]string{p.badge(e)}, p.below(p.narrower(4).texts(term.Yellow, linesOf(e.Text)))...)
	case chat.Question:
		return p.question(e)
	case chat.Problem:
		return hang(p.paint(term.Red, "✗ "), inner.texts(term.Red, linesOf(e.Text)))
	case chat.Outcome:
		return p.outcome(e)
	}
	return hang("  ", inner.markdown(e.Text))
}

func (p painter) texts(colour term.Colour, lines []string) (rows []string) {
	for _, line := range lines {
		rows = append(rows, p.wrap(p.paint(colour, line))...)
	}
	return rows
}

func (p painter) below(lines []string) []string { return hang(p.paint(grey, "  └ "), lines) }

func (p painter) folded(lines []string, most int) []string {
	if p.whole || len(lines) <= most+1 {
		return lines
	}
	return append(lines[:most], p.paint(grey, fmt.Sprintf("… %d more lines %s", len(lines)-most, foldHint)))
}

func (p painter) verdict(status string) string {
	switch status {
	case chat.Done:
		return p.paint(term.Green, "✓")
	case chat.Failed:
		return p.paint(term.Red, "✗")
	}
	return p.paint(grey, "-")
}

func byline(e chat.Entry) string {
	if e.By == "" {
		return ""
	}
	return oneLine(e.By) + ": "
}

// action is the one line of a call or a step.
func (p painter) action(e chat.Entry, mark string) string {
	figures := ""
	if e.Total > 0 {
		figures = fmt.Sprintf("  %d/%d", e.Done, e.Total)
	}
	if e.Elapsed >= time.Second {
		figures += "  " + term.Duration(e.Elapsed)
	}
	line := strings.TrimRight(mark+" "+p.paint(grey, byline(e))+p.paint(term.Bold, oneLine(e.Title))+"  "+oneLine(e.Detail), " ")
	if !p.whole {
		line = p.narrower(len(figures)).fit(line)
	}
	return line + p.paint(grey, figures)
}

// outputLines drops a command's own colours, and keeps the last state of a line that it redrew.
func outputLines(text string) []string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line = strings.TrimRight(ansi.Strip(line), "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return linesOf(strings.Join(lines, "\n"))
}

func (p painter) results(e chat.Entry) []string {
	inner, colour := p.narrower(4), grey
	if e.Status == chat.Failed {
		colour = term.Red
	}
	lines := inner.texts(colour, outputLines(e.Text))
	if hidden := len(lines) - foldedOutput; !p.whole && hidden > 1 { // the end of an output says the most
		lines = append([]string{p.paint(grey, fmt.Sprintf("… %d earlier lines %s", hidden, foldHint))}, lines[hidden:]...)
	}
	return p.below(append(lines, inner.folded(inner.diff(linesOf(e.Diff)), foldedDiff)...))
}

func (p painter) badge(e chat.Entry) string {
	mark, colour, verdict := "✓", term.Green, oneLine(e.Status)
	if e.Status == event.Found {
		mark, colour, verdict = "!", term.Yellow, "found faults"
	} else if e.Status != event.Passed && e.Status != event.Repaired {
		mark, colour = "✗", term.Red
	}
	return p.paint(colour, mark+" ") + p.paint(mixed(colour, "7"), " gate ") + " " + p.paint(term.Bold, oneLine(e.Title)) + " " + p.paint(colour, verdict)
}

// question never folds or cuts: it is what the user answers for.
func (p painter) question(e chat.Entry) []string {
	inner := p.narrower(2)
	lines := hang(p.paint(term.Yellow, "? "), inner.texts(term.Bold, linesOf(e.Title)))
	var rows []string
	if detail := linesOf(e.Detail); slices.ContainsFunc(detail, func(line string) bool { return strings.HasPrefix(line, "@@") }) {
		rows = inner.diff(detail)
	} else {
		for _, line := range detail {
			rows = append(rows, inner.exact(plain, line)...)
		}
	}
	for _, row := range rows {
		lines = append(lines, p.paint(term.Yellow, "│ ")+row)
	}
	return lines
}

func (p painter) answer(e chat.Entry) []string {
	if e.Status != chat.Done {
		return []string{p.paint(term.Yellow, "└ ") + p.paint(grey, "not answered")}
	}
	return hang(p.paint(term.Yellow, "└ "), p.narrower(2).wrap(p.paint(term.Bold, clean(e.Text))))
}

func (p painter) outcome(e chat.Entry) []string {
	word := "Done in "
	if e.Status != string(engine.Succeeded) {
		word = "Stopped (" + oneLine(e.Status) + ") after "
	}
	lines := []string{p.paint(grey, "  "+word+term.Duration(e.Elapsed))}
	for _, file := range e.Files {
		lines = append(lines, p.paint(grey, "  wrote ")+p.paint(term.Cyan, oneLine(file)))
	}
	return lines
}
