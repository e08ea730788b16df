package ui

import "testing"

func TestOnlyAnotherAccountsSocketIsTurnedAway(t *testing.T) {
	const table = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:2000 0100007F:A001 01 00000000:00000000 00:00000000 00000000  1000        0 11
   1: 0100007F:A001 0100007F:2000 01 00000000:00000000 00:00000000 00000000  1001        0 12
   2: 0100007F:A002 0100007F:2000 01 00000000:00000000 00:00000000 00000000  1000        0 13
   3: 0100007F:A003 0100007F:2000 01 00000000:00000000 00:00000000 00000000     0        0 14
   4: 0100007F:A004 0100007F:0050 01 00000000:00000000 00:00000000 00000000  1001        0 15
`
	for _, test := range []struct {
		who     string
		port    int
		refused bool
	}{
		{"another account", 0xA001, true},
		{"the user", 0xA002, false},
		{"root", 0xA003, false},
		{"another account's connection to something else", 0xA004, false},
	} {
		if got := ownedByAnother(table, test.port, 0x2000, 1000); got != test.refused {
			t.Errorf("%s: refused is %v", test.who, got)
		}
	}
}
