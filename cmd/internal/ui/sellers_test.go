package ui_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
)

// writtenTerms lift the open seller to rung 4.
var writtenTerms = []string{
	"tolerance.1.max_delta_percent", "10%", "tolerance.1.source", "Email", "tolerance.1.date", "2026-01-31",
	"cancellation.1.notice", "14 days", "cancellation.1.fee", "percent_remaining", "cancellation.1.percent", "25%",
	"cancellation.1.source", "Order #12: \"terms\"", "cancellation.1.date", "31 Jan 2026",
}

func locked(seller *fixtures.Seller) *fixtures.Seller {
	return seller.With(func(s *fixtures.Seller) { s.Token = token })
}

// slow returns a seller that answers nothing until it is released.
func slow(seller *fixtures.Seller) (held *fixtures.Seller, release func()) {
	released := make(chan struct{})
	held = seller.With(func(s *fixtures.Seller) {
		s.Intercept = func(_ http.ResponseWriter, call *fixtures.Call) bool {
			select {
			case <-released:
				return false
			case <-call.Context().Done():
				return true
			}
		}
	})
	return held, sync.OnceFunc(func() { close(released) })
}

// guarded returns a seller that asks for a scheme of credentials, and repeats those that it does not admit.
func guarded(scheme string, admits func(*fixtures.Call) bool) *fixtures.Seller {
	return fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			if admits(call) {
				return false
			}
			w.Header().Set("WWW-Authenticate", scheme)
			refusal := fixtures.Object{"error": "no such token: " + call.Header.Get("Authorization")}
			fixtures.WriteJSON(w, http.StatusUnauthorized, refusal)
			return true
		}
	})
}

// gateway serves the sellers North and South at one address. Pick says which a caller means, or neither.
func gateway(t *testing.T, pick func(*fixtures.Call) string) string {
	t.Helper()
	tenants := map[string]*fixtures.Server{}
	for _, name := range []string{"North", "South"} {
		seller := openSeller().With(func(s *fixtures.Seller) { s.Name = name + " Media" })
		tenants[strings.ToLower(name)] = fixtures.Start(t, seller)
	}
	return fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, call *fixtures.Call) bool {
			tenant := tenants[pick(call)]
			if tenant == nil {
				w.Header().Set("WWW-Authenticate", "Bearer")
				w.WriteHeader(http.StatusUnauthorized)
				return true
			}
			call.Request.Body = io.NopCloser(bytes.NewReader(call.Body))
			tenant.ServeHTTP(w, call.Request)
			return true
		}
	})).URL
}

func byTenantHeader(call *fixtures.Call) string { return call.Header.Get("X-Adcp-Tenant") }

func byToken(call *fixtures.Call) string {
	return strings.TrimPrefix(call.Header.Get("Authorization"), "Bearer "+token+"-")
}

// publisher serves a site that names agents at its own origin.
func publisher(t *testing.T, agents int) string {
	t.Helper()
	return fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
			switch {
			case strings.HasPrefix(c.URL.Path, "/sales/"):
				c.URL.Path = "/mcp"
				return false
			case c.URL.Path == "/.well-known/adagents.json":
				var named []fixtures.Object
				for i := range agents {
					address := fmt.Sprintf("http://%s/sales/%d", c.Host, i)
					named = append(named, fixtures.Object{"url": address, "authorization_type": "property_tags"})
				}
				fixtures.WriteJSON(w, http.StatusOK, fixtures.Object{"authorized_agents": named})
			default:
				http.NotFound(w, c.Request)
			}
			return true
		}
	})).Origin
}

// exhibits returns a true exhibit of a rung-2 seller, and one whose documents say rung 5.
func exhibits(t *testing.T) (honest, forged string) {
	t.Helper()
	request := probe.Request{URL: fixtures.Start(t, openSeller()).URL}
	outcome, err := vet.Typed(request, evidence.Options{}).Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	write := func() string {
		var out strings.Builder
		if _, err := exhibit.Write(&out, outcome.Result, report.Options{}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	honest = write()
	outcome.Card.Ceiling = 5
	outcome.Card.Verdict = "Rung 5 is the highest."
	return honest, write()
}
