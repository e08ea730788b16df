package acceptance

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// The cases are the ways in which real servers have tripped clients.

var rung4 = want{"ceiling": 4, "partial": false}

func over(transport fixtures.Transport) *seller {
	return full(func(s *seller) { s.Transport = transport })
}

func at(path string, s *seller) trial { return trial{seller: s, path: &path} }

func atPath(path string) func(*call) bool { return func(c *call) bool { return c.URL.Path == path } }

func laterTime(c *call) bool { return c.Earlier > 0 }

func twoPages() *seller {
	return full(func(s *seller) { s.Products, s.PageSize = append(s.Products, fixtures.BareProduct("bare", "Bare")), 1 })
}

func isGet(c *call) bool { return c.Method == http.MethodGet }

// onlyACard serves an A2A card that names an address, and nothing else.
func onlyACard(address string) *seller {
	s := on(over(fixtures.A2A10), "", status(404, ""))
	return on(s, "", when(isGet, status(200, string(fixtures.Encode(s.Card(address))))))
}

// streamed answers get_products with events before the reply, and then holds the stream open.
func streamed(before string) *seller {
	return on(fixtures.Full(), "get_products", func(w http.ResponseWriter, c *call) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, before)
		fixtures.WriteEvent(w, "message", fixtures.Encode(c.Result(fixtures.Structured(object{"products": oneProduct()}))))
		return hang(w, c)
	})
}

