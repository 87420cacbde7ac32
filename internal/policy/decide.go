package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ax/dsl"
	"ax/engine/failure"
	"ax/tools"
)

// judge is a policy applied to one request.
type judge struct {
	*Policy
	Request

	mode      Mode
	deny, ask []*rule
	layers    []layer  // each must allow the call
	workspace []string // keys, as typed and as resolved
	home      []string

	commands []command
	paths    []Path
	concerns []string // what makes the call ask, whatever the mode and the allow rules
}

// layer is a mode with the allow rules that go with it.
type layer struct {
	mode  Mode
	allow []*rule
}

// Decide judges a call.
func (p *Policy) Decide(request Request) Decision {
	j := p.judge(request)
	decision := j.decide()
	if decision.Verdict == Deny && len(p.Admin.Deny) > 0 {
		// The administrator's rule is the one to name, as removing any other would not help.
		alone := p.judge(request)
		alone.deny = alone.deny[:len(p.Admin.Deny)]
		decision = *cmp.Or(alone.survey(), &decision)
	}
	decision.Paths, decision.judge = slices.DeleteFunc(slices.Clone(j.paths), func(p Path) bool { return p.role == operand && p.Typed == p.Resolved }), j
	return decision
}

// Err is what a refused call fails with, and nil for any other.
func (d Decision) Err() error {
	if d.Verdict != Deny {
		return nil
	}
	return failure.New(failure.Denied, "%s", strings.Join(d.Reasons, "; "))
}

func (p *Policy) judge(request Request) *judge {
	j := &judge{Policy: p, Request: request, mode: p.Mode(request.Scope)}
	dir := request.Scope.Dir
	j.workspace = []string{p.key(p.Workspace), p.key(tools.Follow(p.Workspace))}
	j.deny = slices.Concat(j.compile(p.Admin.Deny, "the administrator's", "deny", dir), j.compile(p.User.Deny, "the user's", "deny", dir),
		j.compile(p.Trusted.Deny, "the workspace's", "deny", dir))
	if !j.ByModel() && !j.Engine {
		return j
	}
	j.home = []string{p.key(p.Home), p.key(tools.Follow(p.Home))}
	j.ask = slices.Concat(j.compile(p.Admin.Ask, "the administrator's", "ask", dir), j.compile(p.User.Ask, "the user's", "ask", dir),
		j.compile(p.Trusted.Ask, "the workspace's", "ask", dir))
	anchor := dir
	if request.Scope.ByModel {
		anchor = p.Workspace // or a model could carry an allow rule to any dir
	}
	allow := slices.Concat(j.compile(p.User.Allow, "the user's", "allow", anchor), j.compile(p.Granted, "the user's", "allow", p.Workspace))
	j.layers = []layer{{p.outerMode(request.Scope), allow}}
	for i, own := range request.Scope.Permissions {
		own = cmp.Or(own, &dsl.Permissions{})
		j.deny = append(j.deny, j.compile(own.Deny, "the playbook's", "deny", dir)...)
		j.ask = append(j.ask, j.compile(own.Ask, "the playbook's", "ask", dir)...)
		// An inner allow rule counts only against an inner mode, and so can widen nothing.
		allow = slices.Concat(allow, j.compile(own.Allow, "the playbook's", "allow", anchor))
		if i > 0 && own.Mode != "" {
			j.layers = append(j.layers, layer{mode: p.lifted(Mode(own.Mode))})
		}
		if i == 0 || len(j.layers) > 1 {
			j.layers[len(j.layers)-1].allow = allow
		}
	}
	return j
}

func (j *judge) inside(key string) bool { return isUnderAny(j.workspace, key) }

func refusal(by, format string, args ...any) *Decision {
	return &Decision{Verdict: Deny, By: by, Reasons: []string{fmt.Sprintf(format, args...)}}
}

func (j *judge) decide() Decision {
	if j.Engine && j.Chosen {
		return *refusal("ax", "%s belongs to the engine, and a model cannot call it", j.Tool)
	}
	if refused := cmp.Or(j.survey(), j.refuseByMode()); refused != nil {
		return *refused
	}
	if !j.ByModel() && !j.Engine {
		return Decision{Verdict: Allow, By: "the author"}
	}
	j.findConcerns()
	unmet, grounds := j.weigh(nil)
	if len(j.concerns) == 0 && len(unmet) == 0 {
		return Decision{Verdict: Allow, By: strings.Join(grounds, ", ")}
	}
	decision := Decision{Verdict: Ask, By: j.modeLabel(), Reasons: slices.Clone(j.concerns)}
	for _, n := range unmet {
		decision.Reasons, decision.Always = include(decision.Reasons, n.reason), include(decision.Always, n.rule)
	}
	if slices.ContainsFunc(j.layers[0].allow, func(r *rule) bool { return r.Names(j.Tool) && j.liftsCap(r) }) {
		decision.Reasons = append(decision.Reasons, "under the administrator's mode "+j.Admin.Mode+", no rule can allow every tool or every command")
	}
	if len(j.concerns) > 0 {
		decision.By = j.concerns[0]
	}
	if !j.wouldSuffice(decision.Always) {
		decision.Always = nil
	}
	return decision
}

