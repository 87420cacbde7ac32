package dsl

import (
	"fmt"
	"strings"

	"ax/dsl/value"
)

// Mermaid draws the playbook as a flowchart.
func (p *Playbook) Mermaid() string {
	d := &drawing{}
	d.line(0, "flowchart TD")
	d.machine(p.Main, "s", 1)
	if p.Finally != nil {
		d.line(1, `subgraph f["finally"]`)
		d.machine(p.Finally, "f", 2)
		d.line(1, "end")
		d.line(1, "s_end -.-> f")
	}
	return d.String()
}

type drawing struct{ strings.Builder }

func (d *drawing) line(depth int, format string, args ...any) {
	fmt.Fprintf(d, strings.Repeat("  ", depth)+format+"\n", args...)
}

// machine gives nodes made-up ids, since a state's name may be anything, even a word of Mermaid's.
func (d *drawing) machine(m *Machine, prefix string, depth int) {
	id := func(index int) string {
		if index == len(m.States) {
			return prefix + "_end"
		}
		return fmt.Sprint(prefix, "_", index)
	}
	for i, s := range m.States {
		switch {
		case s.Inner != nil:
			d.line(depth, `subgraph %s["%s"]`, id(i), stateLabel(s))
			d.machine(s.Inner, id(i), depth+1)
			d.line(depth, "end")
		case s.Action == Choose:
			d.line(depth, `%s{"%s"}`, id(i), stateLabel(s))
		default:
			d.line(depth, `%s["%s"]`, id(i), stateLabel(s))
		}
	}
	if m.Parallel {
		return
	}
	d.line(depth, `%s_start(("start")) --> %s`, prefix, id(0))
	d.line(depth, `%s((("end")))`, id(len(m.States)))
	for _, s := range m.States {
		for _, e := range s.edges() {
			d.line(depth, "%s %s %s", id(e.from), arrow(e), id(e.to))
		}
	}
}

func arrow(e edge) string {
	switch {
	case e.kind == failed:
		return `-.->|"on error"|`
	case e.kind == skipped:
		return `-.->|"skipped"|`
	case e.kind == chosen && e.tests[len(e.tests)-1].If != nil:
		return `-->|"` + escape(e.tests[len(e.tests)-1].If.Source()) + `"|`
	}
	return "-->"
}

func stateLabel(s *State) string {
	label := escape(s.Name)
	if detail := s.Summary(); detail != "" {
		label += "<br>" + escape(detail)
	}
	if s.ForEach != nil {
		label += "<br>for each " + escape(s.ItemName())
	}
	if len(s.Verify) > 0 {
		label += "<br>verified"
	}
	return label
}

// Summary names what a state does, in a word or two.
func (s *State) Summary() string {
	if name, isConstant := s.Body.Constant(); isConstant && (s.Action == Tool || s.Action == Call) {
		return name
	}
	return string(s.Action)
}

func escape(text string) string {
	return strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;").
		Replace(value.Shorten(strings.Join(strings.Fields(text), " "), 60))
}
