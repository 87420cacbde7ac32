package chat

import (
	"cmp"
	"strings"
	"time"

	"ax/engine/event"
	"ax/internal/lazy"
)

// Kind says what an entry of a transcript is.
type Kind string

// The kinds of entry.
const (
	Said     Kind = "said"     // the user's Text; Status is Running while an agent has yet to read it
	Reply    Kind = "reply"    // Text is Markdown; Title is the model, and Detail sums up its turn
	Thinking Kind = "thinking" // as Reply: reasoning, or the words of a reviewer or a sub-agent
	Call     Kind = "call"     // Title is the tool and Detail its arguments; Text is the error or a command's output
	Step     Kind = "step"     // Title is a playbook's state; otherwise as Call
	Plan     Kind = "plan"     // Text lists the steps, of which Done of Total are finished
	Gate     Kind = "gate"     // Title is the gate, Status its verdict, and Text its findings
	Question Kind = "question" // Title asks, and Detail says what is at stake; Text is the answer
	Note     Kind = "note"     // Text is Markdown, from ax itself
	Problem  Kind = "problem"  // Text says why something failed
	Outcome  Kind = "outcome"  // a run ended: Status is the engine's, and Files what it wrote
)

// The statuses of an entry, besides a gate's verdicts and a run's statuses.
const (
	Running = "running"
	Done    = "done"
	Failed  = "failed"
	Skipped = "skipped"
	Waiting = "waiting" // a question that is open
)

// longestOutput is how much of the end of a command's output an entry keeps.
const longestOutput = 8 << 10

// Entry is one item of a transcript. It may change until its run has ended.
type Entry struct {
	ID       int           `json:"id"` // its place, from 0
	Kind     Kind          `json:"kind"`
	Status   string        `json:"status,omitempty"`
	Title    string        `json:"title,omitempty"`
	Detail   string        `json:"detail,omitempty"`
	Text     string        `json:"text,omitempty"`
	By       string        `json:"by,omitempty"` // "reviewer" or "helper", of a Call or Thinking that is not the agent's own
	Diff     string        `json:"diff,omitempty"`
	Files    []string      `json:"files,omitempty"`
	Choices  []string      `json:"choices,omitempty"`
	Default  string        `json:"default,omitempty"`
	Approval bool          `json:"approval,omitempty"`
	Done     int           `json:"done,omitempty"`
	Total    int           `json:"total,omitempty"`
	Run      string        `json:"run,omitempty"`
	Time     time.Time     `json:"time,omitzero"`
	Elapsed  time.Duration `json:"elapsed,omitempty"`
}

// Transcript folds the events of runs into entries, for any user interface to draw. It has no lock of its own.
type Transcript struct {
	Entries []Entry

	changes []int          // the id of the entry that each revision changed
	open    map[string]int // the entries that later events go on with
}

// Revision counts the changes so far.
func (t *Transcript) Revision() int { return len(t.changes) }

// Since returns the entries that have changed after a revision, in order.
func (t *Transcript) Since(revision int) (changed []Entry) {
	first, touched := len(t.Entries), map[int]bool{}
	for _, id := range t.changes[min(revision, len(t.changes)):] {
		first, touched[id] = min(first, id), true
	}
	for _, entry := range t.Entries[first:] {
		if touched[entry.ID] {
			changed = append(changed, entry)
		}
	}
	return changed
}

func (t *Transcript) add(entry Entry) *Entry {
	entry.ID, entry.Time = len(t.Entries), cmp.Or(entry.Time, time.Now())
	t.Entries = append(t.Entries, entry)
	return t.edit(entry.ID)
}

// edit returns an entry to change. The pointer holds until the next add.
func (t *Transcript) edit(id int) *Entry {
	t.changes = append(t.changes, id)
	return &t.Entries[id]
}

// under returns the entry that is open under a name, and otherwise starts it.
func (t *Transcript) under(name string, fresh Entry) *Entry {
	if id, isOpen := t.open[name]; isOpen {
		return t.edit(id)
	}
	if t.open == nil {
		t.open = map[string]int{}
	}
	t.open[name] = len(t.Entries)
	return t.add(fresh)
}

