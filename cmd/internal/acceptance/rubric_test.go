package acceptance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

func governed(t *testing.T, s, governor *seller) trial {
	return trial{seller: s, request: probe.Request{Governance: fixtures.Start(t, governor).URL}}
}

func rung(ceiling, possible int) want { return want{"ceiling": ceiling, "possible": possible} }

// typicalSeller has the shape of a live seller in 2026: 24 tools, no hints, nothing required, 4 bare products.
func typicalSeller() *seller {
	s := fixtures.Full()
	for len(s.Tools) < 24 {
		s.Tools = append(s.Tools, fixtures.NewTool(fmt.Sprint("get_report_", len(s.Tools)), true, "id"))
	}
	s.Tool("create_media_buy").Schema["required"], s.Products = []string{}, nil
	for i := range 4 {
		s.Products = append(s.Products, fixtures.BareProduct(fmt.Sprint("p", i), "Connected TV"))
	}
	return s.Without("readOnlyHint", "paused", "plan_id", "revision", "governance_aware")
}

func conditional() object { return fixtures.Action("decrease_budget", "conditional_self_serve") }

func fee(fee object) *seller { return product("cancellation_policy", fixtures.Policy(14, fee)) }

func TestWorkedExamples(t *testing.T) {
	without := func(names ...string) trial { return of(fixtures.Full().Without(names...)) }
	runExamples(t, []example{
		{name: "a typical live seller", trial: of(typicalSeller()), want: want{
			"ceiling": 1, "possible": 1, "products": 4, "read_only_hint": "unmet", "required_fields": "unmet", "warns": "create_then_pause",
			"says": "nothing guards that window",
		}},
		{name: "full", trial: without(), want: rung(4, 5)},
		{name: "with a governance agent", trial: governed(t, fixtures.Full(), fixtures.Governor(30)), want: rung(5, 5)},
		{name: "without hints", trial: without("readOnlyHint"), want: rung(4, 5)},
		{name: "without paused", trial: without("paused"), want: want{"ceiling": 4, "possible": 5, "says": "Never blocks"}},
		{name: "without allowed_actions", trial: without("allowed_actions"), want: rung(1, 1)},
		{name: "without plan_id", trial: without("plan_id"), want: rung(2, 2)},
		{name: "without revision", trial: without("revision"), want: rung(2, 2)},
		{name: "without sync_governance", trial: without("sync_governance"), want: rung(2, 2)},
		{name: "without plan_id and paused", trial: without("plan_id", "paused"), want: rung(1, 1)},
		{name: "requires_approval", trial: of(theAction(fixtures.Action("decrease_budget", "requires_approval"))), want: rung(2, 2)},
		{name: "seller_managed", trial: of(theAction(fixtures.Action("decrease_budget", "seller_managed"))), want: rung(2, 2)},
		{name: "conditional, no numbers", trial: of(theAction(conditional())), want: want{"ceiling": 2, "possible": 5, "tolerances": "unknown/needs_document"}},
		{name: "conditional, with numbers", trial: of(theAction(with(conditional(), "constraints", object{"kind": "budget", "max_delta_percent": 10}))), want: rung(4, 5)},
		{name: "no policy", trial: without("cancellation_policy"), want: rung(3, 3)},
		{name: "full_commitment", trial: of(fee(object{"type": "full_commitment"})), want: want{"ceiling": 3, "possible": 3, "cancellation_policy": "unmet/full_commitment"}},
		{name: "without pause and cancel", trial: of(product("allowed_actions", []object{fixtures.Action("decrease_budget", "self_serve")})), want: rung(3, 3)},
		{name: "without governance_aware", trial: without("governance_aware"), want: rung(4, 4)},
		{name: "empty input schemas", trial: of(full(func(s *seller) { s.HideSchemas = true })), want: want{
			"ceiling": 1, "possible": 5, "paused": "unknown/hidden_schema", "plan_id": "met", "revision": "unknown", "required_fields": "unknown",
		}},
		{name: "plus one bare product", trial: of(full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare")) })),
			want: want{"ceiling": 1, "best": 4, "possible": 1}},
		{name: "get_products wants credentials", trial: of(full(func(s *seller) { s.Token, s.OpenTools = token, true })),
			want: want{"status": "auth_required", "ceiling": 0, "possible": 5, "allowed_actions": "unknown/needs_credentials"}},
	})
}

func TestProductGates(t *testing.T) {
	actions := func(entries ...object) trial { return of(product("allowed_actions", entries)) }
	free := fixtures.Action("increase_budget", "self_serve")
	limited := func(constraints object) trial { return of(theAction(with(conditional(), "constraints", constraints))) }
	budgeted := func(s *seller, amount, currency string) trial {
		return trial{seller: s, options: evidence.Options{Budget: &evidence.Budget{Amount: amount, Currency: currency, FlightDays: 30}}}
	}
	fixed := object{"type": "fixed_fee", "amount": 5000}
	runExamples(t, []example{
		{name: "null is absent", trial: of(product("allowed_actions", nil)), want: want{"allowed_actions": "unmet/absent", "says": "not shown to an anonymous caller"}},
		{name: "[] is absent", trial: of(product("allowed_actions", []object{})), want: want{"allowed_actions": "unmet/absent"}},
		{name: "absent, with credentials", trial: withToken(fixtures.Full().Without("allowed_actions")), want: want{"says": "(allowed_actions) is not declared"}},
		{name: "another letter case is another key", trial: of(full(func(s *seller) {
			s.Products[0]["Allowed_Actions"] = s.Products[0]["allowed_actions"]
		}).Without("allowed_actions")), want: rung(1, 1)},
		{name: "an action twice", trial: actions(free, fixtures.Action("increase_budget", "requires_approval")), want: want{"allowed_actions": "unmet/invalid", "says": "invalid, because it lists increase_budget twice"}},
		{name: "no modes", trial: actions(object{"action": "pause"}), want: want{"allowed_actions": "unmet/invalid", "says": "entry 1 lacks modes"}},
		{name: "strings for entries", trial: of(product("allowed_actions", []string{"pause"})), want: want{"allowed_actions": "unmet/invalid", "ceiling": 1}},
		{name: "an unknown action", trial: of(theAction(fixtures.Action("teleport", "self_serve"))), want: want{"allowed_actions": "met", "self_serve": "unmet", "warns": "ignored_action"}},
		{name: "an unknown mode", trial: of(theAction(fixtures.Action("decrease_budget", "self_serve", "by_magic"))), want: want{"allowed_actions": "met", "self_serve": "unmet"}},
		{name: "an extra key", trial: of(theAction(with(fixtures.Action("decrease_budget", "self_serve"), "only_if", "rain"))), want: want{"allowed_actions": "met", "self_serve": "unmet"}},
		{name: "not while active", trial: of(theAction(with(fixtures.Action("decrease_budget", "self_serve"), "allowed_statuses", []string{"paused"}))), want: rung(2, 2)},
		{name: "creative changes are no envelope", trial: of(theAction(fixtures.Action("replace_creative", "self_serve"))), want: rung(2, 2)},
		{name: "several modes need limits", trial: of(theAction(fixtures.Action("decrease_budget", "self_serve", "requires_approval"))), want: want{"tolerances": "unknown"}},
		{name: "limits of another kind", trial: limited(object{"kind": "package_count", "max_additions": 1}), want: want{"tolerances": "unknown/needs_document"}},
		{name: "a kind with no bound", trial: limited(object{"kind": "budget"}), want: want{"tolerances": "unknown/needs_document"}},
		{name: "a negative bound", trial: limited(object{"kind": "budget", "max_delta_percent": -5}), want: want{"tolerances": "unmet/invalid", "allowed_actions": "met"}},
		{name: "a bound of another kind", trial: limited(object{"kind": "budget", "max_additions": 5}), want: want{"tolerances": "unmet/invalid"}},
		{name: "an amount", trial: limited(object{"kind": "budget", "max_delta_amount": object{"amount": 500, "currency": "EUR"}}), want: want{"tolerances": "met", "says": "up to 500 EUR"}},
		{name: "only a document bounds pacing", trial: of(theAction(with(fixtures.Action("update_pacing", "conditional_self_serve"), "constraints", object{"kind": "budget", "max_delta_percent": 5}))),
			want: want{"tolerances": "unknown/needs_document"}},
		{name: "a timed exit", trial: actions(free, with(fixtures.Action("cancel", "requires_approval"), "sla", object{"completion_max": "P1DT2H"})),
			want: want{"exit": "met", "warns": "raise_without_stop", "approval_sla": "unmet", "says": "within 1 day 2 hours"}},
		{name: "an untimed exit", trial: actions(free, fixtures.Action("cancel", "requires_approval")), want: want{"exit": "unmet", "ceiling": 3, "warns": "raise_without_stop"}},
		{name: "a time with no number", trial: actions(free, with(fixtures.Action("cancel", "requires_approval"), "sla", object{"completion_max": "PT"})), want: want{"exit": "unmet"}},
		{name: "a time in weeks", trial: actions(free, with(fixtures.Action("cancel", "requires_approval"), "sla", object{"completion_max": "P1W"})), want: want{"allowed_actions": "unmet/invalid"}},
		{name: "a rate of 1", trial: of(fee(object{"type": "percent_remaining", "rate": json.Number("1.0")})), want: want{"cancellation_policy": "unmet/full_commitment"}},
		{name: "a rate of 25", trial: of(fee(object{"type": "percent_remaining", "rate": 25})), want: want{"cancellation_policy": "unmet/invalid", "says": "invalid, because cancellation_fee.rate must be <= 1"}},
		{name: "no rate", trial: of(fee(object{"type": "percent_remaining", "rate": nil})), want: want{"cancellation_policy": "unmet/invalid", "says": "lacks rate"}},
		{name: "a steep rate", trial: of(fee(object{"type": "percent_remaining", "rate": 0.51})), want: want{"ceiling": 4, "warns": "steep_fee"}},
		{name: "campaign notice", trial: of(product("cancellation_policy", object{"notice_period": object{"interval": 1, "unit": "campaign"}, "cancellation_fee": fixed})),
			want: want{"ceiling": 4, "warns": "campaign_notice"}},
		{name: "a fee of the whole budget", trial: budgeted(fee(fixed), "5000", ""), want: want{"cancellation_policy": "unmet/full_commitment"}},
		{name: "a fee below the budget", trial: budgeted(fee(fixed), "5000.01", "USD"), want: want{"cancellation_policy": "met"}},
		{name: "a fee in another currency", trial: budgeted(fee(fixed), "900000", "JPY"), want: want{"cancellation_policy": "unknown/other_currency"}},
		{name: "no policy, not guaranteed", trial: of(product("delivery_type", "non_guaranteed").Without("cancellation_policy")), want: rung(3, 5)},
		{name: "a repeated key reads as a buyer's agent reads it", trial: of(full(func(s *seller) {
			text := strings.TrimSuffix(string(fixtures.Encode(s.Products[0])), "}") + `,"cancellation_policy":null}`
			on(s, "get_products", payload(object{"products": []json.RawMessage{[]byte(text)}}))
		})), want: rung(3, 3)},
		{name: "a share and a sum are both the worst", trial: of(full(func(s *seller) {
			s.Products = append(s.Products, fee(fixed).Products[0], fee(object{"type": "none"}).Products[0])
		})), want: want{"says": "At worst: 14 days notice, or 25% of what is left; 14 days notice, or a fee of 5,000 USD."}},
		{name: "one id twice, with worse terms", trial: of(full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("ctv_prime", "Again")) })), want: rung(1, 1)},
	})
}

