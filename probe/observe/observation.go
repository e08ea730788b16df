// Package observe reads what a record shows: tools, capabilities and a catalogue. It has
// no network and no clock, so a live probe and an offline score cannot disagree.
package observe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
)

// Protocol is how a seller is spoken to.
type Protocol string

// The protocols that a probe speaks.
const (
	MCP  Protocol = "mcp"
	A2A  Protocol = "a2a"
	AAMP Protocol = "aamp"
)

// Observation is what a record shows, in the same shape for every protocol.
type Observation struct {
	evidence.Subject
	Agent
	At         time.Time
	Catalogue  Catalogue
	Accounts   Accounts
	Storefront *Storefront // AAMP only
	Governor   *Agent      // the governance agent, if one was named
	Checks     Hygiene
}

// Agent is what any agent shows of itself.
type Agent struct {
	Protocol      Protocol // empty when nothing answered
	Transport     string
	Endpoint      string // the final URL
	Name, Version string
	Scheme        string          // the authentication scheme on its card
	Fault         *evidence.Fault // why it could not be spoken to
	Tools         Toolset
	Capabilities  Capabilities
}

// Observe reads a record.
func Observe(r *evidence.Record) *Observation {
	calls := evidence.ReadCalls(r.Exchanges, "")
	o := &Observation{Subject: r.Subject, Agent: readAgent(calls)}
	for _, x := range r.Exchanges {
		if started := x.Started.UTC().Truncate(time.Second); o.At.IsZero() || started.Before(o.At) {
			o.At = started
		}
	}
	if o.Protocol == AAMP {
		o.Storefront, o.Catalogue = readStorefront(calls)
	} else {
		o.Catalogue, o.Accounts = recordedCatalogue(calls), readAccounts(bestCall(calls, adcp.ListAccounts))
	}
	if o.Endpoint != "" && redact.OriginOf(o.Endpoint) != redact.OriginOf(o.Target) {
		o.Identity.Credentials, o.Identity.Tenant = "", "" // they go only to the origin that the user named
	}
	if o.Protocol == A2A && len(o.Catalogue.Products) > 0 && len(o.Tools.Among(adcp.GetProducts, adcp.ListProducts)) == 0 {
		o.Tools.Complete = false // its card does not name its tasks
	}
	o.unmaskRefusal()
	if r.Governance != "" {
		o.Governor = new(readAgent(evidence.ReadCalls(r.Exchanges, evidence.RoleGovernance)))
	}
	if r.Hygiene {
		o.Checks = readHygiene(r.Exchanges)
	}
	return o
}

// unmaskRefusal recognises a failure that the seller's own declarations explain
// as a refusal. The official SDK answers 500 over A2A to a missing or wrong token.
func (o *Observation) unmaskRefusal() {
	if o.Catalogue.Fault == nil {
		return
	}
	switch fault := *o.Catalogue.Fault; {
	case o.Protocol == A2A && o.Scheme != "" && fault.Code == "HTTP 500" && !o.Capabilities.Read &&
		(o.Identity.Anonymous() || lenient.ContainsAny(fault.Message, "general processing error")):
		fault.Kind, fault.Scheme = evidence.FaultCredentials, o.Scheme
		fault.Message = "its card asks for credentials, and every call failed"
		o.Catalogue.Fault = &fault
	case o.Capabilities.NeedsAccount && !o.Catalogue.Identified && slices.Contains([]evidence.FaultKind{evidence.FaultEmpty, evidence.FaultFailed, evidence.FaultArguments}, fault.Kind):
		fault.Kind, fault.Message = evidence.FaultAccount, "it declares that its catalogue needs an account"
		o.Catalogue.Fault = &fault
	}
}

