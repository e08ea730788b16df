package evidence

import (
	"net/http"
	"slices"

	"github.com/tidwall/gjson"
)

// Hygiene holds the extra reads that test whether declarations hold. A read that
// was not made is nil.
type Hygiene struct {
	Stranger *Call // list_creatives without credentials, or the handshake that refused it
	Filter   *Call // capabilities filtered by a protocol that the agent lacks
	PlainGet *Call
}

// WithholdCreatives replaces the replies to a role's list_creatives calls with a
// count, because they may hold another tenant's data.
func WithholdCreatives(exchanges []*Exchange, role Role) {
	for _, c := range readCalls(exchanges, role) {
		if c.Tool != ListCreatives || c.Exchange.Withheld != nil {
			continue
		}
		withheld := &Withheld{}
		if c.Fault != nil {
			withheld.Fault = c.Fault.Kind
		}
		items(get(c.answer, "creatives"), func(int, gjson.Result) bool { withheld.Items++; return true })
		if in := c.Place.In; in != c.Exchange && role != "" {
			in.Body = "" // the stream on which the reply came
		}
		c.Exchange.Withheld, c.Exchange.Body, c.Exchange.call = withheld, "", nil
	}
}

func readHygiene(exchanges []*Exchange) (h Hygiene) {
	last := func(role Role, match func(*Call) bool) *Call {
		for _, c := range slices.Backward(readCalls(exchanges, role)) {
			if match(c) {
				return c
			}
		}
		return nil
	}
	if h.Stranger = last(RoleStranger, func(c *Call) bool { return c.Tool == ListCreatives }); h.Stranger == nil {
		h.Stranger = last(RoleStranger, func(c *Call) bool { return c.Fault != nil && c.Exchange.Method != http.MethodDelete })
	}
	h.Filter = last(RoleFilter, func(c *Call) bool { return c.Tool == GetCapabilities })
	h.PlainGet = last(RolePlainGet, func(*Call) bool { return true })
	return h
}
