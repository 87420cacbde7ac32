package launcher

import (
	"context"
	"slices"
	"strings"
	"time"

	"ax/internal/app/chat"
)

// mostEntries is how much of the end of a transcript is shown. The workspace has it all.
const mostEntries = 100

// Entry is an entry of a transcript, with its Markdown rendered.
type Entry struct {
	ID      int       `json:"id"`
	Kind    chat.Kind `json:"kind"`
	Status  string    `json:"status,omitempty"`
	Title   string    `json:"title,omitempty"`
	Detail  string    `json:"detail,omitempty"`
	Text    string    `json:"text,omitempty"`
	Prose   []Node    `json:"prose,omitempty"`
	Done    int       `json:"done,omitzero"`
	Total   int       `json:"total,omitzero"`
	Elapsed int64     `json:"elapsed,omitzero"` // nanoseconds
}

func latest(entries []chat.Entry) []chat.Entry { return entries[max(0, len(entries)-mostEntries):] }

// proseCache spares a streaming reply the rendering of those before it.
type proseCache map[string][]Node

func (c *proseCache) render(ctx context.Context, entries []chat.Entry) (shown []Entry) {
	kept := proseCache{}
	for _, e := range entries {
		entry := Entry{ID: e.ID, Kind: e.Kind, Status: e.Status, Title: e.Title, Detail: e.Detail, Text: e.Text, Done: e.Done, Total: e.Total, Elapsed: int64(e.Elapsed)}
		switch e.Kind {
		case chat.Thinking, chat.Outcome: // the footer tells of these
			continue
		case chat.Reply, chat.Note:
			nodes, isKnown := (*c)[e.Text]
			if !isKnown {
				nodes = prose(ctx, e.Text)
			}
			if kept[e.Text], entry.Prose, entry.Text = nodes, nodes, ""; len(nodes) == 0 {
				continue
			}
		case chat.Step, chat.Call:
			if e.Status == chat.Done { // only what goes on or went wrong needs its output
				entry.Text = ""
			}
			entry.Text = lastLines(entry.Text, 6)
		}
		shown = append(shown, entry)
	}
	*c = kept
	return shown
}

func lastLines(text string, n int) string {
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

func (l *Launcher) statusLine(status string, elapsed time.Duration) string {
	line := l.Words().Status(status)
	if elapsed >= 100*time.Millisecond {
		line += " · " + elapsed.Round(100*time.Millisecond).String()
	}
	return line
}

func (l *Launcher) choiceRow(title string, do func() error) Row {
	return Row{Title: title, Icon: "choice", Tone: "accent", Actions: []Action{{Label: l.say("Choose"), do: do}}}
}

// offerAnswers fills the rows of a question. None is chosen until the user moves or types, so a stray Enter answers nothing.
func (l *Launcher) offerAnswers(v *View, q chat.Entry, key string, answer func(text string) error) {
	typed := strings.TrimSpace(v.Text)
	offer := func(title, text string) *Row {
		v.Rows = append(v.Rows, l.choiceRow(title, func() error { return answer(text) }))
		row := &v.Rows[len(v.Rows)-1]
		row.key, row.Actions[0].Label = key, l.say("Answer")
		return row
	}
	v.Prompt = l.say("Type an answer")
	if len(q.Choices) > 0 {
		v.Prompt = l.say("Choose an answer")
	}
	if typed == "" {
		v.Selected = -1
	}
	approvals := map[string]Row{
		"yes":    {Title: l.say("Allow once"), Icon: "check", Tone: "green"},
		"always": {Title: l.say("Always allow"), Icon: "check", Tone: "blue"},
		"no":     {Title: l.say("Refuse"), Icon: "cross", Tone: "red"},
	}
	choices := slices.Clone(q.Choices)
	if at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, typed) }); at > 0 {
		choices[0], choices[at] = choices[at], choices[0]
	}
	for _, choice := range choices {
		// Only a start counts: "1" must not choose "21", nor "a" choose "always".
		if q.Approval && typed != "" && !strings.EqualFold(choice, typed) || !strings.HasPrefix(strings.ToLower(choice), strings.ToLower(typed)) {
			continue
		}
		row := offer(choice, choice)
		if look, isKnown := approvals[choice]; isKnown && q.Approval {
			row.Title, row.Icon, row.Tone = look.Title, look.Icon, look.Tone
		} else if choice == q.Default {
			row.Tag = l.say("Default")
		}
	}
	switch {
	case len(v.Rows) > 0:
	case typed != "":
		offer(typed, typed)
	case q.Default != "":
		offer(q.Default, q.Default).Tag = l.say("Default")
	}
}
