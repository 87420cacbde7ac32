package calc

import (
	"cmp"
	"math"
	"math/big"
	"strings"

	"ax/internal/lazy"
)

// A comma counts only between groups of three, so that 1,5 is never read as 15.
var numberPattern = lazy.Regexp(`^(([1-9]\d{0,2}(,\d{3})+|\d+)(\.\d+)?|\.\d+)(e[-+]?\d{1,3})?`)

// parser works a sum out as it reads it. After a fault it reads on with 1, as only a whole sum may show an error.
type parser struct {
	rest      string
	operates  bool
	malformed bool
	err       error
}

func (p *parser) take(token string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), token)
	return found
}

func (p *parser) operator(token string) bool {
	found := p.take(token)
	p.operates = p.operates || found
	return found
}

func (p *parser) checked(value *big.Rat, err error) *big.Rat {
	if err == nil && max(value.Num().BitLen(), value.Denom().BitLen()) > 4*mostBits {
		err = errTooLarge
	}
	if p.err = cmp.Or(p.err, err); err != nil {
		return big.NewRat(1, 1)
	}
	return value
}

// sum reads "200 + 10%" as a desk calculator does: 220.
func (p *parser) sum() *big.Rat {
	total, ofPercents := p.product()
	for {
		apply := total.Add
		if p.operator("-") {
			apply = total.Sub
		} else if !p.operator("+") {
			return total
		}
		term, isPercent := p.product()
		if ofPercents = ofPercents && isPercent; isPercent && !ofPercents {
			term.Mul(term, total)
		}
		total = p.checked(apply(total, term), nil)
	}
}

func (p *parser) product() (value *big.Rat, isPercent bool) {
	for value, isPercent = p.signed(); ; isPercent = false {
		divides := p.operator("/")
		if !divides && !p.operator("*") && !p.operator("x") && !p.operator("of") {
			return value, isPercent
		}
		factor, _ := p.signed()
		if divides && factor.Sign() == 0 {
			factor = p.checked(nil, errByZero)
		} else if divides {
			factor.Inv(factor)
		}
		value = p.checked(value.Mul(value, factor), nil)
	}
}

func (p *parser) signed() (value *big.Rat, isPercent bool) {
	if p.take("-") {
		value, isPercent = p.signed()
		return value.Neg(value), isPercent
	}
	value = p.operand()
	if isPercent = p.take("%"); isPercent {
		value.Quo(value, big.NewRat(100, 1))
	}
	if !p.operator("^") {
		return value, isPercent
	}
	exponent, _ := p.signed()
	return p.checked(power(value, exponent)), false
}

func (p *parser) operand() *big.Rat {
	if p.take("(") {
		value := p.sum()
		p.malformed = !p.take(")") || p.malformed
		return value
	}
	if p.take("pi") {
		return p.checked(fromFloat(math.Pi))
	}
	if p.operator("abs(") {
		p.rest = "(" + p.rest
		value := p.operand()
		return value.Abs(value)
	}
	if p.operator("round(") {
		p.rest = "(" + p.rest
		value := p.operand()
		value.SetString(value.FloatString(0))
		return value
	}
	for name, function := range map[string]func(float64) float64{"sqrt(": math.Sqrt, "ln(": math.Log, "log(": math.Log10} {
		if p.operator(name) {
			p.rest = "(" + p.rest
			argument, _ := p.operand().Float64()
			if argument == 0 && name != "sqrt(" {
				return p.checked(nil, errUndefined)
			}
			return p.checked(fromFloat(function(argument)))
		}
	}
	digits := numberPattern().FindString(p.rest)
	value, ok := new(big.Rat).SetString(strings.ReplaceAll(digits, ",", ""))
	if p.rest = p.rest[len(digits):]; !ok {
		p.malformed = true
		return new(big.Rat)
	}
	return value
}
