package guard

import (
	"net/netip"
	"strings"
	"testing"
)

func TestWhichAddressesArePublic(t *testing.T) {
	const public = `203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::cb00:7107`
	const private = `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
		100.100.100.200 168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 255.255.255.255
		:: ::1 fe80::1%eth0 fd00:ec2::254 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1::`
	for address := range strings.FieldsSeq(public) {
		if !IsPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s is refused", address)
		}
	}
	for address := range strings.FieldsSeq(private) {
		if IsPublic(netip.MustParseAddr(address)) {
			t.Errorf("%s is taken for public", address)
		}
	}
}

func TestAProxyIsNotSentToLoopback(t *testing.T) {
	if CheckName(t.Context(), "127.0.0.1") == nil {
		t.Error("it was allowed")
	}
}
