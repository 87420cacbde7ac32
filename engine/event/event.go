// Package event is the one stream that tells every user interface what a run is doing.
package event

import (
	"time"

	"ax/engine/failure"
)

// Kind says what happened.
type Kind string

// Kinds that pass by, and are shown only while they happen.
const (
	StateStarted Kind = "started"  // Detail is the action
	Progress     Kind = "progress" // Done of Total items have finished
	Output       Kind = "output"   // Text is a piece of a command's output
	Thinking     Kind = "thinking" // Text is a piece of a model's reasoning
	Reply        Kind = "reply"    // Text is a piece of a model's answer
	ToolCall     Kind = "call"     // a model called the tool Detail; Text sums up the arguments
)

// Kinds that the journal keeps, as the run's timeline.
const (
	StateFinished Kind = "finished"     // with Error if it failed
	StateSkipped  Kind = "skipped"      // Text says why
	Retry         Kind = "retry"        // a try failed with Error; Text says what comes next
	ModelTurn     Kind = "turn"         // the model Detail answered; Text sums up the turn
	ToolResult    Kind = "result"       // as ToolCall, with Error if it failed
	Verification  Kind = "verification" // Detail is the Gate's verdict on Total checks
	Planning      Kind = "plan"         // Done of Total steps are finished; Text lists them when they are new, and Detail is the current one
	Note          Kind = "note"         // Text is a remark of a built-in playbook
	Condensed     Kind = "condensed"    // a conversation was made smaller; Detail is the stage, and Text the sizes
	LeftOut       Kind = "left_out"     // Text lists the instructions, skills or notes that an agent did not get, and why
	Answered      Kind = "answered"     // Detail is the question, and Text the answer
)

// The verdicts of a Verification.
const (
	Passed   = "passed"   // at the first check
	Found    = "found"    // Text holds the findings
	Repaired = "repaired" // passed after findings
)

// Lasting reports whether events of this kind belong in the timeline.
func (k Kind) Lasting() bool {
	switch k {
	case StateStarted, Progress, Output, Thinking, Reply, ToolCall:
		return false
	}
	return true
}

// Event is one thing that happened.
type Event struct {
	Kind    Kind           `json:"kind"`
	Key     string         `json:"key"`             // the place in the run; with Kind, it identifies a lasting event
	State   string         `json:"state,omitempty"` // the author's state, such as "report" or "files[3]/copy"
	Detail  string         `json:"detail,omitempty"`
	Gate    string         `json:"gate,omitempty"`
	Text    string         `json:"text,omitempty"`
	Diff    string         `json:"diff,omitempty"`  // of a ToolResult that changed text files, unified
	Files   []string       `json:"files,omitempty"` // those that it wrote
	Error   *failure.Error `json:"error,omitempty"`
	Done    int            `json:"done,omitempty"`
	Total   int            `json:"total,omitempty"`
	Elapsed time.Duration  `json:"elapsed,omitempty"`
	Time    time.Time      `json:"time,omitzero"`
}
