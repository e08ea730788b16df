package ui

import (
	"encoding/binary"
	"net/netip"
	"testing"
)

func TestASocketsOwnerIsKnownOnlyFromItsOwnOpenRow(t *testing.T) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		t.Skip("these rows are a little-endian machine's")
	}
	const (
		mapped = "0000000000000000FFFF00000100007F"
		one    = "00000000000000000000000001000000"
		rows   = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:2000 0100007F:A001 01 00000000:00000000 00:00000000 00000000  1000        0 11
   1: 0100007F:A001 0100007F:2000 01 00000000:00000000 00:00000000 00000000  1001        0 12
   2: 0100007F:A002 0100007F:2000 01 00000000:00000000 00:00000000 00000000  1000        0 13
   3: 0100007F:A003 0100007F:2000 05 00000000:00000000 03:00001770 00000000     0        0 0
   4: 0100007F:A004 0100007F:0050 01 00000000:00000000 00:00000000 00000000  1000        0 15
   5: ` + mapped + `:A005 ` + mapped + `:2000 01 00000000:00000000 00:00000000 00000000  1002  0 16
   6: ` + one + `:A006 ` + one + `:2000 01 00000000:00000000 00:00000000 00000000  1003  0 17
`
		unknown = -1
	)
	for _, test := range []struct {
		name           string
		client, server string
		ipv6           bool
		want           int
	}{
		{"the client's end, not the server's", "127.0.0.1:40961", "127.0.0.1:8192", false, 1001},
		{"another connection", "127.0.0.1:40962", "127.0.0.1:8192", false, 1000},
		{"the same port at another address", "127.0.0.2:40962", "127.0.0.1:8192", false, unknown},
		{"closed, and so listed as root's", "127.0.0.1:40963", "127.0.0.1:8192", false, unknown},
		{"connected to something else", "127.0.0.1:40964", "127.0.0.1:8192", false, unknown},
		{"IPv4 from an IPv6 socket", "127.0.0.1:40965", "127.0.0.1:8192", true, 1002},
		{"IPv6", "[::1]:40966", "[::1]:8192", true, 1003},
		{"not listed", "127.0.0.1:40967", "127.0.0.1:8192", false, unknown},
	} {
		table := socketTable{ipv6: test.ipv6}
		got, known := table.owner(rows, netip.MustParseAddrPort(test.client), netip.MustParseAddrPort(test.server))
		if !known {
			got = unknown
		}
		if got != test.want {
			t.Errorf("%s: the owner is %d, want %d", test.name, got, test.want)
		}
	}
}
