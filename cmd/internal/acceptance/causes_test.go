package acceptance

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

func errorPage(code int, title, text string) answer {
	return status(code, "<html><head><title>"+title+"</title><style>p{margin:0}</style></head>"+
		"<body><a>Menu</a><h1>"+title+"</h1><script>track()</script><p>"+text+"</p></body></html>")
}

func TestAnErrorPageIsQuotedAndRead(t *testing.T) {
	var examples []example
	for _, tc := range []struct {
		status              int
		title, text, reason string
	}{
		{403, "Exception caught", "Blocked hosts: sales.example", "host_rejected"},
		{400, "Bad Request", "Invalid Hostname", "host_rejected"},
		{400, "DisallowedHost at /mcp", "Add it to the list", "host_rejected"},
		{403, "Unavailable", "This web app is stopped", "server_error"},
		{402, "Payment required", "DEPLOYMENT_DISABLED", "server_error"},
		{402, "Payment required", "Each request has a price", "caller_barred"},
		{403, "Forbidden", "CSRF verification failed", "no_endpoint"},
		{403, "Error", "This cache is not configured to allow the HTTP request method", "no_endpoint"},
		{403, "Access denied", "Reference 18", "bot_filter"},
		{403, "Forbidden", "Missing Origin header", "bot_filter"},
		{406, "Not Acceptable", "Made by Mod_Security", "bot_filter"},
		{400, "Bad Request", "No required SSL certificate was sent", "needs_certificate"},
		{503, "Back soon", "We are moving house", "server_error"},
	} {
		page := errorPage(tc.status, tc.title, tc.text)
		quoted := want{"reason": tc.reason, "says": ": " + tc.title + " " + tc.text + ")", "omits": "for a token"}
		examples = append(examples,
			example{name: tc.text, trial: answering("", page), want: quoted},
			example{name: tc.text + ", at the catalogue", trial: catalogueIs(page), want: quoted})
	}
	runExamples(t, examples)
}

func TestWhatAnswersInTheAgentsPlaceIsNamed(t *testing.T) {
	const fileStore = `<?xml version="1.0"?><Error><Code>AccessDenied</Code><Message>Denied</Message></Error>`
	homePage := answering("", status(302, "", "Location", "/"))
	runExamples(t, []example{
		{name: "a file store", trial: answering("", status(403, fileStore)), want: want{"reason": "no_endpoint"}},
		{
			name:  "a firewall that answers 200",
			trial: answering("", errorPage(200, "Rejected", "The requested URL was rejected.")),
			want:  want{"reason": "bot_filter"},
		},
		{
			name:  "a challenge in JSON",
			trial: answering("", status(403, `{"blockScript":"/a1/captcha/captcha.js"}`)),
			want:  want{"reason": "bot_filter"},
		},
		{
			name:  "a page with a title",
			trial: answering("", errorPage(200, "Sign in", "")),
			want:  want{"says": `the web page "Sign in"`},
		},
		{
			name:  "a page in place of the catalogue",
			trial: catalogueIs(errorPage(200, "Home", "")),
			want:  want{"says": "the agent is there", "omits": "exact address"},
		},
		{name: "a redirect of every path", trial: homePage, want: want{"reason": "redirect", "omits": "allowlist"}},
		{
			name:  "a web server's refusal of a folder",
			trial: at("/prod", mountedAt("/prod", fixtures.Full(), errorPage(403, "403 Forbidden", ""))),
			want:  rung4,
		},
		{
			name:  "a refusal of every version",
			trial: answering("", when(atPath("/mcp"), status(400, "Unsupported protocol version"))),
			want:  want{"says": "negotiate the version", "omits": "exact address"},
		},
	})
}

func TestALoadBalancerThatRedirectsToSetItsCookie(t *testing.T) {
	lacksCookie := func(c *call) bool { return len(c.Cookies()) == 0 }
	setCookie := status(307, "", "Location", "/mcp", "Set-Cookie", "route=b")
	answering("", when(lacksCookie, setCookie)).run(t).check(t, rung4)
	t.Run("without end", func(t *testing.T) {
		answering("", setCookie).run(t).check(t, want{"reason": "redirect"})
	})
}

