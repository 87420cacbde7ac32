package dsl

import (
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/suggest"
)

// parser builds a playbook from a file, and reports to it.
type parser struct {
	*source.File
	permissionRules []*yaml.Node
	stateNames      map[string]bool
	lookalikes      []lookalike
}

func parse(src Source) *Playbook {
	p := &parser{File: source.Parse(src.Name, src.Text), stateNames: map[string]bool{}}
	name := filepath.Base(src.Name)
	book := &Playbook{ID: src.ID, Name: strings.TrimSuffix(name, filepath.Ext(name)), Inputs: value.ObjectType(), file: p.File}
	if p.Root == nil {
		if len(p.Faults()) == 0 {
			p.Report(source.Pos{Line: 1, Column: 1}, "the file is empty: a playbook needs states")
		}
		return book
	}
	for key, node := range p.Known(p.Root, "a playbook", names(playbookKeys)) {
		switch key.Value {
		case "name":
			p.decode(node, key.Value, value.StringType, &book.Name)
		case "description":
			p.decode(node, key.Value, value.StringType, &book.Description)
		case "inputs":
			for name, spec := range p.Entries(node, "inputs") {
				book.Inputs.Fields = append(book.Inputs.Fields, p.input(name.Value, spec))
			}
		case "vars":
			book.Vars = p.mapTemplate(node, "vars")
		case "limits":
			book.Limits = p.limits(node)
		case "triggers":
			for _, item := range source.Items(node) {
				book.Triggers = append(book.Triggers, p.trigger(item))
			}
		case "states":
			book.Main = p.machine(key, node, nil)
		case "finally":
			book.Finally = p.machine(key, node, nil)
		case "outputs":
			book.Outputs = p.template(node)
		default:
			p.setting(&book.Settings, key.Value, node)
		}
	}
	book.rules = p.permissionRules
	p.reportLookalikes(book)
	if book.Main == nil && p.Root.Kind == yaml.MappingNode {
		p.Report(source.At(p.Root), "a playbook needs states")
	}
	if book.Finally != nil {
		book.Finally.outer, book.Finally.finale = book.Main, true
	}
	return book
}

// decode reads a constant into a Go variable.
func (p *parser) decode(node *yaml.Node, what string, want *value.Type, target any) {
	// Value reports what does not fit and leaves it nil, so the rest always does.
	_ = value.Into(p.Value(node, want, what), target)
}

func (p *parser) mapTemplate(node *yaml.Node, what string) *Template {
	if source.IsNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		p.Report(source.At(node), "%s must be a map, written as name: value", what)
		return nil
	}
	return p.template(node)
}

func (p *parser) setting(settings *Settings, key string, node *yaml.Node) {
	switch key {
	case "dir":
		settings.Dir = p.text(node, key)
	case "model":
		settings.Model = p.text(node, key)
	case "env":
		settings.Env = p.mapTemplate(node, key)
	case "permissions":
		settings.Permissions = new(Permissions)
		p.decode(node, key, value.TypeFor[Permissions](), settings.Permissions)
		p.permissionRules = append(p.permissionRules, CheckRules(p.File, node)...)
	}
}

func (p *parser) limits(node *yaml.Node) (limits Limits) {
	p.decode(node, "limits", value.TypeFor[Limits](), &limits)
	for i := 1; i < len(node.Content); i += 2 {
		if text := node.Content[i].Value; strings.HasPrefix(text, "-") || text == "0" {
			p.Report(source.At(node.Content[i]), "a limit must be above zero; leave it out for none")
		}
	}
	return limits
}

func (p *parser) input(name string, spec *yaml.Node) value.Property {
	input := value.Property{Name: name}
	parts := map[string]*yaml.Node{}
	if spec.Kind == yaml.ScalarNode && !source.IsNull(spec) {
		parts["type"] = spec
	} else {
		for key, node := range p.Known(spec, "the input "+name, names(inputKeys)) {
			parts[key.Value] = node
		}
	}
	input.Type = KindType(p.inputKind(parts["type"], parts["default"]))
	if node := parts["description"]; node != nil {
		p.decode(node, "description", value.StringType, &input.Doc)
	}
	if node := parts["optional"]; node != nil {
		p.decode(node, "optional", value.BoolType, &input.Optional)
	}
	if node := parts["enum"]; node != nil {
		each := input.Type
		if each.Kind == value.List {
			each.Elem = KindType(value.String)
			each = each.Elem
		}
		each.Enum, _ = p.Value(node, value.ListType(each), "enum").([]any)
	}
	if node := parts["default"]; node != nil {
		if input.Optional = true; strings.Contains(node.Value, openHole) {
			p.Report(source.At(node), "a default is a constant: make the input optional, and write inputs.%s ?? … where it is used", name)
		} else if !source.IsNull(node) {
			input.Default = p.Value(node, input.Type, "the default of "+name)
		}
	}
	return input
}

// KindType is a new type for an input or an answer of this kind.
func KindType(kind value.Kind) *value.Type {
	if kind == value.List || kind == value.Object {
		return &value.Type{Kind: kind, Elem: value.AnyType}
	}
	return &value.Type{Kind: kind}
}

// inputKind is the declared kind, or else that of the default, or else string.
func (p *parser) inputKind(declared, initial *yaml.Node) value.Kind {
	switch {
	case declared != nil && slices.Contains(inputKinds, declared.Value):
		kind, _ := value.KindNamed(declared.Value)
		return kind
	case declared != nil:
		p.Report(source.At(declared), "unknown type %q%s", declared.Value, suggest.Hint(declared.Value, inputKinds))
		return value.Any
	case initial != nil && !source.IsNull(initial):
		return value.KindOf(p.Value(initial, value.AnyType, "default"))
	}
	return value.String
}
