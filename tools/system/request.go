package system

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"
	"golang.org/x/net/http/httpguts"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/network"
	"ax/internal/text"
	"ax/tools"
)

const (
	mostRedirects = 10
	bodyLimit     = 16 << 20
)

// request is what the web tools have in common.
type request struct {
	tool, method, url string
	headers           map[string]string
	defaults          map[string]string // headers that the caller's replace
	body              []byte
	timeout           time.Duration
}

func isRead(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

func parseURL(given string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(given))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, failure.New(failure.Input, "url must be a whole address that starts with http:// or https://, not %s", value.Describe(given))
	}
	// As a browser does, for a query typed with spaces or Hangul.
	var query strings.Builder
	for _, b := range []byte(parsed.RawQuery) {
		if b <= ' ' || b > '~' {
			fmt.Fprintf(&query, "%%%02X", b)
		} else {
			query.WriteByte(b)
		}
	}
	parsed.RawQuery = query.String()
	return parsed, nil
}

func hostOf(args value.Map) string {
	parsed, err := parseURL(value.Field[string](args, "url"))
	if err != nil {
		return "(no host)"
	}
	return network.HostName(parsed.Hostname())
}

func (r request) build(ctx context.Context) (*http.Request, error) {
	parsed, err := parseURL(r.url)
	if err != nil {
		return nil, err
	}
	built, err := http.NewRequestWithContext(ctx, r.method, parsed.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, failure.New(failure.Input, "%v", err)
	}
	for _, headers := range []map[string]string{{"User-Agent": "ax"}, r.defaults, r.headers} {
		for name, content := range headers {
			if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(content) {
				return nil, failure.New(failure.Input, "the header %q has a line break, or another character that no header may have", name)
			}
			built.Header.Set(name, content)
		}
	}
	if built.Header.Get("Host") != "" {
		return nil, failure.New(failure.Input, "the header Host cannot be set: it comes from url")
	}
	return built, nil
}

// exchange sends a request, and gives the response to read, whatever its status.
func (s *Session) exchange(ctx context.Context, call *tools.Call, r request, read func(*http.Response) error) error {
	ctx, cancel, err := within(ctx, r.timeout, "the request")
	if err != nil {
		return err
	}
	defer cancel()
	built, err := r.build(ctx)
	if err == nil && !isRead(r.method) {
		err = call.Touch()
	}
	if err != nil {
		return err
	}
	client := *call.Network.Client()
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error { return s.redirect(call, r, next, via) }
	response, err := client.Do(built)
	if err == nil {
		defer response.Body.Close()
		err = read(response)
	}
	return networkFailure(ctx, built.URL.Host, err)
}

func (s *Session) redirect(call *tools.Call, r request, next *http.Request, via []*http.Request) error {
	first, host := via[0].URL, network.HostName(next.URL.Hostname())
	if len(via) > mostRedirects {
		return fmt.Errorf("it redirects more than %d times", mostRedirects)
	}
	next.Header.Del("Referer") // a query may hold a key
	sameHost := host == network.HostName(first.Hostname())
	if !sameHost || next.URL.Port() != first.Port() || next.URL.Scheme != first.Scheme && first.Scheme == "https" {
		for name := range r.headers { // and so may any header
			next.Header.Del(name)
		}
	}
	switch {
	case sameHost:
		return nil
	case byModel(call):
		return failure.New(failure.Denied, "it redirects to another host, which takes a call of its own: %s", next.URL.Redacted())
	}
	return s.denied(next.Context(), call, r.tool, host)
}

// networkFailure words an error without the URL, whose query may hold a key.
func networkFailure(ctx context.Context, host string, err error) error {
	if err == nil || ctx.Err() == nil && !isTransport(err) {
		return err
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%s: %w", host, context.Cause(ctx))
	}
	if refusal, ok := errors.AsType[*failure.Error](err); ok {
		return refusal
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if isTransport(err) {
		return failure.New(failure.Unavailable, "the connection to %s failed: %v", host, err)
	}
	return fmt.Errorf("%s: %w", host, err)
}

func isTransport(err error) bool {
	_, ofURL := errors.AsType[*url.Error](err)
	_, ofSocket := errors.AsType[*net.OpError](err)
	return ofURL || ofSocket || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// statusFailure is nil for a success.
func statusFailure(response *http.Response, said string) error {
	if response.StatusCode < http.StatusBadRequest {
		return nil
	}
	failed := failure.New(failure.Tool, "%s answered %s", response.Request.URL.Host, response.Status)
	if said = strings.Join(strings.Fields(value.Shorten(said, 300)), " "); said != "" && said[0] != '<' {
		failed.Message += ": " + said
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests:
		failed.Kind = failure.RateLimit
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failed.Kind = failure.Unavailable
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
	failed.RetryAfter = time.Duration(seconds) * time.Second
	return failed
}

func readBody(response *http.Response) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(response.Body, bodyLimit+1))
	if len(data) > bodyLimit {
		return nil, failure.New(failure.Limit, "the response is larger than %d MB: save it with download", bodyLimit>>20)
	}
	return data, err
}

// decodeBody goes by the declared charset. Western, which servers declare unasked, counts as none.
func decodeBody(response *http.Response, data []byte) (string, error) {
	encoding, name, _ := charset.DetermineEncoding(data, response.Header.Get("Content-Type"))
	if name != "windows-1252" {
		decoded, err := encoding.NewDecoder().Bytes(data)
		return strings.TrimPrefix(string(decoded), "\uFEFF"), err
	}
	decoded, _, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("the response (%s) is not text: save it with download", cmp.Or(response.Header.Get("Content-Type"), "of no type"))
	}
	return decoded, nil
}