func TestReachingTheSeller(t *testing.T) {
	html := []string{"Content-Type", "text/html"}
	drop := func(w http.ResponseWriter, _ *call) bool {
		conn, _, _ := http.NewResponseController(w).Hijack()
		return conn.Close() == nil
	}
	var resumed []byte
	resuming := on(on(fixtures.Full(), "", when(isGet, func(w http.ResponseWriter, _ *call) bool {
		fixtures.WriteEvent(w, "message", resumed)
		return true
	})), "get_products", func(w http.ResponseWriter, c *call) bool {
		resumed = fixtures.Encode(c.Result(fixtures.Structured(object{"products": oneProduct()})))
		return status(200, "id: 1\nretry: 10\ndata:\n\n", "Content-Type", "text/event-stream")(w, c)
	})
	runExamples(t, []example{
		{name: "01 a 307 between /mcp/ and /mcp", trial: at("/mcp/", on(fixtures.Full(), "", when(atPath("/mcp/"), status(307, "", "Location", "/mcp")))),
			want: want{"ceiling": 4, "path": "/mcp", "#initialize": 2, "#tools/list": 1}},
		{name: "01 a 301 keeps the POST", trial: at("/old", on(fixtures.Full(), "", when(atPath("/old"), status(301, "", "Location", "/mcp")))), want: rung4},
		{name: "01 a redirect loop", trial: at("/a", on(fixtures.Full(), "", func(w http.ResponseWriter, c *call) bool { return status(307, "", "Location", c.URL.Path+"x")(w, c) })),
			want: want{"status": "protocol_error"}},
		{name: "02 the host's root", trial: at("", fixtures.Full()), want: want{"ceiling": 4, "path": "/mcp", "#GET": 0}},
		{name: "02 a path without its /mcp", trial: at("/sales", on(fixtures.Full(), "", func(_ http.ResponseWriter, c *call) bool {
			c.URL.Path = strings.Replace(c.URL.Path, "/sales/mcp", "/mcp", 1)
			return false
		})), want: want{"ceiling": 4, "path": "/sales/mcp"}},
		{name: "02 an agent at the root", trial: at("/", on(fixtures.Full(), "", func(_ http.ResponseWriter, c *call) bool {
			c.URL.Path = map[string]string{"/": "/mcp"}[c.URL.Path]
			return false
		})), want: want{"ceiling": 4, "path": "/"}},
		{name: "02 a web site", trial: at("", on(fixtures.Full(), "", status(200, "<html>Welcome</html>", html...))), want: want{"status": "protocol_error", "reason": "no_endpoint"}},
		{name: "02 a locked agent below the root", trial: at("", full(func(s *seller) { s.Token = token })), want: want{"status": "auth_required"}},
		{name: "03 legacy SSE", trial: of(over(fixtures.LegacySSE)), want: want{"ceiling": 4, "transport": "HTTP+SSE", "path": "/sse"}},
		{name: "03 legacy SSE from the root", trial: at("", over(fixtures.LegacySSE)), want: rung4},
		{name: "04 the first error is reported", trial: of(on(fixtures.Full(), "initialize", status(400, "tenant is disabled"))), want: want{"status": "protocol_error", "says": "tenant is disabled"}},
		{name: "05 a GET that never ends", trial: of(on(fixtures.Full(), "", when(isGet, hang))), want: want{"ceiling": 4, "#GET": 0}},
		{name: "06 both media types", trial: of(over(fixtures.SSE)), want: want{"ceiling": 4, "transport": "Streamable HTTP"}},
		{name: "07 a notification answered 204", trial: of(on(fixtures.Full(), "notifications/initialized", status(204, ""))), want: rung4},
		{name: "07 a notification answered 200", trial: of(on(fixtures.Full(), "notifications/initialized", status(200, ""))), want: rung4},
		{name: "08 an empty event", trial: of(streamed("id: 1\ndata:\n\n: keep-alive\n\n")), want: rung4},
		{name: "08 another request's reply", trial: of(streamed(`data: {"jsonrpc":"2.0","id":999,"result":{"structuredContent":{"products":[]}}}` + "\r\n\r\n")), want: rung4},
		{name: "08 only another request's reply", trial: of(on(fixtures.Full(), "get_products", status(200, `{"jsonrpc":"2.0","id":999,"result":{}}`, "Content-Type", "application/json"))),
			want: want{"status": "protocol_error"}},
		{name: "09 status frames first", trial: of(streamed(strings.Repeat(`data: {"jsonrpc":"2.0","method":"notifications/progress","params":{}}`+"\n\n", 50))), want: rung4},
		{name: "09 300 pings", trial: of(streamed(strings.Repeat(`data: {"jsonrpc":"2.0","id":"p","method":"ping"}`+"\n\n", 300))), want: rung4, also: func(t *testing.T, o outcome) {
			if sent := len(o.server.Calls()); sent > 10 {
				t.Errorf("sent %d requests", sent)
			}
		}},
		{name: "09 a stream resumed by GET", trial: of(resuming), want: want{"ceiling": 4, "transport": "Streamable HTTP"}},
		{name: "10 a lost session", trial: of(on(fixtures.Full(), "get_products", when(firstTime, status(404, "session not found")))), want: want{"ceiling": 4, "#initialize": 2}},
		{name: "10 a session lost for good", trial: of(on(fixtures.Full(), "get_products", status(404, "session not found"))), want: want{"status": "protocol_error", "#initialize": 2}},
		{name: "10 a lost session answered 400", trial: of(on(fixtures.Full(), "get_products", when(firstTime, status(400, "Bad Request: No valid session ID")))), want: rung4},
		{name: "11 a reply lost when calls overlap", trial: of(on(fixtures.Full(), "tools/list", when(firstTime, hang))), want: want{"ceiling": 4, "#tools/list": 2}},
		{name: "11 one session, closed", trial: of(fixtures.Full()), want: want{"#initialize": 1, "#DELETE": 1, "#POST": 5}},
		{name: "11 a DELETE that hangs", trial: of(on(fixtures.Full(), "", when(func(c *call) bool { return c.Method == http.MethodDelete }, hang))), want: rung4},
		{name: "12 stateless only", trial: of(over(fixtures.Stateless)), want: want{"ceiling": 4, "transport": "stateless HTTP", "#DELETE": 0}},
		{name: "12 the newer era draws a 401", trial: of(on(full(func(s *seller) { s.HideSchemas = true }), "", when(func(c *call) bool { return c.Params["_meta"] != nil }, status(401, "")))),
			want: want{"status": "scored", "paused": "unknown/hidden_schema", "#tools/list": 2}},
		{name: "13 one 503", trial: of(on(fixtures.Full(), "initialize", when(firstTime, status(503, "")))), want: rung4},
		{name: "13 a CDN's 522", trial: of(on(fixtures.Full(), "", status(522, "<html>timed out</html>", html...))), want: want{"status": "unreachable", "possible": 0, "#POST": 2, "#GET": 0}},
		{name: "13 a server's own trouble with a password", trial: of(on(fixtures.Full(), "", status(500, `password authentication failed for user "postgres"`))), want: want{"status": "unreachable"}},
		{name: "13 a maintenance page", trial: of(on(fixtures.Full(), "", status(503, "<html>Back in just a moment</html>", html...))), want: want{"status": "unreachable"}},
		{name: "13 one dropped connection", trial: of(on(fixtures.Full(), "initialize", when(firstTime, drop))), want: rung4},
		{name: "13 every connection dropped", trial: of(on(fixtures.Full(), "", drop)), want: want{"status": "unreachable", "#POST": 2}},
		{name: "13 Retry-After", trial: of(on(fixtures.Full(), "get_products", when(firstTime, status(429, "", "Retry-After", "1")))), want: rung4, also: func(t *testing.T, o outcome) {
			tries := o.record.Exchanges[4:6]
			if waited := tries[1].Started.Sub(tries[0].Started); waited < time.Second {
				t.Errorf("retried after %s", waited)
			}
		}},
		{name: "13 Retry-After past the deadline", trial: of(on(fixtures.Full(), "", status(429, "", "Retry-After", "3600"))), want: want{"status": "blocked", "#POST": 1}},
		{name: "13 a rate limit inside a 200", trial: of(on(fixtures.Full(), "get_products", payload(fixtures.Failure("RATE_LIMITED", "Slow down")))), want: want{"status": "blocked", "#get_products": 2}},
		{name: "13 a failed second page", trial: of(on(full(func(s *seller) { s.Products, s.PageSize = fixtures.ManyProducts(4), 2 }), "get_products", when(laterTime, status(500, "")))),
			want: want{"status": "scored", "partial": true, "products": 2}},
		{name: "13 a failed second page of tools", trial: of(on(full(func(s *seller) { s.ToolPageSize = 3 }), "tools/list", when(laterTime, status(500, "")))),
			want: want{"paused": "met", "revision": "unknown", "sync_governance": "unknown"}},
		{name: "14 a bot filter", trial: of(on(fixtures.Full(), "", status(403, "<html>Just a moment…</html>", html...))), want: want{"status": "blocked", "#POST": 1}, also: func(t *testing.T, o outcome) {
			if agent := o.server.Calls()[0].UserAgent(); !strings.HasPrefix(agent, "rungcheck/") {
				t.Errorf("identified as %q", agent)
			}
		}},
		{name: "14 a challenge inside a 200", trial: of(on(fixtures.Full(), "", status(200, "<html>Checking your browser</html>", html...))), want: want{"status": "blocked"}},
		{name: "15 HTML at the well-known paths", trial: at("", on(over(fixtures.LegacySSE), "", when(func(c *call) bool { return strings.Contains(c.URL.Path, ".well-known") }, status(200, "<html></html>", html...)))), want: rung4},
	})
}

