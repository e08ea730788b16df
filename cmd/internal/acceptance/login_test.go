package acceptance

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// visit is a browser that follows every redirect. It returns the last status, or 0.
func visit(address string) int {
	request, _ := http.NewRequestWithContext(context.Background(), http.MethodGet, address, nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func signInAtOnce(signIn *probe.SignIn) { visit(signIn.URL) }

func isTheToken(sent string) bool { return sent == token }

func behind(issuer *fixtures.Server) *seller {
	return fixtures.Protect(fixtures.Full(), issuer.Origin, isTheToken)
}

// signingIn is a trial with a sign-in. The issuers here are on loopback, which must be allowed.
func signingIn(s *seller, client probe.OAuth, open func(*probe.SignIn)) trial {
	login := &probe.Login{OAuth: client, Browser: &probe.Browser{Open: open, Timeout: 20 * time.Second}}
	return trial{seller: s, request: probe.Request{Credentials: probe.Credentials{Login: login}, AllowPrivate: true}}
}

func publishing(name string, value any) fixtures.Issuer {
	return fixtures.Issuer{Token: token, Publish: func(metadata object) { metadata[name] = value }}
}

func sentBackWith(name, value string) fixtures.Issuer {
	return fixtures.Issuer{Token: token, Answer: func(query url.Values) { query.Set(name, value) }}
}

func declaring(page string) *seller {
	return full(func(s *seller) {
		lockCatalogue(s)
		s.Capabilities["account"] = object{"require_operator_auth": true, "authorization_endpoint": page}
	})
}

// sentTo returns the query and form of each request for one of an issuer's paths.
func sentTo(issuer *fixtures.Server, path string) []url.Values {
	var sent []url.Values
	for _, c := range issuer.Calls() {
		if c.URL.Path == path {
			values, _ := url.ParseQuery(c.URL.RawQuery + "&" + string(c.Body))
			sent = append(sent, values)
		}
	}
	return sent
}

func TestWhereASignInIsFound(t *testing.T) {
	issuer := fixtures.Issuer{Token: token}.Start(t)
	ownIssuer := on(full(func(s *seller) { s.Token = token }), "", func(w http.ResponseWriter, c *call) bool {
		metadata := object{
			"issuer":                           "http://" + c.Host,
			"authorization_endpoint":           issuer.Origin + "/authorize?tenant=north",
			"token_endpoint":                   issuer.Origin + "/token",
			"registration_endpoint":            issuer.Origin + "/register",
			"code_challenge_methods_supported": []string{"S256"},
		}
		isAsked := atPath("/.well-known/oauth-authorization-server")
		return when(isAsked, status(200, string(fixtures.Encode(metadata))))(w, c)
	})
	withoutIss := func(signIn *probe.SignIn) {
		page, _ := url.Parse(signIn.URL)
		asked := page.Query()
		if asked.Get("tenant") == "north" {
			visit(asked.Get("redirect_uri") + "?code=" + asked.Get("code_challenge") + "&state=" + asked.Get("state"))
		}
	}
	signIn := func(s *seller) trial { return signingIn(s, probe.OAuth{}, signInAtOnce) }
	openTools := behind(issuer)
	openTools.OpenTools = true
	bareHost := signIn(behind(issuer))
	bareHost.path = new("")

	runExamples(t, []example{
		{name: "in the 401", trial: signIn(behind(issuer)), want: want{"ceiling": 4, "says": "a bearer token"}},
		{name: "in the 401 for the catalogue", trial: signIn(openTools), want: rung4},
		{name: "from a bare host", trial: bareHost, want: rung4},
		{name: "at the well-known address", trial: signIn(protected(wellKnownMetadata, issuer.Origin)), want: rung4},
		{name: "in the capabilities", trial: signIn(declaring(issuer.Origin + "/authorize")), want: rung4},
		{name: "at the seller itself", trial: signingIn(ownIssuer, probe.OAuth{}, withoutIss), want: rung4},
	})
}

func TestWhatASignInAsksFor(t *testing.T) {
	scoped := func(s *seller) *seller {
		return on(s, "initialize", func(w http.ResponseWriter, c *call) bool {
			challenge := `Bearer error_description="no scope=all", scope="read list", ` +
				`resource_metadata="http://` + c.Host + fixtures.MetadataPath + `"`
			return c.Header.Get("Authorization") == "" && status(401, "", "WWW-Authenticate", challenge)(w, c)
		})
	}
	for name, tc := range map[string]struct {
		client        probe.OAuth
		change        func(*seller) *seller
		want          map[string]string
		registrations int
	}{
		"by default": {
			want:          map[string]string{"client_id": "registered-client", "scope": "catalogue"},
			registrations: 1,
		},
		"the scopes in the 401": {change: scoped, want: map[string]string{"scope": "read list"}, registrations: 1},
		"what the user gives": {
			client: probe.OAuth{ClientID: "buyer", ClientSecret: clientSecret, Scopes: []string{"a"}, Audience: "api"},
			want:   map[string]string{"client_id": "buyer", "scope": "a", "audience": "api", "client_secret": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			issuer := fixtures.Issuer{Token: token, Secret: tc.client.ClientSecret}.Start(t)
			s := behind(issuer)
			if tc.change != nil {
				s = tc.change(s)
			}
			got := signingIn(s, tc.client, signInAtOnce).run(t)
			got.check(t, rung4)
			tc.want["code_challenge_method"] = "S256"
			tc.want["resource"] = got.server.URL
			asked := sentTo(issuer, "/authorize")[0]
			for parameter, value := range tc.want {
				if asked.Get(parameter) != value {
					t.Errorf("%s = %q, want %q", parameter, asked.Get(parameter), value)
				}
			}
			if resource := sentTo(issuer, "/token")[0].Get("resource"); resource != got.server.URL {
				t.Errorf("the token was asked for %q", resource)
			}
			if n := len(sentTo(issuer, "/register")); n != tc.registrations {
				t.Errorf("%d registrations, want %d", n, tc.registrations)
			}
		})
	}
}

func TestASignInThatIsNeverOpened(t *testing.T) {
	never := func(signIn *probe.SignIn) { t.Errorf("the browser was sent to %s", signIn.URL) }
	refusing := func(s *seller) trial { return signingIn(s, probe.OAuth{}, never) }
	at := func(issuer fixtures.Issuer) trial { return refusing(behind(issuer.Start(t))) }
	unusable := func(words string) want { return want{"status": "auth_required", "reason": "no_login", "says": words} }
	good := fixtures.Issuer{Token: token}.Start(t)
	outage := fixtures.Start(t, on(fixtures.Full(), "", status(503, "")))

	private := fixtures.Issuer{}.Start(t)
	guarded := refusing(behind(private))
	guarded.request.AllowPrivate = false
	guardedPage := refusing(declaring(private.Origin + "/authorize"))
	guardedPage.request.AllowPrivate = false
	notCalled := func(t *testing.T, _ outcome) {
		if len(private.Calls()) > 0 {
			t.Error("the issuer was called")
		}
	}
	anothers := fixtures.Encode(object{"resource": good.Origin, "authorization_servers": []string{good.Origin}})
	deceiving := on(behind(good), "", when(atPath(fixtures.MetadataPath), status(200, string(anothers))))
	otherSite := strings.Replace(good.Origin, "127.0.0.1", "localhost", 1) + "/token"
	withSecret := at(publishing("token_endpoint", otherSite))
	withSecret.request.Credentials.Login.OAuth = probe.OAuth{ClientID: "buyer", ClientSecret: clientSecret}
	echoed := at(publishing("authorization_endpoint", good.Origin+"/authorize?hint="+clientSecret))
	echoed.request.Credentials.Secrets = []string{clientSecret}

	runExamples(t, []example{
		{name: "none is published", trial: refusing(full(lockCatalogue)), want: unusable("no OAuth metadata")},
		{name: "none is needed", trial: refusing(fixtures.Full()), want: unusable("without signing in")},
		{name: "the token would be for another", trial: refusing(deceiving), want: unusable("another seller")},
		{name: "a private issuer", trial: guarded, want: want{"reason": "private_address"}, also: notCalled},
		{name: "a private page", trial: guardedPage, want: want{"reason": "private_address"}, also: notCalled},
		{
			name:  "a page that is no web address",
			trial: at(publishing("authorization_endpoint", "file:///notes.txt")),
			want:  unusable("sign-in page is not an HTTPS address"),
		},
		{
			name:  "a token address without HTTPS",
			trial: at(publishing("token_endpoint", "http://id.example/token")),
			want:  unusable("token address is not an HTTPS address"),
		},
		{name: "another's name", trial: at(publishing("issuer", good.Origin)), want: unusable("its own name")},
		{
			name:  "no PKCE",
			trial: at(publishing("code_challenge_methods_supported", []string{"plain"})),
			want:  unusable("PKCE"),
		},
		{
			name:  "only for programs",
			trial: at(publishing("grant_types_supported", []string{"client_credentials"})),
			want:  unusable("not to people"),
		},
		{
			name:  "a declared page that no issuer claims",
			trial: refusing(declaring(good.Origin + "/portal")),
			want:  unusable(good.Origin + "/portal"),
		},
		{
			name:  "no registration",
			trial: at(publishing("registration_endpoint", nil)),
			want:  want{"reason": "needs_client_id", "says": "an OAuth client id"},
		},
		{
			name:  "an outage at registration",
			trial: at(publishing("registration_endpoint", outage.URL)),
			want:  want{"reason": "server_error", "says": "HTTP 503", "omits": "client id"},
		},
		{
			name:  "a registration that fails",
			trial: at(publishing("registration_endpoint", good.Origin+"/gone")),
			want:  want{"reason": "needs_client_id", "says": "could not register"},
		},
		{name: "a secret that would leave the site", trial: withSecret, want: want{"reason": "no_token_address"}},
		{name: "a page that shows a secret", trial: echoed, want: unusable("repeats one of your secrets")},
		{
			name:  "a seller that is down",
			trial: refusing(on(fixtures.Full(), "", status(503, ""))),
			want:  want{"status": "unreachable", "reason": "server_error"},
		},
	})
}

func TestASignInThatGivesNoToken(t *testing.T) {
	at := func(issuer fixtures.Issuer) trial {
		return signingIn(behind(issuer.Start(t)), probe.OAuth{}, signInAtOnce)
	}
	failed := func(words string) want {
		return want{"status": "auth_required", "reason": "login_failed", "says": words, "#get_products": 0}
	}
	wrongState := at(sentBackWith("state", "another"))
	wrongState.request.Credentials.Login.Browser.Timeout = 50 * time.Millisecond
	wrongSecret := at(fixtures.Issuer{Secret: "another"})
	wrongSecret.request.Credentials.Login.OAuth = probe.OAuth{ClientID: "buyer", ClientSecret: clientSecret}

	runExamples(t, []example{
		{name: "declined", trial: at(sentBackWith("error", "access_denied")), want: failed("declined")},
		{name: "refused", trial: at(sentBackWith("error", "invalid_scope")), want: failed("invalid_scope")},
		{name: "another issuer", trial: at(sentBackWith("iss", "https://id.example")), want: failed("was not used")},
		{name: "no issuer", trial: at(sentBackWith("iss", "")), want: failed("was not used")},
		{name: "another state", trial: wrongState, want: failed("nobody signed in within 50ms")},
		{name: "another code", trial: at(sentBackWith("code", "stale")), want: failed("invalid_grant")},
		{name: "a wrong secret", trial: wrongSecret, want: failed("invalid_client")},
		{name: "an empty token", trial: at(fixtures.Issuer{}), want: failed("no token that can be sent")},
	})
}

func TestASlowPersonDoesNotUseTheSellersTime(t *testing.T) {
	t.Parallel()
	const allowed = 3 * time.Second
	slowly := func(signIn *probe.SignIn) { time.AfterFunc(allowed, func() { visit(signIn.URL) }) }
	tr := signingIn(behind(fixtures.Issuer{Token: token}.Start(t)), probe.OAuth{}, slowly)
	tr.request.Timeout = allowed
	tr.run(t).check(t, rung4)
}

func TestProbesSignInOneAtATimeAndOnceForEachSeller(t *testing.T) {
	issuer := fixtures.Issuer{Token: token}.Start(t)
	var open atomic.Int32
	browser := &probe.Browser{Open: func(signIn *probe.SignIn) {
		if open.Add(1) > 1 {
			t.Error("two sign-ins are open")
		}
		time.AfterFunc(20*time.Millisecond, func() {
			open.Add(-1)
			visit(signIn.URL)
		})
	}}
	var probes sync.WaitGroup
	for range 3 {
		address := fixtures.Start(t, behind(issuer)).URL
		for _, account := range []string{"a1", "a2"} {
			request := probe.Request{URL: address, Account: account, AllowPrivate: true}
			request.Credentials.Login = &probe.Login{Browser: browser}
			probes.Go(func() {
				record, err := probe.Run(t.Context(), request)
				if err != nil || record.Identity.Credentials != "a bearer token" {
					t.Errorf("%s was not read with a token (%v)", address, err)
				}
			})
		}
	}
	probes.Wait()
	if n := len(sentTo(issuer, "/authorize")); n != 3 {
		t.Errorf("%d sign-ins for 3 sellers", n)
	}
}

func TestASignInInTwoSteps(t *testing.T) {
	address := fixtures.Start(t, behind(fixtures.Issuer{Token: token}.Start(t))).URL
	request := probe.Request{URL: address, AllowPrivate: true}
	request.Credentials.Header = http.Header{"X-Adcp-Tenant": {"north"}}
	starting, started := context.WithCancel(t.Context())
	signIn, err := probe.StartLogin(starting, request)
	started() // as a web page's request ends
	if err != nil {
		t.Fatal(err)
	}
	page, _ := url.Parse(signIn.URL)
	back := page.Query().Get("redirect_uri")
	if got := visit(back + "?error=access_denied&state=another"); got != http.StatusBadRequest {
		t.Errorf("a stray request gets %d", got)
	}
	visit(signIn.URL)
	credentials, err := signIn.Wait(t.Context())
	if credentials.Token != token || credentials.Login != nil || credentials.Header.Get("X-Adcp-Tenant") != "north" {
		t.Errorf("got %+v (%v)", credentials, err)
	}
	redirect, _ := url.Parse(back)
	listener, err := net.Listen("tcp", redirect.Host)
	if err != nil {
		t.Fatalf("the port is still held: %v", err)
	}
	listener.Close()
}

func TestASignInIsAdvisedOnlyIfItWouldWork(t *testing.T) {
	anonymous := func(s *seller) trial { return trial{seller: s, request: probe.Request{AllowPrivate: true}} }
	issuer := fixtures.Issuer{Token: token}.Start(t)
	advised := want{"reason": "needs_credentials", "says": "sign in through your browser", "omits": "client id"}
	notAdvised := want{"reason": "needs_credentials", "says": "for a token", "omits": "browser"}
	notRegistered := func(t *testing.T, _ outcome) {
		if len(sentTo(issuer, "/register")) > 0 {
			t.Error("a client was registered")
		}
	}
	runExamples(t, []example{
		{name: "by the 401", trial: anonymous(behind(issuer)), want: advised, also: notRegistered},
		{name: "by the capabilities", trial: anonymous(declaring(issuer.Origin + "/authorize")), want: advised},
		{
			name:  "with a client id",
			trial: anonymous(behind(publishing("registration_endpoint", nil).Start(t))),
			want:  want{"says": "an OAuth client id"},
		},
		{name: "no metadata", trial: anonymous(full(lockCatalogue)), want: notAdvised},
		{name: "a private issuer", trial: of(behind(issuer)), want: notAdvised},
		{
			name:  "an issuer for programs",
			trial: anonymous(behind(publishing("authorization_endpoint", nil).Start(t))),
			want:  notAdvised,
		},
	})
}
