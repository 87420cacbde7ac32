package dsl

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ax/dsl/expression"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/suggest"
)

var commonNames = []string{"inputs", "vars", "states", "error", "env", "secrets", "run", "trigger"}

func enumType[T ~string](choices ...T) *value.Type {
	return &value.Type{Kind: value.String, Enum: value.From(choices).([]any)}
}

var errorType = sync.OnceValue(func() *value.Type {
	return value.ObjectType(
		value.Property{Name: "message", Type: value.StringType},
		value.Property{Name: "kind", Type: enumType(failure.Kinds...)},
		value.Property{Name: "state", Type: value.StringType},
	)
})

var runType = sync.OnceValue(func() *value.Type {
	return value.ObjectType(
		value.Property{Name: "id", Type: value.StringType},
		value.Property{Name: "started", Type: value.DateType},
		value.Property{Name: "workspace", Type: KindType(value.Path)},
		value.Property{Name: "status", Type: enumType("running", "succeeded", "failed", "cancelled")},
	)
})

// phase is the moment, in a visit to a state, at which an expression is evaluated.
type phase int

const (
	beforeItems  phase = iota // for_each and concurrency; at the start, vars
	inItem                    // if, the action and its settings
	afterAction               // verify
	afterFailure              // retry's if
	afterState                // next
)

// place is where a template stands. With no state it is the end of its
// machine; with no machine either, the start of the playbook.
type place struct {
	*checker
	machine *Machine
	state   *State
	phase   phase
}

func (c *checker) at(s *State, phase phase) place { return place{c, s.machine, s, phase} }

// loops lists the for_each states whose item is in scope, innermost first.
func (p place) loops() []*State {
	var loops []*State
	for s := p.state; s != nil; s = s.machine.owner {
		if s.ForEach != nil && (s != p.state || p.phase != beforeItems && p.phase != afterState) {
			loops = append(loops, s)
		}
	}
	return loops
}

// ItemName is what expressions call the state's item.
func (s *State) ItemName() string { return cmp.Or(s.As, "item") }

// scope is a place as one of its expressions sees it.
type scope struct {
	place
	template *Template
	start    int // of the expression, in the template's text
}

func (s scope) pos(offset int) source.Pos { return s.Within(s.template.node, s.start+offset) }

func (s scope) Names() []string {
	list := slices.Clone(commonNames)
	for _, loop := range s.loops() {
		list = append(list, loop.ItemName(), "index")
	}
	if s.phase >= afterAction {
		list = append(list, "result")
	}
	return list
}

func (s scope) Type(name string, use expression.Use) (*value.Type, error) {
	for _, loop := range s.loops() {
		if name == loop.ItemName() {
			return s.itemType(loop), nil
		} else if name == "index" {
			return value.IntType, nil
		}
	}
	switch {
	case s.phase == atTrigger && name != "trigger" && slices.Contains(commonNames, name):
		return nil, errNoRunYet(name)
	case name == "inputs":
		return s.book.Inputs, nil
	case name == "run":
		return runType(), nil
	case name == "states", name == "vars", name == "trigger":
		return value.MapType(value.AnyType), nil
	case name == "error" && use.Needed && !use.Conditional && !s.handlesErrors():
		return nil, errors.New("error is never set here: only on_error, retry and finally set it")
	case name == "error":
		return errorType(), nil
	case name == "result" && s.phase == afterState:
		return s.stateType(s.state), nil
	case name == "result" && s.phase >= afterAction:
		return s.resultType(s.state), nil
	}
	return nil, fmt.Errorf("unknown name %q%s", name, s.nameHint(name))
}

