package expression

import (
	"reflect"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"ax/dsl/value"
)

// commasFunction is the one function that expr-lang lacks: reports need 1,280,000.
const commasFunction = "commas"

func functionNames() []string { return append(slices.Clip(builtin.Names), commasFunction) }

func hasMethod(receiver value.Kind, name string) bool {
	dates := []string{
		"Format", "Year", "Month", "Day", "Hour", "Minute", "Second", "Weekday", "YearDay", "Unix", "UnixMilli",
		"Add", "AddDate", "Sub", "Before", "After", "Equal", "In", "UTC", "Truncate", "Round",
	}
	durations := []string{"Hours", "Minutes", "Seconds", "Milliseconds", "Truncate", "Round"}
	switch receiver {
	case value.Date:
		return slices.Contains(dates, name)
	case value.Duration:
		return slices.Contains(durations, name)
	}
	return receiver == value.Any && (name == "String" || slices.Contains(dates, name) || slices.Contains(durations, name))
}

// signature is what the checker knows of a function.
type signature struct {
	least, most int        // arguments
	takes       value.Kind // of the first argument
	gives       *value.Type
}

// These results depend on the arguments, and are told apart by identity.
var (
	sameList  = &value.Type{}
	oneOfList = &value.Type{}
	mapped    = &value.Type{}
)

const many = 1 << 30

func signatureOf(name string) signature {
	anyList, anyMap := value.ListType(value.AnyType), value.MapType(value.AnyType)
	switch name {
	case "all", "none", "any", "one":
		return signature{2, 2, value.List, value.BoolType}
	case "count", "findIndex", "findLastIndex":
		return signature{1, 2, value.List, value.IntType}
	case "filter", "sortBy", "take":
		return signature{2, 3, value.List, sameList}
	case "sort", "reverse", "uniq":
		return signature{1, 2, value.List, sameList}
	case "find", "findLast", "first", "last":
		return signature{1, 2, value.List, oneOfList}
	case "map":
		return signature{2, 2, value.List, mapped}
	case "sum":
		return signature{1, 2, value.List, value.NumberType}
	case "reduce":
		return signature{2, 3, value.List, value.AnyType}
	case "groupBy":
		return signature{2, 2, value.List, value.MapType(anyList)}
	case "concat", "flatten":
		return signature{1, many, value.List, anyList}
	case "join":
		return signature{1, 2, value.List, value.StringType}
	case "fromPairs":
		return signature{1, 1, value.List, anyMap}
	case "keys":
		return signature{1, 1, value.Object, value.ListType(value.StringType)}
	case "values", "toPairs":
		return signature{1, 1, value.Object, anyList}
	case "merge":
		return signature{1, many, value.Object, anyMap}
	case "trim", "trimPrefix", "trimSuffix":
		return signature{1, 2, value.String, value.StringType}
	case "upper", "lower", "toBase64", "fromBase64":
		return signature{1, 1, value.String, value.StringType}
	case "repeat":
		return signature{2, 2, value.String, value.StringType}
	case "replace":
		return signature{3, 4, value.String, value.StringType}
	case "split", "splitAfter":
		return signature{2, 3, value.String, value.ListType(value.StringType)}
	case "indexOf", "lastIndexOf":
		return signature{2, 2, value.String, value.IntType}
	case "hasPrefix", "hasSuffix":
		return signature{2, 2, value.String, value.BoolType}
	case "fromJSON", "timezone":
		return signature{1, 1, value.String, value.AnyType}
	case "duration":
		return signature{1, 1, value.String, value.DurationType}
	case "abs", "ceil", "floor", "log2":
		return signature{1, 1, value.Number, value.NumberType}
	case commasFunction:
		return signature{1, 1, value.Number, value.StringType}
	case "round":
		return signature{1, 2, value.Number, value.NumberType}
	case "len", "int":
		return signature{1, 1, value.Any, value.IntType}
	case "float":
		return signature{1, 1, value.Any, value.NumberType}
	case "string", "type", "toJSON":
		return signature{1, 1, value.Any, value.StringType}
	case "get":
		return signature{2, 2, value.Any, value.AnyType}
	case "now":
		return signature{0, 0, value.Any, value.DateType}
	case "date":
		return signature{1, 3, value.Any, value.DateType}
	}
	return signature{1, many, value.Any, value.AnyType}
}

