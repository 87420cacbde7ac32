// Package network is the only way out of the process. In internal mode it
// judges the addresses that a name resolves to, and connects to no other.
package network

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"ax/engine/failure"
)

// Purpose is what a connection is for.
type Purpose int

// The purposes.
const (
	ForTools  Purpose = iota // network tools, mail and MCP: only allow_hosts
	ForModels                // this computer and private addresses too
	forProxy                 // as for models; listing a proxy would let tools speak to it themselves
)

// Policy says what may be reached.
type Policy struct {
	External   bool // everything
	Hosts      Hosts
	HostsFile  string // where allow_hosts is, for a refusal to name
	ModePinned bool   // the user cannot choose external mode
}

// System is what lies under the guard.
type System struct {
	Lookup  func(ctx context.Context, name string) ([]netip.Addr, error)
	Connect func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	Proxy   func(*http.Request) (*url.URL, error)
}

// OS is this computer's resolver, sockets and proxy variables.
func OS() System {
	return System{
		Lookup: func(ctx context.Context, name string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", name)
		},
		Connect: func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{Timeout: 30 * time.Second}).DialContext(ctx, "tcp", address.String())
		},
		Proxy: http.ProxyFromEnvironment,
	}
}

// Dialer makes the connections of one purpose. It is safe for concurrent use.
type Dialer struct {
	system  System
	policy  Policy
	purpose Purpose
	client  func() *http.Client
}

// New does no I/O.
func New(system System, policy Policy, purpose Purpose) *Dialer {
	d := &Dialer{system: system, policy: policy, purpose: purpose}
	d.client = sync.OnceValue(d.newClient)
	return d
}

// Client is an HTTP client with no overall timeout, whose redirects and proxies are judged too.
func (d *Dialer) Client() *http.Client { return d.client() }

// DialContext connects to host:port over TCP, with no proxy. A refusal is a failure of the kind denied.
func (d *Dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if network != "tcp" {
		return nil, net.UnknownNetworkError(network)
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	to, err := newTarget(host, port)
	if err != nil {
		return nil, err
	}
	found, err := d.resolve(ctx, to)
	if err != nil {
		return nil, err
	}
	allowed := d.allowed(to, found)
	if len(allowed) == 0 {
		return nil, d.refuse(to, found)
	}
	return d.connect(ctx, allowed, to.port)
}

type target struct {
	name string     // canonical; empty if it is an address
	ip   netip.Addr // if it is one
	host string     // as given
	port uint16
}

func newTarget(host, port string) (target, error) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || host == "" {
		return target{}, failure.New(failure.Input, "%q is not a host with a port number", net.JoinHostPort(host, port))
	}
	to := target{host: host, port: uint16(number)}
	if to.ip, err = netip.ParseAddr(host); err != nil {
		to.name = HostName(host)
	}
	return to, nil
}

// resolve finds nothing for a name that no address could make allowed, since a look-up itself carries the name out.
func (d *Dialer) resolve(ctx context.Context, to target) ([]netip.Addr, error) {
	hosts := d.policy.Hosts
	switch {
	case to.ip.IsValid():
		return []netip.Addr{to.ip}, nil
	case !d.policy.External && d.purpose == ForTools && !hosts.hasName(to.name, to.port) && !hosts.hasAnyAddress(to.port):
		return nil, nil
	}
	found, err := d.system.Lookup(ctx, to.name)
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: err}
	}
	return found, nil
}

func (d *Dialer) allowed(to target, found []netip.Addr) []netip.Addr {
	named := d.policy.Hosts.hasName(to.name, to.port)
	return slices.DeleteFunc(slices.Clone(found), func(ip netip.Addr) bool {
		switch ip = plain(ip); {
		case d.policy.External, d.policy.Hosts.hasAddress(ip, to.port), d.purpose != ForTools && isLocal(ip):
			return false
		case ip.IsLoopback(): // whoever runs a name's DNS must not gain this computer's own services
			return !named || to.name != "localhost"
		}
		return !named || isSpecial(ip)
	})
}

func (d *Dialer) refuse(to target, found []netip.Addr) error {
	subject, entry := net.JoinHostPort(to.host, strconv.Itoa(int(to.port))), to.host
	if to.name != "" && len(found) > 0 {
		ip := plain(found[0])
		if subject += " (" + ip.String() + ")"; isSpecial(ip) || ip.IsLoopback() && to.name != "localhost" {
			entry = ip.String()
		}
	}
	if d.purpose == forProxy {
		subject = "the proxy " + subject
	}
	advice := fmt.Sprintf("add %s to allow_hosts in %s", entry, cmp.Or(d.policy.HostsFile, "config.yaml"))
	if !d.policy.ModePinned {
		advice += ", or use --mode external"
	}
	return failure.New(failure.Denied, "internal mode does not connect to %s. To allow it, %s", subject, advice)
}

// headStart is how long an address is tried alone. Windows takes seconds to refuse localhost's other one.
const headStart = 250 * time.Millisecond

// connect returns the first connection that one of the addresses accepts.
func (d *Dialer) connect(ctx context.Context, addresses []netip.Addr, port uint16) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		conn net.Conn
		err  error
	}
	attempts, over := make(chan attempt), make(chan struct{})
	defer close(over)
	var first error
	for started, failed := 0, 0; failed < len(addresses); {
		if started < len(addresses) {
			ip := addresses[started]
			started++
			go func() {
				conn, err := d.system.Connect(ctx, netip.AddrPortFrom(plain(ip).WithZone(ip.Zone()), port))
				select {
				case attempts <- attempt{conn, err}:
				case <-over:
					if err == nil {
						conn.Close()
					}
				}
			}()
		}
		select {
		case a := <-attempts:
			if a.err == nil {
				return a.conn, nil
			}
			first, failed = cmp.Or(first, a.err), failed+1
		case <-time.After(headStart):
		}
	}
	return nil, first
}
