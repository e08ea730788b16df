package acceptance

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"rungcheck/fixtures"
)

// These cases are ways in which real servers have tripped clients.

func TestReachingTheSeller(t *testing.T) {
	const anotherReply = `{"jsonrpc":"2.0","id":999,"result":{"structuredContent":{"products":[]}}}`
	const progress = `{"jsonrpc":"2.0","method":"notifications/progress","params":{}}`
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
		{
			name:  "a 307 between /mcp/ and /mcp",
			trial: at("/mcp/", on(fixtures.Full(), "", when(atPath("/mcp/"), status(307, "", "Location", "/mcp")))),
			want:  want{"ceiling": 4, "path": "/mcp", "#initialize": 2, "#tools/list": 1},
		},
		{
			name:  "a 301 keeps the POST",
			trial: at("/old", on(fixtures.Full(), "", when(atPath("/old"), status(301, "", "Location", "/mcp")))),
			want:  rung4,
		},
		{
			name: "a redirect loop",
			trial: at("/a", on(fixtures.Full(), "",
				func(w http.ResponseWriter, c *call) bool {
					return status(307, "", "Location", c.URL.Path+"x")(w, c)
				})),
			want: want{"status": "protocol_error"},
		},
		{name: "the host's root", trial: at("", fixtures.Full()), want: want{"ceiling": 4, "path": "/mcp", "#GET": 0}},
		{
			name: "a path without its /mcp",
			trial: at("/sales", on(fixtures.Full(), "", func(_ http.ResponseWriter, c *call) bool {
				c.URL.Path = strings.Replace(c.URL.Path, "/sales/mcp", "/mcp", 1)
				return false
			})),
			want: want{"ceiling": 4, "path": "/sales/mcp"},
		},
		{
			name: "an agent at the root",
			trial: at("/", on(fixtures.Full(), "", func(_ http.ResponseWriter, c *call) bool {
				if c.URL.Path == "/" {
					c.URL.Path = "/mcp"
				} else {
					c.URL.Path = "/missing"
				}
				return false
			})),
			want: want{"ceiling": 4, "path": "/"},
		},
		{
			name:  "a web site",
			trial: at("", on(fixtures.Full(), "", status(200, "<html>Welcome</html>", html...))),
			want:  want{"status": "protocol_error", "reason": "no_endpoint"},
		},
		{
			name:  "a locked agent below the root",
			trial: at("", full(func(s *seller) { s.Token = token })),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "legacy SSE",
			trial: of(over(fixtures.LegacySSE)),
			want:  want{"ceiling": 4, "transport": "HTTP+SSE", "path": "/sse"},
		},
		{name: "legacy SSE from the root", trial: at("", over(fixtures.LegacySSE)), want: rung4},
		{
			name:  "the first error is reported",
			trial: answering("initialize", status(400, "tenant is disabled")),
			want:  want{"status": "protocol_error", "says": "tenant is disabled"},
		},
		{name: "a GET that never ends", trial: answering("", when(isGet, hang)), want: want{"ceiling": 4, "#GET": 0}},
		{
			name:  "both media types",
			trial: of(over(fixtures.SSE)),
			want:  want{"ceiling": 4, "transport": "Streamable HTTP"},
		},
		{
			name:  "a notification answered 204",
			trial: answering("notifications/initialized", status(204, "")),
			want:  rung4,
		},
		{
			name:  "a notification answered 200",
			trial: answering("notifications/initialized", status(200, "")),
			want:  rung4,
		},
		{name: "an empty event", trial: of(streamed("id: 1\ndata:\n\n: keep-alive\n\n")), want: rung4},
		{
			name:  "another request's reply",
			trial: of(streamed("data: " + anotherReply + "\r\n\r\n")),
			want:  rung4,
		},
		{
			name: "only another request's reply",
			trial: answering("get_products",
				status(200, `{"jsonrpc":"2.0","id":999,"result":{}}`, "Content-Type", "application/json")),
			want: want{"status": "protocol_error"},
		},
		{
			name:  "status frames first",
			trial: of(streamed(strings.Repeat("data: "+progress+"\n\n", 50))),
			want:  rung4,
		},
		{
			name:  "300 pings",
			trial: of(streamed(strings.Repeat(`data: {"jsonrpc":"2.0","id":"p","method":"ping"}`+"\n\n", 300))),
			want:  rung4,
			also: func(t *testing.T, o outcome) {
				if sent := len(o.server.Calls()); sent > 10 {
					t.Errorf("sent %d requests", sent)
				}
			},
		},
		{
			name:  "a stream resumed by GET",
			trial: of(resuming),
			want:  want{"ceiling": 4, "transport": "Streamable HTTP"},
		},
		{
			name:  "a lost session",
			trial: answering("get_products", when(firstTime, status(404, "session not found"))),
			want:  want{"ceiling": 4, "#initialize": 2},
		},
		{
			name:  "a session lost for good",
			trial: answering("get_products", status(404, "session not found")),
			want:  want{"status": "protocol_error", "#initialize": 2},
		},
		{
			name:  "a lost session answered 400",
			trial: answering("get_products", when(firstTime, status(400, "Bad Request: No valid session ID"))),
			want:  rung4,
		},
		{
			name:  "a reply lost when calls overlap",
			trial: answering("tools/list", when(firstTime, hang)),
			want:  want{"ceiling": 4, "#tools/list": 2},
		},
		{
			name:  "one session, closed",
			trial: of(fixtures.Full()),
			want:  want{"#initialize": 1, "#DELETE": 1, "#POST": 5},
		},
		{
			name:  "a DELETE that hangs",
			trial: answering("", when(func(c *call) bool { return c.Method == http.MethodDelete }, hang)),
			want:  rung4,
		},
		{
			name:  "stateless only",
			trial: of(over(fixtures.Stateless)),
			want:  want{"ceiling": 4, "transport": "stateless HTTP", "#DELETE": 0},
		},
		{
			name: "the newer era draws a 401",
			trial: of(on(full(func(s *seller) { s.HideSchemas = true }), "",
				when(func(c *call) bool { return c.Params["_meta"] != nil }, status(401, "")))),
			want: want{"status": "scored", "paused": "unknown/hidden_schema", "#tools/list": 2},
		},
		{name: "one 503", trial: answering("initialize", when(firstTime, status(503, ""))), want: rung4},
		{
			name:  "a CDN's 522",
			trial: answering("", status(522, "<html>timed out</html>", html...)),
			want:  want{"status": "unreachable", "possible": 0, "#POST": 2, "#GET": 0},
		},
		{
			name:  "a server's own trouble with a password",
			trial: answering("", status(500, `password authentication failed for user "postgres"`)),
			want:  want{"status": "unreachable"},
		},
		{
			name:  "a maintenance page",
			trial: answering("", status(503, "<html>Back in just a moment</html>", html...)),
			want:  want{"status": "unreachable"},
		},
		{name: "one dropped connection", trial: answering("initialize", when(firstTime, drop)), want: rung4},
		{name: "every connection dropped", trial: answering("", drop), want: want{"status": "unreachable", "#POST": 2}},
		{
			name:  "Retry-After",
			trial: answering("get_products", when(firstTime, status(429, "", "Retry-After", "1"))),
			want:  rung4,
			also: func(t *testing.T, o outcome) {
				tries := o.record.Exchanges[4:6]
				if waited := tries[1].Started.Sub(tries[0].Started); waited < time.Second {
					t.Errorf("retried after %s", waited)
				}
			},
		},
		{
			name:  "Retry-After past the deadline",
			trial: answering("", status(429, "", "Retry-After", "3600")),
			want:  want{"status": "blocked", "#POST": 1},
		},
		{
			name:  "a rate limit inside a 200",
			trial: answering("get_products", payload(fixtures.Failure("RATE_LIMITED", "Slow down"))),
			want:  want{"status": "blocked", "#get_products": 2},
		},
		{name: "a failed second page", trial: of(on(full(func(s *seller) {
			s.Products = fixtures.ManyProducts(4)
			s.PageSize = 2
		}), "get_products", when(laterTime, status(500, "")))),
			want: want{"status": "scored", "partial": true, "products": 2}},
		{
			name:  "a failed second page of tools",
			trial: of(on(full(func(s *seller) { s.ToolPageSize = 3 }), "tools/list", when(laterTime, status(500, "")))),
			want:  want{"paused": "met", "revision": "unknown", "sync_governance": "unknown"},
		},
		{
			name:  "a bot filter",
			trial: answering("", status(403, "<html>Just a moment…</html>", html...)),
			want:  want{"status": "blocked", "#POST": 1},
			also: func(t *testing.T, o outcome) {
				if agent := o.server.Calls()[0].UserAgent(); !strings.HasPrefix(agent, "rungcheck/") {
					t.Errorf("identified as %q", agent)
				}
			},
		},
		{
			name:  "a challenge inside a 200",
			trial: answering("", status(200, "<html>Checking your browser</html>", html...)),
			want:  want{"status": "blocked"},
		},
		{
			name: "HTML at the well-known paths",
			trial: at("", on(over(fixtures.LegacySSE), "",
				when(func(c *call) bool { return strings.Contains(c.URL.Path, ".well-known") },
					status(200, "<html></html>", html...)))),
			want: rung4,
		},
	})
}
