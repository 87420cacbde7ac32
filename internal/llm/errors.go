package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
)

const (
	longestQuote = 400
	mostListed   = 20
	longestWait  = 24 * time.Hour
)

// Refusal is an answer, but not the one that was asked for.
type Refusal struct {
	Status  int    // 200 if it came inside a successful response
	Text    string // the server's own words
	Failure *failure.Error

	midStream bool
}

func (r *Refusal) Error() string { return r.Failure.Message }
func (r *Refusal) Unwrap() error { return r.Failure }

// NoSuchModel reports whether err is a server's way of saying that it lacks the model.
func NoSuchModel(err error) bool {
	r, ok := errors.AsType[*Refusal](err)
	if !ok || r.Status != http.StatusNotFound && r.Status != http.StatusBadRequest {
		return false
	}
	text := strings.ToLower(r.Text)
	return strings.Contains(text, "model") && ContainsAny(text, "not found", "not exist", "invalid model") ||
		r.Status == http.StatusNotFound && strings.HasPrefix(text, "model: ")
}

// Rejects reports whether err is a server turning a request down, before any reply, in words that hold one of the phrases.
func Rejects(err error, phrases ...string) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && r.Status != http.StatusOK && !r.midStream && (r.Failure.Kind == failure.Model || r.Failure.Kind == failure.Overflow) &&
		ContainsAny(strings.ToLower(r.Text), phrases...)
}

// noToolSupport is what vLLM and llama.cpp say without their flags, and Ollama of a model.
var noToolSupport = []string{"--enable-auto-tool-choice", "--tool-call-parser", "--jinja", "does not support tools"}

// RejectsTools reports whether err is a server's way of saying that it takes no tools.
func RejectsTools(err error) bool { return Rejects(err, noToolSupport...) }

// symptoms sort an error by its text, where its status would mislead. The first match wins.
var symptoms = []struct {
	phrases []string
	kind    failure.Kind
	advice  string
}{
	// These are about one generation, and the next may be better. They quote it, so they go first.
	{[]string{"error parsing tool call", "xml syntax error", "failed to parse input at pos"}, failure.Unavailable, ""},
	{[]string{
		"maximum context length", "exceeds the available context size", "exceed_context_size", "greater than the context length",
		"longer than the context length", "exceeds the context length", "exceeds the context window", "context_length_exceeded",
		"prompt is too long", "request_too_large", "exceeds the maximum number of tokens", "longer than the maximum model length",
		"context length is only", "longer than the model's context length", "exceed context limit",
		"max_tokens must be at least 1",   // vLLM took the prompt from the window, and had nothing left
		"no user query found in messages", // Ollama dropped the task to make room
	}, failure.Overflow, "The request does not fit the model's window: send less, or use a larger context"},
	{noToolSupport, failure.Model, ""},
	{[]string{"image input is not supported", "is not a multimodal model"}, failure.Model, "Choose a model that reads images"},
	{[]string{"requires more system memory"}, failure.Model, "Choose a smaller model, or lower the provider's context"},
	{[]string{"insufficient_quota", "billing_error", "enforced_spend_limit_reached", "credit balance is too low"}, failure.Model, "Check the account's billing"},
	{[]string{"perdayper"}, failure.Model, "The day's quota is used up"}, // as in GenerateRequestsPerDayPerProjectPerModel
	{[]string{"api_key_invalid"}, failure.Model, "Check the provider's api_key"},
	// These are about the request, so it would fail again unchanged.
	{[]string{"failed to parse tool call arguments", "jinja exception", "invalid json schema"}, failure.Model, ""},
}

// Refusal classifies an error body. A status of 200 means that it came in mid-stream.
func (s *Server) Refusal(status int, body []byte) *Refusal {
	parsed, _ := value.ParseJSON(body)
	text, code := errorText(parsed)
	text = s.quote(cmp.Or(text, string(body), http.StatusText(status)))
	heading := fmt.Sprintf("answered %d", status)
	midStream := status == http.StatusOK
	if midStream {
		heading, status = "failed in mid-reply", cmp.Or(code, status)
	}
	kind, advice := classify(status, strings.ToLower(string(body)))
	message := fmt.Sprintf("%s %s: %s", s.Address(), heading, text)
	if advice != "" {
		message = strings.TrimSuffix(message, ".") + ". " + advice
	}
	return &Refusal{status, text, &failure.Error{Kind: kind, Message: message, RetryAfter: retryDelay(parsed)}, midStream}
}

