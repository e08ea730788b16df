//go:build official

package acceptance

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
	"rungcheck/probe"
)

// send makes a GET, or a POST if there is a form, and returns the last page.
func send(t *testing.T, client *http.Client, address string, form url.Values) string {
	method := http.MethodPost
	if form == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(form.Encode()))
	if err != nil {
		t.Error(err)
		return ""
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := client.Do(request)
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

// askingTheIssuer returns a seller that takes a token only if its issuer says that it is
// live, and for this seller's address.
func askingTheIssuer(t *testing.T, issuer official.Issuer) trial {
	var resource string
	accepts := func(sent string) bool {
		form := url.Values{"token": {sent}, "client_id": {issuer.ClientID}, "client_secret": {issuer.ClientSecret}}
		var claims struct {
			Active bool
			Aud    string
		}
		answer := send(t, http.DefaultClient, issuer.URL+"/token/introspection", form)
		return json.Unmarshal([]byte(answer), &claims) == nil && claims.Active && claims.Aud == resource
	}
	s := fixtures.Protect(fixtures.Full(), issuer.URL, accepts)
	resource = fixtures.Start(t, s).URL
	return trial{seller: s, request: probe.Request{URL: resource, AllowPrivate: true}}
}

// person fills in the provider's two pages, for the password and for consent, or cancels at the first.
func person(t *testing.T, agrees bool) func(*probe.SignIn) {
	find := func(pattern, page string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(page)
		if match == nil {
			t.Fatalf("no %s in: %s", pattern, page)
		}
		return match[1]
	}
	return func(signIn *probe.SignIn) {
		jar, _ := cookiejar.New(nil)
		browser := &http.Client{Jar: jar}
		page := send(t, browser, signIn.URL, nil)
		if !agrees {
			send(t, browser, find(`href="([^"]+/abort)"`, page), nil)
			return
		}
		for _, prompt := range []string{"login", "consent"} {
			form := url.Values{"prompt": {prompt}, "login": {"ada"}, "password": {"any"}}
			page = send(t, browser, find(`action="([^"]+)"`, page), form)
		}
		if !strings.Contains(page, "go back to rungcheck") {
			t.Errorf("the browser ends at: %s", page)
		}
	}
}

func TestTokensFromARealAuthorizationServer(t *testing.T) {
	issuer := official.StartIssuer(t)
	known := probe.OAuth{ClientID: issuer.ClientID, ClientSecret: issuer.ClientSecret}
	login := func(client probe.OAuth, agrees bool) func(*testing.T) probe.Credentials {
		return func(t *testing.T) probe.Credentials {
			browser := &probe.Browser{Open: person(t, agrees)}
			return probe.Credentials{Login: &probe.Login{OAuth: client, Browser: browser}}
		}
	}
	asProgram := func(client probe.OAuth) func(*testing.T) probe.Credentials {
		return func(*testing.T) probe.Credentials { return probe.Credentials{OAuth: &client} }
	}
	named := known
	named.TokenURL = issuer.URL + "/token"
	wrong := probe.OAuth{ClientID: issuer.ClientID, ClientSecret: clientSecret}

	for name, tc := range map[string]struct {
		credentials func(*testing.T) probe.Credentials
		want        want
	}{
		"none": {
			func(*testing.T) probe.Credentials { return probe.Credentials{} },
			want{"reason": "needs_credentials", "says": "sign in through your browser"},
		},
		"a sign-in as a new client":   {login(probe.OAuth{}, true), rung4},
		"a sign-in as a known client": {login(known, true), rung4},
		"a sign-in with a wrong secret": {
			login(wrong, true), want{"reason": "login_failed", "says": "invalid_client"},
		},
		"a sign-in that is cancelled": {
			login(probe.OAuth{}, false), want{"reason": "login_failed", "says": "declined"},
		},
		"client credentials":                      {asProgram(known), rung4},
		"client credentials with a token address": {asProgram(named), rung4},
		"client credentials with a wrong secret": {
			asProgram(wrong), want{"reason": "oauth_failed", "says": "invalid_client"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := askingTheIssuer(t, issuer)
			tr.request.Credentials = tc.credentials(t)
			tr.run(t).check(t, tc.want)
		})
	}
}

func TestARealAuthorizationServerRegistersAClientWithNoScopes(t *testing.T) {
	request := probe.Request{AllowPrivate: true}
	request.URL = fixtures.Start(t, protected(wellKnownMetadata, official.StartIssuer(t).URL)).URL
	signIn, err := probe.StartLogin(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	person(t, false)(signIn)
	if _, err := signIn.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "declined") {
		t.Errorf("got %v", err)
	}
}