// asides are the places where a model speaks to ax and not to the user, as in a state whose name starts with _.
var asides = lazy.Regexp(`!request|!finally|!check|/check[#/]|/summarise|^shorten|(^|/)_`)

// author tells from a place in a run who is at work there, if it is not the agent.
func author(place string) string {
	switch {
	case strings.Contains(place, "!check"), strings.Contains(place, "/check#"), strings.Contains(place, "/check/"):
		return "reviewer"
	case strings.Contains(place, "!request"), strings.Contains(place, "!finally"):
		return "helper"
	}
	return ""
}

// Add takes an event of a run.
func (t *Transcript) Add(run string, e event.Event) {
	// A call that waited for an approval or a child goes on under a longer key.
	place := strings.ReplaceAll(e.Key, "!request!again", "")
	fresh := func(kind Kind, status, title string) Entry {
		entry := Entry{Kind: kind, Status: status, Title: title, Run: run, Time: e.Time}
		if kind == Call || kind == Thinking {
			entry.By = author(place)
		}
		return entry
	}
	switch e.Kind {
	case event.Reply, event.Thinking:
		kind := Reply
		if e.Kind == event.Thinking || asides().MatchString(e.Key) {
			kind = Thinking
		}
		t.under(string(kind)+place, fresh(kind, Running, "")).Text += e.Text
	case event.ModelTurn:
		for _, kind := range []Kind{Thinking, Reply} {
			if id, isOpen := t.open[string(kind)+place]; isOpen {
				entry := t.edit(id)
				entry.Status, entry.Title, entry.Detail, entry.Elapsed = Done, e.Detail, e.Text, e.Elapsed
				delete(t.open, string(kind)+place)
			}
		}
	case event.ToolCall:
		t.under(place, fresh(Call, Running, e.Detail)).Detail = e.Text
	case event.StateStarted:
		t.under("step "+place, fresh(Step, Running, e.State)).Detail = e.Detail
	case event.Progress:
		entry := t.under("step "+place, fresh(Step, Running, e.State))
		entry.Done, entry.Total = e.Done, e.Total
	case event.Output:
		name := place
		if _, isCall := t.open[name]; !isCall {
			name = "step " + place
		}
		if id, isOpen := t.open[name]; isOpen {
			entry := t.edit(id)
			entry.Text = tail(entry.Text + e.Text)
		}
	case event.ToolResult:
		entry := t.finish(place, fresh(Call, Running, e.Detail), e)
		entry.Detail, entry.Diff, entry.Files = e.Text, e.Diff, e.Files
	case event.StateFinished:
		t.finish("step "+place, fresh(Step, Running, e.State), e)
	case event.Verification:
		t.add(fresh(Gate, e.Detail, e.Gate)).Text = e.Text
	case event.Planning:
		if e.Text != "" {
			delete(t.open, "plan")
		}
		entry := t.under("plan", fresh(Plan, "", ""))
		entry.Text, entry.Detail, entry.Done, entry.Total = cmp.Or(e.Text, entry.Text), e.Detail, e.Done, e.Total
	case event.Retry:
		t.add(fresh(Note, "", "")).Text = Literal(e.Error.Message + "; " + e.Text)
	case event.Condensed:
		t.add(fresh(Note, "", "")).Text = Literal("Condensed the conversation: " + e.Text)
	case event.Note, event.LeftOut:
		t.add(fresh(Note, "", "")).Text = Literal(e.Text)
	}
}

func (t *Transcript) finish(name string, fresh Entry, e event.Event) *Entry {
	entry := t.under(name, fresh)
	delete(t.open, name)
	if entry.Status, entry.Elapsed = Done, e.Elapsed; e.Error != nil {
		entry.Status, entry.Text = Failed, tail(strings.TrimSpace(entry.Text+"\n"+e.Error.Message))
	}
	return entry
}

// Settle ends what a run that has stopped left under way.
func (t *Transcript) Settle() {
	for _, id := range t.open {
		if t.Entries[id].Status == Running {
			t.edit(id).Status = Skipped
		}
	}
	clear(t.open)
}

func tail(text string) string {
	if len(text) <= longestOutput {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-longestOutput:], "")
}
