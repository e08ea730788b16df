package login

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/oauth"
	"rungcheck/probe/redact"
)

// maxIssuers bounds the issuers that are tried for one agent.
const maxIssuers = 5

// Agent is what an agent has shown to a caller without a token.
type Agent struct {
	oauth.Finder
	Challenge oauth.Challenge
	// Declared is the account.authorization_endpoint of its capabilities, if any.
	Declared string
	// Guard refuses a discovered address that leads into the user's own network. The
	// transport does that as it dials, but it is the browser that dials the sign-in page.
	Guard func(context.Context, *url.URL) error
}

// Offer is a sign-in that may be used. Its addresses have been checked.
type Offer struct {
	agent    Agent
	issuer   oauth.Issuer
	resource string // always on the agent's origin, so that the token is for nobody else
	scopes   []string
}

// Registers reports whether the issuer takes a client that it has not met.
func (o *Offer) Registers() bool { return o.issuer.RegistrationEndpoint != "" }

// Find returns the agent's sign-in, or an *evidence.Failure that says why it has none.
func Find(ctx context.Context, agent Agent) (*Offer, error) {
	offer := &Offer{agent: agent, resource: agent.Agent.String(), scopes: agent.Challenge.Scopes()}
	named := agent.Challenge.MetadataAddress()
	metadata := agent.FindMetadata(ctx, named)
	var err error
	switch {
	case metadata != nil:
		offer.describe(metadata)
		offer.issuer, err = agent.chooseIssuer(ctx, metadata.Issuers)
	case named != "":
		err = agent.explainMetadata(ctx, named)
	case agent.Declared != "":
		offer.issuer, err = agent.declaredIssuer(ctx)
	default:
		offer.issuer, err = agent.ownIssuer(ctx)
	}
	if err != nil {
		return nil, err
	}
	return offer, nil
}

// describe takes the resource from the agent's metadata, and the scopes if its 401 named none.
func (o *Offer) describe(metadata *oauth.Metadata) {
	o.resource = metadata.Resource
	if len(o.scopes) == 0 {
		// That scope asks for access that lasts, which one probe does not need.
		o.scopes = slices.DeleteFunc(metadata.Scopes, func(scope string) bool { return scope == "offline_access" })
	}
}

func (a Agent) explainMetadata(ctx context.Context, named string) error {
	if err := a.check(ctx, "metadata", named); err != nil {
		return err
	}
	return noOffer("its metadata, at %s, cannot be read or is for another seller", redact.URL(named))
}

// chooseIssuer returns the first issuer that can be used, or else what is wrong with the first.
func (a Agent) chooseIssuer(ctx context.Context, names []string) (oauth.Issuer, error) {
	var firstErr error
	for _, name := range names[:min(len(names), maxIssuers)] {
		issuer, err := a.ReadIssuer(ctx, name)
		switch {
		case err == nil:
			err = a.checkIssuer(ctx, issuer)
		case !isGuarded(err):
			err = noOffer("%s", err)
		}
		if err == nil {
			return *issuer, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return oauth.Issuer{}, cmp.Or(firstErr, noOffer("its metadata names nobody who issues its tokens"))
}

// declaredIssuer finds whose sign-in page the agent has declared. AdCP gives no token
// address to go with it, so an issuer above the page's path must claim it.
func (a Agent) declaredIssuer(ctx context.Context) (oauth.Issuer, error) {
	if err := a.check(ctx, "sign-in page", a.Declared); err != nil {
		return oauth.Issuer{}, err
	}
	page := withoutQuery(a.Declared)
	name := redact.OriginOf(page)
	_, hostAndPath, _ := strings.Cut(page, "://")
	for _, segment := range strings.SplitN(hostAndPath, "/", maxIssuers+1)[1:] {
		issuer, err := a.ReadIssuer(ctx, name)
		if err == nil && withoutQuery(issuer.AuthorizationEndpoint) == page {
			return *issuer, a.checkIssuer(ctx, issuer)
		}
		name += "/" + segment
	}
	return oauth.Issuer{}, noOffer("it declares the sign-in page %s, but no token address to go with it",
		redact.URL(a.Declared))
}

func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

// ownIssuer takes the agent for its own issuer, as MCP did before it had resource metadata.
func (a Agent) ownIssuer(ctx context.Context) (oauth.Issuer, error) {
	issuer, err := a.ReadIssuer(ctx, redact.OriginOf(a.Agent.String()))
	if err != nil {
		return oauth.Issuer{}, noOffer("it publishes no OAuth metadata to say where to sign in")
	}
	return *issuer, a.checkIssuer(ctx, issuer)
}

func (a Agent) checkIssuer(ctx context.Context, issuer *oauth.Issuer) error {
	name := redact.URL(issuer.Name)
	grantsCodes := len(issuer.Grants) == 0 || slices.Contains(issuer.Grants, "authorization_code")
	switch {
	case issuer.AuthorizationEndpoint == "" || !grantsCodes:
		return noOffer("its issuer, %s, gives tokens to programs and not to people", name)
	case !slices.Contains(issuer.ChallengeMethods, "S256"):
		return noOffer("its issuer, %s, does not declare PKCE with S256, which keeps a sign-in from being stolen", name)
	}
	err := cmp.Or(
		a.check(ctx, "sign-in page", issuer.AuthorizationEndpoint),
		a.check(ctx, "token address", issuer.TokenEndpoint),
	)
	if err == nil && issuer.RegistrationEndpoint != "" {
		err = a.check(ctx, "registration address", issuer.RegistrationEndpoint)
	}
	return err
}

// check refuses a discovered address that does not use HTTPS, or that the guard refuses.
func (a Agent) check(ctx context.Context, what, text string) error {
	address, err := a.Parse(text)
	if err != nil {
		return noOffer("its %s is not an HTTPS address", what)
	}
	return a.Guard(ctx, address)
}

func isGuarded(err error) bool {
	failure, ok := errors.AsType[*evidence.Failure](err)
	return ok && failure.Kind == evidence.FaultGuard
}

func noOffer(format string, values ...any) error {
	return evidence.Failuref(evidence.FaultNoLogin, format, values...)
}
