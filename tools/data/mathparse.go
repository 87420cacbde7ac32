package data

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/suggest"
	"ax/internal/table"
)

const longestExpression = 100_000

var (
	mathTokens = lazy.Regexp(`(\d{1,3}(,\d{3})+\b(\.\d+)?|\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?|[\pL_][\pL\pN_]*|\*\*|\S`)
	// spacedCommas finds a sign that the commas between digits mark thousands.
	spacedCommas = lazy.Regexp(`,\s|,0\d\d`)
)

// calculator evaluates as it parses, on fractions. Playbooks' expressions are no use here, as their numbers are binary.
type calculator struct {
	ctx    context.Context
	tokens []string
	vars   value.Map
	err    error
}

func evaluate(ctx context.Context, expression string, vars value.Map) (*big.Rat, error) {
	if len(expression) > longestExpression {
		return nil, invalid("expression is longer than the limit of %d bytes: give lists in vars", longestExpression)
	}
	expression = strings.Trim(strings.NewReplacer("×", "*", "÷", "/", "−", "-").Replace(width.Fold.String(expression)), "= ")
	c := &calculator{ctx: ctx, vars: vars}
	inList, thousands := []bool{false}, spacedCommas().MatchString(expression)
	for _, token := range mathTokens().FindAllString(expression, -1) {
		switch {
		case token == "[", token == "(":
			inList = append(inList, token == "[" || inList[len(inList)-1] || len(c.tokens) > 0 && isName(c.tokens[len(c.tokens)-1]))
		case token == "]", token == ")":
			inList = inList[:max(1, len(inList)-1)]
		case len(token) > 1 && inList[len(inList)-1] && !thousands: // max(100,200)
			c.tokens = append(c.tokens, strings.Fields(strings.ReplaceAll(token, ",", " , "))...)
			continue
		}
		c.tokens = append(c.tokens, token)
	}
	n := c.sum()
	if len(c.tokens) > 0 {
		c.fail(fmt.Errorf("unexpected %q", c.tokens[0]))
	}
	if c.err != nil && ctx.Err() == nil {
		return nil, invalid("expression: %v", c.err)
	}
	return n, ctx.Err()
}

func isName(token string) bool {
	return token[0] == '_' || token[0] >= 0x80 || lower(token[0])-'a' < 26
}

func isNumeral(token string) bool { return isDigit(token[0]) || token[0] == '.' && len(token) > 1 }

// fail keeps the first error and drops the rest of the expression.
func (c *calculator) fail(err error) *big.Rat {
	if c.tokens = nil; c.err == nil {
		c.err = err
	}
	return new(big.Rat)
}

func (c *calculator) checked(n *big.Rat, err error) *big.Rat {
	if err = errors.Join(err, c.ctx.Err()); err != nil {
		return c.fail(err)
	}
	if n.Num().BitLen() > mostBits || n.Denom().BitLen() > mostBits {
		return c.fail(errTooLarge)
	}
	return n
}

func (c *calculator) take(wanted ...string) string {
	if len(c.tokens) == 0 || !slices.Contains(wanted, c.tokens[0]) {
		return ""
	}
	token := c.tokens[0]
	c.tokens = c.tokens[1:]
	return token
}

func (c *calculator) expect(closer string) {
	if c.take(closer) == "" {
		c.fail(fmt.Errorf("%s is missing", closer))
	}
}

func (c *calculator) chain(operand func() *big.Rat, operators ...string) *big.Rat {
	n := operand()
	for operator := c.take(operators...); operator != ""; operator = c.take(operators...) {
		n = c.checked(operate(operator, n, operand()))
	}
	return n
}

func (c *calculator) sum() *big.Rat { return c.chain(c.product, "+", "-") }

func (c *calculator) product() *big.Rat { return c.chain(c.signed, "*", "/", "%") }

func (c *calculator) signed() *big.Rat {
	switch c.take("-", "+") {
	case "-":
		return new(big.Rat).Neg(c.signed())
	case "+":
		return c.signed()
	}
	n := c.atom()
	// Before an operand, % is the remainder.
	if len(c.tokens) > 0 && c.tokens[0] == "%" && (len(c.tokens) == 1 || !isNumeral(c.tokens[1]) && !isName(c.tokens[1]) && c.tokens[1] != "(") {
		c.tokens, n = c.tokens[1:], new(big.Rat).Quo(n, big.NewRat(100, 1))
	}
	if c.take("^", "**") != "" {
		return c.checked(power(n, c.signed()))
	}
	return n
}

func (c *calculator) atom() *big.Rat {
	if len(c.tokens) == 0 {
		return c.fail(errors.New("it ends too soon"))
	}
	switch token := c.take(c.tokens[0]); {
	case token == "(":
		defer c.expect(")")
		return c.sum()
	case isNumeral(token):
		return c.checked(numberOf(strings.ReplaceAll(token, ",", "")))
	case !isName(token):
		return c.fail(fmt.Errorf("unexpected %q", token))
	case c.take("(") != "":
		return c.checked(apply(strings.ToLower(token), c.list(")")))
	case c.vars.Get(token) != nil:
		return c.checked(numberOf(c.vars.Get(token)))
	case token == "pi":
		return c.checked(numberOf("3.14159265358979323846"))
	default:
		return c.fail(fmt.Errorf("%q has no value%s", token, suggest.Hint(token, c.vars.Keys())))
	}
}

// list reads arguments. A list among them stands for its numbers.
func (c *calculator) list(closer string) (numbers []*big.Rat) {
	for more := c.take(closer) == ""; more; {
		if len(c.tokens) == 0 {
			c.expect(closer)
			break
		}
		if given, isList := c.vars.Get(c.tokens[0]).([]any); isList {
			inside, err := numbersOf(given)
			if c.tokens, numbers = c.tokens[1:], append(numbers, inside...); err != nil {
				c.fail(err)
			}
		} else if c.take("[") != "" {
			numbers = append(numbers, c.list("]")...)
		} else {
			numbers = append(numbers, c.sum())
		}
		if more = c.take(",") != ""; !more {
			c.expect(closer)
		}
	}
	return numbers
}

var plainNumber = lazy.Regexp(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?$`)

func numberOf(v any) (*big.Rat, error) {
	if n, ok := v.(int); ok {
		return big.NewRat(int64(n), 1), nil
	}
	text := cellText(v)
	if len(text) < mostBits && plainNumber().MatchString(text) {
		if n, ok := new(big.Rat).SetString(text); ok {
			return n, nil
		}
	}
	if n, ok := table.ParseDecimal(text); ok {
		return n.Rat(), nil
	}
	return nil, fmt.Errorf("%s is not a number", value.Describe(v))
}

// numbersOf leaves out empty values, as a table's sums do.
func numbersOf(given []any) (numbers []*big.Rat, err error) {
	for i, v := range given {
		if text, isText := v.(string); v == nil || isText && text == "" {
			continue
		}
		n, err := numberOf(v)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}
