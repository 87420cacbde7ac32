package value

import (
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func anyValue(t *rapid.T, depth int) any {
	kinds := 10
	if depth == 0 {
		kinds = 8
	}
	switch rapid.IntRange(0, kinds).Draw(t, "kind") {
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return rapid.Int().Draw(t, "int")
	case 3:
		return rapid.Float64().Draw(t, "float")
	case 4:
		return rapid.String().Draw(t, "text")
	case 5:
		return string(rapid.SliceOf(rapid.Byte()).Draw(t, "raw text"))
	case 6:
		return append([]byte{}, rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")...)
	case 7:
		zone := time.FixedZone("here", 1800*rapid.IntRange(-20, 20).Draw(t, "zone"))
		return From(time.Unix(0, rapid.Int64().Draw(t, "time")).In(zone))
	case 8:
		return time.Duration(rapid.Int64().Draw(t, "duration"))
	case 9:
		list := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			list = append(list, anyValue(t, depth-1))
		}
		return list
	case 10:
		var b Builder
		for range rapid.IntRange(0, 12).Draw(t, "size") {
			b.Set(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"$time", "$$", "$"})).Draw(t, "key"), anyValue(t, depth-1))
		}
		return b.Map()
	}
	return nil
}

// A result must be the same live and replayed: in content, in type and in order.
func TestStoredFormKeepsEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := anyValue(t, 3)
		stored := Encode(nil, v)
		back, err := Decode(stored)
		if err != nil || !Equal(v, back) || reflect.TypeOf(v) != reflect.TypeOf(back) || string(Encode(nil, back)) != string(stored) {
			t.Fatalf("%#v came back from %s as %#v, %v", v, stored, back, err)
		}
	})
}

func TestCoerceArguments(t *testing.T) {
	args := TypeFor[struct {
		Path  string        `json:"path" path:"read"`
		Limit int           `json:"limit" default:"10"`
		Names []string      `json:"names,omitempty" enum:"a,b"`
		Wait  time.Duration `json:"wait,omitempty"`
	}]()
	for given, want := range map[string]string{
		`{"path": 5}`: `{"path":"5","limit":10}`,
		`{"path": "p", "limit": "3", "names": "a", "wait": "1d"}`: `{"path":"p","limit":3,"names":["a"],"wait":"24h0m0s"}`,
		`{"path": "p", "limit": null, "names": "[\"b\"]"}`:        `{"path":"p","limit":10,"names":["b"]}`,
		`{"paht": "p", "limit": 1.5}`:                             `unknown name "paht" (did you mean "path"?); path is required; limit: expected a whole number, got the number 1.5`,
		`{"path": null, "names": ["c"]}`:                          `path: expected a path, got nil; names: item 1: the text "c" is not one of: a, b`,
	} {
		v, _ := ParseJSON([]byte(given))
		v, err := args.Coerce(v)
		got, _ := Text(v)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"a":[1,2.0,{"$time":"2026-03-01T00:00:00Z"}],"$$b":{"$bytes":"AA=="}}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Decode([]byte(text))
		if err != nil {
			return
		}
		if _, err := Decode(Encode(nil, v)); err != nil {
			t.Errorf("%s does not survive a second round: %v", text, err)
		}
	})
}
