package data

import (
	"context"
	"math/big"
	"strings"

	"ax/dsl/value"
	"ax/tools"
)

type mathArgs struct {
	Expression string    `json:"expression,omitempty" doc:"such as round(1200 * (1 + 10%), 2)"`
	Vars       value.Map `json:"vars,omitempty" doc:"numbers or lists, by name"`
	Numbers    []any     `json:"numbers,omitempty" doc:"for statistics"`
}

type mathResult struct {
	Value      any       `json:"value,omitempty"`
	Text       string    `json:"text,omitempty" doc:"every digit; 20 places if there is no end"`
	Statistics value.Map `json:"statistics,omitempty"`
}

const endlessPlaces = 20

func calculate(ctx context.Context, _ *tools.Call, args mathArgs) (*mathResult, error) {
	if args.Numbers != nil {
		args.Vars = args.Vars.With("numbers", args.Numbers)
	}
	if args.Expression == "" {
		return describeNumbers(ctx, args.Numbers)
	}
	n, err := evaluate(ctx, args.Expression, args.Vars)
	if err != nil {
		return nil, err
	}
	return &mathResult{Value: numberValue(n), Text: decimalText(n)}, nil
}

func describeNumbers(ctx context.Context, given []any) (*mathResult, error) {
	numbers, err := numbersOf(given)
	if err != nil {
		return nil, invalid("numbers: %v", err)
	}
	if len(numbers) == 0 {
		return nil, invalid("give an expression, or some numbers")
	}
	var statistics value.Builder
	for _, name := range []string{"count", "sum", "mean", "min", "q1", "median", "q3", "max", "variance", "stdev"} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if n, err := statistic(name, numbers); err == nil {
			statistics.Set(name, numberValue(n))
		} else {
			statistics.Set(name, nil) // one number has no spread
		}
	}
	return &mathResult{Statistics: statistics.Map()}, nil
}

// numberValue is an int if it can be, and otherwise the nearest float64; past those, text.
func numberValue(n *big.Rat) any {
	if n.IsInt() && n.Num().IsInt64() {
		return int(n.Num().Int64())
	}
	if f, _ := n.Float64(); !n.IsInt() && f < 1e300 && f > -1e300 {
		return f
	}
	return decimalText(n)
}

func decimalText(n *big.Rat) string {
	places, ends := n.FloatPrec()
	if ends {
		return n.FloatString(places)
	}
	leadingZeros := max(0, n.Denom().BitLen()-n.Num().BitLen()) * 3 / 10
	return strings.TrimSuffix(strings.TrimRight(n.FloatString(endlessPlaces+leadingZeros), "0"), ".")
}
