package network_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"ax/engine/failure"
	"ax/internal/network"
)

// world is a pretended network: whatever is dialled, the connection goes to one loopback server.
type world struct {
	network.System
	mutex                  sync.Mutex
	lookups, dials, served []string
}

func (w *world) note(list *[]string, entry string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	*list = append(*list, entry)
}

func newWorld(t *testing.T, proxy string) *world {
	w := &world{}
	names := map[string]string{
		"localhost": "127.0.0.1", "gpu": "10.0.0.5", "gpu.corp.test": "10.0.0.5", "wiki.corp.test": "10.0.0.6", "evilcorp.test": "192.0.2.9",
		"api.far.test": "192.0.2.1", "other.far.test": "192.0.2.2", "mixed.test": "192.0.2.1 10.0.0.5", "xn--3e0b707e.test": "192.0.2.3",
		"self.corp.test": "127.0.0.1", "meta.corp.test": "169.254.169.254", "slow.test": "10.0.0.99 10.0.0.5",
	}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.note(&w.served, r.Method+" "+r.RequestURI)
		if to := r.URL.Query().Get("to"); to != "" {
			http.Redirect(out, r, to, http.StatusTemporaryRedirect)
		} else if r.Method == http.MethodConnect {
			out.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	w.Lookup = func(_ context.Context, name string) (found []netip.Addr, err error) {
		w.note(&w.lookups, name)
		if name == "rebinding.test" && len(w.lookups) == 1 {
			name = "gpu"
		} else if name == "rebinding.test" {
			name = "api.far.test"
		}
		for address := range strings.FieldsSeq(names[name]) {
			found = append(found, netip.MustParseAddr(address))
		}
		if found == nil {
			err = errors.New("no such host")
		}
		return found, err
	}
	w.Connect = func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
		if w.note(&w.dials, address.String()); address.Addr().String() == "10.0.0.99" {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return net.Dial("tcp", server.Listener.Addr().String())
	}
	w.Proxy = func(*http.Request) (*url.URL, error) {
		if proxy == "" {
			return nil, nil
		}
		return url.Parse(proxy)
	}
	return w
}

func (w *world) dialer(t *testing.T, purpose network.Purpose, allow string) *network.Dialer {
	if allow == "EXTERNAL" {
		return network.New(w.System, network.Policy{External: true}, purpose)
	}
	hosts, err := network.ParseHosts(strings.Fields(allow))
	if err != nil {
		t.Fatal(err)
	}
	return network.New(w.System, network.Policy{Hosts: hosts}, purpose)
}

func get(d *network.Dialer, address string) error {
	response, err := d.Client().Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

func isDenied(err error) bool { return err != nil && failure.Of(err).Kind == failure.Denied }

func TestWhatIsReached(t *testing.T) {
	const (
		models, tools = network.ForModels, network.ForTools
		proxy, viaIt  = "http://10.0.0.1:3128", "10.0.0.1:3128"
		denied        = true
	)
	for _, c := range []struct {
		purpose                   network.Purpose
		allow, proxy, host, dials string
		denied                    bool
	}{
		{models, "", "", "localhost:11434", "127.0.0.1:11434", false},
		{models, "", "", "0.0.0.0:8000", "127.0.0.1:8000", false},
		{models, "", "", "gpu", "10.0.0.5:80", false},
		{models, "", "", "[fd12::1]", "[fd12::1]:80", false},
		{models, "", "", "mixed.test", "10.0.0.5:80", false},
		{models, "", "", "rebinding.test", "10.0.0.5:80", false},
		{models, "", "", "slow.test", "10.0.0.99:80 10.0.0.5:80", false},
		{models, "", "", "api.far.test", "", denied},
		{models, "", "", "[::ffff:192.0.2.1]", "", denied},
		{models, "", "", "169.254.169.254", "", denied},
		{models, "", "", "[fe80::1%25eth0]", "", denied},
		{models, "", "", "[fd00:ec2::254]", "", denied},
		{models, "api.far.test", "", "api.far.test", "192.0.2.1:80", false},

		{tools, "", "", "localhost", "", denied},
		{tools, "", "", "10.0.0.5", "", denied},
		{tools, "localhost:81", "", "localhost:81", "127.0.0.1:81", false},
		{tools, "localhost:81", "", "localhost:82", "", denied},
		{tools, "127.0.0.1", "", "localhost", "127.0.0.1:80", false},
		{tools, "WIKI.corp.test", "", "wiki.CORP.test.", "10.0.0.6:80", false},
		{tools, "한국.test", "", "한국.test", "192.0.2.3:80", false},
		{tools, "*.corp.test", "", "wiki.corp.test", "10.0.0.6:80", false},
		{tools, "*.corp.test", "", "evilcorp.test", "", denied},
		{tools, "*.corp.test", "", "self.corp.test", "", denied},
		{tools, "*.corp.test", "", "meta.corp.test", "", denied},
		{tools, "10.0.0.0/8", "", "mixed.test", "10.0.0.5:80", false},
		{tools, "10.0.0.0/8", "", "api.far.test", "", denied},
		{tools, "0.0.0.0/0", "", "169.254.169.254", "", denied},
		{tools, "169.254.1.1", "", "169.254.1.1", "169.254.1.1:80", false},
		{tools, "[fd12::1]:80", "", "[fd12::1]", "[fd12::1]:80", false},
		{tools, "EXTERNAL", "", "api.far.test", "192.0.2.1:80", false},

		{models, "", "", "gpu/?to=http://api.far.test", "10.0.0.5:80", denied},
		{tools, "wiki.corp.test", "", "wiki.corp.test/?to=http://gpu", "10.0.0.6:80", denied},
		{tools, "*.corp.test", "", "wiki.corp.test/?to=http://gpu.corp.test", "10.0.0.6:80 10.0.0.5:80", false},

		{models, "", proxy, "gpu.corp.test", "10.0.0.5:80", false},
		{models, "*.corp.test", proxy, "gpu.corp.test", "10.0.0.5:80", false},
		{models, "EXTERNAL", proxy, "gpu.corp.test", "10.0.0.5:80", false},
		{models, "EXTERNAL", proxy, "10.0.0.5", "10.0.0.5:80", false},
		{models, "EXTERNAL", proxy, "api.far.test", viaIt, false},
		{models, "", proxy, "api.far.test", "", denied},
		{models, "", proxy, "192.0.2.1", "", denied},
		{tools, "api.far.test", proxy, "api.far.test", viaIt, false},
		{tools, "only.proxy.test", proxy, "only.proxy.test", viaIt, false},
		{tools, "api.far.test", proxy, "other.far.test", "", denied},
		{tools, "api.far.test", proxy, viaIt, "", denied},
		{tools, "*.corp.test", proxy, "meta.corp.test", "", denied},
		{tools, "api.far.test", proxy, "api.far.test/?to=http://other.far.test", viaIt, denied},
		{tools, "api.far.test", "http://192.0.2.8:3128", "api.far.test", "", denied},
		{tools, "api.far.test 192.0.2.8", "http://192.0.2.8:3128", "api.far.test", "192.0.2.8:3128", false},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			w := newWorld(t, c.proxy)
			err := get(w.dialer(t, c.purpose, c.allow), "http://"+c.host)
			if isDenied(err) != c.denied || !c.denied && err != nil || strings.Join(w.dials, " ") != c.dials {
				t.Errorf("dialled %q, with the error %v", w.dials, err)
			}
		})
	}
}

