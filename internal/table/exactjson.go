package table

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
	"ax/engine/failure"
)

// ParseJSON reads one JSON value after another. They are values, except that
// a number other than an int is a [json.Number], so that it keeps every digit.
func ParseJSON(ctx context.Context, content string) ([]any, error) {
	p := jsonParser{ctx: ctx, tokens: jsontext.NewDecoder(strings.NewReader(content), jsontext.AllowDuplicateNames(true))}
	var values []any
	for {
		v, err := p.value()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line := strings.Count(content[:min(int(syntax.ByteOffset), len(content))], "\n") + 1
			return nil, failure.New(failure.Input, "line %d: not valid JSON: %v", line, syntax.Err)
		}
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}

type jsonParser struct {
	ctx    context.Context
	tokens *jsontext.Decoder
	keys   *value.Keys // of the last map, for the next to share
	names  []string
}

func (p *jsonParser) value() (any, error) {
	token, err := p.tokens.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case 't', 'f':
		return token.Bool(), nil
	case '"':
		return token.String(), nil
	case '0':
		text := token.String()
		if n, err := strconv.Atoi(text); err == nil {
			return n, nil
		}
		return json.Number(text), nil
	case '[':
		list := []any{}
		for p.tokens.PeekKind() != ']' {
			element, err := p.value()
			if err != nil {
				return nil, err
			}
			list = append(list, element)
		}
		_, err = p.tokens.ReadToken()
		return list, err
	case '{':
		return p.object()
	}
	return nil, nil
}

func (p *jsonParser) object() (any, error) {
	var b value.Builder
	for p.tokens.PeekKind() != '}' {
		token, err := p.tokens.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		v, err := p.value()
		if err != nil {
			return nil, err
		}
		b.Set(name, v)
	}
	if _, err := p.tokens.ReadToken(); err != nil {
		return nil, err
	}
	m := b.Map()
	if p.keys == nil || !slices.Equal(m.Keys(), p.names) {
		p.keys, p.names = value.NewKeys(m.Keys()...), m.Keys()
	}
	return p.keys.Map(m.Values()...), p.ctx.Err()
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
