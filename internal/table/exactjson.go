package table

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/ctxio"
)

// ParseJSON reads one JSON value after another. They are values, except that
// a number other than an int is a [json.Number], so that it keeps every digit.
func ParseJSON(ctx context.Context, content string) ([]any, error) {
	tokens := jsontext.NewDecoder(ctxio.Reader(ctx, strings.NewReader(content)), jsontext.AllowDuplicateNames(true))
	var values []any
	var before any
	for {
		v, err := value.ReadJSON(tokens, before)
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line := strings.Count(content[:min(int(syntax.ByteOffset), len(content))], "\n") + 1
			return nil, failure.New(failure.Input, "line %d: not valid JSON: %v", line, syntax.Err)
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		values, before = append(values, v), v
	}
}

// Plain turns what [ParseJSON] gave into a value. A number that a float64 would change becomes text.
func Plain(v any) any {
	switch v := v.(type) {
	case json.Number:
		f, err := v.Float64()
		digits, _, _ := strings.Cut(strings.ToLower(string(v)), "e")
		// 17 digits are all that a program prints of a float64.
		if err != nil || !strings.ContainsAny(string(v), ".eE") || len(strings.Trim(strings.Replace(digits, ".", "", 1), "-0")) > 17 {
			return string(v)
		}
		return f
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = Plain(element)
		}
		return list
	case value.Map:
		return value.NewKeys(v.Keys()...).Map(Plain(v.Values()).([]any)...)
	}
	return v
}
