// Package chat is one conversation over the Chat, Cowork and Code tabs, for every user interface.
//
// Each message is a run of the playbook "do", and each slash command that does
// work is a run of its own playbook. A user interface sends lines with
// [Chat.Send], and draws what [Chat.Follow] gives it.
package chat

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"ax/internal/app"
)

// Tabs are the built-in tabs, in the order in which they are shown.
var Tabs = []string{"chat", "cowork", "code"}

// Status is what a chat is doing.
type Status string

// The statuses.
const (
	Idle    Status = "idle"
	Busy    Status = "busy"
	Asking  Status = "asking"  // the next line answers a question
	Pausing Status = "pausing" // the steps under way have yet to finish
	Paused  Status = "paused"  // the next line, even an empty one, goes on with the run
)

// State is all of a chat but its transcript.
type State struct {
	ID        string      `json:"id"`
	Title     string      `json:"title"`
	Workspace string      `json:"workspace"`
	Updated   time.Time   `json:"updated"`
	Tab       string      `json:"tab"`
	Options   app.Options `json:"options"`
	Profile   string      `json:"profile,omitempty"`
	Status    Status      `json:"status"`
	Talk      app.Talk    `json:"talk"`              // for the context and cost meter
	Runs      []string    `json:"runs,omitempty"`    // all of this chat's, oldest first
	Tasks     []string    `json:"tasks,omitempty"`   // those of Runs that were messages
	Holder    string      `json:"holder,omitempty"`  // the run whose journal has the conversation
	Turn      *turn       `json:"turn,omitempty"`    // the run that has not ended
	Beneath   *turn       `json:"beneath,omitempty"` // the run that stays paused while a command has Turn
	Last      *turn       `json:"last,omitempty"`    // the latest run that went on with the conversation
	Known     []string    `json:"known,omitempty"`   // what commands have found since then
	Undone    []string    `json:"undone,omitempty"`  // those of Runs that /undo has been past
	Dropped   []string    `json:"dropped,omitempty"` // those of Tasks that /retry or /rewind took back
	Saved     saved       `json:"saved,omitzero"`
}

// shown leaves out the long texts that no user interface draws, as an update is sent many times a second.
func (s State) shown() State {
	if s.Known, s.Last, s.Beneath = nil, nil, nil; s.Turn != nil {
		s.Turn = &turn{Run: s.Turn.Run}
	}
	return s
}

// Update is what has changed.
type Update struct {
	State   State    `json:"state"`
	Entries []Entry  `json:"entries"`           // each is new, or takes the place of the one with its id
	Signals []Signal `json:"signals,omitempty"` // in order
}

// Signal asks of a user interface what only it can do. One that it does not know, it passes over.
type Signal struct {
	Name string `json:"name"` // quit, open (Text is a chat's id, or empty for a new one), copy, theme, draft (put Text in the input)
	Text string `json:"text,omitempty"`
}

// Chat is safe for concurrent use.
type Chat struct {
	App *app.App

	mutex      sync.Mutex
	state      State
	transcript Transcript
	signals    []Signal
	changed    chan struct{} // closed at the next change
	file       file
	unread     []int     // the entries said during a run that no agent has taken
	active     *activity // nil unless a command or a run is under way

	table  recent[[]Command]
	models recent[[]string]
	files  fileIndex
}

// New starts a chat. Nothing is stored until something is said.
func New(a *app.App, workspace, tab string, options app.Options) *Chat {
	id := app.NewRunID(time.Now())
	state := State{ID: id, Workspace: workspace, Tab: tab, Options: options, Status: Idle, Updated: time.Now()}
	return &Chat{App: a, state: state, changed: make(chan struct{}), file: file{dir: folder(a, id)}}
}

// State returns how the chat stands.
func (c *Chat) State() State {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.state
}

// Entries returns the whole transcript.
func (c *Chat) Entries() []Entry {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Clone(c.transcript.Entries)
}

// change makes an edit under the lock, and wakes the followers.
func (c *Chat) change(edit func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	edit()
	close(c.changed)
	c.changed = make(chan struct{})
}

// frameInterval gathers the pieces of a streaming reply into fewer updates.
const frameInterval = 25 * time.Millisecond

// Follow gives the whole chat first, and then each change, until ctx ends. A slow reader holds up nothing.
func (c *Chat) Follow(ctx context.Context) iter.Seq[Update] {
	return func(yield func(Update) bool) {
		c.mutex.Lock()
		revision, signalled := 0, len(c.signals)
		c.mutex.Unlock()
		for {
			c.mutex.Lock()
			update := Update{c.state.shown(), c.transcript.Since(revision), c.signals[signalled:]}
			next := c.changed
			revision, signalled = c.transcript.Revision(), len(c.signals)
			c.mutex.Unlock()
			rested := time.After(frameInterval)
			if !yield(update) {
				return
			}
			select {
			case <-next:
				<-rested
			case <-ctx.Done():
				return
			}
		}
	}
}

// Wait returns once nothing is under way, or ctx has ended.
func (c *Chat) Wait(ctx context.Context) {
	for ctx.Err() == nil {
		c.mutex.Lock()
		active := c.active
		c.mutex.Unlock()
		if active == nil {
			return
		}
		select {
		case <-active.done:
		case <-ctx.Done():
		}
	}
}

func (c *Chat) note(markdown string) {
	c.change(func() { c.transcript.add(Entry{Kind: Note, Text: markdown}) })
}

func (c *Chat) problem(err error) {
	text := c.App.Masked(err.Error())
	c.change(func() { c.transcript.add(Entry{Kind: Problem, Text: text}) })
}

func (c *Chat) signal(name, text string) {
	c.change(func() { c.signals = append(c.signals, Signal{name, text}) })
}