func (c *checker) builtin(slot *ast.Node, node *ast.BuiltinNode) *value.Type {
	name, s := node.Name, signatureOf(node.Name)
	if n := len(node.Arguments); n < s.least || n > s.most {
		return c.fault(node, "%s cannot take %d arguments", name, n)
	}
	types := make([]*value.Type, len(node.Arguments)+1) // one spare, for a function of none
	types[0] = value.AnyType
	for i := range node.Arguments {
		if _, isPredicate := node.Arguments[i].(*ast.PredicateNode); isPredicate {
			c.elements = append(c.elements, types[0].Element())
			types[i] = c.visit(&node.Arguments[i])
			c.elements = c.elements[:len(c.elements)-1]
		} else {
			types[i] = c.visit(&node.Arguments[i])
		}
	}
	first := types[0]
	fits := s.takes == value.Any || first.Kind == value.Any || first.Kind == s.takes ||
		s.takes == value.String && first.IsText() || s.takes == value.Number && first.IsNumeric()
	if !fits {
		return c.fault(node, "%s needs %s, and this is %s", name, (&value.Type{Kind: s.takes}).Phrase(), first.Phrase())
	}
	if name == "len" && first.IsScalar() && !first.IsText() {
		return c.fault(node, "len needs text, a list or a map, and this is %s", first.Phrase())
	}
	if s.takes == value.List {
		call(&node.Arguments[0], "list", node.Arguments[0], constant(name))
	}
	guardSize(node)
	if !guardSecrets(slot, node) {
		replaceBuiltin(slot, node)
	}
	switch s.gives {
	case sameList:
		return value.ListType(first.Element())
	case oneOfList:
		return first.Element()
	case mapped:
		return value.ListType(types[1])
	}
	return s.gives
}

// guardSize weighs what a function piles up: expr-lang counts elements, but not what is in them.
func guardSize(node *ast.BuiltinNode) {
	for i, argument := range node.Arguments {
		switch each, isPredicate := argument.(*ast.PredicateNode); {
		case slices.Contains([]string{"flatten", "uniq", "max", "min", "median"}, node.Name):
			call(&node.Arguments[i], "sized", argument)
		case isPredicate && (node.Name == "map" || node.Name == "sortBy" || node.Name == "groupBy"):
			call(&each.Node, "mapped", envNode(), each.Node)
		case isPredicate && node.Name == "reduce":
			call(&each.Node, "sized", each.Node)
		}
	}
}

func replaceBuiltin(slot *ast.Node, node *ast.BuiltinNode) {
	switch name, args := node.Name, node.Arguments; {
	case name == "now":
		call(slot, name, envNode())
	case name == "get":
		call(slot, "field", args[0], args[1], constant(&site{base: "the first argument of get", lenient: true}))
	case (name == "split" || name == "splitAfter") && len(args) == 2: // expr-lang counts the parts only once it has made them
		call(slot, "split", constant(name), args[0], args[1])
	case name == "groupBy":
		call(slot, "value", node)
	case name == "sum" && len(args) == 2:
		call(slot, name, &ast.BuiltinNode{Name: "map", Arguments: args})
	case name == "date" && len(args) > 1, name == "map", name == "split":
	case compilerConfig().Functions["$"+name] != nil:
		call(slot, name, args...)
	}
}

// isList accepts expr-lang's typed slices too, which its own functions take without a copy.
func isList(v any) bool { return v != nil && reflect.TypeOf(v).Kind() == reflect.Slice }
