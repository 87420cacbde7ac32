package dsl

import (
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"ax/dsl/expression"
	"ax/dsl/source"
	"ax/dsl/value"
)

// mostRepairs is how many lines that are not YAML yet are passed over.
const mostRepairs = 8

var nameDocs = map[string]string{
	"inputs": "The values that the playbook was played with", "vars": "The variables", "states": "Each state's latest result",
	"error": "The failure that led here", "env": "Environment variables", "secrets": "Stored secrets, by name", "run": "This run",
	"trigger": "What started the run", "index": "The item's place, from 0", "result": "This state's result",
}

// openExpression returns the code after a ${{ that is not closed.
func openExpression(typed string) (code string, isOpen bool) {
	at := strings.LastIndex(typed, openHole)
	if at < 0 || strings.HasSuffix(typed[:at], "$") {
		return "", false
	}
	code = typed[at+len(openHole):]
	return code, expressionLength(code) < 0
}

// checked checks the text, less the lines that keep it from being read.
func (a assistant) checked() *checker {
	src, book := a.src, parse(a.src)
	lines := strings.Split(src.Text, "\n")
	for range mostRepairs {
		faults := book.file.Faults()
		at := slices.IndexFunc(faults, func(f source.Fault) bool { return strings.HasPrefix(f.Message, "not valid YAML") })
		if at < 0 || faults[at].Line > len(lines) {
			break
		}
		lines[faults[at].Line-1] = ""
		src.Text = strings.Join(lines, "\n")
		book = parse(src)
	}
	if book.Main == nil {
		book.Main = &Machine{}
	}
	library := NewLibrary(a.words)
	library.byID[src.ID] = book
	return check(book, library)
}

// scopeAt is what an expression within a twig can see.
func (a assistant) scopeAt(t *source.Twig) scope {
	c := a.checked()
	s := scope{place: place{checker: c, phase: inItem}, template: &Template{node: &yaml.Node{}}}
	var keys []string // from the top
	for at := t; at.Parent != nil; at = at.Parent {
		keys = slices.Insert(keys, 0, at.Key)
	}
	if len(keys) == 0 || !slices.Contains([]string{"states", "finally", "outputs"}, keys[0]) {
		return s
	}
	if s.machine = c.book.Main; keys[0] == "finally" && c.book.Finally != nil {
		s.machine = c.book.Finally
	}
	states, machine := a.statesAround(t), s.machine
	for _, twig := range slices.Backward(states) {
		if machine == nil {
			break
		}
		if index, isKnown := machine.index[twig.Key]; isKnown {
			s.machine, s.state = machine, machine.States[index]
			machine = s.state.Inner
		}
	}
	if within := keys[min(2*len(states), len(keys)):]; s.state != nil && len(within) > 0 {
		phases := map[string]phase{"for_each": beforeItems, "concurrency": beforeItems, "verify": afterAction, "next": afterState}
		if known, isKnown := phases[within[0]]; isKnown {
			s.phase = known
		} else if slices.Equal(within, []string{"retry", "if"}) {
			s.phase = afterFailure
		}
	}
	return s
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// lastOperand is the chain of names, fields, indexes and calls in which code ends.
func lastOperand(code string) string {
	runes, depth := []rune(code), 0
	for at, r := range slices.Backward(runes) {
		switch {
		case r == ']' || r == ')':
			depth++
		case (r == '[' || r == '(') && depth > 0:
			depth--
		case depth == 0 && !isNameRune(r) && r != '.' && r != '?':
			return string(runes[at+1:])
		}
	}
	return code
}

// inExpression suggests how code may go on, in place of the word in which it ends.
func (a assistant) inExpression(in *source.Twig, code string) (word string, found []Suggestion) {
	before := strings.TrimRightFunc(code, isNameRune)
	word, s := code[len(before):], a.scopeAt(in)
	operand, isField := strings.CutSuffix(before, ".")
	operand = lastOperand(strings.TrimSuffix(operand, "?"))
	add := func(name string, role Role, doc string, t *value.Type) {
		if isIdentifier(name) {
			found = append(found, Suggestion{name, role, describeType(t), doc})
		}
	}
	entries := func(role Role, names []string) {
		for _, name := range names {
			t, _ := s.EntryType(operand, name, expression.Use{})
			add(name, role, "", t)
		}
	}
	switch {
	case !isField:
		for _, name := range s.Names() {
			t, _ := s.Type(name, expression.Use{})
			add(name, NameRole, nameDocs[name], t)
		}
		found = append(found, suggestions(FunctionRole, expression.Functions()...)...)
	case operand == "states":
		entries(StateRole, s.visibleStates())
	case operand == "vars":
		entries(FieldRole, s.book.Vars.keyNames())
	default:
		if parsed, fault := expression.Parse(operand); fault == nil {
			t, _ := parsed.Check(s)
			found = fieldSuggestions(t, FieldRole)
		}
	}
	return word, found
}
