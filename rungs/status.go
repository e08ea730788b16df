package rungs

import (
	"cmp"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// Status says whether a seller could be scored, and if not, why.
type Status string

// The statuses.
const (
	Scored        Status = "scored"
	AuthRequired  Status = "auth_required"
	NoProducts    Status = "no_products"
	NotASeller    Status = "not_a_seller"
	Blocked       Status = "blocked"
	Unreachable   Status = "unreachable"
	ProtocolError Status = "protocol_error"
)

// Statuses lists them, from the one that shows most.
func Statuses() []Status {
	return []Status{Scored, NoProducts, AuthRequired, NotASeller, Blocked, ProtocolError, Unreachable}
}

// Problem says why a seller could not be scored, and what to try next.
type Problem struct {
	Reason   evidence.FaultKind `json:"reason"`
	Detail   wording.Message    `json:"detail"`
	Next     wording.Message    `json:"next"`
	Evidence *evidence.Ref      `json:"evidence,omitzero"`
}

// NoSuchProduct is the reason when none of the named products came back.
const NoSuchProduct evidence.FaultKind = "no_such_product"

// diagnosis is what a kind of fault means for the buyer. Both messages are clauses.
type diagnosis struct {
	status  Status
	summary wording.Message
	next    wording.Message
}

// diagnose says why there is nothing to score.
func (f *facts) diagnose(card *Scorecard) (Status, *Problem) {
	if len(f.Catalogue.Products) > 0 {
		return NoProducts, f.noSuchProduct(card.MissingProducts)
	}
	if f.sellsNothing() {
		return NotASeller, f.withSiteFiles(f.notASeller())
	}
	fault := cmp.Or(f.Fault, f.Catalogue.Fault, f.Tools.Fault)
	if fault == nil {
		return NoProducts, &Problem{
			Reason: evidence.FaultFailed,
			Detail: sentence("the recording holds no request for the first page of the catalogue"),
			Next:   sentence("record again from the start of the session, or check the seller itself"),
		}
	}
	d := f.diagnoseFault(fault)
	return d.status, f.withSiteFiles(&Problem{
		Reason:   fault.Kind,
		Detail:   sentence("%s (%s)", d.summary, fault.Describe()),
		Next:     wording.Sentence(d.next),
		Evidence: fault.Place.Ref(),
	})
}

// withSiteFiles adds why a publisher's files gave no agent either. Where nothing answered,
// that is the whole cause: a publisher's site is not meant to.
func (f *facts) withSiteFiles(problem *Problem) *Problem {
	if f.SiteFiles == "" {
		return problem
	}
	why := say("no sales agent could be taken from the site's files: %s", f.SiteFiles)
	switch problem.Reason {
	case evidence.FaultNotHere:
		problem.Detail = wording.Sentence(why)
		problem.Next = sentence("ask the publisher for its sales agent's address, and show it this")
	case evidence.FaultNoTool, evidence.FaultRedirect:
		problem.Detail = sentence("%s, and %s", wording.Clause(problem.Detail), why)
	}
	return problem
}

func (f *facts) noSuchProduct(missing []string) *Problem {
	next := say("check the ids against the whole catalogue, by naming no product")
	if f.Brief == "" && !f.Catalogue.Whole {
		// The ids may well be right: a seller answers the stock brief with only what fits it.
		next = say("only a sample came back, so describe the buy with %s as well; or %s", wording.Brief, next)
	}
	return &Problem{
		Reason:   NoSuchProduct,
		Detail:   sentence("none of the products named came back: %s", f.describeMissing(missing)),
		Next:     wording.Sentence(next),
		Evidence: f.Catalogue.Place.Ref(),
	}
}

// sellsNothing reports whether the agent has no catalogue tool, listed or not.
func (f *facts) sellsNothing() bool {
	tried := f.Catalogue.Fault
	switch {
	case f.Fault != nil || f.isAAMP() || f.Tools.Has(adcp.GetProducts) || f.Tools.Has(adcp.ListProducts):
		return false
	case tried == nil:
		return f.Tools.Complete
	case tried.Kind == evidence.FaultNoTool:
		return f.Tools.Complete || f.Capabilities.Read
	case tried.Kind == evidence.FaultEmpty || tried.Kind == evidence.FaultPending:
		return false // the tool is there, though it is not listed
	}
	return f.Tools.Complete && !slices.Contains(f.Capabilities.Protocols, "media_buy")
}

func (f *facts) notASeller() *Problem {
	detail := say("this is a working agent, but it has no product catalogue")
	next := say("ask the company for the address of its sales agent")
	if f.SeenAs.Anonymous() {
		detail = say("this is a working agent, but it shows no product catalogue to an anonymous caller")
		next = say("%s. If this is it, ask for credentials", next)
	}
	if declared := f.Capabilities.Protocols; len(declared) > 0 {
		detail = say("%s (it declares %s)", detail, wording.List(declared, 4))
	}
	return &Problem{
		Reason:   evidence.FaultNoTool,
		Detail:   wording.Sentence(detail),
		Next:     wording.Sentence(next),
		Evidence: f.Tools.Place.Ref(),
	}
}

func (f *facts) diagnoseFault(fault *evidence.Fault) diagnosis {
	if d, known := gatewayDiagnosis(fault); known {
		return d
	}
	switch fault.Kind {
	case evidence.FaultCredentials:
		summary := say("the seller wants credentials")
		if fault.Scheme == evidence.SchemeTenant {
			summary = say("the server cannot tell which of its sellers is meant")
		} else if !f.SeenAs.Anonymous() {
			summary = say("the seller did not accept the credentials")
		}
		return diagnosis{AuthRequired, summary, f.credentialsAdvice(fault)}
	case evidence.FaultAccount:
		return diagnosis{AuthRequired, say("the seller wants a brand or an account"), f.accountAdvice()}
	case evidence.FaultNotHere:
		if f.Fault == nil && f.Tools.Seen && !f.isAAMP() { // so the address is right
			summary := say("the agent is there, but the request for its catalogue did not reach it")
			return diagnosis{ProtocolError, summary, say("%s and send it to the seller", AdviseSaving)}
		}
	case evidence.FaultLimit:
		next := f.withBrief(say("ask the seller to send its catalogue in pages"), "narrow the request")
		return diagnosis{ProtocolError, say("the seller's answer is past a limit"), next}
	case evidence.FaultEmpty:
		next := say("ask the seller how to request its catalogue")
		if f.SeenAs.Anonymous() {
			next = say("check again with credentials")
		}
		return diagnosis{NoProducts, say("the catalogue is empty"), f.withBrief(next, "describe a buy that it carries")}
	case evidence.FaultPending:
		summary := say("the catalogue is still pending, and rungcheck does not carry on a task")
		next := f.withBrief(say("ask the seller for a wholesale catalogue"), "describe the buy")
		return diagnosis{NoProducts, summary, next}
	}
	if f.Fault != nil && fault.RejectsMCPVersion() {
		summary := say("the agent takes no version of MCP that rungcheck offered")
		return diagnosis{ProtocolError, summary, say("ask the seller to have its server negotiate the version")}
	}
	if d, known := commonDiagnoses()[fault.Kind]; known {
		return d
	}
	if f.Fault != nil {
		summary := say("it answered, but not in a protocol that rungcheck speaks")
		return diagnosis{ProtocolError, summary, say(checkAddress)}
	}
	next := say("%s and send it to the seller", AdviseSaving)
	if fault.NamesOutage() {
		next = say(tryLater)
	} else if f.mayWantBuyer(fault) {
		next = say("some sellers fail unless they know the buyer: %s", f.accountAdvice())
	}
	return diagnosis{NoProducts, say("the seller gave no catalogue"), next}
}

// mayWantBuyer reports whether a seller that was sent no account failed without giving a
// cause of its own.
func (f *facts) mayWantBuyer(fault *evidence.Fault) bool {
	if f.SeenAs.Account != "" || f.SeenAs.Operator != "" || f.isAAMP() {
		return false
	}
	switch fault.Code {
	case "", "INVALID_REQUEST", "VALIDATION_ERROR", "INTERNAL_ERROR", "SERVICE_UNAVAILABLE":
		return fault.Is(evidence.FaultFailed, evidence.FaultArguments)
	}
	return false
}

// withBrief adds a way out by a brief, unless one was given.
func (f *facts) withBrief(advice wording.Message, how string) wording.Message {
	if f.Brief != "" {
		return advice
	}
	return say("%s, or %s with %s", advice, how, wording.Brief)
}

const (
	checkAddress = "ask the seller for its agent's exact address; it often ends in /mcp"
	tryLater     = "try again later. If it lasts, tell the seller"
)

// commonDiagnoses holds the faults whose advice does not depend on what was given.
func commonDiagnoses() map[evidence.FaultKind]diagnosis {
	later := say(tryLater)
	tellSeller := say("%s and send it to the seller", AdviseSaving)
	const proxy = ". Behind a proxy, %s"
	return map[evidence.FaultKind]diagnosis{
		evidence.FaultOAuth: {
			AuthRequired, say("no OAuth token could be had"),
			say("check the token URL, client id, secret and scope with the seller, and whether it needs an audience"),
		},
		evidence.FaultRateLimit: {
			Blocked, say("the seller is limiting requests"), say("try again later, or %s", AdviseWaiting),
		},
		evidence.FaultGuard: {
			Blocked, say("rungcheck was sent to a private address and did not go"),
			say("if you trust that address, %s. If not, ask the seller for its public one", AdvisePrivate),
		},
		evidence.FaultDNS: {
			Unreachable, say("the seller's name was not found"),
			say("check the spelling of the address"+proxy, AdviseProxy),
		},
		evidence.FaultTLS: {
			Unreachable, say("no secure connection could be made"),
			say("check the address. If a private authority signed its certificate, %s", AdviseCA),
		},
		evidence.FaultConnect: {
			Unreachable, say("nothing answered at that address"),
			say("check the address and port, and try again"+proxy, AdviseProxy),
		},
		evidence.FaultTimeout: {
			Unreachable, say("the seller did not answer in time"), say("try again, and %s", AdviseWaiting),
		},
		evidence.FaultRedirect: {
			ProtocolError, say("the address leads somewhere that is not followed"),
			say("check the address that it redirects to, if you trust it"),
		},
		evidence.FaultVersion: {
			NoProducts, say("the seller accepts no release that rungcheck knows"),
			say("ask the seller which AdCP release it serves"),
		},
		evidence.FaultDropped:    {Unreachable, say("the connection broke"), later},
		evidence.FaultServer:     {Unreachable, say("the seller's server failed"), later},
		evidence.FaultNotHere:    {ProtocolError, say("no agent was found at that address"), say(checkAddress)},
		evidence.FaultMalformed:  {ProtocolError, say("the seller's answer is malformed"), tellSeller},
		evidence.FaultUnanswered: {ProtocolError, say("the seller never sent its answer"), tellSeller},
		evidence.FaultSession:    {ProtocolError, say("the seller keeps losing the session"), later},
		evidence.FaultNotAllowed: {
			ProtocolError, say("going on would need a request that rungcheck never sends"), tellSeller,
		},
	}
}
