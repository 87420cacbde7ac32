package expression

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"ax/dsl/reference"
	"ax/dsl/value"
)

// An expression never has a secret's value, only a reference to it. Whatever looks inside text is
// therefore answered where the text around the reference settles it, and is an error otherwise.

func errSecret(operation string) error {
	return fmt.Errorf("%s cannot look inside text that holds a secret: pass the text to a run step, and work on it there", operation)
}

// unsetHint says how to set an entry of a table.
func unsetHint(table, name string) string {
	if table == "secrets" {
		return " (store it with: ax secret set " + name + ")"
	}
	return ""
}

// readsText lists the functions whose result depends on the characters in their arguments.
func readsText(function string) bool {
	switch function {
	case "upper", "lower", "toBase64", "fromBase64", "replace", "indexOf", "lastIndexOf", "trimPrefix", "trimSuffix",
		"int", "float", "date", "duration", "timezone", "sort", "min", "max":
		return true
	}
	return false
}

// guardSecrets makes a call of one of expr-lang's functions safe for references.
func guardSecrets(slot *ast.Node, node *ast.BuiltinNode) (replaced bool) {
	switch name, args := node.Name, node.Arguments; {
	case readsText(name):
		for i := range args {
			plainOperand(&args[i], name)
		}
	case name == "sortBy":
		if key, ok := args[1].(*ast.PredicateNode); ok {
			plainOperand(&key.Node, name)
		}
	case name == "trim" && len(args) == 1:
		call(&args[0], "lines", args[0], constant(name))
	case name == "split" || name == "splitAfter":
		if separator, ok := args[1].(*ast.StringNode); ok && (separator.Value == "\n" || separator.Value == "\r\n") {
			call(&args[0], "lines", args[0], constant(name))
			break
		}
		fallthrough
	case name == "trim":
		plainOperand(&args[0], name)
		plainOperand(&args[1], name)
	case name == "hasPrefix":
		call(slot, "search", constant("startsWith"), args[0], args[1])
		return true
	case name == "hasSuffix":
		call(slot, "search", constant("endsWith"), args[0], args[1])
		return true
	}
	return false
}

// guardOperator does the same for an operator.
func guardOperator(slot *ast.Node, node *ast.BinaryNode, left, right *value.Type) {
	switch node.Operator {
	case "contains", "startsWith", "endsWith":
		call(slot, "search", constant(node.Operator), node.Left, node.Right)
	case "<", "<=", ">", ">=", "matches":
		if !left.IsNumeric() && !right.IsNumeric() {
			plainOperand(&node.Left, node.Operator)
			plainOperand(&node.Right, node.Operator)
		}
	}
}

func plainOperand(slot *ast.Node, operation string) {
	switch (*slot).(type) {
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode:
	default:
		call(slot, "plain", *slot, constant(operation))
	}
}

func holdsSecret(v any) bool {
	switch v := v.(type) {
	case string:
		return reference.In(v)
	case []any:
		return slices.ContainsFunc(v, holdsSecret)
	case []string:
		return slices.ContainsFunc(v, reference.In)
	}
	return false
}

func needPlain(args ...any) (any, error) {
	if holdsSecret(args[0]) {
		return nil, errSecret(args[1].(string))
	}
	return args[0], nil
}

// needLines lets through text whose secrets neither trimming nor splitting into lines would touch.
func needLines(args ...any) (any, error) {
	text, _ := args[0].(string)
	if _, references := reference.Split(text); slices.ContainsFunc(references, func(r reference.Reference) bool { return !r.OneLine }) {
		return nil, errSecret(args[1].(string))
	}
	return args[0], nil
}

func fromJSON(args ...any) (any, error) {
	v, err := value.ParseJSON([]byte(args[0].(string)))
	if err != nil && holdsSecret(args[0]) {
		return nil, errSecret("fromJSON")
	}
	return v, err
}

// search is contains, startsWith and endsWith.
func search(args ...any) (any, error) {
	operator := args[0].(string)
	if args[1] == nil || args[2] == nil {
		return false, nil
	}
	text, part := args[1].(string), args[2].(string)
	has := strings.Contains
	switch operator {
	case "startsWith":
		has = strings.HasPrefix
	case "endsWith":
		has = strings.HasSuffix
	}
	if !reference.In(text) && !reference.In(part) {
		return has(text, part), nil
	}
	around, _ := reference.Split(text)
	switch first, last := around[0], around[len(around)-1]; {
	case reference.In(part):
		if has(text, part) {
			return true, nil
		}
	case operator == "startsWith":
		if len(first) >= len(part) || !has(part, first) {
			return has(first, part), nil
		}
	case operator == "endsWith":
		if len(last) >= len(part) || !has(part, last) {
			return has(last, part), nil
		}
	case slices.ContainsFunc(around, func(plain string) bool { return has(plain, part) }):
		return true, nil
	}
	return nil, errSecret(operator)
}

// mightEqual reports whether two values could be equal with their secrets in place.
func mightEqual(a, b any) bool {
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok && (reference.In(a) || reference.In(b)) {
			return textsMightEqual(a, b)
		}
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, mightEqual)
	case value.Map:
		b, ok := b.(value.Map)
		return ok && a.Len() == b.Len() && !slices.ContainsFunc(a.Keys(), func(name string) bool {
			other, has := b.Lookup(name)
			return !has || !mightEqual(a.Get(name), other)
		})
	}
	return value.Equal(a, b)
}

func textsMightEqual(a, b string) bool {
	if !reference.In(a) {
		a, b = b, a
	}
	x, _ := reference.Split(a)
	y, _ := reference.Split(b)
	if len(y) == 1 && len(b) < len(strings.Join(x, ""))+reference.MinLength*(len(x)-1) {
		return false
	}
	endX, endY := x[len(x)-1], y[len(y)-1]
	return (strings.HasPrefix(x[0], y[0]) || strings.HasPrefix(y[0], x[0])) && (strings.HasSuffix(endX, endY) || strings.HasSuffix(endY, endX))
}

// same compares two values.
func same(a, b any) (bool, error) {
	if value.Equal(a, b) {
		return true, nil
	}
	if mightEqual(a, b) {
		return false, errSecret("a comparison")
	}
	return false, nil
}

// among reports whether needle is one of the elements.
func among(needle any, elements []any) (found bool, unsure error) {
	for _, element := range elements {
		element, _ = normalize(element)
		if found, err := same(element, needle); found {
			return true, nil
		} else if err != nil {
			unsure = err
		}
	}
	return false, unsure
}
