package dsl

import (
	"slices"
	"strings"
	"sync"

	"ax/dsl/source"
	"ax/dsl/value"
)

// Suggestion is a word that may stand at a place, with what an editor says of it.
type Suggestion struct {
	Name string
	Role Role
	Type string // as in "int, required"
	Doc  string
}

// Role is what a suggested word is.
type Role string

// The roles.
const (
	KeyRole      Role = "key"
	ValueRole    Role = "value"
	StateRole    Role = "state"
	ToolRole     Role = "tool"
	PlaybookRole Role = "playbook"
	NameRole     Role = "name" // in an expression, as are the next two
	FieldRole    Role = "field"
	FunctionRole Role = "function"
)

// Vocabulary is a catalog that can also list what it has.
type Vocabulary interface {
	Catalog
	Tools() []Suggestion
	Playbooks() []Suggestion
}

// These stand, by their addresses, for the values whose choices depend on the playbook or the vocabulary.
var (
	toolSlot, playbookSlot, tabSlot, profileSlot = new(value.Type), new(value.Type), new(value.Type), new(value.Type)
	targetSlot, handlerSlot, bareSlot            = new(value.Type), new(value.Type), new(value.Type)
	withSlot, setSlot                            = new(value.Type), new(value.Type)
)

// shapes describe the language as types, so that its keys are suggested as a tool's arguments are.
type shapes struct{ playbook, state, check, next, trigger *value.Type }

var languageShapes = sync.OnceValue(func() shapes {
	s := shapes{new(value.Type), new(value.Type), new(value.Type), new(value.Type), new(value.Type)}
	input, retry, machine := enumType(inputKinds...), new(value.Type), value.MapType(s.state)
	types := map[string]*value.Type{
		"inputs": value.MapType(input), "type": enumType(inputKinds...), "optional": value.BoolType, "idempotent": value.BoolType,
		"permissions": value.TypeFor[Permissions](), "limits": value.TypeFor[Limits](), "triggers": s.trigger,
		"missed": MissedType(), "overlap": OverlapType(),
		"states": machine, "finally": machine, "parallel": machine, "verify": s.check, "next": s.next, "retry": retry,
		"tool": toolSlot, "playbook": playbookSlot, "with": withSlot, "set": setSlot,
		"if": bareSlot, "for_each": bareSlot, "to": targetSlot, "on_error": handlerSlot,
	}
	for shape, keys := range map[*value.Type][]key{
		s.playbook: playbookKeys, s.state: slices.Concat(actionKeys, modifierKeys),
		s.check: checkKeys, s.next: ruleKeys, s.trigger: triggerKeys, input: inputKeys, retry: retryKeys,
	} {
		for _, k := range keys {
			shape.Fields = append(shape.Fields, value.Property{Name: k.name, Doc: k.doc, Type: types[k.name], Optional: true})
		}
	}
	return s
})

// assistant answers for one text.
type assistant struct {
	shapes
	src   Source
	words Vocabulary
}

// Suggest lists what may stand at a byte offset of a text whose lines end in \n, and which need not be valid.
// Each takes the place of the text from start to the offset.
func Suggest(src Source, offset int, words Vocabulary) (start int, found []Suggestion) {
	caret := source.CaretAt(src.Text, offset)
	if caret.In == nil {
		return offset, nil
	}
	a := assistant{languageShapes(), src, words}
	shape, typed := a.shapeOf(caret.In), strings.TrimLeft(caret.Typed, `"'`)
	if code, isOpen := openExpression(caret.Typed); isOpen {
		word, found := a.inExpression(caret.In, code)
		return offset - len(word), found
	}
	isItem := caret.In.Key == ""
	if caret.AtKey {
		found = a.keys(caret.In, shape)
	}
	switch {
	case shape == bareSlot, shape == a.check && (isItem || !caret.AtKey) && len(caret.In.Children) == 0:
		word, names := a.inExpression(caret.In, typed)
		return offset - len(word), append(found, names...)
	case !caret.AtKey || isItem && len(caret.In.Children) == 0:
		found = append(found, a.values(caret.In, shape)...)
	}
	return offset - len(typed), found
}

// shapeOf is the type of a twig's value, or nil.
func (a assistant) shapeOf(t *source.Twig) *value.Type {
	if t.Parent == nil {
		return a.playbook
	}
	outer := a.shapeOf(t.Parent)
	switch {
	case outer == nil:
		return nil
	case t.Key == "" && outer.Kind != value.List: // where one may stand, so may a list
		return outer
	case outer.Field(t.Key) == nil:
		return outer.Elem
	case outer == Agent.Args():
		if slot := map[string]*value.Type{"tab": tabSlot, "profile": profileSlot, "tools": toolSlot}[t.Key]; slot != nil {
			return slot
		}
	case outer.Field(t.Key).Type == withSlot && outer == a.trigger:
		return a.checked().book.Inputs
	case outer.Field(t.Key).Type == withSlot:
		return a.arguments(t.Parent)
	}
	return outer.Field(t.Key).Type
}

