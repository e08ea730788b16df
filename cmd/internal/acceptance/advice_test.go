package acceptance

import (
	"net/http"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

func TestTheCauseIsTrueAndTheAdviceCanWork(t *testing.T) {
	suspended := fixtures.Failure("AGENT_SUSPENDED", "Unpaid invoices")
	barred := want{"status": "blocked", "reason": "caller_barred", "says": "Unpaid invoices", "omits": "brand and"}
	const withNaN = `{"products":[{"product_id":"p","floor":NaN}]}`
	malformed := want{"status": "protocol_error", "reason": "malformed", "says": `"floor":NaN`, "omits": "brand and"}
	bareNaN := func(contentType, before string) answer {
		return func(w http.ResponseWriter, c *call) bool {
			body := `{"jsonrpc":"2.0","id":` + string(c.ID) + `,"result":{"structuredContent":` + withNaN + "}}\n\n"
			return status(200, before+body, "Content-Type", contentType)(w, c)
		}
	}
	signed := want{"status": "auth_required", "says": "signed requests", "omits": "as a header"}
	challenge := func(header string) trial { return catalogueIs(status(401, "", "WWW-Authenticate", header)) }

	runExamples(t, []example{
		{name: "a suspended agent", trial: catalogueIs(payload(suspended)), want: barred},
		{
			name:  "a suspended agent, with 403",
			trial: catalogueIs(status(403, string(fixtures.Encode(suspended)))),
			want:  barred,
		},
		{
			name:  "a blocked agent with a token",
			trial: withToken(on(fixtures.Full(), "get_products", payload(fixtures.Failure("AGENT_BLOCKED", "No.")))),
			want:  want{"reason": "caller_barred", "#get_products": 1},
		},
		{
			name: "too narrow a scope",
			trial: withToken(on(fixtures.Full(), "get_products",
				payload(fixtures.Failure("SCOPE_INSUFFICIENT", "No.")))),
			want: want{"status": "auth_required", "says": "may read its catalogue"},
		},
		{name: "NaN in a text result", trial: catalogueIs(result(fixtures.Prose(withNaN, false))), want: malformed},
		{name: "NaN in the reply", trial: catalogueIs(bareNaN("application/json", "")), want: malformed},
		{name: "NaN in an event", trial: catalogueIs(bareNaN("text/event-stream", "data: ")), want: malformed},
		{
			name:  "a failure with a cause of its own",
			trial: catalogueIs(payload(fixtures.Failure("CONFIGURATION_ERROR", "No ad server"))),
			want:  want{"status": "no_products", "says": "No ad server", "omits": "brand and"},
		},
		{name: "a signature challenge", trial: challenge(`Signature error="request_signature_required"`), want: signed},
		{
			name:  "a signature code",
			trial: catalogueIs(payload(fixtures.Failure("request_signature_required", "No."))),
			want:  signed,
		},
		{
			name:  "a signature or a token",
			trial: challenge(`Signature realm="a, b", error="x", Bearer realm="seller"`),
			want:  want{"says": "Bearer token"},
		},
	})
}

func TestAnAddressIsFoundAsItWasPasted(t *testing.T) {
	server := fixtures.Start(t, fixtures.Full())
	for _, pasted := range []string{
		strings.ToUpper(server.URL),
		strings.ToUpper(server.Origin) + ".",
		server.URL + ".",
		server.URL + "…",
		"（" + server.URL + "），",
		"(“" + server.URL + "”),",
	} {
		trial{seller: fixtures.Full(), request: probe.Request{URL: pasted}}.run(t).check(t, rung4)
	}
	t.Run("capitals that the path does have", func(t *testing.T) {
		s := mountedAt("/Sales", fixtures.Full(), status(404, ""))
		at("/Sales/mcp", s).run(t).check(t, want{"ceiling": 4, "#initialize": 1})
	})
}
