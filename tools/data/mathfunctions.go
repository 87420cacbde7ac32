package data

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"ax/internal/suggest"
)

const mostBits = 100_000 // about 30,000 digits

var (
	errTooLarge = errors.New("a number passes the limit of 30,000 digits")

	statistics = []string{"count", "sum", "mean", "avg", "average", "min", "max", "median", "q1", "q3", "variance", "stdev"}
	roundings  = []string{"round", "floor", "ceil", "trunc"}
	others     = []string{"abs", "sqrt", "pow", "mod", "exp", "ln", "log10", "log2", "sin", "cos", "tan"}
)

func operate(operator string, a, b *big.Rat) (*big.Rat, error) {
	n := new(big.Rat)
	switch {
	case operator == "+":
		return n.Add(a, b), nil
	case operator == "-":
		return n.Sub(a, b), nil
	case operator == "*":
		return n.Mul(a, b), nil
	case b.Sign() == 0:
		return nil, errors.New("division by zero")
	case operator == "/":
		return n.Quo(a, b), nil
	}
	return n.Sub(a, n.Mul(b, whole("floor", n.Quo(a, b)))), nil
}

func power(base, exponent *big.Rat) (*big.Rat, error) {
	if !exponent.IsInt() {
		y, _ := exponent.Float64()
		return approximate(func(x float64) float64 { return math.Pow(x, y) }, base)
	}
	times := new(big.Int).Abs(exponent.Num())
	if times.BitLen() > 31 || times.Int64()*int64(max(base.Num().BitLen(), base.Denom().BitLen())-1) > mostBits {
		return nil, errTooLarge
	}
	n := new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), times, nil), new(big.Int).Exp(base.Denom(), times, nil))
	if exponent.Sign() < 0 {
		return operate("/", big.NewRat(1, 1), n)
	}
	return n, nil
}

// approximate gives the 15 digits that a float64 has right.
func approximate(f func(float64) float64, n *big.Rat) (*big.Rat, error) {
	x, _ := n.Float64()
	if y := f(x); !math.IsNaN(y) && !math.IsInf(y, 0) {
		return numberOf(strconv.FormatFloat(y, 'e', 14, 64))
	}
	return nil, fmt.Errorf("there is no finite, real result for %g", x)
}

// whole rounds halves away from zero, as Excel and accountants do.
func whole(how string, n *big.Rat) *big.Rat {
	if how == "round" {
		n = new(big.Rat).Add(n, big.NewRat(int64(n.Sign()), 2))
	}
	quotient, rest := new(big.Int).QuoRem(n.Num(), n.Denom(), new(big.Int))
	if how == "floor" && rest.Sign() < 0 || how == "ceil" && rest.Sign() > 0 {
		quotient.Add(quotient, big.NewInt(int64(rest.Sign())))
	}
	return new(big.Rat).SetInt(quotient)
}

func apply(name string, args []*big.Rat) (*big.Rat, error) {
	if all := slices.Concat(statistics, roundings, others); !slices.Contains(all, name) {
		return nil, fmt.Errorf("unknown function %q%s", name, suggest.Hint(name, all))
	}
	if slices.Contains(statistics, name) {
		return statistic(name, args)
	}
	wanted := 1
	if isRounding := slices.Contains(roundings, name); isRounding || name == "pow" || name == "mod" {
		if wanted = 2; isRounding && len(args) == 1 {
			args = append(args, new(big.Rat))
		}
	}
	if len(args) != wanted {
		return nil, fmt.Errorf("%s takes %d arguments, not %d; write thousands without commas", name, wanted, len(args))
	}
	switch name {
	case "abs":
		return new(big.Rat).Abs(args[0]), nil
	case "pow":
		return power(args[0], args[1])
	case "mod":
		return operate("%", args[0], args[1])
	case "round", "floor", "ceil", "trunc":
		if !args[1].IsInt() || args[1].Num().BitLen() > 6 {
			return nil, fmt.Errorf("%s takes a whole number of places up to 63; write thousands without commas", name)
		}
		scale, _ := power(big.NewRat(10, 1), args[1])
		return operate("/", whole(name, new(big.Rat).Mul(args[0], scale)), scale)
	}
	return approximate(map[string]func(float64) float64{
		"sqrt": math.Sqrt, "exp": math.Exp, "ln": math.Log, "log10": math.Log10, "log2": math.Log2, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan,
	}[name], args[0])
}

// statistic agrees with Excel: the variance is a sample's, and quartiles are interpolated. It may sort numbers.
func statistic(name string, numbers []*big.Rat) (*big.Rat, error) {
	count, total := big.NewRat(int64(len(numbers)), 1), new(big.Rat)
	quarter := slices.Index([]string{"min", "q1", "median", "q3", "max"}, name)
	for i := 0; quarter < 0 && i < len(numbers); i++ {
		total.Add(total, numbers[i])
	}
	switch {
	case name == "count":
		return count, nil
	case name == "sum":
		return total, nil
	case len(numbers) == 0, len(numbers) == 1 && (name == "variance" || name == "stdev"):
		return nil, fmt.Errorf("%s needs more numbers", name)
	case quarter >= 0:
		slices.SortFunc(numbers, (*big.Rat).Cmp)
		place := quarter * (len(numbers) - 1)
		below, above := numbers[place/4], numbers[(place+3)/4]
		return total.Add(below, total.Mul(total.Sub(above, below), big.NewRat(int64(place%4), 4))), nil
	case name != "variance" && name != "stdev":
		return total.Quo(total, count), nil
	}
	squares, square := new(big.Rat), new(big.Rat)
	for _, n := range numbers {
		squares.Add(squares, square.Mul(n, n))
	}
	squares.Sub(squares, total.Quo(total.Mul(total, total), count))
	if squares.Quo(squares, big.NewRat(int64(len(numbers)-1), 1)); name == "stdev" {
		return approximate(math.Sqrt, squares)
	}
	return squares, nil
}
