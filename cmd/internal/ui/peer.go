package ui

import (
	"context"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
)

// Loopback is open to every account on a computer. Linux says who owns each socket, so
// there the page can turn the other accounts away.
var socketTables = []string{"/proc/net/tcp", "/proc/net/tcp6"}

// The columns of a socket table.
const (
	localColumn  = 1
	remoteColumn = 2
	ownerColumn  = 7
)

// rootUser may read the plan's folder in any case, and relays connections into containers.
const rootUser = "0"

type otherUserKey struct{}

// markOtherUser notes in a connection's context whether another account opened it.
func markOtherUser(ctx context.Context, connection net.Conn) context.Context {
	client, isTCP := connection.RemoteAddr().(*net.TCPAddr)
	if !isTCP {
		return ctx
	}
	server := connection.LocalAddr().(*net.TCPAddr)
	for _, path := range socketTables {
		table, _ := os.ReadFile(path) // other systems have none
		if ownedByAnother(string(table), client.Port, server.Port, os.Getuid()) {
			return context.WithValue(ctx, otherUserKey{}, true)
		}
	}
	return ctx
}

func fromAnotherUser(ctx context.Context) bool { return ctx.Value(otherUserKey{}) != nil }

// ownedByAnother reports whether a table shows a socket between two ports that is neither the user's nor root's.
func ownedByAnother(table string, clientPort, serverPort, user int) bool {
	local := fmt.Sprintf(":%04X", clientPort)
	remote := fmt.Sprintf(":%04X", serverPort)
	for row := range strings.Lines(table) {
		columns := strings.Fields(row)
		if len(columns) <= ownerColumn {
			continue
		}
		isClient := strings.HasSuffix(columns[localColumn], local) && strings.HasSuffix(columns[remoteColumn], remote)
		owner := columns[ownerColumn]
		if isClient && owner != strconv.Itoa(user) && owner != rootUser {
			return true
		}
	}
	return false
}
