package evidence

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/internal/lenient"
)

// WithholdCreatives replaces the replies to a role's list_creatives calls with a
// count, because they may hold another tenant's data.
func WithholdCreatives(exchanges []*Exchange, role Role) {
	for _, c := range ReadCalls(exchanges, role) {
		if c.Tool != adcp.ListCreatives || c.Exchange.Withheld != nil {
			continue
		}
		withheld := &Withheld{}
		if c.Fault != nil {
			withheld.Fault = c.Fault.Kind
		} else if creatives := lenient.Get(c.Result, "creatives"); !creatives.IsArray() && strings.Contains(c.Result.Raw, "[{") {
			withheld.Fault = FaultMalformed // it holds something, in a shape that cannot be counted
		}
		lenient.Items(lenient.Get(c.Result, "creatives"), func(int, gjson.Result) bool { withheld.Items++; return true })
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
