package acceptance

import (
	"crypto/tls"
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

// These sellers stand behind what real ones do: load balancers, API gateways, sign-in
// proxies and bot filters.

func TestALoadBalancerThatPinsByCookie(t *testing.T) {
	const pin = "Zq8Lm4Rv7replica2" // the harness finds it if it is recorded
	balanced := func() *seller {
		return on(fixtures.Full(), "", func(w http.ResponseWriter, c *call) bool {
			if c.RPC == "initialize" {
				http.SetCookie(w, &http.Cookie{Name: "route", Value: pin, Path: "/"})
				return false
			}
			if cookie, err := c.Cookie("route"); err == nil && cookie.Value == pin {
				return false
			}
			return status(404, "session not found")(w, c)
		})
	}
	got := score(t, balanced())
	got.check(t, want{"ceiling": 4, "#initialize": 1})

	t.Run("the next probe starts without it", func(t *testing.T) {
		before := len(got.server.Calls())
		trial{seller: fixtures.Full(), request: probe.Request{URL: got.server.URL}}.run(t)
		if cookies := got.server.Calls()[before].Cookies(); len(cookies) > 0 {
			t.Errorf("it was sent %v", cookies)
		}
	})
	t.Run("another port on the host does not get it", func(t *testing.T) {
		other := fixtures.Start(t, fixtures.Full())
		tr := answering("", status(307, "", "Location", other.URL, "Set-Cookie", "route="+pin+"; Path=/"))
		tr.request.AllowPrivate = true
		tr.run(t).check(t, rung4)
		checkNoCredentials(t, other)
	})
}

// behindGateway lists a seller's tools under each prefix, beside a tool of the gateway's
// own, and takes calls only under the first.
func behindGateway(s *seller, prefixes ...string) *seller {
	tools := []object{{"name": "search_tools"}}
	for _, prefix := range prefixes {
		for _, tool := range s.Listing(false) {
			tools = append(tools, with(tool, "name", fmt.Sprint(prefix, tool["name"])))
		}
	}
	on(s, "tools/list", result(object{"tools": tools}))
	return on(s, "tools/call", func(w http.ResponseWriter, c *call) bool {
		task, ok := strings.CutPrefix(c.Tool, prefixes[0])
		if !ok {
			return result(fixtures.Prose("Unknown tool: "+c.Tool, true))(w, c)
		}
		c.Tool = task
		return false
	})
}

func TestAGatewayThatPrefixesTools(t *testing.T) {
	whole := want{"ceiling": 4, "scope": "catalogue", "governance_enforced": "met", "sync_governance": "met"}
	leaky := withToken(behindGateway(full(func(s *seller) { s.Creatives = []object{{"name": "Zq8"}} }), "sales___"))
	leaky.request.Hygiene = true
	lookalike := fixtures.Governor(30)
	lookalike.Tools = []*fixtures.Tool{fixtures.NewTool("reserve_get_products", false)}
	examples := []example{
		{
			name: "other clients stay out of the evidence",
			trial: forAcme(behindGateway(withAccounts(accountOf("Zq8", "b.example", ""), acmeAccount("a7")),
				"sales___")),
			also: sent("get_products", "account", `{"account_id":"a7"}`),
		},
		{name: "so do their creatives", trial: leaky, want: want{"anonymous_data": "unmet"}},
		{
			name:  "several sellers are named",
			trial: of(behindGateway(fixtures.Full(), "north___", "south___")),
			want:  want{"reason": "several_agents", "says": "north___ and south___", "#get_products": 0},
		},
		{name: "a tool that only ends like a task", trial: of(lookalike), want: want{"#reserve_get_products": 0}},
	}
	for _, prefix := range []string{"sales___", "ad-sales__", "sales.", "sales/", "sales-", "sales_"} {
		examples = append(examples,
			example{name: prefix, trial: of(behindGateway(fixtures.Full(), prefix)), want: whole})
	}
	runExamples(t, examples)
}

func TestARedirectToASignInPage(t *testing.T) {
	for name, tc := range map[string]struct {
		status int
		page   string
		want   want
	}{
		"by its name":      {302, "/login", want{"status": "auth_required", "says": "sign-in page"}},
		"by its way back":  {302, "/start?redirect_uri=x", want{"status": "auth_required"}},
		"keeping the POST": {307, "/sso-api?url=x", want{"status": "auth_required"}},
		"with See Other":   {303, "/users/sign_in", want{"status": "auth_required"}},
		"some other page":  {302, "/welcome", want{"status": "protocol_error"}},
	} {
		t.Run(name, func(t *testing.T) {
			other := fixtures.Start(t, fixtures.Full())
			tr := answering("", status(tc.status, "", "Location", other.Origin+tc.page))
			tr.request.AllowPrivate = true
			tr.run(t).check(t, tc.want)
			for _, c := range other.Calls() {
				if c.Method == http.MethodPost {
					t.Errorf("the other host was sent %s", c.Body)
				}
			}
		})
	}
	t.Run("an agent that has moved is still followed", func(t *testing.T) {
		tr := answering("", status(302, "", "Location", fixtures.Start(t, fixtures.Full()).URL))
		tr.request.AllowPrivate = true
		tr.run(t).check(t, rung4)
	})
}

// mountedAt serves a seller below a prefix, and answers every other route in another way.
func mountedAt(prefix string, s *seller, elsewhere answer) *seller {
	return on(s, "", func(w http.ResponseWriter, c *call) bool {
		path, ok := strings.CutPrefix(c.URL.Path, prefix)
		if !ok || path != "/mcp" && path != "/sse" {
			return elsewhere(w, c)
		}
		c.URL.Path = path
		return false
	})
}

func TestAGatewaysAnswerForAnUnknownRoute(t *testing.T) {
	missingToken := status(403, `{"message":"Missing Authentication Token"}`)
	badToken := status(403, `{"message":"Invalid key=value pair (missing equal-sign) in Authorization header"}`)
	found := want{"ceiling": 4, "path": "/prod/mcp"}
	withAToken := withToken(mountedAt("/prod", fixtures.Full(), badToken))
	withAToken.path = new("/prod")
	runExamples(t, []example{
		{
			name:  "the agent is below",
			trial: at("/prod", mountedAt("/prod", fixtures.Full(), missingToken)),
			want:  found,
		},
		{name: "with a token", trial: withAToken, want: found},
		{
			name:  "in other words",
			trial: at("/prod", mountedAt("/prod", fixtures.Full(), status(403, `{"message":"Forbidden"}`))),
			want:  found,
		},
		{
			name:  "the agent is nowhere",
			trial: at("/prod", on(fixtures.Full(), "", missingToken)),
			want:  want{"reason": "no_endpoint", "says": "Missing Authentication Token", "omits": "for a token"},
		},
		{
			name:  "an agent that does want a token",
			trial: answering("", status(403, `{"error":"missing authentication token"}`)),
			want:  want{"status": "auth_required"},
		},
	})
}

func TestAServerThatRefusesItsOwnName(t *testing.T) {
	inRPC := `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Invalid Host header: a.example"}}`
	quoted := want{"status": "protocol_error", "reason": "host_rejected", "says": "Invalid Host header", "#POST": 1}
	runExamples(t, []example{
		{name: "with 403", trial: answering("", status(403, inRPC)), want: quoted},
		{name: "with 421", trial: answering("", status(421, "Invalid Host header")), want: quoted},
		{name: "to a caller with a token", trial: withToken(on(fixtures.Full(), "", status(403, inRPC))), want: quoted},
		{
			name:  "in other words",
			trial: answering("", status(403, `Blocked request. This host ("a.example") is not allowed.`)),
			want:  want{"reason": "host_rejected", "omits": "for a token"},
		},
	})
}

func TestARefusalThatNoCredentialsWouldGetPast(t *testing.T) {
	var examples []example
	for _, tc := range []struct {
		status       int
		said, reason string
	}{
		{403, "Your IP address is not allowed", "bot_filter"},
		{403, "This service is not available in your country", "bot_filter"},
		{451, "Unavailable here", "bot_filter"},
		{403, "Out of call volume quota", "rate_limited"},
		{402, "This deployment is disabled", "server_error"},
		{404, "The endpoint sales.example is offline", "server_error"},
	} {
		examples = append(examples, example{
			name:  tc.said,
			trial: answering("", status(tc.status, tc.said)),
			want:  want{"reason": tc.reason, "says": tc.said, "omits": "for a token"},
		})
	}
	runExamples(t, examples)
}

func TestABotChallengeUnderAnyStatus(t *testing.T) {
	challenges := map[string]answer{
		"429 with a header": status(429, "", "X-Vercel-Mitigated", "challenge", "Retry-After", "1"),
		"503 with a header": status(503, "", "Cf-Mitigated", "challenge"),
		"202 with a header": status(202, "", "X-Amzn-Waf-Action", "challenge"),
		"405 with a header": status(405, "", "X-Amzn-Waf-Action", "captcha"),
		"429 with a page":   status(429, "<html><title>Security Checkpoint</title></html>"),
		"200 with a script": status(200, `<html><script src="/_Incapsula_Resource?a=1"></script></html>`),
		"403 with JSON":     status(403, `{"url":"https://geo.captcha-delivery.com/captcha/"}`),
	}
	var examples []example
	for name, challenge := range challenges {
		examples = append(examples, example{
			name:  name,
			trial: answering("", challenge),
			want:  want{"status": "blocked", "reason": "bot_filter", "#POST": 1, "omits": "again later"},
		})
	}
	runExamples(t, examples)
}

func TestACardThatNamesAnInnerAddress(t *testing.T) {
	const innerPort = "http://127.0.0.1:1/a2a"
	naming := func(address string) *seller {
		s := over(fixtures.A2A03)
		return on(s, "", when(isGet, status(200, string(fixtures.Encode(s.Card(address))))))
	}
	found := want{"status": "scored", "path": "/a2a"}
	runExamples(t, []example{
		{name: "an inner port", trial: of(naming(innerPort)), want: found},
		{name: "an inner host", trial: of(naming("http://localhost:1/a2a")), want: found},
		{
			name:  "with no agent at either",
			trial: trial{seller: onlyACard(innerPort), request: probe.Request{AllowPrivate: true}},
			want:  want{"reason": "wrong_own_address", "says": "its card names " + innerPort},
		},
		{name: "that the guard refuses", trial: of(onlyACard(innerPort)), want: want{"says": "its card names"}},
		{name: "a path with no agent", trial: of(onlyACard("/rpc")), want: want{"reason": "wrong_own_address"}},
	})
	t.Run("plain HTTP behind HTTPS", func(t *testing.T) {
		tr := trial{seller: fixtures.Full(), request: behindTLS(t, over(fixtures.A2A10), tls.NoClientCert).request}
		tr.run(t).check(t, want{"status": "scored"})
	})
}

// secured is a seller behind a proxy that ends TLS.
type secured struct {
	request     probe.Request // for its host, trusting its certificate
	certificate *tls.Certificate
}

func behindTLS(t *testing.T, s *seller, clients tls.ClientAuthType) secured {
	t.Helper()
	inner, _ := url.Parse(fixtures.Start(t, s).Origin)
	proxy := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(inner))
	proxy.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	proxy.TLS = &tls.Config{ClientAuth: clients}
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	network := trusting(t, proxy.Certificate())
	return secured{probe.Request{URL: proxy.URL, Network: network}, &proxy.TLS.Certificates[0]}
}

