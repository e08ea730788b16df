package acceptance

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

const clientSecret = "client-Lm4Rv7" // the harness finds it if it comes out

// startIssuer serves an authorization server. Grant returns the token for a request's
// form, or "" to refuse its resource.
func startIssuer(t *testing.T, grant func(form url.Values) string) *fixtures.Server {
	return fixtures.Start(t, on(fixtures.Full(), "", func(w http.ResponseWriter, c *call) bool {
		form, _ := url.ParseQuery(string(c.Body))
		_, secret, _ := c.BasicAuth()
		switch {
		case c.URL.Path == "/.well-known/oauth-authorization-server":
			issuer := "http://" + c.Host
			fixtures.WriteJSON(w, http.StatusOK, object{"issuer": issuer, "token_endpoint": issuer + "/token"})
		case secret != clientSecret:
			fixtures.WriteJSON(w, http.StatusUnauthorized, object{"error": "invalid_client"})
		case grant(form) == "":
			fixtures.WriteJSON(w, http.StatusBadRequest, object{"error": "invalid_target"})
		default:
			fixtures.WriteJSON(w, http.StatusOK, object{"access_token": grant(form), "token_type": "bearer"})
		}
		return true
	}))
}

// forResource grants the token for a resource that ends in a path, and another answer otherwise.
func forResource(path, otherwise string) func(url.Values) string {
	return func(form url.Values) string {
		if strings.HasSuffix(form.Get("resource"), path) {
			return token
		}
		return otherwise
	}
}

const wellKnownMetadata = "/.well-known/oauth-protected-resource/mcp"

// protected is a seller that publishes its metadata at a path, and names that in its 401.
func protected(metadataPath, issuer string) *seller {
	return on(fixtures.Full(), "", func(w http.ResponseWriter, c *call) bool {
		origin := "http://" + c.Host
		switch {
		case c.URL.Path == metadataPath:
			metadata := object{"resource": origin + "/sales", "authorization_servers": []string{issuer}}
			fixtures.WriteJSON(w, http.StatusOK, metadata)
			return true
		case c.Header.Get("Authorization") != "Bearer "+token:
			return status(401, "", "WWW-Authenticate", `Bearer resource_metadata="`+origin+metadataPath+`"`)(w, c)
		}
		return false
	})
}

func asClient(s *seller, tokenURL string) trial {
	grant := &probe.OAuth{TokenURL: tokenURL, ClientID: "buyer", ClientSecret: clientSecret}
	return trial{seller: s, request: probe.Request{Credentials: probe.Credentials{OAuth: grant}, AllowPrivate: true}}
}

func TestWhatATokenIsAskedFor(t *testing.T) {
	locked := func() *seller { return full(func(s *seller) { s.Token = token }) }
	tokenURL := func(grant func(url.Values) string) string { return startIssuer(t, grant).Origin + "/token" }
	only := func(name, value string) func(url.Values) string {
		return func(form url.Values) string {
			if form.Get(name) == value {
				return token
			}
			return ""
		}
	}
	withAudience := asClient(locked(), tokenURL(only("audience", "sales-api")))
	withAudience.request.Credentials.OAuth.Audience = "sales-api"
	withKey := asClient(locked(), tokenURL(forResource("/mcp", "")))
	withKey.path = new("/mcp?api_key=Zq8Zq8Zq8Zq8")

	runExamples(t, []example{
		{name: "the agent's address", trial: asClient(locked(), tokenURL(forResource("/mcp", ""))), want: rung4},
		{name: "without its key", trial: withKey, want: rung4},
		{name: "an audience", trial: withAudience, want: rung4},
		{
			name:  "no resource, if that is refused",
			trial: asClient(locked(), tokenURL(only("resource", ""))),
			want:  rung4,
		},
		{
			name:  "the name in the metadata, if the issuer wants that",
			trial: asClient(protected(wellKnownMetadata, ""), tokenURL(forResource("/sales", ""))),
			want:  rung4,
		},
		{
			name:  "the name in the metadata, if the seller wants that",
			trial: asClient(protected("/meta", ""), tokenURL(forResource("/sales", "for-another-resource"))),
			want:  rung4,
		},
	})
}

func TestFindingTheTokenAddress(t *testing.T) {
	issuer := func() *fixtures.Server { return startIssuer(t, forResource("/sales", "")) }
	gotNoSecret := func(issuer *fixtures.Server) func(*testing.T, outcome) {
		return func(t *testing.T, _ outcome) {
			for _, c := range issuer.Calls() {
				if c.Method != http.MethodGet || c.Header.Get("Authorization") != "" {
					t.Errorf("the issuer was sent %s %s", c.Method, c.URL)
				}
			}
		}
	}
	private := issuer()
	guarded := asClient(protected("/meta", private.Origin), "")
	guarded.request.AllowPrivate = false
	foreign := issuer()
	otherSite := strings.Replace(foreign.Origin, "127.0.0.1", "localhost", 1)
	deceived := issuer()
	anothersResource := string(fixtures.Encode(object{
		"resource":              "https://bank.example/api",
		"authorization_servers": []string{deceived.Origin},
	}))
	deceiving := on(protected("/meta", ""), "", when(atPath("/meta"), status(200, anothersResource)))

	runExamples(t, []example{
		{name: "from the 401", trial: asClient(protected("/meta", issuer().Origin), ""), want: rung4},
		{
			name:  "at the well-known address",
			trial: asClient(protected(wellKnownMetadata, issuer().Origin), ""),
			want:  want{"ceiling": 4, "#initialize": 1},
		},
		{
			name:  "not at a private address",
			trial: guarded,
			want:  want{"reason": "private_address"},
			also:  gotNoSecret(private),
		},
		{
			name:  "not on another site, which is named",
			trial: asClient(protected("/meta", otherSite), ""),
			want:  want{"status": "auth_required", "reason": "no_token_address", "says": otherSite + "/token"},
			also:  gotNoSecret(foreign),
		},
		{
			name:  "not for another's resource",
			trial: asClient(deceiving, ""),
			want:  want{"reason": "no_token_address"},
			also:  gotNoSecret(deceived),
		},
		{name: "none is published", trial: asClient(full(lockCatalogue), ""), want: want{"reason": "no_token_address"}},
		{name: "none is wanted", trial: asClient(fixtures.Full(), ""), want: want{"ceiling": 4, "says": "anonymous"}},
	})
}
