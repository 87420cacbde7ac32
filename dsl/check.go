package dsl

import (
	"time"

	"ax/dsl/source"
	"ax/dsl/value"
)

// MaxConcurrency is the most items of one for_each that may run at a time.
const MaxConcurrency = 1000

// checker finds the faults of names and types in one playbook.
//
// A state may read a result or a var whose type comes from a later state, so
// types are worked out on demand, and each part is checked at its first demand.
type checker struct {
	*source.File
	book    *Playbook
	library *Library

	results map[*State]*value.Type // of one try; Any while it is being worked out
	items   map[*State]*value.Type
	vars    map[string]*value.Type
	checked map[*Template]*value.Type
}

func check(book *Playbook, library *Library) *checker {
	if book.Main == nil {
		return nil
	}
	book.assigns = map[string][]*State{}
	c := &checker{
		File: book.file, book: book, library: library,
		results: map[*State]*value.Type{}, items: map[*State]*value.Type{}, vars: map[string]*value.Type{},
		checked: map[*Template]*value.Type{},
	}
	machines := []*Machine{book.Main}
	if book.Finally != nil {
		machines = append(machines, book.Finally)
	}
	for _, m := range machines {
		c.survey(m)
	}
	start := place{checker: c}
	start.typeOf(book.Vars)
	for _, name := range book.Vars.keyNames() {
		c.varType(name) // before the states that set it, so that vars.n + 1 sees the initial type
	}
	place{checker: c, phase: inItem}.settings(book.Settings)
	c.rules()
	for _, trigger := range book.Triggers {
		place{checker: c, phase: atTrigger}.arguments(trigger.With, book.Inputs, "input", nil)
	}
	for _, m := range machines {
		c.machine(m)
	}
	outputs := value.ObjectType()
	if book.Outputs != nil {
		outputs = place{checker: c, machine: book.Main}.typeOf(book.Outputs)
	}
	book.outputType = outputs
	return c
}

// survey gathers what the checks need to know of states that they have not reached yet.
func (c *checker) survey(m *Machine) {
	if !m.Parallel {
		m.graph = newFlowGraph(m)
		m.graph.report(c.File)
	}
	for _, s := range m.States {
		if s.Action == Set && s.Body != nil {
			for _, name := range s.Body.names {
				c.book.assigns[name.Value] = append(c.book.assigns[name.Value], s)
			}
		}
		if s.Inner != nil {
			c.survey(s.Inner)
		}
	}
}

func (c *checker) machine(m *Machine) {
	for _, s := range m.States {
		c.state(s)
	}
}

func (c *checker) state(s *State) {
	c.itemType(s)
	before := c.at(s, beforeItems)
	before.expect(s.Concurrency, value.IntType, "concurrency")
	before.within(s.Concurrency, 1, MaxConcurrency, "concurrency")

	each := c.at(s, inItem)
	each.condition(s.If, "if")
	each.expect(s.Once, value.StringType, "once")
	each.expect(s.Timeout, value.DurationType, "timeout")
	if s.Timeout != nil && s.Timeout.literal == time.Duration(0) {
		c.Report(s.Timeout.Pos(), "a timeout must be above zero; leave it out for none")
	}
	each.settings(s.Settings)
	each.expect(s.Retry.Times, value.IntType, "retry")
	each.within(s.Retry.Times, 0, 1_000_000, "retry")
	each.expect(s.Retry.Delay, value.DurationType, "delay")
	each.expect(s.Retry.Backoff, value.NumberType, "backoff")
	c.resultType(s)
	if s.Inner != nil {
		c.machine(s.Inner)
	}

	c.at(s, afterFailure).condition(s.Retry.If, "if")
	for _, check := range s.Verify {
		c.at(s, afterAction).check(check)
	}
	for _, rule := range s.Next {
		c.at(s, afterState).condition(rule.If, "if")
	}
}

func (p place) settings(settings Settings) {
	p.expect(settings.Dir, KindType(value.Path), "dir")
	p.expect(settings.Model, value.StringType, "model")
	p.expect(settings.Env, value.MapType(value.StringType), "env")
}

func (p place) check(check Check) {
	switch check.Kind {
	case CheckTrue:
		p.condition(check.Body, "a check")
	case CheckFile:
		p.expect(check.Body, KindType(value.Path), "file")
		p.load(FileGate, check.Body)
	case CheckReview:
		p.typeOf(check.Body)
		p.load(ReviewGate, check.Body)
	default:
		p.step(check.Step)
	}
}

// memo returns the type under key, working it out at most once. A type that depends on itself sees provisional.
func memo[K comparable](types map[K]*value.Type, key K, provisional *value.Type, work func() *value.Type) *value.Type {
	if t := types[key]; t != nil {
		return t
	}
	types[key] = provisional
	types[key] = work()
	return types[key]
}

func (c *checker) itemType(s *State) *value.Type {
	return memo(c.items, s, value.AnyType, func() *value.Type {
		t := c.at(s, beforeItems).typeOf(s.ForEach)
		if t.Kind == value.Object {
			c.Report(s.ForEach.Pos(), "for_each needs a list, and this is a map: use keys(), values() or toPairs()")
		} else if t.IsScalar() {
			c.Report(s.ForEach.Pos(), "for_each needs a list, and this is %s", t.Phrase())
		}
		return t.Element()
	})
}

// resultType is the type of what one try of a state gives.
func (c *checker) resultType(s *State) *value.Type {
	return memo(c.results, s, value.AnyType, func() *value.Type {
		if s.Inner == nil {
			return c.at(s, inItem).step(s.Step)
		}
		results := value.ObjectType()
		for _, inner := range s.Inner.States {
			results.Fields = append(results.Fields, value.Property{Name: inner.Name, Type: c.stateType(inner)})
		}
		return results
	})
}

// stateType is the type of states.NAME.
func (c *checker) stateType(s *State) *value.Type {
	t := c.resultType(s)
	if s.Continue || s.OnError != nil {
		t = withError(t)
	}
	if s.ForEach != nil {
		return value.ListType(t)
	}
	return t
}

func withError(t *value.Type) *value.Type {
	failed := value.Property{Name: "error", Type: errorType(), Optional: true}
	if t.Kind != value.Object {
		return &value.Type{Kind: value.Any, Fields: []value.Property{failed}}
	}
	return &value.Type{Kind: value.Object, Elem: t.Elem, Fields: append([]value.Property{failed}, t.Fields...)}
}

// varType covers the initial value and everything that is assigned.
func (c *checker) varType(name string) *value.Type {
	initial := place{checker: c}.typeOf(c.book.Vars.Entry(name))
	provisional := initial
	if !initial.IsScalar() || initial.Kind == value.Nil {
		provisional = value.AnyType
	}
	return memo(c.vars, name, provisional, func() *value.Type {
		types := []*value.Type{initial}
		for _, s := range c.book.assigns[name] {
			types = append(types, c.at(s, inItem).typeOf(s.Body.Entry(name)))
		}
		return value.Join(types...)
	})
}
