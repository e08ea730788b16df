package ui

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
)

// socketTable is a file in which Linux lists sockets with their owners. Other systems have none.
type socketTable struct {
	path string
	ipv6 bool
}

var socketTables = []socketTable{{path: "/proc/net/tcp"}, {path: "/proc/net/tcp6", ipv6: true}}

// The columns of a socket table.
const (
	localColumn  = 1
	remoteColumn = 2
	ownerColumn  = 7
	inodeColumn  = 9
)

const (
	// rootUser may read the plan's folder and the key in any case, and relays connections into containers.
	rootUser = 0
	// tableReads allows for a row that is skipped because other sockets came and went during the read.
	tableReads = 3
)

// systemKnowsOwners reports whether the system rightly names the owner of a connection that we make ourselves.
func systemKnowsOwners(listener net.Listener) bool {
	connection, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return false
	}
	defer connection.Close()
	owner, known := socketOwner(connection.LocalAddr(), connection.RemoteAddr())
	return known && owner == os.Getuid()
}

// isUsersOwn reports whether the system says that the user, or root, opened a connection that we accepted.
func isUsersOwn(connection net.Conn) bool {
	owner, known := socketOwner(connection.RemoteAddr(), connection.LocalAddr())
	return known && (owner == os.Getuid() || owner == rootUser)
}

// socketOwner returns the account that holds the client's end of a TCP connection.
func socketOwner(client, server net.Addr) (owner int, known bool) {
	for range tableReads {
		for _, table := range socketTables {
			rows, _ := os.ReadFile(table.path) // a missing table knows nobody
			owner, known = table.owner(string(rows), client.(*net.TCPAddr).AddrPort(), server.(*net.TCPAddr).AddrPort())
			if known {
				return owner, true
			}
		}
	}
	return 0, false
}

func (t socketTable) owner(rows string, client, server netip.AddrPort) (owner int, known bool) {
	local := t.spell(client)
	remote := t.spell(server)
	for row := range strings.Lines(rows) {
		columns := strings.Fields(row)
		if len(columns) <= inodeColumn || columns[localColumn] != local || columns[remoteColumn] != remote {
			continue
		}
		if columns[inodeColumn] == "0" { // it has been closed, and may be listed as root's whoever opened it
			continue
		}
		owner, err := strconv.Atoi(columns[ownerColumn])
		return owner, err == nil
	}
	return 0, false
}

// spell writes an address as the table does: in hexadecimal words of 32 bits, in the machine's byte order.
func (t socketTable) spell(address netip.AddrPort) string {
	ip := address.Addr().Unmap().AsSlice()
	if t.ipv6 {
		ip = net.IP(ip).To16()
	}
	var words strings.Builder
	for word := range slices.Chunk(ip, 4) {
		fmt.Fprintf(&words, "%08X", binary.NativeEndian.Uint32(word))
	}
	return fmt.Sprintf("%s:%04X", &words, address.Port())
}
