package table

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Decimal is a number as it was written: digits × 10^exponent. A fraction has no trailing zeros.
type Decimal struct {
	digits   int64
	exponent int
}

// DecimalOf reads an int or a float64 as the decimal that it prints as.
func DecimalOf(v any) (Decimal, bool) {
	if n, ok := v.(int); ok {
		return Decimal{digits: int64(n)}, true
	}
	f, ok := v.(float64)
	n := readNumber(Cell{Text: strconv.FormatFloat(f, 'g', -1, 64), kind: stored})
	return n.as[pointStyle], ok && n.ok[pointStyle]
}

// ParseDecimal reads a number as a cell may spell it, with the point as its decimal mark.
func ParseDecimal(text string) (Decimal, bool) {
	n := readNumber(spelledCell(text))
	return n.as[pointStyle], n.ok[pointStyle]
}

// Negated is -d.
func (d Decimal) Negated() Decimal { return Decimal{-d.digits, d.exponent} }

// shift multiplies by a power of ten, and brings the exponent as near to 0 as it can.
func (d Decimal) shift(places int) Decimal {
	d.exponent += places
	for d.exponent < 0 && d.digits%10 == 0 {
		d.digits, d.exponent = d.digits/10, d.exponent+1
	}
	for d.exponent > 0 && d.digits < 1e17 && d.digits > -1e17 {
		d.digits, d.exponent = d.digits*10, d.exponent-1
	}
	return d
}

// Float is the nearest float64.
func (d Decimal) Float() float64 {
	if d.exponent == 0 {
		return float64(d.digits)
	}
	// Both operands are exact, so the one division rounds correctly.
	if d.exponent <= 0 && d.exponent >= -22 && d.digits < 1<<53 && d.digits > -1<<53 {
		return float64(d.digits) / math.Pow10(-d.exponent)
	}
	f, _ := d.Rat().Float64()
	return f
}

// Value is an int if the number is whole, and otherwise a float64.
func (d Decimal) Value() any {
	if d.exponent == 0 {
		return int(d.digits)
	}
	return d.Float()
}

// Rat is the exact value.
func (d Decimal) Rat() *big.Rat {
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(d.exponent, -d.exponent))), nil)
	if d.exponent < 0 {
		return new(big.Rat).SetFrac(big.NewInt(d.digits), power)
	}
	return new(big.Rat).SetInt(power.Mul(power, big.NewInt(d.digits)))
}

// Sum adds decimals without rounding. The zero Sum is 0.
type Sum struct {
	parts    []Decimal // one for each exponent met, so that adding never rescales
	overflow *big.Rat
}

// Add adds d.
func (s *Sum) Add(d Decimal) {
	for i := range s.parts {
		part := &s.parts[i]
		if part.exponent != d.exponent {
			continue
		}
		if total := part.digits + d.digits; total > part.digits == (d.digits > 0) {
			part.digits = total
			return
		}
		if s.overflow == nil {
			s.overflow = new(big.Rat)
		}
		s.overflow.Add(s.overflow, part.Rat())
		*part = d
		return
	}
	s.parts = append(s.parts, d)
}

// Value is the sum: an int if it is whole and fits one, and otherwise the nearest float64.
func (s *Sum) Value() any { return s.Over(1) }

// Over is the sum divided by count, as [Sum.Value] gives it.
func (s *Sum) Over(count int) any {
	if count == 1 && len(s.parts) == 1 && s.overflow == nil {
		return s.parts[0].shift(0).Value()
	}
	total := new(big.Rat)
	if s.overflow != nil {
		total.Set(s.overflow)
	}
	for _, part := range s.parts {
		total.Add(total, part.Rat())
	}
	if total.Quo(total, big.NewRat(int64(count), 1)); total.IsInt() && total.Num().IsInt64() {
		return int(total.Num().Int64())
	}
	f, _ := total.Float64()
	return f
}

// IsIdentifier reports whether text is digits that a number would not keep, as in 007, +8210 or 010-1234-5678.
func IsIdentifier(text string) bool {
	if len(text) < 2 || strings.Trim(text, "0123456789+- ") != "" {
		return false
	}
	return text[0] == '0' || len(text) > 15 || text[0] == '+' && len(text) > 8 || strings.Contains(text[1:len(text)-1], "-")
}
