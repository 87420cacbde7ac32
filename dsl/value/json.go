package value

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The stored form is JSON in which a float always has a point or an exponent,
// and what JSON lacks is an object with one of these keys. A key of the user's
// that starts with $ gets a second one.
const (
	tagBytes      = "$bytes"
	tagRawText    = "$text" // a string that is not UTF-8
	tagTime       = "$time"
	tagDuration   = "$duration"
	tagFloat      = "$float" // NaN and the infinities
	tagUnreadable = "$unreadable"
)

// AppendJSON appends v as plain JSON, in which dates are text.
func AppendJSON(dst []byte, v any) ([]byte, error) {
	if err := checkWritable(v); err != nil {
		return dst, err
	}
	e := encoder{out: dst}
	e.value(v)
	return e.out, e.err
}

// Encode appends v in the stored form, which [Decode] reads back exactly.
func Encode(dst []byte, v any) []byte {
	e := encoder{out: dst, exact: true}
	e.value(v)
	return e.out
}

// ParseJSON reads plain JSON. Whole numbers become ints, and maps keep their order.
func ParseJSON(data []byte) (any, error) { return parse(data, false) }

// Decode reads what [Encode] wrote.
func Decode(data []byte) (any, error) { return parse(data, true) }

// ReadJSON reads the next value, in which a number other than an int is a [json.Number], with every digit.
// A map shares its keys with the value before it, if they are the same.
func ReadJSON(tokens *jsontext.Decoder, before any) (any, error) {
	return (&decoder{tokens: tokens, keepDigits: true}).value(before)
}

// MarshalJSON implements json.Marshaler.
func (m Map) MarshalJSON() ([]byte, error) { return AppendJSON(nil, m) }

// UnmarshalJSON implements json.Unmarshaler.
func (m *Map) UnmarshalJSON(data []byte) error {
	v, err := ParseJSON(data)
	if err != nil || v == nil {
		return err
	}
	parsed, ok := v.(Map)
	if !ok {
		return fmt.Errorf("expected a JSON object, got %s", Describe(v))
	}
	*m = parsed
	return nil
}

type encoder struct {
	out   []byte
	exact bool
	err   error
}

func (e *encoder) value(v any) {
	switch v := v.(type) {
	case nil:
		e.out = append(e.out, "null"...)
	case bool:
		e.out = strconv.AppendBool(e.out, v)
	case int:
		e.out = strconv.AppendInt(e.out, int64(v), 10)
	case float64:
		e.float(v)
	case string:
		if utf8.ValidString(v) {
			e.out = appendQuoted(e.out, v)
		} else if e.exact {
			e.tagged(tagRawText, base64.StdEncoding.EncodeToString([]byte(v)))
		} else {
			e.quote(v)
		}
	case []byte:
		e.tagged(tagBytes, base64.StdEncoding.EncodeToString(v))
	case time.Time:
		if e.exact {
			e.tagged(tagTime, v.Format(time.RFC3339Nano))
		} else {
			e.quote(timeText(v))
		}
	case time.Duration:
		e.tagged(tagDuration, v.String())
	case Unreadable:
		e.tagged(tagUnreadable, v.Reason)
		e.err = errors.New(v.Reason)
	case []any:
		e.out = append(e.out, '[')
		for i, element := range v {
			e.comma(i)
			e.value(element)
		}
		e.out = append(e.out, ']')
	case Map:
		e.object(v)
	default:
		e.value(From(v))
	}
}

func (e *encoder) object(m Map) {
	e.out = append(e.out, '{')
	for i, name := range m.Keys() {
		e.comma(i)
		if e.exact && strings.HasPrefix(name, "$") {
			name = "$" + name
		}
		e.quote(name)
		e.out = append(e.out, ':')
		e.value(m.values[i])
	}
	e.out = append(e.out, '}')
}

func (e *encoder) comma(index int) {
	if index > 0 {
		e.out = append(e.out, ',')
	}
}

func (e *encoder) float(f float64) {
	text := floatText(f)
	if math.IsNaN(f) || math.IsInf(f, 0) {
		e.tagged(tagFloat, text)
		return
	}
	e.out = append(e.out, text...)
	if e.exact && !strings.ContainsAny(text, ".e") {
		e.out = append(e.out, ".0"...)
	}
}

func (e *encoder) quote(text string) {
	if utf8.ValidString(text) {
		e.out = appendQuoted(e.out, text)
		return
	}
	// The only error is invalid UTF-8, which is then written as U+FFFD.
	e.out, _ = jsontext.AppendQuote(e.out, text)
}

func (e *encoder) tagged(tag, text string) {
	if !e.exact {
		e.quote(text)
		return
	}
	e.out = append(append(append(e.out, `{"`...), tag...), `":`...)
	e.quote(text)
	e.out = append(e.out, '}')
}

type decoder struct {
	tokens            *jsontext.Decoder
	exact, keepDigits bool
}

func parse(data []byte, exact bool) (any, error) {
	d := decoder{tokens: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), exact: exact}
	v, err := d.value(nil)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: it is empty")
	}
	if err != nil {
		return nil, errors.New("not valid JSON: " + strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("not valid JSON: more text follows the value")
	}
	return v, nil
}

// value reads one value. A map shares its keys with sibling when they are the same.
func (d *decoder) value(sibling any) (any, error) {
	token, err := d.tokens.ReadToken()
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
		if d.keepDigits {
			return json.Number(text), nil
		}
		return strconv.ParseFloat(text, 64)
	case '[':
		list := []any{}
		var element any
		for d.tokens.PeekKind() != ']' {
			if element, err = d.value(element); err != nil {
				return nil, err
			}
			list = append(list, element)
		}
		_, err = d.tokens.ReadToken()
		return list, err
	case '{':
		previous, _ := sibling.(Map)
		return d.object(previous)
	}
	return nil, nil
}

func (d *decoder) object(sibling Map) (any, error) {
	var b Builder
	tag := ""
	for d.tokens.PeekKind() != '}' {
		token, err := d.tokens.ReadToken()
		if err != nil {
			return nil, err
		}
		name := token.String()
		if d.exact && strings.HasPrefix(name, "$$") {
			name = name[1:]
		} else if d.exact && strings.HasPrefix(name, "$") {
			tag = name
		}
		v, err := d.value(nil)
		if err != nil {
			return nil, err
		}
		b.Set(name, v)
	}
	if _, err := d.tokens.ReadToken(); err != nil {
		return nil, err
	}
	m := b.Map()
	if tag != "" {
		return untag(tag, Field[string](m, tag))
	}
	if slices.Equal(m.Keys(), sibling.Keys()) {
		m.keys = sibling.keys
	}
	return m, nil
}

func untag(tag, text string) (any, error) {
	switch tag {
	case tagBytes:
		return base64.StdEncoding.DecodeString(text)
	case tagRawText:
		raw, err := base64.StdEncoding.DecodeString(text)
		return string(raw), err
	case tagTime:
		t, err := time.Parse(time.RFC3339Nano, text)
		return portable(t), err
	case tagDuration:
		return time.ParseDuration(text)
	case tagFloat:
		return strconv.ParseFloat(text, 64)
	case tagUnreadable:
		return Unreadable{text}, nil
	}
	return nil, fmt.Errorf("unknown tag %s", tag)
}
