package probe

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"rungcheck/probe/evidence"
)

// authorizer returns a function that gives the headers for an agent's own origin.
// Every secret is registered with the redactor before it is first sent.
func (r *run) authorizer(ctx context.Context, a *agent) func() (http.Header, error) {
	header := http.Header{}
	set := func(name, value string) {
		r.redactor.AddHeader(name, value)
		header.Add(name, value)
	}
	setToken := func(token string) {
		set("Authorization", "Bearer "+token)
		set("X-Adcp-Auth", token)
	}
	r.redactor.AddURL(a.url.String())
	r.redactor.Add(a.Secrets...)
	for name, values := range a.Header {
		for _, value := range values {
			set(name, value)
		}
	}
	switch {
	case a.Token != "":
		setToken(a.Token)
	case a.Username != "" || a.Password != "":
		set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(a.Username+":"+a.Password)))
		if a.Password == "" {
			r.redactor.Add(a.Username)
		}
	case a.OAuth != nil:
		r.redactor.Add(a.OAuth.ClientSecret)
		r.redactor.AddURL(a.OAuth.TokenURL)
		return sync.OnceValues(func() (http.Header, error) {
			token, err := r.fetchToken(ctx, a.OAuth)
			if err == nil {
				setToken(token)
			}
			return header, err
		})
	}
	return func() (http.Header, error) { return header, nil }
}

// fetchToken runs the client credentials grant. That exchange is not recorded.
func (r *run) fetchToken(ctx context.Context, grant *OAuth) (string, error) {
	address, _ := ParseURL(grant.TokenURL) // checked with the request
	client := &http.Client{
		Transport:     r.Network.Transport(true),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	config := clientcredentials.Config{ClientID: grant.ClientID, ClientSecret: grant.ClientSecret, TokenURL: address.String(), Scopes: grant.Scopes}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The body is left out: it may repeat the secret in a form we do not know.
		return "", &failure{evidence.FaultOAuth, strings.TrimSpace("the token endpoint answered " + refusal.Response.Status + " " + refusal.ErrorCode)}
	}
	if err != nil {
		return "", &failure{evidence.FaultOAuth, "the token endpoint gave no token: " + classify(ctx, err).Message}
	}
	return token.AccessToken, nil
}
