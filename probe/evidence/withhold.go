package evidence

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/internal/lenient"
)

// withholdOtherClients cuts down the replies that describe the seller's other clients.
func (r *Record) withholdOtherClients() {
	for _, role := range []Role{"", RoleStranger, RoleGovernance} {
		var cursors cursorNames
		onStreams := map[string]bool{}
		for _, c := range ReadCalls(r.Exchanges, role) {
			if !cutDown(c, r.Identity, &cursors) {
				continue
			}
			r.changed()
			if c.mayBeAnsweredOnStream() {
				onStreams[c.ID] = true
			}
		}
		if len(onStreams) > 0 {
			r.filterStreams(role, func(id string) bool { return !onStreams[id] })
		}
	}
}

// cutDown reduces or withholds a reply if it may describe other clients, and reports whether it did.
func cutDown(c *Call, asked Identity, cursors *cursorNames) bool {
	switch {
	case c.Exchange.Withheld != nil, c.Exchange.Reduced:
		return false
	case c.Tool == adcp.ListAccounts:
		reduceAccounts(c, cursors)
	case c.Tool == adcp.GetMediaBuys:
		reduceBuys(c, asked, cursors)
	case c.Tool == adcp.ListCreatives:
		withholdCreatives(c)
	case c.mayNameAccounts():
		reduceError(c)
	default:
		return dropOfferedAccounts(c)
	}
	return true
}

// withholdCreatives replaces a list_creatives reply with a count.
func withholdCreatives(c *Call) {
	creatives := lenient.Get(c.Result, "creatives")
	var withheld Withheld
	lenient.Items(creatives, func(int, gjson.Result) bool {
		withheld.Items++
		return true
	})
	switch {
	case c.Fault != nil:
		withheld.Fault = c.Fault.Kind
	case !creatives.IsArray() && strings.Contains(c.Result.Raw, "[{"):
		withheld.Fault = FaultMalformed // it holds something, in a shape that cannot be counted
	}
	c.Exchange.withhold(withheld)
}

func (x *Exchange) withhold(withheld Withheld) {
	x.Withheld = &withheld
	x.setBody("")
}

// mayBeAnsweredOnStream reports whether the call's reply is on a separate stream, or may
// have come there after we gave up waiting.
func (c *Call) mayBeAnsweredOnStream() bool {
	x := c.Exchange
	if c.Place.In != x || x.Status == http.StatusAccepted || x.Failure != nil {
		return true
	}
	return c.Fault != nil && c.Fault.Kind == FaultUnanswered
}

// filterStreams leaves a session's separate streams with only their endpoints, and
// their replies to the requests that are wanted.
func (r *Record) filterStreams(role Role, wanted func(id string) bool) {
	for _, x := range r.Exchanges {
		if !x.opensStream() || x.Role.session() != role {
			continue
		}
		var kept strings.Builder
		for event := range Events(x.Body) {
			message, _ := ReadMessage(event.Data)
			if event.Name == "endpoint" || message.isReply && wanted(message.ID) {
				kept.WriteString(event.text())
			}
		}
		if kept.String() != x.Body {
			x.setBody(kept.String())
			r.changed()
		}
	}
	r.forgetStreamedAnswers()
}