func TestSellerGates(t *testing.T) {
	create := func(change func(schema, properties object)) trial {
		return of(full(func(s *seller) { change(s.Tool("create_media_buy").Schema, s.Tool("create_media_buy").Properties()) }))
	}
	declares := func(key string, value any) trial {
		return of(fixtures.Full().Without("governance_aware").With(func(s *seller) { s.Capabilities[key] = value }))
	}
	boolean := object{"type": "boolean"}
	runExamples(t, []example{
		{name: "disclaimed", trial: create(func(_, p object) {
			p["paused"] = object{"description": "Start paused. Not yet implemented here. See docs."}
		}),
			want: want{"paused": "unknown/disclaimed", "says": `"Not yet implemented here"`}},
		{name: "disclaimed behind a ref", trial: create(func(s, p object) {
			p["paused"], s["$defs"] = object{"$ref": "#/$defs/hold"}, object{"hold": object{"description": "This is IGNORED."}}
		}), want: want{"paused": "unknown/disclaimed"}},
		{name: "nested in packages", trial: create(func(_, p object) {
			delete(p, "paused")
			p["packages"] = object{"type": "array", "items": object{"properties": object{"paused": boolean}}}
		}), want: want{"paused": "unmet/absent"}},
		{name: "named only in prose", trial: create(func(s, p object) { delete(p, "paused"); s["description"] = "Supports paused." }), want: want{"paused": "unmet"}},
		{name: "forbidden by a false schema", trial: create(func(_, p object) { p["paused"] = false }), want: want{"paused": "unmet"}},
		{name: "only null", trial: create(func(_, p object) { p["paused"] = object{"type": "null"} }), want: want{"paused": "unmet"}},
		{name: "in allOf", trial: create(func(s, p object) {
			delete(p, "paused")
			s["allOf"] = []object{{"properties": object{"paused": boolean}}}
		}), want: want{"paused": "met"}},
		{name: "behind a remote ref", trial: create(func(s, p object) {
			delete(p, "paused")
			s["allOf"] = []object{{"$ref": "https://schemas.example/buy.json"}}
		}),
			want: want{"paused": "unknown/hidden_schema"}},
		{name: "the specification's own schema", trial: create(func(s, _ object) { s["$id"] = "https://adcontextprotocol.org/schemas/3.1.0/x.json" }), want: want{"paused": "met/spec_schema"}},
		{name: "the best tool decides", trial: of(fixtures.Full().Without("paused", "plan_id").With(func(s *seller) {
			s.Tools = append(s.Tools, fixtures.NewTool("accept_proposal", false, "proposal_terms_digest", "governance_context"))
		})), want: want{"ceiling": 4, "says": "accept_proposal accepts proposal_terms_digest"}},
		{name: "no committing tool", trial: of(fixtures.Full().Without("create_media_buy")), want: want{"paused": "unmet", "plan_id": "unmet", "required_fields": "not_applicable"}},
		{name: "the specialism", trial: declares("specialisms", []string{"governance-aware-seller"}), want: want{"governance_enforced": "met"}},
		{name: "enforcement tasks", trial: declares("adcp", object{"governance_enforcement": object{"tasks": []object{{"task": "buy_products"}}}}), want: want{"governance_enforced": "met"}},
		{name: "no enforcement tasks", trial: declares("adcp", object{"governance_enforcement": object{"tasks": []object{}}}), want: want{"governance_enforced": "unmet"}},
		{name: "true as a string", trial: declares("media_buy", object{"governance_aware": "true"}), want: want{"governance_enforced": "unmet"}},
		{name: "the seller's own window", trial: of(full(func(s *seller) { s.Capabilities["governance"] = object{"aggregation_window_days": 30} })), want: rung(4, 5)},
		{name: "no window", trial: governed(t, fixtures.Full(), fixtures.Governor(0)), want: want{"aggregation_window": "unmet/absent", "possible": 4}},
		{name: "a window of 366 days", trial: governed(t, fixtures.Full(), fixtures.Governor(366)), want: want{"aggregation_window": "unmet/invalid"}},
		{name: "a governor without check_governance", trial: governed(t, fixtures.Full(), fixtures.Governor(30).Without("check_governance")), want: want{"aggregation_window": "unmet"}},
		{name: "a locked governor", trial: governed(t, fixtures.Full(), fixtures.Governor(30).With(func(s *seller) { s.Token = token })), want: want{"aggregation_window": "unknown", "possible": 5}},
		{name: "a write marked read-only", trial: of(full(func(s *seller) { s.Tool("create_media_buy").ReadOnly = new(true) })),
			want: want{"read_only_hint": "unmet/invalid", "ceiling": 4}, also: func(t *testing.T, o outcome) {
				if o.Warnings[0].ID != rungs.WarningWriteMarkedRead {
					t.Errorf("the first warning is %v", o.Warnings[0])
				}
			}},
		{name: "get_products need not be read-only", trial: of(full(func(s *seller) { s.Tool("get_products").ReadOnly = new(false) })), want: want{"read_only_hint": "met"}},
		{name: "safeguards of the full seller", trial: withToken(fixtures.Full()), want: want{
			"read_only_scope": "met", "required_fields": "met", "idempotency": "met", "approval_sla": "not_applicable", "governance_surface": "met", "release": "met", "surface": "unmet/mismatch",
		}},
		{name: "list_accounts is not read anonymously", trial: of(fixtures.Full()), want: want{"read_only_scope": "unknown/needs_credentials", "#list_accounts": 0}},
		{name: "equal counts, other arguments", trial: create(func(_, p object) { p["flight_start"] = p["start_time"]; delete(p, "start_time") }), want: want{"says": "it adds flight_start"}},
	})
}

