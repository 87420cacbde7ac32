package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// path is a chain such as states.plan.calls. Most of a playbook's expressions are little else, so it is read in one call.
type path struct {
	name string // where it starts; empty if the first step is a table's entry
	hops []hop
}

type hop struct {
	key any // a string
	at  *site
}

func (p *path) read(env Env) (v any, err error) {
	hops := p.hops
	if p.name != "" {
		v = env.Value(p.name)
	} else {
		v, err = readEntry(env, hops[0].key, hops[0].at)
		hops = hops[1:]
	}
	for i := 0; i < len(hops) && err == nil; i++ {
		v, err = readField(v, hops[i].key, hops[i].at)
	}
	return v, err
}

// pathJoiner rewrites a checked tree, from its leaves up.
type pathJoiner struct{}

func (pathJoiner) Visit(slot *ast.Node) {
	function, args := calledBy(*slot)
	if function != "$entry" && function != "$field" {
		return
	}
	key, isNamed := args[1].(*ast.StringNode)
	var joined path
	switch inner, innerArgs := calledBy(args[0]); {
	case !isNamed:
		return
	case inner == "$name":
		joined.name = constantOf[string](innerArgs[1])
	case inner == "$path":
		joined = *constantOf[*path](innerArgs[1])
	case function == "$field":
		return
	}
	joined.hops = append(slices.Clip(joined.hops), hop{key.Value, constantOf[*site](args[2])})
	call(slot, "path", envNode(), constant(&joined))
}

func calledBy(node ast.Node) (function string, args []ast.Node) {
	if made, ok := node.(*ast.CallNode); ok {
		if callee, ok := made.Callee.(*ast.IdentifierNode); ok {
			return callee.Value, made.Arguments
		}
	}
	return "", nil
}

func constantOf[T any](node ast.Node) T { return node.(*ast.ConstantNode).Value.(T) }
