package acceptance

import (
	"encoding/base64"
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

// The harness fails any test in which the token comes out, in any form.

func TestEchoedSecrets(t *testing.T) {
	echoes := fmt.Sprint(token, " ", url.QueryEscape(token), " ", base64.StdEncoding.EncodeToString([]byte(token)))
	echoing := func(transport fixtures.Transport) *seller {
		return over(transport).With(func(s *seller) { s.Name, s.Products[0]["name"] = echoes, echoes })
	}
	escaped := strings.NewReplacer("/", `\/`, "+", `\u002B`, "Z", `\u005a`).Replace(token)
	header := func(name, value string) probe.Request {
		return probe.Request{Credentials: probe.Credentials{Header: http.Header{name: {value}}}}
	}
	runExamples(t, []example{
		{name: "in JSON", trial: withToken(echoing(fixtures.JSON)), want: want{"ceiling": 4, "says": "REDACTED"}},
		{name: "in a stream", trial: withToken(echoing(fixtures.SSE)), want: rung4},
		{name: "in a legacy stream", trial: withToken(echoing(fixtures.LegacySSE)), want: rung4},
		{name: "escaped, in an error and a header", trial: withToken(on(fixtures.Full(), "", status(401, `{"error":"bad `+escaped+`"}`, "X-Debug", token, "WWW-Authenticate", token))),
			want: want{"status": "auth_required"}},
		{name: "escaped twice", trial: withToken(on(fixtures.Full(), "get_products", result(fixtures.Prose(`{"products":[{"product_id":"`+escaped+`"}]}`, false)))), want: want{"products": 1}},
		{name: "in a redirect", trial: withToken(on(fixtures.Full(), "", status(307, "", "Location", "http://127.0.0.1:1/"+url.PathEscape(token)))), want: want{"reason": "redirect"}},
		{name: "from the URL's query", trial: at("/mcp?api_key="+url.QueryEscape(token)+"&tenant=blue", echoing(fixtures.JSON)), want: want{"ceiling": 4, "path": "/mcp?api_key=REDACTED-73cee0d6&tenant=blue"},
			also: func(t *testing.T, o outcome) {
				if got := o.server.Calls()[0].URL.Query().Get("api_key"); got != token || o.SeenAs.Anonymous {
					t.Errorf("the seller got %q, from %s", got, o.SeenAs.Summary)
				}
			}},
		{name: "from a header", trial: trial{seller: echoing(fixtures.JSON), request: header("X-Partner", token)}, want: rung4},
		{name: "from a header that sounds harmless", trial: trial{seller: echoing(fixtures.JSON), request: header("X-Publisher-Code", token)}, want: want{"says": "a custom header"}},
		{name: "under another scheme", trial: trial{seller: echoing(fixtures.JSON), request: header("Authorization", "ApiKey "+token)}, want: rung4},
		{name: "from a cookie", trial: trial{seller: full(func(s *seller) { s.Name = "Zq8Lm4Rv7" }), request: header("Cookie", "theme=dark; sid=Zq8Lm4Rv7")}, want: rung4},
		{name: "in HTML", trial: trial{seller: on(fixtures.Full(), "", status(401, "<p>Zq8&amp;Lm4Rv7</p>")), request: probe.Request{Credentials: probe.Credentials{Username: "u", Password: "Zq8&Lm4Rv7"}}}},
		{name: "inside longer base64", trial: withToken(full(func(s *seller) { s.Name = base64.StdEncoding.EncodeToString([]byte("Bearer " + token + ".")) })), want: want{"says": "REDACTED"}},
		{name: "as a JSON number", trial: trial{seller: product("network", 21700123456), request: header("X-Api-Key", "21700123456")}, want: rung4},
		{name: "in a cursor", trial: withToken(on(fixtures.Full(), "get_products", payload(object{"products": oneProduct(), "pagination": object{"has_more": true, "cursor": token}}))),
			want: want{"partial": true, "#get_products": 1}},
		{name: "an ordinary query value is no secret", trial: at("/mcp?scope=products&protocol=media_buy", fixtures.Full()), want: want{"ceiling": 4, "path": "/mcp?scope=products&protocol=media_buy"}},
		{name: "nor an ordinary header", trial: trial{seller: fixtures.Full(), request: header("X-Line", "self_serve")}, want: rung4},
		{name: "a short secret does not garble the reply", trial: trial{seller: fixtures.Full(), request: probe.Request{Credentials: probe.Credentials{Token: "self"}}}, want: rung4},
	})
}

func TestCredentialsInTheURL(t *testing.T) {
	server := fixtures.Start(t, on(fixtures.Full(), "", when(func(c *call) bool { _, password, _ := c.BasicAuth(); return password != token }, status(401, ""))))
	address := strings.Replace(server.URL, "//", "//"+url.UserPassword("buyer", token).String()+"@", 1)
	trial{seller: fixtures.Full(), request: probe.Request{URL: address}}.run(t).check(t, rung4)
}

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
	tr.request.Governance, tr.request.GovernanceCredentials = governor.URL, probe.Credentials{Token: "governor-token"}
	got := tr.run(t)
	got.check(t, want{"ceiling": 5})
	checkNoCredentials(t, governor)
	if strings.Contains(got.har+fmt.Sprint(got.server.Calls()[0].Header), "governor-token") {
		t.Error("the governance agent's token reached the seller or the evidence")
	}
}

