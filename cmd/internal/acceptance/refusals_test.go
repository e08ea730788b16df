package acceptance

import (
	"net/http"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// These cases are ways in which real servers have tripped clients.

func TestRefusals(t *testing.T) {
	refused := want{
		"status":          "auth_required",
		"paused":          "met",
		"allowed_actions": "unknown/needs_credentials",
		"possible":        5,
	}
	lacksHeader := func(header, value string) func(*call) bool {
		return func(c *call) bool { return c.Header.Get(header) != value }
	}
	examples := []example{
		{
			name:  "a 401 at initialize",
			trial: of(full(func(s *seller) { s.Token = token })),
			want:  want{"status": "auth_required", "#POST": 1, "#GET": 0, "says": "for a token", "paused": "unknown"},
		},
		{
			name:  "a 403 at initialize",
			trial: answering("", status(403, `{"error":"forbidden"}`)),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "a 403 that says blocked",
			trial: answering("", status(403, "Token blocked: invalid token")),
			want:  want{"status": "auth_required"},
		},
		{
			name:  "a wrong token",
			trial: withToken(full(func(s *seller) { s.Token = "another" })),
			want:  want{"status": "auth_required", "says": "did not accept the credentials"},
		},
		{name: "open tools, a locked call", trial: of(full(lockCatalogue)), want: refused},
		{
			name:  "a refusal in prose",
			trial: answering("get_products", result(fixtures.Prose("Error: authentication required", true))),
			want:  refused,
		},
		{
			name: "a refusal in errors[]",
			trial: answering("get_products",
				payload(object{"products": []object{}, "errors": []object{{"code": "AUTH_MISSING"}}})),
			want: refused,
		},
		{name: "a JSON-RPC refusal", trial: answering("get_products", func(w http.ResponseWriter, c *call) bool {
			fixtures.WriteJSON(w, 200, c.Error(-32028, "no"))
			return true
		}), want: refused},
		{
			name:  "only x-adcp-auth",
			trial: withToken(on(fixtures.Full(), "", when(lacksHeader("X-Adcp-Auth", token), status(401, "")))),
			want:  want{"ceiling": 4, "#DELETE": 1},
		},
		{
			name: "only Bearer",
			trial: withToken(on(fixtures.Full(), "",
				when(lacksHeader("Authorization", "Bearer "+token), status(401, "")))),
			want: rung4,
		},
		{
			name:  "a Basic challenge",
			trial: answering("", status(401, "", "WWW-Authenticate", `Basic realm="gateway"`)),
			want:  want{"says": "user name and password"},
		},
		{
			name: "Basic",
			trial: trial{
				seller: on(fixtures.Full(), "",
					when(func(c *call) bool { _, password, _ := c.BasicAuth(); return password != token },
						status(401, ""))),
				request: probe.Request{Credentials: probe.Credentials{Username: "buyer", Password: token}},
			},
			want: rung4,
		},
		{
			name: "a tenant header",
			trial: trial{
				seller: on(fixtures.Full(), "",
					when(func(c *call) bool {
						return lacksHeader("X-Adcp-Tenant", "ctv_prime")(c) || c.Host != "tenant.example"
					}, status(404, ""))),
				request: probe.Request{
					Credentials: probe.Credentials{
						Header: http.Header{"X-Adcp-Tenant": {"ctv_prime"}, "Host": {"tenant.example"}},
					},
				},
			},
			want: want{"ceiling": 4, "says": "anonymous caller, tenant ctv_prime"},
		},
		{
			name:  "a brand is required",
			trial: answering("get_products", payload(fixtures.Failure("INVALID_REQUEST", "brand is required"))),
			want:  want{"status": "auth_required", "says": "whom you buy for"},
		},
		{
			name:  "no prices for strangers",
			trial: of(product("pricing_options", []object{})),
			want:  want{"warns": "anonymous_view", "says": "as an anonymous caller"},
		},
	}
	for _, code := range []string{
		"REQUIRES_AUTH",
		"AUTH_REQUIRED",
		"AUTHENTICATION_ERROR",
		"AUTH_INVALID",
		"PERMISSION_DENIED",
		"ACCOUNT_REQUIRED",
	} {
		examples = append(examples,
			example{
				name:  code,
				trial: answering("get_products", payload(fixtures.Failure(code, "No."))),
				want:  refused,
			})
	}
	runExamples(t, examples)
}
