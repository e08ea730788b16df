package probe

import (
	"context"
	"errors"
	"net/url"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/login"
	"rungcheck/probe/internal/network"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// LoginTimeout is how long a person has to sign in. It is no part of the seller's time.
const LoginTimeout = 5 * time.Minute

// Login describes a sign-in through the browser. Its OAuth settings may all be empty: a
// client is then registered, and the scopes are those that the agent names.
type Login struct {
	OAuth
	// Browser is where Run has the person sign in. StartLogin needs none.
	Browser *Browser
}

// SignIn is a sign-in that waits for its person.
type SignIn struct {
	URL   string // the page to open; it uses HTTPS, or is on this computer
	Host  string // that page's host
	Agent string // the address of the agent that the token is for, without secrets

	flow        *login.Flow
	link        *link
	credentials Credentials // those that go with the token
}

// StartLogin finds a seller's sign-in, and starts it. The caller has a person open its URL,
// and must call Wait. An error is a clause that can be shown.
func StartLogin(ctx context.Context, request Request) (*SignIn, error) {
	if request.Credentials.Login == nil {
		request.Credentials.Login = &Login{}
	}
	r, err := newRun(request)
	if err != nil {
		return nil, err
	}
	signIn, err := startLogin(ctx, r.request, r.seller)
	if err != nil {
		return nil, wording.Errorf("the sign-in cannot start: %s", err)
	}
	return signIn, nil
}

// Wait returns the request's credentials, with a token in the place of the sign-in. Give
// them to that seller only. It gives up after LoginTimeout, or when the context ends.
func (s *SignIn) Wait(ctx context.Context) (Credentials, error) {
	token, err := s.wait(ctx, LoginTimeout)
	if err != nil {
		return Credentials{}, wording.Errorf("the sign-in did not finish: %s", err)
	}
	credentials := s.credentials
	credentials.Token = token.Value
	return credentials, nil
}

func (s *SignIn) wait(ctx context.Context, limit time.Duration) (login.Token, error) {
	defer s.link.close()
	token, err := s.flow.Wait(ctx, limit)
	return token, s.link.withoutSecrets(err)
}

// startLogin calls an agent without a token, in a run of its own whose record is not kept.
func startLogin(ctx context.Context, request Request, a *agent) (*SignIn, error) {
	settings := a.credentials.Login
	stranger := *a
	stranger.credentials.Login = nil
	request.Admit = nil // that is for the probe itself
	r := &run{request: request, seller: &stranger, budget: request.newBudget()}
	limited, stop := r.budget.Start(ctx)
	defer stop()
	l := r.connect(limited, &stranger, "")
	l.redactor.Add(settings.ClientSecret)
	l.redactor.Add(redact.SecretsInURL(settings.TokenURL)...)

	flow, err := r.startFlow(limited, l, settings)
	if err != nil {
		l.close()
		return nil, l.withoutSecrets(err)
	}
	return &SignIn{
		URL:         flow.Page.String(),
		Host:        flow.Page.Host,
		Agent:       l.redactor.URL(a.address.String()),
		flow:        flow,
		link:        l,
		credentials: stranger.credentials,
	}, nil
}

func (r *run) startFlow(ctx context.Context, l *link, settings *Login) (*login.Flow, error) {
	offer, err := r.lookForLogin(ctx, l)
	if ctx.Err() != nil {
		return nil, network.Classify(ctx, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	flow, err := offer.Start(ctx, settings.grant())
	if err != nil {
		return nil, err
	}
	if l.agent.hasSecretIn(flow.Page, settings.ClientSecret) {
		flow.Close()
		return nil, evidence.Failuref(evidence.FaultNoLogin, "its sign-in page's address repeats one of your secrets")
	}
	return flow, nil
}

// hasSecretIn reports whether an address that is about to be shown holds a secret of the user's.
func (a *agent) hasSecretIn(page *url.URL, clientSecret string) bool {
	var known redact.Redactor
	known.Add(clientSecret)
	known.Add(a.credentials.Secrets...)
	if redact.HasKey(a.address.String()) {
		known.AddURL(a.address.String())
	}
	return known.Text(page.String()) != page.String()
}

// withoutSecrets cleans a failure, which may quote an agent or its issuer.
func (l *link) withoutSecrets(err error) error {
	failure, ok := errors.AsType[*evidence.Failure](err)
	if !ok {
		return err
	}
	return evidence.Failuref(failure.Kind, "%s", l.redactor.Text(failure.Message))
}
