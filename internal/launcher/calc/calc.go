// Package calc is the launcher's calculator. It works in exact fractions, so 0.1 + 0.2 is 0.3.
package calc

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// ErrNotASum means that the text is something else, or is not finished.
var ErrNotASum = errors.New("it is not a sum")

var (
	errByZero    = errors.New("division by zero")
	errTooLarge  = errors.New("the result is too large")
	errUndefined = errors.New("the result is not a real number")
)

const (
	longestText = 500
	mostBits    = 4096
	shownDigits = 12
)

// Result is a sum's value.
type Result struct {
	Text  string // 1,234.5
	Plain string // 1234.5, to paste
}

// Evaluate works out text such as "1,200 * 3 + 10%". A lone number, a date or a phone number is not a sum, unless it starts or ends with =.
func Evaluate(text string) (Result, error) {
	text = strings.TrimSpace(width.Fold.String(text))
	sum := strings.Trim(text, "= ")
	if len(text) > longestText || sum == text && isDateOrPhone(text) {
		return Result{}, ErrNotASum
	}
	p := parser{rest: strings.NewReplacer("×", "*", "÷", "/", "−", "-", "**", "^", "₩", "", "$", "", "원", "").Replace(strings.ToLower(sum))}
	value := p.sum()
	switch {
	case p.malformed || strings.TrimSpace(p.rest) != "" || !p.operates && sum == text:
		return Result{}, ErrNotASum
	case p.err != nil:
		return Result{}, p.err
	}
	return format(value), nil
}

func isDateOrPhone(text string) bool {
	for _, mark := range []string{"-", "/"} {
		parts := strings.Split(text, mark)
		if len(parts) == 3 && strings.Trim(text, "0123456789"+mark) == "" && len(parts[0]) > 1 &&
			(parts[0][0] == '0' || len(parts[0]) == 4 && len(parts[1]) == 2 && len(parts[2]) == 2 && parts[1] <= "12" && parts[2] <= "31") {
			return true
		}
	}
	return false
}

func format(value *big.Rat) Result {
	approximate, _ := value.Float64()
	places, isExact := value.FloatPrec()
	if !isExact || places > 20 {
		magnitude := int(math.Floor(math.Log10(math.Abs(approximate)))) + 1
		places = max(shownDigits-magnitude, 2)
	}
	if size := math.Abs(approximate); size >= 1e30 || size < 1e-15 && value.Sign() != 0 {
		text := new(big.Float).SetRat(value).Text('g', shownDigits)
		return Result{text, text}
	}
	plain := value.FloatString(places)
	if places > 0 {
		plain = strings.TrimSuffix(strings.TrimRight(plain, "0"), ".")
	}
	whole, _, _ := strings.Cut(plain, ".")
	grouped := plain
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		grouped = grouped[:at] + "," + grouped[at:]
	}
	return Result{grouped, plain}
}

// fromFloat keeps the 15 digits that a float can be trusted for, so that sqrt(1.21) is 1.1.
func fromFloat(f float64) (*big.Rat, error) {
	switch {
	case math.IsNaN(f):
		return nil, errUndefined
	case math.IsInf(f, 0):
		return nil, errTooLarge
	}
	value, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', 15, 64))
	return value, nil
}

func power(base, exponent *big.Rat) (*big.Rat, error) {
	if base.Sign() == 0 && exponent.Sign() < 0 {
		return nil, errByZero
	}
	b, _ := base.Float64()
	e, _ := exponent.Float64()
	if !exponent.IsInt() || math.Abs(e)*float64(max(base.Num().BitLen(), base.Denom().BitLen())) > mostBits {
		return fromFloat(math.Pow(b, e))
	}
	times := new(big.Int).Abs(exponent.Num())
	result := new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), times, nil), new(big.Int).Exp(base.Denom(), times, nil))
	if e < 0 {
		result.Inv(result)
	}
	return result, nil
}
