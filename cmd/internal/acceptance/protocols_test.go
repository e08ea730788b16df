package acceptance

import (
	"net/http"
	"slices"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/observe"
	"rungcheck/rungs/negotiation"
)

func forced(protocol observe.Protocol, s *seller) trial {
	return trial{seller: s, request: probe.Request{Protocol: protocol}}
}

func TestA2A(t *testing.T) {
	blind := want{
		"ceiling":         1,
		"possible":        5,
		"paused":          "unknown/hidden_schema",
		"read_only_hint":  "unknown",
		"sync_governance": "met",
		"path":            "/a2a",
	}
	locked := func() *seller { return over(fixtures.A2A03).With(func(s *seller) { s.Token = token }) }
	taskIn := func(state string, part object) trial {
		return of(on(over(fixtures.A2A03), "get_products",
			result(object{"status": object{"state": state, "message": object{"parts": []object{part}}}})))
	}
	runExamples(t, []example{
		{name: "0.3", trial: of(over(fixtures.A2A03)), want: blind},
		{name: "1.0", trial: of(over(fixtures.A2A10)), want: blind},
		{name: "by its endpoint", trial: at("/a2a", over(fixtures.A2A10)), want: blind},
		{
			name:  "by its card",
			trial: at("/.well-known/agent-card.json", over(fixtures.A2A03)),
			want:  want{"status": "scored", "#initialize": 0},
		},
		{
			name:  "forced",
			trial: forced(observe.A2A, over(fixtures.A2A10)),
			want:  want{"transport": "A2A 1.0", "#initialize": 0},
		},
		{
			name:  "forced to MCP",
			trial: forced(observe.MCP, over(fixtures.A2A10)),
			want:  want{"status": "protocol_error"},
		},
		{name: "pages", trial: of(over(fixtures.A2A10).With(func(s *seller) {
			s.Products = fixtures.ManyProducts(7)
			s.PageSize = 3
		})), want: want{"products": 7}},
		{name: "locked", trial: at("/a2a", locked()), want: want{"status": "auth_required", "sync_governance": "met"}},
		{name: "with a token", trial: withToken(locked()), want: want{"status": "scored", "read_only_scope": "met"}},
		{
			name:  "a 500 for a missing token",
			trial: of(on(locked(), "message/send", status(500, ""))),
			want:  want{"status": "auth_required", "says": "Bearer"},
		},
		{
			name:  "a 500 with no scheme on the card",
			trial: of(on(over(fixtures.A2A03), "message/send", status(500, ""))),
			want:  want{"status": "unreachable"},
		},
		{
			name: "a card behind a login",
			trial: of(on(over(fixtures.A2A03), "",
				when(atPath("/.well-known/agent-card.json"), status(401, "", "WWW-Authenticate", "Bearer")))),
			want: want{"status": "auth_required"},
		},
		{
			name:  "a card in an outage",
			trial: of(on(over(fixtures.A2A03), "", when(atPath("/.well-known/agent-card.json"), status(503, "")))),
			want:  want{"status": "unreachable"},
		},
		{
			name:  "auth-required",
			trial: taskIn("auth-required", object{"text": "Sign in"}),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "working, with early products",
			trial: taskIn("working", object{"data": object{"products": oneProduct()}}),
			want:  want{"reason": "pending"},
		},
		{
			name:  "data in the status message",
			trial: taskIn("completed", object{"data": object{"products": oneProduct()}}),
			want:  want{"products": 1},
		},
		{
			name:  "a response wrapper",
			trial: taskIn("completed", object{"data": object{"response": object{"products": oneProduct()}}}),
			want:  want{"status": "protocol_error"},
		},
	})
}

