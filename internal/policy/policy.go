// Package policy decides whether a call runs, waits for a person, or is refused.
//
// A decision looks at the disk, to learn where paths lead, and does nothing
// else: asking and recording are the caller's.
package policy

import (
	"cmp"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/tools"
)

// Mode says what happens to a model's call that no rule matches.
type Mode string

// The modes.
const (
	Bypass      Mode = "bypass"
	AcceptEdits Mode = "accept-edits"
	Default     Mode = "default"
	Plan        Mode = "plan"
	ReadOnly    Mode = "deny"
)

func stricter(a, b Mode) Mode {
	if dsl.IsLooser(string(a), string(b)) {
		return b
	}
	return a
}

func (m Mode) readsOnly() bool { return m == Plan || m == ReadOnly }

// Policy is all that holds for a whole run. The playbooks' own permissions come with each request.
type Policy struct {
	Workspace, Home string // absolute
	Registry        tools.Registry
	OS              string // as [runtime.GOOS] names it
	Internal        bool
	Sandboxed       func() bool            // whether the OS can confine a model's commands
	Mask            func(string) string    // if set, hides the secrets in a text that is about to be cut short
	Scheduled       func(path string) bool // if set, whether a schedule plays or runs this file

	Admin, User  dsl.Permissions
	Trusted      dsl.Permissions // the workspace's ask and deny rules
	Granted      []string        // the allow rules that the user added for this workspace
	Flag         Mode            // --permissions, or empty
	Capped       bool            // User.Mode is also the loosest that a run may choose
	PlanApproved bool            // a person has approved the plan, which turns plan into accept-edits
}

// Request is a call that is to be judged.
type Request struct {
	Tool     string
	Effect   tools.Effect
	Engine   bool // a node of the engine bucket
	Paths    []tools.PathUse
	Mentions []tools.PathUse // as [tools.Tool] has them
	Scripts  []Script
	Subject  *string // what patterns match, for a tool that has one
	Scope    engine.Scope
	Chosen   bool // by a model
	// Changes, if set, gives the text that the call would write. It is called only for a file that may be a playbook.
	Changes func() []tools.Change
}

// Script is a shell script as the text around its values.
type Script struct {
	Parts  []string
	Values []any
}

// RequestFor describes a call of a tool with validated arguments.
func RequestFor(tool *tools.Tool, args value.Map, scope engine.Scope) Request {
	request := Request{Tool: tool.Name, Effect: tool.Effect, Engine: tool.Bucket == "engine", Paths: tool.Paths(args), Scope: scope}
	if tool.EffectOf != nil {
		request.Effect = tool.EffectOf(args)
	}
	if tool.Mentions != nil {
		request.Mentions = tool.Mentions(args)
	}
	if tool.Subject != nil {
		request.Subject = new(tool.Subject(args))
	}
	for _, script := range tool.Commands(args) {
		request.Scripts = append(request.Scripts, Script{Parts: []string{script}})
	}
	return request
}

// ByModel reports whether the call counts as a model's.
func (r *Request) ByModel() bool { return r.Chosen || r.Scope.ByModel }

// Verdict is what is to happen to a call.
type Verdict string

// The verdicts.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Deny  Verdict = "deny"
)

// Decision is a verdict and its grounds.
type Decision struct {
	Verdict Verdict
	By      string   // the rule or the mode that decided
	Reasons []string // why it is refused, or why it asks
	Paths   []Path   // what the call names
	Always  []string // the narrowest allow rules under which it would not ask, if there are any

	judge *judge
}

// Path is a file that a call names.
type Path struct {
	Typed, Resolved string // both absolute
	Access          tools.Access

	role    role
	removed bool // and not written
}

type role int

const (
	argument   role = iota // of a tool
	redirected             // by a script
	operand                // of a command, which is itself what needs allowing
)

// Trusts reports whether every step that an author wrote may run without being judged.
func (p *Policy) Trusts(scope engine.Scope) bool {
	return !scope.ByModel && len(p.Admin.Deny)+len(p.User.Deny)+len(p.Trusted.Deny) == 0 && !p.Flag.readsOnly()
}

// Mode is the mode in force in a scope.
func (p *Policy) Mode(scope engine.Scope) Mode {
	mode := p.outerMode(scope)
	for _, inner := range scope.Permissions[min(1, len(scope.Permissions)):] {
		mode = stricter(mode, p.lifted(Mode(inner.Mode)))
	}
	return mode
}

func (p *Policy) outerMode(scope engine.Scope) Mode {
	var played Mode
	if len(scope.Permissions) > 0 && scope.Permissions[0] != nil {
		played = Mode(scope.Permissions[0].Mode)
	}
	mode := p.lifted(cmp.Or(p.Flag, played, Mode(p.User.Mode), Default))
	if p.Capped {
		mode = stricter(mode, p.lifted(Mode(p.User.Mode)))
	}
	return stricter(mode, Mode(p.Admin.Mode))
}

func (p *Policy) lifted(mode Mode) Mode {
	if mode == Plan && p.PlanApproved {
		return AcceptEdits
	}
	return mode
}
