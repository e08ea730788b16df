package discovery

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

const savedRegistry = `{"count":10,"agents":[
{"url":"https://acme.example/mcp","name":"Acme","type":"sales","protocol":"mcp",
 "compliance":{"verified_roles":["media-buy","creative"],"verified_role_versions":{"media-buy":["3.1","3.0"]}}},
{"url":"https://ACME.example/mcp/","type":"sales"},
{"url":"https://beta.example/a2a?k=1","name":"https://beta.example/a2a?k=1","type":"sales","protocol":"a2a","compliance":7},
{"url":"https://acme.example/mcp","name":["odd"],"type":"governance"},
{"url":"https://me:SECRET@gamma.example","type":"sales"},
{"url":12,"type":"sales"},
null,
{"type":"signals"},{"type":"signals"},{"type":null}]}`

// A web answers from a table, with no network. A page is its body, "→ URL" for
// a redirect, "500", "403", "S3" or "down"; any other URL is a 404.
type web map[string]string

func (w web) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		return nil, errors.New("not a GET")
	}
	page, ok := w[r.URL.String()]
	if location, moved := strings.CutPrefix(page, "→ "); moved {
		return respond(http.StatusFound, http.Header{"Location": {location}}, ""), nil
	}
	switch {
	case !ok:
		return respond(http.StatusNotFound, nil, ""), nil
	case page == "500":
		return respond(http.StatusInternalServerError, nil, ""), nil
	case page == "403":
		return respond(http.StatusForbidden, nil, ""), nil
	case page == "S3":
		return respond(http.StatusForbidden, nil, "<Error><Code>AccessDenied</Code></Error>"), nil
	case page == "down":
		return nil, errDown
	}
	return respond(http.StatusOK, nil, page), nil
}

var errDown = errors.New("connection refused")

func respond(status int, header http.Header, body string) *http.Response {
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body))}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestSavedRegistry(t *testing.T) {
	const next = "ask the agent's owner to correct it, or put the right URL in a seller list"
	want := Result{
		Sellers: []Listing{
			{URL: acme, Name: "Acme", Protocol: "mcp", Type: "sales", Badges: []Badge{{"creative", nil}, {"media-buy", []string{"3.1", "3.0"}}}},
			{URL: "https://beta.example/a2a?k=1", Protocol: "a2a", Type: "sales"},
		},
		Governance: []Listing{{URL: acme, Type: "governance"}},
		Others:     map[string]int{"signals": 2, "unknown": 1},
		Duplicates: 1,
		Problems: []Problem{
			{0, "registry record 5: its URL holds a user name or password", next},
			{0, "registry record 6: its URL is missing", next},
			{0, "registry record 7: it is not a JSON object", next},
		},
	}
	array := savedRegistry[strings.Index(savedRegistry, "[") : len(savedRegistry)-1]
	for _, text := range []string{savedRegistry, "\ufeff\n" + savedRegistry, array} {
		if diff := cmp.Diff(want, mustRead(t, text)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestFetchRegistry(t *testing.T) {
	const path = "/api/registry/agents?compliance=true"
	registries := web{
		PublicRegistry + path:                                savedRegistry,
		"https://r.example" + path:                           savedRegistry,
		"https://r.example/mirror" + path:                    savedRegistry,
		"https://www.r.example" + path:                       "→ https://r.example" + path,
		"https://moved.example" + path:                       "→ https://r.example" + path + "&key=SECRET",
		"https://portal.example" + path:                      "<html>",
		"https://down.example" + path + "&key=SECRET":        "down",
		"https://broken.example" + path + "&key=SECRET":      "500",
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
			got, err := FetchRegistry(t.Context(), registries, base)
			if wantErr != "" {
				wantError(t, err, wantErr)
			} else if err != nil || len(got.Sellers) != 2 {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	tests := []struct {
		name, header      string
		refusals, calls   int
		deadline, elapsed time.Duration
		wantErr           string
	}{
		{"seconds", "5", 1, 2, time.Hour, 5 * time.Second, ""},
		{"date", "Sat, 01 Jan 2000 00:00:09 GMT", 1, 2, time.Hour, 9 * time.Second, ""},
		{"only once", "5", 9, 2, time.Hour, 5 * time.Second, "HTTP 429"},
		{"too long", "3600", 1, 1, 2 * time.Hour, 0, "a wait of 1h"},
		{"past the deadline", "30", 1, 1, time.Second, 0, "a wait of 30s"},
		{"not given", "", 1, 1, time.Hour, 0, "HTTP 429"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), tt.deadline)
				defer cancel()
				calls, start := 0, time.Now()
				_, err := FetchRegistry(ctx, transportFunc(func(*http.Request) (*http.Response, error) {
					if calls++; calls <= tt.refusals {
						return respond(http.StatusTooManyRequests, http.Header{"Retry-After": {tt.header}}, ""), nil
					}
					return respond(http.StatusOK, nil, savedRegistry), nil
				}), "r.example")
				if tt.wantErr != "" {
					wantError(t, err, tt.wantErr)
				} else if err != nil {
					t.Error(err)
				}
				if calls != tt.calls || time.Since(start) != tt.elapsed {
					t.Errorf("%d calls in %s, want %d in %s", calls, time.Since(start), tt.calls, tt.elapsed)
				}
			})
		})
	}
}

func TestHungRegistryTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := FetchRegistry(t.Context(), transportFunc(func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		}), "r.example")
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}
