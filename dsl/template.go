package dsl

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/expression"
	"ax/dsl/source"
	"ax/dsl/value"
)

type templateKind uint8

const (
	literalTemplate templateKind = iota
	exprTemplate                 // exactly one expression, which keeps its type
	textTemplate
	listTemplate
	mapTemplate
	brokenTemplate // its fault is reported, and nothing more is said of it
)

// Template is a YAML value that may have expressions in it.
type Template struct {
	kind    templateKind
	node    *yaml.Node
	literal any
	parts   []string // a string's text around its holes: always one more than holes
	starts  []int    // where each part starts in the node's value
	holes   []hole
	keys    *value.Keys
	names   []*yaml.Node
	items   []*Template
}

type hole struct {
	*expression.Expression
	offset int // of its source, in the node's value
}

// Pos is where the template starts.
func (t *Template) Pos() source.Pos { return source.At(t.node) }

// Source is a scalar template as it was written.
func (t *Template) Source() string { return t.node.Value }

// Constant returns the text of a string that has no expression in it.
func (t *Template) Constant() (string, bool) {
	if t == nil || t.kind != literalTemplate {
		return "", false
	}
	text, _ := value.Text(t.literal)
	return text, true
}

// Entry returns the template under a key of a map, or nil.
func (t *Template) Entry(name string) *Template {
	if t != nil {
		for i, key := range t.names {
			if key.Value == name {
				return t.items[i]
			}
		}
	}
	return nil
}

// Eval computes the value. A nil template is nil.
func (t *Template) Eval(env expression.Env) (any, error) {
	if t == nil {
		return nil, nil
	}
	switch t.kind {
	case exprTemplate:
		return t.holes[0].eval(env)
	case textTemplate:
		return t.evalText(env)
	case listTemplate, mapTemplate:
		values := make([]any, len(t.items))
		for i, item := range t.items {
			var err error
			if values[i], err = item.Eval(env); err != nil {
				return nil, err
			}
		}
		if t.kind == mapTemplate {
			return t.keys.Map(values...), nil
		}
		return values, nil
	}
	return t.literal, nil
}

// Script returns a string's literal parts and the values between them, kept
// apart so that the shell never reads a value as code.
func (t *Template) Script(env expression.Env) (parts []string, values []any, err error) {
	values = make([]any, len(t.holes))
	for i, h := range t.holes {
		if values[i], err = h.eval(env); err != nil {
			return nil, nil, err
		}
	}
	return t.parts, values, nil
}

func (t *Template) evalText(env expression.Env) (any, error) {
	parts, values, err := t.Script(env)
	if err != nil {
		return nil, err
	}
	var b strings.Builder
	for i, v := range values {
		text, err := value.Text(v)
		if err != nil {
			return nil, err
		}
		if b.Len()+len(text) > expression.MaxText {
			return nil, expression.ErrTextTooLong
		}
		b.WriteString(parts[i])
		b.WriteString(text)
	}
	b.WriteString(parts[len(values)])
	return b.String(), nil
}

func (h hole) eval(env expression.Env) (any, error) {
	v, err := h.Eval(env)
	if err != nil {
		return nil, fmt.Errorf("%w, in ${{ %s }}", err, value.Shorten(strings.Join(strings.Fields(h.Source), " "), 100))
	}
	return v, nil
}

// Sketch is [Template.Eval] for a preview: an expression that cannot be
// evaluated yet is left as it was written.
func (t *Template) Sketch(env expression.Env) any {
	if v, err := t.Eval(env); err == nil {
		return v
	}
	if t.kind == listTemplate || t.kind == mapTemplate {
		values := make([]any, len(t.items))
		for i, item := range t.items {
			values[i] = item.Sketch(env)
		}
		if t.kind == mapTemplate {
			return t.keys.Map(values...)
		}
		return values
	}
	if len(t.parts) == 0 {
		return t.Source()
	}
	text := t.parts[0]
	for i, h := range t.holes {
		shown := openHole + h.Source + closeHole
		if v, err := h.Eval(env); err == nil {
			shown, _ = value.Text(v)
		}
		text += shown + t.parts[i+1]
	}
	return text
}

// mentions reports whether an expression of a scalar template looks at a state.
func (t *Template) mentions(state string) bool {
	for _, h := range t.holes {
		for _, name := range h.States() {
			if name == state {
				return true
			}
		}
	}
	return false
}