func TestRefusals(t *testing.T) {
	refused := want{"status": "auth_required", "paused": "met", "allowed_actions": "unknown/needs_credentials", "possible": 5}
	lacks := func(header, value string) func(*call) bool {
		return func(c *call) bool { return c.Header.Get(header) != value }
	}
	examples := []example{
		{name: "16 a 401 at initialize", trial: of(full(func(s *seller) { s.Token = token })), want: want{"status": "auth_required", "#POST": 1, "#GET": 0, "says": "for a token", "paused": "unknown"}},
		{name: "16 a 403 at initialize", trial: of(on(fixtures.Full(), "", status(403, `{"error":"forbidden"}`))), want: want{"status": "auth_required"}},
		{name: "16 a 403 that says blocked", trial: of(on(fixtures.Full(), "", status(403, "Token blocked: invalid token"))), want: want{"status": "auth_required"}},
		{name: "16 a wrong token", trial: withToken(full(func(s *seller) { s.Token = "another" })), want: want{"status": "auth_required", "says": "did not accept the credentials"}},
		{name: "17 open tools, a locked call", trial: of(full(func(s *seller) { s.Token, s.OpenTools = token, true })), want: refused},
		{name: "18 a refusal in prose", trial: of(on(fixtures.Full(), "get_products", result(fixtures.Prose("Error: authentication required", true)))), want: refused},
		{name: "18 a refusal in errors[]", trial: of(on(fixtures.Full(), "get_products", payload(object{"products": []object{}, "errors": []object{{"code": "AUTH_MISSING"}}}))), want: refused},
		{name: "18 a JSON-RPC refusal", trial: of(on(fixtures.Full(), "get_products", func(w http.ResponseWriter, c *call) bool {
			fixtures.WriteJSON(w, 200, c.Error(-32028, "no"))
			return true
		})), want: refused},
		{name: "19 only x-adcp-auth", trial: withToken(on(fixtures.Full(), "", when(lacks("X-Adcp-Auth", token), status(401, "")))), want: want{"ceiling": 4, "#DELETE": 1}},
		{name: "19 only Bearer", trial: withToken(on(fixtures.Full(), "", when(lacks("Authorization", "Bearer "+token), status(401, "")))), want: rung4},
		{name: "20 a Basic challenge", trial: of(on(fixtures.Full(), "", status(401, "", "WWW-Authenticate", `Basic realm="gateway"`))), want: want{"says": "user name and password"}},
		{name: "20 Basic", trial: trial{seller: on(fixtures.Full(), "", when(func(c *call) bool { _, password, _ := c.BasicAuth(); return password != token }, status(401, ""))),
			request: probe.Request{Credentials: probe.Credentials{Username: "buyer", Password: token}}}, want: rung4},
		{name: "21 a tenant header", trial: trial{seller: on(fixtures.Full(), "", when(func(c *call) bool { return lacks("X-Adcp-Tenant", "ctv_prime")(c) || c.Host != "tenant.example" }, status(404, ""))),
			request: probe.Request{Credentials: probe.Credentials{Header: http.Header{"X-Adcp-Tenant": {"ctv_prime"}, "Host": {"tenant.example"}}}}},
			want: want{"ceiling": 4, "says": "anonymous caller, tenant ctv_prime"}},
		{name: "22 a brand is required", trial: of(on(fixtures.Full(), "get_products", payload(fixtures.Failure("INVALID_REQUEST", "brand is required")))), want: want{"status": "auth_required", "says": "whom you buy for"}},
		{name: "22 no prices for strangers", trial: of(product("pricing_options", []object{})), want: want{"warns": "anonymous_view", "says": "as an anonymous caller"}},
	}
	for _, code := range []string{"REQUIRES_AUTH", "AUTH_REQUIRED", "AUTHENTICATION_ERROR", "AUTH_INVALID", "PERMISSION_DENIED", "ACCOUNT_REQUIRED"} {
		examples = append(examples, example{name: "18 " + code, trial: of(on(fixtures.Full(), "get_products", payload(fixtures.Failure(code, "No.")))), want: refused})
	}
	runExamples(t, examples)
}

