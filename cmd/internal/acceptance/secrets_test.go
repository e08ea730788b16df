package acceptance

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/redact"
)

// The harness fails any test in which the token comes out, in any form.

// named returns a seller that has this text as its own name and as its product's.
func named(text string, transport fixtures.Transport) *seller {
	return over(transport).With(func(s *seller) {
		s.Name = text
		s.Products[0]["name"] = text
	})
}

func echoing(transport fixtures.Transport) *seller {
	return named(fmt.Sprintln(token, url.QueryEscape(token), base64Of(token)), transport)
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func withCredentials(credentials probe.Credentials, s *seller) trial {
	return trial{seller: s, request: probe.Request{Credentials: credentials}}
}

func withHeader(name, value string, s *seller) trial {
	return withCredentials(probe.Credentials{Header: http.Header{name: {value}}}, s)
}

func TestATokenIsRemovedWhereverItIsEchoed(t *testing.T) {
	escaped := strings.NewReplacer("/", `\/`, "+", `\u002B`, "Z", `\u005a`).Replace(token)
	always := func(answer func(http.ResponseWriter, *call) bool) trial {
		return withToken(on(fixtures.Full(), "", answer))
	}
	products := func(answer func(http.ResponseWriter, *call) bool) trial {
		return withToken(on(fixtures.Full(), "get_products", answer))
	}
	runExamples(t, []example{
		{name: "in JSON", trial: withToken(echoing(fixtures.JSON)), want: want{"ceiling": 4, "says": "REDACTED"}},
		{name: "in a stream", trial: withToken(echoing(fixtures.SSE)), want: rung4},
		{name: "in a legacy stream", trial: withToken(echoing(fixtures.LegacySSE)), want: rung4},
		{
			name:  "escaped, in an error and a header",
			trial: always(status(401, `{"error":"bad `+escaped+`"}`, "X-Debug", token, "WWW-Authenticate", token)),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "escaped twice",
			trial: products(result(fixtures.Prose(`{"products":[{"product_id":"`+escaped+`"}]}`, false))),
			want:  want{"products": 1},
		},
		{
			name:  "in a redirect",
			trial: always(status(307, "", "Location", "http://127.0.0.1:1/"+url.PathEscape(token))),
			want:  want{"reason": "redirect"},
		},
		{
			name:  "inside longer base64",
			trial: withToken(named(base64Of("Bearer "+token+"."), fixtures.JSON)),
			want:  want{"says": "REDACTED"},
		},
		{
			name: "in a cursor",
			trial: products(payload(object{
				"products":   oneProduct(),
				"pagination": object{"has_more": true, "cursor": token},
			})),
			want: want{"partial": true, "#get_products": 1},
		},
	})
}

func TestACookieOfAnyShapeIsRemovedFromAnErrorPage(t *testing.T) {
	for _, value := range []string{"482910375512", "qWeRtYuIoPaS", "Xk29", "b"} {
		t.Run(value, func(t *testing.T) {
			got := score(t, on(fixtures.Full(), "", func(w http.ResponseWriter, c *call) bool {
				if c.RPC == "initialize" {
					http.SetCookie(w, &http.Cookie{Name: "sid", Value: value, Path: "/"})
					return false
				}
				return errorPage(500, "Error", "Cookie: "+c.Header.Get("Cookie"))(w, c)
			}))
			got.check(t, want{"says": "Cookie: REDACTED", "omits": "sid=" + value})
		})
	}
}

func TestEveryKindOfCredentialIsRemoved(t *testing.T) {
	basic := probe.Credentials{Username: "u", Password: "Zq8&Lm4Rv7"}
	runExamples(t, []example{
		{
			name:  "a key in the query",
			trial: at("/mcp?api_key="+url.QueryEscape(token)+"&tenant=blue", echoing(fixtures.JSON)),
			want:  want{"ceiling": 4, "path": "/mcp?api_key=REDACTED-73cee0d6&tenant=blue"},
			also: func(t *testing.T, o outcome) {
				if got := o.server.Calls()[0].URL.Query().Get("api_key"); got != token || o.SeenAs.Anonymous {
					t.Errorf("the seller got %q, from %s", got, o.SeenAs.Summary)
				}
			},
		},
		{name: "a header", trial: withHeader("X-Partner", token, echoing(fixtures.JSON)), want: rung4},
		{
			name:  "a header that sounds harmless",
			trial: withHeader("X-Publisher-Code", token, echoing(fixtures.JSON)),
			want:  want{"says": "a custom header"},
		},
		{
			name:  "another scheme",
			trial: withHeader("Authorization", "ApiKey "+token, echoing(fixtures.JSON)),
			want:  rung4,
		},
		{
			name:  "a cookie",
			trial: withHeader("Cookie", "theme=dark; sid=Zq8Lm4Rv7", named("Zq8Lm4Rv7", fixtures.JSON)),
			want:  rung4,
		},
		{
			name:  "a password, echoed in HTML",
			trial: withCredentials(basic, on(fixtures.Full(), "", status(401, "<p>Zq8&amp;Lm4Rv7</p>"))),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "a key of digits, echoed as a JSON number",
			trial: withHeader("X-Api-Key", "21700123456", product("network", 21700123456)),
			want:  rung4,
			also: func(t *testing.T, o outcome) {
				if strings.Contains(o.har, "21700123456") {
					t.Error("it is in the evidence")
				}
			},
		},
	})
}

func TestRedactionDoesNotChangeAResult(t *testing.T) {
	const ordinary = "/mcp?scope=products&protocol=media_buy"
	fee := product("cancellation_policy", object{
		"notice_period":    object{"interval": 14, "unit": "days"},
		"cancellation_fee": object{"type": "fixed_fee", "amount": 75000},
	})
	runExamples(t, []example{
		{
			name:  "an ordinary query value",
			trial: at(ordinary, fixtures.Full()),
			want:  want{"ceiling": 4, "path": ordinary},
		},
		{name: "an ordinary header", trial: withHeader("X-Line", "self_serve", fixtures.Full()), want: rung4},
		{name: "a short token", trial: withCredentials(probe.Credentials{Token: "self"}, fixtures.Full()), want: rung4},
		{name: "a key that is a mode", trial: at("/mcp?key=self_serve", fixtures.Full()), want: rung4},
		{name: "a key that is a field", trial: at("/mcp?include=cancellation_policy", fixtures.Full()), want: rung4},
		{name: "a key that is a tool", trial: at("/mcp?key=sync_governance", fixtures.Full()), want: rung4},
		{
			name:  "a key that is the fee",
			trial: at("/mcp?code=75000", fee),
			want:  want{"ceiling": 4, "says": "75,000"},
		},
	})
}

func TestCredentialsInTheURL(t *testing.T) {
	wrongPassword := func(c *call) bool {
		_, password, _ := c.BasicAuth()
		return password != token
	}
	server := fixtures.Start(t, on(fixtures.Full(), "", when(wrongPassword, status(401, ""))))
	address := strings.Replace(server.URL, "//", "//"+url.UserPassword("buyer", token).String()+"@", 1)
	trial{seller: fixtures.Full(), request: probe.Request{URL: address}}.run(t).check(t, rung4)
}

// A seller with a key in its path repeats it in the links and cursors that must be followed.
func TestLinksThatRepeatAKeyFromThePathAreFollowed(t *testing.T) {
	const key = "Zq8Lm4Rv70f1e2d3c"
	const prefix = "/token/" + key
	behindKey := func(s *seller) *seller {
		return on(s, "", func(w http.ResponseWriter, c *call) bool {
			path, hasKey := strings.CutPrefix(c.URL.Path, prefix)
			c.URL.Path = path
			return !hasKey && status(http.StatusNotFound, "")(w, c)
		})
	}
	shownPath := strings.TrimPrefix(redact.URL("127.0.0.1"+prefix+"/a2a"), "127.0.0.1")
	carded := over(fixtures.A2A10)
	on(carded, "", when(isGet, func(w http.ResponseWriter, c *call) bool {
		fixtures.WriteJSON(w, http.StatusOK, carded.Card("http://"+c.Host+prefix+"/a2a"))
		return true
	}))
	paged := on(fixtures.Full(), "get_products", func(w http.ResponseWriter, c *call) bool {
		pagination, _ := c.Arguments["pagination"].(object)
		if pagination["cursor"] == key+":2" {
			return payload(object{"products": []object{fixtures.FullProduct("second", "Second")}})(w, c)
		}
		return payload(object{"products": oneProduct(), "next_cursor": key + ":2"})(w, c)
	})
	runExamples(t, []example{
		{
			name:  "a card's endpoint",
			trial: at(prefix, behindKey(carded)),
			want:  want{"status": "scored", "path": shownPath},
		},
		{name: "a cursor", trial: at(prefix+"/mcp", behindKey(paged)), want: want{"products": 2, "partial": false}},
	})
}
