package dsl

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/expression"
	"ax/dsl/source"
	"ax/dsl/value"
)

const (
	openHole  = "${{"
	closeHole = "}}"
)

func (p *parser) template(node *yaml.Node) *Template {
	t := &Template{node: node}
	switch node.Kind {
	case yaml.SequenceNode:
		t.kind = listTemplate
		for _, item := range node.Content {
			t.items = append(t.items, p.template(item))
		}
	case yaml.MappingNode:
		t.kind = mapTemplate
		var names []string
		for key, v := range p.Entries(node, "") {
			if strings.Contains(key.Value, openHole) {
				p.Report(source.At(key), "a key cannot hold an expression: build the whole map in one, as in ${{ {(name): 1} }}")
			}
			names, t.names, t.items = append(names, key.Value), append(t.names, key), append(t.items, p.template(v))
		}
		t.keys = value.NewKeys(names...)
	default:
		p.scalar(t)
	}
	return t
}

func (p *parser) scalar(t *Template) {
	text := t.node.Value
	part, start := "", 0
	for at := 0; ; {
		open := strings.Index(text[at:], openHole)
		if open < 0 {
			t.parts, t.starts = append(t.parts, part+text[at:]), append(t.starts, start)
			break
		}
		open += at
		body := open + len(openHole)
		if open > at && text[open-1] == '$' {
			part, at = part+text[at:open-1]+openHole, body
			continue
		}
		length := expressionLength(text[body:])
		if length < 0 {
			p.Report(p.Within(t.node, open), "this ${{ is not closed by }}; write $${{ for the characters themselves")
			t.kind = brokenTemplate
			return
		}
		t.parts, t.starts = append(t.parts, part+text[at:open]), append(t.starts, start)
		p.hole(t, body, text[body:body+length])
		at = body + length + len(closeHole)
		part, start = "", at
	}
	p.noteLookalikes(t)
	isBlock := t.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
	switch {
	case t.kind == brokenTemplate:
	case len(t.holes) == 0 && t.parts[0] == text:
		t.literal = source.Scalar(t.node)
	case len(t.holes) == 0:
		t.literal = t.parts[0]
	case len(t.holes) == 1 && t.parts[0] == "" && (t.parts[1] == "" || isBlock && t.parts[1] == "\n"):
		t.kind = exprTemplate
	default:
		t.kind = textTemplate
	}
}

func (p *parser) hole(t *Template, offset int, text string) {
	parsed, fault := expression.Parse(text)
	if fault != nil {
		p.Report(p.Within(t.node, offset+fault.Offset), "%s", fault.Message)
		t.kind = brokenTemplate
		return
	}
	t.holes = append(t.holes, hole{parsed, offset})
}

// expressionLength finds the }} that ends an expression, passing over those in its strings and maps.
func expressionLength(text string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && c == '\\' && quote != '`':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"', c == '\'', c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], closeHole):
			return i
		}
	}
	return -1
}

// bare reads a place that takes an expression with or without the braces.
func (p *parser) bare(node *yaml.Node) *Template {
	if node.Kind != yaml.ScalarNode {
		return p.template(node)
	}
	text := strings.TrimSpace(node.Value)
	if _, fault := expression.Parse(text); fault != nil && strings.Contains(text, openHole) {
		t := p.template(node)
		if t.kind == textTemplate {
			p.Report(t.Pos(), "this must be one expression: put ${{ }} around all of it, or leave the braces out")
			t.kind = brokenTemplate
		}
		return t
	}
	if node.Tag == "!!bool" {
		return p.template(node)
	}
	t := &Template{kind: exprTemplate, node: node}
	p.hole(t, 0, node.Value)
	return t
}

// text reads a place that takes one string, such as a script or a prompt.
func (p *parser) text(node *yaml.Node, key string) *Template {
	switch {
	case node.Kind != yaml.ScalarNode:
		p.Report(source.At(node), "%s takes text: quote it, or write it on the next lines after \"%s: |\"", key, key)
	case strings.TrimSpace(node.Value) == "":
		p.Report(source.At(node), "%s is empty", key)
	default:
		t := p.template(node)
		if t.kind == literalTemplate {
			t.literal = t.parts[0]
		}
		return t
	}
	return &Template{kind: brokenTemplate, node: node}
}
