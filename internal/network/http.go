package network

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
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
		DialContext: d.DialContext, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 32,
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
