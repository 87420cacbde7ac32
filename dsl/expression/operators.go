package expression

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"

	"ax/dsl/value"
)

func (c *checker) binary(slot *ast.Node, node *ast.BinaryNode) *value.Type {
	switch node.Operator {
	case "&&", "and", "||", "or":
		done := c.guard(&node.Left)
		defer done()
		return c.condition(&node.Right)
	case "??":
		left := c.access(&node.Left, defaulted)
		c.guards++
		defer func() { c.guards-- }()
		return value.Join(left, c.visit(&node.Right))
	case "in":
		if table := c.table(node.Right); table != "" {
			c.visit(&node.Left)
			call(slot, "entry", envNode(), node.Left, constant(&site{base: table, lenient: true}))
			call(slot, "!=", *slot, &ast.NilNode{})
			return value.BoolType
		}
	}
	left, right := c.visit(&node.Left), c.visit(&node.Right)
	t := binaryType(node.Operator, left, right)
	if t == nil {
		return c.fault(node, "%s cannot take %s and %s%s", node.Operator, left.Phrase(), right.Phrase(), operatorHint(node.Operator, left, right))
	}
	switch node.Operator {
	case "==", "!=":
		c.enumComparison(left, node.Right)
		c.enumComparison(right, node.Left)
		fallthrough
	case "+", "-", "*", "/", "in":
		call(slot, node.Operator, node.Left, node.Right)
	case "**", "^":
		call(slot, "**", node.Left, node.Right)
	case "matches":
		if pattern, ok := node.Right.(*ast.StringNode); ok {
			if _, err := regexp.Compile(pattern.Value); err != nil {
				c.fault(pattern, "%v", err)
			}
		}
	}
	guardOperator(slot, node, left, right)
	return t
}

// enumComparison catches a comparison that can never be true, such as error.kind == "timout".
func (c *checker) enumComparison(t *value.Type, other ast.Node) {
	if text, ok := other.(*ast.StringNode); ok && len(t.Enum) > 0 && t.IsText() {
		if _, err := t.Coerce(text.Value); err != nil {
			c.fault(text, "%v", err)
		}
	}
}

// binaryType is the type of an operation, or nil if it can never succeed.
func binaryType(operator string, left, right *value.Type) *value.Type {
	unknown := left.Kind == value.Any || right.Kind == value.Any
	numbers := left.IsNumeric() && right.IsNumeric()
	texts := left.IsText() && right.IsText()
	timed := func(t *value.Type) bool { return t.Kind == value.Date || t.Kind == value.Duration }
	when := func(possible bool, t *value.Type) *value.Type {
		if possible {
			return t
		}
		return nil
	}
	switch operator {
	case "==", "!=":
		dateAndText := left.Kind == value.Date && right.IsText() || left.IsText() && right.Kind == value.Date
		return when(unknown || numbers || texts || dateAndText || left.Kind == right.Kind || left.Kind == value.Nil || right.Kind == value.Nil, value.BoolType)
	case "<", "<=", ">", ">=":
		return when(unknown || numbers || texts || timed(left) && left.Kind == right.Kind, value.BoolType)
	case "contains", "startsWith", "endsWith", "matches":
		return when((left.IsText() || left.Kind == value.Any) && (right.IsText() || right.Kind == value.Any), value.BoolType)
	case "in":
		return when(!right.IsScalar(), value.BoolType)
	case "..":
		return when(unknown || numbers, value.ListType(value.IntType))
	}
	switch {
	case unknown, (timed(left) || timed(right)) && !left.IsText() && !right.IsText():
		return value.AnyType
	case texts:
		return when(operator == "+", value.StringType)
	case left.Kind == value.Int && right.Kind == value.Int && slices.Contains([]string{"+", "-", "*", "%"}, operator):
		return value.IntType
	}
	return when(numbers, value.NumberType)
}

func operatorHint(operator string, left, right *value.Type) string {
	switch {
	case operator == "contains" && !left.IsScalar():
		return `: write "x in list"`
	case operator == "in" && right.IsText():
		return `: write "text contains part"`
	case operator == "+" && left.Kind == value.List:
		return ": join lists with concat(a, b)"
	case left.Kind == value.Date || right.Kind == value.Date:
		return `: convert with date("2026-03-01") or duration("3d")`
	case left.IsText() != right.IsText():
		return ": convert with int(), float() or string()"
	}
	return ""
}

// MaxText stops a loop that doubles a string long before it exhausts memory.
const MaxText = 256 << 20

// ErrTextTooLong is the error for a text that would pass [MaxText].
var ErrTextTooLong = fmt.Errorf("the text would pass the limit of %d MB", MaxText>>20)

