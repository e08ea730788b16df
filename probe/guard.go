package probe

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"

	"rungcheck/probe/evidence"
)

// reserved lists what netip counts as global unicast, though it is not on the
// public internet.
var reserved = sync.OnceValue(func() (prefixes []netip.Prefix) {
	for _, text := range []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"168.63.129.16/32", // a cloud's own services, at a public number
		"::/96", "64:ff9b:1::/48", "2001::/32", "fec0::/10",
	} {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
})

// isPublic reports whether an address is on the public internet. An IPv4 address
// inside an IPv6 one (mapped, NAT64 or 6to4) is judged as itself.
func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if raw := address.As16(); address.Is6() && [12]byte(raw[:12]) == [12]byte{0, 0x64, 0xff, 0x9b} {
		address = netip.AddrFrom4([4]byte(raw[12:]))
	} else if address.Is6() && raw[0] == 0x20 && raw[1] == 0x02 {
		address = netip.AddrFrom4([4]byte(raw[2:6]))
	}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(reserved(), func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

func privateAddress(address netip.Addr) error {
	return &failure{evidence.FaultGuard, address.Unmap().String() + " is a private address, and it came from a third party"}
}

// refusePrivate runs after the name is resolved and before connecting, so that a
// name cannot change its address between the check and the call.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err == nil && !isPublic(target.Addr()) {
		return privateAddress(target.Addr())
	}
	return err
}

// refusePrivateName checks a host that a proxy will dial. A name that only the
// proxy can resolve is left to the proxy's own rules.
func refusePrivateName(ctx context.Context, host string) error {
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if i := slices.IndexFunc(addresses, func(a netip.Addr) bool { return !isPublic(a) }); i >= 0 {
		return privateAddress(addresses[i])
	}
	return nil
}
