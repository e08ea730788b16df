package registry

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/webtest"
	"rungcheck/probe/discovery/listing"
)

const savedRegistry = `{"count":10,"agents":[
{"url":"https://acme.example/mcp","name":"Acme","type":"sales","protocol":"mcp",
 "compliance":{"verified_roles":["media-buy","creative"],"verified_role_versions":{"media-buy":["3.1","3.0"]}}},
{"url":"https://ACME.example/mcp/","type":"sales"},
{"url":"https://beta.example/a2a?k=1","name":"https://beta.example/a2a?k=1","type":"sales",
 "protocol":"a2a","compliance":7},
{"url":"https://acme.example/mcp","name":["odd"],"type":"governance"},
{"url":"https://me:SECRET@gamma.example","type":"sales"},
{"url":12,"type":"sales"},
null,
{"type":"signals"},{"type":"signals"},{"type":null}]}`

func TestEveryRecordIsAccountedFor(t *testing.T) {
	const acme = "https://acme.example/mcp"
	badges := []listing.Badge{{Role: "creative"}, {Role: "media-buy", Versions: []string{"3.1", "3.0"}}}
	want := listing.Result{
		Sellers: []listing.Listing{
			{URL: acme, Name: "Acme", Protocol: "mcp", Type: "sales", Badges: badges},
			{URL: "https://beta.example/a2a?k=1", Protocol: "a2a", Type: "sales"},
		},
		Governance: []listing.Listing{{URL: acme, Type: "governance"}},
		Others:     map[string]int{"signals": 2, "unknown": 1},
		Duplicates: 1,
	}
	wantProblems := []string{
		"registry record 5: its URL holds a user name or password; ask the agent's owner",
		"registry record 6: its URL is missing",
		"registry record 7: it is not a JSON object",
	}
	for _, text := range []string{savedRegistry, gjson.Get(savedRegistry, "agents").Raw} {
		got, err := Parse(text)
		if err != nil || len(got.Problems) != len(wantProblems) {
			t.Fatalf("got %+v, %v", got, err)
		}
		for i, problem := range got.Problems {
			webtest.WantError(t, problem, wantProblems[i])
		}
		got.Problems = nil
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestTheFormsOfARegistrysAddress(t *testing.T) {
	const path = "/api/registry/agents?compliance=true"
	registries := webtest.Pages{
		Public + path:                                        savedRegistry,
		"https://r.example" + path:                           savedRegistry,
		"https://r.example/mirror" + path:                    savedRegistry,
		"https://www.r.example" + path:                       "→ https://r.example" + path,
		"https://moved.example" + path:                       "→ https://r.example" + path + "&key=SECRET",
		"https://portal.example" + path:                      "<html>",
		"https://down.example" + path + "&key=SECRET":        webtest.Down,
		"https://broken.example" + path + "&key=SECRET":      webtest.ServerError,
		"https://redirecting.example" + path + "&key=SECRET": "→ https://%SECRET",
	}
	for base, wantErr := range map[string]string{
		"":                                       "",
		"r.example/":                             "",
		"https://r.example/api":                  "",
		"https://r.example/api/registry/agents/": "",
		"https://r.example/mirror":               "",
		"www.r.example":                          "",
		"moved.example":                          "another domain",
		"portal.example":                         "not valid JSON",
		"down.example?key=SECRET":                "connection refused",
		"broken.example?key=SECRET":              "HTTP 500",
		"redirecting.example?key=SECRET":         "cannot be used",
		"https://me:SECRET@r.example":            "user name or password",
	} {
		t.Run(base, func(t *testing.T) {
			got, err := Fetch(t.Context(), registries, base, "")
			if wantErr != "" {
				webtest.WantError(t, err, wantErr)
			} else if err != nil || len(got.Sellers) != 2 {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestATokenGoesOnlyToTheRegistrysOrigin(t *testing.T) {
	const path = "/api/registry/agents?compliance=true"
	registries := webtest.Pages{
		"https://r.example" + path:      "→ https://R.example:443/moved",
		"https://r.example:443/moved":   savedRegistry,
		"https://www.r.example" + path:  "→ https://cdn.r.example" + path,
		"https://cdn.r.example" + path:  savedRegistry,
		"https://port.example" + path:   "→ https://port.example:8443" + path,
		"https://closed.example" + path: webtest.Forbidden,
	}
	tests := []struct {
		base, wantErr string
		requests      int
	}{
		{"r.example", "", 2},
		{"www.r.example", "where the token is not sent", 1},
		{"port.example", "where the token is not sent", 1},
		{"closed.example", "check the token", 1},
		{"http://r.example", "only over HTTPS", 0},
	}
	for _, tt := range tests {
		t.Run(tt.base, func(t *testing.T) {
			var sent []string
			transport := webtest.Transport(func(request *http.Request) (*http.Response, error) {
				sent = append(sent, request.Header.Get("Authorization"))
				return registries.RoundTrip(request)
			})
			_, err := Fetch(t.Context(), transport, tt.base, "SECRET")
			if tt.wantErr != "" {
				webtest.WantError(t, err, tt.wantErr)
			} else if err != nil {
				t.Error(err)
			}
			if strings.Join(sent, "") != strings.Repeat("Bearer SECRET", tt.requests) || len(sent) != tt.requests {
				t.Errorf("sent %q, want %d requests with the token", sent, tt.requests)
			}
		})
	}
}

func FuzzRegistry(f *testing.F) {
	f.Add(savedRegistry)
	f.Add(`[{"type":"sales","mcp_endpoint":"a.example","compliance":{"verified_role_versions":"x"}}]`)
	f.Fuzz(func(t *testing.T, text string) {
		result, err := Parse(text)
		if err != nil {
			return
		}
		webtest.CheckSellers(t, result)
		records := gjson.Parse(text)
		if records.IsObject() {
			records = records.Get("agents")
		}
		counted := len(result.Sellers) + len(result.Governance) + len(result.Problems) + result.Duplicates
		for _, count := range result.Others {
			counted += count
		}
		if counted != len(records.Array()) {
			t.Fatalf("%d of %d records are accounted for", counted, len(records.Array()))
		}
	})
}
