// Package engine is the interpreter. It knows no model, tool, database or UI.
//
// It is deterministic: all that it learns of the world comes from a [Host],
// under a key that names the place in the run and does not depend on timing:
//
//	state          the first visit to a state
//	state#3        the third
//	state[7]       an item of its for_each
//	state~2        a second try
//	state/inner    a state of its nested machine, its branch or its child playbook
//	state!check1   something else that belongs to it, such as a check
//
// So the interpreter has no state worth saving. To resume a run, or to carry
// it over to a new workflow history, a host runs the playbook again from the
// start and answers each key that it has a record of from that record.
package engine

import (
	"context"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
)

// Host gives the interpreter its effects, its concurrency and its memory.
//
// An error from a method stops the run rather than failing a state: it is a
// [*Parked], the context's, or a fault of the host such as a full disk.
type Host interface {
	// Do performs an effect, or returns what it gave before.
	Do(context.Context, Effect) (Outcome, error)
	// Ask waits for a person. The outcome's value is {answer, by}.
	Ask(context.Context, Question) (Outcome, error)
	// Sleep returns once d has passed since it was first called with this key.
	Sleep(ctx context.Context, key string, d time.Duration) error

	// Record keeps a decision that depended on timing, and Recall returns it in a replay.
	Record(key string, decision any) error
	Recall(key string) (decision any, found bool, err error)

	// Go calls work n times, side by side, and waits for all of them.
	Go(ctx context.Context, n int, work func(ctx context.Context, worker int))
	// WithTimeout ends the context with cause after d of running time.
	WithTimeout(ctx context.Context, d time.Duration, cause error) (context.Context, func())
	// Shield returns a context that outlives the end of ctx, for cleaning up.
	Shield(ctx context.Context) context.Context

	// Emit reports progress. The host adds the times.
	Emit(event.Event)
}

// Effects that the language itself needs. Any other name is a tool's.
const (
	Shell       = "$run"     // {parts, values, stdin}
	Clock       = "$now"     // gives a date
	Environment = "$env"     // {name}; gives text or nil
	Secret      = "$secret"  // {name}; gives text or nil
	OnceClaim   = "$claim"   // {playbook, state, key}; gives whether the state should run
	OnceDone    = "$done"    // the same arguments
	OnceRelease = "$release" // the same arguments
)

// Effect is one request to the world.
type Effect struct {
	Key   string
	State string // as events name it
	Name  string
	Args  value.Map
	Scope Scope
	// When an effect is made again after a request, Answer holds the person's {answer, by} to its
	// approval, and Reply that to its own question, or the {outputs} or {error} of its child.
	Answer, Reply value.Map
}

// Scope is what a state inherits from the states and playbooks around it.
type Scope struct {
	Dir         string
	Env         value.Map
	Model       string
	Permissions []*dsl.Permissions // outermost first; the first is the played playbook's, and may be nil
	Idempotent  bool
	ByModel     bool // a model started this playbook, so that its steps count as the model's calls
}

// Outcome is what an effect gave.
type Outcome struct {
	Value   any            `json:"value,omitempty"`
	Error   *failure.Error `json:"error,omitempty"`
	Usage   Usage          `json:"usage,omitzero"`
	Skipped bool           `json:"skipped,omitempty"` // it was in doubt, and a person chose to go past it
	Ask     *Question      `json:"ask,omitempty"`     // it did nothing yet, as it needs this answered first
	Child   *Child         `json:"child,omitempty"`   // or as it needs this played first
}

// Child is a playbook that an effect asks to have played, since no node may call the engine.
type Child struct {
	Ref     string    `json:"ref"`
	Inputs  value.Map `json:"inputs"`
	ByModel bool      `json:"by_model,omitempty"` // a model chose it, so its steps count as the model's calls
	Memo    any       `json:"memo,omitempty"`     // comes back in the reply, as the effect keeps nothing between its two calls
}

// Usage is what model calls consumed.
type Usage struct {
	Tokens int     `json:"tokens,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
}

// Plus adds two usages.
func (u Usage) Plus(other Usage) Usage { return Usage{u.Tokens + other.Tokens, u.Cost + other.Cost} }

// Question is something that only a person can answer.
type Question struct {
	Key     string        `json:"key,omitempty"`
	State   string        `json:"state,omitempty"`
	Text    string        `json:"text"`
	Detail  string        `json:"detail,omitempty"` // for an approval, exactly what would be done
	Type    string        `json:"type,omitempty"`   // of the answer, as an input's; or Approval
	Options []any         `json:"options,omitempty"`
	Default any           `json:"default,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Always  []string      `json:"always,omitempty"` // for an approval, the rules that the answer "always" adds
	Seal    string        `json:"seal,omitempty"`   // names what an approval is for; the answer repeats it
}

// Approval is the type of a question that allows or refuses a model's call.
const Approval = "approval"

// Under reports whether key is one of the places, or belongs to one.
func Under(key string, places map[string]bool) bool {
	for end := len(key); end > 0; end = strings.LastIndexAny(key[:end], "/[~!") {
		if places[key[:end]] {
			return true
		}
	}
	return false
}