func TestAClientCertificate(t *testing.T) {
	front := behindTLS(t, fixtures.Full(), tls.RequireAnyClientCert)
	without := trial{seller: fixtures.Full(), request: front.request}
	showing := without
	showing.request.Credentials.Certificate = front.certificate
	showing.run(t).check(t, want{"ceiling": 4, "says": "a client certificate"})
	// The two probes share a network, so this also shows that they share no connection.
	without.run(t).check(t, want{"status": "auth_required", "reason": "needs_certificate"})

	t.Run("a proxy that asks for one in a page", func(t *testing.T) {
		page := "<html><body>No required SSL certificate was sent</body></html>"
		answering("", status(400, page)).run(t).check(t, want{"reason": "needs_certificate"})
	})
	t.Run("another origin is not shown it", func(t *testing.T) {
		moved := on(fixtures.Full(), "", status(307, "", "Location", front.request.URL+"/mcp"))
		tr := trial{seller: fixtures.Full(), request: behindTLS(t, moved, tls.RequireAnyClientCert).request}
		tr.request.Credentials.Certificate = front.certificate
		tr.request.AllowPrivate = true
		tr.run(t).check(t, want{"reason": "needs_certificate"})
	})
}

func TestALegacyStreamThatForgetsItsPrefix(t *testing.T) {
	s := mountedAt("/sales", over(fixtures.LegacySSE), status(404, "Not Found"))
	named := want{"status": "protocol_error", "reason": "wrong_own_address", "says": "/messages"}
	at("/sales/sse", s).run(t).check(t, named)
	at("/sales", s).run(t).check(t, named)
}

