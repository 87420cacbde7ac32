package dsl

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/suggest"
)

const (
	endTarget      = "end"
	defaultRepairs = 2
	// reservedInNames are the separators of the keys under which the journal records a state.
	reservedInNames = "/#[]~!"
)

func (p *parser) machine(key, node *yaml.Node, owner *State) *Machine {
	m := &Machine{index: map[string]int{}, owner: owner, Parallel: key.Value == string(Parallel)}
	if owner != nil {
		m.outer = owner.machine
	}
	for name, body := range p.Entries(node, key.Value) {
		switch {
		case name.Value == endTarget, name.Value == "continue":
			p.Report(source.At(name), "%q has a meaning in next and on_error, and cannot name a state", name.Value)
		case name.Value == "" || strings.ContainsAny(name.Value, reservedInNames) || strings.ContainsFunc(name.Value, unicode.IsControl):
			p.Report(source.At(name), "a state's name cannot be empty, or have any of %s in it", reservedInNames)
		}
		s := &State{Name: name.Value, Pos: source.At(name), machine: m, index: len(m.States), Repairs: defaultRepairs}
		m.index[s.Name], m.States = s.index, append(m.States, s)
		p.stateNames[s.Name] = true
		p.state(s, body)
	}
	if len(node.Content) == 0 && (node.Kind == yaml.MappingNode || source.IsNull(node)) {
		p.Report(source.At(key), "%s is empty: it needs at least one state", key.Value)
	}
	for _, s := range m.States {
		for i := range s.Next {
			p.link(m, &s.Next[i].To)
		}
		if s.OnError != nil {
			p.link(m, s.OnError)
		}
	}
	return m
}

// link resolves a target. An unknown one counts as its nearest match, or as end,
// so that one slip does not also make states unreachable.
func (p *parser) link(m *Machine, target *Target) {
	var found bool
	if target.Index, found = m.index[target.Name]; found {
		return
	}
	if target.Index = len(m.States); target.Name == endTarget {
		return
	}
	choices := append(m.names(), endTarget)
	hint := suggest.Hint(target.Name, choices)
	if nearest := suggest.Nearest(target.Name, choices); nearest != "" {
		target.Index = slices.Index(choices, nearest)
	} else if m.owner != nil {
		hint += "; a nested machine can only go to its own states"
	}
	p.Report(target.pos, "unknown state %q%s", target.Name, hint)
}

func (m *Machine) names() []string {
	list := make([]string, len(m.States))
	for i, s := range m.States {
		list[i] = s.Name
	}
	return list
}

func (p *parser) state(s *State, body *yaml.Node) {
	if body.Kind == yaml.ScalarNode && !source.IsNull(body) {
		p.Report(source.At(body), "a state is a map: put an action such as run: on the next line, indented")
		return
	}
	written := map[string]*yaml.Node{}
	var stdin *yaml.Node
	for key, node := range p.Known(body, "a state", stateKeyNames()) {
		written[key.Value] = key
		switch {
		case key.Value == "stdin":
			stdin = node
		case !slices.Contains(stateKeyNames()[:len(actionKeys)], key.Value):
			p.modifier(s, key.Value, node)
		case s.Action != Choose:
			p.Report(source.At(key), "a state has one action, and this one already has %s", s.Action)
		default:
			p.action(s, key, node)
		}
	}
	if stdin != nil && s.With == nil {
		s.With = p.template(&yaml.Node{Kind: yaml.MappingNode, Line: stdin.Line, Column: stdin.Column, Content: []*yaml.Node{written["stdin"], stdin}})
	} else if stdin != nil {
		p.Report(source.At(stdin), "stdin goes either beside run or in its with, not both")
	}
	// A misspelt action is already reported, and would make each of its modifiers look misplaced.
	if s.Action != Choose || len(written) == len(body.Content)/2 {
		p.misplaced(s, written)
	} else {
		s.Action, s.Body, s.With = Value, &Template{kind: brokenTemplate, node: body}, nil
	}
}

func (p *parser) action(s *State, key, node *yaml.Node) {
	switch s.Action = Action(key.Value); s.Action {
	case Parallel, Nested:
		s.Inner = p.machine(key, node, s)
	case Value:
		s.Body = p.template(node)
	case Set:
		s.Body = p.mapTemplate(node, key.Value)
	default:
		s.Body = p.text(node, key.Value)
	}
}