func TestTheSellerIsNotItsOwnGovernor(t *testing.T) {
	server := fixtures.Start(t, full(func(s *seller) {
		s.Tools = append(s.Tools, fixtures.Governor(30).Tools[1:]...)
		s.Capabilities["governance"] = object{"aggregation_window_days": 30}
	}))
	trial{seller: fixtures.Full(), request: probe.Request{URL: server.URL, Governance: server.URL + "?x=1"}}.run(t).check(t, want{"ceiling": 4, "aggregation_window": "unknown"})
}

func TestReleasesAndScope(t *testing.T) {
	releases := func(served string, advertised ...string) *seller {
		return full(func(s *seller) { s.Release, s.Capabilities["adcp"].(object)["supported_versions"] = served, advertised })
	}
	pins := func(pin string) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			if got := o.askedWith()["adcp_version"]; got != pin {
				t.Errorf("pinned %v, want %s", got, pin)
			}
		}
	}
	mixed := func() *seller {
		return full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare")) })
	}
	old := full(func(s *seller) {
		s.Release, s.Tools = "", []*fixtures.Tool{
			fixtures.NewTool("get_products", true, "brief", "brand_manifest"), fixtures.NewTool("list_authorized_properties", true),
			fixtures.NewTool("create_media_buy", false, "*buyer_ref", "*packages", "*brand_manifest", "*start_time", "*end_time"),
		}
	}).Without("allowed_actions", "cancellation_policy")
	runExamples(t, []example{
		{name: "2.5", trial: trial{seller: old, request: probe.Request{Brand: "acme.example"}},
			want: want{"yardstick": "2.5", "plan_id": "unmet/not_in_release", "cancellation_policy": "unmet/not_in_release", "required_fields": "met", "possible": 1},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); len(args) != 2 || args["brand_manifest"] == nil {
					t.Errorf("sent %v, want a brief and a brand_manifest", args)
				}
			}},
		{name: "3.0", trial: of(releases("3.0", "3.0").Without("allowed_actions", "paused")), want: want{"allowed_actions": "unmet/not_in_release", "paused": "unmet/not_in_release"}},
		{name: "an older release served", trial: of(releases("3.0", "3.0", "3.1").Without("allowed_actions")), want: want{"allowed_actions": "unknown", "possible": 5, "yardstick": "3.0"}},
		{name: "the highest prerelease", trial: of(releases("3.1", "3.1-rc.9", "3.1-rc.10", "3.0")), also: pins("3.1-rc.10")},
		{name: "a release over its prerelease", trial: of(releases("3.2", "3.2", "3.2-beta.5")), also: pins("3.2")},
		{name: "an unknown newer release", trial: of(releases("3.3", "3.3", "3.2")), want: want{"yardstick": "3.2", "warns": "newer_release", "ceiling": 4}, also: pins("3.2")},
		{name: "no echo", trial: of(releases("", "3.2")), want: want{"yardstick": "3.2", "release": "unmet"}},
		{name: "--release", trial: trial{seller: fixtures.Full().Without("paused"), options: evidence.Options{Release: "3.0"}}, want: want{"yardstick": "3.0", "paused": "unmet/not_in_release"}},
		{name: "wholesale", trial: of(fixtures.Full()), want: want{"scope": "catalogue"}, also: func(t *testing.T, o outcome) {
			if args := o.askedWith(); args["buying_mode"] != "wholesale" || args["brief"] != nil {
				t.Errorf("sent %v", args)
			}
		}},
		{name: "the default brief", trial: of(fixtures.Full().Without("buying_modes")), want: want{"scope": "sample"}, also: func(t *testing.T, o outcome) {
			if args := o.askedWith(); args["brief"] != probe.DefaultBrief || args["time_budget"] == nil {
				t.Errorf("sent %v", args)
			}
		}},
		{name: "the user's brief", trial: trial{seller: fixtures.Full(), request: probe.Request{Brief: "Podcasts"}}, want: want{"scope": "brief"}},
		{name: "--product", trial: trial{seller: mixed(), options: evidence.Options{Products: []string{"ctv_prime"}}}, want: want{"scope": "products", "ceiling": 4, "products": 1}},
		{name: "a product that did not come", trial: trial{seller: mixed(), options: evidence.Options{Products: []string{"gone"}}}, want: want{"ceiling": 0, "reason": "no_such_product"}},
		{name: "pages", trial: of(full(func(s *seller) { s.Products, s.PageSize, s.ToolPageSize = fixtures.ManyProducts(23), 5, 3 })),
			want: want{"products": 23, "partial": false, "#get_products": 5, "#tools/list": 3, "sync_governance": "met"}},
		{name: "incomplete[]", trial: of(on(fixtures.Full(), "get_products", payload(object{"products": oneProduct(), "incomplete": []object{{"scope": "products"}}}))), want: want{"partial": true}},
	})
}

