// Package oauth finds who issues an agent's tokens, and gets them by the client credentials
// grant. Its exchanges are not recorded.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/network"
)

// Grant describes the client, and where it was registered.
type Grant struct {
	ClientID, ClientSecret string
	Scopes                 []string
	Audience               string
	TokenURL               *url.URL // nil to find it from the agent's metadata
}

// Source gives tokens for one agent. It is safe for concurrent use.
type Source struct {
	Grant
	Finder // its Agent is the first address that was called

	mu           sync.Mutex
	metadata     *Metadata // nil until it has been found
	reconsidered bool
	token        *oauth2.Token
	resource     string // what the token was asked for
	err          error  // a failure is final, so that the secret is not sent again and again
}

// Token returns a token for an address of the agent's, which must hold no secret. It
// returns "" while the token address is not known: the agent's 401 may yet name it.
func (s *Source) Token(ctx context.Context, address *url.URL) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.Agent == nil {
		s.Agent = address
		if s.TokenURL == nil {
			s.metadata = s.FindMetadata(ctx, "")
		}
	}
	if s.canAsk() && s.err == nil && !s.token.Valid() {
		s.token, s.err = s.fetch(ctx)
	}
	if s.token == nil {
		return "", s.err
	}
	return s.token.AccessToken, nil
}

func (s *Source) canAsk() bool { return s.TokenURL != nil || s.metadata != nil }

// Reconsider is told the token, if any, that the agent refused, and the challenge of its
// 401. It reports whether Token now has something else to say.
func (s *Source) Reconsider(ctx context.Context, refused string, challenge Challenge) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reconsidered { // perhaps for a request that ran beside this one
		return s.token == nil || s.token.AccessToken != refused
	}
	s.reconsidered = true

	if named := challenge.MetadataAddress(); named != "" {
		s.metadata = cmp.Or(s.FindMetadata(ctx, named), s.metadata)
	}
	switch {
	case !s.canAsk():
		s.err = evidence.Failuref(evidence.FaultTokenAddress, "it does not publish one")
	case s.metadata == nil, s.token != nil && s.resource == s.metadata.Resource:
		return false
	}
	s.token = nil
	return true
}

// Unused reports whether the agent neither asked for a token nor said where to get one.
func (s *Source) Unused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.canAsk() && s.err == nil
}

// fetch asks for a token for the agent. An issuer that does not know the agent by its
// address is given the name in its metadata, and then none: some take no resource at all.
func (s *Source) fetch(ctx context.Context) (*oauth2.Token, error) {
	endpoint, err := s.tokenEndpoint(ctx)
	if err != nil {
		return nil, err
	}
	s.resource = s.Agent.String()
	if s.metadata != nil {
		s.resource = s.metadata.Resource
	}
	token, err := s.ask(ctx, endpoint)
	if rejectsResource(err) && s.metadata == nil {
		s.metadata = s.FindMetadata(ctx, "")
		if s.metadata != nil && s.metadata.Resource != s.resource {
			s.resource = s.metadata.Resource
			token, err = s.ask(ctx, endpoint)
		}
	}
	if rejectsResource(err) {
		s.resource = ""
		token, err = s.ask(ctx, endpoint)
	}
	if err != nil {
		return nil, explain(ctx, err)
	}
	return token, nil
}

func (s *Source) ask(ctx context.Context, endpoint *url.URL) (*oauth2.Token, error) {
	config := clientcredentials.Config{
		ClientID:       s.ClientID,
		ClientSecret:   s.ClientSecret,
		TokenURL:       endpoint.String(),
		Scopes:         s.Scopes,
		EndpointParams: url.Values{},
	}
	if s.resource != "" {
		config.EndpointParams.Set("resource", s.resource)
	}
	if s.Audience != "" {
		config.EndpointParams.Set("audience", s.Audience)
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, s.client(endpoint, s.TokenURL != nil))

	// An issuer takes the secret in a header or in the body. The library would try both,
	// but report only the second answer, even if that just refuses the second way.
	config.AuthStyle = oauth2.AuthStyleInHeader
	token, headerErr := config.Token(ctx)
	if refusalIn(headerErr) == nil {
		return token, headerErr
	}
	config.AuthStyle = oauth2.AuthStyleInParams
	token, err := config.Token(ctx)
	if refusal := refusalIn(err); refusal != nil && refusal.ErrorCode == "invalid_client" {
		return nil, headerErr
	}
	return token, err
}

// tokenEndpoint returns the address that the user named, or else the one that the agent's
// issuer publishes, if the secret may go there.
func (s *Source) tokenEndpoint(ctx context.Context) (*url.URL, error) {
	if s.TokenURL != nil {
		return s.TokenURL, nil
	}
	if len(s.metadata.Issuers) == 0 {
		return nil, noTokenAddress("its metadata names nobody who issues its tokens")
	}
	published, err := s.ReadIssuer(ctx, s.metadata.Issuers[0])
	if err != nil {
		return nil, err
	}
	return s.TokenEndpointFor(published)
}

func noTokenAddress(format string, values ...any) error {
	return evidence.Failuref(evidence.FaultTokenAddress, format, values...)
}

// refusalIn returns the issuer's answer, if an error is one.
func refusalIn(err error) *oauth2.RetrieveError {
	refusal, _ := errors.AsType[*oauth2.RetrieveError](err)
	return refusal
}

// rejectsResource reports whether the resource may be why no token was given. RFC 8707
// has a code for that, but older issuers use others.
func rejectsResource(err error) bool {
	refusal := refusalIn(err)
	if refusal == nil {
		return false
	}
	switch refusal.ErrorCode {
	case "invalid_target", "invalid_resource", "invalid_request", "access_denied":
		return true
	}
	return false
}

func explain(ctx context.Context, err error) error {
	if refusal := refusalIn(err); refusal != nil {
		// The body is left out: it may repeat the secret in a form that we do not know.
		answer := strings.TrimSpace(refusal.Response.Status + " " + refusal.ErrorCode)
		obstacle := evidence.Obstacle(refusal.Response.StatusCode, refusal.Response.Header, string(refusal.Body))
		return evidence.Failuref(cmp.Or(obstacle, evidence.FaultOAuth), "the token endpoint answered %s", answer)
	}
	cause := network.Classify(ctx, err)
	if cause.Kind == evidence.FaultGuard {
		return cause
	}
	return evidence.Failuref(evidence.FaultOAuth, "the token endpoint gave no token: %s", cause.Message)
}
