package observe

import (
	"cmp"
	"net/http"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

// Hygiene holds the extra reads that test whether declarations hold. A read that
// was not made is nil.
type Hygiene struct {
	Stranger *evidence.Call // list_creatives without credentials, or the handshake that refused it
	Filter   *evidence.Call // capabilities filtered by a protocol that the agent lacks
	PlainGet *evidence.Call
}

func readHygiene(exchanges []*evidence.Exchange) Hygiene {
	last := func(role evidence.Role, matches func(*evidence.Call) bool) *evidence.Call {
		for _, c := range slices.Backward(evidence.ReadCalls(exchanges, role)) {
			if matches(c) {
				return c
			}
		}
		return nil
	}
	listsCreatives := func(c *evidence.Call) bool { return c.Tool == adcp.ListCreatives }
	wasRefused := func(c *evidence.Call) bool { return c.Fault != nil && c.Exchange.Method != http.MethodDelete }
	return Hygiene{
		Stranger: cmp.Or(last(evidence.RoleStranger, listsCreatives), last(evidence.RoleStranger, wasRefused)),
		Filter:   last(evidence.RoleFilter, func(c *evidence.Call) bool { return c.Tool == adcp.GetCapabilities }),
		PlainGet: last(evidence.RolePlainGet, func(*evidence.Call) bool { return true }),
	}
}
