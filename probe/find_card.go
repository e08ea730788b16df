package probe

import (
	"context"
	"net/netip"
	"net/url"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/probe/internal/a2aclient"
	"rungcheck/probe/internal/guard"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
)

// cardScope says which cards at the root of a host may be followed.
type cardScope int

const (
	anyCard cardScope = iota
	// cardOfThisAddress is for when something did answer at the address given, so that
	// a card that describes another agent on the host must be ignored.
	cardOfThisAddress
)

// tryCards looks for an agent card under the address, and then at the root of its host.
func (f *finder) tryCards(ctx context.Context, scope cardScope) {
	if f.done() || f.protocol == observe.MCP {
		return
	}
	if f.tryCardsAt(ctx, f.base, anyCard) || strings.Trim(f.base.Path, "/") == "" {
		return
	}
	f.tryCardsAt(ctx, withPath(f.base, ""), scope)
}

// tryCardsAt reports whether the search for a card is over.
func (f *finder) tryCardsAt(ctx context.Context, root *url.URL, scope cardScope) bool {
	for _, path := range []string{evidence.PathCard, evidence.PathLegacyCard} {
		address := below(root, path)
		address.RawQuery = ""
		quick, stop := f.link.Budget().Side(ctx)
		c := f.link.Retry(quick, func() *evidence.Call { return f.link.Get(quick, address) })
		stop()
		if c.Fault.Unreachable() {
			return true
		}
		if card := observe.ReadCard(c); card != nil {
			f.useCard(card, withoutCardPath(f.link.Resolve(address)), scope)
			return true
		}
	}
	return false
}

func withoutCardPath(address *url.URL) *url.URL {
	return trimPath(address, evidence.PathCard, evidence.PathLegacyCard)
}

// useCard follows a card that was served below root.
func (f *finder) useCard(card *observe.Card, root *url.URL, scope cardScope) {
	if card.Protocol == observe.AAMP {
		if scope == anyCard && f.protocol != observe.A2A {
			f.storefront = root
		}
		return
	}
	named, err := root.Parse(card.URL)
	if card.URL == "" || err != nil || named.User != nil || named.Scheme != "https" && named.Scheme != "http" {
		return
	}
	switch {
	case f.isBase(named):
		f.session = a2aclient.New(f.link.Wire, card, f.base)
	case scope == anyCard:
		f.session = a2aclient.New(f.link.Wire, card, cardAddresses(named, root)...)
	}
}

// isBase reports whether a card names the address that was given. An agent behind a
// proxy often names its inner host, so a path that is the same is enough.
func (f *finder) isBase(named *url.URL) bool {
	path := strings.Trim(f.base.Path, "/")
	return strings.Trim(named.Path, "/") == path && (path != "" || named.Host == f.base.Host)
}

// cardAddresses returns where to look for the agent that a card names, in order. An agent
// in a container or behind a proxy often names plain HTTP, an inner port or an inner host.
// The card's path is then tried on the origin that served the card.
func cardAddresses(named, root *url.URL) []*url.URL {
	if redact.OriginOf(named.String()) == redact.OriginOf(root.String()) {
		return []*url.URL{named}
	}
	onRoot := *named
	onRoot.Scheme = root.Scheme
	onRoot.Host = root.Host

	dropsHTTPS := named.Scheme == "http" && root.Scheme == "https"
	sameHost := strings.EqualFold(named.Hostname(), root.Hostname())
	switch {
	case dropsHTTPS, !sameHost && isOwnComputer(named.Hostname()) && !identity.IsLoopback(root.Hostname()):
		return []*url.URL{&onRoot}
	case sameHost, isInnerHost(named.Hostname()):
		return []*url.URL{&onRoot, named}
	}
	return []*url.URL{named}
}

// isOwnComputer reports whether a host means a different computer to each one who says it.
func isOwnComputer(host string) bool {
	address, err := netip.ParseAddr(host)
	return identity.IsLoopback(host) || err == nil && address.IsUnspecified()
}

// isInnerHost reports whether a host has no meaning on the public internet.
func isInnerHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return !guard.IsPublic(address)
	}
	host = strings.ToLower(host)
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
