package formula

import (
	"math"
	"strings"
	"time"
)

const maxText = 32767

// Cell is what a formula can learn of one.
type Cell struct {
	Value            any
	Hidden, Subtotal bool // its row is hidden; its formula has a SUBTOTAL
}

// Block is the cells that a reference names, counted from 0.
type Block struct {
	Height, Width int
	Filled        int // all rows from this one on are blank
	At            func(row, column int) Cell
}

func (b *Block) value(row, column int) any {
	v := b.At(row, column).Value
	sure(v != Unknown)
	return v
}

// Place is where a formula stands.
type Place struct {
	Row      int
	From1904 bool                          // the workbook counts days from that year
	Find     func(reference string) *Block // nil if it cannot tell
}

// Calculate gives a float64, a string, a bool or an [Error], which may be [Unknown].
func Calculate(formula string, at Place) any {
	expression, calls, err := parse(formula)
	if err != nil {
		return Unknown
	}
	for _, c := range calls {
		if c.name = strings.TrimPrefix(c.name, "_XLFN."); !takes(c.name, len(c.arguments)) {
			return Unknown
		}
	}
	return attempt(func() any {
		if v := single(at.evaluate(expression)); v != nil {
			return v
		}
		return 0.0
	})
}

// evaluate gives a value, or a *Block.
func (p Place) evaluate(expression any) any {
	switch e := expression.(type) {
	case reference:
		block := p.Find(string(e))
		sure(block != nil)
		return block
	case operation:
		return limited(operate(e.operator, single(p.evaluate(e.operands[0])), single(p.evaluate(e.operands[1]))))
	case *call:
		return limited(p.call(e))
	case opaque:
		return Unknown
	}
	return expression
}

func limited(v any) any {
	switch v := v.(type) {
	case float64:
		sure(!math.IsInf(v, 0) && !math.IsNaN(v))
		return v + 0 // which is never -0
	case string:
		sure(len(v) <= maxText)
	}
	return v
}

func operate(operator string, a, b any) any {
	switch operator {
	case "&":
		return text(a) + text(b)
	case "+":
		return add(number(a), number(b))
	case "-":
		return add(number(a), -number(b))
	case "*":
		return number(a) * number(b)
	case "/":
		return divide(number(a), number(b))
	case "^":
		sure(number(a) != 0)
		return math.Pow(number(a), number(b))
	}
	return holds(a, operator, b)
}

func divide(a, b float64) float64 {
	if b == 0 {
		raise(divisionByZero)
	}
	return a / b
}

// call sees to the functions that need their place, or that leave some arguments alone.
func (p Place) call(c *call) any {
	args := c.arguments
	switch c.name {
	case "IF":
		if truth(p.evaluate(args[0])) {
			return p.evaluate(args[1])
		}
		return p.evaluate(append(args[:len(args):len(args)], false)[2])
	case "IFERROR", "IFNA":
		v := attempt(func() any { return single(p.evaluate(args[0])) })
		if e, failed := v.(Error); failed && e != Unknown && (c.name == "IFERROR" || e == notFound) {
			v = single(p.evaluate(args[1]))
		}
		sure(v != nil)
		return v
	case "ROW":
		return float64(p.Row)
	case "YEAR", "MONTH", "DAY":
		const march1900, year10000 = 61, 2958466 // before the first, Excel's calendar is not the real one
		serial := whole(p.evaluate(args[0]))
		sure(!p.From1904 && serial >= march1900 && serial < year10000)
		year, month, day := time.Date(1899, time.December, 30+serial, 0, 0, 0, 0, time.UTC).Date()
		return float64(map[string]int{"YEAR": year, "MONTH": int(month), "DAY": day}[c.name])
	}
	values := make([]any, len(args))
	for i, argument := range args {
		values[i] = attempt(func() any { return p.evaluate(argument) })
		sure(values[i] != Unknown)
	}
	return apply(c.name, values)
}