func TestAServerThatListsVersionsInsteadOfNegotiating(t *testing.T) {
	const refusal = "Unsupported protocol version 2025-06-18 (supported versions: 2024-11-05, 2025-03-26)"
	offers := func(version string) func(*call) bool {
		return func(c *call) bool { return c.Params["protocolVersion"] == version }
	}
	inData := `{"jsonrpc":"2.0","id":null,"error":{"code":-32602,"message":"Unsupported protocol version",
		"data":{"supported":["2025-11-25"]}}}`
	echoes := func(w http.ResponseWriter, c *call) bool {
		w.Header().Set("Mcp-Session-Id", fixtures.SessionID)
		return result(object{"protocolVersion": c.Params["protocolVersion"]})(w, c)
	}
	inHeader := func(c *call) bool { return c.Header.Get("Mcp-Protocol-Version") == "2025-06-18" }
	lastOffer := func(version string) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			if tries := o.calls("initialize"); len(tries) != 2 || !offers(version)(tries[1]) {
				t.Errorf("%d handshakes, the last %s", len(tries), tries[len(tries)-1].Body)
			}
		}
	}
	runExamples(t, []example{
		{
			name:  "in words",
			trial: answering("initialize", when(offers("2025-06-18"), status(400, refusal))),
			want:  rung4,
			also:  lastOffer("2025-03-26"),
		},
		{
			name:  "in data",
			trial: answering("initialize", when(offers("2025-06-18"), status(400, inData))),
			want:  rung4,
			also:  lastOffer("2025-11-25"),
		},
		{
			name:  "only after the handshake",
			trial: of(on(on(fixtures.Full(), "initialize", echoes), "", when(inHeader, status(400, refusal)))),
			want:  rung4,
			also:  lastOffer("2025-03-26"),
		},
		{
			name:  "and refuses that too",
			trial: answering("", when(atPath("/mcp"), status(400, refusal))),
			want:  want{"status": "protocol_error", "says": "supported versions"},
		},
	})
}
