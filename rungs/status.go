package rungs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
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
var Statuses = []Status{Scored, NoProducts, AuthRequired, NotASeller, Blocked, ProtocolError, Unreachable}

// Problem says why a seller could not be scored, and what to try next.
type Problem struct {
	Reason   evidence.FaultKind `json:"reason"`
	Detail   string             `json:"detail"`
	Next     string             `json:"next"`
	Evidence *Ref               `json:"evidence,omitzero"`
}

// NoSuchProduct is the reason when none of the named products came back.
const NoSuchProduct evidence.FaultKind = "no_such_product"

type diagnosis struct {
	status        Status
	summary, next string
}

const (
	tryLater     = "Try again later. If it lasts, tell the seller."
	checkAddress = "Ask the seller for its agent's exact address; it often ends in /mcp."
	giveAccount  = "Say whom you buy for, with --brand DOMAIN and --operator DOMAIN, or --account ID."
	tellSeller   = "Save the exchange with --evidence FILE.har and send it to the seller."
)

var diagnoses = map[evidence.FaultKind]diagnosis{
	evidence.FaultCredentials: {AuthRequired, "the seller wants credentials", ""},
	evidence.FaultAccount:     {AuthRequired, "the seller wants a brand or an account", giveAccount},
	evidence.FaultOAuth:       {AuthRequired, "no OAuth token could be had", "Check the token URL, client id, secret and scope with the seller."},
	evidence.FaultBotFilter:   {Blocked, "a bot filter stands in the way", "Ask the seller to let the user agent \"rungcheck\", or your address, through."},
	evidence.FaultRateLimit:   {Blocked, "the seller is limiting requests", "Try again later, or allow a longer wait with --timeout."},
	evidence.FaultGuard:       {Blocked, "rungcheck was sent to a private address and did not go", "If you trust that address, add --allow-private."},
	evidence.FaultDNS:         {Unreachable, "the seller's name was not found", "Check the spelling of the address. Behind a proxy, set HTTPS_PROXY."},
	evidence.FaultTLS:         {Unreachable, "no secure connection could be made", "Check the address. If a private authority signed its certificate, name that with --ca-file."},
	evidence.FaultConnect:     {Unreachable, "nothing answered at that address", "Check the address and port, and try again. Behind a proxy, set HTTPS_PROXY."},
	evidence.FaultDropped:     {Unreachable, "the connection broke", tryLater},
	evidence.FaultTimeout:     {Unreachable, "the seller did not answer in time", "Try again, with a longer --timeout."},
	evidence.FaultServer:      {Unreachable, "the seller's server failed", tryLater},
	evidence.FaultLimit:       {ProtocolError, "the seller's answer is past a limit", "Narrow the request with --brief, or ask the seller to send its catalogue in pages."},
	evidence.FaultNotHere:     {ProtocolError, "no agent was found at that address", checkAddress},
	evidence.FaultRedirect:    {ProtocolError, "the address leads somewhere that is not followed", "Probe the address that it redirects to, if you trust it."},
	evidence.FaultMalformed:   {ProtocolError, "the seller's answer is malformed", tellSeller},
	evidence.FaultUnanswered:  {ProtocolError, "the seller never sent its answer", tellSeller},
	evidence.FaultSession:     {ProtocolError, "the seller keeps losing the session", tryLater},
	evidence.FaultNotAllowed:  {ProtocolError, "going on would need a request that rungcheck never sends", tellSeller},
	evidence.FaultEmpty:       {NoProducts, "the catalogue is empty", "Describe a buy that this seller carries with --brief, or probe with credentials."},
	evidence.FaultPending:     {NoProducts, "the catalogue is still pending, and rungcheck does not carry on a task", "Ask the seller for a wholesale catalogue, or try a more exact --brief."},
	evidence.FaultVersion:     {NoProducts, "the seller accepts no release that rungcheck knows", "Ask the seller which AdCP release it serves."},
	NoSuchProduct:             {NoProducts, "none of the products named came back", "Check the ids against a probe without --product, or describe the buy with --brief."},
}

