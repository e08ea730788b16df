package acceptance

import (
	"encoding/pem"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

func checkNoCredentials(t *testing.T, server *fixtures.Server) {
	t.Helper()
	if len(server.Calls()) == 0 {
		t.Error("the other agent was never called")
	}
	for _, c := range server.Calls() {
		checkNoSecret(t, "a request to another agent", fmt.Sprint(c.URL, c.Header, string(c.Body)))
	}
}

func TestTheGovernanceAgentHasItsOwnCredentials(t *testing.T) {
	governor := fixtures.Start(t, fixtures.Governor(30).With(func(s *seller) { s.Token = "governor-token" }))
	tr := withToken(fixtures.Full())
	tr.request.Governance = governor.URL
	tr.request.GovernanceCredentials = probe.Credentials{Token: "governor-token"}
	got := tr.run(t)
	got.check(t, want{"ceiling": 5})
	checkNoCredentials(t, governor)
	if strings.Contains(got.har+fmt.Sprint(got.server.Calls()[0].Header), "governor-token") {
		t.Error("the governance agent's token reached the seller or the evidence")
	}
}

func redirectingTo(other *fixtures.Server) *seller {
	return on(fixtures.Full(), "", status(307, "", "Location", other.URL))
}

func withCardFor(other *fixtures.Server) *seller { return onlyACard(other.Origin + "/a2a") }

func TestOtherOrigins(t *testing.T) {
	for name, tc := range map[string]struct {
		pointTo func(*fixtures.Server) *seller
		other   *seller
	}{
		"a redirect": {redirectingTo, fixtures.Full()},
		"a card":     {withCardFor, over(fixtures.A2A10)},
	} {
		t.Run(name+" to a private address is refused", func(t *testing.T) {
			other := fixtures.Start(t, tc.other)
			withToken(tc.pointTo(other)).run(t).check(t, want{"status": "blocked", "reason": "private_address"})
			if calls := other.Calls(); len(calls) > 0 {
				t.Errorf("it got %d requests", len(calls))
			}
		})
		t.Run(name+" that is allowed gets no credentials", func(t *testing.T) {
			other := fixtures.Start(t, tc.other)
			tr := withToken(tc.pointTo(other))
			tr.request.AllowPrivate = true
			got := tr.run(t)
			got.check(t, want{"status": "scored", "warns": "other_origin"})
			checkNoCredentials(t, other)
			if !got.SeenAs.Anonymous {
				t.Errorf("seen as %s", got.SeenAs.Summary)
			}
		})
	}
	t.Run("a call with arguments is not passed on", func(t *testing.T) {
		other := fixtures.Start(t, fixtures.Full())
		moved := on(fixtures.Full(), "get_products", status(307, "", "Location", other.URL))
		trial{seller: moved, request: probe.Request{AllowPrivate: true}}.run(t).check(t, want{"reason": "redirect"})
		if len(other.Calls()) > 0 {
			t.Error("it was followed")
		}
	})
	t.Run("a listed address", func(t *testing.T) {
		listed := trial{seller: fixtures.Full(), request: probe.Request{Listed: true}}
		listed.run(t).check(t, want{"status": "blocked", "#POST": 0})
	})
}

func issueToken(w http.ResponseWriter, r *http.Request) {
	_, secret, _ := r.BasicAuth()
	asksRightly := r.FormValue("grant_type") == "client_credentials" && r.FormValue("scope") == "read"
	if secret != "client-Lm4Rv7" || !asksRightly {
		echo := secret + r.FormValue("client_secret")
		fixtures.WriteJSON(w, http.StatusUnauthorized, object{"error": "invalid_client", "error_description": echo})
		return
	}
	fixtures.WriteJSON(w, http.StatusOK, object{"access_token": token, "token_type": "bearer"})
}

func TestOAuth(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(issueToken))
	t.Cleanup(issuer.Close)
	grant := func(secret string) trial {
		client := &probe.OAuth{TokenURL: issuer.URL, ClientID: "buyer", ClientSecret: secret, Scopes: []string{"read"}}
		locked := named(token, fixtures.JSON).With(func(s *seller) { s.Token = token })
		return withCredentials(probe.Credentials{OAuth: client}, locked)
	}
	runExamples(t, []example{
		{name: "granted", trial: grant("client-Lm4Rv7"), want: want{"ceiling": 4, "read_only_scope": "met"}},
		{
			name:  "refused",
			trial: grant("wrong-Lm4Rv7"),
			want:  want{"status": "auth_required", "says": "invalid_client", "#POST": 0},
		},
	})
}

func TestAPrivateAuthority(t *testing.T) {
	plain, _ := url.Parse(fixtures.Start(t, over(fixtures.SSE)).Origin)
	secure := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(plain))
	secure.EnableHTTP2 = true
	secure.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	tr := trial{seller: fixtures.Full(), request: probe.Request{URL: secure.URL + "/mcp"}}
	tr.run(t).check(t, want{"status": "unreachable", "reason": "tls", "says": "authority"})

	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	network, err := probe.NewNetwork(authority)
	if err != nil {
		t.Fatal(err)
	}
	tr.request.Network = network
	tr.run(t).check(t, rung4)
}

func TestRequestsThatAreRefusedUnsent(t *testing.T) {
	secret := probe.Credentials{Token: token}
	insecureGrant := &probe.OAuth{TokenURL: "http://id.example", ClientID: "a", ClientSecret: token}
	for problem, request := range map[string]probe.Request{
		"only over HTTPS":   {URL: "http://sales.example/mcp", Credentials: secret},
		"HTTPS; use":        {URL: "http://sales.example/mcp?key=" + url.QueryEscape(token)},
		"not a web address": {URL: "https://buyer:" + token + "@sales example/"},
		"starts with https": {URL: "ftp://sales.example/" + token},
		"not several":       {URL: "sales.example", Credentials: probe.Credentials{Token: token, Username: "buyer"}},
		"line break":        {URL: "sales.example", Credentials: probe.Credentials{Token: token + "\r\nX: y"}},
		"must be a domain":  {URL: "sales.example", Brand: "Acme Corp"},
		"brand's domain":    {URL: "sales.example", Operator: "agency.example"},
		"governance agent":  {URL: "sales.example", Governance: "http://gov.example", GovernanceCredentials: secret},
		"must use HTTPS":    {URL: "sales.example", Credentials: probe.Credentials{OAuth: insecureGrant}},
	} {
		err := request.Check()
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("got %v, want an error with %q", err, problem)
			continue
		}
		checkNoSecret(t, "an error", err.Error())
	}
}
