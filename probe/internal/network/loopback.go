package network

import "rungcheck/probe/identity"

// IsLoopback is identity.IsLoopback.
func IsLoopback(host string) bool { return identity.IsLoopback(host) }
