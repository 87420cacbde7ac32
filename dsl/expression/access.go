package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"ax/dsl/value"
	"ax/internal/suggest"
)

// demand is what the enclosing expression asks of a name or a field.
type demand int

const (
	plain     demand = iota // it must exist, and may be nil
	needed                  // a field is taken from it, so it must not be nil
	optional                // ?. follows: it may be missing
	defaulted               // ?? follows: it, or anything on the way to it, may be missing
)

// Tables are looked up entry by entry, and never built whole: an entry may be an effect, or costly.
func isTable(name string) bool {
	return name == "states" || name == "vars" || name == "env" || name == "secrets"
}

func (c *checker) local(name string) *value.Type {
	for _, l := range slices.Backward(c.locals) {
		if l.name == name {
			return l.t
		}
	}
	return nil
}

// table returns the name of the table that node is, or "".
func (c *checker) table(node ast.Node) string {
	if name, ok := node.(*ast.IdentifierNode); ok && isTable(name.Value) && c.local(name.Value) == nil && slices.Contains(c.scope.Names(), name.Value) {
		return name.Value
	}
	return ""
}

func (c *checker) use(node ast.Node, d demand, key string) Use {
	return Use{Offset: c.offset(node), Needed: d == needed, Conditional: c.guards > 0, Tested: slices.Contains(c.tested, key)}
}

func (c *checker) access(slot *ast.Node, d demand) *value.Type {
	switch node := (*slot).(type) {
	case *ast.ChainNode:
		return c.access(&node.Node, d)
	case *ast.IdentifierNode:
		return c.name(slot, node, d)
	case *ast.MemberNode:
		return c.member(slot, node, d)
	}
	return c.visit(slot)
}

func (c *checker) name(slot *ast.Node, node *ast.IdentifierNode, d demand) *value.Type {
	if t := c.local(node.Value); t != nil {
		return t
	}
	if node.Value == "env" || node.Value == "secrets" {
		return c.fault(node, "name one entry, as in %s.NAME", node.Value)
	}
	t, err := c.scope.Type(node.Value, c.use(node, d, ""))
	if err != nil {
		return c.fault(node, "%v", err)
	}
	call(slot, "name", envNode(), constant(node.Value))
	return t
}

// site is one field access, as its error messages need it.
type site struct {
	base    string // the source of what the field is taken from
	lenient bool   // absence gives nil
}

func afterOptional(node ast.Node) bool {
	member, ok := node.(*ast.MemberNode)
	return ok && (member.Optional || afterOptional(member.Node))
}

func (c *checker) member(slot *ast.Node, node *ast.MemberNode, d demand) *value.Type {
	at := &site{base: node.Node.String(), lenient: d >= optional || afterOptional(node)}
	key, isNamed := node.Property.(*ast.StringNode)
	keyType := c.visit(&node.Property)
	if table := c.table(node.Node); table != "" {
		t := value.AnyType
		if isNamed {
			var err error
			if t, err = c.scope.EntryType(table, key.Value, c.use(node.Node, d, key.Value)); err != nil {
				return c.fault(key, "%v", err)
			}
		}
		call(slot, "entry", envNode(), node.Property, constant(at))
		return t
	}
	baseDemand := needed
	if d == defaulted {
		baseDemand = defaulted
	} else if node.Optional {
		baseDemand = optional
	}
	base := c.access(&node.Node, baseDemand)
	call(slot, "field", node.Node, node.Property, constant(at))
	switch {
	case base.Kind == value.Any && isNamed && base.Field(key.Value) != nil:
		return c.field(base, key, at)
	case base.Kind == value.Any, base.Kind == value.Nil && at.lenient:
		return value.AnyType
	case base.Kind == value.Object && isNamed:
		return c.field(base, key, at)
	case base.Kind == value.Object:
		if len(base.Fields) > 0 {
			return value.AnyType
		}
		return base.Element()
	case isNamed && base.Kind == value.List:
		return c.fault(key, "%s is a list, and has no field %q: use len(%[1]s), %[1]s[0] or map(%[1]s, .%[3]s)", at.base, key.Value, key.Value)
	case isNamed, base.Kind != value.List && !base.IsText():
		return c.fault(node.Property, "%s is %s, and has no fields", at.base, base.Phrase())
	case keyType.Kind != value.Any && !keyType.IsNumeric():
		return c.fault(node.Property, "an index must be a whole number, and this is %s", keyType.Phrase())
	case base.IsText():
		return value.StringType
	}
	return base.Element()
}

func (c *checker) field(base *value.Type, key *ast.StringNode, at *site) *value.Type {
	if f := base.Field(key.Value); f != nil {
		// A field declared as optional is expected to be absent at times.
		at.lenient = at.lenient || f.Optional
		return f.Type
	}
	names := base.FieldNames()
	if base.Elem == nil && (!at.lenient || suggest.Nearest(key.Value, names) != "") {
		return c.fault(key, "%s has no field %q%s", at.base, key.Value, NameHint(at.base, key.Value, names))
	}
	return base.Element()
}

// NameHint is [suggest.Hint] for a field, knowing that a.b-c reads as a subtraction.
func NameHint(base, name string, names []string) string {
	for _, candidate := range names {
		if strings.HasPrefix(candidate, name+"-") {
			return fmt.Sprintf(" (a name with - in it is written %s[%q])", base, candidate)
		}
	}
	return suggest.Hint(name, names)
}

func readEntry(env Env, key any, at *site) (any, error) {
	name, ok := key.(string)
	if !ok {
		return nil, fmt.Errorf("%s takes a name, not %s", at.base, value.Describe(key))
	}
	v, found, err := env.Entry(at.base, name)
	if err == nil && !found && !at.lenient {
		err = fmt.Errorf("%s.%s is not set%s", at.base, name, unsetHint(at.base, name))
	}
	return v, err
}

func readField(base, key any, at *site) (any, error) {
	switch base := base.(type) {
	case value.Map:
		name, _ := value.Text(key)
		v, found := base.Lookup(name)
		if unreadable, ok := v.(value.Unreadable); ok {
			return nil, errors.New(unreadable.Reason)
		}
		if !found && !at.lenient {
			return nil, fmt.Errorf("%s has no field %q%s", at.base, name, suggest.Hint(name, base.Keys()))
		}
		return v, nil
	case []any:
		return readElement(base, key, at)
	case []int, []string, []float64:
		return readField(value.From(base), key, at)
	case string:
		if _, isIndex := key.(int); isIndex && holdsSecret(base) {
			return nil, errSecret("an index")
		} else if isIndex {
			return readField(strings.Split(base, ""), key, at)
		}
	}
	switch {
	case at.lenient:
		return nil, nil
	case base == nil && strings.HasPrefix(at.base, "states.") && strings.Count(at.base, ".") == 1:
		return nil, fmt.Errorf("%s is nil: the state has not run, or was skipped; write %[1]s?.%v if that is expected", at.base, key)
	}
	return nil, fmt.Errorf("%s is %s, and has no field %q", at.base, value.Describe(base), fmt.Sprint(key))
}

func readElement(list []any, key any, at *site) (any, error) {
	whole, err := value.IntType.Coerce(key)
	if err != nil && at.lenient {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s is a list, and has no field %q", at.base, fmt.Sprint(key))
	}
	index := whole.(int)
	if index < 0 {
		index += len(list)
	}
	if index >= 0 && index < len(list) {
		return list[index], nil
	}
	if at.lenient {
		return nil, nil
	}
	return nil, fmt.Errorf("%s has %d elements, so there is no [%v]", at.base, len(list), key)
}
