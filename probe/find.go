package probe

import (
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/mcpclient"
	"rungcheck/probe/observe"
)

// session is a way to an AdCP agent, over MCP or A2A.
type session interface {
	Task(ctx context.Context, name string, arguments jsontext.Value) *evidence.Call
	Endpoint() *url.URL
	Close()
}

// finder looks for the agent at an address. An ordinary MCP seller answers the first
// try; the rest are a few tries on the same origin. When no way in works, the record
// says why.
type finder struct {
	link     *link
	protocol observe.Protocol // empty to try each
	base     *url.URL         // the address given, less any card path

	session    session  // what was found: an AdCP agent,
	storefront *url.URL // or the base of an AAMP seller
	guessed    bool     // the session is not at the address that was given
	gaveUp     bool     // no other path would answer either
}

func find(ctx context.Context, l *link, protocol observe.Protocol) *finder {
	f := &finder{link: l, protocol: protocol}
	address := l.agent.address
	f.search(ctx, address)
	// An address may have been pasted in capitals. A path can need them, so it is tried as given first.
	lower := strings.ToLower(address.Path)
	if !f.done() && lower != address.Path && !l.hasKeyInPath(address) {
		f.search(ctx, withPath(address, lower))
	}
	return f
}

func (f *finder) done() bool { return f.session != nil || f.storefront != nil || f.gaveUp }

func (f *finder) search(ctx context.Context, address *url.URL) {
	f.base = withoutCardPath(address)
	isCard := f.base.Path != address.Path
	switch {
	case f.protocol == observe.AAMP:
		f.base = trimPath(f.base, "/mcp")
		f.tryCards(ctx, anyCard)
		if f.storefront == nil {
			f.storefront = f.base
		}
	case f.protocol == observe.A2A || isCard:
		f.tryCards(ctx, anyCard)
	case strings.Trim(f.base.Path, "/") == "":
		f.searchHost(ctx)
	default:
		f.searchPath(ctx)
	}
}

// searchHost tries the cards before the root, because an AAMP seller is given by its
// host, and gets no POST but to its MCP path.
func (f *finder) searchHost(ctx context.Context) {
	fault := f.tryMCP(ctx, below(f.base, "/mcp"))
	f.tryCards(ctx, anyCard)
	f.tryMCPOrLegacy(ctx, f.base)
	if isWrongDoor(fault) {
		f.tryBelow(ctx, "/mcp/")
	}
}

func (f *finder) searchPath(ctx context.Context) {
	fault := f.tryMCPOrLegacy(ctx, f.base)
	path := strings.TrimSuffix(f.base.Path, "/")
	isMCPPath := strings.HasSuffix(path, "/mcp") || strings.HasSuffix(path, "/sse")
	switch {
	case f.done():
	case isMCPPath && isWrongDoor(fault):
		f.tryCards(ctx, anyCard)
		f.tryMCP(ctx, toggleSlash(f.base))
	case isMCPPath:
		f.gaveUp = true // the agent is there, and has given its answer
	case isWrongDoor(fault):
		f.tryCards(ctx, anyCard)
		f.tryBelow(ctx, "/mcp", "/mcp/")
	default:
		f.tryCards(ctx, cardOfThisAddress)
		if fault.IsBareRefusal() { // as gateways answer for a route that they do not have
			f.tryBelow(ctx, "/mcp", "/mcp/")
		}
	}
}

// isWrongDoor reports whether a failure leaves open that the agent is nearby, or
// speaks another way. A refusal or an outage is an answer in itself.
func isWrongDoor(fault *evidence.Fault) bool {
	return fault.Is(evidence.FaultNotHere, evidence.FaultRedirect) || speaksOtherwise(fault)
}

// speaksOtherwise reports whether something took the handshake for a request, but not one that it knows.
func speaksOtherwise(fault *evidence.Fault) bool {
	return fault.Is(evidence.FaultNoTool, evidence.FaultFailed, evidence.FaultArguments, evidence.FaultVersion)
}

// tryBelow tries paths below the base and then its legacy stream, until one gives an answer.
func (f *finder) tryBelow(ctx context.Context, paths ...string) {
	for _, path := range paths {
		if !isWrongDoor(f.tryMCP(ctx, below(f.base, path))) {
			return
		}
	}
	f.tryMCPOrLegacy(ctx, below(f.base, "/sse"))
}

// tryMCP tries an address with the handshake and then without, and returns the first failure.
func (f *finder) tryMCP(ctx context.Context, address *url.URL) *evidence.Fault {
	if f.done() {
		return nil
	}
	fault := f.open(ctx, address, mcpclient.Streamable)
	if speaksOtherwise(fault) {
		f.open(ctx, address, mcpclient.Stateless)
	}
	if fault != nil && f.session == nil {
		f.gaveUp = fault.Unreachable() || fault.Is(evidence.FaultRateLimit, evidence.FaultLimit, evidence.FaultHost)
	}
	return fault
}

func (f *finder) tryMCPOrLegacy(ctx context.Context, address *url.URL) *evidence.Fault {
	fault := f.tryMCP(ctx, address)
	if !f.done() && isWrongDoor(fault) {
		f.open(ctx, address, mcpclient.LegacySSE)
	}
	return fault
}

func (f *finder) open(ctx context.Context, address *url.URL, over mcpclient.Transport) *evidence.Fault {
	opened, fault := mcpclient.Open(ctx, f.link.Wire, address, over)
	if opened != nil {
		f.session = opened
		f.guessed = address != f.base
	}
	return fault
}
