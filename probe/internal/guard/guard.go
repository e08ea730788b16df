// Package guard keeps an address that a third party supplied from leading into the
// user's own computer or network.
package guard

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"syscall"

	"rungcheck/probe/evidence"
)

// reserved lists what netip counts as global unicast, though it is not on the
// public internet.
var reserved = sync.OnceValue(func() []netip.Prefix {
	var prefixes []netip.Prefix
	for _, text := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"168.63.129.16/32", // a cloud's own services, at a public number
		"::/96", "64:ff9b:1::/48", "2001::/32", "fec0::/10",
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
})

// IsPublic reports whether an address is on the public internet.
func IsPublic(address netip.Addr) bool {
	address = unwrap(address)
	for _, prefix := range reserved() {
		if prefix.Contains(address) {
			return false
		}
	}
	return address.IsGlobalUnicast() && !address.IsPrivate()
}

// unwrap returns the IPv4 address inside a mapped, NAT64 or 6to4 address, and any other as it is.
func unwrap(address netip.Addr) netip.Addr {
	address = address.Unmap().WithZone("")
	raw := address.As16()
	switch {
	case netip.MustParsePrefix("64:ff9b::/96").Contains(address):
		return netip.AddrFrom4([4]byte(raw[12:16]))
	case netip.MustParsePrefix("2002::/16").Contains(address):
		return netip.AddrFrom4([4]byte(raw[2:6]))
	}
	return address
}

func check(address netip.Addr) error {
	if IsPublic(address) {
		return nil
	}
	return evidence.Failuref(evidence.FaultGuard,
		"%s is a private address, and it came from a third party", address.Unmap())
}

// Control is for a net.Dialer. It runs after the name is resolved and before
// connecting, so a name cannot change its address between the check and the call.
func Control(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return check(target.Addr())
}

// CheckName checks a host that a proxy will dial. A name that only the proxy can
// resolve is left to the proxy's own rules.
func CheckName(ctx context.Context, host string) error {
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, address := range addresses {
		if err := check(address); err != nil {
			return err
		}
	}
	return nil
}