func compact() *seller {
	return full(func(s *seller) {
		s.Without("get_products", "create_media_buy", "update_media_buy").Release = "3.2"
		s.Tools = append(s.Tools,
			fixtures.NewTool("list_products", true, "cursor", "max_results"), fixtures.NewTool("buy_products", false, "paused", "governance_context"),
			fixtures.NewTool("control_media_buy", false, "*revision", "paused"))
	})
}

func TestToolSchemas(t *testing.T) {
	wrapped := full(func(s *seller) {
		for _, tool := range s.Tools {
			tool.Schema = object{"type": "object", "properties": object{"blob": object{"$ref": "#/$defs/In"}}, "$defs": object{"In": tool.Schema}}
		}
		on(s, "tools/call", when(func(c *call) bool { return !sends("blob")(c) }, result(fixtures.Prose("1 validation error: blob, field needed", true))))
	})
	tools := fixtures.Full().Listing(false)
	emptyCursor := func(second func(http.ResponseWriter, *call) bool, first []object) *seller {
		return on(on(fixtures.Full(), "tools/list", second), "tools/list", when(firstTime, result(object{"tools": first, "nextCursor": ""})))
	}
	runExamples(t, []example{
		{name: "23 empty properties", trial: of(full(func(s *seller) { s.HideSchemas = true })), want: want{"paused": "unknown", "revision": "unknown", "surface": "unknown"}},
		{name: "23 shown under stateless MCP", trial: of(full(func(s *seller) { s.HideSchemas, s.Relist, s.ToolPageSize = true, true, 5 })), want: want{"ceiling": 4, "#tools/list": 4}},
		{name: "24 a shallow schema", trial: trial{seller: on(fixtures.Full().Without("brand", "buying_mode", "revision"), "get_products",
			when(func(c *call) bool { return !sends("brand")(c) || !sends("buying_mode")(c) }, status(500, ""))), request: probe.Request{Brand: "acme.example", Credentials: probe.Credentials{Token: token}}},
			want: want{"status": "scored", "says": "(revision) is not published"}},
		{name: "25 nullable fields", trial: of(full(func(s *seller) {
			s.Tool("create_media_buy").Properties()["paused"] = object{"anyOf": []object{{"type": "boolean"}, {"type": "null"}}}
			s.Tool("update_media_buy").Properties()["revision"] = object{"type": []string{"integer", "null"}}
		})), want: want{"paused": "met", "revision": "met"}},
		{name: "26 one wrapper object", trial: of(wrapped), want: want{"ceiling": 4, "possible": 5, "scope": "catalogue", "required_fields": "met"}},
		{name: "27 an empty cursor that loops", trial: of(emptyCursor(result(object{"tools": tools, "nextCursor": ""}), tools)), want: want{"ceiling": 4, "#tools/list": 2}},
		{name: "27 an empty cursor that is a page", trial: of(emptyCursor(result(object{"tools": tools[3:]}), tools[:3])), want: rung4},
		{name: "27 an empty cursor that fails", trial: of(emptyCursor(status(400, ""), tools[:4])), want: want{"sync_governance": "unmet"}},
		{name: "27 an empty cursor in an outage", trial: of(emptyCursor(status(503, ""), tools[:4])), want: want{"sync_governance": "unknown"}},
		{name: "28 compact, with an unlisted get_products", trial: of(on(compact(), "get_products", payload(object{"products": oneProduct()}))), want: want{"ceiling": 4, "#list_products": 0}},
		{name: "28 compact only", trial: of(compact().With(func(s *seller) { s.Products, s.PageSize = append(s.Products, fixtures.FullProduct("b", "B")), 1 })),
			want: want{"ceiling": 3, "possible": 5, "products": 2, "scope": "catalogue", "cancellation_policy": "unknown", "#get_products": 1}},
		{name: "29 a library's default hints", trial: of(full(func(s *seller) {
			listing := s.Listing(false)
			for _, tool := range listing {
				tool["annotations"] = object{"readOnlyHint": false, "destructiveHint": true}
			}
			on(s, "tools/list", result(object{"tools": listing}))
		})), want: want{"ceiling": 4, "read_only_hint": "unmet", "says": "a library's default"}},
		{name: "29 odd tools", trial: of(on(fixtures.Full(), "tools/list", result(object{"tools": []any{
			7, nil, object{"name": 3}, object{"name": "odd", "inputSchema": "x", "annotations": object{"readOnlyHint": "yes"}}, tools[1], tools[2], tools[3], tools[7],
		}}))), want: rung4},
		{name: "30 a product tool hidden from strangers", trial: of(fixtures.Full().Without("get_products").With(func(s *seller) { s.Token, s.OpenTools = token, true })), want: want{"status": "auth_required"}},
		{name: "30 declared, but not there", trial: of(fixtures.Full().Without("get_products")), want: want{"status": "not_a_seller"}},
		{name: "30 no product tool", trial: of(fixtures.Governor(30)), want: want{"status": "not_a_seller", "possible": 0, "#get_products": 0}},
	})
}