// arguments is the type of the with of a state or a check.
func (a assistant) arguments(step *source.Twig) *value.Type {
	for _, action := range step.Children {
		switch Action(action.Key) {
		case Tool:
			args, _, _ := a.words.Tool(action.Value)
			return args
		case Call:
			if child, err := a.words.Playbook(action.Value, a.src.ID); err == nil {
				return parse(child).Inputs
			}
		}
		if args := Action(action.Key).Args(); args != nil {
			return args
		}
	}
	return nil
}

func (a assistant) keys(in *source.Twig, shape *value.Type) (found []Suggestion) {
	if shape == nil {
		return nil
	}
	var taken []string
	for _, child := range in.Children {
		if taken = append(taken, child.Key); shape == a.state && slices.Contains(names(actionKeys), child.Key) {
			taken = append(taken, names(actionKeys)...)
		}
	}
	if found = fieldSuggestions(shape, KeyRole); shape == setSlot {
		found = suggestions(KeyRole, a.checked().book.Vars.keyNames()...)
	}
	return slices.DeleteFunc(found, func(s Suggestion) bool { return slices.Contains(taken, s.Name) })
}

func (a assistant) values(in *source.Twig, shape *value.Type) (found []Suggestion) {
	switch shape {
	case nil:
		return nil
	case toolSlot:
		return a.words.Tools()
	case playbookSlot, tabSlot, profileSlot:
		prefix := map[*value.Type]string{tabSlot: TabPrefix, profileSlot: ProfilePrefix}[shape]
		for _, s := range a.words.Playbooks() {
			if name, fits := strings.CutPrefix(s.Name, prefix); fits {
				s.Name = name
				found = append(found, s)
			}
		}
		return found
	case targetSlot, handlerSlot, a.next:
		for _, sibling := range a.statesAround(in)[0].Parent.Children {
			found = append(found, Suggestion{Name: sibling.Key, Role: StateRole, Doc: "A state of this machine"})
		}
		if found = append(found, Suggestion{Name: endTarget, Role: ValueRole, Doc: "Leaves this machine"}); shape == handlerSlot {
			found = append(found, Suggestion{Name: "continue", Role: ValueRole, Doc: "Goes on as if it had succeeded, with error in the result"})
		}
		return found
	}
	if shape.Kind == value.Bool {
		return suggestions(ValueRole, "true", "false")
	}
	return suggestions(ValueRole, shape.Choices()...)
}

// statesAround lists the states that hold a twig, innermost first.
func (a assistant) statesAround(t *source.Twig) (states []*source.Twig) {
	for ; t != nil; t = t.Parent {
		if a.shapeOf(t) == a.state {
			states = append(states, t)
		}
	}
	return states
}

func suggestions(role Role, names ...string) (found []Suggestion) {
	for _, name := range names {
		found = append(found, Suggestion{Name: name, Role: role})
	}
	return found
}

func fieldSuggestions(t *value.Type, role Role) (found []Suggestion) {
	for _, field := range t.Fields {
		s := Suggestion{Name: field.Name, Role: role, Doc: field.Doc, Type: describeType(field.Type)}
		if preset, _ := value.Text(field.Default); field.Default != nil {
			s.Type += ", " + preset + " by default"
		} else if role == KeyRole && !field.Optional {
			s.Type += ", required"
		}
		s.Type = strings.TrimPrefix(s.Type, ", ")
		found = append(found, s)
	}
	return found
}

func describeType(t *value.Type) string {
	switch {
	case t == nil || t.Kind == value.Any || t.Elem == languageShapes().state:
		return ""
	case len(t.Enum) > 0:
		return strings.Join(t.Choices(), " | ")
	case t.Kind == value.Object && len(t.Fields) > 0:
		return "{" + strings.Join(t.FieldNames(), ", ") + "}"
	}
	return t.Phrase()
}

// Keys describes the entries of an object, such as a tool's arguments.
func Keys(t *value.Type) []Suggestion { return fieldSuggestions(t, KeyRole) }

// MayBePlaybook reports whether every key at the top of a text is one that a playbook has.
func MayBePlaybook(src Source) bool {
	top := source.CaretAt(src.Text+"\n", len(src.Text)+1).In
	return !slices.ContainsFunc(top.Children, func(t *source.Twig) bool { return !slices.Contains(names(playbookKeys), t.Key) })
}
