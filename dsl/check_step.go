package dsl

import (
	"ax/dsl/script"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/suggest"
)

const maxIterations = 200

// step checks an action, and returns the type of its result.
func (p place) step(step Step) *value.Type {
	if args := step.Action.Args(); args != nil {
		p.arguments(step.With, args, "argument", step.Body)
	}
	switch step.Action {
	case Run:
		p.script(step.Body)
		return runResultType()
	case Tool:
		return p.tool(step)
	case Call:
		return p.child(step)
	case LLM, Agent:
		return p.model(step)
	case Ask:
		p.typeOf(step.Body)
		return p.ask(step.With)
	case Value:
		return p.typeOf(step.Body)
	case Set:
		p.set(step.Body)
	case Wait:
		p.expect(step.Body, value.DurationType, "wait")
	case Fail:
		p.typeOf(step.Body)
	}
	return value.NilType
}

func (p place) script(t *Template) {
	if p.typeOf(t); t.kind == brokenTemplate {
		return
	}
	for _, fault := range script.Check(t.parts) {
		offset := t.starts[fault.Part] + fault.Offset
		if fault.Hole {
			offset = t.holes[fault.Part].offset - len(openHole)
		}
		p.Report(p.Within(t.node, offset), "%s", fault.Message)
	}
}

func (p place) tool(step Step) *value.Type {
	name, isConstant := step.Body.Constant()
	if isConstant {
		args, result, err := p.library.catalog.Tool(name)
		if err == nil {
			p.arguments(step.With, args, "argument", step.Body)
			return result
		}
		p.Report(step.Body.Pos(), "%v", err)
	} else if step.Body.kind != brokenTemplate {
		// A name that a model could choose would run with the author's rights.
		p.Report(step.Body.Pos(), "a tool's name cannot be computed; to run a call that a model chose, use the tool tool_call")
	}
	p.typeOf(step.With)
	return value.AnyType
}

// load compiles a playbook that this one calls, or returns nil after reporting at the template.
func (p place) load(ref string, at *Template) *Playbook {
	child, err := p.library.compile(ref, p.book.ID)
	if err != nil {
		p.Report(at.Pos(), "%v", err)
		return nil
	}
	p.book.children = append(p.book.children, child)
	return child
}

func (p place) child(step Step) *value.Type {
	p.expect(step.Body, KindType(value.Path), "playbook")
	var child *Playbook
	if ref, isConstant := step.Body.Constant(); isConstant {
		child = p.load(ref, step.Body)
	}
	if child == nil || child.Main == nil {
		p.typeOf(step.With)
		return value.AnyType
	}
	p.arguments(step.With, child.Inputs, "input", step.Body)
	if child.outputType == nil { // it is still being checked, as it calls this playbook
		return value.AnyType
	}
	return child.outputType
}

func (p place) model(step Step) *value.Type {
	p.typeOf(step.Body)
	result := value.TypeFor[llmResult]()
	if step.Action == LLM {
		p.load(LLMPlaybook, step.Body)
	} else {
		result = value.TypeFor[agentResult]()
		p.agent(step)
	}
	data := value.Property{Name: "data", Type: value.AnyType}
	if schema := step.With.Entry("schema"); schema != nil {
		if constant, ok := schema.constantValue(); ok {
			data.Type = value.TypeOfSchema(constant)
		}
	} else if step.With == nil || step.With.kind == mapTemplate {
		return result
	}
	result.Fields = append(result.Fields, data)
	return result
}

func (p place) agent(step Step) {
	if tab := step.With.Entry("tab"); tab == nil {
		p.load(TabPrefix+DefaultTab, step.Body)
	} else if name, isConstant := tab.Constant(); isConstant {
		p.load(TabPrefix+name, tab)
	}
	if name, isConstant := step.With.Entry("profile").Constant(); isConstant {
		p.load(ProfilePrefix+name, step.With.Entry("profile"))
	}
	p.within(step.With.Entry("max_iterations"), 1, maxIterations, "max_iterations")
	if tools := step.With.Entry("tools"); tools != nil {
		for _, tool := range tools.items {
			if name, isConstant := tool.Constant(); isConstant {
				if _, _, err := p.library.catalog.Tool(name); err != nil {
					p.Report(tool.Pos(), "%v", err)
				}
			}
		}
	}
}

func (p place) ask(with *Template) *value.Type {
	answer := value.StringType
	if options := with.Entry("options"); options != nil {
		answer = p.typeOf(options).Element()
	} else if with != nil && with.kind != mapTemplate {
		answer = value.AnyType
	}
	if declared := with.Entry("type"); declared != nil {
		name, _ := declared.Constant()
		kind, _ := value.KindNamed(name)
		answer = KindType(kind)
	} else if options := with.Entry("options"); options != nil && answer.IsText() {
		constant, _ := options.constantValue()
		choices, _ := constant.([]any)
		answer = &value.Type{Kind: value.String, Enum: choices}
	}
	if preset, isConstant := with.Entry("default").Constant(); isConstant && preset != "" && answer.IsScalar() {
		if _, err := answer.Coerce(preset); err != nil {
			p.Report(with.Entry("default").Pos(), "default: %v", err)
		}
	}
	return value.ObjectType(value.Property{Name: "answer", Type: answer}, value.Property{Name: "by", Type: value.StringType})
}

func (p place) set(assignments *Template) {
	if assignments == nil {
		return
	}
	p.typeOf(assignments)
	for _, name := range assignments.names {
		if p.book.Vars.Entry(name.Value) == nil {
			p.Report(source.At(name), "%q is not declared in vars%s", name.Value, suggest.Hint(name.Value, p.book.Vars.keyNames()))
		}
	}
	for s := p.state; s != nil; s = s.machine.owner {
		width, _ := s.Concurrency.Constant()
		if s.machine.Parallel || s.Concurrency != nil && width != "1" {
			p.Report(p.state.Pos, "concurrent branches and items cannot set vars: give a result, and set from it afterwards")
			return
		}
	}
}