func TestArgumentsAndVersions(t *testing.T) {
	briefOnly := func() *seller { return fixtures.Full().Without("buying_modes") }
	rejects := func(s *seller, arguments ...string) *seller {
		for _, argument := range arguments {
			on(s, "get_products", when(sends(argument), result(fixtures.Prose(fmt.Sprintf("1 validation error\n%s\n  Unexpected keyword argument", argument), true))))
		}
		return s
	}
	branded := probe.Request{Brand: "https://Acme.example/", Operator: "agency.example"}
	runExamples(t, []example{
		{name: "31 a closed schema", trial: trial{seller: briefOnly().With(func(s *seller) {
			s.Tool("get_products").Schema = with(fixtures.NewTool("", true, "brief").Schema, "additionalProperties", false)
		}), request: branded}, want: want{"#get_products": 1, "warns": "not_identified"}, also: func(t *testing.T, o outcome) {
			if args := o.askedWith(); len(args) != 1 {
				t.Errorf("sent %v, want only the brief", args)
			}
		}},
		{name: "31 rejected arguments", trial: trial{seller: rejects(briefOnly(), "buying_mode", "brand"), request: branded}, want: want{"ceiling": 4, "#get_products": 3}},
		{name: "31 an account that is refused is not dropped", trial: trial{seller: on(briefOnly(), "get_products", when(sends("account"), payload(fixtures.Failure("INVALID_REQUEST", "Account acct_9 is suspended")))),
			request: probe.Request{Account: "acct_9"}}, want: want{"status": "auth_required", "#get_products": 1}},
		{name: "31 a brief that is not taken", trial: trial{seller: briefOnly().With(func(s *seller) {
			s.Tool("get_products").Schema = with(fixtures.NewTool("", true, "buying_mode").Schema, "additionalProperties", false)
		}), request: probe.Request{Brief: "Radio in Ohio"}}, want: want{"scope": "sample"}},
		{name: "31 one argument at a time", trial: of(rejects(briefOnly().With(func(s *seller) { s.HideSchemas = true }), "adcp_version", "adcp_major_version", "idempotency_key", "time_budget", "pagination")), want: want{"status": "scored"}},
		{name: "31 wholesale kept for customers", trial: of(on(fixtures.Full(), "get_products", when(firstTime, payload(fixtures.Failure("PERMISSION_DENIED", "No."))))), want: want{"scope": "sample"}},
		{name: "31 a rejection that names nothing", trial: of(on(briefOnly(), "get_products", when(sends("buying_mode"), payload(fixtures.Failure("INVALID_REQUEST", "Bad."))))), want: rung4},
		{name: "31 retries are bounded", trial: of(on(briefOnly(), "get_products", payload(fixtures.Failure("INVALID_REQUEST", "Bad.")))), want: want{"status": "no_products", "#get_products": 4}},
		{name: "31 wholesale declared, then rejected", trial: of(on(fixtures.Full(), "get_products", when(func(c *call) bool { return !sends("brief")(c) }, payload(fixtures.Failure("INVALID_REQUEST", "wholesale is off"))))),
			want: want{"scope": "sample", "#get_products": 2}},
		{name: "32 rejected version fields", trial: of(rejects(fixtures.Full(), "adcp_version", "adcp_major_version", "idempotency_key")), want: want{"ceiling": 4, "scope": "catalogue"}, also: func(t *testing.T, o outcome) {
			if args := o.calls("get_adcp_capabilities")[0].Arguments; args == nil || len(args) > 0 {
				t.Errorf("capabilities were asked with %v", args)
			}
		}},
		{name: "33 a brand is its domain", trial: trial{seller: fixtures.Full(), request: branded}, also: func(t *testing.T, o outcome) {
			args := o.askedWith()
			if got := string(fixtures.Encode([]any{args["brand"], args["account"]})); got != `[{"domain":"acme.example"},null]` {
				t.Errorf("sent %s", got)
			}
		}},
		{name: "34 an argument error masks a refusal", trial: of(rejects(on(briefOnly(), "get_products", payload(fixtures.Failure("AUTH_REQUIRED", "No."))), "time_budget")), want: want{"status": "auth_required"}},
		{name: "35 any version is accepted", trial: of(full(func(s *seller) { s.Release = "" })), want: want{"release": "unmet", "says": "does not say which release"}},
		{name: "36 an exact prerelease", trial: of(on(fixtures.Full(), "get_products", when(func(c *call) bool { return c.Arguments["adcp_version"] != "3.1-rc.4" },
			payload(object{"adcp_error": object{"code": "VERSION_UNSUPPORTED", "details": object{"supported_versions": []string{"3.0", "3.1-rc.4"}}}})))), want: want{"ceiling": 4, "#get_products": 2}},
		{name: "37 only a major version", trial: of(full(func(s *seller) { s.Release = ""; delete(s.Capabilities["adcp"].(object), "supported_versions") })),
			want: want{"release": "unmet", "yardstick": "3.1", "says": "only major version 3"}},
		{name: "38 failed capabilities", trial: of(on(fixtures.Full(), "get_adcp_capabilities", result(fixtures.Prose("boom", true)))),
			want: want{"ceiling": 4, "governance_enforced": "unknown", "yardstick": "3.1"}, also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); args["buying_mode"] != "brief" {
					t.Errorf("sent %v, as to a 2.5 seller", args)
				}
			}},
		{name: "38 failed capabilities, so an old release", trial: of(on(full(func(s *seller) { s.Release = "3.0" }).Without("allowed_actions"), "get_adcp_capabilities", status(503, ""))),
			want: want{"allowed_actions": "unknown", "possible": 5}},
		{name: "38 capabilities with errors", trial: of(full(func(s *seller) { s.Capabilities["media_buy"], s.Capabilities["errors"] = nil, []object{{"code": "X"}} })), want: want{"governance_enforced": "unknown"}},
		{name: "32 a refused pin and no echo", trial: of(rejects(full(func(s *seller) { s.Release = "" }).Without("allowed_actions"), "adcp_version")), want: want{"allowed_actions": "unknown"}},
		{name: "38 half-broken capabilities", trial: of(full(func(s *seller) { s.Capabilities["adcp"], s.Capabilities["specialisms"] = "three", 7 })), want: want{"governance_enforced": "met", "scope": "catalogue"}},
		{name: "38 capabilities that hang", trial: trial{seller: on(fixtures.Full(), "get_adcp_capabilities", hang), request: probe.Request{Timeout: 6 * time.Second}}, want: want{"ceiling": 4, "governance_enforced": "unknown"}},
	})
}

