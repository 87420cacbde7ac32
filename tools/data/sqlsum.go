package data

import (
	"database/sql/driver"
	"fmt"
	"math"
	"strconv"
	"sync"

	"modernc.org/sqlite"

	"ax/dsl/value"
	"ax/internal/table"
)

// exactEngine replaces SQLite's sums, which add in binary and take the text "1,200" for 1.
var exactEngine = sync.OnceValue(func() *sqlite.Driver {
	engine := &sqlite.Driver{}
	for _, name := range []string{"sum", "total", "avg"} {
		engine.MustRegisterFunction(name, &sqlite.FunctionImpl{
			NArgs: 1, Deterministic: true,
			MakeAggregate: func(sqlite.FunctionContext) (sqlite.AggregateFunction, error) { return &exactSum{name: name}, nil },
		})
	}
	return engine
})

type exactSum struct {
	name  string
	sum   table.Sum
	count int
}

func (e *exactSum) Step(_ *sqlite.FunctionContext, args []driver.Value) error {
	return e.add(args[0], 1)
}

func (e *exactSum) WindowInverse(_ *sqlite.FunctionContext, args []driver.Value) error {
	return e.add(args[0], -1)
}

func (e *exactSum) add(v driver.Value, sign int) error {
	var n table.Decimal
	var ok bool
	switch v := v.(type) {
	case int64:
		n, ok = table.DecimalOf(int(v))
	case float64:
		n, ok = table.DecimalOf(tidyNumber(v))
	case string:
		n, ok = table.ParseDecimal(v)
	}
	if v == nil || v == "" {
		return nil
	}
	if !ok {
		return fmt.Errorf("%s() met %s, which is not a number: correct the cell, or leave it out with WHERE", e.name, value.Describe(v))
	}
	if e.count += sign; sign < 0 {
		n = n.Negated()
	}
	e.sum.Add(n)
	return nil
}

func (e *exactSum) WindowValue(*sqlite.FunctionContext) (driver.Value, error) {
	switch {
	case e.count == 0 && e.name != "total":
		return nil, nil
	case e.name == "avg":
		return storable(e.sum.Over(e.count)), nil
	}
	return storable(e.sum.Value()), nil
}

func (*exactSum) Final(*sqlite.FunctionContext) {}

// tidyNumber takes off the last bits by which binary arithmetic misses a short decimal, as in 0.1 * 3.
// A whole number becomes an int.
func tidyNumber(f float64) any {
	if size := math.Abs(f); size < 1e12 && f != math.Trunc(f) {
		if short, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'e', 13, 64), 64); math.Abs(short-f) <= size*4.5e-16 {
			f = short
		}
	}
	if f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return int(f)
	}
	return f
}
