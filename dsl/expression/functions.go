package expression

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"

	"ax/dsl/value"
)

type function = func(args ...any) (any, error)

// compilerConfig holds the functions that the checker puts in place of expr-lang's.
var compilerConfig = sync.OnceValue(func() *conf.Config {
	config := &conf.Config{ShortCircuit: true, Functions: conf.FunctionsTable{}}
	for name, f := range map[string]function{
		"name":  infallible(func(a ...any) any { return a[0].(Env).Value(a[1].(string)) }),
		"entry": func(a ...any) (any, error) { return readEntry(a[0].(Env), a[1], a[2].(*site)) },
		"field": func(a ...any) (any, error) { return readField(a[0], a[1], a[2].(*site)) },
		"path":  func(a ...any) (any, error) { return a[1].(*path).read(a[0].(Env)) },
		"now":   func(a ...any) (any, error) { return a[0].(Env).Now() },
		"value": func(a ...any) (any, error) { return normalize(a[0]) },
		"bool":  needBool, "list": needList, "map": makeMap, "slice": slice,
		"sized":  func(a ...any) (any, error) { return a[0], value.CheckSize(a[0]) },
		"mapped": func(a ...any) (any, error) { return a[1], a[0].(*evaluation).mapped.Add(a[1]) },
		"plain":  needPlain, "lines": needLines, "search": search,

		"+":  func(a ...any) (any, error) { return add.apply(a[0], a[1]) },
		"-":  func(a ...any) (any, error) { return sub.apply(a[0], a[1]) },
		"*":  func(a ...any) (any, error) { return mul.apply(a[0], a[1]) },
		"/":  func(a ...any) (any, error) { return div.apply(a[0], a[1]) },
		"==": func(a ...any) (any, error) { return equal(a[0], a[1]) },
		"!=": func(a ...any) (any, error) { same, err := equal(a[0], a[1]); return !same, err },
		"in": func(a ...any) (any, error) { return contains(a[0], a[1]) },

		"len": length, "sum": sum, "round": round, "join": join, "split": split, "uniq": uniq, "type": infallible(typeName),
		"**": infallible(power), "mean": mean, "floor": toWhole("floor", math.Floor), "ceil": toWhole("ceil", math.Ceil),
		commasFunction: commas, "merge": merge, "fromPairs": fromPairs,
		"keys":    ofMap("keys", func(name string, _ any) any { return name }),
		"values":  ofMap("values", func(_ string, v any) any { return v }),
		"toPairs": ofMap("toPairs", func(name string, v any) any { return []any{name, v} }),

		"string":      func(a ...any) (any, error) { return withinMaxText(value.Text(a[0])) },
		"toJSON":      toJSON,
		"fromJSON":    fromJSON,
		"duration":    func(a ...any) (any, error) { return value.ParseDuration(a[0].(string)) },
		"date":        func(a ...any) (any, error) { return value.DateType.Coerce(a[0]) },
		"indexOf":     characterIndex(strings.Index),
		"lastIndexOf": characterIndex(strings.LastIndex),
	} {
		config.Functions["$"+name] = &builtin.Function{Name: "$" + name, Func: f}
	}
	return config
})

func infallible(f func(...any) any) function {
	return func(args ...any) (any, error) { return f(args...), nil }
}

func needBool(args ...any) (any, error) {
	if _, ok := args[0].(bool); !ok {
		return nil, fmt.Errorf("expected true or false, got %s", value.Describe(args[0]))
	}
	return args[0], nil
}

func needList(args ...any) (any, error) {
	if !isList(args[0]) {
		return nil, fmt.Errorf("%s needs a list, not %s", args[1], value.Describe(args[0]))
	}
	return args[0], nil
}

// elements returns what needList let through as a plain list.
func elements(list any) []any {
	if plain, ok := list.([]any); ok {
		return plain
	}
	converted, _ := value.From(list).([]any)
	return converted
}

func makeMap(pairs ...any) (any, error) {
	var b value.Builder
	for i := 0; i < len(pairs); i += 2 {
		name, err := value.Text(pairs[i])
		if err != nil {
			return nil, err
		}
		v, err := normalize(pairs[i+1])
		if err != nil {
			return nil, err
		}
		b.Set(name, v)
	}
	return b.Map(), nil
}

func fromPairs(args ...any) (any, error) {
	var flat []any
	for _, pair := range elements(args[0]) {
		if !isList(pair) || len(elements(pair)) != 2 {
			return nil, fmt.Errorf("fromPairs needs [name, value] pairs, not %s", value.Describe(pair))
		}
		flat = append(flat, elements(pair)...)
	}
	return makeMap(flat...)
}

func ofMap(name string, pick func(string, any) any) function {
	return func(args ...any) (any, error) {
		m, ok := args[0].(value.Map)
		if !ok {
			return nil, fmt.Errorf("%s needs a map, not %s", name, value.Describe(args[0]))
		}
		list := make([]any, 0, m.Len())
		for key, v := range m.All() {
			list = append(list, pick(key, v))
		}
		return list, nil
	}
}

func merge(args ...any) (any, error) {
	maps := make([]value.Map, len(args))
	for i, arg := range args {
		var ok bool
		if maps[i], ok = arg.(value.Map); !ok {
			return nil, fmt.Errorf("merge needs maps, not %s", value.Describe(arg))
		}
	}
	return value.Merge(maps...), nil
}

