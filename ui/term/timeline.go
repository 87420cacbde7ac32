package term

import (
	"fmt"
	"strings"
	"time"

	"ax/engine/event"
)

// Line words an event for the timeline, or returns "" for one that has no line.
func (s Style) Line(e event.Event) string {
	mark, text, note, body := Good, e.Detail, "", ""
	if e.Elapsed >= time.Millisecond {
		note = Duration(e.Elapsed)
	}
	switch e.Kind {
	case event.StateStarted:
		mark = began
	case event.StateFinished:
		if e.Total > 0 {
			note = strings.TrimSpace(Count(e.Total, "item") + "  " + note)
		}
	case event.StateSkipped:
		mark, text = skipped, "skipped: "+e.Text
	case event.Retry:
		mark, text = again, e.Text
	case event.ModelTurn:
		mark, text = spoke, e.Detail+"  "+e.Text
		if !s.Terminal {
			text = strings.ReplaceAll(text, "→", "->")
		}
	case event.ToolResult:
		mark, text = called, e.Detail+" "+e.Text
	case event.Condensed:
		mark, text = spoke, "condensed  "+e.Text+" ("+e.Detail+")"
	case event.LeftOut:
		mark, text, body = found, "left out of the agent's context", e.Text
	case event.Answered:
		text = e.Detail + "  " + e.Text
	case event.Verification:
		if text = e.Gate + ": " + e.Detail; e.Gate != "verify" {
			text = "gate " + text
		}
		if e.Detail == event.Found {
			mark, text, body = found, strings.TrimSuffix(text, e.Detail)+"not passed", e.Text
		} else if e.Total > 0 {
			text += " (" + Count(e.Total, "check") + ")"
		}
	case event.Planning:
		mark, text, body = noted, fmt.Sprintf("plan %d/%d  %s", e.Done, e.Total, e.Detail), e.Text
	case event.Note:
		mark, text = noted, e.Text
	default:
		return ""
	}
	if e.Error != nil {
		if body, _, _ = strings.Cut(e.Error.Message, "\n"); e.Kind != event.Retry {
			mark = Bad
		}
	}
	line := s.Mark(mark) + " " + s.Paint(Bold, e.State)
	for _, part := range []string{Safe(text), s.Paint(Dim, note)} {
		if part != "" {
			line += "  " + part
		}
	}
	return line + s.indented(body)
}

// indented puts text on lines of its own, under a timeline entry.
func (s Style) indented(text string) string {
	if text == "" {
		return ""
	}
	margin := "\n" + s.Mark(printed) + "   "
	return margin + strings.ReplaceAll(Safe(strings.TrimSpace(text)), "\n", margin)
}
