package ollama

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"ax/engine/failure"
)

const defaultPort = "11434"

// ParseHost reads an address as Ollama reads OLLAMA_HOST: a host, host:port or
// URL, where only one without a scheme gets port 11434. Empty means this computer.
func ParseHost(address string) (*url.URL, error) {
	text := strings.Trim(strings.TrimSpace(address), `"'`)
	if text == "ollama.com" {
		text = "https://" + text
	}
	hasScheme := strings.Contains(text, "://")
	if !hasScheme {
		if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
			text = "[" + text + "]"
		}
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return nil, failure.New(failure.Model, "%q is not an address for Ollama: write the provider's url, or OLLAMA_HOST, like http://127.0.0.1:11434", address)
	}
	host, port := cmp.Or(u.Hostname(), "127.0.0.1"), u.Port()
	// These say where the server listens; Windows cannot connect to them.
	switch host {
	case "0.0.0.0":
		host = "127.0.0.1"
	case "::":
		host = "::1"
	}
	if port == "" && !hasScheme {
		port = defaultPort
	}
	u.Host = strings.TrimSuffix(net.JoinHostPort(host, port), ":")
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/v1")
	return u, nil
}
