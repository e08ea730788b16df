package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/login"
)

// Browser is a person who signs in for the probes that share it: to one agent at a time,
// and to each only once while its token lasts. The tokens stay in memory.
type Browser struct {
	// Open sends the person to a sign-in's URL, and returns without waiting.
	Open func(*SignIn)
	// Timeout bounds each sign-in. Zero means LoginTimeout.
	Timeout time.Duration

	mu       sync.Mutex // held for the whole of a sign-in
	finished map[string]loginResult
}

type loginResult struct {
	token login.Token
	err   error // kept too, so that a person who has declined is not asked again
}

func (r loginResult) hasExpired() bool {
	return !r.token.Expires.IsZero() && time.Now().After(r.token.Expires)
}

// token returns the token for an agent, and has the person sign in if there is none.
func (b *Browser) token(ctx context.Context, request Request, a *agent) (string, error) {
	if b == nil {
		return "", evidence.Failuref(evidence.FaultLogin, "there is no browser to sign in with")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	key := loginKey(a)
	result, known := b.finished[key]
	if !known || result.hasExpired() {
		result = b.signIn(ctx, request, a)
	}
	if b.finished == nil {
		b.finished = map[string]loginResult{}
	}
	if ctx.Err() == nil {
		b.finished[key] = result
	}
	return result.token.Value, result.err
}

func (b *Browser) signIn(ctx context.Context, request Request, a *agent) loginResult {
	signIn, err := startLogin(ctx, request, a)
	if err != nil {
		return loginResult{err: err}
	}
	b.Open(signIn)
	token, err := signIn.wait(ctx, cmp.Or(b.Timeout, LoginTimeout))
	return loginResult{token: token, err: err}
}

// loginKey is the same for two probes that one token serves, whatever their accounts and buys.
func loginKey(a *agent) string {
	address := strings.TrimSuffix(a.address.String(), "/")
	return fmt.Sprintf("%q %q %q", address, a.credentials.Header, a.credentials.Login.OAuth)
}

// signIn gets the tokens that need a person, and only then starts the seller's clock.
func (r *run) signIn(ctx context.Context) {
	r.seller.signIn(ctx, r.request)
	if r.governor != nil {
		request := r.request
		request.Protocol = "" // that is the seller's
		r.governor.signIn(ctx, request)
	}
	r.budget = r.request.newBudget()
}

// signIn puts a token in the place of the agent's Login, if it has one.
func (a *agent) signIn(ctx context.Context, request Request) {
	if a.credentials.Login == nil {
		return
	}
	token, err := a.credentials.Login.Browser.token(ctx, request, a)
	// An agent that could not be reached is called again, so that the record shows why.
	_, unreached := errors.AsType[unreachedError](err)
	if err != nil && !unreached {
		a.loginFailure = err
		return
	}
	a.credentials.Login = nil
	a.credentials.Token = token
}
