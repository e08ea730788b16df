package rungs

import (
	"net/http"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// This file holds the hygiene checks that rest on an extra read.

const (
	strangerSubject = "how a protected read is refused"
	failedOtherwise = "a stranger's list_creatives failed for another reason (%s)"
)

// strangerCall returns the protected read that was made without credentials, if any.
func (f *facts) strangerCall() *evidence.Call {
	if f.Checks.Stranger != nil {
		return f.Checks.Stranger
	}
	refusedAtHandshake := f.Fault != nil && f.Fault.Place.In != nil && f.Fault.Kind == evidence.FaultCredentials
	if refusedAtHandshake && f.Identity.Anonymous() {
		return f.Fault.Place.In.Call()
	}
	return nil
}

func withoutStrangerCall(c sellerCheck) Finding {
	c = c.about(strangerSubject)
	if c.Tools.Has(adcp.ListCreatives) {
		return c.unseen(nil)
	}
	return c.withoutTool()
}

func statusPlace(call *evidence.Call) evidence.Place {
	exchange := call.Exchange
	shows := http.StatusText(exchange.Status) + " " + exchange.Header.Get("Www-Authenticate")
	return evidence.Place{In: exchange, Shows: strings.TrimSpace(shows)}
}

// refusalOf returns the kind of a stranger's failure, which outlives the withheld body.
func refusalOf(call *evidence.Call) evidence.FaultKind {
	switch {
	case call.Exchange.Withheld != nil:
		return call.Exchange.Withheld.Fault
	case call.Fault != nil:
		return call.Fault.Kind
	}
	return ""
}

var authStatusCheck = &Rule{
	ID:    "auth_status",
	Title: "Refusal by HTTP status",
	Kind:  Hygiene,
	Since: adcp.Line30,
	MetWhen: "list_creatives, sent with no credentials, is refused with 401 and WWW-Authenticate, or with 403, " +
		"and not inside a 200.",
	Why:      "Gateways and clients act on the status. A refusal inside a 200 looks like success to them.",
	Citation: "AdCP compliance, universal/security.yaml",
	Ask:      sentence("refuse anonymous calls to protected tools with 401 and a WWW-Authenticate header"),
	seller:   judgeAuthStatus,
}

func judgeAuthStatus(c sellerCheck) Finding {
	call := c.strangerCall()
	if call == nil {
		return withoutStrangerCall(c)
	}
	status := call.Exchange.Status
	kind := refusalOf(call)
	place := statusPlace(call)
	switch {
	case status == http.StatusUnauthorized && call.Exchange.Header.Get("Www-Authenticate") == "":
		return unmet(ReasonInvalid, place, "a stranger is refused with 401, but without WWW-Authenticate")
	case status == http.StatusUnauthorized, status == http.StatusForbidden && kind != evidence.FaultBotFilter:
		return met(place, "a stranger is refused with HTTP %d", status)
	case kind == "" || kind == evidence.FaultMalformed:
		return unmet(ReasonAbsent, place, "%s answers a stranger instead of refusing", adcp.ListCreatives)
	case kind == evidence.FaultCredentials, status == http.StatusInternalServerError && c.Scheme != "":
		return unmet(ReasonInvalid, place, "a stranger is refused inside HTTP %d, not with 401 or 403", status)
	}
	return unknown(reasonNotSeen, place, failedOtherwise, kind)
}

var anonymousDataCheck = &Rule{
	ID:    "anonymous_data",
	Title: "No data for strangers",
	Kind:  Hygiene,
	Since: adcp.Line30,
	MetWhen: "list_creatives, sent with no credentials, returns no creatives. " +
		"Only their number is kept, in the evidence too.",
	Why:      "If a stranger can list one customer's creatives, it can list yours.",
	Citation: "AdCP compliance, universal/security.yaml",
	Ask:      sentence("put list_creatives behind authentication"),
	seller:   judgeAnonymousData,
}

func judgeAnonymousData(c sellerCheck) Finding {
	call := c.strangerCall()
	if call == nil {
		return withoutStrangerCall(c)
	}
	withheld := call.Exchange.Withheld
	kind := refusalOf(call)
	switch {
	case withheld != nil && withheld.Items > 0:
		count := wording.Count(withheld.Items, "creative")
		return unmet(ReasonInvalid, statusPlace(call), "%s gave a stranger %s", adcp.ListCreatives, count).
			danger("anonymous_data", "the seller gave %s to a caller with no credentials", count)
	case kind == "" || kind == evidence.FaultCredentials || kind == evidence.FaultAccount:
		return met(statusPlace(call), "a stranger got no creatives")
	}
	return unknown(reasonNotSeen, statusPlace(call), failedOtherwise, kind)
}

var capabilityFilterCheck = &Rule{
	ID:    "capability_filter",
	Title: "Filtered capabilities",
	Kind:  Hygiene,
	Since: adcp.Line30,
	MetWhen: "Capabilities filtered by a protocol that the agent lacks still have adcp.major_versions " +
		"and a non-empty supported_protocols.",
	Why:      "The filter chooses which blocks come back. It must not empty the agent's own declaration.",
	Citation: "AdCP protocol/get-adcp-capabilities-request.json and its response",
	Ask:      sentence("keep supported_protocols whole when capabilities are filtered"),
	seller:   judgeCapabilityFilter,
}

func judgeCapabilityFilter(c sellerCheck) Finding {
	c = c.about("a filtered reply")
	call := c.Checks.Filter
	switch {
	case call == nil && c.Capabilities.Read:
		return notNeeded(c.Capabilities.Place, "the agent declares every protocol that can be filtered by")
	case call == nil:
		return c.unseen(c.Capabilities.Fault)
	case call.Fault != nil && (call.Fault.Unreachable() || call.Fault.Transient):
		return c.unseen(call.Fault)
	}
	filtering := say("filtering by an unsupported protocol")
	filtered := observe.ReadCapabilities(call)
	switch {
	case !filtered.Read:
		return unmet(ReasonInvalid, filtered.Place, "%s fails (%s)", filtering, filtered.Fault.Describe())
	case len(filtered.Protocols) == 0 || len(filtered.Majors) == 0:
		return unmet(ReasonInvalid, filtered.Place, "%s empties supported_protocols or major_versions", filtering)
	}
	return met(filtered.Place, "%s still gives a valid reply", filtering)
}

var plainGetCheck = &Rule{
	ID:       "plain_get",
	Title:    "A plain GET ends",
	Kind:     Hygiene,
	Since:    adcp.Line25,
	MetWhen:  "A GET of the endpoint that does not ask for an event stream ends within three seconds, with any status.",
	Why:      "The registry's crawler reads a plain GET to its end, and lists an agent as offline if it never comes.",
	Citation: "MCP specification, Transports: Streamable HTTP",
	Ask:      sentence("open an event stream only for a GET that asks for one"),
	seller:   judgePlainGet,
}

func judgePlainGet(c sellerCheck) Finding {
	c = c.about("the answer to a plain GET")
	call := c.Checks.PlainGet
	if call == nil {
		return c.unseen(nil)
	}
	switch failure := call.Exchange.Failure; {
	case failure == nil:
		return met(statusPlace(call), "a plain GET ends, with HTTP %d", call.Exchange.Status)
	case failure.Kind == evidence.FaultTimeout || failure.Kind == evidence.FaultLimit:
		const format = "a plain GET does not end, so a registry's crawler may list the agent as offline"
		return unmet(ReasonInvalid, statusPlace(call), format)
	}
	return c.unseen(call.Fault)
}
