package formula

import (
	"math"
	"slices"
	"strings"
	"unicode/utf16"
)

// takes reports whether ax calculates a function with so many arguments.
func takes(name string, n int) bool {
	switch name {
	case "ROW", "TRUE", "FALSE":
		return n == 0
	case "ABS", "INT", "NOT", "ISBLANK", "ISNUMBER", "ISERROR", "LEN", "YEAR", "MONTH", "DAY":
		return n == 1
	case "TRUNC", "LEFT", "RIGHT":
		return n == 1 || n == 2
	case "ROUND", "ROUNDUP", "ROUNDDOWN", "MOD", "IFERROR", "IFNA", "COUNTIF":
		return n == 2
	case "IF", "SUMIF", "AVERAGEIF", "INDEX":
		return n == 2 || n == 3
	case "MID", "MATCH", "XLOOKUP":
		return n == 3 || n == 4 && name == "XLOOKUP"
	case "VLOOKUP":
		return n == 3 || n == 4
	case "SUM", "AVERAGE", "MIN", "MAX", "COUNT", "COUNTA", "AND", "OR", "CONCATENATE", "CONCAT", "SUMPRODUCT":
		return n > 0
	case "SUBTOTAL":
		return n > 1
	case "COUNTIFS":
		return n > 1 && n%2 == 0
	case "SUMIFS", "AVERAGEIFS": //nolint:misspell // Excel's name
		return n > 1 && n%2 == 1
	}
	return false
}

func apply(name string, args []any) any {
	switch name {
	case "TRUE", "FALSE":
		return name == "TRUE"
	case "NOT":
		return !truth(args[0])
	case "AND", "OR":
		var all []bool
		for _, v := range args {
			sure(single(v) != nil)
			all = append(all, truth(v))
		}
		return slices.Contains(all, name == "OR") == (name == "OR")
	case "ISBLANK", "ISNUMBER", "ISERROR":
		v := attempt(func() any { return single(args[0]) })
		sure(v != Unknown)
		_, isNumber := v.(float64)
		_, isError := v.(Error)
		return map[string]bool{"ISBLANK": v == nil, "ISNUMBER": isNumber, "ISERROR": isError}[name]
	case "ABS":
		return math.Abs(number(args[0]))
	case "MOD":
		a, b := number(args[0]), number(args[1])
		sure(a == math.Trunc(a) && b == math.Trunc(b) && math.Abs(a) < 1e12)
		return a - b*math.Floor(divide(a, b))
	case "INT", "TRUNC", "ROUND", "ROUNDUP", "ROUNDDOWN":
		return round(name, number(args[0]), whole(append(args, 0.0)[1]))
	case "CONCATENATE", "CONCAT":
		var joined strings.Builder
		for _, v := range args {
			joined.WriteString(text(v))
		}
		return joined.String()
	case "LEN", "LEFT", "RIGHT", "MID":
		return cut(name, []rune(text(args[0])), append(args[1:], 1.0))
	case "VLOOKUP", "XLOOKUP", "MATCH", "INDEX":
		return lookUp(name, args)
	}
	return total(name, args)
}

func round(name string, n float64, places int) float64 {
	sure(places >= -15 && places <= 15)
	scale := math.Pow10(max(places, -places))
	scaled := asShown(n * scale)
	if places < 0 {
		scaled = asShown(n / scale)
	}
	switch name {
	case "INT":
		scaled = math.Floor(scaled)
	case "ROUND":
		scaled = math.Round(scaled)
	case "ROUNDUP":
		scaled = math.Copysign(math.Ceil(math.Abs(scaled)), scaled)
	default:
		scaled = math.Trunc(scaled)
	}
	if places < 0 {
		return scaled * scale
	}
	return scaled / scale
}

func cut(name string, letters []rune, args []any) any {
	sure(len(utf16.Encode(letters)) == len(letters)) // versions of Excel count the others differently
	start, count := 0, whole(args[0])
	switch name {
	case "LEN":
		return float64(len(letters))
	case "RIGHT":
		start = max(0, len(letters)-count)
	case "MID":
		start, count = count-1, whole(args[1])
	}
	if start < 0 || count < 0 {
		return wrongType
	}
	return string(letters[min(start, len(letters)):min(start+count, len(letters))])
}