func TestAAMP(t *testing.T) {
	stock := want{
		"ceiling":             1,
		"possible":            1,
		"products":            3,
		"scope":               "catalogue",
		"cancellation_policy": "unmet/not_in_protocol",
		"paused":              "unknown",
		"read_only_hint":      "unmet",
		"#tools/call":         0,
	}
	facts := func(expected map[string]string) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			for id, value := range expected {
				if !slices.ContainsFunc(o.Negotiation.Facts,
					func(f negotiation.Fact) bool { return f.ID == id && f.Value == value }) {
					t.Errorf("%s is not %s in %v", id, value, o.Negotiation.Facts)
				}
			}
		}
	}
	openAPI := func(reply answer) trial {
		return of(on(fixtures.Storefront(), "", when(atPath("/openapi.json"), reply)))
	}
	runExamples(t, []example{
		{
			name:  "by its host",
			trial: of(fixtures.Storefront()),
			want:  stock,
			also: facts(map[string]string{
				"actions": "yes", "quote_then_book": "yes", "quote_expiry": "yes", "idempotency_keys": "yes",
				"rounds_remaining": "yes", "agent_url": "no", "floor_prices": "yes",
				"media_kit": "no",
			}),
		},
		{
			name:  "a media kit",
			trial: of(on(fixtures.Storefront(), "", when(atPath("/media-kit"), status(200, `{"total_packages":2}`)))),
			want:  stock,
			also:  facts(map[string]string{"media_kit": "yes"}),
		},
		{
			name:  "a locked media kit",
			trial: of(on(fixtures.Storefront(), "", when(atPath("/media-kit"), status(401, "")))),
			want:  stock,
			also:  facts(map[string]string{"media_kit": "unknown"}),
		},
		{name: "renamed", trial: of(on(fixtures.Storefront(), "initialize", func(w http.ResponseWriter, c *call) bool {
			w.Header().Set("Mcp-Session-Id", fixtures.SessionID)
			return result(object{"protocolVersion": "2025-06-18", "serverInfo": object{"name": "Northwind"}})(w, c)
		})), want: stock},
		{name: "by its MCP path", trial: at("/mcp", fixtures.Storefront()), want: stock},
		{name: "forced", trial: forced(observe.AAMP, fixtures.Storefront()), want: stock},
		{
			name:  "forced to MCP, still no tool call",
			trial: forced(observe.MCP, fixtures.Storefront()),
			want:  want{"#tools/call": 0},
		},
		{
			name:  "with hygiene",
			trial: trial{seller: fixtures.Storefront(), request: probe.Request{Hygiene: true}},
			want:  stock,
		},
		{
			name:  "with no MCP",
			trial: of(on(fixtures.Storefront(), "initialize", status(404, ""))),
			want:  want{"ceiling": 1, "read_only_hint": "unknown"},
		},
		{
			name:  "pages",
			trial: of(fixtures.Storefront().With(func(s *seller) { s.PageSize = 2 })),
			want:  want{"products": 3, "partial": false},
		},
		{
			name:  "no OpenAPI document",
			trial: openAPI(status(404, "")),
			want:  want{"ceiling": 1, "paused": "unknown/not_seen"},
			also:  facts(map[string]string{"actions": "unknown", "floor_prices": "yes"}),
		},
		{
			name:  "a seller that chose not to quote",
			trial: openAPI(status(200, `{"paths":{"/products":{}}}`)),
			want:  want{"paused": "unmet/absent"},
			also:  facts(map[string]string{"actions": "no"}),
		},
		{
			name:  "a locked catalogue",
			trial: of(on(fixtures.Storefront(), "", when(atPath("/products"), status(401, "")))),
			want:  want{"status": "auth_required"},
		},
		{
			name: "a redirect to a GET that writes",
			trial: of(on(fixtures.Storefront(), "",
				when(atPath("/products"), status(307, "", "Location", "/api/v1/quotes/1")))),
			want: want{"ceiling": 0},
		},
		{
			name:  "an AdCP seller has proposals instead",
			trial: of(full(func(s *seller) { s.Capabilities["media_buy"].(object)["supports_proposals"] = true })),
			also:  facts(map[string]string{"proposals": "yes", "refinement": "no", "counter_offers": "no"}),
		},
	})
}

