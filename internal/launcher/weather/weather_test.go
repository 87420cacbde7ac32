package weather_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"ax/internal/launcher/weather"
	"ax/internal/launcher/websearch"
	"ax/internal/network"
)

// mock is a network in which the server is the only host.
func mock(t *testing.T, handler http.HandlerFunc) (server string, dialer func(allowed bool) *network.Dialer) {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	system := network.System{
		Lookup: func(_ context.Context, name string) ([]netip.Addr, error) {
			t.Errorf("%s was looked up", name)
			return nil, errors.New("no such host")
		},
		Connect: func(context.Context, netip.AddrPort) (net.Conn, error) {
			return net.Dial("tcp", s.Listener.Addr().String())
		},
		Proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}
	return s.URL, func(allowed bool) *network.Dialer {
		var policy network.Policy
		if allowed {
			policy.Hosts, _ = network.ParseHosts([]string{s.Listener.Addr().String()})
		}
		return network.New(system, policy, network.ForTools)
	}
}

func TestAReport(t *testing.T) {
	var requests atomic.Int32
	server, dialer := mock(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch q := r.URL.Query(); r.URL.Path + " " + q.Get("name") + q.Get("language") + q.Get("latitude") {
		case "/v1/search 서울ko":
			fmt.Fprint(w, `{"results":[{"name":"서울특별시","latitude":37.566,"longitude":126.9784}]}`)
		case "/v1/forecast 37.57":
			fmt.Fprint(w, `{"current":{"temperature_2m":-2.5,"relative_humidity_2m":61,"weather_code":73},"daily":{"temperature_2m_max":[0],"temperature_2m_min":[-8]}}`)
		case "/v1/forecast 99.00":
			http.Error(w, `{"error":true,"reason":"out of range"}`, http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{}`)
		}
	})
	var service weather.Service
	if _, err := service.Report(t.Context(), dialer(false).Client(), "서울", server); err == nil || !strings.HasPrefix(err.Error(), "internal mode") {
		t.Errorf("in internal mode: %v", err)
	}
	for range 2 {
		got, err := service.Report(t.Context(), dialer(true).Client(), "서울", server)
		if fmt.Sprint(got) != "{서울특별시 Snow snow -2.5 0 -8 61 Open-Meteo.com}" || requests.Load() != 2 {
			t.Errorf("%v after %d requests: %v", got, requests.Load(), err)
		}
	}
	for place, want := range map[string]string{"Nowhere": "knows no place", "99, 0": "out of range", "1,2": "has no figures", "": "launcher.weather.place"} {
		if _, err := service.Report(t.Context(), dialer(true).Client(), place, server); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", place, err)
		}
	}
}

func TestAWebSearchObeysTheModeToo(t *testing.T) {
	server, dialer := mock(t, func(http.ResponseWriter, *http.Request) { t.Error("ax itself sent the query") })
	for text, want := range map[string]string{
		"n a&b #c": "https://search.naver.com/search.naver?query=a%26b%20%23c", "w 한": "https://ko.wikipedia.org/w/index.php?search=%ED%95%9C", "n": "https://duckduckgo.com/?q=n",
	} {
		engine, query, _ := websearch.Parse(text, "duckduckgo")
		if got, err := engine.Link(t.Context(), query, false, nil); got != want {
			t.Errorf("%s: %s, %v", text, got, err)
		}
	}
	engine, query, _ := websearch.Parse("leave form", server+"/find?q={query}")
	if got, err := engine.Link(t.Context(), query, true, dialer(false)); got != "" || err == nil || !strings.Contains(err.Error(), "allow_hosts") {
		t.Errorf("in internal mode: %s, %v", got, err)
	}
	if got, err := engine.Link(t.Context(), query, true, dialer(true)); got != server+"/find?q=leave%20form" {
		t.Errorf("with the host allowed: %s, %v", got, err)
	}
}
