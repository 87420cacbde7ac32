package expression

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"ax/dsl/value"
	"ax/internal/suggest"
)

// checker types an expression and rewrites it, in one walk.
type checker struct {
	source string
	scope  Scope
	faults []Fault

	locals   []local
	elements []*value.Type // what # stands for, innermost predicate last
	guards   int           // how many conditions enclose this part
	tested   []string      // the states that those conditions look at
}

type local struct {
	name string
	t    *value.Type
}

func (c *checker) offset(node ast.Node) int { return byteOffset(c.source, node.Location().From) }

func (c *checker) fault(node ast.Node, format string, args ...any) *value.Type {
	c.faults = append(c.faults, Fault{c.offset(node), fmt.Sprintf(format, args...)})
	return value.AnyType
}

// call replaces a node by a call of one of our functions.
func call(slot *ast.Node, function string, args ...ast.Node) {
	ast.Patch(slot, &ast.CallNode{Callee: &ast.IdentifierNode{Value: "$" + function}, Arguments: args})
}

func constant(v any) ast.Node { return &ast.ConstantNode{Value: v} }

func envNode() ast.Node { return &ast.IdentifierNode{Value: "$env"} }

func (c *checker) visit(slot *ast.Node) *value.Type {
	switch node := (*slot).(type) {
	case *ast.NilNode:
		return value.NilType
	case *ast.BoolNode:
		return value.BoolType
	case *ast.IntegerNode:
		return value.IntType
	case *ast.FloatNode:
		return value.NumberType
	case *ast.StringNode:
		return value.StringType
	case *ast.IdentifierNode, *ast.MemberNode, *ast.ChainNode:
		return c.access(slot, plain)
	case *ast.UnaryNode:
		if node.Operator == "!" || node.Operator == "not" {
			return c.condition(&node.Node)
		}
		return c.visit(&node.Node)
	case *ast.BinaryNode:
		return c.binary(slot, node)
	case *ast.ConditionalNode:
		done := c.guard(&node.Cond)
		defer done()
		return value.Join(c.visit(&node.Exp1), c.visit(&node.Exp2))
	case *ast.SliceNode:
		return c.slice(slot, node)
	case *ast.BuiltinNode:
		return c.builtin(slot, node)
	case *ast.CallNode:
		if name, ok := node.Callee.(*ast.IdentifierNode); ok && name.Value == commasFunction {
			ast.Patch(slot, &ast.BuiltinNode{Name: name.Value, Arguments: node.Arguments})
			return c.visit(slot)
		}
		return c.method(node)
	case *ast.PredicateNode:
		return c.visit(&node.Node)
	case *ast.PointerNode:
		if node.Name == "" && len(c.elements) > 0 {
			return c.elements[len(c.elements)-1]
		}
	case *ast.VariableDeclaratorNode:
		c.locals = append(c.locals, local{node.Name, c.visit(&node.Value)})
		defer func() { c.locals = c.locals[:len(c.locals)-1] }()
		return c.visit(&node.Expr)
	case *ast.SequenceNode:
		t := value.AnyType
		for i := range node.Nodes {
			t = c.visit(&node.Nodes[i])
		}
		return t
	case *ast.ArrayNode:
		types := make([]*value.Type, len(node.Nodes))
		for i := range node.Nodes {
			types[i] = c.visit(&node.Nodes[i])
		}
		return value.ListType(value.Join(types...))
	case *ast.MapNode:
		return c.mapLiteral(slot, node)
	}
	return value.AnyType
}

// condition visits a part that must be true or false.
func (c *checker) condition(slot *ast.Node) *value.Type {
	node := *slot
	if t := c.visit(slot); t.Kind == value.Any {
		call(slot, "bool", *slot)
	} else if t.Kind != value.Bool {
		c.fault(node, "expected true or false, but this is %s", t.Phrase())
	}
	return value.BoolType
}

// guard visits a condition. Until done is called, what is visited depends on it.
func (c *checker) guard(slot *ast.Node) (done func()) {
	before, named := len(c.tested), statesIn(*slot)
	c.condition(slot)
	c.guards++
	c.tested = append(c.tested, named...)
	return func() { c.guards, c.tested = c.guards-1, c.tested[:before] }
}

func (c *checker) mapLiteral(slot *ast.Node, node *ast.MapNode) *value.Type {
	t := value.ObjectType()
	var args []ast.Node
	for _, entry := range node.Pairs {
		pair := entry.(*ast.PairNode)
		c.visit(&pair.Key)
		element := c.visit(&pair.Value)
		if key, ok := pair.Key.(*ast.StringNode); ok {
			t.Fields = append(t.Fields, value.Property{Name: key.Value, Type: element})
		} else {
			t.Elem = value.AnyType
		}
		args = append(args, pair.Key, pair.Value)
	}
	if len(args) == 0 {
		t.Elem = value.AnyType
	}
	call(slot, "map", args...)
	return t
}

func (c *checker) slice(slot *ast.Node, node *ast.SliceNode) *value.Type {
	t := c.visit(&node.Node)
	if t.Kind != value.Any && t.Kind != value.List && !t.IsText() {
		return c.fault(node, "only a list or text can be sliced, and this is %s", t.Phrase())
	}
	for _, bound := range []*ast.Node{&node.From, &node.To} {
		if *bound == nil {
			*bound = &ast.NilNode{}
		}
		c.visit(bound)
	}
	call(slot, "slice", node.Node, node.From, node.To, constant(node.Optional))
	return t
}

// method checks a call that is not one of expr-lang's functions: only dates and durations have methods.
func (c *checker) method(node *ast.CallNode) *value.Type {
	for i := range node.Arguments {
		c.visit(&node.Arguments[i])
	}
	member, ok := node.Callee.(*ast.MemberNode)
	if !ok {
		name := node.Callee.String()
		return c.fault(node.Callee, "unknown function %q%s", name, suggest.Hint(name, functionNames()))
	}
	name, _ := member.Property.(*ast.StringNode)
	receiver := c.visit(&member.Node)
	if name == nil || !hasMethod(receiver.Kind, name.Value) {
		if name != nil && slices.Contains(functionNames(), name.Value) {
			return c.fault(member, "%s is a function: write %s(x), not x.%s()", name.Value, name.Value, name.Value)
		}
		return c.fault(member, "%s has no method %s", receiver.Phrase(), member.Property)
	}
	return value.AnyType
}