func TestResults(t *testing.T) {
	answers := func(answer func(http.ResponseWriter, *call) bool) trial {
		return of(on(fixtures.Full(), "get_products", answer))
	}
	catalogue := string(fixtures.Encode(object{"products": oneProduct()}))
	regenerated := on(fixtures.Full().Without("buying_modes"), "get_products", func(w http.ResponseWriter, c *call) bool {
		echo := with(fixtures.BareProduct("demo_1", "Demo"), "description", fmt.Sprint(c.Arguments["brief"], ": allowed_actions, self_serve, cancellation_policy"))
		return payload(object{"products": []object{echo}})(w, c)
	})
	examples := []example{
		{name: "39 JSON only in text", trial: answers(result(fixtures.Prose(catalogue, false))), want: rung4, also: func(t *testing.T, o outcome) {
			if got := o.Check("allowed_actions").Evidence.Pointer; got != "/result/content/0/text#/products/0/allowed_actions" {
				t.Errorf("pointer %s", got)
			}
		}},
		{name: "39 text that is also wrapped as a result", trial: answers(result(with(fixtures.Prose(catalogue, false), "structuredContent", object{"result": catalogue}))), want: rung4},
		{name: "40 structured content first", trial: answers(result(with(fixtures.Prose(`{"products":[]}`, false), "structuredContent", object{"products": oneProduct()}))), want: rung4},
		{name: "40 prose only", trial: answers(result(fixtures.Prose("We have lovely products.", false))), want: want{"status": "no_products"}},
		{name: "41 isError first", trial: answers(result(fixtures.Prose(catalogue, true))), want: want{"status": "no_products"}},
		{name: "42 wrapped in data", trial: answers(payload(object{"data": object{"products": oneProduct()}})), want: want{"ceiling": 4, "warns": "nested_products"}},
		{name: "42 wrapped, with the paging outside", trial: answers(payload(object{"data": object{"products": oneProduct()}, "pagination": object{"has_more": true}})), want: want{"partial": true}},
		{name: "42 wrapped in result", trial: answers(payload(object{"result": object{"products": oneProduct()}})), want: rung4},
		{name: "43 a later page with no products", trial: of(on(twoPages(), "get_products", when(laterTime, payload(object{"message": "Backend timed out"})))), want: want{"partial": true}},
		{name: "43 a first page with no products", trial: answers(payload(object{"items": oneProduct()})), want: want{"status": "no_products", "says": "no list of products"}},
		{name: "43 an outage beside products", trial: answers(payload(object{"errors": []object{{"code": "SERVICE_UNAVAILABLE"}}, "products": oneProduct()})), want: want{"partial": true}},
		{name: "43 nulls", trial: answers(payload(object{"errors": nil, "pagination": nil, "incomplete": nil, "products": []object{with(fixtures.FullProduct("a", "A"), "cancellation_policy", nil)}})),
			want: want{"ceiling": 3, "partial": false, "cancellation_policy": "unmet/absent"}},
		{name: "43 errors beside products", trial: answers(payload(object{"errors": []object{{"code": "STALE"}}, "products": oneProduct()})), want: rung4},
		{name: "44 products is no array", trial: answers(payload(object{"products": object{"a": 1}})), want: want{"status": "protocol_error", "allowed_actions": "unknown"}},
		{name: "45 a product lacks fields", trial: answers(payload(object{"products": []any{oneProduct()[0], object{"name": 5}}})), want: want{"products": 2, "ceiling": 1, "best": 4}},
		{name: "45 an entry that is no product", trial: answers(payload(object{"products": []any{oneProduct()[0], "x"}})), want: want{"products": 1, "partial": true}},
		{name: "46 an empty catalogue", trial: answers(payload(object{"products": []object{}})), want: want{"status": "no_products", "ceiling": 0, "cancellation_policy": "unknown", "catalogue": "unknown"}},
		{name: "48 demo inventory", trial: of(regenerated), want: want{"ceiling": 1, "possible": 1, "warns": "demo_inventory"}},
		{name: "49 a product made for each brief", trial: of(regenerated), want: want{"scope": "sample", "warns": "brief_echoed"}},
	}
	for _, state := range []string{"working", "submitted", "input-required"} {
		examples = append(examples, example{name: "47 " + state, trial: answers(payload(object{"status": state, "task_id": "t1"})), want: want{"status": "no_products", "reason": "pending", "#tools/call": 2}})
	}
	runExamples(t, examples)
}
