package distil

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
	"ax/internal/app/readable"
	"ax/internal/secret"
)

// machine is the states of a playbook, as they are written.
type machine struct {
	node    *yaml.Node
	names   []string // those that are taken
	marks   []string // pairs of a call's mark and its state's name
	outputs value.Map
	files   []any
	notes   []string
	prefix  string // of the names in notes
	models  int    // how many states need one
}

func newMachine(taken ...string) *machine {
	return &machine{node: readable.Block(value.Map{}), names: taken}
}

func (m *machine) name(wishes ...string) string {
	name := freeName(func(name string) bool { return slices.Contains(m.names, name) }, wishes...)
	m.names = append(m.names, name)
	return name
}

func (m *machine) resolved(v any) any {
	return secret.Rewrite(v, strings.NewReplacer(m.marks...).Replace)
}

func (m *machine) add(name string, state value.Map) {
	node := readable.Block(m.resolved(state).(value.Map))
	for i := 0; i < len(node.Content); i += 2 {
		if key := node.Content[i].Value; key == "verify" {
			node.Content[i+1].Style = 0
			for _, check := range node.Content[i+1].Content {
				check.Style &^= yaml.FlowStyle
			}
		}
	}
	readable.Add(m.node, name, node)
}

func (m *machine) addModel(name, why string, state value.Map) {
	m.models++
	m.notes = append(m.notes, fmt.Sprintf("%s%s needs a model: %s.", m.prefix, name, why))
	m.add(name, state)
}

func (m *machine) output(v any, names ...string) {
	m.outputs = m.outputs.With(freeName(func(name string) bool { return m.outputs.Get(name) != nil }, names...), m.resolved(v))
}

// write adds the states of the calls that were kept.
func (m *machine) write(p *plan) {
	var last *task
	for _, c := range p.calls {
		if !c.kept || c.name == given || c.isUnseen() {
			continue
		}
		with := c.with
		if last = c.task; len(c.open) > 0 {
			with = m.writeContent(p, c)
		}
		if c.name == answering {
			m.output(with.Get("text"), "answer")
			continue
		}
		name := m.name(c.stateNames()...)
		m.marks = append(m.marks, c.ref, "states."+name)
		m.add(name, m.state(p, c, with))
		for _, file := range c.made {
			if c.each != "" && c.tool.Result().Field("path") != nil {
				m.output(hole("map(states."+name+", .path)"), kindOfFile(c.files[0])+"s")
				m.files = append(m.files, hole("map(states."+name+", .path)"))
			} else if c.each == "" && c.name != "file_delete" && !p.isRun(c) && !slices.Contains(m.files, m.resolved(file)) {
				m.output(file, kindOfFile(c.files[0]), fileStem(c.files[0]))
				m.files = append(m.files, m.resolved(file))
			}
		}
		for _, key := range []string{"content", "markdown", "body", "rows"} {
			if text := textOf(c.args.Get(key)); c.role == acting && len(strings.Fields(text))+strings.Count(text, ",") > longestLabel && len(c.open) == 0 && !p.isDerived(with.Get(key)) && c.each == "" && !p.isRun(c) {
				m.notes = append(m.notes, fmt.Sprintf("%s%s has the same %s every time, as it came from nothing that was read.", m.prefix, name, key))
			}
		}
		if note := "Commands now run as your own: unasked, and outside the sandbox that held the model's."; c.name == "process" && !slices.Contains(m.notes, note) {
			m.notes = append(m.notes, note)
		}
	}
	if last != nil {
		for _, check := range last.checks {
			m.add(m.name(strings.Split(check, "_")[0]), value.MapOf("tool", check, "verify", []any{"len(result.failures) == 0"}))
		}
	}
}

func (m *machine) state(p *plan, c *call, with value.Map) (state value.Map) {
	if c.each != "" {
		state = value.MapOf("for_each", c.each)
	}
	if c.name == "process" {
		state = value.Merge(state, value.MapOf("run", with.Get("command")), with.Without("command"))
	} else if state = state.With("tool", c.name); with.Len() > 0 {
		state = state.With("with", with)
	}
	verify := c.verify
	for _, file := range c.made {
		switch {
		case c.name == "file_delete":
		case isDocument(c.files[0]):
			verify = append(verify, value.MapOf("file", file))
		case c.replaces() || c.edits() || c.name == "file_write":
			verify = append(verify, value.MapOf("playbook", "gates/code", "with", value.MapOf("files", []any{file})))
		}
	}
	if len(c.open) > 0 && c.task.reviewed {
		verify = append(verify, value.MapOf("review", "The file "+textOf(with.Get("path"))+" does what was asked, and each figure in it follows from the data.\n\n"+p.brief(c)))
	}
	if len(verify) > 0 {
		state = state.With("verify", verify)
	}
	return state
}

// stateNames are those that a person might give the state, the best first.
func (c *call) stateNames() []string {
	stem, kind := fileStem(c.path()), kindOfFile(c.path())
	if c.each != "" {
		stem, kind = "each", "each"
	}
	switch {
	case c.name == "data_pivot" && c.args.Get("rows") != nil:
		return []string{"by_" + identifier(strings.Join(texts(value.Field[[]any](c.args, "rows")), " ")), "pivot"}
	case c.isWide():
		return []string{"pivot"}
	case c.name == "data_pivot":
		return []string{"overall"}
	case c.name == "process":
		s, _ := readScript(value.Field[string](c.args, "command"))
		if i := slices.IndexFunc(s.commands, func(words []string) bool { return !among(" cd mkdir  ", words[0]) }); i >= 0 {
			words := s.commands[i]
			if isScript(words[1]) || among(" git go npm make cargo docker ", words[0]) {
				return []string{identifier(path.Base(words[0]) + " " + fileStem(words[1])), "command"}
			}
			return []string{identifier(path.Base(words[0])), "command"}
		}
		return []string{"command"}
	case strings.HasSuffix(c.name, "_read") && stem != "":
		return []string{"read_" + stem}
	case c.replaces() && kind != "file":
		return []string{"write_" + kind, "write_" + stem}
	case (c.replaces() || c.name == "file_write") && stem != "":
		return []string{"write_" + stem}
	}
	names := map[string]string{"glob": "found", "grep": "matches_found", "sql_tool": "query", "http_tool": "request", "math_tool": "calculate", "playbook": "play"}
	return []string{cmp.Or(names[c.name], identifier(strings.TrimSuffix(strings.TrimPrefix(c.name, "file_"), "_tool"))), identifier(c.name)}
}
