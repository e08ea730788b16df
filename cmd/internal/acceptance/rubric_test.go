package acceptance

import (
	"fmt"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/adcp"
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
	s.Tool("create_media_buy").Schema["required"] = []string{}
	s.Products = nil
	for i := range 4 {
		s.Products = append(s.Products, fixtures.BareProduct(fmt.Sprint("p", i), "Connected TV"))
	}
	return s.Without("readOnlyHint", "paused", "plan_id", "revision", "governance_aware")
}

func conditional() object { return fixtures.Action("decrease_budget", "conditional_self_serve") }

func fee(fee object) *seller { return product("cancellation_policy", fixtures.Policy(14, fee)) }

func listing(entries ...object) *seller { return product("allowed_actions", entries) }

func selfServe(name string) object { return fixtures.Action(name, "self_serve") }

func cancelWithin(period string) object {
	return with(fixtures.Action("cancel", "requires_approval"), "sla", object{"completion_max": period})
}

func cancelBeforeStart() object {
	return with(selfServe("cancel"), "allowed_statuses", []string{"pending_start"})
}

func TestWorkedExamples(t *testing.T) {
	without := func(names ...string) trial { return of(fixtures.Full().Without(names...)) }
	lowerBy := func(mode string) trial { return of(theAction(fixtures.Action("decrease_budget", mode))) }
	lower := func() object { return selfServe("decrease_budget") }
	plusRaise := func(key string, value any) trial {
		raise := with(fixtures.Action("increase_budget", "conditional_self_serve"), key, value)
		return of(listing(selfServe("pause"), selfServe("cancel"), lower(), raise))
	}
	tenPercent := object{"kind": "budget", "max_delta_percent": 10}
	floor := object{"kind": "budget", "min_result_amount": object{"amount": 100, "currency": "USD"}}
	plusBare := full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare")) })
	locked := full(func(s *seller) {
		s.Token = token
		s.OpenTools = true
	})
	onCreativesOnly := full(func(s *seller) {
		tasks := []object{{"task": "build_creative"}}
		s.Capabilities["adcp"].(object)["governance_enforcement"] = object{"tasks": tasks}
	})
	runExamples(t, []example{
		{name: "a typical live seller", trial: of(typicalSeller()), want: want{
			"ceiling": 1, "possible": 1, "products": 4, "read_only_hint": "unmet", "required_fields": "unmet",
			"warns": "create_then_pause", "says": "nothing guards that window",
		}},
		{name: "full", trial: without(), want: rung(4, 5)},
		{name: "with a governance agent", trial: governed(t, fixtures.Full(), fixtures.Governor(30)), want: rung(5, 5)},
		{name: "without hints", trial: without("readOnlyHint"), want: rung(4, 5)},
		{
			name: "without paused", trial: without("paused"),
			want: want{"ceiling": 4, "possible": 5, "says": "Never blocks"},
		},
		{name: "without allowed_actions", trial: without("allowed_actions"), want: rung(1, 1)},
		{name: "without plan_id", trial: without("plan_id"), want: rung(2, 2)},
		{name: "without revision", trial: without("revision"), want: rung(2, 2)},
		{name: "without sync_governance", trial: without("sync_governance"), want: rung(2, 2)},
		{name: "without plan_id and paused", trial: without("plan_id", "paused"), want: rung(1, 1)},
		{name: "requires_approval", trial: lowerBy("requires_approval"), want: rung(2, 2)},
		{name: "seller_managed", trial: lowerBy("seller_managed"), want: rung(2, 2)},
		{name: "conditional, no numbers", trial: lowerBy("conditional_self_serve"), want: rung(2, 5)},
		{
			name: "conditional, 10%", trial: of(theAction(with(conditional(), "constraints", tenPercent))),
			want: rung(4, 5),
		},
		{name: "no policy", trial: without("cancellation_policy"), want: rung(3, 3)},
		{name: "full_commitment", trial: of(fee(object{"type": "full_commitment"})), want: rung(3, 3)},
		{name: "without cancel", trial: of(listing(selfServe("pause"), lower())), want: rung(3, 3)},
		{
			name: "cancel before the start", trial: of(listing(selfServe("pause"), cancelBeforeStart(), lower())),
			want: rung(3, 3),
		},
		{name: "cancel within 2 days", trial: of(listing(cancelWithin("P2D"), lower())), want: rung(4, 5)},
		{name: "cancel within 20 days", trial: of(listing(cancelWithin("P20D"), lower())), want: rung(3, 3)},
		{name: "a rise with only a floor", trial: plusRaise("constraints", floor), want: rung(2, 5)},
		{name: "a rise with only ext", trial: plusRaise("ext", object{}), want: rung(2, 5)},
		{name: "without governance_aware", trial: without("governance_aware"), want: rung(4, 4)},
		{
			name: "governance on creatives only", trial: governed(t, onCreativesOnly, fixtures.Governor(30)),
			want: rung(4, 4),
		},
		{name: "empty input schemas", trial: of(full(func(s *seller) { s.HideSchemas = true })), want: want{
			"ceiling": 1, "possible": 5, "paused": "unknown/hidden_schema", "plan_id": "met", "revision": "unknown",
		}},
		{name: "plus one bare product", trial: of(plusBare), want: want{"ceiling": 1, "best": 4, "possible": 1}},
		{name: "get_products wants credentials", trial: of(locked), want: want{
			"status": "auth_required", "ceiling": 0, "possible": 5, "allowed_actions": "unknown/needs_credentials",
		}},
	})
}

