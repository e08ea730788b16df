// Package login gets a token by the authorization code grant with PKCE, for which a person
// signs in through a browser. Its exchanges are not recorded.
package login

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/oauth2"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/internal/oauth"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

const (
	clientName     = "rungcheck"
	requestTimeout = 30 * time.Second
	maxQuoted      = 200 // bytes of an issuer's own words
)

// Flow is a sign-in that waits for its person. Its errors are of type *evidence.Failure.
type Flow struct {
	// Page is the address to open.
	Page *url.URL

	handler  *transport.OAuthHandler
	tokens   *transport.MemoryTokenStore
	verifier string
	callback *callback
}

// Start listens for the browser's return, and registers a client if the grant names none.
// Follow it with Wait or Close.
func (o *Offer) Start(ctx context.Context, grant oauth.Grant) (*Flow, error) {
	if err := o.checkGrant(grant); err != nil {
		return nil, err
	}
	callback, err := listen(rand.Text(), grant.ClientID != "")
	if err != nil {
		return nil, failed("no port on this computer is free for the browser's return: %s", err)
	}
	f := &Flow{tokens: transport.NewMemoryTokenStore(), verifier: oauth2.GenerateVerifier(), callback: callback}
	f.handler = o.newHandler(grant, callback.address, f.tokens)
	if err := f.prepare(ctx, o.issuer.AuthorizationEndpoint, grant); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (o *Offer) checkGrant(grant oauth.Grant) error {
	if grant.ClientID == "" && !o.Registers() {
		return evidence.Failuref(evidence.FaultClientID, "its issuer, %s, does not register new ones",
			redact.URL(o.issuer.Name))
	}
	if grant.ClientSecret == "" || grant.TokenURL != nil {
		return nil
	}
	_, err := o.agent.TokenEndpointFor(&o.issuer)
	return err
}

func (o *Offer) newHandler(grant oauth.Grant, redirect string, tokens transport.TokenStore) *transport.OAuthHandler {
	scopes := grant.Scopes
	if len(scopes) == 0 {
		scopes = o.scopes
	}
	checked := newCheckedTransport(o, grant.TokenURL)
	handler := transport.NewOAuthHandler(transport.OAuthConfig{
		ClientID:                     grant.ClientID,
		ClientSecret:                 grant.ClientSecret,
		RedirectURI:                  redirect,
		Scopes:                       scopes,
		PKCEEnabled:                  true,
		TokenStore:                   tokens,
		ProtectedResourceMetadataURL: checkedMetadataAddress,
		HTTPClient: &http.Client{
			Transport:     checked,
			Timeout:       requestTimeout,
			CheckRedirect: oauth.RefuseRedirect,
		},
	})
	handler.SetBaseURL(o.resource)
	return handler
}

// prepare registers the client if need be, and makes the address to open.
func (f *Flow) prepare(ctx context.Context, endpoint string, grant oauth.Grant) error {
	if grant.ClientID == "" {
		if err := f.handler.RegisterClient(ctx, clientName); err != nil {
			return explain(ctx, evidence.FaultClientID, "rungcheck could not register as a client", err)
		}
	}
	challenge := oauth2.S256ChallengeFromVerifier(f.verifier)
	address, err := f.handler.GetAuthorizationURL(ctx, f.callback.state, challenge)
	if err != nil {
		return explain(ctx, evidence.FaultLogin, "it could not be started", err)
	}
	// mcp-go adds a second question mark to an endpoint that has a query of its own.
	ours, _ := url.ParseQuery(strings.TrimPrefix(address, endpoint+"?"))
	if grant.Audience != "" {
		ours.Set("audience", grant.Audience)
	}
	f.Page, _ = url.Parse(endpoint) // checked with the offer
	query := f.Page.Query()
	for name, values := range ours {
		query[name] = values
	}
	f.Page.RawQuery = query.Encode()
	f.Page.Fragment = ""
	return nil
}

// Token is what a sign-in gives. A refresh token is not kept.
type Token struct {
	Value   string
	Expires time.Time // zero if the issuer does not say
}

// Wait returns the token once the person has signed in, and closes the flow.
func (f *Flow) Wait(ctx context.Context, limit time.Duration) (Token, error) {
	defer f.Close()
	select {
	case query := <-f.callback.answers:
		return f.redeem(ctx, query)
	case <-time.After(limit):
		return Token{}, failed("nobody signed in within %s", limit)
	case <-ctx.Done():
		return Token{}, failed("it was called off")
	}
}

// Close stops listening for the browser.
func (f *Flow) Close() { f.callback.close() }

// redeem exchanges the code that the browser brought back. mcp-go checks its state and issuer.
func (f *Flow) redeem(ctx context.Context, query url.Values) (Token, error) {
	err := f.handler.ProcessAuthorizationCallback(ctx, query, f.verifier)
	switch {
	case errors.Is(err, transport.ErrIssuerMismatch):
		return Token{}, failed("the answer did not come from the issuer that the seller names, so it was not used")
	case query.Get("error") == "access_denied":
		return Token{}, failed("you or the seller declined it: %s", quote(query))
	case query.Has("error"):
		return Token{}, failed("the issuer refused it: %s", quote(query))
	case err != nil:
		return Token{}, explain(ctx, evidence.FaultLogin, "the issuer gave no token", err)
	}
	token, err := f.tokens.GetToken(ctx)
	if err != nil || token.AccessToken == "" || !httpguts.ValidHeaderFieldValue(token.AccessToken) {
		return Token{}, failed("the issuer's answer holds no token that can be sent")
	}
	return Token{Value: token.AccessToken, Expires: token.ExpiresAt}, nil
}

// quote gives a refusal in the issuer's own words.
func quote(query url.Values) string {
	said := query.Get("error")
	if description := query.Get("error_description"); description != "" {
		said += ", " + description
	}
	return wording.Clip(said, maxQuoted)
}

// explain says why a request to the issuer failed. Of its answer only the code is given:
// the rest, which mcp-go's errors repeat, may hold a secret in a form that we do not know.
func explain(ctx context.Context, kind evidence.FaultKind, summary string, err error) error {
	if refusal, ok := errors.AsType[transport.OAuthError](err); ok {
		return evidence.Failuref(kind, "%s: %s", summary, wording.Clip(refusal.ErrorCode, maxQuoted))
	}
	if _, isNetwork := errors.AsType[*url.Error](err); !isNetwork && ctx.Err() == nil {
		return evidence.Failuref(kind, "%s: its answer was not one that OAuth allows", summary)
	}
	cause := network.Classify(ctx, err)
	switch cause.Kind {
	case evidence.FaultGuard:
		return cause
	case evidence.FaultServer, evidence.FaultRateLimit, evidence.FaultBotFilter:
		return evidence.Failuref(cause.Kind, "%s: %s", summary, cause.Message)
	}
	return failed("%s: %s", summary, cause.Message)
}

func failed(format string, values ...any) error {
	return evidence.Failuref(evidence.FaultLogin, format, values...)
}
