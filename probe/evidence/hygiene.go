package evidence

import (
	"net/http"
	"slices"
	"strings"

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
		} else if creatives := get(c.answer, "creatives"); !creatives.IsArray() && strings.Contains(c.answer.Raw, "[{") {
			withheld.Fault = FaultMalformed // it holds something, in a shape that cannot be counted
		}
		items(get(c.answer, "creatives"), func(int, gjson.Result) bool { withheld.Items++; return true })
		if stream := c.Place.In; stream != c.Exchange {
			stream.Body = withoutReply(stream.Body, c.ID)
		}
		c.Exchange.Withheld, c.Exchange.Body, c.Exchange.call = withheld, "", nil
	}
}

// withoutReply returns a stream with only its endpoint and its replies to other requests.
func withoutReply(stream, id string) string {
	var kept strings.Builder
	for event := range Events(stream) {
		if message, _ := ReadMessage(event.Data); event.Name == "endpoint" || message.isReply && message.ID != id {
			kept.WriteString("event: " + event.Name + "\ndata: " + strings.ReplaceAll(event.Data, "\n", "\ndata: ") + "\n\n")
		}
	}
	return kept.String()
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