func TestHygiene(t *testing.T) {
	checked := func(s *seller) trial {
		tr := withToken(s)
		tr.request.Hygiene = true
		return tr
	}
	leaky := func(transport fixtures.Transport) *seller {
		return over(transport).With(func(s *seller) {
			s.Creatives = []object{{"name": "Zq8 launch film"}, {"name": "b"}}
		})
	}
	leaks := want{"anonymous_data": "unmet", "auth_status": "unmet", "says": "gave a stranger 2 creatives"}
	runExamples(t, []example{
		{name: "only when asked", trial: of(fixtures.Full()), want: want{"auth_status": "", "#list_creatives": 0}},
		{
			name:  "a clean seller",
			trial: checked(full(lockCatalogue)),
			want: want{
				"auth_status":       "met",
				"anonymous_data":    "met",
				"capability_filter": "met",
				"plain_get":         "met",
				"declared_tools":    "met",
				"ceiling":           4,
			},
			also: func(t *testing.T, o outcome) {
				header := o.calls("list_creatives")[0].Header
				if header.Get("Authorization")+header.Get("X-Adcp-Auth") != "" {
					t.Errorf("list_creatives was sent with credentials")
				}
			},
		},
		{
			name:  "refused at the door",
			trial: checked(full(func(s *seller) { s.Token = token })),
			want:  want{"auth_status": "met", "anonymous_data": "met"},
		},
		{
			name:  "refused inside a 200",
			trial: checked(on(fixtures.Full(), "list_creatives", payload(fixtures.Failure("REQUIRES_AUTH", "No.")))),
			want:  want{"auth_status": "unmet", "anonymous_data": "met", "ceiling": 4},
		},
		{
			name:  "401 without a challenge",
			trial: checked(on(fixtures.Full(), "list_creatives", status(401, ""))),
			want:  want{"auth_status": "unmet"},
		},
		{
			name:  "403",
			trial: checked(on(fixtures.Full(), "list_creatives", status(403, ""))),
			want:  want{"auth_status": "met"},
		},
		// The creative's name has the token's trace, so the harness finds it if it is kept.
		{name: "tenant data", trial: checked(leaky(fixtures.SSE)), want: leaks},
		{name: "tenant data over legacy SSE", trial: checked(leaky(fixtures.LegacySSE)), want: leaks},
		{name: "tenant data over A2A", trial: checked(leaky(fixtures.A2A10)), want: leaks},
		{
			name: "tenant data in a wrapper",
			trial: checked(on(fixtures.Full(), "list_creatives",
				payload(object{"data": object{"creatives": []object{{}, {}}}}))),
			want: leaks,
		},
		{
			name:  "tenant data in another shape",
			trial: checked(on(fixtures.Full(), "list_creatives", payload(object{"items": []object{{}}}))),
			want:  want{"anonymous_data": "unknown", "auth_status": "unmet"},
		},
		{
			name:  "no such tool",
			trial: checked(fixtures.Full().Without("list_creatives")),
			want:  want{"auth_status": "not_applicable", "#list_creatives": 0},
		},
		{
			name: "an emptied filter",
			trial: checked(on(fixtures.Full(), "get_adcp_capabilities",
				when(sends("protocols"),
					payload(object{"adcp": object{"major_versions": []int{3}}, "supported_protocols": []string{}})))),
			want: want{"capability_filter": "unmet", "governance_enforced": "met"},
		},
		{
			name: "a GET that never ends",
			trial: checked(on(fixtures.Full(), "", when(isGet, func(w http.ResponseWriter, c *call) bool {
				fixtures.WriteEvent(w, "ping", []byte("{}"))
				return hang(w, c)
			}))),
			want: want{"plain_get": "unmet", "ceiling": 4},
		},
		{
			name:  "a claim without its tools",
			trial: checked(full(func(s *seller) { s.Capabilities["specialisms"] = []string{"signal-owned"} })),
			want:  want{"declared_tools": "unmet", "says": "signal-owned without get_signals"},
		},
		{name: "3.2's replacements count", trial: checked(compact()), want: want{"declared_tools": "met"}},
	})
}

func TestEveryDemoSeller(t *testing.T) {
	ceilings := map[string]int{
		"mixed":   1,
		"rung-1":  1,
		"rung-2":  2,
		"rung-3":  3,
		"rung-4":  4,
		"rung-5":  5,
		"trading": 4,
		"hidden":  1,
		"locked":  0,
		"a2a":     1,
		"aamp":    1,
	}
	var examples []example
	for _, demo := range fixtures.Demos {
		tr := of(demo.Seller())
		if demo.Governed {
			tr = governed(t, demo.Seller(), fixtures.DemoGovernor())
		}
		examples = append(examples,
			example{
				name:  demo.Name,
				trial: tr,
				want:  want{"ceiling": ceilings[demo.Name]},
				also: func(t *testing.T, o outcome) {
					if len(o.Questions) != 8 || !o.Questions[3].Deciding {
						t.Errorf("the questions are %v", o.Questions)
					}
				},
			})
	}
	runExamples(t, examples)
}
