package distil

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ax/internal/lazy"
)

func numberIn(v any) (float64, bool) {
	if n, isInt := v.(int); isInt {
		return float64(n), true
	}
	f, isFloat := v.(float64)
	return f, isFloat
}

func same(a, b float64) bool { return math.Abs(a-b) <= 1e-13*math.Max(math.Abs(a), 1) }

var typedNumber = lazy.Regexp(`^([^\d-]{0,5}?)(-?(?:[1-9]\d{0,2}(?:,\d{3})+|0|[1-9]\d*)(?:\.(\d+))?)(\D{0,10})$`)

// spelling is how a model wrote a number.
type spelling struct {
	prefix, suffix string
	commas         bool
	decimals       int
	rounded        bool
	percent        bool
}

func readNumber(typed any) (n float64, s spelling, ok bool) {
	match := typedNumber().FindStringSubmatch(textOf(typed))
	if match == nil {
		return 0, s, false
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(match[2], ",", ""), 64)
	return n, spelling{prefix: match[1], suffix: match[4], commas: strings.Contains(match[2], ","), decimals: len(match[3])}, err == nil
}

// spell finds one spelling that turns each of the numbers into what was typed for it.
func spell(typed, numbers []any) (s spelling, ok bool) {
	read := make([]float64, len(typed))
	for i, cell := range typed {
		n, own, isNumber := readNumber(cell)
		if _, isKnown := numberIn(numbers[i]); !isNumber || !isKnown || i > 0 && (own.prefix != s.prefix || own.suffix != s.suffix) {
			return s, false
		}
		read[i], s.prefix, s.suffix, s.commas, s.decimals = n, own.prefix, own.suffix, s.commas || own.commas, max(s.decimals, own.decimals)
	}
	for _, s.percent = range []bool{false, strings.HasPrefix(s.suffix, "%")} {
		for _, s.rounded = range []bool{false, true} {
			fits := true
			for i := 0; i < len(read) && fits; i++ {
				n, _ := numberIn(numbers[i])
				fits = same(s.apply(n), read[i])
			}
			if fits {
				return s, true
			}
		}
	}
	return s, false
}

func (s spelling) apply(n float64) float64 {
	if s.percent {
		n *= 100
	}
	if scale := math.Pow10(s.decimals); s.rounded {
		return math.Round(n*scale) / scale
	}
	return n
}

// number is the expression for the digits, without what stands around them.
func (s spelling) number(expression string) string {
	if s.percent {
		expression = "100 * " + expression
	}
	if s.rounded && s.decimals == 0 {
		expression = "round(" + expression + ")"
	} else if s.rounded {
		expression = fmt.Sprintf("round(%s, %d)", expression, s.decimals)
	}
	if s.commas {
		return "commas(" + expression + ")"
	}
	return expression
}
