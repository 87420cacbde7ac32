package system

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

const httpTool, webFetch, download = "http_tool", "web_fetch", "download"

func (s *Session) webTools() []*tools.Tool {
	list := []*tools.Tool{
		tools.New(spec(httpTool, tools.Network, "Send an HTTP request to an API."), s.send),
		tools.New(spec(webFetch, tools.Network, "Read a web page, or a document at a URL, as text."), s.fetch),
		tools.New(spec(download, tools.Network, "Save a URL to a file."), s.download),
	}
	// None has an EffectOf that makes a GET a read, which would run unasked: a URL carries data out.
	for _, tool := range list {
		tool.Subject = hostOf
	}
	return list
}

type httpArgs struct {
	URL     string            `json:"url"`
	Method  string            `json:"method,omitempty" doc:"GET, or POST if there is a body"`
	Headers map[string]string `json:"headers,omitempty"`
	Query   value.Map         `json:"query,omitempty"`
	JSON    any               `json:"json,omitempty" doc:"A body to send as JSON"`
	Form    value.Map         `json:"form,omitempty" doc:"A body to send as a form"`
	Body    string            `json:"body,omitempty"`
	Timeout time.Duration     `json:"timeout" default:"60s"`
}

type httpResult struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers" doc:"By lower-case name"`
	Text    string            `json:"text"`
	Data    any               `json:"data" doc:"The body as a value, if it is JSON"`
}

// encodeFields repeats a list's name for each of its elements.
func encodeFields(fields value.Map) (string, error) {
	var pairs []string
	for name, given := range fields.All() {
		list, isList := given.([]any)
		if !isList && given != nil {
			list = []any{given}
		}
		for _, v := range list {
			spelled, err := value.Text(v)
			if err != nil {
				return "", err
			}
			pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(spelled))
		}
	}
	return strings.Join(pairs, "&"), nil
}

func (a httpArgs) content() (body []byte, kind string, err error) {
	switch hasJSON, hasForm := a.JSON != nil, a.Form.Len() > 0; {
	case hasJSON && hasForm, (hasJSON || hasForm) && a.Body != "":
		return nil, "", failure.New(failure.Input, "give only one of json, form and body")
	case hasForm:
		form, err := encodeFields(a.Form)
		return []byte(form), "application/x-www-form-urlencoded", err
	case hasJSON:
		body, err = value.AppendJSON(nil, a.JSON)
		return body, "application/json", err
	}
	return []byte(a.Body), "text/plain; charset=utf-8", nil
}

func (a httpArgs) request() (r request, err error) {
	r = request{tool: httpTool, method: http.MethodGet, headers: a.Headers, timeout: a.Timeout}
	var kind string
	if r.body, kind, err = a.content(); len(r.body) > 0 {
		r.method, r.defaults = http.MethodPost, map[string]string{"Content-Type": kind}
	}
	r.method = cmp.Or(strings.ToUpper(a.Method), r.method)
	address, urlErr := parseURL(a.URL)
	query, queryErr := encodeFields(a.Query)
	if err = cmp.Or(err, urlErr, queryErr); err != nil {
		return r, err
	}
	if address.RawQuery != "" && query != "" {
		query = "&" + query
	}
	address.RawQuery += query
	r.url = address.String()
	return r, nil
}

func (s *Session) send(ctx context.Context, call *tools.Call, args httpArgs) (result *httpResult, err error) {
	r, err := args.request()
	if err != nil {
		return nil, err
	}
	err = s.exchange(ctx, call, r, func(response *http.Response) error {
		result = &httpResult{Status: response.StatusCode, Headers: map[string]string{}}
		for name, values := range response.Header {
			result.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
		}
		data, err := readBody(response)
		if err == nil {
			result.Text, err = decodeBody(response, data)
		}
		if parsed, err := value.ParseJSON([]byte(result.Text)); err == nil {
			result.Data = parsed
		}
		return cmp.Or(statusFailure(response, result.Text), err)
	})
	return result, err
}

type downloadArgs struct {
	URL     string            `json:"url"`
	Path    string            `json:"path" path:"write"`
	Headers map[string]string `json:"headers,omitempty"`
	SHA256  string            `json:"sha256,omitempty" doc:"The hash that it must have"`
	MaxMB   int               `json:"max_mb" default:"2048"`
	Timeout time.Duration     `json:"timeout" default:"30m"`
}

type downloadResult struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

func (s *Session) download(ctx context.Context, call *tools.Call, args downloadArgs) (*downloadResult, error) {
	limit := int64(min(max(0, args.MaxMB), 1<<30)) << 20
	tooLarge := failure.New(failure.Limit, "the file is larger than %d MB: raise max_mb if that is expected", args.MaxMB)
	result := &downloadResult{Path: call.Rel(args.Path)}
	// Asked for in no encoding, a .gz is not unpacked on the way.
	r := request{tool: download, method: http.MethodGet, url: args.URL, headers: args.Headers, defaults: map[string]string{"Accept-Encoding": "identity"}, timeout: args.Timeout}
	err := s.exchange(ctx, call, r, func(response *http.Response) error {
		switch {
		case response.StatusCode >= http.StatusMultipleChoices:
			return cmp.Or(statusFailure(response, ""), fmt.Errorf("the server answered %s, with no file", response.Status))
		case response.ContentLength > limit:
			return tooLarge
		}
		return call.WriteFile(args.Path, func(file io.Writer) (err error) {
			hash := sha256.New()
			result.Bytes, err = io.CopyBuffer(io.MultiWriter(file, hash), io.LimitReader(response.Body, limit+1), make([]byte, 256<<10))
			switch result.SHA256 = hex.EncodeToString(hash.Sum(nil)); {
			case err != nil:
				return err
			case result.Bytes > limit:
				return tooLarge
			case args.SHA256 != "" && !strings.EqualFold(args.SHA256, result.SHA256):
				return fmt.Errorf("the file's SHA-256 is %s, not %s, so it was not saved", result.SHA256, args.SHA256)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}
