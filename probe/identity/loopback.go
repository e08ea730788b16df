package identity

import (
	"net/netip"
	"net/url"
	"strings"
)

// IsLoopback reports whether a host, without its port, names this computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// IsConfidential reports whether nobody on the way can read or change what goes to an address.
func IsConfidential(u *url.URL) bool { return u.Scheme == "https" || IsLoopback(u.Hostname()) }
