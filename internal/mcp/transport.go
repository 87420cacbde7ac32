package mcp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

const (
	messageLimit = 32 << 20
	logShown     = 600
	exitPatience = 500 * time.Millisecond
)

// wire is one way to a server.
type wire interface {
	transport() sdk.Transport
	// cause says what lies behind a broken exchange, or is nil if the wire is sound.
	cause() error
	// log is the end of what the server printed besides messages.
	log() string
	close()
}

// pipes is the wire to a program.
type pipes struct {
	service *shell.Service
	printed shell.Tail
	lines   *bufio.Scanner
	unread  []byte
	tooLong atomic.Bool
}

func startProgram(e entry, workspace, ownFolder string) (*pipes, error) {
	depth, _ := strconv.Atoi(os.Getenv(depthVariable))
	if depth >= mostDepth {
		return nil, errors.New("ax is serving itself in a circle")
	}
	program := shell.Program{Args: e.commandLine(workspace), Dir: (&tools.Call{Dir: workspace}).Abs(e.Cwd)}
	// In the workspace, npx and python -m would prefer code that a model, or whoever sent the folder, put there.
	if e.Cwd == "" {
		program.Dir = ownFolder
		if err := os.MkdirAll(ownFolder, 0o700); err != nil {
			return nil, err
		}
	} else if _, err := (&tools.Call{Dir: workspace}).Stat(e.Cwd); err != nil {
		return nil, fmt.Errorf("cwd: %w", err)
	}
	program.Env = append(inherited(), depthVariable+"="+strconv.Itoa(depth+1))
	for name, text := range e.Env {
		program.Env = append(program.Env, name+"="+text)
	}
	p := &pipes{printed: shell.Tail{Limit: 64 << 10}}
	var err error
	if p.service, err = program.Serve(&p.printed); err != nil {
		return nil, err
	}
	p.lines = bufio.NewScanner(p.service.Stdout)
	p.lines.Buffer(make([]byte, 64<<10), messageLimit)
	return p, nil
}

func (p *pipes) transport() sdk.Transport {
	return &sdk.IOTransport{Reader: io.NopCloser(p), Writer: p.service.Stdin, MaxLineLength: -1}
}

// Read passes on only messages, since a stray line would end the library's connection.
func (p *pipes) Read(into []byte) (int, error) {
	for len(p.unread) == 0 {
		if !p.lines.Scan() {
			p.tooLong.Store(errors.Is(p.lines.Err(), bufio.ErrTooLong))
			return 0, io.EOF
		}
		if line := bytes.TrimSpace(bytes.TrimPrefix(p.lines.Bytes(), []byte("\uFEFF"))); isMessage(line) {
			p.unread = append(line[:len(line):len(line)], '\n')
		} else {
			fmt.Fprintf(&p.printed, "%s\n", line)
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func isMessage(line []byte) bool {
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}

func (p *pipes) cause() error {
	if p.tooLong.Load() {
		return failure.New(failure.Limit, "it sent a message of more than %d MB", messageLimit>>20)
	}
	if status, ok := p.service.Exited(exitPatience); ok {
		return failure.New(failure.Exit, "it ended with exit status %d", status)
	}
	return nil
}

func (p *pipes) log() string {
	text, _, _ := p.printed.Since(0, p.printed.Limit)
	return strings.TrimSpace(text)
}

func (p *pipes) close() { p.service.Stop(exitPatience) }

// web is the wire to a URL. It is its client's transport, to add the headers and to keep what the library's errors lose.
type web struct {
	entry
	origin *url.URL
	client *http.Client
	inner  http.RoundTripper
	failed atomic.Pointer[failure.Error]
}

func newWeb(e entry, network tools.Dialer) (*web, error) {
	origin, err := url.Parse(e.URL)
	if err != nil || origin.Scheme != "http" && origin.Scheme != "https" {
		return nil, errors.New("its url must start with http:// or https://")
	}
	client := *network.Client()
	w := &web{entry: e, origin: origin, client: &client, inner: client.Transport}
	client.Transport = w
	return w, nil
}

func (w *web) transport() sdk.Transport {
	if w.isSSE() {
		return &sdk.SSEClientTransport{Endpoint: w.URL, HTTPClient: w.client, MaxEventSize: messageLimit}
	}
	return &sdk.StreamableClientTransport{Endpoint: w.URL, HTTPClient: w.client, MaxEventSize: messageLimit, MaxRetries: 2, DisableStandaloneSSE: true}
}

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Host == w.origin.Host && (request.URL.Scheme == w.origin.Scheme || request.URL.Scheme == "https") {
		request = request.Clone(request.Context())
		for name, text := range w.Headers {
			request.Header.Set(name, text)
		}
	}
	response, err := w.inner.RoundTrip(request)
	switch refusal, refused := errors.AsType[*failure.Error](err); {
	case refused:
		w.failed.Store(refusal)
	case err != nil && request.Context().Err() == nil:
		w.failed.Store(failure.New(failure.Unavailable, "the connection to %s failed: %v", w.origin.Host, err))
	case err != nil:
	case response.StatusCode == http.StatusUnauthorized, response.StatusCode == http.StatusForbidden:
		w.failed.Store(failure.New(failure.Tool, "%s answered %s: give it a valid token in headers, as ax does not sign in by OAuth", w.origin.Host, value.Shorten(response.Status, 60)))
	case !strings.Contains(response.Header.Get("Content-Type"), "event-stream"):
		response.Body = http.MaxBytesReader(nil, response.Body, messageLimit)
	}
	return response, err
}

func (w *web) cause() error {
	if failed := w.failed.Load(); failed != nil {
		return failed
	}
	return nil
}

func (*web) log() string { return "" }

func (*web) close() {}
