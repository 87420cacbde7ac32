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

// asked is a request as a template.
func (s *inputs) asked(request string) string {
	template, _ := fill(strings.TrimSpace(request), s.spans(strings.TrimSpace(request)))
	return template
}

// brief is the requests up to a call's own, and the data that the model had.
func (p *plan) brief(c *call) string {
	before, _, _ := strings.Cut(p.request, c.task.request+"\n")
	text := cmp.Or(c.task.template, p.inputs.asked(before+c.task.request))
	for _, source := range c.sources {
		if source.name == given || source.isUnseen() {
			continue
		}
		expression := source.ref
		for _, name := range []string{"rows", "text", "stdout", "paths"} {
			if source.each == "" && source.tool != nil && source.tool.Result().Field(name) != nil {
				expression += "." + name
				break
			}
		}
		title := "From " + source.name
		if name := value.Field[string](source.with, "path"); name != "" && source.each == "" {
			title += " of " + name
		}
		text += "\n\n" + title + ":\n" + hole(expression)
	}
	return text
}

// writeContent adds the llm state that writes a call's open arguments, and returns the arguments that refer to it.
func (m *machine) writeContent(p *plan, c *call) value.Map {
	name := "answer"
	if c.name != answering {
		name = "draft"
	}
	name = m.name(name, name+"_"+fileStem(c.path()))
	with, prompt := c.with, p.brief(c)
	var options, properties value.Map
	var files []any
	for _, source := range c.sources {
		if source.isUnseen() {
			files = append(files, source.with.Get("path"))
		}
	}
	if files != nil {
		options = value.MapOf("files", files)
	}
	if system := c.task.options.Get("system"); system != nil {
		options = options.With("system", literal(system))
	}
	switch key := c.open[0]; {
	case c.name == answering:
		with = with.With(key, hole("states."+name+".text"))
	case len(c.open) == 1 && (key == "markdown" || key == "content"):
		form := map[string]string{"markdown": ", as Markdown"}[key]
		prompt += fmt.Sprintf("\n\nAnswer with only the content of %s%s. Take every figure from the data above.", with.Get("path"), form)
		with = with.With(key, hole("states."+name+".text"))
	default:
		for _, key := range c.open {
			properties = properties.With(key, p.shapeOf(c.args.Get(key)))
			with = with.With(key, hole(field("states."+name+".data", key)))
		}
		prompt += fmt.Sprintf("\n\nGive the %s for %s. Take every figure from the data above.", strings.Join(c.open, " and "), with.Get("path"))
		if rows := value.Field[[]any](c.args, "rows"); slices.Contains(c.open, "rows") && len(rows) > 0 && value.KindOf(rows[0]) == value.List {
			prompt += p.headerHint(c, rows[0].([]any))
		}
		options = options.With("schema", value.MapOf("type", "object", "properties", properties, "required", value.From(c.open)))
	}
	state := value.MapOf("llm", prompt)
	if options.Len() > 0 {
		state = state.With("with", options)
	}
	m.addModel(name, c.why, state)
	return with
}

func (p *plan) headerHint(c *call, first []any) string {
	if slices.Contains(c.open, "columns") {
		return ""
	} else if columns := c.with.Get("columns"); columns != nil {
		return " Each row lists " + textOf(columns) + "."
	}
	if p.call = c; p.isLabel(strings.Join(texts(first), " ")) == "" {
		return " The first row is " + escape(textOf(first)) + "."
	}
	return " The first row names the columns."
}

// shapeOf is a JSON Schema for values like v. It names no key that came from the data.
func (p *plan) shapeOf(v any) value.Map {
	switch v := v.(type) {
	case value.Map:
		if p.isFreeOfData(strings.Join(v.Keys(), " ")) != "" {
			return value.MapOf("type", "object")
		}
		var properties value.Builder
		for name, inner := range v.All() {
			properties.Set(name, p.shapeOf(inner))
		}
		return value.MapOf("type", "object", "properties", properties.Map(), "required", value.From(v.Keys()))
	case []any:
		if len(v) > 0 && (value.KindOf(v[0]) == value.Object || value.KindOf(v[0]) == value.List) {
			return value.MapOf("type", "array", "items", p.shapeOf(v[0]))
		}
		return value.MapOf("type", "array")
	case int, float64:
		return value.MapOf("type", "number")
	case bool:
		return value.MapOf("type", "boolean")
	}
	return value.MapOf("type", "string")
}
