package acceptance

import (
	"fmt"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// These cases are ways in which real servers have tripped clients.

func TestArgumentsAndVersions(t *testing.T) {
	briefOnly := func() *seller { return fixtures.Full().Without("buying_modes") }
	rejects := func(s *seller, arguments ...string) *seller {
		for _, argument := range arguments {
			on(s, "get_products",
				when(sends(argument),
					result(fixtures.Prose(fmt.Sprintf("1 validation error\n%s\n  Unexpected keyword argument",
						argument), true))))
		}
		return s
	}
	branded := probe.Request{Brand: "https://Acme.example/", Operator: "agency.example"}
	runExamples(t, []example{
		{
			name: "a closed schema",
			trial: trial{seller: briefOnly().With(func(s *seller) {
				s.Tool("get_products").Schema = with(fixtures.NewTool("", true, "brief").Schema, "additionalProperties",
					false)
			}), request: branded},
			want: want{"#get_products": 1, "warns": "not_identified"},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); len(args) != 1 {
					t.Errorf("sent %v, want only the brief", args)
				}
			},
		},
		{
			name:  "rejected arguments",
			trial: trial{seller: rejects(briefOnly(), "buying_mode", "brand"), request: branded},
			want:  want{"ceiling": 4, "#get_products": 3},
		},
		{
			name: "an account that is refused is not dropped",
			trial: trial{
				seller: on(briefOnly(), "get_products",
					when(sends("account"),
						payload(fixtures.Failure("INVALID_REQUEST", "Account acct_9 is suspended")))),
				request: probe.Request{Account: "acct_9"},
			},
			want: want{"status": "auth_required", "#get_products": 1},
		},
		{
			name: "a brief that is not taken",
			trial: trial{seller: briefOnly().With(func(s *seller) {
				s.Tool("get_products").Schema = with(fixtures.NewTool("", true, "buying_mode").Schema,
					"additionalProperties", false)
			}), request: probe.Request{Brief: "Radio in Ohio"}},
			want: want{"scope": "sample"},
		},
		{
			name: "one argument at a time",
			trial: of(rejects(briefOnly().With(func(s *seller) { s.HideSchemas = true }), "adcp_version",
				"adcp_major_version", "idempotency_key", "time_budget", "pagination")),
			want: want{"status": "scored"},
		},
		{
			name:  "wholesale kept for customers",
			trial: answering("get_products", when(firstTime, payload(fixtures.Failure("PERMISSION_DENIED", "No.")))),
			want:  want{"scope": "sample"},
		},
		{
			name: "a rejection that names nothing",
			trial: of(on(briefOnly(), "get_products",
				when(sends("buying_mode"), payload(fixtures.Failure("INVALID_REQUEST", "Bad."))))),
			want: rung4,
		},
		{
			name:  "retries are bounded",
			trial: of(on(briefOnly(), "get_products", payload(fixtures.Failure("INVALID_REQUEST", "Bad.")))),
			want:  want{"status": "no_products", "#get_products": 4},
		},
		{
			name: "wholesale declared, then rejected",
			trial: answering("get_products",
				when(func(c *call) bool { return !sends("brief")(c) },
					payload(fixtures.Failure("INVALID_REQUEST", "wholesale is off")))),
			want: want{"scope": "sample", "#get_products": 2},
		},
		{
			name:  "rejected version fields",
			trial: of(rejects(fixtures.Full(), "adcp_version", "adcp_major_version", "idempotency_key")),
			want:  want{"ceiling": 4, "scope": "catalogue"},
			also: func(t *testing.T, o outcome) {
				if args := o.calls("get_adcp_capabilities")[0].Arguments; args == nil || len(args) > 0 {
					t.Errorf("capabilities were asked with %v", args)
				}
			},
		},
		{
			name:  "a brand is its domain",
			trial: trial{seller: fixtures.Full(), request: branded},
			also: func(t *testing.T, o outcome) {
				args := o.askedWith()
				if got := string(fixtures.Encode(args["brand"])); got != `{"domain":"acme.example"}` {
					t.Errorf("sent %s", got)
				}
			},
		},
		{
			name: "an argument error masks a refusal",
			trial: of(rejects(on(briefOnly(), "get_products", payload(fixtures.Failure("AUTH_REQUIRED", "No."))),
				"time_budget")),
			want: want{"status": "auth_required"},
		},
		{
			name:  "any version is accepted",
			trial: of(full(func(s *seller) { s.Release = "" })),
			want:  want{"release": "unmet", "says": "does not say which release"},
		},
		{
			name: "an exact prerelease",
			trial: answering("get_products",
				when(func(c *call) bool { return c.Arguments["adcp_version"] != "3.1-rc.4" },
					payload(object{
						"adcp_error": object{
							"code":    "VERSION_UNSUPPORTED",
							"details": object{"supported_versions": []string{"3.0", "3.1-rc.4"}},
						},
					}))),
			want: want{"ceiling": 4, "#get_products": 2},
		},
		{name: "only a major version", trial: of(full(func(s *seller) {
			s.Release = ""
			delete(s.Capabilities["adcp"].(object), "supported_versions")
		})),
			want: want{"release": "unmet", "yardstick": "3.1", "says": "only major version 3"}},
		{
			name:  "failed capabilities",
			trial: answering("get_adcp_capabilities", result(fixtures.Prose("boom", true))),
			want:  want{"ceiling": 4, "governance_enforced": "unknown", "yardstick": "3.1"},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); args["buying_mode"] != "brief" {
					t.Errorf("sent %v, as to a 2.5 seller", args)
				}
			},
		},
		{
			name: "failed capabilities, so an old release",
			trial: of(on(full(func(s *seller) { s.Release = "3.0" }).Without("allowed_actions"),
				"get_adcp_capabilities", status(503, ""))),
			want: want{"allowed_actions": "unknown", "possible": 5},
		},
		{name: "capabilities with errors", trial: of(full(func(s *seller) {
			s.Capabilities["media_buy"] = nil
			s.Capabilities["errors"] = []object{{"code": "X"}}
		})), want: want{"governance_enforced": "unknown"}},
		{
			name:  "a refused pin and no echo",
			trial: of(rejects(full(func(s *seller) { s.Release = "" }).Without("allowed_actions"), "adcp_version")),
			want:  want{"allowed_actions": "unknown"},
		},
		{name: "half-broken capabilities", trial: of(full(func(s *seller) {
			s.Capabilities["adcp"] = "three"
			s.Capabilities["specialisms"] = 7
		})), want: want{"governance_enforced": "met", "scope": "catalogue"}},
		{
			name: "capabilities that hang",
			trial: trial{
				seller:  on(fixtures.Full(), "get_adcp_capabilities", hang),
				request: probe.Request{Timeout: 6 * time.Second},
			},
			want: want{"ceiling": 4, "governance_enforced": "unknown"},
		},
	})
}