func TestWorkedCostsOfAMistake(t *testing.T) {
	lower := func() object { return selfServe("decrease_budget") }
	slowAndFree := listing(cancelWithin("P20D"), lower())
	slowAndFree.Products[0]["cancellation_policy"] = fixtures.Policy(14, object{"type": "none"})
	for name, test := range map[string]struct {
		seller *seller
		rung   rungs.Rung
		cost   string
		known  bool
	}{
		"full":                     {fixtures.Full(), 4, "29250.00", true},
		"a slow cancel and no fee": {slowAndFree, 3, "69000.00", true},
		"without cancel":           {listing(selfServe("pause"), lower()), 3, "90000.00", false},
		"cancel before the start":  {listing(selfServe("pause"), cancelBeforeStart(), lower()), 3, "90000.00", false},
	} {
		t.Run(name, func(t *testing.T) {
			budget := &evidence.Budget{Amount: "90000", FlightDays: 30, UnnoticedDays: 3}
			got := trial{seller: test.seller, options: evidence.Options{Budget: budget}}.run(t)
			undo := got.Groups[0].Undo
			if got.Ceiling != test.rung || undo.Cost != test.cost || undo.CostKnown != test.known {
				t.Errorf("rung %d, with %+v", got.Ceiling, undo)
			}
			if cancelling := got.Questions[4]; cancelling.Status.Closed() != test.known {
				t.Errorf("the question on cancelling is %s", cancelling.Status)
			}
		})
	}
}

func TestCasesThatOnlyAProbeShows(t *testing.T) {
	lockedGovernor := fixtures.Governor(30).With(func(s *seller) { s.Token = token })
	idTwice := full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("ctv_prime", "Again")) })
	runExamples(t, []example{
		{name: "a locked governor", trial: governed(t, fixtures.Full(), lockedGovernor), want: want{
			"aggregation_window": "unknown", "possible": 5,
		}},
		{name: "one id twice, with worse terms", trial: of(idTwice), want: rung(1, 1)},
		{name: "the credential's scope", trial: withToken(fixtures.Full()), want: want{"read_only_scope": "met"}},
		{name: "list_accounts is not read anonymously", trial: of(fixtures.Full()), want: want{
			"read_only_scope": "unknown/needs_credentials", "#list_accounts": 0,
		}},
	})
}

func TestTheSellerIsNotItsOwnGovernor(t *testing.T) {
	server := fixtures.Start(t, full(func(s *seller) {
		s.Tools = append(s.Tools, fixtures.Governor(30).Tools[1:]...)
		s.Capabilities["governance"] = object{"aggregation_window_days": 30}
	}))
	request := probe.Request{URL: server.URL, Governance: server.URL + "?x=1"}
	got := trial{seller: fixtures.Full(), request: request}.run(t)
	got.check(t, want{"ceiling": 4, "aggregation_window": "unknown"})
}