func TestNothingIsAdvisedThatCannotHelp(t *testing.T) {
	failing := func(code, message string) trial { return catalogueIs(payload(fixtures.Failure(code, message))) }
	challenge := func(code int, header string) *seller {
		return on(fixtures.Full(), "", status(code, "", "WWW-Authenticate", header))
	}
	runExamples(t, []example{
		{
			name:  "a suspended account",
			trial: failing("ACCOUNT_SUSPENDED", "No."),
			want:  want{"status": "blocked", "says": "suspended your account", "omits": "brand and"},
		},
		{
			name:  "an unpaid account",
			trial: failing("ACCOUNT_PAYMENT_REQUIRED", "No."),
			want:  want{"status": "blocked", "says": "what is owed"},
		},
		{
			name:  "a price for each request",
			trial: answering("", status(402, "Pay first")),
			want:  want{"says": "asks for payment", "omits": "suspended"},
		},
		{
			name:  "an unfinished account",
			trial: failing("ACCOUNT_SETUP_REQUIRED", "No."),
			want:  want{"status": "auth_required", "says": "left to do"},
		},
		{
			name:  "a suspension at the gateway",
			trial: answering("", status(403, `{"error":{"code":"AGENT_SUSPENDED","message":"No."}}`)),
			want:  want{"reason": "caller_barred"},
		},
		{
			name:  "a suspended account, as a 401",
			trial: answering("", status(401, `{"error":{"code":"ACCOUNT_SUSPENDED","message":"No."}}`)),
			want:  want{"status": "blocked", "says": "suspended your account", "omits": "for a token"},
		},
		{
			name:  "a suspended account, in words",
			trial: answering("", status(403, `{"error":"Your account has been suspended"}`)),
			want:  want{"reason": "caller_barred", "omits": "for a token"},
		},
		{
			name:  "an outage behind the gateway",
			trial: catalogueIs(result(fixtures.Prose("upstream connect error", true))),
			want:  want{"says": "again later", "omits": "brand and"},
		},
		{
			name:  "a scheme that no fixed header answers",
			trial: of(challenge(401, "Negotiate")),
			want:  want{"says": "does not speak", "omits": "as a header"},
		},
		{
			name:  "that scheme, or one that will do",
			trial: of(challenge(401, `NTLM, Basic realm="a"`)),
			want:  want{"says": "Basic authentication"},
		},
		{
			name:  "a token where a key is wanted",
			trial: withToken(challenge(401, `Key realm="a"`)),
			want:  want{"says": "as a header"},
		},
		{
			name:  "a scope that only the challenge names",
			trial: withToken(challenge(403, `Bearer error="insufficient_scope", scope="read:products"`)),
			want:  want{"says": "insufficient_scope, read:products"},
		},
		{
			name:  "a challenge that repeats the token",
			trial: withToken(challenge(401, `Bearer error="invalid_token", error_description="Not `+token+`"`)),
			want:  want{"says": "invalid_token"},
		},
	})
}

func TestAHostThatWantsATenantIsToldApart(t *testing.T) {
	failing := func(text string) trial { return catalogueIs(result(fixtures.Prose(text, true))) }
	asks := want{"status": "auth_required", "says": "names its tenant"}
	runExamples(t, []example{
		{name: "at the handshake", trial: answering("", status(400, "No tenant could be determined")), want: asks},
		{name: "as a 403", trial: answering("", status(403, `{"error":"Missing x-adcp-tenant"}`)), want: asks},
		{name: "at the catalogue", trial: failing("Tenant not found for host"), want: asks},
		{
			name:  "a host that the platform does not have",
			trial: answering("", status(404, "Tenant not found")),
			want:  want{"reason": "no_endpoint"},
		},
		{name: "a tenant's bad key", trial: failing("Invalid tenant API key"), want: want{"omits": "its tenant"}},
		{
			name:  "a tenant's own rule",
			trial: failing("A brand is required by tenant policy"),
			want:  want{"reason": "needs_account"},
		},
	})
}

func TestTheClientsSecretIsNotBlamedForItsIssuersTrouble(t *testing.T) {
	for reason, reply := range map[string]answer{
		"server_error": status(503, "down"),
		"rate_limited": status(429, "slow down"),
		"bot_filter":   status(403, "", "Cf-Mitigated", "challenge"),
		"oauth_failed": status(401, `{"error":"invalid_client"}`),
	} {
		issuer := fixtures.Start(t, on(fixtures.Full(), "", reply))
		tr := of(fixtures.Full())
		tr.request.Credentials.OAuth = &probe.OAuth{TokenURL: issuer.URL, ClientID: "agency", ClientSecret: token}
		tr.run(t).check(t, want{"reason": reason, "says": "the token endpoint answered"})
	}
}

// alertingConn sends the general alert in place of Go's, as OpenSSL does before TLS 1.3.
type alertingConn struct{ net.Conn }

func (c alertingConn) Write(record []byte) (int, error) {
	const alertRecord, handshakeFailure = 21, 40
	if record[0] == alertRecord {
		record[len(record)-1] = handshakeFailure
	}
	return c.Conn.Write(record)
}

type alertingListener struct{ net.Listener }

func (l alertingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return alertingConn{conn}, err
}

func TestAnOlderServerThatWantsAClientCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Listener = alertingListener{server.Listener}
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.TLS = &tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12}
	server.StartTLS()
	t.Cleanup(server.Close)
	tr := of(fixtures.Full())
	tr.request = probe.Request{URL: server.URL, Network: trusting(t, server.Certificate())}
	tr.run(t).check(t, want{"reason": "needs_certificate", "says": "ended the handshake"})
}

func trusting(t *testing.T, authority *x509.Certificate) *probe.Network {
	t.Helper()
	network, err := probe.NewNetwork(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: authority.Raw}))
	if err != nil {
		t.Fatal(err)
	}
	return network
}