func readAgent(calls []*evidence.Call) (a Agent) {
	var card *Card
	var handshake, spoke, task, storefront, stream *evidence.Call
	for _, c := range calls {
		switch {
		case c.Method == evidence.MethodSendV03 || c.Method == evidence.MethodSendV1:
			task = c
		case c.Fault != nil:
		case c.AsksForCard():
			if read := ReadCard(c); card == nil || read != nil && read.Protocol == AAMP {
				card = read
			}
		case c.AsksFor(evidence.PathProducts) || DescribesStorefront(c):
			storefront = c
		case c.Method == evidence.MethodInitialize || c.Method == evidence.MethodDiscover:
			handshake, spoke = cmp.Or(handshake, c), c
		case c.Method == evidence.MethodListTools || c.Method == evidence.MethodCallTool:
			spoke = cmp.Or(spoke, c)
		case c.Exchange.Method == http.MethodGet && c.Exchange.RequestHeader.Get("Last-Event-Id") == "" && evidence.IsEventStream(c.Exchange.Header):
			stream = c
		}
	}

	a.Tools = recordedToolset(calls)
	switch {
	case storefront != nil || card != nil && card.Protocol == AAMP:
		a.Protocol, a.Transport = AAMP, "REST"
		base := cmp.Or(storefront, &evidence.Call{Exchange: cardExchange(card)}).Exchange.URL
		base, _, _ = strings.Cut(base, "?")
		for _, path := range slices.Concat(evidence.StorefrontPaths, evidence.CardPaths) {
			base = strings.TrimSuffix(strings.TrimSuffix(base, "/"), path)
		}
		a.Endpoint = base
	case spoke != nil:
		a.Protocol, a.Transport, a.Endpoint = MCP, "Streamable HTTP", spoke.Exchange.URL
		if spoke.Stateless {
			a.Transport = "stateless HTTP"
		} else if stream != nil && spoke.Exchange.Status == http.StatusAccepted {
			a.Transport, a.Endpoint = "HTTP+SSE", stream.Exchange.URL
		}
		if handshake != nil {
			a.Name, a.Version = handshake.ServerInfo("name"), handshake.ServerInfo("version")
		}
		card = nil
	case task != nil:
		a.Protocol, a.Transport, a.Endpoint = A2A, "A2A 0.3", task.Exchange.URL
		if task.Method == evidence.MethodSendV1 {
			a.Transport = "A2A 1.0"
		}
	case card != nil && card.URL == "":
		a.Protocol, a.Endpoint = A2A, card.Place.In.URL
		a.Fault = &evidence.Fault{Kind: evidence.FaultMalformed, Call: "the agent card", Message: "it offers no JSON-RPC endpoint", Place: card.Place}
	default:
		a.Fault, card = connectionFault(calls), nil
	}
	if card != nil {
		a.Name, a.Version, a.Scheme = card.Name, card.Version, card.Scheme
		if a.Protocol == A2A {
			a.Tools = card.Skills
		}
	}
	a.Capabilities = ReadCapabilities(bestCall(calls, adcp.GetCapabilities))
	return a
}

func cardExchange(card *Card) *evidence.Exchange {
	if card == nil {
		return nil
	}
	return card.Place.In
}

// connectionFault says why no way in worked: the first failure that says more
// than "not at this path", so that a fallback never hides the real one.
func connectionFault(calls []*evidence.Call) *evidence.Fault {
	lastTry := map[string]*evidence.Call{}
	key := func(c *evidence.Call) string { return c.Exchange.Method + c.Exchange.URL + c.Method }
	for _, c := range calls {
		lastTry[key(c)] = c
	}
	var best *evidence.Fault
	for _, c := range calls {
		fault := lastTry[key(c)].Fault
		if fault == nil || c.Exchange.Method == http.MethodDelete {
			continue
		}
		if best == nil || weight(best) < 2 && weight(fault) > weight(best) && !isSideEffect(c, fault) {
			best = fault
		}
	}
	if best == nil {
		return &evidence.Fault{Kind: evidence.FaultNotHere, Message: "nothing there answered as an agent"}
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
