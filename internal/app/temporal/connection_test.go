package temporal_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"

	"ax/internal/app"
	"ax/internal/app/temporal"
)

func TestTheServersAddressObeysTheMode(t *testing.T) {
	for _, c := range []struct {
		resolves, mode, want string
		connects             bool
	}{
		{"203.0.113.7", "", "internal mode does not connect to temporal.test:7233", false},
		{"203.0.113.7", "external", "cannot reach Temporal", true},
		{"10.0.0.7", "", "cannot reach Temporal", true},
	} {
		t.Setenv("AX_HOME", t.TempDir())
		a, err := app.New()
		if err != nil {
			t.Fatal(err)
		}
		connected := false
		a.System.Lookup = func(context.Context, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(c.resolves)}, nil
		}
		a.System.Connect = func(context.Context, netip.AddrPort) (net.Conn, error) {
			connected = true
			return nil, errors.New("this test has no network")
		}
		_, err = temporal.Connect(t.Context(), a, app.Queue{Address: "temporal.test:7233", Mode: c.mode}, slog.DiscardHandler)
		if err == nil || !strings.Contains(err.Error(), c.want) || connected != c.connects {
			t.Errorf("%+v: connected %v: %v", c, connected, err)
		}
	}
}
