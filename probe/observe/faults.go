package observe

import (
	"net/http"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// relevance ranks failures. The low ones are about where or how we asked, and the high
// ones about the seller itself.
type relevance int

const (
	onlyARedirect relevance = iota
	wrongPlace
	wrongRequest
	sellerFailed
	sellerRefused
)

func relevanceOf(f *evidence.Fault) relevance {
	if f.NoToken() { // a token is sought only after a refusal, so this ranks as one
		return sellerRefused
	}
	switch f.Kind {
	case evidence.FaultRedirect:
		return onlyARedirect
	case evidence.FaultNotHere, evidence.FaultNoTool, evidence.FaultSession:
		return wrongPlace
	case evidence.FaultArguments, evidence.FaultVersion:
		return wrongRequest
	case evidence.FaultCredentials, evidence.FaultAccount, evidence.FaultCaller:
		return sellerRefused
	default:
		return sellerFailed
	}
}

// connectionFault says why no transport could connect. It is the first failure that says
// more than "not at this path", so that a fallback never hides the real one.
func connectionFault(calls []*evidence.Call) *evidence.Fault {
	type attempt struct{ verb, address, method string }
	attemptOf := func(c *evidence.Call) attempt { return attempt{c.Exchange.Method, c.Exchange.URL, c.Method} }
	lastTry := map[attempt]*evidence.Call{}
	for _, c := range calls {
		lastTry[attemptOf(c)] = c
	}
	var best *evidence.Fault
	for _, c := range calls {
		fault := lastTry[attemptOf(c)].Fault
		switch {
		case fault == nil, c.Exchange.Method == http.MethodDelete:
		case best == nil:
			best = fault
		case relevanceOf(best) <= wrongPlace && relevanceOf(fault) > relevanceOf(best) && !isAboutThePath(c, fault):
			best = fault
		}
	}
	if best == nil {
		return &evidence.Fault{Kind: evidence.FaultNotHere, Cause: wording.Say("nothing there answered as an agent")}
	}
	return best
}

// isAboutThePath reports whether a failed GET says nothing about an agent: web
// servers refuse or hold open paths that they do not have.
func isAboutThePath(c *evidence.Call, fault *evidence.Fault) bool {
	if c.AsksForCard() {
		return fault.Scheme == "" && !fault.Transient
	}
	return c.Exchange.Method == http.MethodGet && fault.Kind == evidence.FaultTimeout
}

// streamFault blames the address for messages that a legacy SSE stream announced, unless
// another fault explains more. A server that is mounted under a prefix often leaves the
// prefix out of that address.
func streamFault(stream *evidence.Call, otherwise *evidence.Fault) *evidence.Fault {
	if stream == nil || relevanceOf(otherwise) > wrongPlace {
		return otherwise
	}
	for event := range evidence.Events(stream.Exchange.Body) {
		if event.Name == "endpoint" {
			path, _, _ := strings.Cut(event.Data, "?")
			cause := wording.Say("its stream names %s for messages", wording.Clip(path, lenient.MaxName))
			return stream.NewFault(evidence.FaultOwnAddress, cause)
		}
	}
	return otherwise
}

// cardFault blames an A2A agent card if no agent answered at the address in it. It returns nil if
// one did, or if the server that gave the card has since stopped answering.
func cardFault(card *Card, calls []*evidence.Call) *evidence.Fault {
	var last *evidence.Call
	for _, c := range calls {
		if !c.IsA2A() {
			continue
		}
		if !c.Fault.NoAgent() {
			return nil
		}
		last = c
	}
	if card == nil || last == nil {
		return nil
	}
	if last.Fault.Unreachable() && redact.OriginOf(last.Exchange.URL) == redact.OriginOf(card.Place.In.URL) {
		return nil
	}
	named := wording.Clip(card.URL, lenient.MaxName)
	fault := &evidence.Fault{
		Kind:  evidence.FaultOwnAddress,
		Cause: wording.Say("its card names %s: %s", named, last.Fault.Describe()),
		Place: card.Place,
	}
	if last.Fault.Is(evidence.FaultGuard) { // it was not tried, so the agent may be there
		fault.Kind = evidence.FaultGuard
	}
	return fault
}