func (p *parser) modifier(s *State, key string, node *yaml.Node) {
	switch key {
	case "with":
		if !source.IsNull(node) {
			s.With = p.template(node)
		}
	case "if":
		s.If = p.bare(node)
	case "for_each":
		s.ForEach = p.bare(node)
	case "as":
		p.decode(node, key, value.StringType, &s.As)
		if slices.Contains(commonNames, s.As) || s.As == "index" || s.As == "result" || !isIdentifier(s.As) {
			p.Report(source.At(node), "%q cannot name an item: use letters, digits and _, and no name that is already in scope", s.As)
		}
	case "concurrency":
		s.Concurrency = p.template(node)
	case "once":
		s.Once = p.text(node, key)
	case "timeout":
		s.Timeout = p.text(node, key)
	case "retry":
		s.Retry = p.retry(node)
	case "verify":
		for _, item := range source.Items(node) {
			s.Verify = append(s.Verify, p.check(item))
		}
	case "repairs":
		if p.decode(node, key, value.IntType, &s.Repairs); s.Repairs < 0 {
			p.Report(source.At(node), "repairs cannot be negative")
		}
	case "idempotent":
		p.decode(node, key, value.BoolType, &s.Idempotent)
	case "on_error":
		if s.Continue = node.Value == "continue"; !s.Continue {
			target := p.target(node)
			s.OnError = &target
		}
	case "next":
		s.Next = p.rules(node)
	default:
		p.setting(&s.Settings, key, node)
	}
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}

// misplaced reports modifiers that would do nothing where they stand.
func (p *parser) misplaced(s *State, written map[string]*yaml.Node) {
	need := func(key string, holds bool, message string) {
		if node := written[key]; node != nil && !holds {
			p.Report(source.At(node), "%s %s", key, message)
		}
	}
	need("as", s.ForEach != nil, "needs for_each")
	need("concurrency", s.ForEach != nil, "needs for_each")
	need("stdin", s.Action == Run, "belongs to run")
	need("repairs", s.Action == LLM || s.Action == Agent, "belongs to llm and agent; other states take retry")
	need("with", s.Action == Tool || s.Action == Call || s.Action.Args() != nil, "belongs to tool, llm, agent, playbook, ask and fail")
	need("next", !s.machine.Parallel, "has no meaning in a branch of parallel: put states: in the branch")
	need("on_error", !s.machine.Parallel || s.Continue, "in a branch of parallel can only be continue")
}

func (p *parser) retry(node *yaml.Node) (retry Retry) {
	if node.Kind != yaml.MappingNode {
		return Retry{Times: p.template(node)}
	}
	for key, v := range p.Known(node, "retry", names(retryKeys)) {
		switch key.Value {
		case "times":
			retry.Times = p.template(v)
		case "delay":
			retry.Delay = p.template(v)
		case "backoff":
			retry.Backoff = p.template(v)
		case "if":
			retry.If = p.bare(v)
		}
	}
	if retry.Times == nil {
		p.Report(source.At(node), "retry needs times")
	}
	return retry
}

func (p *parser) check(node *yaml.Node) (check Check) {
	if node.Kind == yaml.ScalarNode {
		return Check{Kind: CheckTrue, Step: Step{Body: p.bare(node)}}
	}
	faults := len(p.Faults())
	for key, v := range p.Known(node, "a check", names(checkKeys)) {
		switch {
		case key.Value == "with":
			check.With = p.template(v)
		case check.Body != nil:
			p.Report(source.At(key), "this check is already a %s: start another with \"- %s:\"", check.Kind, key.Value)
		default:
			check.Kind, check.Body = CheckKind(key.Value), p.text(v, key.Value)
		}
	}
	switch {
	case check.Kind == CheckRun || check.Kind == CheckPlaybook:
		check.Action = Action(check.Kind)
	case check.Body == nil && len(p.Faults()) == faults:
		p.Report(source.At(node), "a check is an expression, or one of run, file, review and playbook")
	case check.With != nil:
		p.Report(check.With.Pos(), "a %s check takes no with", check.Kind)
	}
	return check
}

func (p *parser) target(node *yaml.Node) Target {
	target := Target{Name: node.Value, pos: source.At(node)}
	if node.Kind != yaml.ScalarNode || source.IsNull(node) || strings.Contains(node.Value, openHole) {
		p.Report(target.pos, "expected the name of a state, or end; to choose, give next a list of {if, to}")
		target.Name = endTarget
	}
	return target
}

func (p *parser) rules(node *yaml.Node) []Rule {
	var rules []Rule
	for _, item := range source.Items(node) {
		if len(rules) > 0 && rules[len(rules)-1].If == nil {
			p.Report(source.At(item), "this entry is never reached: the one before it has no if")
		}
		if item.Kind != yaml.MappingNode {
			rules = append(rules, Rule{To: p.target(item)})
			continue
		}
		var rule Rule
		for key, v := range p.Known(item, "an entry of next", names(ruleKeys)) {
			if key.Value == "if" {
				rule.If = p.bare(v)
			} else {
				rule.To = p.target(v)
			}
		}
		if rule.To.Name == "" {
			p.Report(source.At(item), "an entry of next needs to")
			rule.To.Name = endTarget
		}
		rules = append(rules, rule)
	}
	return rules
}