// arithmetic is one of + - * /. Ints never wrap around, and decimals are
// computed as written, so that 0.1 + 0.2 == 0.3 as it does on an invoice.
type arithmetic struct {
	symbol string
	ints   func(a, b int) (result int, exact bool)
	ratios func(result, a, b *big.Rat) *big.Rat
	others func(a, b any) any
}

var (
	add = arithmetic{"+", func(a, b int) (int, bool) { return a + b, (a+b > a) == (b > 0) }, (*big.Rat).Add, runtime.Add}
	sub = arithmetic{"-", func(a, b int) (int, bool) { return a - b, (a-b < a) == (b > 0) }, (*big.Rat).Sub, runtime.Subtract}
	mul = arithmetic{"*", func(a, b int) (int, bool) { return a * b, math.Abs(float64(a)*float64(b)) < 1<<63 }, (*big.Rat).Mul, runtime.Multiply}
	div = arithmetic{"/", nil, (*big.Rat).Quo, func(a, b any) any { return runtime.Divide(a, b) }}
)

func (op arithmetic) apply(a, b any) (any, error) {
	switch x := a.(type) {
	case int:
		if y, ok := b.(int); ok && op.ints != nil {
			if result, exact := op.ints(x, y); exact {
				return result, nil
			}
			return nil, fmt.Errorf("%d %s %d is too large for a whole number", x, op.symbol, y)
		}
	case string:
		if y, ok := b.(string); ok && len(x)+len(y) > MaxText {
			return nil, ErrTextTooLong
		}
	}
	x, y := ratio(a), ratio(b)
	if x == nil || y == nil {
		return op.others(a, b), nil
	}
	if op.symbol == "/" && y.Sign() == 0 {
		return nil, errors.New("division by zero")
	}
	_, dividesWhole := a.(int)
	return fromRatio(op.ratios(x, x, y), dividesWhole && op.symbol == "/"), nil
}

// fromRatio is the nearest float or, if whole is set and r is one, an int, which can count and index.
func fromRatio(r *big.Rat, whole bool) any {
	if whole && r.IsInt() && r.Num().IsInt64() {
		return int(r.Num().Int64())
	}
	result, _ := r.Float64()
	return result
}

// maxExactPower covers a century of monthly interest.
const maxExactPower = 1200

func power(args ...any) any {
	base := ratio(args[0])
	exponent, isWhole := args[1].(int)
	if base == nil || !isWhole || exponent < 0 || exponent > maxExactPower {
		return runtime.Exponent(args[0], args[1])
	}
	n := big.NewInt(int64(exponent))
	return fromRatio(base.SetFrac(new(big.Int).Exp(base.Num(), n, nil), new(big.Int).Exp(base.Denom(), n, nil)), true)
}

// ratio is a number as it is written, or nil for anything else.
func ratio(v any) *big.Rat {
	switch v := v.(type) {
	case int:
		return big.NewRat(int64(v), 1)
	case float64:
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(v, 'g', -1, 64))
		return r
	}
	return nil
}

func equal(a, b any) (bool, error) {
	a, errA := normalize(a)
	b, errB := normalize(b)
	isSame, err := same(a, b)
	return isSame, errors.Join(errA, errB, err)
}

func contains(needle, haystack any) (any, error) {
	needle, err := normalize(needle)
	switch haystack := haystack.(type) {
	case value.Map:
		name, _ := value.Text(needle)
		_, found := haystack.Lookup(name)
		return found, err
	case []any:
		found, unsure := among(needle, haystack)
		return found, errors.Join(err, unsure)
	case []int, []string, []float64:
		return contains(needle, value.From(haystack))
	}
	return nil, fmt.Errorf("in needs a list or a map, not %s", value.Describe(haystack))
}

var errListTooLong = fmt.Errorf("the list would pass the limit of %d elements", maxElements)

// normalize turns what expr-lang's own functions return, such as a []string, into a value.
func normalize(v any) (any, error) {
	if room := maxElements; !fits(v, &room) {
		return nil, errListTooLong
	}
	return normalCopy(v)
}

// fits counts the elements of inner lists too, or a list that holds itself twice would double at each turn of a loop.
func fits(v any, room *int) bool {
	switch list := v.(type) {
	case []int:
		*room -= len(list)
	case []string:
		*room -= len(list)
	case []any:
		*room -= len(list)
		for _, element := range list {
			if !fits(element, room) {
				return false
			}
		}
	}
	return *room >= 0
}

func normalCopy(v any) (any, error) {
	switch typed := v.(type) {
	case nil, bool, int, string, value.Map, time.Duration:
		return v, nil
	case float64:
		if math.IsNaN(typed) || math.IsInf(typed, 0) {
			return nil, errors.New("the result is not a finite number")
		}
		return v, nil
	case []any:
		list := make([]any, len(typed))
		for i, element := range typed {
			var err error
			if list[i], err = normalCopy(element); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	return value.From(v), nil
}