func slice(args ...any) (any, error) {
	bounds := func(length int) (int, int) {
		bound := func(v any, otherwise int) int {
			if v == nil {
				return otherwise
			}
			n := v.(int)
			if n < 0 {
				n += length
			}
			return max(0, min(n, length))
		}
		to := bound(args[2], length)
		return min(bound(args[1], 0), to), to
	}
	switch v := args[0]; {
	case isList(v):
		list := elements(v)
		from, to := bounds(len(list))
		return list[from:to:to], nil
	case value.KindOf(v) == value.String:
		if holdsSecret(v) {
			return nil, errSecret("a slice")
		}
		characters := []rune(v.(string))
		from, to := bounds(len(characters))
		return string(characters[from:to]), nil
	case v == nil && args[3] == true:
		return nil, nil
	}
	return nil, fmt.Errorf("only a list or text can be sliced, not %s", value.Describe(args[0]))
}

func length(args ...any) (any, error) {
	switch v := args[0].(type) {
	case string:
		if holdsSecret(v) {
			return nil, errSecret("len")
		}
		return utf8.RuneCountInString(v), nil
	case value.Map:
		return v.Len(), nil
	}
	if !isList(args[0]) {
		return nil, fmt.Errorf("len needs text, a list or a map, not %s", value.Describe(args[0]))
	}
	return reflect.ValueOf(args[0]).Len(), nil
}

func sum(args ...any) (any, error) {
	var total any = 0
	for i, element := range elements(args[0]) {
		if kind := value.KindOf(element); kind != value.Int && kind != value.Number {
			return nil, fmt.Errorf("sum needs numbers, and element %d is %s", i, value.Describe(element))
		}
		var err error
		if total, err = add.apply(total, element); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func mean(args ...any) (any, error) {
	var numbers []any
	for _, arg := range args {
		if isList(arg) {
			numbers = append(numbers, elements(arg)...)
		} else {
			numbers = append(numbers, arg)
		}
	}
	if len(numbers) == 0 {
		return nil, errors.New("mean needs at least one number")
	}
	total, err := sum(numbers)
	if err != nil {
		return nil, fmt.Errorf("mean: %w", err)
	}
	return div.apply(total, len(numbers))
}

func toWhole(name string, cut func(float64) float64) function {
	return func(args ...any) (any, error) {
		if ratio(args[0]) == nil {
			return nil, fmt.Errorf("%s needs a number, not %s", name, value.Describe(args[0]))
		} else if f, isFloat := args[0].(float64); isFloat {
			return fromRatio(ratio(cut(f)), true), nil
		}
		return args[0], nil
	}
}

// round takes a number of decimals too, and rounds a half away from zero as a spreadsheet does.
func round(args ...any) (any, error) {
	number, decimals := ratio(args[0]), 0
	if number == nil {
		return nil, fmt.Errorf("round needs a number, not %s", value.Describe(args[0]))
	}
	if len(args) == 2 {
		decimals = args[1].(int)
	}
	if decimals < -18 || decimals > 18 {
		return nil, fmt.Errorf("round cannot keep %d decimals", decimals)
	}
	scale, _ := new(big.Rat).SetString(fmt.Sprint("1e", decimals))
	number.SetString(number.Mul(number, scale).FloatString(0))
	return value.ParseJSON([]byte(number.Quo(number, scale).FloatString(max(decimals, 0))))
}

func commas(args ...any) (any, error) {
	if ratio(args[0]) == nil {
		return nil, fmt.Errorf("commas needs a number, not %s", value.Describe(args[0]))
	}
	text, err := value.Text(args[0])
	for at := strings.IndexAny(text+".", ".e") - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text, err
}

func join(args ...any) (any, error) {
	list, separator := elements(args[0]), ""
	if len(args) == 2 {
		separator = args[1].(string)
	}
	texts, size := make([]string, len(list)), -len(separator)
	for i, element := range list {
		var err error
		if texts[i], err = value.Text(element); err != nil {
			return nil, err
		}
		if size += len(separator) + len(texts[i]); size > MaxText {
			return nil, ErrTextTooLong
		}
	}
	return strings.Join(texts, separator), nil
}

func split(args ...any) (any, error) {
	text, separator := args[1].(string), args[2].(string)
	if len(text) >= maxElements && strings.Count(text, separator) >= maxElements {
		return nil, errListTooLong
	} else if args[0] == "splitAfter" {
		return strings.SplitAfter(text, separator), nil
	}
	return strings.Split(text, separator), nil
}

func withinMaxText(text string, err error) (any, error) {
	if len(text) > MaxText {
		return nil, ErrTextTooLong
	}
	return text, err
}

func toJSON(args ...any) (any, error) {
	data, err := value.AppendJSON(nil, args[0])
	return withinMaxText(string(data), err)
}

func uniq(args ...any) (any, error) {
	seen, distinct := map[string]bool{}, []any{}
	for _, element := range elements(args[0]) {
		key, err := value.AppendJSON(nil, element)
		if err != nil {
			return nil, err
		}
		if !seen[string(key)] {
			seen[string(key)] = true
			distinct = append(distinct, element)
		}
	}
	return distinct, nil
}

func typeName(args ...any) any {
	if _, ok := args[0].(value.Map); ok {
		return "map"
	}
	return builtin.Type(args[0])
}

func characterIndex(search func(text, part string) int) function {
	return func(args ...any) (any, error) {
		text := args[0].(string)
		if at := search(text, args[1].(string)); at >= 0 {
			return utf8.RuneCountInString(text[:at]), nil
		}
		return -1, nil
	}
}
