package dsl

import (
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/suggest"
)

// typeOf checks a template's expressions, and returns its type.
func (p place) typeOf(t *Template) *value.Type {
	if t == nil {
		return value.AnyType
	}
	return memo(p.checked, t, value.AnyType, func() *value.Type {
		switch t.kind {
		case literalTemplate:
			return KindType(value.KindOf(t.literal))
		case listTemplate:
			types := make([]*value.Type, len(t.items))
			for i, item := range t.items {
				types[i] = p.typeOf(item)
			}
			return value.ListType(value.Join(types...))
		case mapTemplate:
			object := value.ObjectType()
			for i, item := range t.items {
				object.Fields = append(object.Fields, value.Property{Name: t.names[i].Value, Type: p.typeOf(item)})
			}
			if len(t.items) == 0 {
				object.Elem = value.AnyType
			}
			return object
		}
		return p.holes(t)
	})
}

func (p place) holes(t *Template) *value.Type {
	result := value.AnyType
	for _, h := range t.holes {
		names := scope{p, t, h.offset}
		holeType, faults := h.Check(names)
		for _, fault := range faults {
			p.Report(names.pos(fault.Offset), "%s", fault.Message)
		}
		if t.kind == exprTemplate {
			result = holeType
		}
	}
	if t.kind == textTemplate {
		return value.StringType
	}
	return result
}

// expect checks that a template can give a value of the wanted type. It reads
// a constant by that type, so that 06236 or 1.10 stays as typed where text is wanted.
func (p place) expect(t *Template, want *value.Type, what string) {
	switch {
	case t == nil:
	case t.kind == literalTemplate && want.Kind != value.Any:
		p.constant(t, want, what)
	case t.kind == listTemplate && want.Kind == value.List:
		for _, item := range t.items {
			p.expect(item, want.Elem, what)
		}
	case t.kind == mapTemplate && want.Kind == value.Object && (len(want.Fields) > 0 || want.Elem == nil):
		p.arguments(t, want, "key", t)
	case t.kind == mapTemplate && want.Kind == value.Object:
		for i, item := range t.items {
			p.expect(item, want.Elem, t.names[i].Value)
		}
	case t.kind == textTemplate && want.IsScalar():
		p.typeOf(t) // what the text will be is known only when it runs
		p.escapedPath(t, want)
	default:
		if got := p.typeOf(t); !want.Accepts(got) {
			p.Report(t.Pos(), "%s: expected %s, got %s%s", what, want.Phrase(), got.Phrase(), conversionHint(want, got))
		}
	}
}

func conversionHint(want, got *value.Type) string {
	switch {
	case want.Kind == value.List && got.Kind == value.List:
		return " of " + got.Elem.String() + " where " + want.Elem.String() + " is needed"
	case want.IsText():
		return "; convert it with toJSON() or join()"
	case want.IsNumeric() && got.IsText():
		return "; convert it with int() or float()"
	}
	return ""
}

func (p place) constant(t *Template, want *value.Type, what string) {
	var written any = t.parts[0]
	if source.IsNull(t.node) && (t.node.Value == "" || !want.IsText()) {
		written = nil
	}
	v, err := want.Coerce(written)
	if err != nil {
		p.Report(t.Pos(), "%s: %v", what, err)
		return
	}
	t.literal = v
	p.escapedPath(t, want)
}

// escapedPath catches "out\new.txt", which is valid YAML for a name with a line break in it.
func (p place) escapedPath(t *Template, want *value.Type) {
	if want.Kind == value.Path && t.node.Style == yaml.DoubleQuotedStyle && strings.ContainsFunc(strings.Join(t.parts, ""), unicode.IsControl) {
		p.ReportWindowsPath(t.node)
	}
}

// arguments checks a with against an object's fields. What is missing is reported at owner, if there is one.
func (p place) arguments(with *Template, want *value.Type, noun string, owner *Template) {
	if with != nil && with.kind != mapTemplate {
		if got := p.typeOf(with); got.Kind != value.Any && got.Kind != value.Object {
			p.Report(with.Pos(), "with must be a map, written as name: value")
		}
		return
	}
	misspelt := map[string]bool{}
	for i, name := range with.keyNames() {
		switch field, given := want.Field(name), with.items[i]; {
		case field == nil && want.Elem == nil:
			p.Report(source.At(with.names[i]), "unknown %s %q%s", noun, name, suggest.Hint(name, want.FieldNames()))
			misspelt[suggest.Nearest(name, want.FieldNames())] = true
			p.typeOf(given)
		case field == nil:
			p.expect(given, want.Elem, name)
		case !field.Optional || !source.IsNull(given.node):
			p.expect(given, field.Type, name)
		}
	}
	for _, field := range want.Fields {
		if owner != nil && !field.Optional && with.Entry(field.Name) == nil && !misspelt[field.Name] {
			p.Report(owner.Pos(), "the %s %q is required", noun, field.Name)
		}
	}
}

func (p place) condition(t *Template, what string) {
	if got := p.typeOf(t); got.Kind != value.Bool && got.Kind != value.Any {
		p.Report(t.Pos(), "%s must be true or false, and this is %s: compare it with something", what, got.Phrase())
	}
}

// within checks the range of a constant whole number.
func (p place) within(t *Template, least, most int, what string) {
	if t == nil {
		return
	}
	if n, ok := t.literal.(int); ok && (n < least || n > most) {
		p.Report(t.Pos(), "%s must be from %d to %d", what, least, most)
	}
}

func (t *Template) keyNames() []string {
	if t == nil || t.keys == nil {
		return nil
	}
	return t.keys.Map().Keys()
}

// constantValue is the value of a template with no expression anywhere in it.
func (t *Template) constantValue() (any, bool) {
	if !t.isConstant() {
		return nil, false
	}
	v, err := t.Eval(nil)
	return v, err == nil
}

func (t *Template) isConstant() bool {
	for _, item := range t.items {
		if !item.isConstant() {
			return false
		}
	}
	return len(t.holes) == 0 && t.kind != brokenTemplate
}
