// Package expression is expr-lang, made strict and repeatable.
//
// expr-lang parses and runs an expression. In between, [Expression.Check]
// walks the tree once to work out each part's type, and replaces whatever
// expr-lang does loosely by a call to a function of ours: a missing field is an
// error rather than nil, maps keep their order, the clock is the run's,
// decimals add up exactly, and text is counted in characters.
package expression

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"ax/dsl/value"
)

// maxElements bounds the elements that one evaluation may create.
const maxElements = 20_000_000

// Scope tells the checker what names mean.
type Scope interface {
	// Names lists the names in scope.
	Names() []string
	// Type is the type of one of Names. An error is a fault in using it this way.
	Type(name string, use Use) (*value.Type, error)
	// EntryType is the type of TABLE.key, for the tables states, vars, env and secrets.
	EntryType(table, key string, use Use) (*value.Type, error)
}

// Use describes one reading of a name, for finding results that may not be there.
type Use struct {
	Offset      int  // in the expression's source
	Needed      bool // a field is taken from it, with no ?. or ?? to allow for nil
	Conditional bool // it is evaluated only if an earlier part of the expression says so
	Tested      bool // that earlier part looks at the same state
}

// Env gives names their values while an expression runs.
type Env interface {
	Value(name string) any
	Entry(table, key string) (v any, found bool, err error)
	Now() (time.Time, error)
}

// Fault is something wrong at a byte offset of an expression's source.
type Fault struct {
	Offset  int
	Message string
}

// Expression is parsed by [Parse], and can be evaluated once it has been checked.
type Expression struct {
	Source string

	tree    *parser.Tree
	states  []string // the states that it names
	isPath  bool     // it only selects, so its result is already a value
	program *vm.Program
}

// Parse reads an expression.
func Parse(source string) (*Expression, *Fault) {
	if strings.TrimSpace(source) == "" {
		return nil, &Fault{0, "the expression is empty"}
	}
	tree, err := parser.Parse(source)
	if err != nil {
		fault := &Fault{Message: err.Error()}
		if located, ok := errors.AsType[*file.Error](err); ok {
			fault = &Fault{byteOffset(source, located.From), syntaxMessage(located.Message)}
		}
		return nil, fault
	}
	return &Expression{Source: source, tree: tree, states: statesIn(tree.Node)}, nil
}

func syntaxMessage(message string) string {
	switch {
	case strings.Contains(message, "EOF"):
		return "the expression stops short"
	case strings.Contains(message, `Operator("=")`):
		return "compare with ==, not ="
	}
	return "not a valid expression: " + message
}

func byteOffset(source string, characters int) int {
	return len(string([]rune(source)[:max(0, min(characters, len([]rune(source))))]))
}

// States lists the states whose results the expression looks at.
func (e *Expression) States() []string { return e.states }

// Check finds the expression's type and faults, and prepares it to run. It must be called once.
func (e *Expression) Check(scope Scope) (*value.Type, []Fault) {
	switch e.tree.Node.(type) {
	case *ast.MemberNode, *ast.IdentifierNode:
		e.isPath = isPath(e.tree.Node)
	}
	c := checker{source: e.Source, scope: scope}
	t := c.visit(&e.tree.Node)
	if len(c.faults) == 0 {
		var err error
		ast.Walk(&e.tree.Node, pathJoiner{})
		config := *compilerConfig() // the compiler writes to its configuration's cache
		if e.program, err = compiler.Compile(e.tree, &config); err != nil {
			message, _, _ := strings.Cut(err.Error(), "\n")
			c.faults = append(c.faults, Fault{0, message})
		}
	}
	e.tree = nil
	return t, c.faults
}

func isPath(node ast.Node) bool {
	if member, ok := node.(*ast.MemberNode); ok {
		return isPath(member.Node)
	}
	_, ok := node.(*ast.IdentifierNode)
	return ok
}

// evaluation is the Env that a program runs in.
type evaluation struct {
	Env
	machine vm.VM
	mapped  value.Scale // of all that map and the like have made
}

var evaluations = sync.Pool{New: func() any { return &evaluation{machine: vm.VM{MemoryBudget: maxElements}} }}

// Eval computes the expression's value.
func (e *Expression) Eval(env Env) (any, error) {
	current := evaluations.Get().(*evaluation)
	defer evaluations.Put(current)
	current.Env, current.mapped = env, value.Scale{}
	v, err := current.machine.Run(e.program, current)
	if located, ok := errors.AsType[*file.Error](err); ok {
		return nil, runError(located)
	}
	if err != nil || e.isPath {
		return v, err
	}
	return normalize(v)
}

// runError drops expr-lang's excerpt, and its Go names for our types.
func runError(located *file.Error) error {
	if _, internal := errors.AsType[interface {
		error
		RuntimeError()
	}](located.Prev); located.Prev != nil && !internal {
		return located.Prev
	}
	if located.Message == "memory budget exceeded" {
		return fmt.Errorf("the expression makes more than %d elements", maxElements)
	}
	return errors.New(strings.NewReplacer(
		"interface conversion: interface {} is", "the value is", "[]interface {}", "list", "value.Map", "map",
		"float64", "number", "time.Time", "date", "time.Duration", "duration", "<nil>", "nil", "runtime error: ", "",
	).Replace(located.Message))
}

type stateFinder struct{ names []string }

func (f *stateFinder) Visit(node *ast.Node) {
	if member, ok := (*node).(*ast.MemberNode); ok {
		table, _ := member.Node.(*ast.IdentifierNode)
		if key, ok := member.Property.(*ast.StringNode); ok && table != nil && table.Value == "states" {
			f.names = append(f.names, key.Value)
		}
	}
}

func statesIn(node ast.Node) []string {
	var finder stateFinder
	ast.Walk(&node, &finder)
	return finder.names
}
