package observe

import (
	"net/http"

	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// relevance ranks failures by how much they say about the seller, and not about how or
// where we asked.
type relevance int

const (
	onlyARedirect relevance = iota
	wrongPlace
	wrongRequest
	sellerFailed
	sellerRefused
)

func relevanceOf(f *evidence.Fault) relevance {
	switch f.Kind {
	case evidence.FaultRedirect:
		return onlyARedirect
	case evidence.FaultNotHere, evidence.FaultNoTool, evidence.FaultSession:
		return wrongPlace
	case evidence.FaultArguments, evidence.FaultVersion:
		return wrongRequest
	case evidence.FaultCredentials, evidence.FaultAccount:
		return sellerRefused
	default:
		return sellerFailed
	}
}

// connectionFault says why no way in worked: the first failure that says more
// than "not at this path", so that a fallback never hides the real one.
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
		case relevanceOf(best) <= wrongPlace && relevanceOf(fault) > relevanceOf(best) && !isSideEffect(c, fault):
			best = fault
		}
	}
	if best == nil {
		return &evidence.Fault{Kind: evidence.FaultNotHere, Cause: wording.Say("nothing there answered as an agent")}
	}
	return best
}

// isSideEffect reports whether a failed GET says nothing about an agent: web
// servers refuse or hold open paths that they do not have.
func isSideEffect(c *evidence.Call, fault *evidence.Fault) bool {
	if c.AsksForCard() {
		return fault.Scheme == "" && !fault.Transient
	}
	return c.Exchange.Method == http.MethodGet && fault.Kind == evidence.FaultTimeout
}
