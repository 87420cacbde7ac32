package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
	"ax/engine/failure"
)

// Limits of an exchange. The first token waits for the model to load and to
// read the prompt, which on a CPU takes minutes.
const (
	DefaultFirstToken = 15 * time.Minute
	DefaultIdle       = 2 * time.Minute
	MaxReplyBytes     = 16 << 20

	lookupTimeout = 30 * time.Second
	drainTimeout  = 250 * time.Millisecond
	maxErrorBytes = 64 << 10

	mostStaleConnections = 4
)

// Server is where a provider sends its requests.
type Server struct {
	Client     *http.Client
	URL        *url.URL // paths are added to it
	APIKey     string
	KeyHeader  string        // where the key goes; "" for a bearer token
	Header     http.Header   // sent with every request
	FirstToken time.Duration // 0 for [DefaultFirstToken]
	Idle       time.Duration // 0 for [DefaultIdle]
	IfAbsent   string        // what to do when nothing answers at URL
}

// Address is the URL, fit to show.
func (s *Server) Address() string { return s.URL.Redacted() }

// ParseURL reads a base URL as people write it: with or without the scheme, the usual path, or that of a chat.
func ParseURL(address, usualPath string) (*url.URL, error) {
	text := strings.TrimSpace(address)
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, failure.New(failure.Model, "%q is not a server's address: write the provider's url like http://127.0.0.1:8000%s", address, usualPath)
	}
	if u.Path = strings.TrimRight(u.Path, "/"); u.Path == "" {
		u.Path = usualPath
	}
	u.Path = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/chat/completions"), "/messages")
	return u, nil
}

// WithQuery is the server with one more parameter in its URL.
func (s *Server) WithQuery(name, setting string) *Server {
	server, address, query := *s, *s.URL, s.URL.Query()
	query.Set(name, setting)
	address.RawQuery, server.URL = query.Encode(), &address
	return &server
}

// Patient is for a server that sends nothing while the model writes a call or thinks in private.
func (s *Server) Patient(request *Request) *Server {
	server := *s
	if s.Idle == 0 && (len(request.Tools) > 0 || request.Model.Hosted && request.Model.Thinks) {
		server.Idle = cmp.Or(s.FirstToken, DefaultFirstToken)
	}
	return &server
}

// Unmarshal reads JSON from a server, which may have split a character between chunks.
func Unmarshal(data []byte, target any) error {
	return json.Unmarshal(data, target, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Get reads the JSON at path into target.
func (s *Server) Get(ctx context.Context, path string, target any) error {
	return s.lookUp(ctx, path, nil, target)
}

// Post sends a question, and reads the JSON answer into target.
func (s *Server) Post(ctx context.Context, path string, question value.Map, target any) error {
	return s.lookUp(ctx, path, net.Buffers{encode(question)}, target)
}

func (s *Server) lookUp(ctx context.Context, path string, body net.Buffers, target any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, lookupTimeout,
		failure.New(failure.Unavailable, "%s did not answer within %s", s.Address(), lookupTimeout))
	defer cancel()
	response, err := s.send(ctx, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes))
	if err != nil {
		return s.broken(ctx, err)
	}
	if Unmarshal(answer, target) != nil {
		return s.Foreign(answer)
	}
	return nil
}

// Stream posts body and passes each line of the answer to read, which adds to
// draft and reports whether the reply is over. Only a draft that grows holds
// off the timeouts: keep-alive lines do not.
func (s *Server) Stream(ctx context.Context, path string, body net.Buffers, draft *Draft, read func(line []byte) (bool, error)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	first, idle := cmp.Or(s.FirstToken, DefaultFirstToken), cmp.Or(s.Idle, DefaultIdle)
	watchdog := time.AfterFunc(first, func() {
		cancel(failure.New(failure.Unavailable, "%s sent no reply within %s; if the model is only slow, raise the provider's first_token_timeout", s.Address(), first))
	})
	defer func() { watchdog.Stop() }()

	response, err := s.send(ctx, path, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, MaxReplyBytes)
	for lines.Scan() {
		line, before := bytes.TrimSpace(lines.Bytes()), draft.size
		if len(line) == 0 {
			continue
		}
		over, err := read(line)
		switch {
		case err != nil && lines.Err() != nil: // the line was only the stump of one
			return s.broken(ctx, lines.Err())
		case err != nil:
			return err
		case draft.size > MaxReplyBytes:
			return s.broken(ctx, bufio.ErrTooLong)
		case over:
			// A connection is used again only if its answer was read to the end.
			watchdog.Reset(drainTimeout)
			_, _ = io.CopyN(io.Discard, response.Body, maxErrorBytes)
			return nil
		case draft.size > 0 && before == 0:
			watchdog.Stop()
			watchdog = time.AfterFunc(idle, func() {
				cancel(failure.New(failure.Unavailable, "the reply from %s stalled for %s; if the model is only slow, raise the provider's idle_timeout", s.Address(), idle))
			})
		case draft.size > before:
			watchdog.Reset(idle)
		}
	}
	if err := lines.Err(); err != nil {
		return s.broken(ctx, err)
	}
	return nil
}

// send returns a successful response, or a classified error. With no body it is a GET.
func (s *Server) send(ctx context.Context, path string, body net.Buffers) (*http.Response, error) {
	target := s.URL.JoinPath(path)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, failure.New(failure.Model, "%s is not a usable URL", target.Redacted())
	}
	if body != nil {
		request.Method = http.MethodPost
		request.Header.Set("Content-Type", "application/json")
		for _, part := range body {
			request.ContentLength += int64(len(part))
		}
		request.GetBody = func() (io.ReadCloser, error) {
			parts := slices.Clone(body) // reading consumes the list
			return io.NopCloser(&parts), nil
		}
	}
	maps.Copy(request.Header, s.Header)
	if s.APIKey != "" && s.KeyHeader != "" {
		request.Header.Set(s.KeyHeader, s.APIKey)
	} else if s.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+s.APIKey)
	}
	response, err := s.deliver(request)
	if err != nil {
		return nil, s.unreachable(ctx, err)
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		answer, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
		refusal := s.Refusal(response.StatusCode, answer)
		refusal.Failure.RetryAfter = cmp.Or(retryAfter(response.Header), refusal.Failure.RetryAfter)
		return nil, refusal
	}
	return response, nil
}

// deliver sends the request on another connection if a kept one turns out to be
// closed, as llama.cpp leaves it after every stream. net/http does so only for a GET.
func (s *Server) deliver(request *http.Request) (*http.Response, error) {
	client := *s.Client
	if s.KeyHeader != "" { // net/http would take such a header along to another host
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	for stale := 0; ; stale++ {
		var reused atomic.Bool
		attempt := request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
			GetConn: func(string) { reused.Store(false) },
			GotConn: func(c httptrace.GotConnInfo) { reused.Store(c.Reused) },
		}))
		if request.GetBody != nil {
			attempt.Body, _ = request.GetBody()
		}
		response, err := client.Do(attempt)
		if err == nil || !reused.Load() || request.Context().Err() != nil || stale == mostStaleConnections {
			return response, err
		}
	}
}

func (s *Server) broken(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, bufio.ErrTooLong):
		return failure.New(failure.Limit, "the reply from %s is over %d MB; set max_tokens", s.Address(), MaxReplyBytes>>20)
	}
	return failure.New(failure.Unavailable, "the connection to %s broke: %v", s.Address(), err)
}
