package data

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"net/url"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"ax/internal/lazy"
	"ax/internal/text"
	"ax/tools"
)

const mostEncodedBytes = 64 << 20

type encodeArgs struct {
	Format   string `json:"format" enum:"base64,base64url,hex,url,html,unicode,plain" doc:"plain only changes the encoding"`
	Decode   bool   `json:"decode,omitempty"`
	Text     string `json:"text,omitempty"`
	Path     string `json:"path,omitempty" path:"read"`
	Encoding string `json:"encoding,omitempty" doc:"of the text's bytes, such as cp949"`
	Output   string `json:"output,omitempty" path:"write"`
}

type encodeResult struct {
	Text  *string `json:"text,omitempty"`
	Path  string  `json:"path,omitempty"`
	Bytes int     `json:"bytes"`
}

func encode(ctx context.Context, call *tools.Call, args encodeArgs) (*encodeResult, error) {
	if args.Path != "" && args.Text != "" {
		return nil, invalid("give either path or text")
	}
	_, encoding, err := text.DecodeAs(nil, args.Encoding)
	if err != nil {
		return nil, invalid("%v", err)
	}
	data, ofBytes := []byte(args.Text), args.Format != "html" && args.Format != "unicode" && args.Format != "plain"
	if args.Path != "" {
		if data, err = call.ReadFile(args.Path, mostEncodedBytes); err == nil && (args.Decode || !ofBytes) {
			args.Text, _, err = text.Decode(data)
			data, err = []byte(args.Text), inFile(call, args.Path, err)
		}
	} else if ofBytes && !args.Decode {
		data, err = encoding.Encode(args.Text)
	}
	if err != nil {
		return nil, err
	}
	if !args.Decode {
		data = []byte(escape(args.Format, data))
	} else if data, err = unescape(args.Format, args.Text); err != nil {
		return nil, invalid("the text is not valid %s: %v", args.Format, err)
	}
	if args.Output != "" {
		if !ofBytes {
			data, err = encoding.Encode(string(data))
		}
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = call.WriteFile(args.Output, writing(data))
		}
		if err != nil {
			return nil, err
		}
		return &encodeResult{Path: call.Rel(args.Output), Bytes: len(data)}, nil
	}
	result := string(data)
	if args.Decode && ofBytes {
		if result, _, err = text.DecodeAs(data, args.Encoding); err != nil {
			return nil, fmt.Errorf("what was decoded is not text, so give output to save it: %w", err)
		}
	}
	return &encodeResult{Text: &result, Bytes: len(data)}, nil
}

func escape(format string, data []byte) string {
	switch format {
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data)
	case "hex":
		return hex.EncodeToString(data)
	case "url":
		return strings.ReplaceAll(url.QueryEscape(string(data)), "+", "%20") // right in a path too
	case "html":
		return html.EscapeString(string(data))
	case "unicode":
		var escaped []byte
		for _, unit := range utf16.Encode([]rune(string(data))) {
			if unit < 0x80 && unit != '\\' {
				escaped = append(escaped, byte(unit))
			} else {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		}
		return string(escaped)
	}
	return string(data)
}

var unicodeEscapes = lazy.Regexp(`(\\u[[:xdigit:]]{4})+`)

func unescape(format, escaped string) (data []byte, err error) {
	switch format {
	case "base64", "base64url":
		if _, payload, isURL := strings.Cut(escaped, ";base64,"); isURL {
			escaped = payload
		}
		packed := strings.NewReplacer("-", "+", "_", "/").Replace(strings.Join(strings.Fields(escaped), ""))
		return base64.RawStdEncoding.DecodeString(strings.TrimRight(packed, "="))
	case "hex":
		return hex.DecodeString(strings.NewReplacer("0x", "", ":", "").Replace(strings.Join(strings.Fields(escaped), "")))
	case "url":
		escaped, err = url.QueryUnescape(escaped)
	case "html":
		escaped = html.UnescapeString(escaped)
	case "unicode":
		escaped = unicodeEscapes().ReplaceAllStringFunc(escaped, func(run string) string {
			letters, fault := jsontext.AppendUnquote(nil, `"`+run+`"`)
			if fault != nil {
				err = fault
			}
			return string(letters)
		})
	}
	return []byte(escaped), err
}
