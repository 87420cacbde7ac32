package tools

import (
	"context"
	"net"
	"net/http"
)

// Dialer is a tool's only way to other hosts. In internal mode it reaches
// only allow_hosts, and refuses the rest with a failure of the kind denied.
type Dialer interface {
	// Client has no timeout: give each request a context.
	Client() *http.Client
	// DialContext connects to host:port over "tcp".
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}