func (j *judge) wouldSuffice(rules []string) bool {
	malformed := func(text string) bool {
		_, err := dsl.ParseRule(text)
		return err != nil
	}
	if len(j.concerns) > 0 || slices.ContainsFunc(rules, malformed) {
		return false
	}
	unmet, _ := j.weigh(j.compile(rules, "", "allow", j.Workspace))
	return len(unmet) == 0
}

func (j *judge) modeLabel() string { return "the mode " + string(j.mode) }

// modeOrigin says who could lift a mode that only reads.
func (j *judge) modeOrigin() string {
	switch j.mode {
	case Mode(j.Admin.Mode):
		return " (the administrator has set it)"
	case j.outerMode(j.Scope):
		return " (the user can choose another with --permissions)"
	}
	return " (the playbook sets it for this step)"
}

func (j *judge) refuseByMode() *Decision {
	writes := slices.ContainsFunc(j.paths, func(p Path) bool { return p.Access == tools.Writing && p.role == redirected })
	if j.Engine || j.Effect == tools.Read && !writes {
		return nil
	}
	switch flag := j.lifted(j.Flag); {
	case !j.ByModel() && flag.readsOnly():
		return refusal("--permissions "+string(flag), "%s can change things, and --permissions %s allows only reading", j.Tool, flag)
	case j.ByModel() && j.mode == Plan:
		return refusal(j.modeLabel(), "%s is refused in plan mode, in which nothing may change. Read what you need, then present your plan as your answer, for the user to approve", j.Tool)
	case j.ByModel() && j.mode == ReadOnly:
		return refusal(j.modeLabel(), "%s is refused: the mode is deny, which allows only reading%s", j.Tool, j.modeOrigin())
	}
	return nil
}

// survey finds out what the call would run and touch, and stops at the first thing that it may not.
func (j *judge) survey() *Decision {
	here := &tools.Call{Dir: j.Scope.Dir}
	var mentions []mention
	for _, use := range j.Mentions {
		mentions = append(mentions, mention{dir: j.Workspace, text: use.Path, access: use.Access, role: operand, ifExists: use.Access == tools.Reading})
	}
	for _, script := range j.Scripts {
		found, err := j.analyse(script)
		if err != nil && j.ByModel() {
			return refusal("ax", "%v", err)
		}
		j.commands, mentions = append(j.commands, found.commands...), append(mentions, found.mentions...)
	}
	if refused := j.refuseCall(j.commands); refused != nil {
		return refused
	}
	uses := j.Paths
	if len(uses) == 0 && j.ByModel() && !j.Engine {
		uses = []tools.PathUse{{Path: ".", Access: tools.Reading}}
	}
	for _, use := range uses {
		if refused := cmp.Or(j.refuseText(use.Path, true), j.refuseText(here.Abs(use.Path), true)); refused != nil {
			return refused
		}
		j.paths = append(j.paths, Path{Typed: here.Abs(use.Path), Resolved: tools.Resolve(here.Dir, use.Path), Access: use.Access, role: argument})
		if len(j.Paths) == 0 {
			j.paths[0].role = operand
		}
	}
	paths, complete, refused := j.locate(mentions)
	if j.paths = append(j.paths, paths...); !complete {
		j.concerns = append(j.concerns, unchecked)
	}
	return cmp.Or(refused, j.refusePaths(j.paths))
}

func (j *judge) refuseCall(commands []command) *Decision {
	if r := j.onCall(j.deny, commands); r != nil {
		return refusal(r.label, "%s is refused by %s", j.Tool, r.label)
	}
	if j.ByModel() && slices.ContainsFunc(commands, command.drivesAx) {
		return refusal("ax", "a model cannot run ax itself, except to check or list: approvals, trust, secrets and settings are the user's")
	}
	return nil
}

func (j *judge) refusePaths(paths []Path) *Decision {
	for _, p := range paths {
		if refused := cmp.Or(j.refusePath(p.Typed, p.Access), j.refusePath(p.Resolved, p.Access), j.refuseText(p.Resolved, false), j.refuseCheckout(p)); refused != nil {
			return refused
		}
	}
	return nil
}

func (j *judge) refusePath(path string, access tools.Access) *Decision {
	if r := j.onPath(j.deny, j.key(path), access); r != nil {
		return refusal(r.label, "%s is refused by %s", j.show(path), r.label)
	}
	return nil
}

// refuseText judges a model's path before anything has looked at it.
func (j *judge) refuseText(path string, mustBeFile bool) *Decision {
	remote := isRemote(j.OS, path)
	switch {
	case !j.ByModel():
	case j.isDaemons(path):
		return refusal("ax", "%s belongs to ax serve, whose token acts in the user's name", path)
	case (mustBeFile || remote) && isDevice(j.OS, path):
		return refusal("ax", "%s names a device or a stream, not a file", path)
	case remote && !j.inside(j.key(path)) && first(j.layers[0].allow, func(r *rule) bool { return (r.reads || r.writes) && j.covers(r, j.key(path), false) }) == nil:
		return refusal("ax", "%s is on another computer, and no allow rule names that share", path)
	}
	return nil
}

func (j *judge) show(path string) string { return (&tools.Call{Dir: j.Scope.Dir}).Rel(path) }

func include(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
