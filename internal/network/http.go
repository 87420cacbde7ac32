package network

import (
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/engine/failure"
)

// router sends each request, a redirect's too, straight to its host or through the proxy.
type router struct {
	*Dialer
	direct, proxied *http.Transport
}

func (d *Dialer) newClient() *http.Client {
	r := router{d, d.newTransport(), New(d.system, d.policy, forProxy).newTransport()}
	r.proxied.Proxy = d.system.Proxy
	return &http.Client{Transport: r}
}

func (d *Dialer) newTransport() *http.Transport {
	return &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := d.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return bulkConn{conn}, nil
		},
		ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 32,
		IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 30 * time.Second,
	}
}

func (r router) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := r.route(request)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	return transport.RoundTrip(request)
}

// lookupPatience bounds the wait for a name that perhaps only the proxy can resolve.
const lookupPatience = 2 * time.Second

// route judges a request for the proxy. The dialer judges any other.
func (r router) route(request *http.Request) (*http.Transport, error) {
	if proxy, err := r.system.Proxy(request); proxy == nil || err != nil {
		return r.direct, err
	}
	port := "80"
	if request.URL.Scheme == "https" {
		port = "443"
	}
	to, err := newTarget(request.URL.Hostname(), cmp.Or(request.URL.Port(), port))
	if err != nil {
		return nil, err
	}
	// The proxy resolves a name for itself, so only a name that is listed may go to it.
	if to.name != "" && (!strings.Contains(to.name, ".") || !r.policy.External && !r.policy.Hosts.hasName(to.name, to.port)) {
		return r.direct, nil
	}
	ctx, cancel := context.WithTimeout(request.Context(), lookupPatience)
	defer cancel()
	found, _ := r.resolve(ctx, to)
	switch {
	case slices.ContainsFunc(found, isLocal):
		return r.direct, nil
	case len(r.allowed(to, found)) < len(found):
		return nil, r.refuse(to, found)
	case !r.policy.External && (request.URL.Opaque != "" || request.Host != "" && request.Host != request.URL.Host):
		return nil, failure.New(failure.Denied, "internal mode sends a proxy no request whose Host differs from its URL's: remove that header")
	}
	return r.proxied, nil
}

// bulkConn sends a request's body in large writes. By default a long conversation
// would go 32 KB at a time, through a new buffer on every turn.
type bulkConn struct{ net.Conn }

var bodyBuffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func (c bulkConn) ReadFrom(body io.Reader) (sent int64, err error) {
	buffer := bodyBuffers.Get().(*[256 << 10]byte)
	defer bodyBuffers.Put(buffer)
	// Bare, so that neither side's own copying takes the buffer's place.
	return io.CopyBuffer(struct{ io.Writer }{c.Conn}, struct{ io.Reader }{body}, buffer[:])
}
