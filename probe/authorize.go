package probe

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"rungcheck/probe/internal/oauth"
	"rungcheck/probe/redact"
)

// authorizer gives the headers for an agent's own origin. It tells the redactor of
// every secret before that is first sent.
type authorizer struct {
	redactor  *redact.Redactor
	fixed     http.Header   // sent with every request
	tokens    *oauth.Source // nil without OAuth
	transport oauth.Transport
	failure   error // why a sign-in gave no token; nothing is then sent

	// Clues to where a person can sign in, gathered while probing.
	firstAddress atomic.Pointer[url.URL]         // the first that was asked
	challenge    atomic.Pointer[oauth.Challenge] // see bestChallenge
	declared     string                          // the sign-in page in the agent's capabilities
}

func newAuthorizer(a *agent, redactor *redact.Redactor, transport oauth.Transport) *authorizer {
	z := &authorizer{redactor: redactor, fixed: http.Header{}, transport: transport, failure: a.loginFailure}
	given := a.credentials
	redactor.AddURL(a.address.String())
	redactor.Add(given.Secrets...)
	for name, values := range given.Header {
		for _, value := range values {
			z.add(z.fixed, name, value)
		}
	}
	switch {
	case given.Token != "":
		z.addToken(z.fixed, given.Token)
	case given.isBasic():
		pair := base64.StdEncoding.EncodeToString([]byte(given.Username + ":" + given.Password))
		z.add(z.fixed, "Authorization", "Basic "+pair)
		if given.Password == "" { // then the name is the key
			redactor.Add(given.Username)
		}
	case given.OAuth != nil:
		redactor.Add(given.OAuth.ClientSecret)
		redactor.Add(redact.SecretsInURL(given.OAuth.TokenURL)...)
		z.tokens = &oauth.Source{Grant: given.OAuth.grant(), Finder: oauth.Finder{Transport: transport}}
	}
	return z
}

func (o *OAuth) grant() oauth.Grant {
	grant := oauth.Grant{ClientID: o.ClientID, ClientSecret: o.ClientSecret, Scopes: o.Scopes, Audience: o.Audience}
	if o.TokenURL != "" {
		grant.TokenURL, _ = ParseURL(o.TokenURL) // checked with the request
	}
	return grant
}

func (z *authorizer) add(header http.Header, name, value string) {
	z.redactor.AddHeader(name, value)
	header.Add(name, value)
}

// addToken sends a token in both the ways that sellers read one.
func (z *authorizer) addToken(header http.Header, token string) {
	z.add(header, "Authorization", "Bearer "+token)
	z.add(header, "X-Adcp-Auth", token)
}

// Header implements wire.Authorizer.
func (z *authorizer) Header(ctx context.Context, address *url.URL) (http.Header, error) {
	z.firstAddress.CompareAndSwap(nil, address)
	if z.tokens == nil {
		return z.fixed, z.failure
	}
	token, err := z.tokens.Token(ctx, z.resourceOf(address))
	if err != nil || token == "" {
		return z.fixed, err
	}
	header := z.fixed.Clone()
	z.addToken(header, token)
	return header, nil
}

// Reconsider implements wire.Authorizer.
func (z *authorizer) Reconsider(ctx context.Context, sent, refusal http.Header) bool {
	challenge := oauth.Challenge(strings.Join(refusal.Values("Www-Authenticate"), ", "))
	if z.bestChallenge().MetadataAddress() == "" {
		z.challenge.Store(&challenge)
	}
	return z.tokens != nil && z.tokens.Reconsider(ctx, sent.Get("X-Adcp-Auth"), challenge)
}

// bestChallenge returns the WWW-Authenticate of the first 401 that named the agent's OAuth
// metadata, or else that of the last 401.
func (z *authorizer) bestChallenge() oauth.Challenge {
	challenge := z.challenge.Load()
	if challenge == nil {
		return ""
	}
	return *challenge
}

// resourceOf returns the OAuth resource to ask a token for: the agent's address without
// its query, and without its path if that holds a key.
func (z *authorizer) resourceOf(address *url.URL) *url.URL {
	resource := &url.URL{Scheme: address.Scheme, Host: address.Host}
	if z.redactor.Text(address.Path) == address.Path {
		resource.Path = withoutCardPath(address).Path
	}
	return resource
}
