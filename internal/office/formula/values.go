package formula

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// A value is nil for a blank, a float64, a string, a bool or an [Error].

// Error is a result such as #DIV/0!.
type Error string

// Unknown stands for a result that ax cannot be sure of. No formula can catch it.
const Unknown Error = "unknown"

const (
	divisionByZero Error = "#DIV/0!"
	notFound       Error = "#N/A"
	wrongType      Error = "#VALUE!"
)

// raise ends the calculation, up to the nearest [attempt].
func raise(e Error) { panic(e) }

func sure(condition bool) {
	if !condition {
		raise(Unknown)
	}
}

func attempt(calculate func() any) (result any) {
	defer func() {
		if raised := recover(); raised != nil {
			if _, ok := raised.(Error); !ok {
				panic(raised)
			}
			result = raised
		}
	}()
	return calculate()
}

func sound(v any) any {
	if e, ok := v.(Error); ok {
		raise(e)
	}
	return v
}

// single is one sound value. What a block gives in its place differs between versions of Excel.
func single(v any) any {
	if b, ok := v.(*Block); ok {
		sure(b.Height == 1 && b.Width == 1)
		v = b.value(0, 0)
	}
	return sound(v)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func number(v any) float64 {
	switch v := single(v).(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
	case string:
		if n, ok := plainNumber(strings.TrimSpace(v)); ok {
			return n
		}
		sure(!hasDigit(v)) // the reader's language decides whether it is a date or an amount
		raise(wrongType)
	}
	return 0
}

func whole(v any) int {
	n := number(v)
	sure(math.Abs(n) < 1e9)
	return int(n)
}

func text(v any) string {
	switch v := single(v).(type) {
	case string:
		return v
	case bool:
		return strings.ToUpper(strconv.FormatBool(v))
	case float64:
		sure(v == 0 || math.Abs(v) >= 1e-4 && math.Abs(v) < 1e15)
		return strconv.FormatFloat(asShown(v)+0, 'f', -1, 64)
	}
	return ""
}

func truth(v any) bool {
	_, isText := single(v).(string)
	sure(!isText)
	return number(v) != 0
}

// asShown keeps the 15 digits by which Excel compares and rounds.
func asShown(n float64) float64 {
	if n != math.Trunc(n) || math.Abs(n) >= 1e15 {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	}
	return n
}

func compareNumbers(a, b float64) int {
	if a != b && math.Abs(a-b) < math.Abs(a)*1e-13 {
		a, b = asShown(a), asShown(b)
	}
	return cmp.Compare(a, b)
}

// add gives 0 where all that is left is binary noise, as Excel does.
func add(a, b float64) float64 {
	if compareNumbers(a, -b) == 0 {
		return 0
	}
	return a + b
}

// same is for values of one type, and false for all others.
func same(a, b any) bool {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && strings.EqualFold(a, b)
	case float64:
		b, ok := b.(float64)
		return ok && compareNumbers(a, b) == 0
	}
	return a == b
}

// blankLike is what a blank counts as beside another value.
func blankLike(other any) any {
	switch other.(type) {
	case string:
		return ""
	case bool:
		return false
	}
	return 0.0
}

func holds(a any, operator string, b any) bool {
	if a == nil {
		a = blankLike(b)
	}
	if b == nil {
		b = blankLike(a)
	}
	if operator == "=" || operator == "<>" {
		return same(a, b) == (operator == "=")
	}
	x, first := a.(float64)
	y, second := b.(float64)
	sure(first && second) // the order of text depends on the reader's language
	return strings.Contains(operator, [...]string{"<", "=", ">"}[1+compareNumbers(x, y)])
}
