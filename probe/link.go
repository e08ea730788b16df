package probe

import (
	"context"
	"net/http"
	"net/url"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/internal/wire"
	"rungcheck/probe/redact"
)

// link is the way to one agent: its wire, and the allowlist and credentials that the
// wire applies. Sessions are opened on it, and it can outlast them.
type link struct {
	*wire.Wire
	agent      *agent
	allowlist  *allowlist
	authorizer *authorizer
	redactor   *redact.Redactor
	certified  *Network // the connections that show the client certificate, if there is one
}

// connect prepares a link that lasts as long as the context. It sends nothing.
func (r *run) connect(ctx context.Context, a *agent, role evidence.Role) *link {
	l := &link{
		agent:     a,
		allowlist: &allowlist{allowNewAccount: r.request.AllowNewAccount, allowBuys: r.mayReadBuys && role == ""},
		redactor:  &r.log.Redactor,
	}
	shared := r.request.Network
	own := shared
	if a.credentials.Certificate != nil {
		l.certified = network.WithCertificate(shared, a.credentials.Certificate)
		own = l.certified
	}
	toOrigin := own.Transport(r.request.AllowPrivate || !a.listed)
	toOthers := shared.Transport(r.request.AllowPrivate)

	l.authorizer = newAuthorizer(a, l.redactor, func(address *url.URL, named bool) http.RoundTripper {
		switch {
		case named:
			return own.Transport(true)
		case redact.OriginOf(address.String()) == a.origin:
			return toOrigin
		}
		return toOthers
	})
	l.Wire = wire.New(ctx, wire.Config{
		Budget:     r.budget,
		Log:        &r.log,
		Role:       role,
		Permit:     l.allowlist.permit,
		Origin:     a.origin,
		Authorizer: l.authorizer,
		ToOrigin:   toOrigin,
		ToOthers:   toOthers,
	})
	return l
}

func (l *link) close() {
	if l.certified != nil {
		l.certified.Close()
	}
}

// credentialsUsed names the kind of credentials that the agent was called with. That is
// none if it never asked for a token, and never said where one is to be had.
func (l *link) credentialsUsed() string {
	a := *l.agent
	if tokens := l.authorizer.tokens; tokens != nil && tokens.Unused() {
		a.credentials.OAuth = nil
	}
	return a.describeCredentials()
}

// hasKeyInPath reports whether any secret of the probe's is part of an address's path.
func (l *link) hasKeyInPath(address *url.URL) bool {
	return l.redactor.Text(address.Path) != address.Path
}
