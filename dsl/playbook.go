// Package dsl compiles playbooks.
//
// The stages are files of their own: source (YAML, with positions), parse
// (a [Playbook] of machines, states and templates), check (names and types,
// children included) and flow (what can follow what). No stage stops at a
// fault, so a [Library] reports all of them at once. The engine runs only
// playbooks that have none.
package dsl

import (
	"cmp"
	"time"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
)

// MaxDepth is how deep playbooks may call one another.
const MaxDepth = 32

// Playbook is a compiled file.
type Playbook struct {
	ID          string // identifies the source; see [Source]
	Name        string
	Description string
	Inputs      *value.Type // an object
	Vars        *Template   // a map
	Settings
	Limits   Limits
	Triggers []Trigger
	Main     *Machine
	Finally  *Machine  // nil if there is none
	Outputs  *Template // nil if there are none

	file       *source.File
	rules      []*yaml.Node // of all its permissions
	outputType *value.Type  // nil until checked
	children   []*Playbook
	assigns    map[string][]*State // the states that set each var
}

// Assigns reports whether any state sets the var called name.
func (p *Playbook) Assigns(name string) bool { return len(p.assigns[name]) > 0 }

// Settings apply to a playbook or a state, and to everything under it. Each may be nil.
type Settings struct {
	Dir, Env, Model *Template
	Permissions     *Permissions
}

// Permissions govern what a model may call.
type Permissions struct {
	Mode  string   `json:"mode,omitempty" enum:"default,accept-edits,plan,bypass,deny" doc:"What happens to a model's call that no rule matches"`
	Allow []string `json:"allow,omitempty" doc:"Calls that run unasked, as tool or tool@pattern"`
	Ask   []string `json:"ask,omitempty" doc:"Calls that always ask"`
	Deny  []string `json:"deny,omitempty" doc:"Calls that are refused"`
}

// Limits bound a playbook with its children. Zero is no limit, or for Steps the default.
type Limits struct {
	Timeout time.Duration `json:"timeout,omitempty" doc:"Running time; time spent waiting for a person is free"`
	Steps   int           `json:"steps,omitempty" doc:"States and items visited; 10,000,000 by default"`
	Tokens  int           `json:"tokens,omitempty" doc:"Tokens sent to and received from models"`
	Cost    float64       `json:"cost,omitempty" doc:"Cost of those tokens, at the prices in the configuration"`
}

// Over returns base, with the limits that are set in l in their place.
func (l Limits) Over(base Limits) Limits {
	return Limits{cmp.Or(l.Timeout, base.Timeout), cmp.Or(l.Steps, base.Steps), cmp.Or(l.Tokens, base.Tokens), cmp.Or(l.Cost, base.Cost)}
}

// Machine is an ordered set of states.
type Machine struct {
	States   []*State
	Parallel bool // the states are branches, which cannot see one another

	index  map[string]int
	owner  *State   // the state that holds it; nil at the top
	outer  *Machine // where names are looked up next
	graph  *flowGraph
	finale bool // it is the playbook's finally
}

// Index returns the position of the state called name.
func (m *Machine) Index(name string) (int, bool) {
	i, ok := m.index[name]
	return i, ok
}

// Action is what a state does, named by its key.
type Action string

// The actions. A state without one only chooses.
const (
	Choose   Action = ""
	Run      Action = "run"
	Tool     Action = "tool"
	LLM      Action = "llm"
	Agent    Action = "agent"
	Call     Action = "playbook"
	Value    Action = "value"
	Set      Action = "set"
	Ask      Action = "ask"
	Wait     Action = "wait"
	Parallel Action = "parallel"
	Nested   Action = "states"
	Fail     Action = "fail"
)

// Step is an action with its arguments: the heart of a state, or a check.
type Step struct {
	Action Action
	Body   *Template // what follows the action's key; nil for Choose, Parallel and Nested
	With   *Template // nil if there is none
}

// State is one entry of a machine. Templates that the author left out are nil.
type State struct {
	Name string
	Pos  source.Pos
	Step
	Inner *Machine // of Parallel and Nested
	Settings

	If          *Template
	ForEach     *Template
	As          string
	Concurrency *Template
	Once        *Template
	Timeout     *Template
	Retry       Retry
	Verify      []Check
	Repairs     int
	Idempotent  bool

	Next     []Rule
	OnError  *Target // nil unless a failure goes to a state
	Continue bool    // on_error: continue
	// Doomed is set if only a failure leads here, and every way on from here ends in one.
	Doomed bool

	machine *Machine
	index   int
}

// Path names the state within its playbook, as in outer/inner.
func (s *State) Path() string {
	if owner := s.machine.owner; owner != nil {
		return owner.Path() + "/" + s.Name
	}
	return s.Name
}

// Retry says how a failed state is tried again.
type Retry struct {
	Times, Delay, Backoff, If *Template
}

// Rule is one entry of next.
type Rule struct {
	If *Template // nil always matches
	To Target
}

// Target is where a machine goes.
type Target struct {
	Name  string
	Index int // of the state; the number of states for end
	pos   source.Pos
}

// CheckKind is the form of a check, named by its key.
type CheckKind string

// The kinds of check.
const (
	CheckTrue     CheckKind = ""
	CheckRun      CheckKind = "run"
	CheckFile     CheckKind = "file"
	CheckReview   CheckKind = "review"
	CheckPlaybook CheckKind = "playbook"
)

// Check is one entry of verify.
type Check struct {
	Kind CheckKind
	Step // for CheckTrue, CheckFile and CheckReview only Body is set
}

// The built-in playbooks that the language itself calls.
const (
	LLMPlaybook   = "llm"
	TabPrefix     = "tabs/"
	DefaultTab    = "code"
	ProfilePrefix = "profiles/"
	FileGate      = "gates/document"
	ReviewGate    = "gates/review"
)
