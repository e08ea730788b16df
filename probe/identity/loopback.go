package identity

import (
	"net/netip"
	"strings"
)

// IsLoopback reports whether a host, without its port, names this computer.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
