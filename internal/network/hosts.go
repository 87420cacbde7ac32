package network

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Hosts is allow_hosts, parsed.
type Hosts []hostRule

// hostRule has a name or addresses.
type hostRule struct {
	name      string // with a leading dot, all names under it
	addresses netip.Prefix
	port      uint16 // 0 for any
}

// ParseHosts reads names, *.domains, addresses and CIDR ranges, all but the last with an optional :port.
func ParseHosts(entries []string) (Hosts, error) {
	hosts := make(Hosts, len(entries))
	for i, entry := range entries {
		var ok bool
		if hosts[i], ok = parseRule(strings.TrimSpace(entry)); !ok {
			return nil, fmt.Errorf("allow_hosts: %q is not a host. Write it like wiki.example.com, *.example.com, gpu:8000, 10.1.2.3 or 10.0.0.0/8, with no http:// or path", entry)
		}
	}
	return hosts, nil
}

func parseRule(entry string) (rule hostRule, ok bool) {
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		return hostRule{addresses: prefix}, true
	}
	if host, port, err := net.SplitHostPort(entry); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil || number == 0 {
			return rule, false
		}
		entry, rule.port = host, uint16(number)
	}
	if ip, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
		rule.addresses = netip.PrefixFrom(plain(ip), plain(ip).BitLen())
		return rule, true
	}
	domain, isWildcard := strings.CutPrefix(entry, "*.")
	if rule.name = HostName(domain); slices.Contains(strings.Split(rule.name, "."), "") || strings.Trim(rule.name, nameCharacters) != "" {
		return rule, false
	}
	if isWildcard {
		rule.name = "." + rule.name
	}
	return rule, true
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_."

// HostName spells a name as DNS does, which is the one spelling that rules match.
func HostName(name string) string {
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		name = ascii
	}
	return strings.TrimSuffix(strings.ToLower(name), ".")
}

func (r hostRule) onPort(port uint16) bool { return r.port == 0 || r.port == port }

func (h Hosts) hasName(name string, port uint16) bool {
	return slices.ContainsFunc(h, func(r hostRule) bool {
		return r.name != "" && r.onPort(port) && (r.name == name || r.name[0] == '.' && strings.HasSuffix(name, r.name))
	})
}

// hasAddress lets no range take in a special address, which must be listed by itself.
func (h Hosts) hasAddress(ip netip.Addr, port uint16) bool {
	return slices.ContainsFunc(h, func(r hostRule) bool {
		return r.onPort(port) && r.addresses.Contains(ip) && (r.addresses.IsSingleIP() || !isSpecial(ip))
	})
}

func (h Hosts) hasAnyAddress(port uint16) bool {
	return slices.ContainsFunc(h, func(r hostRule) bool { return r.name == "" && r.onPort(port) })
}

// plain gives the one spelling of the address that a connection to ip reaches.
func plain(ip netip.Addr) netip.Addr {
	switch ip = ip.Unmap().WithZone(""); ip {
	case netip.IPv4Unspecified():
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	case netip.IPv6Unspecified():
		return netip.IPv6Loopback()
	}
	return ip
}

// isSpecial tells link-local and multicast addresses, and the others at which clouds hand out credentials.
func isSpecial(ip netip.Addr) bool {
	switch ip.String() {
	case "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254", "fd00:c1::a9fe:a9fe", "100.100.100.200", "168.63.129.16", "192.0.0.192":
		return true
	}
	return !ip.IsGlobalUnicast() && !ip.IsLoopback()
}

func isLocal(ip netip.Addr) bool {
	ip = plain(ip)
	return (ip.IsLoopback() || ip.IsPrivate()) && !isSpecial(ip)
}
