package observe

import (
	"cmp"
	"net/http"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// Protocol is how a seller is spoken to.
type Protocol string

// The protocols that a probe speaks.
const (
	MCP  Protocol = "mcp"
	A2A  Protocol = "a2a"
	AAMP Protocol = "aamp"
)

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

// contact holds the calls that show which protocol an agent speaks. Any may be nil.
type contact struct {
	card       *Card
	storefront *evidence.Call // an AAMP document
	handshake  *evidence.Call // the first MCP handshake
	mcp        *evidence.Call // the last MCP handshake, else the first MCP call that worked
	stream     *evidence.Call // a legacy SSE stream
	a2a        *evidence.Call // the last A2A message, whether or not it worked
}

func readContact(calls []*evidence.Call) contact {
	var found contact
	for _, c := range calls {
		switch {
		case c.IsA2A():
			found.a2a = c
		case c.Fault != nil:
		case c.AsksForCard():
			if card := ReadCard(c); found.card == nil || card != nil && card.Protocol == AAMP {
				found.card = card
			}
		case c.AsksFor(evidence.PathProducts) || describesStorefront(c):
			found.storefront = c
		case c.IsHandshake():
			found.handshake = cmp.Or(found.handshake, c)
			found.mcp = c
		case c.Method == evidence.MethodListTools || c.Method == evidence.MethodCallTool:
			found.mcp = cmp.Or(found.mcp, c)
		case opensLegacyStream(c.Exchange):
			found.stream = c
		}
	}
	return found
}

func opensLegacyStream(x *evidence.Exchange) bool {
	resumes := x.RequestHeader.Get("Last-Event-Id") != ""
	return x.Method == http.MethodGet && !resumes && evidence.IsEventStream(x.Header)
}

func readAgent(calls []*evidence.Call) Agent {
	agent := Agent{Tools: recordedToolset(calls)}
	agent.Capabilities = ReadCapabilities(bestCall(agent.Tools.ownCalls(calls), adcp.GetCapabilities))
	found := readContact(calls)
	switch {
	case found.storefront != nil || found.card != nil && found.card.Protocol == AAMP:
		agent.readAAMP(found)
	case found.mcp != nil:
		agent.readMCP(found)
	case found.a2a != nil:
		agent.readA2A(found)
		agent.Fault = cardFault(found.card, calls)
	case found.card != nil && found.card.URL == "":
		agent.Protocol = A2A
		agent.Endpoint = found.card.Place.In.URL
		agent.takeCard(found.card)
		agent.Fault = &evidence.Fault{
			Kind:  evidence.FaultMalformed,
			Call:  "the agent card",
			Cause: wording.Say("it offers no JSON-RPC endpoint"),
			Place: found.card.Place,
		}
	default:
		agent.Fault = streamFault(found.stream, connectionFault(calls))
	}
	return agent
}

func (a *Agent) readAAMP(found contact) {
	a.Protocol = AAMP
	a.Transport = "REST"
	if found.storefront != nil {
		a.Endpoint = baseOfDocument(found.storefront.Exchange.URL)
	} else {
		a.Endpoint = baseOfDocument(found.card.Place.In.URL)
	}
	a.takeCard(found.card)
}

func baseOfDocument(address string) string {
	address, _, _ = strings.Cut(address, "?")
	address = strings.TrimSuffix(address, "/")
	paths := []string{evidence.PathOpenAPI, evidence.PathProducts, evidence.PathCard, evidence.PathLegacyCard}
	for _, path := range paths {
		if base, ok := strings.CutSuffix(address, path); ok {
			return strings.TrimSuffix(base, "/")
		}
	}
	return address
}

func (a *Agent) readMCP(found contact) {
	a.Protocol = MCP
	a.Endpoint = found.mcp.Exchange.URL
	switch {
	case found.mcp.Stateless:
		a.Transport = "stateless HTTP"
	case found.stream != nil && found.mcp.Exchange.Status == http.StatusAccepted:
		a.Transport = "HTTP+SSE"
		a.Endpoint = found.stream.Exchange.URL
	default:
		a.Transport = "Streamable HTTP"
	}
	if found.handshake != nil {
		a.Name = found.handshake.ServerInfo("name")
		a.Version = found.handshake.ServerInfo("version")
	}
}

func (a *Agent) readA2A(found contact) {
	a.Protocol = A2A
	a.Endpoint = found.a2a.Exchange.URL
	a.Transport = "A2A 0.3"
	if found.a2a.Method == evidence.MethodSendV1 {
		a.Transport = "A2A 1.0"
	}
	a.takeCard(found.card)
}

func (a *Agent) takeCard(card *Card) {
	if card == nil {
		return
	}
	a.Name = card.Name
	a.Version = card.Version
	a.Scheme = card.Scheme
	if a.Protocol == A2A {
		a.Tools = card.Skills
	}
}
