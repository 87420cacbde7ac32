package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ax/dsl/value"
	"ax/engine/failure"
)

// generations are tried in this order. A server of the new one refuses initialize
// at once, whereas one of the old may ignore server/discover, or die of it.
var generations = []string{"2025-11-25", "2026-07-28"}

// remote is one of the user's servers.
type remote struct {
	pool         *Pool
	name, prefix string
	written      any
	functions    func() ([]Function, error) // a failure stands, so that a hang is waited for once

	turn    chan struct{} // a lock that can be waited for under a context
	current *connection
}

type connection struct {
	wire
	entry
	hidden  []string // credentials that an error must not show
	session *sdk.ClientSession
	end     context.CancelFunc
	closing sync.Once
}

// use makes a request under a deadline. After any failure but the server's own answer, the next use connects anew.
func (r *remote) use(ctx context.Context, deadline func(entry) time.Duration, request func(context.Context, *sdk.ClientSession) error) error {
	c, err := r.connected(ctx)
	if err == nil {
		err = await(ctx, deadline(c.entry), func(ctx context.Context) error { return request(ctx, c.session) })
		if answer, answered := serversAnswer(err); answered {
			err = errors.New(answer.Message)
		} else if err != nil && ctx.Err() == nil {
			err = c.explain(err)
			r.disconnect(c)
		}
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	described := failure.Of(fmt.Errorf("the MCP server %s: %w", r.name, err))
	described.Message = c.mask(described.Message)
	return described
}

// serversAnswer tells a server's error from those that the library makes in the same form, for a closed or refused connection.
func serversAnswer(err error) (*jsonrpc.Error, bool) {
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	return answer, ok && answer.Code != -32004 && answer.Code != -32005
}

// await does not wait for work past its end, since a write to a server that has stopped reading heeds no context.
func await(ctx context.Context, limit time.Duration, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, failure.New(failure.Timeout, "it did not answer within %s (set its timeout if it needs longer)", limit))
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			return err
		}
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (r *remote) connected(ctx context.Context) (c *connection, err error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if r.current != nil {
		return r.current, nil
	}
	for _, generation := range generations {
		var again bool
		if c, again, err = r.connect(ctx, generation); err == nil {
			r.current = c
		}
		if !again {
			break
		}
	}
	return c, err
}

// connect also reports whether another generation of the protocol might do better.
func (r *remote) connect(ctx context.Context, generation string) (c *connection, again bool, err error) {
	c, host := &connection{}, r.pool.Host
	c.entry, err = readEntry(r.written, func(text string) (string, error) {
		expanded, hidden, err := host.Expand(text)
		c.hidden = append(c.hidden, hidden...)
		return expanded, err
	})
	switch {
	case err != nil:
	case c.URL != "":
		c.wire, err = newWeb(c.entry, host.Network)
	default:
		c.wire, err = startProgram(c.entry, host.Workspace, host.Folder)
	}
	if err != nil {
		return c, false, err
	}
	lifetime, end := context.WithCancel(context.Background()) // a stream lives as long as the context that it began under
	sessions := make(chan *sdk.ClientSession, 1)
	c.end = end
	err = await(ctx, c.start, func(context.Context) error {
		client := sdk.NewClient(&sdk.Implementation{Name: "ax", Version: "1"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
		session, err := client.Connect(lifetime, c.transport(), &sdk.ClientSessionOptions{ProtocolVersion: generation})
		sessions <- session
		return err
	})
	if err == nil {
		c.session = <-sessions
		return c, false, nil
	}
	_, refused := serversAnswer(err)
	if !refused {
		err = c.explain(err)
	}
	c.close()
	return c, ctx.Err() == nil && (refused || c.URL != "" && c.cause() == nil && failure.Of(err).Kind != failure.Timeout), err
}

func (c *connection) explain(err error) error {
	if failure.Of(err).Kind != failure.Timeout {
		err = cmp.Or(c.cause(), err)
	}
	log := []rune(c.mask(c.log()))
	if len(log) == 0 {
		return err
	}
	// Node prints the cause first, and Python last.
	if len(log) > logShown {
		log = []rune(value.Shorten(string(log), logShown/2) + " " + string(log[len(log)-logShown/2:]))
	}
	return fmt.Errorf("%w. It printed: %s", err, string(log))
}

func (c *connection) mask(text string) string {
	if c == nil {
		return text
	}
	if address, query, has := strings.Cut(c.URL, "?"); has {
		text = strings.ReplaceAll(text, address+"?"+query, address)
	}
	for _, credential := range c.hidden {
		text = strings.ReplaceAll(text, credential, "***")
	}
	return text
}

func (c *connection) close() {
	c.closing.Do(func() {
		if c.session != nil {
			_ = await(context.Background(), exitPatience, func(context.Context) error { return c.session.Close() })
		}
		c.end()
		c.wire.close()
	})
}

// disconnect closes a connection, or the current one if it is nil.
func (r *remote) disconnect(c *connection) {
	r.turn <- struct{}{}
	if c = cmp.Or(c, r.current); c == r.current {
		r.current = nil
	}
	if <-r.turn; c != nil {
		c.close()
	}
}