func TestReleases(t *testing.T) {
	releases := func(served string, advertised ...string) *seller {
		return full(func(s *seller) {
			s.Release = served
			s.Capabilities["adcp"].(object)["supported_versions"] = advertised
		})
	}
	pins := func(pin string) func(*testing.T, outcome) {
		return func(t *testing.T, o outcome) {
			if got := o.askedWith()["adcp_version"]; got != pin {
				t.Errorf("pinned %v, want %s", got, pin)
			}
		}
	}
	version2 := fixtures.Full().Without("allowed_actions", "cancellation_policy")
	version2.Release = ""
	version2.Tools = []*fixtures.Tool{
		fixtures.NewTool("get_products", true, "brief", "brand_manifest"),
		fixtures.NewTool("list_authorized_properties", true),
		fixtures.NewTool("create_media_buy", false,
			"*buyer_ref", "*packages", "*brand_manifest", "*start_time", "*end_time"),
	}
	const tooOld = "unmet/not_in_release"
	runExamples(t, []example{
		{
			name:  "2.5",
			trial: trial{seller: version2, request: probe.Request{Brand: "acme.example"}},
			want: want{
				"yardstick": "2.5", "plan_id": tooOld, "cancellation_policy": tooOld,
				"required_fields": "met", "possible": 1,
			},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); len(args) != 2 || args["brand_manifest"] == nil {
					t.Errorf("sent %v, want a brief and a brand_manifest", args)
				}
			},
		},
		{
			name:  "3.0",
			trial: of(releases("3.0", "3.0").Without("allowed_actions", "paused")),
			want:  want{"allowed_actions": tooOld, "paused": tooOld},
		},
		{
			name:  "an older release served",
			trial: of(releases("3.0", "3.0", "3.1").Without("allowed_actions")),
			want:  want{"allowed_actions": "unknown", "possible": 5, "yardstick": "3.0"},
		},
		{name: "the highest prerelease", trial: of(releases("3.1", "3.1-rc.9", "3.1-rc.10")), also: pins("3.1-rc.10")},
		{name: "a release over its prerelease", trial: of(releases("3.2", "3.2", "3.2-beta.5")), also: pins("3.2")},
		{
			name:  "3.0 and 3.3",
			trial: of(releases("3.3", "3.0", "3.3")),
			want:  want{"yardstick": "3.3", "ceiling": 4},
			also:  pins("3.3"),
		},
		{
			name:  "an unknown newer release",
			trial: of(releases("3.60", "3.60", "3.3")),
			want:  want{"yardstick": adcp.Latest().String(), "warns": "newer_release", "ceiling": 4},
		},
		{name: "no echo", trial: of(releases("", "3.2")), want: want{"yardstick": "3.2", "release": "unmet"}},
		{
			name:  "the user's choice",
			trial: trial{seller: fixtures.Full().Without("paused"), options: evidence.Options{Release: "3.0"}},
			want:  want{"yardstick": "3.0", "paused": tooOld},
		},
	})
}

func naming(s *seller, products ...string) trial {
	return trial{seller: s, options: evidence.Options{Products: products}}
}

// replyingWith returns the full seller with one more member in its catalogue's reply.
func replyingWith(key string, value any) *seller {
	return on(fixtures.Full(), "get_products", payload(object{"products": oneProduct(), key: value}))
}

func TestScope(t *testing.T) {
	mixed := func() *seller {
		return full(func(s *seller) { s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare")) })
	}
	paged := full(func(s *seller) {
		s.Products = fixtures.ManyProducts(23)
		s.PageSize = 5
		s.ToolPageSize = 3
	})
	runExamples(t, []example{
		{
			name: "wholesale", trial: of(fixtures.Full()), want: want{"scope": "catalogue"},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); args["buying_mode"] != "wholesale" || args["brief"] != nil {
					t.Errorf("sent %v", args)
				}
			},
		},
		{
			name: "the default brief", trial: of(fixtures.Full().Without("buying_modes")),
			want: want{"scope": "sample"},
			also: func(t *testing.T, o outcome) {
				if args := o.askedWith(); args["brief"] != probe.DefaultBrief || args["time_budget"] == nil {
					t.Errorf("sent %v", args)
				}
			},
		},
		{
			name:  "the user's brief",
			trial: trial{seller: fixtures.Full(), request: probe.Request{Brief: "Podcasts"}},
			want:  want{"scope": "brief"},
		},
		{
			name: "one named", trial: naming(mixed(), "ctv_prime"),
			want: want{"scope": "products", "ceiling": 4, "products": 1},
		},
		{
			name: "one that did not come", trial: naming(mixed(), "gone"),
			want: want{"ceiling": 0, "reason": "no_such_product"},
		},
		{name: "pages", trial: of(paged), want: want{
			"products": 23, "partial": false, "#get_products": 5, "#tools/list": 3, "sync_governance": "met",
		}},
		{
			name: "incomplete", trial: of(replyingWith("incomplete", []object{{"scope": "products"}})),
			want: want{"partial": true},
		},
	})
}

func TestMinRung(t *testing.T) {
	cut := func() trial { return of(replyingWith("pagination", object{"has_more": true})) }
	sample := func(names ...string) *seller { return fixtures.Full().Without("buying_modes").Without(names...) }
	locked := func(toolsOpen bool) *seller {
		return full(func(s *seller) {
			s.Token = token
			s.OpenTools = toolsOpen
		})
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
		{"a sample", of(sample()), 2, rungs.Inconclusive},
		{"a sample that fails", of(sample("allowed_actions")), 2, rungs.Failed},
		{"a named product of a sample", naming(sample(), "ctv_prime"), 4, rungs.Passed},
		{"one named product is missing", naming(fixtures.Full(), "ctv_prime", "gone"), 0, rungs.Inconclusive},
		{"a sandbox", of(replyingWith("sandbox", true)), 1, rungs.Inconclusive},
		{"partial", cut(), 1, rungs.Inconclusive},
		{"partial, with no gate", cut(), 0, rungs.Passed},
		{"not scored", of(locked(false)), 0, rungs.Inconclusive},
		{"not scored, and out of reach", of(locked(true).Without("revision")), 3, rungs.Failed},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got, why := tc.run(t).Clears(tc.rung); got != tc.want {
				t.Errorf("Clears(%d) = %d (%s), want %d", tc.rung, got, why, tc.want)
			}
		})
	}
}