func classify(status int, body string) (kind failure.Kind, advice string) {
	for _, symptom := range symptoms {
		if ContainsAny(body, symptom.phrases...) {
			return symptom.kind, symptom.advice
		}
	}
	switch {
	case status == http.StatusTooManyRequests:
		return failure.RateLimit, ""
	case status == http.StatusRequestEntityTooLarge:
		return failure.Overflow, "Send less"
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return failure.Model, "Check the provider's api_key"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return failure.Model, "Check the provider's kind and url"
	case status == http.StatusOK, status == http.StatusRequestTimeout, status == http.StatusConflict,
		status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		return failure.Unavailable, ""
	}
	return failure.Model, ""
}

// errorText finds the message, and any HTTP status, in the shapes that servers give their errors.
func errorText(body any) (text string, status int) {
	switch body := body.(type) {
	case string:
		return body, 0
	case []any:
		if len(body) > 0 {
			return errorText(body[0])
		}
	case value.Map:
		status = statusOfType(value.Field[string](body, "type"))
		if code := value.Field[int](body, "code"); code >= 400 && code < 600 {
			status = code
		}
		for _, name := range []string{"message", "error", "detail"} {
			if text, inner := errorText(body.Get(name)); text != "" {
				return text, cmp.Or(inner, status)
			}
		}
	}
	return "", status
}

// statusOfType is the status that an error would have had, had the stream not begun.
func statusOfType(name string) int {
	switch name {
	case "rate_limit_error":
		return http.StatusTooManyRequests
	case "invalid_request_error":
		return http.StatusBadRequest
	case "authentication_error", "permission_error":
		return http.StatusUnauthorized
	}
	return 0
}

// retryDelay finds the wait that Gemini asks for, which is in no header.
func retryDelay(body any) time.Duration {
	if list, ok := body.([]any); ok && len(list) > 0 {
		body = list[0]
	}
	object, _ := body.(value.Map)
	for _, v := range value.Field[[]any](value.Field[value.Map](object, "error"), "details") {
		detail, _ := v.(value.Map)
		if delay, err := time.ParseDuration(value.Field[string](detail, "retryDelay")); err == nil {
			return min(max(delay, 0), longestWait)
		}
	}
	return 0
}

// Foreign is the error for an answer in some other protocol, such as a proxy's log-in page.
func (s *Server) Foreign(answer []byte) error {
	text := s.quote(string(answer))
	return &Refusal{Status: http.StatusOK, Text: text, Failure: failure.New(failure.Model,
		"%s does not answer as this kind of model server does: check the provider's kind and url. It sent: %s", s.Address(), value.Shorten(text, 100))}
}

// CutShort is the error for a stream that ended before the reply did.
func (s *Server) CutShort() error {
	return failure.New(failure.Unavailable, "the reply from %s ended before it was complete", s.Address())
}

// quote makes a server's text one short line. Some servers repeat the key that they reject.
func (s *Server) quote(text string) string {
	if s.APIKey != "" {
		text = strings.ReplaceAll(text, s.APIKey, "***")
	}
	return value.Shorten(strings.Join(strings.Fields(text), " "), longestQuote)
}

func (s *Server) unreachable(ctx context.Context, err error) error {
	if known, ok := errors.AsType[*failure.Error](err); ok {
		return known // the client's own refusal to connect
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	dial, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case dial != nil && (dial.Op == "dial" || dial.Op == "proxyconnect"):
		return failure.New(failure.Model, "no model server answers at %s (%v). %s", s.Address(), dial.Err, s.IfAbsent)
	case untrusted:
		return failure.New(failure.Model, "the certificate of %s is not trusted (%v). Add its authority to this computer's trusted certificates", s.Address(), err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return failure.New(failure.Model, "%s speaks plain HTTP: write the provider's url with http://", s.Address())
	}
	return s.broken(ctx, err)
}

func retryAfter(header http.Header) time.Duration {
	text, seconds := header.Get("Retry-After"), 0.0
	if n, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = n / 1000
	} else if n, err := strconv.ParseFloat(text, 64); err == nil {
		seconds = n
	} else if date, err := http.ParseTime(text); err == nil {
		seconds = time.Until(date).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, longestWait.Seconds()) * float64(time.Second))
	}
	return 0
}

// List names models in a message.
func List(names []string) string {
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > mostListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
	}
	return strings.Join(names, ", ")
}

// ContainsAny reports whether text holds one of the phrases.
func ContainsAny(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
