package observe

import (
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

func readHygiene(exchanges []*evidence.Exchange) (h Hygiene) {
	last := func(role evidence.Role, match func(*evidence.Call) bool) *evidence.Call {
		for _, c := range slices.Backward(evidence.ReadCalls(exchanges, role)) {
			if match(c) {
				return c
			}
		}
		return nil
	}
	if h.Stranger = last(evidence.RoleStranger, func(c *evidence.Call) bool { return c.Tool == adcp.ListCreatives }); h.Stranger == nil {
		h.Stranger = last(evidence.RoleStranger, func(c *evidence.Call) bool { return c.Fault != nil && c.Exchange.Method != http.MethodDelete })
	}
	h.Filter = last(evidence.RoleFilter, func(c *evidence.Call) bool { return c.Tool == adcp.GetCapabilities })
	h.PlainGet = last(evidence.RolePlainGet, func(*evidence.Call) bool { return true })
	return h
}
