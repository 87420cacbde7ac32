package expression

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ax/dsl/value"
)

// world has one name, x, of which the checker knows nothing: so these tests see what happens at run time.
type world struct{}

var x = value.MapOf(
	"b", 1, "a", nil, "text", "한글 text", "big", value.Unreadable{Reason: "too large"},
	"rows", []any{value.MapOf("k", "p", "n", 0.1), value.MapOf("k", "o", "n", 0.2)},
)

func (world) Names() []string { return []string{"x", "env"} }

func (world) Type(name string, _ Use) (*value.Type, error) {
	if name != "x" {
		return nil, fmt.Errorf("unknown name %q", name)
	}
	return value.AnyType, nil
}
func (world) EntryType(string, string, Use) (*value.Type, error) { return value.StringType, nil }
func (world) Value(string) any                                   { return x }
func (world) Entry(_, key string) (any, bool, error) {
	if key == "SET" {
		return "yes", true, nil
	}
	return nil, false, nil
}
func (world) Now() (time.Time, error) { return time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC), nil }

// evaluate gives the result in its stored form, which tells 2 from 2.0, or the error after "error: ".
func evaluate(text string) string {
	parsed, fault := Parse(text)
	if fault != nil {
		return "error: " + fault.Message
	}
	if _, faults := parsed.Check(world{}); len(faults) > 0 {
		return "error: " + faults[0].Message
	}
	v, err := parsed.Eval(world{})
	if err != nil {
		return "error: " + err.Error()
	}
	return string(value.Encode(nil, v))
}

var cases = [][2]string{
	{`x.missing != 1`, `error: x has no field "missing"`},
	{`x.a.deeper`, `error: x.a is nil`},
	{`x.rows[2]`, `error: x.rows has 2 elements`},
	{`map(x.rows, .m)`, `error: # has no field "m"`},
	{`x.big`, `error: too large`},
	{`x.big ?? ""`, `error: too large`},
	{`toJSON(x)`, `error: too large`},
	{`env.UNSET`, `error: env.UNSET is not set`},
	{`x.text && true`, `error: expected true or false`},
	{`all(x.a, # > 0)`, `error: all needs a list`},
	{`x.b / 0`, `error: division by zero`},
	{`9223372036854775807 + x.b`, `error: 9223372036854775807 + 1 is too large`},
	{`x.b + x.text`, `error: invalid operation`},
	{`1..1000000000`, `error: the expression makes more than`},
	{`reduce(1..15, [#acc, #acc], 1..1000)`, `error: the list would pass the limit`},
	{`reduce(1..60, ({a: #acc, b: #acc}), repeat("x", 100000))`, `error: the value would pass the limit of 1 GB`},
	{`reduce(1..2000, [#acc], 0)`, `error: the value would pass the limit of 1000 levels`},
	{`let s = repeat("x", 1000000); map(1..2000, s)`, `error: the value would pass the limit of 1 GB`},
	{`join(1..1000, repeat("x", 1000000))`, `error: the text would pass the limit`},
	{`let s = repeat("x", 1000000); sortBy(1..2000, s)`, `error: the value would pass the limit of 1 GB`},
	{`split(join(1..22, repeat("x", 1000000)), "")`, `error: the list would pass the limit`},
	{`[split("a,b,c", ",", 2), splitAfter("a,b", ",")]`, `[["a","b,c"],["a,","b"]]`},
	{`x.Len()`, `error: any value has no method`},
	{`x.b = 1`, `error: compare with ==`},

	{`[x?.missing, x.missing?.deeper.still, x.a.b ?? 2, x.rows[9] ?? 3, env.UNSET ?? 4, get(x, "no")]`, `[null,null,2,3,4,null]`},
	{`["SET" in env, "UNSET" in env, "a" in x, 2.0 in 1..3, 5 not in [1]]`, `[true,false,true,true,true]`},
	{`keys({z: 1, a: 2})`, `["z","a"]`},
	{`merge({a: 1, b: 2}, fromPairs([["a", 3]]))`, `{"a":3,"b":2}`},
	{`{a: 1, b: [2]} == {b: [2.0], a: 1}`, `true`},
	{`keys(groupBy(x.rows, .k))`, `["o","p"]`},
	{`map(sortBy(x.rows, .k), .k) | join("+")`, `"o+p"`},
	{`uniq([{a: 1}, {a: 1}, 2])`, `[{"a":1},2]`},
	{`[x.b + 1, 7 / 2, 7 % 2, int("06"), fromJSON("[1, 1.5]")]`, `[2,3.5,1,6,[1,1.5]]`},
	{`[sum(x.rows, .n), 100.1 - 100, 1.1 * 3, round(2.675, 2), round(-2.5), round(1250, -2)]`, `[0.3,0.1,3.3,2.68,-3,1300]`},
	{`[len(x.text), x.text[:2], x.text[-1], indexOf(x.text, "text")]`, `[7,"한글","t",3]`},
	{`map([1280000, -123456.5, 999, -100], commas(#))`, `["1,280,000","-123,456.5","999","-100"]`},
	{`[floor(7 / 2) % 2, take([1, 2, 3], ceil(3 / 2)), "abcd"[:4 / 2], floor(-0.5)]`, `[1,[1,2],"ab",-1]`},
	{`[10 ** 18 + 1, 1.1 ** 2, 4 ^ 0.5, mean([0.1, 0.2]), mean(1, 3)]`, `[1000000000000000001,1.21,2.0,0.15,2]`},
	{`mean([])`, `error: mean needs at least one number`},
	{`split("a,b", ",")[1]`, `"b"`},
	{`string(now() - duration("1d"))`, `"2026-02-28T09:30:00Z"`},
	{`[now().Format("2006-01"), now().Month(), date("2026. 3. 1.") == "2026-03-01"]`, `["2026-03",3,true]`},
	{`let y = x.b; y > 0 ? "p" : "n"`, `"p"`},
}

func TestEvaluate(t *testing.T) {
	for _, c := range cases {
		if got := evaluate(c[0]); got != c[1] && (!strings.HasPrefix(c[1], "error: ") || !strings.HasPrefix(got, c[1])) {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestMoneyAddsUpExactly(t *testing.T) {
	money := func(cents int) string { return fmt.Sprintf("%d.%02d", cents/100, cents%100) }
	rapid.Check(t, func(t *rapid.T) {
		var amounts []string
		total := 0
		for _, cents := range rapid.SliceOfN(rapid.IntRange(0, 1e11), 1, 50).Draw(t, "cents") {
			amounts, total = append(amounts, money(cents)), total+cents
		}
		if text := fmt.Sprintf("sum([%s]) == %s", strings.Join(amounts, ", "), money(total)); evaluate(text) != "true" {
			t.Fatal(text)
		}
	})
}

func FuzzEvaluate(f *testing.F) {
	for _, c := range cases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if first, second := evaluate(text), evaluate(text); first != second {
			t.Errorf("%s gave %s and then %s", text, first, second)
		}
	})
}
