// Package formula reads Excel's formulas, and calculates the everyday ones. Where it cannot be
// sure of Excel's result it gives none.
package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Excel allows 64 levels of functions, with brackets and signs between them.
const maxDepth = 256

// An expression is a literal value, or one of these.
type (
	reference string // to cells, by address, name or table column
	operation struct {
		operator string
		operands []any
	}
	call struct {
		name      string // in capitals
		at        int
		arguments []any
	}
	opaque struct{} // valid, but not calculated: an array, a union or an intersection
)

type parser struct {
	text      string
	at, depth int
	calls     []*call // in the order of the text
	err       error
}

func parse(text string) (expression any, calls []*call, err error) {
	p := &parser{text: text}
	if expression = p.binary(0); p.peek() != 0 || p.at < len(text) {
		p.unexpected()
	}
	return expression, p.calls, p.err
}

func (p *parser) unexpected() {
	switch rest := p.text[p.at:]; {
	case p.err != nil:
	case rest == "":
		p.err = fmt.Errorf("the formula =%s ends too soon", p.text)
	case rest[0] == ';':
		p.err = fmt.Errorf("the formula =%s must have commas between its arguments, whatever Excel shows", p.text)
	default:
		p.err = fmt.Errorf("the formula =%s cannot be read from %q on", p.text, rest)
	}
	p.at = len(p.text)
}

// peek skips spaces, and is 0 at the end.
func (p *parser) peek() byte {
	if p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], " \r\n")); p.at == len(p.text) {
		return 0
	}
	return p.text[p.at]
}

func (p *parser) take(signs ...string) string {
	p.peek()
	for _, sign := range signs {
		if strings.HasPrefix(p.text[p.at:], sign) {
			p.at += len(sign)
			return sign
		}
	}
	return ""
}

var byPrecedence = [][]string{{"<>", "<=", ">=", "=", "<", ">"}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}}

func (p *parser) binary(level int) any {
	if level == len(byPrecedence) {
		return p.signed()
	}
	left := p.binary(level + 1)
	for {
		operator := p.take(byPrecedence[level]...)
		if operator == "" {
			return left
		}
		left = operation{operator, []any{left, p.binary(level + 1)}}
	}
}

func (p *parser) signed() any {
	if p.depth++; p.depth > maxDepth {
		p.unexpected()
	}
	defer func() { p.depth-- }()
	switch p.take("-", "+") {
	case "-":
		return operation{"*", []any{-1.0, p.signed()}}
	case "+":
		return p.signed()
	}
	operand := p.operand()
	for isCells(operand) && (p.peek() == '(' || inWord(p.peek())) {
		if at := p.at; !isCells(p.operand()) {
			p.at = at
			p.unexpected()
		}
		operand = opaque{}
	}
	for p.take("%") != "" {
		operand = operation{"/", []any{operand, 100.0}}
	}
	return operand
}

func isCells(expression any) bool {
	switch expression.(type) {
	case reference, *call, opaque:
		return true
	}
	return false
}

func (p *parser) operand() any {
	first := p.peek()
	start := p.at
	switch first {
	case '"':
		p.at = Closing(p.text, start)
		return strings.ReplaceAll(strings.TrimSuffix(p.text[start+1:p.at], `"`), `""`, `"`)
	case '{':
		for p.at++; p.err == nil && p.take("}") == ""; p.take(",", ";") {
			p.signed()
		}
		return opaque{}
	case '(':
		if list := p.list(); len(list) == 1 {
			return list[0]
		}
		return opaque{}
	}
	if fault := p.take("#REF!", "#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"); fault != "" {
		return Error(fault)
	}
	word := p.word()
	name := strings.ToUpper(word)
	if n, isNumber := plainNumber(word); isNumber {
		return n
	}
	switch {
	case word == "":
		p.unexpected()
	case strings.HasPrefix(p.text[p.at:], "("):
		c := &call{name: name, at: start}
		p.calls = append(p.calls, c)
		c.arguments = p.list()
		return c
	case name == "TRUE", name == "FALSE":
		return name == "TRUE"
	}
	return reference(word)
}

// list reads what stands between brackets. An item that is left out is nil.
func (p *parser) list() (items []any) {
	if p.at++; p.take(")") != "" {
		return nil
	}
	for end := ","; end == ","; {
		if next := p.peek(); next == ',' || next == ')' {
			items = append(items, nil)
		} else {
			items = append(items, p.binary(0))
		}
		if end = p.take(",", ")"); end == "" {
			p.unexpected()
		}
	}
	return items
}

func inWord(c byte) bool {
	return c >= 0x80 || c|0x20-'a' < 26 || c-'0' < 10 || strings.IndexByte(`_.$\:!'[`, c) >= 0
}

// word is a number, a function's name, or a reference with its sheet.
func (p *parser) word() string {
	start := p.at
	for p.at < len(p.text) {
		c, sofar := p.text[p.at], p.text[start:p.at]
		switch {
		case c == '\'' || c == '[':
			p.at = Closing(p.text, p.at)
		case inWord(c), (c == '+' || c == '-') && awaitsExponent(sofar), c == '#' && strings.HasSuffix(sofar, "!"):
			p.at++
		default:
			return sofar
		}
	}
	return p.text[start:]
}

func awaitsExponent(word string) bool {
	return len(word) > 1 && slices.Contains([]string{"e", "E"}, strings.TrimLeft(word, "0123456789."))
}

func plainNumber(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.+-eE") != "" || strings.ContainsAny(text, "xX_") {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

// Closing is the index after the quote or bracket that closes the one at start.
func Closing(text string, start int) int {
	for i, depth := start+1, 1; i < len(text); i++ {
		switch c := text[i]; {
		case text[start] != '[':
			if c == text[start] && !strings.HasPrefix(text[i+1:], text[start:start+1]) {
				return i + 1
			} else if c == text[start] {
				i++
			}
		case c == '\'':
			i++
		case c == '[':
			depth++
		case c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