func TestAProxyIsAskedOnlyForListedHosts(t *testing.T) {
	w := newWorld(t, "http://10.0.0.1:3128")
	d := w.dialer(t, network.ForTools, "api.far.test")
	_ = get(d, "https://api.far.test") // the proxy declines
	if err := get(d, "https://other.far.test"); !isDenied(err) {
		t.Errorf("another host: %v", err)
	}
	request, _ := http.NewRequest(http.MethodGet, "http://api.far.test", nil)
	request.Host = "other.far.test"
	if _, err := d.Client().Do(request); !isDenied(err) { //nolint:bodyclose // there is no response
		t.Errorf("another Host header: %v", err)
	}
	if !slices.Equal(w.served, []string{"CONNECT api.far.test:443"}) {
		t.Errorf("the proxy got %q", w.served)
	}
}

func TestARefusalSaysHowToAllowAndLooksNothingUp(t *testing.T) {
	w := newWorld(t, "")
	for pinned, ending := range map[bool]string{false: "policy.yaml, or use --mode external", true: "policy.yaml"} {
		d := network.New(w.System, network.Policy{HostsFile: "policy.yaml", ModePinned: pinned}, network.ForTools)
		_, err := d.DialContext(t.Context(), "tcp", "secret.far.test:25")
		if !isDenied(err) || !strings.HasSuffix(err.Error(), "add secret.far.test to allow_hosts in "+ending) || w.lookups != nil {
			t.Errorf("looked up %q, with the error %v", w.lookups, err)
		}
	}
}

func TestBadHosts(t *testing.T) {
	for _, entry := range []string{"", "*", "*.", "a.*.test", "http://a.test", "a.test/path", "a.test:0", "a.test:70000", "10.0.0.0/33", ".a.test", "a b"} {
		if _, err := network.ParseHosts([]string{entry}); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}

func FuzzHostsNeverAllowAStranger(f *testing.F) {
	for _, seed := range []string{"*.corp.test", "gpu:8000", "[::1]:80", "10.0.0.0/8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		hosts, err := network.ParseHosts([]string{entry})
		if err != nil {
			return
		}
		system := network.System{
			Lookup: func(context.Context, string) ([]netip.Addr, error) {
				return []netip.Addr{netip.MustParseAddr("169.254.77.191")}, nil
			},
			Connect: func(context.Context, netip.AddrPort) (net.Conn, error) { return nil, errors.New("dialled") },
		}
		if _, err := network.New(system, network.Policy{Hosts: hosts}, network.ForTools).DialContext(t.Context(), "tcp", "a.corp.test:80"); !isDenied(err) {
			t.Errorf("%q: %v", entry, err)
		}
	})
}