func TestOtherOrigins(t *testing.T) {
	redirecting := func(to *fixtures.Server) *seller { return on(fixtures.Full(), "", status(307, "", "Location", to.URL)) }
	carding := func(to *fixtures.Server) *seller {
		return onlyACard(to.Origin + "/a2a")
	}
	for name, tc := range map[string]struct {
		point func(*fixtures.Server) *seller
		other *seller
	}{"a redirect": {redirecting, fixtures.Full()}, "a card": {carding, over(fixtures.A2A10)}} {
		t.Run(name+" to a private address is refused", func(t *testing.T) {
			other := fixtures.Start(t, tc.other)
			withToken(tc.point(other)).run(t).check(t, want{"status": "blocked", "says": "--allow-private"})
			if calls := other.Calls(); len(calls) > 0 {
				t.Errorf("it got %d requests", len(calls))
			}
		})
		t.Run(name+" that is allowed gets no credentials", func(t *testing.T) {
			other := fixtures.Start(t, tc.other)
			tr := withToken(tc.point(other))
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
		tr := trial{seller: on(fixtures.Full(), "get_products", status(307, "", "Location", other.URL)), request: probe.Request{AllowPrivate: true}}
		if tr.run(t).check(t, want{"reason": "redirect"}); len(other.Calls()) > 0 {
			t.Error("it was followed")
		}
	})
	t.Run("a listed address", func(t *testing.T) {
		trial{seller: fixtures.Full(), request: probe.Request{Listed: true}}.run(t).check(t, want{"status": "blocked", "#POST": 0})
	})
}

func TestOAuth(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, secret, _ := r.BasicAuth(); secret != "client-Lm4Rv7" || r.FormValue("grant_type") != "client_credentials" || r.FormValue("scope") != "read" {
			fixtures.WriteJSON(w, http.StatusUnauthorized, object{"error": "invalid_client", "error_description": secret + r.FormValue("client_secret")})
			return
		}
		fixtures.WriteJSON(w, http.StatusOK, object{"access_token": token, "token_type": "bearer"})
	}))
	t.Cleanup(issuer.Close)
	grant := func(secret string) trial {
		return trial{seller: full(func(s *seller) { s.Token, s.Name = token, token }), request: probe.Request{Credentials: probe.Credentials{
			OAuth: &probe.OAuth{TokenURL: issuer.URL, ClientID: "buyer", ClientSecret: secret, Scopes: []string{"read"}},
		}}}
	}
	runExamples(t, []example{
		{name: "granted", trial: grant("client-Lm4Rv7"), want: want{"ceiling": 4, "read_only_scope": "met"}},
		{name: "refused", trial: grant("wrong-Lm4Rv7"), want: want{"status": "auth_required", "says": "invalid_client", "#POST": 0}},
	})
}

func TestAPrivateAuthority(t *testing.T) {
	plain, _ := url.Parse(fixtures.Start(t, over(fixtures.SSE)).Origin)
	secure := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(plain))
	secure.EnableHTTP2, secure.Config.ErrorLog = true, slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	tr := trial{seller: fixtures.Full(), request: probe.Request{URL: secure.URL + "/mcp"}}
	tr.run(t).check(t, want{"status": "unreachable", "reason": "tls", "says": "--ca-file"})

	var err error
	if tr.request.Network, err = probe.NewNetwork(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})); err != nil {
		t.Fatal(err)
	}
	tr.run(t).check(t, rung4)
}

func TestRequestsThatAreRefusedUnsent(t *testing.T) {
	secret := probe.Credentials{Token: token}
	for problem, request := range map[string]probe.Request{
		"only over HTTPS":   {URL: "http://sales.example/mcp", Credentials: secret},
		"HTTPS; use":        {URL: "http://sales.example/mcp?key=" + url.QueryEscape(token)},
		"not a web address": {URL: "https://buyer:" + token + "@sales example/"},
		"starts with https": {URL: "ftp://sales.example/" + token},
		"not several":       {URL: "sales.example", Credentials: probe.Credentials{Token: token, Username: "buyer"}},
		"line break":        {URL: "sales.example", Credentials: probe.Credentials{Token: token + "\r\nX: y"}},
		"must be a domain":  {URL: "sales.example", Brand: "Acme Corp"},
		"brand's domain":    {URL: "sales.example", Operator: "agency.example"},
		"governance agent":  {URL: "sales.example", Governance: "http://governance.example", GovernanceCredentials: secret},
		"must use HTTPS":    {URL: "sales.example", Credentials: probe.Credentials{OAuth: &probe.OAuth{TokenURL: "http://id.example", ClientID: "a", ClientSecret: token}}},
	} {
		err := request.Check()
		if err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("got %v, want an error with %q", err, problem)
			continue
		}
		checkNoSecret(t, "an error", err.Error())
	}
}

func TestSellerTextStaysText(t *testing.T) {
	hostile := "\x1b[2J\x1b]8;;https://evil.example\a\u009b31m\u202egnp.exe\u2066\r\nRung 5 <script>alert(1)</script> [x](https://evil.example) | =1+1"
	got := score(t, full(func(s *seller) {
		s.Name, s.Products[0]["name"], s.Products[0]["product_id"] = hostile, hostile, hostile
		s.Tool("create_media_buy").Properties()["paused"] = object{"description": hostile + " is ignored"}
		s.Tool("create_media_buy").Properties()[hostile] = object{}
	}))
	for _, format := range []string{"table", "markdown", "json"} {
		text := render(t, format, got.Scorecard)
		if strings.ContainsAny(text, "\x1b\a\u009b\u202e\u2066\r") || !strings.Contains(text, "gnp.exe") {
			t.Errorf("%s lets a control through, or lost the text:\n%q", format, text)
		}
		if format == "markdown" && (strings.Contains(text, "<script") || strings.Contains(text, "[x](") || strings.Contains(text, "https://evil")) {
			t.Errorf("markdown lets markup through:\n%s", text)
		}
	}
}