func TestMinRung(t *testing.T) {
	named := func(s *seller, ids ...string) trial {
		return trial{seller: s, options: evidence.Options{Products: ids}}
	}
	cut := func() *seller {
		return on(fixtures.Full(), "get_products", payload(object{"products": oneProduct(), "pagination": object{"has_more": true}}))
	}
	for _, tc := range []struct {
		name string
		trial
		rung rungs.Rung
		want rungs.Result
	}{
		{"holds", of(fixtures.Full()), 4, rungs.Passed},
		{"hangs on an unknown", of(fixtures.Full()), 5, rungs.Inconclusive},
		{"out of reach", of(fixtures.Full().Without("revision")), 3, rungs.Failed},
		{"a sample", of(fixtures.Full().Without("buying_modes")), 2, rungs.Inconclusive},
		{"a sample that fails", of(fixtures.Full().Without("buying_modes", "allowed_actions")), 2, rungs.Failed},
		{"a named product of a sample", named(fixtures.Full().Without("buying_modes"), "ctv_prime"), 4, rungs.Passed},
		{"one named product is missing", named(fixtures.Full(), "ctv_prime", "gone"), 0, rungs.Inconclusive},
		{"partial", of(cut()), 1, rungs.Inconclusive},
		{"partial, with no gate", of(cut()), 0, rungs.Passed},
		{"not scored", of(full(func(s *seller) { s.Token = token })), 0, rungs.Inconclusive},
		{"not scored, and out of reach", of(full(func(s *seller) { s.Token, s.OpenTools = token, true }).Without("revision")), 3, rungs.Failed},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got, why := tc.run(t).Clears(tc.rung); got != tc.want {
				t.Errorf("Clears(%d) = %d (%s), want %d", tc.rung, got, why, tc.want)
			}
		})
	}
}
