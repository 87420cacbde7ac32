package distil

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
)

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
	key := c.open[0]
	document, parts, outline := withGaps(value.Field[string](with, key), name)
	switch {
	case len(c.open) == 1 && parts.Len() > 0:
		with = with.With(key, document)
		prompt += "\n\nWrite only the parts in square brackets of this outline, in the language of the request. Take every figure from the data above.\n\n" + outline
		options = options.With("schema", value.MapOf("type", "object", "properties", parts, "required", value.From(parts.Keys())))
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