// diagnose says why there is nothing to score.
func (f *facts) diagnose(missing []string) (Status, *Problem) {
	fault := cmp.Or(f.Fault, f.Catalogue.Fault, f.Tools.Fault, &evidence.Fault{Kind: evidence.FaultFailed, Cause: wording.Say("no catalogue was asked for")})
	switch {
	case len(f.Catalogue.Products) > 0:
		fault = &evidence.Fault{Kind: NoSuchProduct, Said: list(missing, 5), Place: f.Catalogue.Place}
	case f.sellsNothing():
		detail, next := "This is a working agent, but it has no product catalogue", "Ask the company for the address of its sales agent."
		if f.Identity.Anonymous() {
			detail, next = "This is a working agent, but it shows no product catalogue to an anonymous caller", next+" If this is it, ask for credentials."
		}
		if len(f.Capabilities.Protocols) > 0 {
			detail += " (it declares " + list(f.Capabilities.Protocols, 4) + ")"
		}
		return NotASeller, &Problem{Reason: evidence.FaultNoTool, Detail: detail + ".", Evidence: ref(f.Tools.Place), Next: next}
	}
	d, known := diagnoses[fault.Kind]
	switch {
	case !known && f.Fault != nil:
		d = diagnosis{ProtocolError, "it answered, but not in a protocol that rungcheck speaks", checkAddress}
	case !known:
		d = diagnosis{NoProducts, "the seller gave no catalogue", "Some sellers fail unless they know the buyer. " + giveAccount}
	case fault.Kind == evidence.FaultCredentials:
		d.next = f.credentialsAdvice(fault)
		if !f.Identity.Anonymous() {
			d.summary = "the seller did not accept the credentials"
		}
	case fault.Kind == evidence.FaultAccount && f.Catalogue.Identified:
		d.next = "Check --brand, --operator and --account with the seller; it may need both a brand and an operator, or an account set up."
	}
	return d.status, &Problem{
		Reason: fault.Kind, Next: d.next, Evidence: ref(fault.Place),
		Detail: strings.ToUpper(d.summary[:1]) + d.summary[1:] + " (" + describeFault(fault) + ").",
	}
}

// sellsNothing reports whether the agent has no catalogue tool, listed or not.
func (f *facts) sellsNothing() bool {
	switch tried := f.Catalogue.Fault; {
	case f.Fault != nil || f.Protocol == observe.AAMP || f.Tools.Has(adcp.GetProducts) || f.Tools.Has(adcp.ListProducts):
		return false
	case tried == nil:
		return f.Tools.Complete
	case tried.Kind == evidence.FaultNoTool:
		return f.Tools.Complete || f.Capabilities.Read
	default:
		// An unlisted tool that failed in another way may well be there.
		return f.Tools.Complete && !slices.Contains(f.Capabilities.Protocols, "media_buy") && tried.Kind != evidence.FaultEmpty && tried.Kind != evidence.FaultPending
	}
}

func (f *facts) credentialsAdvice(fault *evidence.Fault) string {
	scheme := cmp.Or(fault.Scheme, f.Scheme)
	advice := "Ask the seller for a token, put it in an environment variable, and name that with --token-env NAME."
	switch lower := strings.ToLower(scheme); {
	case lower == "basic":
		advice = "It asks for Basic authentication: give --basic-user NAME and --basic-password-env VARIABLE."
	case strings.HasPrefix(lower, "oauth"):
		advice = "It asks for OAuth: give --oauth-token-url, --oauth-client-id and --oauth-secret-env."
	case lower == "bearer":
		advice = "It asks for a Bearer token. " + advice
	case lower != "":
		advice = fmt.Sprintf("It asks for the %s scheme: send what the seller gives you with --header 'Name: env:VARIABLE'.", scheme)
	}
	switch {
	case fault.Place.In != nil && redact.OriginOf(fault.Place.In.URL) != redact.OriginOf(f.Target):
		return "The agent is at another origin, and credentials go only to the one you name. If you trust it, probe " + fault.Place.In.URL + " itself. " + advice
	case f.Identity.Anonymous():
		return advice
	}
	return "Check that they are current, and meant for this address. " + advice
}

func describeFault(fault *evidence.Fault) string { return fault.Describe().String() }