func (s scope) nameHint(name string) string {
	switch {
	case name == "result":
		return ": it is in scope only in verify, retry and next; elsewhere write states.NAME"
	case name == "item" && len(s.loops()) > 0:
		return fmt.Sprintf(": here the item is called %s", s.loops()[0].As)
	case name == "item", name == "index":
		return ": it is in scope only under for_each, and not in its next"
	case s.book.Inputs.Field(name) != nil:
		return fmt.Sprintf(" (did you mean inputs.%s?)", name)
	case s.book.Vars.Entry(name) != nil:
		return fmt.Sprintf(" (did you mean vars.%s?)", name)
	case slices.Contains(s.visibleStates(), name), name == "steps":
		return fmt.Sprintf(" (did you mean states.%s?)", strings.Replace(name, "steps", "NAME", 1))
	case suggest.Nearest(name, s.Names()) == "":
		return ": if it is text, put it in quotes"
	}
	return suggest.Hint(name, s.Names())
}

func (s scope) handlesErrors() bool {
	for m := s.machine; m != nil; m = m.outer {
		if m.finale || m.graph != nil && m.graph.catches {
			return true
		}
	}
	return s.phase == afterFailure
}

func (s scope) visibleStates() []string {
	var list []string
	for m := s.machine; m != nil; m = m.outer {
		if !m.Parallel {
			list = append(list, m.names()...)
		}
	}
	return list
}

func (s scope) EntryType(table, key string, use expression.Use) (*value.Type, error) {
	switch {
	case s.phase == atTrigger && (table == "states" || table == "vars"):
		return nil, errNoRunYet(table)
	case table == "states":
		return s.stateEntry(key, use)
	case table != "vars":
		return value.StringType, nil
	case s.book.Vars.Entry(key) == nil:
		return nil, fmt.Errorf("%q is not declared in vars%s", key, expression.NameHint(table, key, s.book.Vars.keyNames()))
	case s.machine == nil && s.phase == beforeItems:
		return nil, errors.New("vars are not set yet here: use inputs")
	}
	return s.varType(key), nil
}

func (s scope) stateEntry(name string, use expression.Use) (*value.Type, error) {
	reader, guarded := s.state, use.Conditional
	for m := s.machine; m != nil; m = m.outer {
		guarded = guarded || reader != nil && reader.If != nil && reader.If != s.template
		index, found := m.index[name]
		switch {
		case found && m.Parallel:
			return nil, fmt.Errorf("a branch of parallel cannot read the branch %q: read states.%s.%[1]s in a later state", name, m.owner.Name)
		case found:
			target := m.States[index]
			if problem := s.unset(target, reader, use, guarded); problem != "" {
				s.Report(s.pos(use.Offset), "%s", problem)
			}
			return s.stateType(target), nil
		}
		reader = m.owner
	}
	return nil, fmt.Errorf("unknown state %q%s", name, expression.NameHint("states", name, s.visibleStates()))
}

// unset explains how target may have no result when reader reads it, or returns "".
// A read that the author has put behind a condition need only be possible.
func (s scope) unset(target, reader *State, use expression.Use, guarded bool) string {
	if !use.Needed && s.template.kind != textTemplate || use.Tested {
		return ""
	}
	remedy := fmt.Sprintf(": write states.%s?.FIELD, or ?? with a fallback, if that is expected", target.Name)
	if reader == nil && s.machine != target.machine { // from finally, which may follow a failure anywhere
		if guarded || target.index == 0 {
			return ""
		}
		return fmt.Sprintf("%q may not have run when finally does%s", target.Name, remedy)
	}
	if target == s.state && s.phase >= afterAction && (target.ForEach == nil || s.phase == afterState) {
		return ""
	}
	graph, node := target.machine.graph, len(target.machine.States)
	if reader != nil {
		node = reader.index
	}
	if !graph.canPrecede(target.index, node) {
		return fmt.Sprintf("%q never runs before this is read", target.Name)
	}
	if guarded || !use.Needed {
		return ""
	}
	if way := graph.wayAround(target.index, node); way != "" {
		return fmt.Sprintf("%q has no result when %s%s", target.Name, way, remedy)
	}
	return ""
}
