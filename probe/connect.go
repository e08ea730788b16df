package probe

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
)

// session is a way to an AdCP agent, over MCP or A2A.
type session interface {
	task(ctx context.Context, name string, args jsontext.Value) *evidence.Call
	// reopen starts a session of the same kind on another wire, or returns nil.
	reopen(ctx context.Context, w *wire) session
	endpoint() *url.URL
	close()
}

// finder looks for the agent at an address. An ordinary MCP seller answers the
// first try; the rest are a few tries on the same origin.
type finder struct {
	*wire
	protocol observe.Protocol
	base     *url.URL // the address given, less any card path

	session    session
	storefront *url.URL // an AAMP seller's base
	gaveUp     bool
}

// find returns a session or, for an AAMP seller, its base URL. It returns neither
// when no way in works, and the record then says why.
func (w *wire) find(ctx context.Context, protocol observe.Protocol) (session, *url.URL) {
	f := &finder{wire: w, protocol: protocol, base: trimPath(w.agent.url, evidence.CardPaths...)}
	switch path := strings.TrimSuffix(f.base.Path, "/"); {
	case protocol == observe.AAMP:
		f.base = trimPath(f.base, "/mcp")
		f.tryCards(ctx, nil)
		return nil, cmp.Or(f.storefront, f.base)
	case protocol == observe.A2A || f.base.Path != w.agent.url.Path:
		f.tryCards(ctx, nil)
	case path == "":
		// The cards come before the root, because an AAMP seller gets no POST but to its MCP path.
		fault := f.tryMCP(ctx, below(f.base, "/mcp"), false)
		f.tryCards(ctx, nil)
		if f.tryMCP(ctx, f.base, true); isWrongDoor(fault) {
			f.tryBelow(ctx, "/mcp/", "/sse")
		}
	default:
		isMCPPath := strings.HasSuffix(path, "/mcp") || strings.HasSuffix(path, "/sse")
		fault := f.tryMCP(ctx, f.base, true)
		if isWrongDoor(fault) || !isMCPPath {
			f.tryCards(ctx, fault)
		}
		if isWrongDoor(fault) && isMCPPath {
			f.tryMCP(ctx, toggleSlash(f.base), false)
		} else if isWrongDoor(fault) {
			f.tryBelow(ctx, "/mcp", "/mcp/", "/sse")
		}
	}
	return f.session, f.storefront
}

func (f *finder) done() bool { return f.session != nil || f.storefront != nil || f.gaveUp }

// isWrongDoor reports whether a failure leaves open that the agent is nearby, or
// speaks another way. A refusal or an outage is an answer in itself.
func isWrongDoor(fault *evidence.Fault) bool {
	return fault != nil && slices.Contains([]evidence.FaultKind{
		evidence.FaultNotHere, evidence.FaultRedirect, evidence.FaultNoTool, evidence.FaultFailed, evidence.FaultArguments, evidence.FaultVersion,
	}, fault.Kind)
}

// tryMCP tries an address with each transport that its answers leave open, and
// returns the first failure.
func (f *finder) tryMCP(ctx context.Context, address *url.URL, alsoLegacy bool) *evidence.Fault {
	if f.done() {
		return nil
	}
	s, first := f.openMCP(ctx, address, streamable)
	if isWrongDoor(first) && first.Kind != evidence.FaultNotHere && first.Kind != evidence.FaultRedirect {
		s, _ = f.openMCP(ctx, address, stateless)
	}
	if s == nil && isWrongDoor(first) && alsoLegacy {
		s, _ = f.openMCP(ctx, address, legacySSE)
	}
	if s != nil {
		f.session, s.guessed = s, address != f.base
	} else {
		f.gaveUp = first.Unreachable() || first.Kind == evidence.FaultRateLimit || first.Kind == evidence.FaultLimit
	}
	return first
}

func (f *finder) tryBelow(ctx context.Context, paths ...string) {
	for _, path := range paths {
		if !isWrongDoor(f.tryMCP(ctx, below(f.base, path), path == "/sse")) {
			return
		}
	}
}

// tryCards looks for an agent card under the address and then at its origin.
// mcpFault is what the address itself answered, if it was asked.
func (f *finder) tryCards(ctx context.Context, mcpFault *evidence.Fault) {
	if f.done() || f.protocol == observe.MCP {
		return
	}
	roots := []*url.URL{f.base}
	if strings.Trim(f.base.Path, "/") != "" {
		roots = append(roots, &url.URL{Scheme: f.base.Scheme, Host: f.base.Host})
	}
	for i, root := range roots {
		for _, path := range evidence.CardPaths {
			address := below(root, path)
			address.RawQuery = ""
			quick, stop := f.budget.aside(ctx)
			c := f.retrying(quick, func() *evidence.Call { return f.get(quick, address) })
			stop()
			if c.Fault != nil && c.Fault.Unreachable() {
				return
			}
			if card := observe.ReadCard(c); card != nil {
				f.useCard(card, trimPath(f.resolve(address), evidence.CardPaths...), i > 0 && mcpFault != nil && !isWrongDoor(mcpFault))
				return
			}
		}
	}
}

// useCard follows a card. With onlyIfSame, something did answer at the address
// given, so a card that describes another agent on the host is ignored.
func (f *finder) useCard(card *observe.Card, root *url.URL, onlyIfSame bool) {
	if card.Protocol == observe.AAMP {
		if !onlyIfSame && f.protocol != observe.A2A {
			f.storefront = root
		}
		return
	}
	address, err := root.Parse(card.URL)
	if card.URL == "" || err != nil || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		return
	}
	// An agent behind a proxy often names its inner address, with the same path.
	if same := strings.Trim(address.Path, "/") == strings.Trim(f.base.Path, "/"); same && (strings.Trim(f.base.Path, "/") != "" || address.Host == f.base.Host) {
		address = f.base
	} else if onlyIfSame || address.Scheme != "https" && address.Scheme != root.Scheme {
		return
	}
	f.session = &a2aSession{wire: f.wire, card: card, address: address}
}

// below appends a path to an address, and keeps its query.
func below(base *url.URL, path string) *url.URL {
	address := *base
	address.Path, address.RawPath = strings.TrimSuffix(base.Path, "/")+path, ""
	return &address
}

// trimPath removes the first of the suffixes that the address's path has.
func trimPath(address *url.URL, suffixes ...string) *url.URL {
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(strings.TrimSuffix(address.Path, "/"), suffix); ok {
			trimmed := *address
			trimmed.Path, trimmed.RawPath = rest, ""
			return &trimmed
		}
	}
	return address
}

func toggleSlash(address *url.URL) *url.URL {
	if strings.HasSuffix(address.Path, "/") {
		return below(address, "")
	}
	return below(address, "/")
}
