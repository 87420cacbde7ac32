package formula

import (
	"slices"
	"strings"
)

func block(v any) *Block {
	b, ok := v.(*Block)
	sure(ok)
	return b
}

// tally gathers what all the totals are made from.
type tally struct {
	sum, least, most float64
	numbers, filled  int
	fault            any // the first error
}

func (t *tally) add(v any) {
	sure(v != Unknown)
	switch v := v.(type) {
	case nil:
		return
	case Error:
		if t.fault == nil {
			t.fault = v
		}
	case float64:
		if t.numbers++; t.numbers == 1 {
			t.least, t.most = v, v
		}
		t.sum, t.least, t.most = add(t.sum, v), min(t.least, v), max(t.most, v)
	}
	t.filled++
}

func (t *tally) result(name string) any {
	switch {
	case name == "COUNT":
		return float64(t.numbers)
	case name == "COUNTA":
		return float64(t.filled)
	case t.fault != nil:
		return t.fault
	case name == "AVERAGE":
		return divide(t.sum, float64(t.numbers))
	case name == "MIN":
		return t.least
	case name == "MAX":
		return t.most
	}
	return t.sum
}

func total(name string, args []any) any {
	counts := func(Cell) bool { return true }
	switch name {
	case "SUMPRODUCT":
		return sumOfProducts(args)
	case "COUNTIF", "COUNTIFS":
		return totalIf("COUNT", nil, args)
	case "SUMIF", "AVERAGEIF":
		return totalIf(strings.TrimSuffix(name, "IF"), block(append(args, args[0])[2]), args[:2])
	case "SUMIFS", "AVERAGEIFS": //nolint:misspell // Excel's name
		return totalIf(strings.TrimSuffix(name, "IFS"), block(args[0]), args[1:])
	case "SUBTOTAL":
		const visibleOnly = 100
		code := whole(args[0])
		name, args = map[int]string{1: "AVERAGE", 2: "COUNT", 3: "COUNTA", 4: "MAX", 5: "MIN", 9: "SUM"}[code%visibleOnly], args[1:]
		sure(name != "" && code < 2*visibleOnly)
		counts = func(c Cell) bool {
			sure(code > visibleOnly || !c.Hidden) // it matters whether a filter or a person hid it
			return !c.Hidden && !c.Subtotal
		}
	}
	var t tally
	for _, v := range args {
		switch v := v.(type) {
		case *Block:
			for row := range v.Filled {
				for column := range v.Width {
					if cell := v.At(row, column); counts(cell) {
						t.add(cell.Value)
					}
				}
			}
		case float64, Error:
			t.add(v)
		default:
			return Unknown
		}
	}
	return t.result(name)
}

// alike returns the blocks, which must be of one shape, and how many rows any of them fills.
func alike(args ...any) (blocks []*Block, filled int) {
	for _, v := range args {
		b := block(v)
		blocks, filled = append(blocks, b), max(filled, b.Filled)
		sure(b.Height == blocks[0].Height && b.Width == blocks[0].Width)
	}
	return blocks, filled
}

func sumOfProducts(args []any) (sum float64) {
	blocks, filled := alike(args...)
	for row := range filled {
		for column := range blocks[0].Width {
			product := 1.0
			for _, b := range blocks {
				n, _ := sound(b.value(row, column)).(float64)
				product *= n
			}
			sum = add(sum, product)
		}
	}
	return sum
}

// totalIf takes pairs of a block and its criterion. Without amounts, it counts.
func totalIf(name string, amounts *Block, pairs []any) any {
	var tested []any
	var tests []func(any) bool
	for pair := range slices.Chunk(pairs, 2) {
		tested, tests = append(tested, pair[0]), append(tests, criterion(single(pair[1])))
	}
	if amounts != nil {
		tested = append(tested, amounts)
	}
	blocks, filled := alike(tested...)
	passes := func(row, column int) bool {
		for i, test := range tests {
			if !test(blocks[i].value(row, column)) {
				return false
			}
		}
		return true
	}
	var t tally
	for row := range filled {
		for column := range blocks[0].Width {
			if !passes(row, column) {
				continue
			} else if amounts == nil {
				t.numbers++
			} else {
				t.add(amounts.value(row, column))
			}
		}
	}
	if blank := blocks[0].Height - filled; amounts == nil && blank > 0 && passes(filled, 0) {
		t.numbers += blank * blocks[0].Width
	}
	return t.result(name)
}

// criterion reads the likes of 5, "Seoul" and ">=10".
func criterion(wanted any) func(any) bool {
	operator := "="
	if written, ok := wanted.(string); ok {
		p := parser{text: written}
		if sign := p.take(byPrecedence[0]...); sign != "" && strings.HasPrefix(written, sign) {
			operator, written = sign, written[len(sign):]
		}
		if written == "" && operator == "<>" {
			return func(v any) bool { return v != nil }
		}
		sure(written != "" && !hasWildcard(written) && written[0] != '#' && !same(written, "TRUE") && !same(written, "FALSE"))
		if n, ok := plainNumber(strings.TrimSpace(written)); ok {
			wanted = n
		} else {
			wanted = written
		}
	}
	written, wantsText := wanted.(string)
	_, wantsNumber := wanted.(float64)
	equality := operator == "=" || operator == "<>"
	sure(wantsNumber || wantsText && equality)
	mayBeADate := hasDigit(written)
	return func(v any) bool {
		switch held := v.(type) {
		case float64:
			sure(!mayBeADate)
			return holds(held, operator, wanted)
		case string:
			if wantsText {
				return holds(held, operator, wanted)
			}
			sure(!equality || !hasDigit(held)) // Excel would read it as a number or a date, if it can
		}
		return operator == "<>"
	}
}

func hasWildcard(text string) bool { return strings.ContainsAny(text, "*?~") }
